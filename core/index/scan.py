"""Scans product-quantised codes with faiss. The query is not quantised (Douze et al., section 3.3)."""

import faiss
import numpy as np


def scan(
    centroids: np.ndarray, query: np.ndarray, codes: np.ndarray, among: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """The `count` rows of the mask `among` with the greatest inner products, best first, and those."""
    rows = np.flatnonzero(among)
    count = min(count, len(rows))
    products, found = np.empty(count, np.float32), np.zeros(count, np.int64)
    if count:
        parts, _, length = centroids.shape
        quantiser = faiss.ProductQuantizer(parts * length, parts, 8)
        faiss.copy_array_to_vector(np.ascontiguousarray(centroids, np.float32).ravel(), quantiser.centroids)
        heap = faiss.float_minheap_array_t()
        heap.nh, heap.k, heap.val, heap.ids = 1, count, faiss.swig_ptr(products), faiss.swig_ptr(found)
        # faiss reads these through bare pointers, so they are named to keep them alive.
        query = np.ascontiguousarray(query, np.float32)
        codes = np.ascontiguousarray(codes if len(rows) == len(codes) else codes.take(rows, axis=0))
        quantiser.search_ip(faiss.swig_ptr(query), 1, faiss.swig_ptr(codes), len(codes), heap, True)
    return rows[found], products
