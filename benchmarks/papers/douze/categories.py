"""Tables 4 and 5. A photo's first caption is its text, and the other captions decide its categories."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from benchmarks.papers import bags
from benchmarks.papers.douze.fusion import Vectors
from benchmarks.papers.evaluation import ranked
from benchmarks.papers.results import Row
from core.analysers.text.terms import query_terms
from core.vectors.codebooks import squared_distances

GROUPS = {
    "people": "baby boy girl woman crowd player",
    "animals and things": "dog horse ball bike car boat hat guitar skateboard motorcycle",
    "scenes": "beach snow street grass mountain pool field wave",
    "activities": "soccer football basketball climbing jumping swimming",
}
_FIRST = 10
_LEAST_CAPTIONS = 2
_LEAST_PHOTOS = 2  # A rarer word is left out of the text's dictionary.


def text_products(texts: Sequence[str]) -> np.ndarray:
    terms = [query_terms(text) for text in texts]
    having = Counter(term for some in terms for term in set(some))
    numbers = {
        term: n for n, term in enumerate(term for term in sorted(having) if having[term] >= _LEAST_PHOTOS)
    }
    counts = bags.counts(
        [np.array([numbers[t] for t in some if t in numbers], int) for some in terms], len(numbers)
    )
    vectors = bags.tf_idf(counts, counts)
    return (vectors @ vectors.T).toarray()


def members(captions: Sequence[Sequence[str]]) -> dict[str, np.ndarray]:
    """The photos whose other captions name a category twice, if they can fill the first results."""
    named = [Counter(term for text in texts[1:] for term in set(query_terms(text))) for texts in captions]
    found = {
        word: np.flatnonzero([counts[term] >= _LEAST_CAPTIONS for counts in named])
        for words in GROUPS.values()
        for word, term in zip(words.split(), query_terms(words), strict=True)
    }
    return {word: photos for word, photos in found.items() if len(photos) > _FIRST}


def table_5(dataset: str, captions: Sequence[Sequence[str]], vectors: Vectors) -> Iterator[Row]:
    """Precision at 10, in percent. Each member of a category is a query for it."""
    similarities = {name: -squared_distances(some, some) for name, some in vectors.items()}
    similarities["T"] = text_products([texts[0] for texts in captions])
    similarities |= {f"{name}+T": similarities[name] + similarities["T"] for name in vectors if "+" in name}
    categories = members(captions)
    for name, similarity in similarities.items():
        np.fill_diagonal(similarity, -np.inf)
        first = ranked(similarity)[:, :_FIRST]
        hits = {word: np.isin(first[photos], photos) for word, photos in categories.items()}
        for method, words in {
            name: list(hits),
            **{f"{name}, {g}": w.split() for g, w in GROUPS.items()},
        }.items():
            if found := [hits[word] for word in words if word in hits]:
                yield Row("Douze table 5", dataset, method, 100 * np.concatenate(found).mean())
    yield Row("Douze settings", dataset, "categories", len(categories))
    yield Row("Douze settings", dataset, "queries", sum(map(len, categories.values())))


def table_4(
    dataset: str, captions: Sequence[Sequence[str]], vectors: Vectors, names: Mapping[str, np.ndarray]
) -> Iterator[Row]:
    """`names` holds the concepts of each kind of attribute vector."""
    for word, photos in members(captions).items():
        for kind, concepts in names.items():
            means = vectors[kind][photos].mean(axis=0)
            for concept in np.argsort(-means)[:3]:
                yield Row("Douze table 4", dataset, f"{word}, by {kind}: {concepts[concept]}", means[concept])
