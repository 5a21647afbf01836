"""Checks the graphs against transformers' own output. It needs the `reference` extra."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.exact_model import EXACT
from benchmarks.report import Figure
from core.features.model_files import RECIPES
from core.features.network import ImageTower, TextTower

_TEXTS = (
    "a dog in the snow",
    "hund im schnee",
    "x-ray",
    "海辺の夕日",
    "two people riding bicycles past a fountain .",
)


def _published(source: Path, images: list[Image.Image]) -> tuple[np.ndarray, np.ndarray]:
    import torch
    from transformers import AutoModel, AutoProcessor

    processor, model = AutoProcessor.from_pretrained(source), AutoModel.from_pretrained(source)
    inputs = processor(
        text=list(_TEXTS), images=images, padding="max_length", max_length=64, return_tensors="pt"
    )
    with torch.no_grad():
        output = model(**inputs)
    return output.image_embeds.numpy(), output.text_embeds.numpy()


def run(data: Path, source: Path, exact_model: Path, prepared: Path) -> Iterator[Figure]:
    images = [Image.open(path).convert("RGB") for path in sorted((data / "things/photos").iterdir())[::25]]
    image_embeddings, text_embeddings = _published(source, images)
    for folder, recipe in ((exact_model, EXACT), *((prepared, recipe) for recipe in RECIPES)):
        image_tower, text_tower = ImageTower(folder, recipe=recipe), TextTower(folder, recipe=recipe)
        for name, ours, theirs in (
            ("photos", [image_tower.embed(image_tower.tokens(image)) for image in images], image_embeddings),
            ("texts", [text_tower.embed(text) for text in _TEXTS], text_embeddings),
        ):
            cosines = (np.array(ours) * theirs).sum(axis=1)
            yield Figure(f"{recipe}, {name}: mean cosine to transformers", float(cosines.mean()))
            yield Figure("… the least", float(cosines.min()))
