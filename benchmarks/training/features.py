"""The training photos' features. They take most of the training's time, so they are kept between runs."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from core.encoding.fisher import FISHER_KEYPOINTS
from core.features.keypoints import Keypoints, detect, working_pixels
from core.features.network import ImageTower


def kept(path: Path, compute: Callable[[], np.ndarray]) -> np.ndarray:
    if not path.exists():
        np.save(path, compute())
    return np.load(path, mmap_mode="r")


def network_features(tower: ImageTower, photos: Sequence[Path], work: Path) -> tuple[np.ndarray, np.ndarray]:
    """Each photo's patch tokens and embedding."""
    tokens = kept(
        work / "tokens.npy", lambda: np.stack([tower.tokens(read(p)).astype(np.float16) for p in photos])
    )
    embeddings = kept(
        work / "embeddings.npy", lambda: np.stack([tower.embed(t.astype(np.float32)) for t in tokens])
    )
    return tokens, embeddings


def keypoints_of(photos: Sequence[Path]) -> list[Keypoints]:
    return [detect(working_pixels(read(path)), FISHER_KEYPOINTS) for path in photos]


def read(path: Path) -> Image.Image:
    return Image.open(path).convert("RGB")
