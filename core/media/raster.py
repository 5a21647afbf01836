"""Holds decoded pixels, and crops and reduces them to 8 bits without a second full-size copy."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image

from core.media.colour import Profile
from core.media.colour_space import encode_srgb, squeeze_highlights

_BAND_PIXELS = 1_000_000
_DEEP_MODES = ("I;16", "I;16B", "I;16L", "I;16N", "I", "F")
_SAMPLE_SIDE = 256


@dataclass(frozen=True)
class Raster:
    pixels: Image.Image | np.ndarray  # An array is height × width × channels.
    profile: Profile = None
    orientation: int = 1

    @property
    def size(self) -> tuple[int, int]:
        if isinstance(self.pixels, Image.Image):
            return self.pixels.size
        return self.pixels.shape[1], self.pixels.shape[0]

    def reduced(self, box: tuple[int, int, int, int], factor: int) -> Image.Image:
        pixels = self.pixels
        if isinstance(pixels, Image.Image) and pixels.mode == "RGB" and not pixels.has_transparency_data:
            return pixels.reduce(factor, box)
        left, top, right, bottom = box
        rows = factor * max(1, _BAND_PIXELS // ((right - left) * factor))
        result = None
        for y in range(top, bottom, rows):
            band = self._band(left, y, right, min(y + rows, bottom)).reduce(factor)
            if result is None:
                result = Image.new(band.mode, (band.width, math.ceil((bottom - top) / factor)))
            result.paste(band, (0, (y - top) // factor))
        assert result is not None
        return result

    def _band(self, left: int, top: int, right: int, bottom: int) -> Image.Image:
        if isinstance(self.pixels, np.ndarray):
            values = self.pixels[top:bottom, left:right]
        else:
            band = self.pixels.crop((left, top, right, bottom))
            if band.mode not in _DEEP_MODES:
                return band.convert(_plain_mode(band))
            values = np.asarray(band)[..., None]
        if values.dtype != np.uint8:
            values = self._to_8_bits(values)
        return Image.fromarray(values[..., 0] if values.shape[2] == 1 else values)

    def _to_8_bits(self, values: np.ndarray) -> np.ndarray:
        shares = np.nan_to_num(values.astype(np.float32), posinf=self._white).clip(0) / self._white
        if values.dtype.kind == "f" and values.shape[2] == 3 and self.profile is None:
            shares = encode_srgb(squeeze_highlights(shares))  # Merged exposures hold linear light.
        return (shares.clip(0, 1) * 255 + 0.5).astype(np.uint8)

    @cached_property
    def _white(self) -> float:
        """The value to show as white. Scanners use few of their 16 bits, and floats have no fixed range."""
        if isinstance(self.pixels, np.ndarray):
            sample = self.pixels[:: 1 + self.size[1] // _SAMPLE_SIDE, :: 1 + self.size[0] // _SAMPLE_SIDE]
        else:
            sample = np.asarray(self.pixels.resize((_SAMPLE_SIDE, _SAMPLE_SIDE), Image.Resampling.NEAREST))
        bright = float(np.percentile(np.nan_to_num(sample, posinf=0), 99))
        usual = 1.0 if sample.dtype.kind == "f" else 65535.0
        return usual if bright <= 0 or usual / 8 <= bright <= usual else bright


def _plain_mode(image: Image.Image) -> str:
    if image.mode in ("CMYK", "LAB", "LA"):
        return image.mode
    if image.has_transparency_data:
        return "RGBA"
    return "L" if image.mode in ("1", "L") else "RGB"
