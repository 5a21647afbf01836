"""The fused inverted multi-index of Bhowmik et al., for any number of descriptors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.encoding.vocabulary import Vocabulary
from core.index import postings
from core.index.multi_sequence import multi_sequence, nearest, normalised

_NEAREST_WORDS = 40
_LEAST_CELLS = 20


class Table(NamedTuple):
    """One segment's postings, and the library row of each of its photo numbers (-1: not to be searched)."""

    postings: np.ndarray
    rows: np.ndarray


class Hits(NamedTuple):
    """The postings that were read: for which query feature, of which row, and how far their cell was."""

    features: np.ndarray
    rows: np.ndarray
    distances: np.ndarray
    postings: np.ndarray

    def select(self, which: np.ndarray) -> "Hits":
        return Hits(*(column[which] for column in self))


def _affordable(fullness: np.ndarray, budget: int) -> tuple[np.ndarray, np.ndarray]:
    """The visits to make, as features and ranks. What one feature leaves of its share goes to others.

    A cell that would take much of the budget holds a texture too common to tell anything, and is skipped.
    """
    fullness = np.where(fullness * _LEAST_CELLS <= budget, fullness, 0)
    features, ranks = np.nonzero(fullness)
    order = np.argsort(np.cumsum(fullness, axis=1)[features, ranks], kind="stable")
    made = order[np.cumsum(fullness[features, ranks][order]) <= budget]
    return features[made], ranks[made]


def read(
    tables: Sequence[Table],
    vocabulary: Vocabulary,
    descriptors: Sequence[np.ndarray],
    visits: int,
    budget: int,
) -> Hits:
    """Visits up to `visits` cells for each feature, nearest first, and reads `budget` postings at most."""
    lists = [nearest(distances, _NEAREST_WORDS) for distances in vocabulary.distances(descriptors)]
    cells, distances = multi_sequence(
        [(words, normalised(d)) for words, d in lists], len(vocabulary.words), visits
    )
    distinct, place = np.unique(cells, return_inverse=True)
    spans = [postings.spans(table.postings, distinct) for table in tables]
    fullness = np.sum([counts for _, counts in spans], axis=0)[place]
    features, ranks = _affordable(fullness, budget)
    visited = place[features, ranks]

    found = []
    for table, (starts, counts) in zip(tables, spans, strict=True):
        counts = counts[visited]
        visit = np.repeat(np.arange(len(visited)), counts)
        at = np.arange(len(visit)) + (starts[visited] - np.cumsum(counts) + counts)[visit]
        entries = table.postings.take(at, axis=0)
        rows = table.rows.take(postings.photos_of(entries), mode="clip")
        found.append(
            Hits(features[visit], rows, distances[features, ranks][visit], entries).select(rows >= 0)
        )
    return Hits(*map(np.concatenate, zip(*found, strict=True)))


def best_for_each_photo(hits: Hits, weights: np.ndarray) -> np.ndarray:
    """Which hits to keep, so that each query feature votes once for a photo. They come ordered by row."""
    pairs = hits.rows.astype(np.int64) << 32 | hits.features
    order = np.lexsort((-weights, pairs))
    return order[np.diff(pairs[order], prepend=-1) != 0]


def vote(rows: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows that got votes, the most voted first, and their sums."""
    voted, place = np.unique(rows, return_inverse=True)
    sums = np.bincount(place, weights)
    order = np.argsort(-sums, kind="stable")
    return voted[order], sums[order]
