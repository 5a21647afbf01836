"""Scans the photos' embeddings for the greatest products with a vector."""

import numpy as np

from core.analysers.embedding.attributes import AttributeEncoder
from core.storage.snapshot import Snapshot

_RESCORED = 400


class PlainProducts:
    def __init__(self, snapshot: Snapshot, vector: np.ndarray, allowed: np.ndarray) -> None:
        self._codes, self._vector, self._allowed = snapshot.embedding_codes, vector, allowed
        self._exact: dict[int, float] = {}  # A longer list starts with much the same rows.

    def best(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Rows and their products, of which the first are exact."""
        encoder, vector = AttributeEncoder.shipped(), self._vector
        query = vector @ encoder.plain_axes.axes
        rows, products = self._codes.best("plain", encoder.plain_quantiser, query, self._allowed, count)
        products += encoder.plain_axes.mean @ vector
        products[:_RESCORED] = self.exact(rows[:_RESCORED])
        return rows, products

    def exact(self, rows: np.ndarray) -> np.ndarray:
        wanted = rows.tolist()
        new = [row for row in wanted if row not in self._exact]
        packed = self._codes.fine("embedding", np.array(new, int))
        self._exact.update(
            zip(new, AttributeEncoder.shipped().products(packed, self._vector).tolist(), strict=True)
        )
        return np.array([self._exact[row] for row in wanted], np.float32)
