import itertools

import numpy as np
import pytest

from core.vectors import multi_index, postings
from core.vectors.code_scan import CodeScanner
from core.vectors.codebooks import Vocabulary
from core.vectors.interleaving import in_rows, interleaved
from core.vectors.multi_index import Effort
from core.vectors.multi_sequence import multi_sequence, nearest
from core.vectors.neighbours import close_pairs
from core.vectors.ordering import ascending, best_first
from core.vectors.quantisers import ProductQuantiser


@pytest.mark.parametrize("descriptors", range(1, 7))
@pytest.mark.parametrize("seed", range(8))
def test_the_multi_sequence_order_equals_brute_force(descriptors, seed):
    random = np.random.default_rng(seed)
    size = int(random.integers(2, 5 if descriptors > 3 else 14))
    count = int(random.integers(1, 120))
    distances = random.random((descriptors, 3, size)) ** random.uniform(0.3, 3)
    cells, sums = multi_sequence([nearest(part, size) for part in distances], size, count)
    for feature in range(3):
        every = np.array([sum(words) for words in itertools.product(*distances[:, feature])])
        assert cells[feature].tolist() == np.argsort(every)[:count].tolist()
        assert sums[feature] == pytest.approx(np.sort(every)[:count])


def random_photos(random, vocabulary, count):
    features = random.normal(size=(count, 20, 6)).astype(np.float32)
    return features, [vocabulary.cells(np.hsplit(photo, 3)) for photo in features]


def table_of(cells, rows):
    """A posting's payload and its code are both its number within its photo."""
    numbers = [np.arange(len(cells[row]), dtype=np.uint64) for row in rows]
    packed = postings.in_order(
        [postings.pack(cells[row], n, numbers[n], numbers[n]) for n, row in enumerate(rows)]
    )
    return multi_index.Table(packed, postings.cell_starts(packed, 2**20), np.array(rows))


ALIKE = np.ones(20)


def all_match(features, entries):
    return np.ones(len(features), np.float32)


@pytest.mark.parametrize("seed", range(5))
def test_a_photo_gets_one_vote_from_each_of_its_own_features(seed):
    random = np.random.default_rng(seed)
    vocabulary = Vocabulary(random.normal(size=(16, 6)).astype(np.float32))
    features, cells = random_photos(random, vocabulary, 30)
    tables = [table_of(cells, range(10)), table_of(cells, range(10, 30))]
    for row in (3, 17):
        hits = multi_index.read(
            tables, vocabulary, np.hsplit(features[row], 3), Effort(5, 9999, 9999, ALIKE), all_match
        )
        kept = multi_index.best_for_each_photo(hits, hits.features)
        rows, votes = multi_index.vote(kept.rows, kept.scores)
        assert (rows[0], votes[0]) == (row, 20)


@pytest.mark.parametrize("budget", [60, 200, 1000])
def test_a_query_reads_no_more_postings_than_its_budget_and_shares_them_out(budget):
    random = np.random.default_rng(budget)
    vocabulary = Vocabulary(random.normal(size=(8, 6)).astype(np.float32))
    features, cells = random_photos(random, vocabulary, 100)
    tables = [table_of(cells, range(50)), table_of(cells, range(50, 100))]
    hits = multi_index.read(
        tables, vocabulary, np.hsplit(features[0], 3), Effort(500, budget, 9999, ALIKE), all_match
    )
    assert 0.9 * budget < len(hits.features) <= budget
    assert np.bincount(hits.features).max() <= budget / 10


