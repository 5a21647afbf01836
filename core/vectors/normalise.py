"""Normalising descriptors."""

import numpy as np


def unit(vectors: np.ndarray) -> np.ndarray:
    """Scales the last axis to length 1. A zero vector stays zero."""
    return vectors / np.maximum(np.sqrt(np.vecdot(vectors, vectors))[..., None], np.float32(1e-12))
