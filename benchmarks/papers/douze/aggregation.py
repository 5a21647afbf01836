"""Local descriptors become one vector: a histogram of words, VLAD, or a spatial pyramid of histograms."""

from collections.abc import Sequence

import numpy as np

from core.vectors.codebooks import squared_distances
from core.vectors.normalise import unit

PYRAMID = (1, 2, 4)


def words_of(descriptors: np.ndarray, codebook: np.ndarray) -> np.ndarray:
    return squared_distances(descriptors, codebook).argmin(axis=1)


def vlad(descriptors: np.ndarray, codebook: np.ndarray) -> np.ndarray:
    """The sum of the residuals at each word (Jégou et al., 2010)."""
    members = (words_of(descriptors, codebook) == np.arange(len(codebook))[:, None]).astype(np.float32)
    return unit((members @ descriptors - members.sum(axis=1, keepdims=True) * codebook).ravel())


def pyramid(words: np.ndarray, size: int) -> np.ndarray:
    """Concatenates the word histograms of each pyramid level's cells, for a square grid of words."""
    levels = []
    for side in PYRAMID:
        along = np.arange(len(words)) * side // len(words)
        cells = along[:, None] * side + along
        levels.append(np.bincount((cells * size + words).ravel(), minlength=side * side * size))
    return np.concatenate(levels).astype(np.float32)


def levels_of(pyramids: np.ndarray) -> Sequence[np.ndarray]:
    cells = np.cumsum(np.square(PYRAMID))
    return np.hsplit(pyramids, cells[:-1] * pyramids.shape[1] // cells[-1])
