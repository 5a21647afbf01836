"""The published model in float32, with no token merged: the baseline, and the source of calibration."""

from functools import partial
from pathlib import Path

from safetensors import safe_open

from core.models.onnx_graph import Graph, WeightsFile
from core.models.siglip import file_names
from core.models.siglip.dense_layers import Layers
from core.models.siglip.graphs import BUILDERS, build_image
from core.models.siglip.prepare import write_token_table

EXACT = "exact"


def prepare_exact(source: Path, target: Path, layers: type[Layers] = Layers) -> Path:
    """Fills `target` so that the towers open it with the recipe EXACT."""
    if not (target / file_names.TOKENIZER).exists():
        target.mkdir(parents=True, exist_ok=True)
        with (
            safe_open(source / "model.safetensors", "np") as model,
            (target / file_names.WEIGHTS).open("wb") as file,
        ):
            weights = WeightsFile(file)
            for part, build in (BUILDERS | {"image": partial(build_image, merges={})}).items():
                graph = Graph(weights)
                build(layers(graph, model.get_tensor))
                graph.save(target / file_names.graph_file(part, EXACT))
        write_token_table(source, target)
    return target
