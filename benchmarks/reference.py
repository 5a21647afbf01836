"""Checks the graphs against transformers' own output."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.exact_model import EXACT
from benchmarks.report import Figure
from core.models.siglip.encoders import ImageTower, TextTower
from core.models.siglip.file_names import RECIPES

_TEXTS = (
    "a dog in the snow",
    "hund im schnee",
    "x-ray",
    "海辺の夕日",
    "two people riding bicycles past a fountain .",
)


def run(python: Path, data: Path, source: Path, exact_model: Path, prepared: Path) -> Iterator[Figure]:
    """`python` is an interpreter that has torch, transformers and Pillow installed."""
    paths = sorted((data / "things/photos").iterdir())[::25]
    request = json.dumps([source, paths, _TEXTS], default=str).encode()
    answer = subprocess.check_output(
        [python, "-I", Path(__file__).with_name("published_model.py")], input=request
    )
    image_embeddings, text_embeddings = json.loads(answer)
    images = [Image.open(path).convert("RGB") for path in paths]
    for folder, recipe in ((exact_model, EXACT), *((prepared, recipe) for recipe in RECIPES)):
        image_tower, text_tower = ImageTower(folder, recipe=recipe), TextTower(folder, recipe=recipe)
        for name, ours, theirs in (
            ("photos", [image_tower.embed(image_tower.tokens(image)) for image in images], image_embeddings),
            ("texts", [text_tower.embed(text) for text in _TEXTS], text_embeddings),
        ):
            cosines = (np.array(ours) * theirs).sum(axis=1)
            yield Figure(f"{recipe}, {name}: mean cosine to transformers", float(cosines.mean()))
            yield Figure("… the least", float(cosines.min()))
