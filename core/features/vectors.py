"""Normalising descriptors."""

import numpy as np


def unit(vectors: np.ndarray) -> np.ndarray:
    """Scales the last axis to length 1. A zero vector stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32(1e-12))
