"""Trains all that ships in resources/, but for the place names."""

import tempfile
from pathlib import Path

import numpy as np

import resources
from benchmarks.training import encoders, fitting
from benchmarks.training.calibration import calibrate
from benchmarks.training.features import kept, keypoints_of, network_features, read
from benchmarks.training.patch_pairs import patch_pairs
from benchmarks.training.photos import gather
from core.encoding.trained import Trained, arrays_of
from core.features.network import ImageTower, TextTower
from core.features.prepare import prepare


def concepts_listed() -> dict[str, bool]:
    """Each name, and whether it is an everyday word."""
    lines = (resources.FOLDER / "concepts.txt").read_text(encoding="utf-8").splitlines()
    return {
        line.removesuffix(" *"): line.endswith(" *") for line in lines if line and not line.startswith("#")
    }


def ship(encoder: Trained) -> None:
    """Large arrays go as 16-bit floats."""
    arrays = {
        name: array.astype(np.float16) if array.dtype.kind == "f" and array.size > 10_000 else array
        for name, array in arrays_of(encoder)
    }
    np.savez(resources.FOLDER / encoder.FILE, allow_pickle=False, **arrays)


def train(data: Path, packages: Path, model_source: Path, work: Path) -> None:
    photos = gather(data, packages, work / "photos", fitting.SEED)
    names = concepts_listed()
    calibrate(model_source, work, [read(path) for path in photos[:40]], list(names)[::200])
    with tempfile.TemporaryDirectory(dir=work, ignore_cleanup_errors=True) as prepared:
        prepare(model_source, Path(prepared), lambda done, total: None)
        image_tower, text_tower = ImageTower(Path(prepared)), TextTower(Path(prepared))
        tokens, embeddings = network_features(image_tower, photos, work)
        concepts = kept(work / "concepts.npy", lambda: np.stack([text_tower.embed(name) for name in names]))
        pairs = kept(work / "pairs.npy", lambda: patch_pairs(image_tower, photos))
    ship(encoders.attribute_encoder(names, concepts, embeddings))
    ship(encoders.patch_encoder(tokens, pairs))
    keypoints = keypoints_of(photos)
    ship(encoders.fisher_encoder(keypoints))
    ship(encoders.keypoint_encoder(keypoints))
    ship(encoders.look_encoder(keypoints))
