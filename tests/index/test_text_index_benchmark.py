"""The benchmark that compares the term lists with FTS5 is fair only if both give the same answers."""

from contextlib import closing

from benchmarks.speed.text_index import Corpus, RankedFts, TermLists, UnrankedFts
from core.storage.catalogue import Catalogue


def test_each_index_returns_the_photos_that_have_a_word_and_forgets_wiped_ones(tmp_path):
    corpus = Corpus(400)
    terms = [corpus.of_photo(photo) for photo in range(corpus.photos)]
    [word] = corpus.words_near(0.6, 1)
    weights = {photo: own[word] for photo, own in enumerate(terms) if word in own}
    wiped = min(weights)
    del weights[wiped]
    assert len(weights) > 128
    with closing(Catalogue(tmp_path)) as catalogue, catalogue.transaction() as db:
        for index in (TermLists(db), RankedFts(db), UnrankedFts(db)):
            index.fill(corpus)
            index.wipe({wiped: terms[wiped]})
            found = dict(zip(*index.of_term(word), strict=True))
            assert found == (dict.fromkeys(weights, 1) if type(index) is UnrankedFts else weights)
