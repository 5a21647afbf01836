"""Samples a small square around each keypoint, turned and scaled with it."""

from collections.abc import Callable

import cv2
import numpy as np

from core.analysers.keypoints.detection import Keypoints


def sample(
    picture: np.ndarray,
    keypoints: Keypoints,
    side: int,
    spacing: float,
    of_level: Callable[[np.ndarray], np.ndarray] = np.asarray,
) -> np.ndarray:
    """`side` × `side` samples, `spacing` keypoint sizes apart, from a pyramid level about as coarse.

    `of_level` turns each level into what is sampled.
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
