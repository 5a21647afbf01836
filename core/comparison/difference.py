"""Tells a change in what a picture shows from the noise of resizing and compressing it.

That noise is spread over the whole picture, and is alike wherever the contrast is alike. A changed digit
stands out from it.
"""

from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

_BLOCK = 8
_STRIP_PIXELS = 1_000_000
_RIM = 16  # Rows beyond a strip that its blurs draw on.


class _Tolerance(NamedTuple):
    """In levels of 255, after a blur of `sigma` pixels."""

    sigma: float
    floor: float
    times_usual: float  # A block may differ so many times more than is usual at its contrast,
    most: float  # but by no more than this
    most_per_contrast: float  # and this share of its contrast.


_BRIGHTNESS = _Tolerance(1.0, 3, 3.5, 8, 0.12)
_COLOUR = _Tolerance(2.5, 6, 4, 10, 0.4)
_MOST_SHIFT = 2.0
_MOST_WIPED = 14
_FINE_STEP = 7  # About quality 75.


class Difference(NamedTuple):
    changed: float  # The share of the blocks whose brightness differs by more than noise.
    recoloured: float  # The same for colour.
    shift: float  # Of the mean of a channel.
    median: float  # Of the blocks' largest differences in brightness.
    largest: float

    @property
    def is_noise(self) -> bool:
        return not self.changed and not self.recoloured and self.shift <= _MOST_SHIFT

    def is_within(self, step: float) -> bool:
        """Whether rounding to this JPEG quantisation step explains it, where nothing was resized.

        The sensor noise of a second shot is more than that, and so is a faint change to a lossless file.
        """
        return self.median <= 0.6 + 0.25 * step and self.largest <= 1.5 + 1.8 * step


def difference(first: Image.Image, second: Image.Image, step: float = 0) -> Difference:
    """Both are RGB, of one size and lined up. `step` is the coarser JPEG quantisation step of the two."""
    # Hard compression wipes out faint texture, however clean the plain areas beside it are.
    least = 0.7 * step if step > _FINE_STEP else 0
    rows = max(_STRIP_PIXELS // first.width // _BLOCK, 1) * _BLOCK
    strips = [_strip(first, second, top, rows) for top in range(0, first.height, rows)]
    brightness, *colours = np.concatenate(strips, axis=2)
    return Difference(
        changed=float((_excess(brightness, _BRIGHTNESS, min(least, _MOST_WIPED)) > 1).mean()),
        recoloured=max(float((_excess(colour, _COLOUR) > 1).mean()) for colour in colours),
        shift=max(abs(float(channel[2].mean())) for channel in (brightness, *colours)),
        median=float(np.median(brightness[0])),
        largest=float(brightness[0].max()),
    )


def _strip(first: Image.Image, second: Image.Image, top: int, rows: int) -> np.ndarray:
    """For each channel and block: the largest difference, the contrast, and the mean difference."""
    start = max(top - _RIM, 0)
    box = 0, start, first.width, min(top + rows + _RIM, first.height)
    channels = (_channels(image.crop(box)) for image in (first, second))
    measures = list(map(_measures, *channels, (_BRIGHTNESS.sigma, _COLOUR.sigma, _COLOUR.sigma)))
    return np.array(measures)[:, :, (top - start) // _BLOCK :][:, :, : rows // _BLOCK]


def _channels(image: Image.Image) -> list[np.ndarray]:
    """Brightness and two of colour.

    JPEG blurs colour, which then clips and so darkens thin coloured lines. This does so to both pictures.
    """
    brightness, *colours = cv2.split(cv2.cvtColor(np.asarray(image), cv2.COLOR_RGB2YCrCb))
    blurred = cv2.merge([brightness, *(cv2.GaussianBlur(colour, (0, 0), 2) for colour in colours)])
    return [cv2.cvtColor(cv2.cvtColor(blurred, cv2.COLOR_YCrCb2RGB), cv2.COLOR_RGB2GRAY), *colours]


def _measures(ours: np.ndarray, theirs: np.ndarray, sigma: float) -> list[np.ndarray]:
    ours, theirs = (cv2.GaussianBlur(each.astype(np.float32), (0, 0), sigma) for each in (ours, theirs))
    gap = ours - theirs
    # Programs resize with sharper or softer filters. One factor for the whole strip takes that out.
    curvature = cv2.Laplacian(ours + theirs, cv2.CV_32F)
    softer = np.vdot(gap, curvature) / (np.vdot(curvature, curvature) + 1)
    gap -= np.clip(softer, -0.3 * sigma**2, 0.3 * sigma**2) * curvature
    contrast = np.maximum(*(_block_max(each) + _block_max(-each) for each in (ours, theirs)))
    peaks = _block_max(np.abs(gap))
    means = cv2.blur(gap, (_BLOCK, _BLOCK), anchor=(0, 0))[::_BLOCK, ::_BLOCK]
    return [peaks, contrast, means]


def _block_max(values: np.ndarray) -> np.ndarray:
    return cv2.dilate(values, np.ones((_BLOCK, _BLOCK), np.uint8), anchor=(0, 0))[::_BLOCK, ::_BLOCK]


def _excess(measures: np.ndarray, tolerance: _Tolerance, least: float = 0) -> np.ndarray:
    """Each block's difference, as a multiple of what noise explains."""
    peaks, contrast, _ = measures
    octaves = np.log2(1 + contrast / 4).astype(int)
    usual = np.zeros(octaves.max() + 1)
    for octave in np.unique(octaves):
        usual[octave] = np.median(peaks[octaves == octave])
    allowed = tolerance.floor + tolerance.times_usual * np.maximum.accumulate(usual)[octaves]
    allowed = np.minimum(allowed, tolerance.most + tolerance.most_per_contrast * contrast).clip(least)
    return peaks / cv2.dilate(allowed, np.ones((3, 3), np.uint8))  # An edge rings into the next block.
