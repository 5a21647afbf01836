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

    def encode(self, vectors: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray(self._tables(vectors).argmin(axis=2).T, np.uint8)

    def products(self, vectors: np.ndarray, owners: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """The inner product of each code, or of its first parts, with the vector that `owners` names."""
        return _looked_up(self._parts(vectors) @ self.centroids.swapaxes(1, 2), owners, codes)

    def distances(self, vectors: np.ndarray, owners: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """As `products`, for squared distances."""
        return (vectors**2).sum(axis=1)[owners] + _looked_up(self._tables(vectors), owners, codes)

    def decode(self, codes: np.ndarray) -> np.ndarray:
        parts, words, length = self.centroids.shape
        chosen = self.centroids.reshape(-1, length).take(codes + np.arange(parts) * words, axis=0)
        return chosen.reshape(len(codes), parts * length)

    def _parts(self, vectors: np.ndarray) -> np.ndarray:
        return vectors.reshape(len(vectors), *self.centroids.shape[::2]).swapaxes(0, 1)

    def _tables(self, vectors: np.ndarray) -> np.ndarray:
        """Parts × vectors × 256 squared distances, less each part's own squared length."""
        lengths = (self.centroids**2).sum(axis=2)[:, None]
        return lengths - 2 * self._parts(vectors) @ self.centroids.swapaxes(1, 2)


def _looked_up(tables: np.ndarray, owners: np.ndarray, codes: np.ndarray) -> np.ndarray:
    sums, starts = np.zeros(len(codes), np.float32), owners * 256
    for table, words in zip(tables, codes.T, strict=False):
        sums += table.take(starts + words)
    return sums
