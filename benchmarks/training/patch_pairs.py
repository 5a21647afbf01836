"""Pairs of patch tokens that show the same spot: at another scale and angle, and in other surroundings."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from benchmarks.training.features import read
from benchmarks.training.fitting import SEED
from core.models.siglip.encoders import GRID, PATCH, SIDE, ImageTower, middle_places

_PAIRED_PHOTOS = 500

PAIR = np.dtype(
    [("photo", np.int32), ("point", np.float32, 2), ("place", np.int32), ("token", np.float16, 768)]
)


def patch_pairs(tower: ImageTower, photos: Sequence[Path]) -> np.ndarray:
    """Makes warped views of the photos, and records each token with the point of the photo that it shows.

    Half of the views paste an oval of the photo on another photo; the others show a part on a small grid.
    """
    random = np.random.default_rng(SEED)
    pairs = []
    for number, path in enumerate(photos[:_PAIRED_PHOTOS]):
        pasted = number % 2 == 0
        columns, rows = (GRID, GRID) if pasted else random.integers(4, 10, 2).tolist()
        size = np.array([columns, rows]) * PATCH
        warp = cv2.getRotationMatrix2D((0, 0), random.normal(0, 22), random.uniform(0.55, 1.3))
        warp[0] *= random.uniform(0.75, 1.3)
        warp[:, 2] = size / 2 - warp[:, :2] @ random.uniform(0.35 * SIDE, 0.65 * SIDE, 2)
        view = cv2.warpAffine(
            np.asarray(read(path).resize((SIDE, SIDE))), warp, size, borderMode=cv2.BORDER_REFLECT
        )
        mask = np.ones(size[::-1], np.uint8)
        if pasted:
            mask = cv2.ellipse(
                mask * 0, (random.uniform(85, 140, 2).tolist(), random.uniform(90, 170, 2).tolist(), 0), 1, -1
            )
            view = np.where(mask[..., None], view, np.asarray(read(photos[-number - 1]).resize((SIDE, SIDE))))
        centres = (np.mgrid[:rows, :columns][::-1].reshape(2, -1).T + 0.5) * PATCH
        points = cv2.transform(centres[None], cv2.invertAffineTransform(warp))[0] / PATCH - 0.5
        inside = mask[PATCH // 2 :: PATCH, PATCH // 2 :: PATCH].ravel() > 0
        inside &= ((points >= 0) & (points <= GRID - 1)).all(axis=1)
        found = np.empty(rows * columns, PAIR)
        found["photo"], found["point"], found["place"] = number, points, middle_places(columns, rows)
        found["token"] = tower.tokens(Image.fromarray(view), columns, rows)
        pairs.append(found[inside])
    return np.concatenate(pairs)
