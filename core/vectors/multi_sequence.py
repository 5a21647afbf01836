"""The order in which a query visits the cells of a multi-index (Babenko and Lempitsky; Bhowmik et al.)."""

from collections.abc import Sequence

import numpy as np


def nearest(distances: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns of each row's `count` smallest distances, nearest first, and those distances."""
    columns = np.argpartition(distances, min(count, distances.shape[1]) - 1, axis=1)[:, :count]
    kept = np.take_along_axis(distances, columns, axis=1)
    order = np.argsort(kept, axis=1)
    return np.take_along_axis(columns, order, axis=1), np.take_along_axis(kept, order, axis=1)


def normalised(distances: np.ndarray) -> np.ndarray:
    """Scales each sorted row to 0..1, so that all descriptors count equally whatever their range."""
    above_least = distances - distances[:, :1]
    return above_least / np.maximum(above_least[:, -1:], 1e-12)


def multi_sequence(
    lists: Sequence[tuple[np.ndarray, np.ndarray]], size: int, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each query feature's `count` cells of least summed distance, in order, and those sums.

    `lists` holds each descriptor's nearest words and their distances, one sorted row for each feature, and
    `size` is a codebook's size. The algorithm's queue never reaches the pair of ranks (i, j) before the
    i × j - 1 pairs that dominate it. So the pairs with i × j <= count hold all that it would visit, and
    sorting those gives its order for all features at once.
    """
    cells, sums = (part[:, :count] for part in lists[0])
    for words, distances in lists[1:]:
        ranks = np.outer(np.arange(1, cells.shape[1] + 1), np.arange(1, words.shape[1] + 1))
        left, right = np.nonzero(ranks <= count)
        pairs, sums = nearest(sums[:, left] + distances[:, right], count)
        cells = np.take_along_axis(cells, left[pairs], axis=1) * size + np.take_along_axis(
            words, right[pairs], axis=1
        )
    return cells, sums
