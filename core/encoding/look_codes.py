"""A picture's look becomes a short code."""

from dataclasses import dataclass

import numpy as np

from core.encoding.reduction import ProductQuantiser, Projection
from core.encoding.trained import Trained
from core.features.look import look
from core.features.vectors import unit


@dataclass(frozen=True)
class LookEncoder(Trained):
    FILE = "look.npz"

    reduction: Projection
    quantiser: ProductQuantiser

    def vector(self, pixels: np.ndarray) -> np.ndarray:
        return unit(self.reduction(look(pixels)))
