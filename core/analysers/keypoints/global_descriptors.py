"""What a picture looks like as a whole: colour GIST and PHOG (Douze et al., section 2.2), and its colours."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from core.analysers.trained import Trained
from core.vectors.normalise import unit
from core.vectors.quantisers import ProductQuantiser, Projection

_GIST_SIDE = 64
_ORIENTATIONS = (8, 8, 4)  # At each scale, finest first.
_PHOG_SIDE = 128


def _squashed(pixels: np.ndarray, side: int) -> np.ndarray:
    return cv2.resize(pixels, (side, side), interpolation=cv2.INTER_AREA)


@cache
def _gabor_filters() -> np.ndarray:
    """In the frequency domain, with the bandwidths of Oliva and Torralba."""
    along = np.fft.fftfreq(_GIST_SIDE)
    frequencies = along + 1j * along[:, None]
    filters = []
    for scale, count in enumerate(_ORIENTATIONS):
        radial = 3.5 * (np.abs(frequencies) / (0.3 / 1.85**scale) - 1) ** 2
        for step in range(count):
            turn = np.angle(frequencies * np.exp(1j * np.pi * step / count))
            filters.append(np.exp(-radial - 2 * np.pi * (count / 8) ** 2 * turn**2))
    return np.array(filters, np.float32)


def colour_gist(pixels: np.ndarray) -> np.ndarray:
    """The energy of 20 filters in each channel, on a 4 × 4 grid: 960 numbers."""
    logs = np.log1p(_squashed(pixels, _GIST_SIDE).astype(np.float32))
    detail = logs - cv2.GaussianBlur(logs, (0, 0), 3)
    contrast = np.sqrt(cv2.GaussianBlur(detail.mean(axis=2) ** 2, (0, 0), 3))
    spectra = np.fft.fft2((detail / (0.2 + contrast[..., None])).transpose(2, 0, 1))
    energy = np.abs(np.fft.ifft2(spectra[:, None] * _gabor_filters()))
    cells = np.eye(4, dtype=np.float32).repeat(_GIST_SIDE // 4, axis=1) / (_GIST_SIDE // 4)
    return (cells @ energy @ cells.T).ravel()


def phog(pixels: np.ndarray, degrees: int) -> np.ndarray:
    """Histograms of the edges' directions, 9° a bin, on grids of 1, 2 × 2 and 4 × 4. Each level sums to 1."""
    grey = cv2.cvtColor(_squashed(pixels, _PHOG_SIDE), cv2.COLOR_RGB2GRAY)
    y, x = np.nonzero(cv2.Canny(grey, 50, 120))
    gradients = cv2.Sobel(grey, cv2.CV_32F, 1, 0)[y, x] + 1j * cv2.Sobel(grey, cv2.CV_32F, 0, 1)[y, x]
    count = degrees // 9
    bins = np.floor(np.angle(gradients, deg=True) / 9).astype(int) % count
    weights = np.abs(gradients) / max(np.abs(gradients).sum(), 1)
    levels = []
    for side in (1, 2, 4):
        cells = y * side // _PHOG_SIDE * side + x * side // _PHOG_SIDE
        levels.append(np.bincount(cells * count + bins, weights, side * side * count))
    return np.concatenate(levels).astype(np.float32)


def look(pixels: np.ndarray) -> np.ndarray:
    small = _squashed(pixels, _PHOG_SIDE)
    lab = cv2.cvtColor(_squashed(small, 4), cv2.COLOR_RGB2LAB).astype(np.float32)
    colours = (lab - 128) * np.array([0.4, 1, 1], np.float32)
    edges = np.concatenate([phog(small, 180), phog(small, 360)])
    return np.concatenate(
        [2 * unit(np.sqrt(colour_gist(small))), unit(np.sqrt(edges)), colours.ravel() / 200]
    )


@dataclass(frozen=True)
class LookEncoder(Trained):
    """Reduces the global descriptors to a short vector, and that to a code."""

    FILE = "look.npz"

    reduction: Projection
    quantiser: ProductQuantiser

    def vector(self, pixels: np.ndarray) -> np.ndarray:
        return unit(self.reduction(look(pixels)))
