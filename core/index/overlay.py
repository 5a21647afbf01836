"""Lays one picture over another, to tell a copy from a second shot of the same thing."""

import contextlib
from typing import NamedTuple

import cv2
import numpy as np

_SIDE = 150  # The overlap is compared at about this many pixels across.
_LEAST_SIDE = 20
_BLOCKS = 6  # Across.
_NOISE = 1.5  # Grey levels.


class Overlay(NamedTuple):
    likeness: float  # The correlation of the two pictures' detail, over the blocks that have any.
    worst: float  # The same, where they differ most.
    of_query: float  # The share of each picture that the overlap covers.
    of_photo: float

    @property
    def same_picture(self) -> bool:
        """One holds the other, perhaps recoloured, or with a caption or a sticker on it."""
        return self.likeness >= 0.8 and max(self.of_query, self.of_photo) >= 0.5

    @property
    def plain_copy(self) -> bool:
        """Resized, recompressed or lightly cropped, and nothing else."""
        return self.likeness >= 0.95 and self.worst >= 0.8 and min(self.of_query, self.of_photo) >= 0.6


_NOTHING = Overlay(0, 0, 0, 0)


def _shrunk(grey: np.ndarray, scale: float) -> tuple[np.ndarray, np.ndarray]:
    """The smaller picture, and the 3 × 3 map from units of the root of its area to its pixels."""
    height, width = grey.shape
    size = max(2, round(width * min(scale, 1))), max(2, round(height * min(scale, 1)))
    length = (width * height) ** 0.5
    to_pixels = np.array(
        [[length * size[0] / width, 0, -0.5], [0, length * size[1] / height, -0.5], [0, 0, 1]]
    )
    return cv2.resize(grey, size, interpolation=cv2.INTER_AREA).astype(np.float32), to_pixels


def _detail(grey: np.ndarray) -> np.ndarray:
    return cv2.GaussianBlur(grey, (0, 0), 0.9) - cv2.GaussianBlur(grey, (0, 0), 2.5)


def _covered(source: np.ndarray, warp: np.ndarray, size: tuple[int, ...]) -> np.ndarray:
    return cv2.warpAffine(np.ones(source.shape, np.uint8), warp[:2], size, flags=cv2.INTER_NEAREST)


def overlay(query: np.ndarray, photo: np.ndarray, transform: np.ndarray) -> Overlay:
    """Both are grey. `transform` takes the query to the photo, each in units of the root of its area."""
    zoom = abs(np.linalg.det(transform[:, :2])) ** 0.5
    density = min(
        _SIDE / min(zoom, 1), photo.size**0.5, query.size**0.5 / zoom
    )  # Pixels to the photo's unit.
    photo, photo_pixels = _shrunk(photo, density / photo.size**0.5)
    query, query_pixels = _shrunk(query, density * zoom / query.size**0.5)
    warp = photo_pixels @ np.vstack([transform, [0, 0, 1]]) @ np.linalg.inv(query_pixels)
    covered = _covered(query, warp, photo.shape[::-1])
    left, top, width, height = cv2.boundingRect(covered)
    if min(width, height) < _LEAST_SIDE:
        return _NOTHING
    of_query, of_photo = covered.sum() / query.size / abs(np.linalg.det(warp)), covered.mean()

    window = np.s_[top : top + height, left : left + width]
    back = (np.linalg.inv(warp) @ [[1, 0, left], [0, 1, top], [0, 0, 1]])[:2].astype(np.float32)
    ours, theirs = _detail(photo)[window], _detail(query)
    with contextlib.suppress(cv2.error):  # Unlike pictures don't converge.
        criteria = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 1e-3
        back = cv2.findTransformECC(ours, theirs, back.copy(), cv2.MOTION_AFFINE, criteria, None, 3)[1]
    inverse = cv2.WARP_INVERSE_MAP
    theirs = cv2.warpAffine(theirs, back, (width, height), flags=cv2.INTER_LINEAR | inverse)
    inside = cv2.warpAffine(np.ones(query.shape, np.uint8), back, (width, height), flags=inverse)
    # A frame or a page around either picture bleeds into its rim.
    inside = cv2.erode(inside, np.ones((7, 7), np.uint8), borderValue=0)

    side = (width * height) ** 0.5 / _BLOCKS
    grid = max(1, round(width / side)), max(1, round(height / side))
    share, both, ours_alone, theirs_alone = (
        cv2.resize((values * inside).astype(np.float32), grid, interpolation=cv2.INTER_AREA)
        for values in (1, ours * theirs, ours**2, theirs**2)
    )
    energy = np.maximum(ours_alone, theirs_alone)
    telling = (share > 0.3) & (energy > share * _NOISE**2 / 4)
    if telling.sum() < 5:
        return _NOTHING
    correlations = (both / np.sqrt(ours_alone * theirs_alone + 1e-6))[telling]
    weights = (energy / (energy + share * _NOISE**2 + 1e-6))[telling]
    worst = 1 - ((1 - correlations) * weights).max()
    return Overlay(
        float(np.average(correlations, weights=weights)), float(worst), float(of_query), float(of_photo)
    )
