"""Average linkage that starts from existing groups, and keeps some of them apart. SciPy's does neither."""

import numpy as np

# Average linkage is 0, and the cosine of the groups' centres is 1. Two lone faces are alike by chance more
# often than two groups are, so a value between asks more of them.
_NORMALISATION = 0.3


def centres(sums: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The vectors whose products say how alike two groups are. A lone face's is its own."""
    return sums * _scales(sums, counts)[..., None]


def _scales(sums: np.ndarray, counts: np.ndarray) -> np.ndarray:
    lengths = np.maximum(np.linalg.norm(sums, axis=-1) / counts, 1e-6)
    return (1 / (counts * lengths**_NORMALISATION)).astype(np.float32)


def link(sums: np.ndarray, counts: np.ndarray, apart: np.ndarray, threshold: float) -> np.ndarray:
    """Joins the two most alike groups until none reach the threshold. Returns a label for each given group.

    `sums` are of each group's unit vectors. `apart` is a symmetric matrix of the pairs that must not join.
    """
    sums, counts, scales = sums.copy(), counts.copy(), _scales(sums, counts)
    vectors = sums * scales[:, None]
    likeness = vectors @ vectors.T
    likeness[apart] = -np.inf
    np.fill_diagonal(likeness, -np.inf)
    labels = np.arange(len(sums))
    nearest, best = likeness.argmax(axis=1), likeness.max(axis=1)
    while best[kept := best.argmax()] >= threshold:
        gone = nearest[kept]
        sums[kept] += sums[gone]
        counts[kept] += counts[gone]
        scale = _scales(sums[kept], counts[kept])
        # A sum with -inf is -inf, so the new group stays apart from all that either part did.
        row = likeness[kept] * (scale / scales[kept]) + likeness[gone] * (scale / scales[gone])
        scales[kept] = scale
        likeness[kept] = likeness[:, kept] = row
        likeness[gone] = likeness[:, gone] = best[gone] = -np.inf
        labels[labels == gone] = kept
        closer = row >= best
        stale = np.flatnonzero(((nearest == kept) | (nearest == gone)) & ~closer & (best >= threshold))
        nearest[closer], best[closer] = kept, row[closer]
        stale = np.append(stale, kept)
        nearest[stale] = likeness[stale].argmax(axis=1)
        best[stale] = likeness[stale, nearest[stale]]
    return labels
