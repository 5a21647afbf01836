"""Finds photos by their text, with TF-IDF."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from core.analysers.text.terms import query_terms
from core.analysers.text.weights import UNIT_WEIGHT
from core.storage.catalogue import Connection
from core.storage.term_lists import Postings, label_counts, of_term
from core.storage.text_index import terms_of

# A query is not scaled up beyond this norm, so words that nearly every photo has score nearly nothing.
_LEAST_NORM = 0.5
# Photos that have only terms with less than this share of the query's weight are not worth listing.
_NEGLIGIBLE_SHARE = 0.02
_NEARLY_ALL = 0.9


class TextMatch(NamedTuple):
    """Parallel arrays over the visible photos that share a term with the query, by ascending id."""

    ids: np.ndarray
    scores: np.ndarray  # The TF-IDF cosine, in 0..1.
    coverage: np.ndarray  # The share of the query's terms, weighted by rarity; exactly 1 with all of them.

    def where(self, kept: np.ndarray) -> "TextMatch":
        return TextMatch(self.ids[kept], self.scores[kept], self.coverage[kept])


def match_words(db: Connection, words: str) -> TextMatch:
    found = {term: of_term(db, term) for term in query_terms(words)}
    return _match(dict.fromkeys(found, 1.0), found, _photo_count(db))


def match_photo(db: Connection, photo_id: int) -> TextMatch:
    """Photos whose text is like this one's. A shared number, or a word that all have, is no likeness."""
    own, photos = terms_of(db, photo_id), _photo_count(db)
    found = {term: of_term(db, term) for term in own if not any(map(str.isdecimal, term))}
    telling = [term for term in found if len(found[term].ids) <= max(2, _NEARLY_ALL * photos)]
    heaviest = max(map(own.__getitem__, telling), default=1)
    return _match({term: own[term] / heaviest for term in telling}, found, photos)


def _match(query: Mapping[str, float], found: Mapping[str, Postings], photos: int) -> TextMatch:
    weights = {term: weight * _rarity(len(found[term].ids), photos) for term, weight in query.items()}
    total = sum(weights.values())
    norm = max(_LEAST_NORM, math.hypot(*weights.values()))
    negligible = min(_NEGLIGIBLE_SHARE * total, max(weights.values(), default=0))

    # Arrays by id are quicker than merging lists of ids.
    span = 1 + max((found[term].ids.max(initial=0) for term in weights), default=0)
    listed, has_all = np.zeros(span, bool), np.ones(span, bool)
    stored = {}
    for term, weight in weights.items():
        stored[term] = by_id = np.zeros(span, np.uint8)
        by_id[found[term].ids] = found[term].weights
        has_term = by_id > 0
        has_all &= has_term
        if weight >= negligible:
            listed |= has_term

    ids = np.flatnonzero(listed)
    scores, covered = np.zeros((2, len(ids)), np.float32)
    for term, weight in weights.items():
        own = stored[term][ids]
        scores += own * np.float32(weight / norm / UNIT_WEIGHT)
        covered += (own > 0) * np.float32(weight / total)
    return TextMatch(ids, np.minimum(scores, 1), np.maximum(np.minimum(covered, 0.999), has_all[ids]))


def _rarity(having: int, photos: int) -> float:
    # The indexer may have added photos between the counts, hence the max.
    return math.log((max(photos, having) + 1) / (having + 0.5))


def _photo_count(db: Connection) -> int:
    return sum(label_counts(db, "type").values())
