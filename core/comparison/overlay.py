"""Lays one picture over another, to tell a copy from a second shot of the same thing."""

import contextlib
from typing import NamedTuple

import cv2
import numpy as np

from core.vectors.geometry import mapped_bounds

_SIDE = 150  # The overlap is compared at about this many pixels across.
_LEAST_SIDE = 20
_BLOCKS = 9  # Across.
_LEAST_BLOCKS = 6
_LEAST_CORE_BLOCKS = 10
_WORTH_ALIGNING = 0.25
_STRAY = 0.008  # What resampling alone can put a copy off by.
_NOISE = 1.5  # Grey levels.


class Overlay(NamedTuple):
    """Likeness is the correlation of the two pictures' detail, over the blocks that have any.

    The core is the convex hull of the blocks that agree closely, without any frame or page around them.
    """

    likeness: float
    worst: float  # Where they differ most.
    core_likeness: float
    core: float  # Its share of the overlap.
    rest_likeness: float  # Outside the core, of the blocks' brightness: low for a frame, high for a scene.
    of_query: float  # The overlap's share of each picture.
    of_photo: float
    tilt: float  # Radians.
    overhang: float  # How far the inner picture sticks out of the other, as a share of that one's side.

    @property
    def same_picture(self) -> bool:
        """One holds the other, perhaps recoloured, framed, or with a caption on it."""
        contained = self.overhang <= _STRAY
        whole = contained and self.likeness >= 0.93
        captioned = contained and self.tilt <= _STRAY and self.likeness >= 0.75 and self.core >= 0.75
        framed = self.core >= 0.2 and self.core_likeness >= 0.935 and self.rest_likeness < 0.85
        return (whole or captioned or framed) and max(self.of_query, self.of_photo) >= 0.5

    @property
    def plain_copy(self) -> bool:
        """Resized, recompressed or lightly cropped. A second shot may differ in its framing alone."""
        framed_alike = (
            self.tilt <= 0.005 and self.overhang <= _STRAY and min(self.of_query, self.of_photo) >= 0.6
        )
        return framed_alike and self.likeness >= 0.9 and self.worst >= 0.78


_NOTHING = Overlay(0, 0, 0, 0, 0, 0, 0, 0, 0)


def _shrunk(grey: np.ndarray, scale: float) -> tuple[np.ndarray, np.ndarray]:
    """The smaller picture, and the 3 × 3 map from units of the root of its area to its pixels."""
    height, width = grey.shape
    size = max(2, round(width * min(scale, 1))), max(2, round(height * min(scale, 1)))
    length = (width * height) ** 0.5
    to_pixels = np.array(
        [[length * size[0] / width, 0, -0.5], [0, length * size[1] / height, -0.5], [0, 0, 1]]
    )
    if scale < 1 / 3 and min(height, width) > 1:  # Halving has a much quicker path than other scales.
        grey = cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(grey, size, interpolation=cv2.INTER_AREA).astype(np.float32), to_pixels


