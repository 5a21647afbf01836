"""Turns the published model into the files that the app runs."""

import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
from safetensors import safe_open

import resources
from core.models.onnx_graph import Graph, WeightsFile
from core.models.siglip import file_names
from core.models.siglip.dense_layers import QuantisedLayer, QuantisedLayers
from core.models.siglip.graphs import BUILDERS, WIDTH

_TOKEN_ROW = np.dtype([("scale", np.float32), ("values", np.int8, WIDTH)])
_ROWS_AT_ONCE = 8000


def write_token_table(source: Path, target: Path) -> None:
    """Keeps the 256,000 rows as bytes with a scale each, a quarter of their published size."""
    with safe_open(source / "model.safetensors", "np") as model:
        rows = model.get_slice("text_model.embeddings.token_embedding.weight")
        # Padding and the end mark fill most of every text, so their rounding errors would add up.
        np.save(target / file_names.TEXT_ENDS, rows[0:2])
        table = np.empty(rows.get_shape()[0], _TOKEN_ROW)
        for start in range(0, len(table), _ROWS_AT_ONCE):
            part = slice(start, min(start + _ROWS_AT_ONCE, len(table)))
            values = rows[part]
            table["scale"][part] = np.maximum(np.abs(values).max(axis=1), 1e-12) / 127
            table["values"][part] = np.rint(values / table["scale"][part, None])
    np.save(target / file_names.TOKEN_TABLE, table)
    shutil.copyfile(source / file_names.TOKENIZER, target / file_names.TOKENIZER)


def prepare(source: Path, target: Path, on_step: Callable[[int, int], None]) -> None:
    """Reads model.safetensors and tokenizer.model in `source`, and fills `target`."""
    target.mkdir(parents=True, exist_ok=True)
    with (
        safe_open(source / "model.safetensors", "np") as model,
        np.load(resources.FOLDER / "activation_ranges.npz") as ranges,
        (target / file_names.WEIGHTS).open("wb") as file,
    ):
        weights = WeightsFile(file)
        steps = len(BUILDERS) + 1
        for done, (part, build) in enumerate(BUILDERS.items()):
            on_step(done, steps)
            quantised: dict[str, QuantisedLayer] = {}
            for recipe in file_names.RECIPES:
                graph = Graph(weights)
                build(QuantisedLayers(graph, model.get_tensor, ranges, recipe, quantised))
                graph.save(target / file_names.graph_file(part, recipe))
    on_step(steps - 1, steps)
    write_token_table(source, target)
    on_step(steps, steps)