@pytest.mark.parametrize("seed", range(3))
def test_the_hits_kept_are_the_best_of_the_allowed_photos(seed, monkeypatch):
    monkeypatch.setattr(multi_index, "_READ_AT_ONCE", 50)
    random = np.random.default_rng(seed)
    vocabulary = Vocabulary(random.normal(size=(4, 6)).astype(np.float32))
    features, cells = random_photos(random, vocabulary, 60)
    tables = [table_of(cells, range(start, start + 15)) for start in range(0, 60, 15)]
    tables[0].rows[::2] = -1
    worth = random.normal(size=(20, 15, 20))

    def read(kept):
        def score(owners, entries):
            return worth[owners, postings.photos_of(entries), entries[:, 1]]

        return multi_index.read(
            tables, vocabulary, np.hsplit(features[0], 3), Effort(9, 10**6, kept, ALIKE), score
        )

    every, few = read(10**6), read(100)
    assert len(every.scores) > 1000 and every.scores.min() > 0 and every.rows.min() == 1
    assert sorted(few.scores) == sorted(every.scores)[-100:]
    assert np.allclose(few.scores, worth[few.features, few.rows % 15, few.payloads])
    best = multi_index.best_for_each_photo(every, every.features)
    by_score = every.select(np.argsort(every.scores))
    plain = dict(zip(zip(by_score.rows, by_score.features, strict=True), by_score.scores, strict=True))
    assert list(zip(best.rows, best.features, best.scores, strict=True)) == sorted(
        (*k, v) for k, v in plain.items()
    )


@pytest.mark.parametrize("seed", range(5))
def test_merged_tables_equal_one_built_afresh(seed, monkeypatch):
    monkeypatch.setattr(postings, "_AT_ONCE", 37)
    random = np.random.default_rng(seed)
    cells = [random.choice([0, 5, 9, 700, 2**20 - 1], random.integers(0, 30)) for _ in range(40)]
    alive = random.random(40) < 0.7
    numbers = np.split(np.where(alive, np.cumsum(alive) - 1, -1), [15])
    tables = [table_of(cells, range(15)).postings, table_of(cells, range(15, 40)).postings]
    merged = np.concatenate(list(postings.merged(tables, numbers)))
    assert np.array_equal(merged, table_of(cells, np.flatnonzero(alive).tolist()).postings)


@pytest.mark.parametrize("share", [0, 0.3, 1])
def test_the_scan_comes_close_to_plain_products(share):
    random = np.random.default_rng(0)
    quantiser = ProductQuantiser(random.normal(size=(256, 16, 3)).astype(np.float32))
    codes, query = random.integers(0, 16, (500, 256), np.uint8), random.normal(size=768)
    assert np.array_equal(in_rows(interleaved(codes), 500), codes)
    among = np.pad(random.random(500) < share, (0, 12))
    scan = CodeScanner(quantiser.centroids, [interleaved(codes[:320]), interleaved(codes[320:])])
    rows, products = scan.best(query, among, 20)
    plain = quantiser.decode(codes) @ query
    assert among[rows].all()
    assert products == pytest.approx(plain[rows], abs=0.05 * plain.std())
    assert products == pytest.approx(np.sort(plain[among[:500]])[::-1][:20], abs=0.05 * plain.std())
    assert not scan.best(0 * query, among, 20)[1].any()


@pytest.mark.parametrize("count", [0, 1, 256, 1000])
def test_the_packed_orders_equal_stable_sorts(count):
    random = np.random.default_rng(count)
    seconds = random.choice(random.integers(-(10**11), 10**11, 50), count)
    scores = random.choice(np.float32([-np.inf, -3, -1e-9, -0.0, 0, 1e-9, 2, 400]), count)
    assert np.array_equal(ascending(seconds), np.argsort(seconds, kind="stable"))
    assert np.array_equal(best_first(scores), np.argsort(-scores, kind="stable"))


def test_close_pairs_are_found_among_many_cells():
    random = np.random.default_rng(0)
    quantiser = ProductQuantiser(random.normal(size=(32, 256, 4)).astype(np.float32))
    codes = random.integers(0, 256, (3000, 32), np.uint8)
    codes[2000:2050, 1:] = codes[:50, 1:]
    assert sorted(close_pairs(quantiser, codes, 0.8).tolist()) == [[row, 2000 + row] for row in range(50)]