def _detail(grey: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """A band-pass that lets nothing bleed in from outside, such as a frame or the page around a picture."""
    fine, coarse = (
        cv2.GaussianBlur(grey * inside, (0, 0), sigma) / (cv2.GaussianBlur(inside, (0, 0), sigma) + 1e-6)
        for sigma in (0.9, 2.5)
    )
    return (fine - coarse) * inside


def _without_rim(inside: np.ndarray) -> np.ndarray:
    return cv2.erode(inside, np.ones((5, 5), np.uint8), borderValue=0)


def _roughly_alike(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    both, ours_alone, theirs_alone = (
        cv2.blur(product, (13, 13)) for product in (ours * theirs, ours**2, theirs**2)
    )
    return (both > 0.4 * np.sqrt(np.abs(ours_alone * theirs_alone)) + 1e-6).astype(np.uint8)


def _correction(ours: np.ndarray, theirs: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """The small error that keypoints leave: from a place in ours to the same place in theirs."""
    shift = np.eye(2, 3, dtype=np.float32)
    with contextlib.suppress(cv2.error):  # Unlike pictures don't converge.
        criteria = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 1e-3
        shift[:] = cv2.findTransformECC(ours, theirs, shift.copy(), cv2.MOTION_AFFINE, criteria, mask, 3)[1]
    return shift


def _overhang(warp: np.ndarray, source: np.ndarray, target: np.ndarray) -> float:
    bounds = mapped_bounds(warp[:2], np.array([0, 0, *source.shape[::-1]]) - 0.5) + 0.5
    shares = bounds / np.tile(target.shape[::-1], 2)
    return float(max(*-shares[:2], *shares[2:] - 1))


def _blocks(ours: np.ndarray, theirs: np.ndarray, inside: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each block's correlation, and a weight that is 0 where both pictures are flat."""
    side = max(ours.size**0.5 / _BLOCKS, 8)
    grid = max(1, round(ours.shape[1] / side)), max(1, round(ours.shape[0] / side))
    share, both, ours_alone, theirs_alone = (
        cv2.resize(values * inside, grid, interpolation=cv2.INTER_AREA)
        for values in (inside, ours * theirs, ours**2, theirs**2)
    )
    energy, noise = np.maximum(ours_alone, theirs_alone), share * _NOISE**2
    weights = np.where((share > 0.3) & (energy > noise / 4), energy / (energy + noise + 1e-6), 0)
    return both / np.sqrt(ours_alone * theirs_alone + 1e-6), weights


def _core(agreeing: np.ndarray) -> np.ndarray:
    core = np.zeros(agreeing.shape, np.uint8)
    if agreeing.sum() >= _LEAST_CORE_BLOCKS:
        cv2.fillConvexPoly(core, cv2.convexHull(np.argwhere(agreeing)[:, ::-1].astype(np.int32)), 1)
    return core


def _rest_likeness(ours: np.ndarray, theirs: np.ndarray, inside: np.ndarray, core: np.ndarray) -> float:
    ours, theirs, inside = (
        cv2.resize(p, core.shape[::-1], interpolation=cv2.INTER_AREA) for p in (ours, theirs, inside)
    )
    rest = (core == 0) & (inside > 0.7)
    if rest.sum() < _LEAST_BLOCKS:
        return 1
    covariance = np.cov(ours[rest], theirs[rest])
    return float(2 * covariance[0, 1] / (covariance.trace() + _NOISE**2))


def overlay(query: np.ndarray, photo: np.ndarray, transform: np.ndarray) -> Overlay:
    """Both are grey. `transform` takes the query to the photo, each in units of the root of its area."""
    zoom = abs(np.linalg.det(transform[:, :2])) ** 0.5
    density = min(
        _SIDE / min(zoom, 1), photo.size**0.5, query.size**0.5 / zoom
    )  # Pixels to the photo's unit.
    photo, photo_pixels = _shrunk(photo, density / photo.size**0.5)
    query, query_pixels = _shrunk(query, density * zoom / query.size**0.5)
    warp = photo_pixels @ np.vstack([transform, [0, 0, 1]]) @ np.linalg.inv(query_pixels)
    covered = cv2.warpAffine(
        np.ones(query.shape, np.uint8), warp[:2], photo.shape[::-1], flags=cv2.INTER_NEAREST
    )
    left, top, width, height = cv2.boundingRect(covered)
    if min(width, height) < _LEAST_SIDE:
        return _NOTHING
    of_query, of_photo = covered.sum() / query.size / abs(np.linalg.det(warp)), covered.mean()

    window = np.s_[top : top + height, left : left + width]
    inside = _without_rim(covered[window].astype(np.float32))
    ours = _detail(photo[window], inside)
    laid = cv2.warpAffine(query, warp[:2], photo.shape[::-1])[window]
    theirs = _detail(laid, inside)
    alike = _roughly_alike(ours, theirs) * (inside > 0)
    if alike.sum() < _WORTH_ALIGNING * inside.sum():
        return _NOTHING
    shift = _correction(ours, theirs, alike)
    theirs = cv2.warpAffine(theirs, shift, (width, height), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    correlations, weights = _blocks(ours, theirs, _without_rim(inside))
    if np.count_nonzero(weights) < _LEAST_BLOCKS:
        return _NOTHING
    core = _core((correlations > 0.9) & (weights > 0))
    origin = np.array([[1, 0, left], [0, 1, top], [0, 0, 1]])
    warp = origin @ np.linalg.inv(origin @ np.vstack([shift, [0, 0, 1]])) @ warp
    return Overlay(
        likeness=float(np.average(correlations, weights=weights)),
        worst=float(1 - ((1 - correlations) * weights).max()),
        core_likeness=float(np.average(correlations, weights=weights * core)) if core.any() else 0,
        core=float(core.mean() / covered[window].mean()),
        rest_likeness=_rest_likeness(photo[window], laid, inside, core),
        of_query=float(of_query),
        of_photo=float(of_photo),
        tilt=abs(float(np.arctan2(warp[1, 0] - warp[0, 1], warp[0, 0] + warp[1, 1]))),
        overhang=min(_overhang(warp, query, photo), _overhang(np.linalg.inv(warp), photo, query)),
    )
