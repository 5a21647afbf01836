"""Patch tokens become short vectors that stay alike when a thing moves, turns or changes size."""

from dataclasses import dataclass

import numpy as np

from core.analysers.trained import Trained
from core.vectors.codebooks import Vocabulary
from core.vectors.normalise import unit
from core.vectors.quantisers import ProductQuantiser


def centred(tokens: np.ndarray, means: np.ndarray) -> np.ndarray:
    return unit(unit(tokens) - means)


@dataclass(frozen=True)
class PatchEncoder(Trained):
    FILE = "patches.npz"

    means: np.ndarray  # The mean token at each grid position. Subtracting it removes the position's effect.
    axes: np.ndarray
    quantiser: ProductQuantiser
    vocabulary: Vocabulary

    def vectors(self, tokens: np.ndarray, places: np.ndarray | slice = np.s_[:]) -> np.ndarray:
        return unit(centred(tokens, self.means[places]) @ self.axes)

    def decode(self, codes: np.ndarray) -> np.ndarray:
        return unit(self.quantiser.decode(codes))

    @staticmethod
    def descriptors(vectors: np.ndarray) -> list[np.ndarray]:
        """The multi-index takes a vector's halves as two descriptors."""
        return np.hsplit(vectors, 2)
