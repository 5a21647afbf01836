"""The descriptors that can be taken at the same keypoints: SIFT, SURF, shape context and colour."""

from collections.abc import Callable

import cv2
import numpy as np

from core.analysers.keypoints.detection import Keypoints
from core.vectors.normalise import unit

_SIGMA = 0.5  # Of a keypoint's size.


def sample(
    picture: np.ndarray,
    keypoints: Keypoints,
    side: int,
    spacing: float,
    of_level: Callable[[np.ndarray], np.ndarray] = np.asarray,
) -> np.ndarray:
    """Samples a `side` × `side` grid around each keypoint, rotated and scaled with it.

    The samples are `spacing` keypoint sizes apart, and come from the pyramid level of about that resolution.
    `of_level` is applied to each level before it is sampled.
    """
    steps = keypoints.sizes * spacing
    levels = np.floor(np.log2(np.maximum(steps, 1))).astype(int)
    offsets = np.arange(side) - (side - 1) / 2
    grid = (offsets + 1j * offsets[:, None]).ravel()
    places = (keypoints.points @ [1, 1j])[:, None] + (steps * np.exp(1j * keypoints.angles))[:, None] * grid
    samples = np.empty((len(keypoints), side * side, *picture.shape[2:]), np.float32)
    for level in range(levels.max(initial=-1) + 1):
        if level:
            picture = cv2.pyrDown(picture)
        here = levels == level
        if here.any():
            at = (places[here] / 2**level).astype(np.complex64)
            x, y = at.real.copy(), at.imag.copy()
            samples[here] = cv2.remap(
                of_level(picture), x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
            )
    return samples.reshape(len(keypoints), side, side, *picture.shape[2:])


def _grey(keypoints: Keypoints) -> np.ndarray:
    return cv2.cvtColor(keypoints.pixels, cv2.COLOR_RGB2GRAY)


def surf(keypoints: Keypoints) -> np.ndarray:
    """Sums of Haar responses, and of their magnitudes, in 4 × 4 cells of 5 × 5 samples (Bay et al.)."""
    patches = sample(_grey(keypoints).astype(np.float32), keypoints, 21, _SIGMA)
    across, down = np.diff(patches, axis=2), np.diff(patches, axis=1)
    dx, dy = across[:, 1:] + across[:, :-1], down[:, :, 1:] + down[:, :, :-1]
    bell = np.exp(-((np.arange(20) - 9.5) ** 2) / (2 * 3.3**2))
    pooling = (np.eye(4).repeat(5, axis=1) * bell).astype(np.float32)
    cells = pooling @ np.stack([dx, dy, np.abs(dx), np.abs(dy)], axis=1) @ pooling.T
    return unit(cells.transpose(0, 2, 3, 1).reshape(-1, 64))


def shape_context(keypoints: Keypoints) -> np.ndarray:
    """The share of the edge points in each of 3 rings × 12 sectors (Belongie et al.), square-rooted."""
    edges = sample(_grey(keypoints), keypoints, 24, _SIGMA, lambda level: cv2.Canny(level, 40, 100))
    offsets = np.arange(24) - 11.5
    grid = (offsets + 1j * offsets[:, None]).ravel()
    ring = np.digitize(np.abs(grid), [3, 6, 12])
    sector = (np.angle(grid) / (2 * np.pi) % 1 * 12).astype(int)
    bins = (ring * 12 + sector)[:, None] == np.arange(36)
    return unit(np.sqrt(edges.reshape(-1, 24 * 24) @ bins.astype(np.float32)))


def colour(keypoints: Keypoints) -> np.ndarray:
    """Lab colours on a 4 × 4 grid. Lightness counts less, since it changes most with the light."""
    lab = sample(cv2.cvtColor(keypoints.pixels, cv2.COLOR_RGB2LAB), keypoints, 4, 0.8) - 128
    return (lab * np.array([0.3, 1, 1], np.float32) / 128).reshape(-1, 48)


DESCRIPTORS: dict[str, Callable[[Keypoints], np.ndarray]] = {
    "sift": lambda keypoints: keypoints.sift,
    "surf": surf,
    "shape": shape_context,
    "colour": colour,
}
