"""The training photos' features."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from core.analysers.keypoints.detection import Keypoints, detect, working_pixels
from core.analysers.keypoints.fisher import FISHER_KEYPOINTS
from core.models.siglip.encoders import ImageTower


def network_features(tower: ImageTower, photos: Sequence[Path]) -> tuple[np.ndarray, np.ndarray]:
    """Each photo's patch tokens and embedding."""
    tokens = np.stack([tower.tokens(read(path)).astype(np.float16) for path in photos])
    return tokens, np.stack([tower.embed(photo.astype(np.float32)) for photo in tokens])


def keypoints_of(photos: Sequence[Path]) -> list[Keypoints]:
    return [detect(working_pixels(read(path)), FISHER_KEYPOINTS) for path in photos]


def read(path: Path) -> Image.Image:
    return Image.open(path).convert("RGB")
