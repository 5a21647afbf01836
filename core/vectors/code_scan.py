"""Scans product-quantised codes with faiss. The query is not quantised (Douze et al., section 3.3)."""

from collections.abc import Sequence
from typing import Any

import faiss as typed_faiss
import numpy as np

from core.vectors.interleaving import BLOCK

faiss: Any = typed_faiss  # faiss's type stubs lack the methods that its Python layer adds.


class CodeScanner:
    """Joins arrays of interleaved codes into one faiss index. Any number of threads may search it."""

    def __init__(self, centroids: np.ndarray, runs: Sequence[np.ndarray]) -> None:
        parts, _, length = centroids.shape
        self._index = index = faiss.IndexPQFastScan(
            parts * length, parts, 4, faiss.METRIC_INNER_PRODUCT, BLOCK
        )
        faiss.copy_array_to_vector(np.ascontiguousarray(centroids, np.float32).ravel(), index.pq.centroids)
        index.is_trained = True
        index.ntotal = index.ntotal2 = BLOCK * sum(map(len, runs))
        if size := sum(run.size for run in runs):
            index.codes.resize(size)
            np.concatenate([run.ravel() for run in runs], out=faiss.rev_swig_ptr(index.codes.data(), size))

    def best(self, query: np.ndarray, among: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Returns the positions and inner products of the best `count` codes in the mask `among`."""
        count = min(count, int(np.count_nonzero(among)))
        if not count or not query.any():  # faiss scales its tables by their range, which would be 0.
            return np.flatnonzero(among)[:count], np.zeros(count, np.float32)
        selector = faiss.IDSelectorBitmap(np.packbits(among, bitorder="little"))
        products, places = self._index.search(query[None], count, params=faiss.SearchParameters(sel=selector))
        found = places[0] >= 0
        return places[0, found], products[0, found]
