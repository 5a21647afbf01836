"""Colours that are described by numbers (ITU-T H.273) and not by a profile, HDR among them."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import ImageFilter


class ColourSpace(NamedTuple):
    primaries: int
    transfer: int


PQ, HLG = 16, 18
ADOBE_RGB = ColourSpace(-1, -1)  # H.273 has no number for it.

_D65 = (0.3127, 0.3290)
_SRGB = ((0.64, 0.33), (0.30, 0.60), (0.15, 0.06))
_P3 = ((0.68, 0.32), (0.265, 0.69), (0.15, 0.06))
_WIDE_PRIMARIES = {
    ADOBE_RGB.primaries: ((0.64, 0.33), (0.21, 0.71), (0.15, 0.06)),
    9: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046)),
    11: _P3,
    12: _P3,
}
_GAMMAS = {ADOBE_RGB.transfer: 2.2, 8: 1.0}
_PAPER_WHITE = 203  # Nits, by ITU-R BT.2408.
_KNEE = 0.5  # As a share of paper white. Brighter light is compressed into the range from here to 1.
_GRID = 52  # Every fifth 8-bit value.


@lru_cache(maxsize=8)
def table_to_srgb(space: ColourSpace) -> ImageFilter.Color3DLUT | None:
    """A lookup table that converts to sRGB, or None if the colours need no conversion."""
    if space.primaries not in _WIDE_PRIMARIES and space.transfer not in (PQ, HLG, *_GAMMAS):
        return None
    steps = np.linspace(0, 1, _GRID)
    blue, green, red = np.meshgrid(steps, steps, steps, indexing="ij")
    light = _to_light(np.stack([red, green, blue], axis=-1), space.transfer)
    matrix = np.linalg.solve(_to_xyz(_SRGB), _to_xyz(_WIDE_PRIMARIES.get(space.primaries, _SRGB)))
    light = (light @ matrix.T).clip(0)
    if space.transfer in (PQ, HLG):
        light = squeeze_highlights(light)
    return ImageFilter.Color3DLUT(_GRID, encode_srgb(light).astype(np.float32))


def squeeze_highlights(light: np.ndarray) -> np.ndarray:
    """Brings any brightness below 1 and keeps the hue. Colours lie along the last axis."""
    peak = np.maximum(light.max(axis=-1, keepdims=True), _KNEE)
    above = (peak - _KNEE) / (1 - _KNEE)
    return light * (_KNEE + (1 - _KNEE) * above / (1 + above)) / peak


def encode_srgb(light: np.ndarray) -> np.ndarray:
    light = light.clip(0, 1)
    return np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)


def _to_light(signal: np.ndarray, transfer: int) -> np.ndarray:
    """Linear light, in which paper white is 1."""
    if transfer == PQ:
        power = signal ** (1 / 78.84375)
        nits = 10_000 * ((power - 0.8359375).clip(0) / (18.8515625 - 18.6875 * power)) ** (
            1 / 0.1593017578125
        )
        return nits / _PAPER_WHITE
    if transfer == HLG:
        scene = np.where(
            signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        )
        luminance = scene @ np.array([0.2627, 0.6780, 0.0593])
        return 1_000 * luminance[..., None] ** 0.2 * scene / _PAPER_WHITE
    if transfer in _GAMMAS:
        return signal ** _GAMMAS[transfer]
    return np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)


def _to_xyz(primaries: tuple[tuple[float, float], ...]) -> np.ndarray:
    corners = np.array([(x / y, 1, (1 - x - y) / y) for x, y in (*primaries, _D65)]).T
    return corners[:, :3] * np.linalg.solve(corners[:, :3], corners[:, 3])
