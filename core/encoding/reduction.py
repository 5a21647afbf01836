"""Makes vectors shorter: a learnt projection, then product quantisation."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Projection:
    mean: np.ndarray
    axes: np.ndarray

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        return (vectors - self.mean) @ self.axes


@dataclass(frozen=True)
class ProductQuantiser:
    """`centroids` is parts × 256 × the length of a part. A code is one byte a part."""

    centroids: np.ndarray

    def tables(self, vectors: np.ndarray) -> np.ndarray:
        """Parts × vectors × 256 squared distances, less each part's own squared length."""
        parts = vectors.reshape(len(vectors), *self.centroids.shape[::2]).swapaxes(0, 1)
        return (self.centroids**2).sum(axis=2)[:, None] - 2 * parts @ self.centroids.swapaxes(1, 2)

    def encode(self, vectors: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray(self.tables(vectors).argmin(axis=2).T, np.uint8)

    def decode(self, codes: np.ndarray) -> np.ndarray:
        parts, words, length = self.centroids.shape
        chosen = self.centroids.reshape(-1, length).take(codes + np.arange(parts) * words, axis=0)
        return chosen.reshape(len(codes), parts * length)
