"""Stable orders of long arrays.

NumPy sorts plain integers with vector instructions, ten times as fast as its stable argsort. So each key is
packed with its position.
"""

import numpy as np


def ascending(keys: np.ndarray) -> np.ndarray:
    """A stable argsort of integers. A key and its position must fit in 63 bits together."""
    bits = len(keys).bit_length()
    packed = (keys.astype(np.int64) - int(keys.min(initial=0))) << bits
    packed |= np.arange(len(keys))
    packed.sort()
    packed &= (1 << bits) - 1
    return packed


def best_first(scores: np.ndarray) -> np.ndarray:
    """A stable argsort from the highest score down. Scores are compared as 32-bit floats."""
    bits = (scores.astype(np.float32) + 0).view(np.int32)  # Adding turns -0 into 0.
    return ascending(np.where(bits < 0, bits & 0x7FFFFFFF, -bits))
