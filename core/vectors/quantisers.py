"""Makes vectors shorter: a learnt projection, then product quantisation."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Projection:
    mean: np.ndarray
    axes: np.ndarray

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        return (vectors - self.mean) @ self.axes


@dataclass(frozen=True)
class Lookup:
    """What each word of each part adds to a code's score for each of some vectors."""

    tables: np.ndarray

    def __call__(self, owners: np.ndarray, parts: Iterable[np.ndarray]) -> np.ndarray:
        """Each code's score for the vector that `owners` names. `parts` are the codes' first columns."""
        sums, places = np.zeros(len(owners), np.float32), (owners << 8).astype("<i8", copy=False)
        lowest_bytes = places.view(np.uint8)[::8]  # Setting these is quicker than widening and adding.
        for table, words in zip(self.tables, parts, strict=False):
            lowest_bytes[:] = words
            sums += table.take(places, mode="wrap")
        return sums


@dataclass(frozen=True)
class ProductQuantiser:
    """`centroids` is parts × words × the length of a part. A code is a row of words."""

    centroids: np.ndarray

    def encode(self, vectors: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray(self._tables(vectors).argmin(axis=2).T, np.uint8)

    def products(self, vectors: np.ndarray) -> Lookup:
        """For a quantiser of 256 words."""
        return Lookup(self._parts(vectors) @ self.centroids.swapaxes(1, 2))

    def distances(self, vectors: np.ndarray) -> Lookup:
        """As `products`, for squared distances."""
        tables = self._tables(vectors)
        tables[0] += (vectors**2).sum(axis=1, keepdims=True)
        return Lookup(tables)

    def decode(self, codes: np.ndarray) -> np.ndarray:
        parts, words, length = self.centroids.shape
        chosen = self.centroids.reshape(-1, length).take(codes + np.arange(parts) * words, axis=0)
        return chosen.reshape(len(codes), parts * length)

    def _parts(self, vectors: np.ndarray) -> np.ndarray:
        return vectors.reshape(len(vectors), *self.centroids.shape[::2]).swapaxes(0, 1)

    def _tables(self, vectors: np.ndarray) -> np.ndarray:
        """Parts × vectors × words squared distances, less each part's own squared length."""
        lengths = (self.centroids**2).sum(axis=2)[:, None]
        tables = (-2 * self._parts(vectors)) @ self.centroids.swapaxes(1, 2)
        tables += lengths
        return tables
