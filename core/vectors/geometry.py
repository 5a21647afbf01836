"""Checks whether matched keypoints agree on where the query lies in a photo."""

from typing import NamedTuple

import cv2
import numpy as np

_HYPOTHESES = 60
# The error allowed, as a share of the distance from the keypoint that proposed the transform. It is large
# because a thing may be seen from another side.
_LOOSE = 0.3
_TURN_OR_ZOOM = 0.6  # The most a match may differ, in radians and in the natural log of its scale.
_TIGHT = 0.009  # An inlier's greatest error, as a share of the square root of the photo's area.


class KeypointFrames(NamedTuple):
    """Keypoints' positions (x + iy) and axes (size × e^(i angle)), as complex numbers.

    The unit of length is the square root of the picture's area.
    """

    places: np.ndarray
    axes: np.ndarray

    def select(self, which: np.ndarray) -> "KeypointFrames":
        return KeypointFrames(self.places[which], self.axes[which])


class Agreement(NamedTuple):
    support: float  # The weight of the matches that roughly agree.
    inliers: int  # Distinct spots that fit the transform closely.
    transform: np.ndarray  # 2 × 3, from the query to the photo.


def _xy(places: np.ndarray) -> np.ndarray:
    return np.column_stack([places.real, places.imag]).astype(np.float32)


def _similarity(source: np.ndarray, target: np.ndarray, zoom: complex) -> np.ndarray:
    shift = (target - zoom * source).mean()
    return np.array([[zoom.real, -zoom.imag, shift.real], [zoom.imag, zoom.real, shift.imag]])


def agree(query: KeypointFrames, photo: KeypointFrames, weights: np.ndarray) -> Agreement:
    """Finds the transform that most matches agree on.

    Each strong match proposes a rotation, a scale and a shift. RANSAC refines the best supported one.
    """
    zooms = photo.axes / query.axes
    proposals = np.argsort(-weights)[:_HYPOTHESES, None]
    expected = zooms[proposals] * (query.places - query.places[proposals])
    error = np.abs(photo.places - photo.places[proposals] - expected)
    logs = np.log(zooms)
    zoom, turn = (np.abs(part - part[proposals]) for part in (logs.real, logs.imag))
    change = np.maximum(zoom, np.minimum(turn, 2 * np.pi - turn))
    fits = (error < _LOOSE * np.abs(expected) + 2 * _TIGHT) & (change < _TURN_OR_ZOOM)
    support = fits @ weights - weights[proposals[:, 0]]  # A match can't support itself.
    best = support.argmax()
    source, target = query.places[fits[best]], photo.places[fits[best]]

    transform, inliers = None, 1
    if len(source) >= 3:
        estimate = cv2.estimateAffine2D if len(source) >= 12 else cv2.estimateAffinePartial2D
        transform, close = estimate(_xy(source), _xy(target), ransacReprojThreshold=_TIGHT, maxIters=200)
    if transform is not None and _is_plausible(transform):
        inliers = len(np.unique(np.round(target[close.ravel() > 0] / _TIGHT)))
    else:
        transform = _similarity(source, target, zooms[proposals[best, 0]])
    return Agreement(float(support[best]), inliers, transform)


def _is_plausible(transform: np.ndarray) -> bool:
    if not np.isfinite(transform).all() or np.linalg.det(transform[:, :2]) <= 1e-6:
        return False
    return bool(np.linalg.cond(transform[:, :2]) < 3)


def mapped_bounds(transform: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Left, top, right and bottom of a rectangle after the transform."""
    corners = bounds[[[0, 1], [2, 1], [2, 3], [0, 3]]] @ transform[:, :2].T + transform[:, 2]
    return np.concatenate([corners.min(axis=0), corners.max(axis=0)])
