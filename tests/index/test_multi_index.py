import itertools

import numpy as np
import pytest

from core.encoding.reduction import ProductQuantiser
from core.encoding.vocabulary import Vocabulary
from core.index import multi_index, postings
from core.index.multi_sequence import multi_sequence, nearest
from core.index.neighbours import close_pairs
from core.index.scan import scan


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
    packed = [
        postings.pack(cells[row], number, np.arange(len(cells[row]))) for number, row in enumerate(rows)
    ]
    return multi_index.Table(postings.in_order(packed), np.array(rows))


@pytest.mark.parametrize("seed", range(5))
def test_a_photo_gets_one_vote_from_each_of_its_own_features(seed):
    random = np.random.default_rng(seed)
    vocabulary = Vocabulary(random.normal(size=(16, 6)).astype(np.float32))
    features, cells = random_photos(random, vocabulary, 30)
    tables = [table_of(cells, range(10)), table_of(cells, range(10, 30))]
    for row in (3, 17):
        hits = multi_index.read(tables, vocabulary, np.hsplit(features[row], 3), visits=5, budget=10_000)
        kept = multi_index.best_for_each_photo(hits, -hits.distances)
        rows, votes = multi_index.vote(hits.rows[kept], np.ones(len(kept)))
        assert (rows[0], votes[0]) == (row, 20)


@pytest.mark.parametrize("budget", [60, 200, 1000])
def test_a_query_reads_no_more_postings_than_its_budget_and_shares_them_out(budget):
    random = np.random.default_rng(budget)
    vocabulary = Vocabulary(random.normal(size=(8, 6)).astype(np.float32))
    features, cells = random_photos(random, vocabulary, 100)
    tables = [table_of(cells, range(50)), table_of(cells, range(50, 100))]
    hits = multi_index.read(tables, vocabulary, np.hsplit(features[0], 3), visits=500, budget=budget)
    assert 0.9 * budget < len(hits.features) <= budget
    assert np.bincount(hits.features).max() <= budget / 10


@pytest.mark.parametrize("seed", range(5))
def test_merged_tables_equal_one_built_afresh(seed, monkeypatch):
    monkeypatch.setattr(postings, "_MERGED_AT_ONCE", 37)
    random = np.random.default_rng(seed)
    cells = [random.choice([0, 5, 9, 700, 2**20 - 1], random.integers(0, 30)) for _ in range(40)]
    alive = random.random(40) < 0.7
    numbers = np.split(np.where(alive, np.cumsum(alive) - 1, -1), [15])
    tables = [table_of(cells, range(15)).postings, table_of(cells, range(15, 40)).postings]
    merged = np.concatenate(list(postings.merged(tables, numbers)))
    assert np.array_equal(merged, table_of(cells, np.flatnonzero(alive).tolist()).postings)


@pytest.mark.parametrize("share", [0, 0.3, 1])
def test_the_scan_equals_plain_products(share):
    random = np.random.default_rng(0)
    quantiser = ProductQuantiser(random.normal(size=(4, 256, 8)).astype(np.float32))
    codes, query = random.integers(0, 256, (500, 4), np.uint8), random.normal(size=32)
    among = random.random(500) < share
    rows, products = scan(quantiser.centroids, query, codes, among, 20)
    plain = quantiser.decode(codes) @ query
    assert rows.tolist() == [row for row in np.argsort(-plain) if among[row]][:20]
    assert products == pytest.approx(plain[rows], abs=1e-4)


def test_close_pairs_are_found_among_many_cells():
    random = np.random.default_rng(0)
    quantiser = ProductQuantiser(random.normal(size=(32, 256, 4)).astype(np.float32))
    codes = random.integers(0, 256, (3000, 32), np.uint8)
    codes[2000:2050, 1:] = codes[:50, 1:]
    assert sorted(close_pairs(quantiser, codes, 0.8).tolist()) == [[row, 2000 + row] for row in range(50)]
