"""The fused inverted multi-index of Bhowmik et al., for any number of descriptors."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from core.vectors import postings
from core.vectors.codebooks import Vocabulary
from core.vectors.multi_sequence import multi_sequence, nearest, normalised
from core.vectors.ordering import best_first

_NEAREST_WORDS = 40
_LEAST_CELLS = 20
_READ_AT_ONCE = 40_000  # These stay in the processor's cache while they are scored.


class Table(NamedTuple):
    """One segment's postings, and the library row of each of its photo numbers (-1: not to be searched)."""

    postings: np.ndarray
    starts: np.ndarray  # Of each cell's postings, and their end.
    rows: np.ndarray


class Effort(NamedTuple):
    visits: int  # Cells for each feature, at most.
    postings: int  # Read in all, at most.
    hits: int  # The best so many are kept.
    shares: np.ndarray  # Each feature's part of the postings, to any scale.


class Hits(NamedTuple):
    """Postings that match: which query feature, of which row, and how well."""

    features: np.ndarray
    rows: np.ndarray
    scores: np.ndarray
    payloads: np.ndarray

    def select(self, which: np.ndarray) -> "Hits":
        return Hits(*(column[which] for column in self))


_NO_HITS = Hits(*(np.empty(0, kind) for kind in (np.intp, np.intp, np.float32, np.uint32)))


def photos_in(tables: Sequence[Table]) -> int:
    return sum(len(table.rows) for table in tables)


def _affordable(fullness: np.ndarray, effort: Effort) -> tuple[np.ndarray, np.ndarray]:
    """The visits to make, as features and ranks. What one feature leaves of its share goes to others.

    A cell that would take much of the budget holds a texture too common to tell anything, and is skipped.
    """
    fullness = np.where(fullness * _LEAST_CELLS <= effort.postings, fullness, 0)
    features, ranks = np.nonzero(fullness)
    order = best_first(effort.shares[features] / np.cumsum(fullness, axis=1)[features, ranks])
    made = np.sort(order[np.cumsum(fullness[features, ranks][order]) <= effort.postings])
    return features[made], ranks[made]


def _visits(
    tables: Sequence[Table], vocabulary: Vocabulary, descriptors: Sequence[np.ndarray], effort: Effort
) -> tuple[np.ndarray, np.ndarray]:
    """Features, in order, and a cell that each is to read."""
    lists = [nearest(distances, _NEAREST_WORDS) for distances in vocabulary.distances(descriptors)]
    cells, _ = multi_sequence([(w, normalised(d)) for w, d in lists], len(vocabulary.words), effort.visits)
    distinct, place = np.unique(cells, return_inverse=True)
    fullness = np.zeros(len(distinct), np.int64)
    for table in tables:
        fullness += table.starts[1:].take(distinct) - table.starts.take(distinct)
    features, ranks = _affordable(fullness[place], effort)
    return features, cells[features, ranks]


def _pieces(table: Table, features: np.ndarray, cells: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The cells' postings, each with the feature that it is read for."""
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


def best_for_each_photo(hits: Hits, kinds: np.ndarray) -> Hits:
    """Keeps a photo's best hit of each kind, such as each query feature. They come ordered by row."""
    pairs = hits.rows.astype(np.int64) << 32 | kinds
    order = np.argsort(pairs)
    pairs, scores = pairs[order], hits.scores[order]
    is_first = np.diff(pairs, prepend=-1) != 0
    best = np.flatnonzero(
        scores == np.maximum.reduceat(scores, np.flatnonzero(is_first))[is_first.cumsum() - 1]
    )
    return hits.select(order[best[np.diff(pairs[best], prepend=-1) != 0]])


def vote(rows: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows that got votes, the most voted first, and their sums. `rows` are in order."""
    firsts = np.flatnonzero(np.diff(rows, prepend=-1))
    sums = np.add.reduceat(weights, firsts)
    order = best_first(sums)
    return rows[firsts[order]], sums[order]
