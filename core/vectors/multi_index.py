"""The fused inverted multi-index of Bhowmik et al., for any number of descriptors."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from core.vectors import postings
from core.vectors.codebooks import Vocabulary
from core.vectors.multi_sequence import multi_sequence, nearest, normalised
from core.vectors.ordering import ascending, best_first

_NEAREST_WORDS = 40
_LEAST_CELLS = 20
_READ_AT_ONCE = 40_000  # Postings are read in batches that fit the processor's cache.


class Table(NamedTuple):
    """One segment's postings, and the library row of each of its photo numbers (-1: not to be searched)."""

    postings: np.ndarray
    starts: np.ndarray  # Where each cell's postings start, and where the last ones end.
    rows: np.ndarray


class Effort(NamedTuple):
    visits: int  # The most cells that one feature visits.
    postings: int  # The most postings that are read in all.
    hits: int  # How many of the best hits are kept.
    shares: np.ndarray  # Each feature's relative share of the postings that are read.


class Hits(NamedTuple):
    """The postings that match, with the query feature, library row and score of each."""

    features: np.ndarray
    rows: np.ndarray
    scores: np.ndarray
    payloads: np.ndarray

    def select(self, which: np.ndarray) -> "Hits":
        return Hits(*(column[which] for column in self))


_NO_HITS = Hits(*(np.empty(0, kind) for kind in (np.intp, np.intp, np.float32, np.uint32)))


def photos_in(tables: Sequence[Table]) -> int:
    return sum(len(table.rows) for table in tables)


def _cell_sizes(tables: Sequence[Table], cells: np.ndarray) -> np.ndarray:
    sizes = np.zeros(len(cells), np.int64)
    for table in tables:
        sizes += table.starts[1:].take(cells) - table.starts.take(cells)
    return sizes


def _visits_within_budget(cell_sizes: np.ndarray, effort: Effort) -> tuple[np.ndarray, np.ndarray]:
    """Chooses the cells to read within the budget, and returns their features and ranks.

    What one feature leaves of its share goes to the others. A very large cell is skipped, because its texture
    is too common to identify a photo.
    """
    cell_sizes = np.where(cell_sizes * _LEAST_CELLS <= effort.postings, cell_sizes, 0)
    features, ranks = np.nonzero(cell_sizes)
    order = best_first(effort.shares[features] / np.cumsum(cell_sizes, axis=1)[features, ranks])
    made = np.sort(order[np.cumsum(cell_sizes[features, ranks][order]) <= effort.postings])
    return features[made], ranks[made]


def _visits(
    tables: Sequence[Table], vocabulary: Vocabulary, descriptors: Sequence[np.ndarray], effort: Effort
) -> tuple[np.ndarray, np.ndarray]:
    """Returns parallel arrays of features and the cells that they will read, sorted by feature."""
    lists = [nearest(distances, _NEAREST_WORDS) for distances in vocabulary.distances(descriptors)]
    cells, _ = multi_sequence([(w, normalised(d)) for w, d in lists], len(vocabulary.words), effort.visits)
    distinct, place = np.unique(cells, return_inverse=True)
    features, ranks = _visits_within_budget(_cell_sizes(tables, distinct)[place], effort)
    return features, cells[features, ranks]


def _pieces(table: Table, features: np.ndarray, cells: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yields the cells' postings in batches, each with the query feature that it is read for."""
    starts = table.starts.take(cells).astype(np.intp)
    counts = table.starts[1:].take(cells) - starts
    borders = np.flatnonzero(np.diff(np.cumsum(counts) // _READ_AT_ONCE)) + 1
    for owners, first, count in zip(*(np.split(a, borders) for a in (features, starts, counts)), strict=True):
        at = np.repeat(first - np.cumsum(count) + count, count)
        at += np.arange(len(at))
        yield np.repeat(owners, count), table.postings.take(at, axis=0, mode="clip")


def _best(found: Sequence[Hits], count: int) -> Hits:
    hits = Hits(*map(np.concatenate, zip(*found, strict=True)))
    if len(hits.scores) <= count:
        return hits
    return hits.select(np.sort(np.argpartition(hits.scores, -count)[-count:]))


def read(
    tables: Sequence[Table],
    vocabulary: Vocabulary,
    descriptors: Sequence[np.ndarray],
    effort: Effort,
    score: Callable[[np.ndarray, np.ndarray], np.ndarray],
) -> Hits:
    """Visits each feature's nearest cells. `score` takes features and postings; a hit scores above 0."""
    visits = _visits(tables, vocabulary, descriptors, effort)
    found, least = [_NO_HITS], 0.0
    for table in tables:
        for features, entries in _pieces(table, *visits):
            scores = score(features, entries)
            good = np.flatnonzero(scores > least)
            entries = entries.take(good, axis=0)
            rows = table.rows.take(postings.photos_of(entries), mode="clip")
            hits = Hits(features[good], rows, scores[good], postings.payloads_of(entries))
            found.append(hits.select(np.flatnonzero(rows >= 0)))
        if sum(len(hits.rows) for hits in found) > 1.5 * effort.hits:
            found = [_best(found, effort.hits)]
            least = found[0].scores.min()
    return _best(found, effort.hits)


def read_in_order(tables: Sequence[Table], cells: np.ndarray, budget: int) -> tuple[np.ndarray, np.ndarray]:
    """Reads cells from the first on, until `budget` postings are read.

    Returns each posting's cell, as a position in `cells`, and its row. They are ordered by that position.
    """
    positions, rows = [np.empty(0, np.intp)], [np.empty(0, np.intp)]
    cell_sizes = _cell_sizes(tables, cells)
    read_before = np.cumsum(cell_sizes) - cell_sizes
    wanted = np.flatnonzero((cell_sizes > 0) & (read_before < budget))
    for table in tables:
        for owners, entries in _pieces(table, wanted, cells[wanted]):
            positions.append(owners)
            rows.append(table.rows.take(postings.photos_of(entries), mode="clip"))
    found_positions, found_rows = np.concatenate(positions), np.concatenate(rows)
    order = ascending(found_positions)[:budget]
    order = order[found_rows[order] >= 0]
    return found_positions[order], found_rows[order]


def best_for_each_photo(hits: Hits, kinds: np.ndarray) -> Hits:
    """Keeps each photo's best hit for each value of `kinds`, such as the query feature. Sorts by row."""
    pairs = hits.rows.astype(np.int64) << 32 | kinds
    order = np.argsort(pairs)
    pairs, scores = pairs[order], hits.scores[order]
    is_first = np.diff(pairs, prepend=-1) != 0
    best = np.flatnonzero(
        scores == np.maximum.reduceat(scores, np.flatnonzero(is_first))[is_first.cumsum() - 1]
    )
    return hits.select(order[best[np.diff(pairs[best], prepend=-1) != 0]])


def vote(rows: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sums the weights for each row, and returns the rows and sums, best first. `rows` must be sorted."""
    firsts = np.flatnonzero(np.diff(rows, prepend=-1))
    sums = np.add.reduceat(weights, firsts)
    order = best_first(sums)
    return rows[firsts[order]], sums[order]
