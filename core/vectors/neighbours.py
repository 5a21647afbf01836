"""Finds the pairs of close vectors in a library, without comparing all pairs."""

import faiss
import numpy as np

from core.vectors.normalise import unit
from core.vectors.quantisers import ProductQuantiser

_NEIGHBOURS = 8  # A larger group of copies is still connected, through chains of pairs.
_CELLS_VISITED = 6
_AT_ONCE = 20_000


def close_pairs(quantiser: ProductQuantiser, codes: np.ndarray, least_cosine: float) -> np.ndarray:
    """Returns each close pair of rows once, the closest first. Only nearby cells are compared."""
    if len(codes) < 2:
        return np.empty((0, 2), int)
    pieces = np.split(codes, range(_AT_ONCE, len(codes), _AT_ONCE))
    sample = unit(quantiser.decode(codes[:: max(1, len(codes) // 40_000)]))
    cells = max(1, min(int(len(codes) ** 0.5), len(sample) // 40))
    length = sample.shape[1]
    index = faiss.IndexIVFScalarQuantizer(
        faiss.IndexFlatIP(length), length, cells, faiss.ScalarQuantizer.QT_fp16, faiss.METRIC_INNER_PRODUCT
    )
    index.cp.min_points_per_centroid = 1
    index.nprobe = _CELLS_VISITED
    index.train(sample)
    for piece in pieces:
        index.add(unit(quantiser.decode(piece)))
    found = [index.search(unit(quantiser.decode(piece)), _NEIGHBOURS + 1) for piece in pieces]
    cosines, neighbours = map(np.concatenate, zip(*found, strict=True))
    rows, ranks = np.nonzero((cosines >= least_cosine) & (neighbours != np.arange(len(codes))[:, None]))
    pairs, first = np.unique(
        np.sort(np.column_stack([rows, neighbours[rows, ranks]]), axis=1), axis=0, return_index=True
    )
    return pairs[np.argsort(-cosines[rows, ranks][first], kind="stable")]
