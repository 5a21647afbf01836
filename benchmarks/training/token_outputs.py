"""Writes the small ONNX files that make a prepared image graph also give its last tokens."""

from pathlib import Path

import onnx

import resources
from core.models.siglip import file_names


def token_outputs(image_graph: Path) -> bytes:
    """A model that has only outputs: the tokens that the pooling head reads, then each merge's choices.

    A merge gives the order of its even tokens, of which the first are merged, and their odd targets.
    """
    nodes = onnx.load(image_graph, load_external_data=False).graph.node
    maker = {name: node for node in nodes for name in node.output}
    names = [node.output[0] for node in nodes if "vision_model.post_layernorm.gain" in node.input]
    for node in nodes:
        if node.op_type == "ScatterND":
            _, targets, merged_rows = node.input
            names += [maker[maker[merged_rows].input[1]].input[0], targets]
    outputs = [onnx.ValueInfoProto(name=name) for name in names]
    return onnx.ModelProto(graph=onnx.GraphProto(output=outputs)).SerializeToString()


def write_token_outputs(model: Path) -> None:
    for recipe in file_names.RECIPES:
        outputs = token_outputs(model / file_names.graph_file("image", recipe))
        (resources.FOLDER / file_names.token_outputs_file(recipe)).write_bytes(outputs)
