"""A keypoint becomes a cell of the multi-index, 28 bits of geometry and an 8-byte code."""

from dataclasses import dataclass

import numpy as np

from core.analysers.keypoints.detection import Keypoints
from core.analysers.keypoints.local_descriptors import DESCRIPTORS
from core.analysers.trained import Trained
from core.vectors.codebooks import Vocabulary, squared_distances
from core.vectors.geometry import KeypointFrames
from core.vectors.quantisers import ProductQuantiser

CODE_BYTES = 8
PART = 8  # Dimensions to a byte of the code.

_PLACE_STEPS = 512
_STEPS = 32  # Of size and of angle.
_SMALLEST = -8.5  # log2 of a size over the root of the picture's area.
_STEPS_AN_OCTAVE = 4.5
_GEOMETRY = (_PLACE_STEPS, _PLACE_STEPS, _STEPS, _STEPS)


def frames_of(keypoints: Keypoints) -> KeypointFrames:
    height, width = keypoints.pixels.shape[:2]
    length = (width * height) ** 0.5
    return KeypointFrames(
        (keypoints.points + 0.5) @ [1, 1j] / length, keypoints.sizes * np.exp(1j * keypoints.angles) / length
    )


def pack_geometry(frames: KeypointFrames, aspect: float) -> np.ndarray:
    x, y = frames.places.real / aspect**0.5 * _PLACE_STEPS, frames.places.imag * aspect**0.5 * _PLACE_STEPS
    size = np.rint((np.log2(np.abs(frames.axes)) - _SMALLEST) * _STEPS_AN_OCTAVE)
    angle = np.rint(np.angle(frames.axes) / (2 * np.pi) * _STEPS) % _STEPS
    return np.ravel_multi_index(tuple(np.array([x, y, size, angle], int)), _GEOMETRY, mode="clip")


def unpack_geometry(packed: np.ndarray, aspect: float) -> KeypointFrames:
    x, y, size, angle = np.unravel_index(packed, _GEOMETRY)
    places = ((x + 0.5) * aspect**0.5 + 1j * (y + 0.5) / aspect**0.5) / _PLACE_STEPS
    return KeypointFrames(
        places, 2 ** (size / _STEPS_AN_OCTAVE + _SMALLEST) * np.exp(2j * np.pi * angle / _STEPS)
    )


@dataclass(frozen=True)
class KeypointEncoder(Trained):
    """Reduces each descriptor in `mix` by PCA, and joins them into one vector. Each has its own codebook."""

    FILE = "keypoints.npz"

    mix: np.ndarray  # Names of descriptors.
    ends: np.ndarray  # Where each descriptor ends in the vector.
    mean: np.ndarray
    axes: np.ndarray  # Block-diagonal.
    quantiser: ProductQuantiser
    vocabulary: Vocabulary
    # The codes of some training keypoints, for estimating how close a chance match comes.
    strangers: np.ndarray

    def vectors(self, keypoints: Keypoints) -> np.ndarray:
        return (np.hstack([DESCRIPTORS[name](keypoints) for name in self.mix]) - self.mean) @ self.axes

    def descriptors(self, vectors: np.ndarray) -> list[np.ndarray]:
        return np.hsplit(vectors, self.ends[:-1])

    def chance_distances(self, vectors: np.ndarray) -> np.ndarray:
        """Each vector's distance to the nearest of a few thousand unrelated keypoints.

        It is small for common textures, so their matches must be closer to count.
        """
        groups = np.split(self.quantiser.decode(self.strangers), 3)
        return np.mean([squared_distances(vectors, group).min(axis=1) for group in groups], axis=0)
