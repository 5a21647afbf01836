"""How a frame's faces are stored: one record for each."""

from dataclasses import dataclass

import numpy as np

from core.analysers.trained import Trained
from core.vectors.normalise import unit
from core.vectors.quantisers import Projection

DIMENSIONS = 128
LEAST_CLEAR = 1.0  # A face of lower quality may join a group, but never founds or changes one.

FACE_RECORD = np.dtype(
    [
        ("box", "<u2", 4),  # x, y, width and height, in ten-thousandths of the upright picture.
        ("turn", "u1"),  # The quarter turns anticlockwise that make the face upright.
        ("quality", "<f4"),
        ("embedding", "i1", DIMENSIONS),
    ]
)


@dataclass(frozen=True)
class FaceEncoder(Trained):
    FILE = "faces.npz"

    # SFace puts all small children close together. This shrinks the directions that everyday faces share.
    whitening: Projection

    def packed(self, embeddings: np.ndarray) -> np.ndarray:
        vectors = self.whitening(unit(embeddings))
        return np.rint(vectors * 127 / np.abs(vectors).max(axis=-1, keepdims=True)).astype(np.int8)


def vectors_of(packed: np.ndarray) -> np.ndarray:
    """Unit vectors, whose products say how alike two faces are."""
    vectors = packed.astype(np.float32)
    vectors /= np.sqrt(np.maximum(np.einsum("...i,...i", vectors, vectors), 1))[..., None]
    return vectors
