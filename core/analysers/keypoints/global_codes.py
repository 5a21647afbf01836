"""A picture's look becomes a short code."""

from dataclasses import dataclass

import numpy as np

from core.analysers.keypoints.global_descriptors import look
from core.analysers.trained import Trained
from core.vectors.normalise import unit
from core.vectors.quantisers import ProductQuantiser, Projection


@dataclass(frozen=True)
class LookEncoder(Trained):
    FILE = "look.npz"

    reduction: Projection
    quantiser: ProductQuantiser

    def vector(self, pixels: np.ndarray) -> np.ndarray:
        return unit(self.reduction(look(pixels)))
