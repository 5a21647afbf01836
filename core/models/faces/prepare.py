"""Rewrites the two published graphs so that ONNX Runtime runs them, and quickly. The results are the same."""

from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper


def prepare(published: Path, target: Path) -> None:
    model = onnx.load(published)
    graph = model.graph
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    nodes: list[onnx.NodeProto] = []
    for node in graph.node:
        if node.op_type == "DequantizeLinear":
            weights[node.output[0]] = _dequantised(node, weights)
        else:
            nodes += _as_convolutions(node, weights) if node.op_type == "PRelu" else [node]
    used = dict.fromkeys(name for node in nodes for name in node.input if name in weights)
    rewritten = helper.make_graph(
        nodes,
        graph.name,
        [_any_size(graph.input[0].name, [1, 3, "height", "width"])],  # SFace also lists its weights there.
        [_any_size(output.name, None) for output in graph.output],
        [numpy_helper.from_array(weights[name], name) for name in used],
    )
    onnx.save(helper.make_model(rewritten, opset_imports=model.opset_import, ir_version=10), target)


def _any_size(name: str, shape: list[int | str] | None) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape)


def _dequantised(node: onnx.NodeProto, weights: dict[str, np.ndarray]) -> np.ndarray:
    values, scales, zeros = (weights[name].astype(np.float32) for name in node.input)
    settings = {attribute.name: attribute.i for attribute in node.attribute}
    axis = settings["axis"]
    blocks = np.arange(values.shape[axis]) // settings["block_size"]
    return (values - zeros.take(blocks, axis)) * scales.take(blocks, axis)


def _as_convolutions(node: onnx.NodeProto, weights: dict[str, np.ndarray]) -> list[onnx.NodeProto]:
    """PRelu(x) is a·x + (1 - a)·Relu(x).

    ONNX Runtime has no PRelu for its blocked memory layout, and converting around each one doubles the time.
    """
    x, name = node.input[0], node.output[0]
    slopes = weights[node.input[1]].reshape(-1, 1, 1, 1)
    weights[f"{name}.a"], weights[f"{name}.b"] = slopes, 1 - slopes
    return [
        helper.make_node("Relu", [x], [f"{name}.relu"]),
        helper.make_node("Conv", [x, f"{name}.a"], [f"{name}.1"], group=len(slopes)),
        helper.make_node("Conv", [f"{name}.relu", f"{name}.b"], [f"{name}.2"], group=len(slopes)),
        helper.make_node("Add", [f"{name}.1", f"{name}.2"], [name]),
    ]
