"""What the 8-bit model needs from the exact one: each layer's input ranges, and reference embeddings."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

import resources
from benchmarks.exact_model import EXACT, prepare_exact
from core.models.siglip.dense_layers import Layers
from core.models.siglip.encoders import GRID, ImageTower, TextTower, cut_patches, middle_places, open_graph
from core.models.siglip.file_names import PARTS, graph_file

_PHRASES = (
    "two children building a sandcastle while their mother watches from a deck chair",
    "a woman in a yellow raincoat waits for the tram on a wet evening",
    "screenshot of a boarding pass, gate 23",
    "an old man is repairing a fishing net in the harbour , with gulls on the mast behind him .",
    "a group of friends laughing around a table full of food",
    "birthday 2014",
    "Katze auf dem Sofa",
    "un coucher de soleil sur la mer",
    "niños jugando en el parque",
    "красная машина",
    "山と湖",
    "生日蛋糕",
    "قطة صغيرة",
    "b",
)


class _TappedLayers(Layers):
    """Also outputs what enters each dense layer."""

    def dense(self, name: str, x: str, norm: str | None = None) -> str:
        x = self.norm(norm, x) if norm else x
        self.graph.output(f"into {name}", x)
        return self.exact(name, x)


def calibrate(source: Path, work: Path, images: Sequence[Image.Image], words: Sequence[str]) -> None:
    folder = prepare_exact(source, work / "tapped", _TappedLayers)
    graphs = {part: open_graph(folder / graph_file(part, EXACT), 0) for part in PARTS}
    seen = defaultdict(list)

    def observe(part: str, **inputs: np.ndarray) -> np.ndarray:
        *taps, output = graphs[part].run(None, inputs)
        for about, tap in zip(graphs[part].get_outputs(), taps, strict=False):
            seen[about.name.removeprefix("into ")].append(
                [tap.mean(axis=0), tap.min(axis=0), tap.max(axis=0)]
            )
        return output

    for image in images:
        observe(
            "image", tokens=observe("patches", pixels=cut_patches(image), places=middle_places(GRID, GRID))
        )
    exact = prepare_exact(source, work / "exact")
    text_tower = TextTower(exact, recipe=EXACT)
    for text in (*_PHRASES, *words):
        observe("text", tokens=text_tower.tokens(text))

    ranges = {}
    for name, samples in seen.items():
        means, lows, highs = np.stack(samples, axis=1)
        mean = means.mean(axis=0)
        reach = np.quantile(np.maximum(highs - mean, mean - lows), 0.9, axis=0)
        ranges[name] = np.stack([mean, reach]).astype(np.float16)
    np.savez_compressed(resources.FOLDER / "activation_ranges.npz", allow_pickle=False, **ranges)
    image_reference = ImageTower(exact, recipe=EXACT).reference()
    np.savez(resources.FOLDER / "reference.npz", image=image_reference, text=text_tower.reference())
