"""Finds keypoints spread over a picture, and describes them with RootSIFT."""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

WORKING_PIXELS = 600 * 450  # The detector doubles this once more.
_LONGEST_SIDE = 2400
_REGIONS = 48
_SPREAD = 0.7  # 0 takes the strongest keypoints wherever they are; more shares them out among the regions.


@dataclass(frozen=True)
class Keypoints:
    """Best first. Places and sizes are in the pixels of `pixels`, angles in radians."""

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


def working_pixels(image: Image.Image) -> np.ndarray:
    scale = min(1.0, (WORKING_PIXELS / (image.width * image.height)) ** 0.5, _LONGEST_SIDE / max(image.size))
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    return np.asarray(image.resize(size, Image.Resampling.BICUBIC))


def _best_first(found: tuple[cv2.KeyPoint, ...], area: int) -> np.ndarray:
    """Strong and large keypoints lead, but a busy region can't take the place of a calm one."""
    x, y, strength = np.array([(*point.pt, point.response * point.size**0.5) for point in found]).T
    side = (area / _REGIONS) ** 0.5
    region = (x // side) * _LONGEST_SIDE + y // side
    order = np.lexsort((-strength, region))
    rank = np.empty(len(found))
    rank[order] = np.arange(len(found)) - np.searchsorted(region[order], region[order])
    return np.argsort(-strength / (rank + 2) ** _SPREAD, kind="stable")


def detect(pixels: np.ndarray, most: int) -> Keypoints:
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    sift = cv2.SIFT.create(contrastThreshold=0.012, edgeThreshold=14, enable_precise_upscale=True)
    found = tuple(sift.detect(grey)) if min(grey.shape) >= 8 else ()
    if not found:
        empty = np.empty((0, 128), np.float32)
        return Keypoints(pixels, empty[:, :2], empty[:, 0], empty[:, 0], empty)
    chosen, histograms = sift.compute(grey, [found[index] for index in _best_first(found, grey.size)[:most]])
    frames = np.array([(*point.pt, point.size, point.angle) for point in chosen], np.float32)
    root_sift = np.sqrt(histograms / np.maximum(histograms.sum(axis=1, keepdims=True), 1))
    return Keypoints(pixels, frames[:, :2], frames[:, 2], np.radians(frames[:, 3]), root_sift)
