"""Makes vectors shorter: a learnt projection, then product quantisation."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

_LOOKUPS_AT_ONCE = 40_000  # Their indices stay in the processor's cache.


@dataclass(frozen=True)
class Projection:
    mean: np.ndarray
    axes: np.ndarray

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        return (vectors - self.mean) @ self.axes


@dataclass(frozen=True)
class Lookup:
    """Lookup tables that score product-quantised codes against several query vectors."""

    tables: np.ndarray

    def __call__(self, owners: np.ndarray, parts: Iterable[np.ndarray]) -> np.ndarray:
        """Scores code i against the query vector `owners[i]`. `parts` yields the codes column by column."""
        sums, places = np.zeros(len(owners), np.float32), (owners << 8).astype("<i8", copy=False)
        # Writing each word into its index's lowest byte is quicker than widening it and adding.
        lowest_bytes = places.view(np.uint8)[::8]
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
        """Builds the lookup tables for inner products with these vectors. It needs 256 words a part."""
        return Lookup(self._parts(vectors) @ self.centroids.swapaxes(1, 2))

    def products_with(self, vector: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """One vector's inner product with each code. The last axis of `codes` runs over the parts."""
        parts, words, _ = self.centroids.shape
        table = self.products(vector[None].astype(np.float32)).tables.ravel()
        starts, ones = np.arange(0, parts * words, words, dtype=np.uint16), np.ones(parts, np.float32)
        batches = np.array_split(codes, 1 + codes.size // _LOOKUPS_AT_ONCE)
        return np.concatenate([table.take(batch + starts, mode="wrap") @ ones for batch in batches])

    def distances(self, vectors: np.ndarray) -> Lookup:
        """Builds the lookup tables for squared distances from these vectors. It needs 256 words a part."""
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
        """The squared distances (parts × vectors × words), without the term for the vector's own length."""
        lengths = (self.centroids**2).sum(axis=2)[:, None]
        tables = (-2 * self._parts(vectors)) @ self.centroids.swapaxes(1, 2)
        tables += lengths
        return tables
