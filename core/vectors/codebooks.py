"""A codebook for each descriptor. One word of each makes a cell of the multi-index."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


def squared_distances(vectors: np.ndarray, words: np.ndarray) -> np.ndarray:
    # One product, with the squared lengths as two more columns, spares three passes over the large result.
    left = np.column_stack([-2 * vectors, (vectors**2).sum(axis=1), np.ones(len(vectors), vectors.dtype)])
    return left @ np.column_stack([words, np.ones(len(words), words.dtype), (words**2).sum(axis=1)]).T


@dataclass(frozen=True)
class Vocabulary:
    words: np.ndarray  # The codebooks side by side; they are equally large.

    def distances(self, descriptors: Sequence[np.ndarray]) -> list[np.ndarray]:
        ends = np.cumsum([descriptor.shape[1] for descriptor in descriptors])
        codebooks = np.hsplit(self.words, ends[:-1])
        return [squared_distances(*pair) for pair in zip(descriptors, codebooks, strict=True)]

    def cells(self, descriptors: Sequence[np.ndarray]) -> np.ndarray:
        words = tuple(distances.argmin(axis=1) for distances in self.distances(descriptors))
        return np.ravel_multi_index(words, [len(self.words)] * len(words))
