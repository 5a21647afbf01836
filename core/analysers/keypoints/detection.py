"""Finds keypoints spread over a picture, and describes them with RootSIFT."""

from dataclasses import dataclass
from itertools import compress

import cv2
import numpy as np
from PIL import Image

WORKING_PIXELS = 600 * 450  # SIFT doubles the width and height of this picture.
_LONGEST_SIDE = 2400
_LONGEST_FILTERED = 8 * _LONGEST_SIDE  # On a longer strip, OpenCV's filter can take over 1 GB.
_REGIONS = 48
_SPREAD = 0.7  # 0 takes the strongest keypoints wherever they are; more shares them out among the regions.
_BLUR = 1.6  # The sigma of each octave's first level, in that octave's pixels.
_FINE_BLUR = 0.7  # A little under half of _BLUR, because taking gradients between whole pixels adds blur.
_OCTAVE = _DOUBLED = 0xFF  # The low byte of KeyPoint.octave, and its value of -1.


@dataclass(frozen=True)
class Keypoints:
    """A picture's keypoints, best first. Points and sizes are in pixels of `pixels`, angles in radians."""

    pixels: np.ndarray
    points: np.ndarray
    sizes: np.ndarray
    angles: np.ndarray
    sift: np.ndarray

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, which: slice | np.ndarray) -> "Keypoints":
        return Keypoints(
            self.pixels, self.points[which], self.sizes[which], self.angles[which], self.sift[which]
        )

    def mirrored(self) -> "Keypoints":
        """What the detector would find in the picture flipped left to right."""
        points = self.points * np.array([-1, 1], np.float32) + np.array(
            [self.pixels.shape[1] - 1, 0], np.float32
        )
        sift = self.sift.reshape(-1, 4, 4, 8)[:, ::-1, :, -np.arange(8)].reshape(-1, 128)
        return Keypoints(cv2.flip(self.pixels, 1), points, self.sizes, np.pi - self.angles, sift)


def working_size(size: tuple[int, int]) -> tuple[int, int]:
    width, height = size
    scale = min(1.0, (WORKING_PIXELS / (width * height)) ** 0.5, _LONGEST_SIDE / max(size))
    return max(1, round(width * scale)), max(1, round(height * scale))


def working_pixels(image: Image.Image) -> np.ndarray:
    """Shrinks a picture as Pillow's bicubic resize does, in a third of the time.

    OpenCV's resize has no anti-aliasing filter, so one is applied first.
    """
    pixels, size = np.asarray(image), working_size(image.size)
    if size == image.size:
        return pixels
    if max(image.size) > _LONGEST_FILTERED:
        return np.asarray(image.resize(size, Image.Resampling.BICUBIC))
    shrink = max(image.size) / max(size)
    x = np.abs(np.arange(-int(2 * shrink), int(2 * shrink) + 1)) / shrink
    cubic = np.where(x < 1, (1.5 * x - 2.5) * x**2 + 1, ((2.5 - x / 2) * x - 4) * x + 2)
    filtered = cv2.sepFilter2D(pixels, -1, cubic / cubic.sum(), cubic / cubic.sum())
    return cv2.resize(filtered, size, interpolation=cv2.INTER_CUBIC)


def _best_first(frames: np.ndarray, responses: np.ndarray, area: int) -> np.ndarray:
    """Orders keypoints by strength and size, penalising crowded regions so that they spread out."""
    x, y, sizes, _ = frames.T
    strength = responses * sizes**0.5
    side = (area / _REGIONS) ** 0.5
    region = (x // side) * _LONGEST_SIDE + y // side
    order = np.lexsort((-strength, region))
    rank = np.empty(len(frames))
    rank[order] = np.arange(len(frames)) - np.searchsorted(region[order], region[order])
    return np.argsort(-strength / (rank + 2) ** _SPREAD, kind="stable")


def _root_sift(grey: np.ndarray, chosen: list[cv2.KeyPoint]) -> np.ndarray:
    """Computes the keypoints' RootSIFT descriptors.

    OpenCV rebuilds its pyramid for this, and the doubled first octave would be most of the work. So keypoints
    from that octave are described in a less blurred pyramid of the picture at its own size.
    """
    histograms = np.empty((len(chosen), 128), np.float32)
    doubled = np.array([point.octave & _OCTAVE == _DOUBLED for point in chosen])
    for index in np.flatnonzero(doubled):
        chosen[index].octave &= ~_OCTAVE
    for which, blur in ((doubled, _FINE_BLUR), (~doubled, _BLUR)):
        if points := list(compress(chosen, which)):
            histograms[which] = cv2.SIFT.create(sigma=blur).compute(grey, points)[1]
    return np.sqrt(histograms / np.maximum(histograms.sum(axis=1, keepdims=True), 1))


def detect(pixels: np.ndarray, most: int) -> Keypoints:
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    sift = cv2.SIFT.create(
        contrastThreshold=0.012, edgeThreshold=14, sigma=_BLUR, enable_precise_upscale=True
    )
    found = sift.detect(grey) if min(grey.shape) >= 8 else ()
    if not found:
        empty = np.empty((0, 128), np.float32)
        return Keypoints(pixels, empty[:, :2], empty[:, 0], empty[:, 0], empty)
    table = np.array([(*point.pt, point.size, point.angle, point.response) for point in found])
    best = _best_first(table[:, :4], table[:, 4], grey.size)[:most]
    frames = table[best].astype(np.float32)
    root_sift = _root_sift(grey, [found[index] for index in best])
    return Keypoints(pixels, frames[:, :2], frames[:, 2], np.radians(frames[:, 3]), root_sift)
