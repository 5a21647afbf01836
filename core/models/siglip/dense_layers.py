"""The network's dense layers as graph nodes: exact, or in smoothed 8-bit integers."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from onnx import TensorProto

from core.models.onnx_graph import Graph

Tensors = Callable[[str], np.ndarray]

_SMOOTHING = 0.6  # SmoothQuant's α: how much of an input channel's range moves into the weights.
_GELU_DIP = 0.17  # How far below zero GELU reaches.


class Layers:
    """Builds layers in float32, as the model was published."""

    def __init__(self, graph: Graph, tensors: Tensors) -> None:
        self.graph = graph
        self.tensors = tensors

    def norm(self, name: str, x: str) -> str:
        return self._norm(name, x, self.tensors(f"{name}.weight"), self.tensors(f"{name}.bias"))

    def exact(self, name: str, x: str) -> str:
        return self.affine(name, x, *self._parameters(name))

    def affine(self, name: str, x: str, weight: np.ndarray, bias: np.ndarray) -> str:
        product = self.graph.op("MatMul", x, self.graph.weight(name, weight))
        return self.graph.op("Add", product, bias)

    def dense(self, name: str, x: str, norm: str | None = None) -> str:
        """The layer `name`, after the layer norm `norm` if there is one."""
        return self.exact(name, self.norm(norm, x) if norm else x)

    def _norm(self, name: str, x: str, gain: np.ndarray, bias: np.ndarray) -> str:
        gain_name, bias_name = (
            self.graph.weight(f"{name}.gain", gain),
            self.graph.weight(f"{name}.bias", bias),
        )
        return self.graph.op("LayerNormalization", x, gain_name, bias_name, epsilon=1e-6)

    def _parameters(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """Weights as inputs × outputs, and the bias. `qkv` stands for the three projections side by side."""
        parts = [name.replace("qkv", f"{part}_proj") for part in "qkv"] if name.endswith("qkv") else [name]
        weight = np.concatenate([self.tensors(f"{part}.weight") for part in parts]).T
        return weight, np.concatenate([self.tensors(f"{part}.bias") for part in parts])


def quantise(weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Quantises weights to signed bytes, with a scale for each output.

    Without VNNI, x86 adds the products of two neighbouring inputs in 16 bits. Keeping the two weights' sum
    and each weight within 127 means that this never saturates, whatever the unsigned inputs are.
    """
    reach = np.maximum(np.abs(weight[0::2] + weight[1::2]).max(axis=0), np.abs(weight).max(axis=0))
    scale = np.maximum(reach, 1e-12) / 127
    return np.rint(weight / scale).astype(np.int8), scale.astype(np.float32)


class QuantisedLayer(NamedTuple):
    integers: np.ndarray
    scale: np.ndarray
    bias: np.ndarray
    smoothing: np.ndarray
    mean: np.ndarray


class QuantisedLayers(Layers):
    """Builds layers with 8-bit weights.

    `ranges` holds the mean and the range of each layer's input channels, measured on training photos. `done`
    caches the quantised layers, so that the graphs of other recipes reuse them.
    """

    def __init__(
        self,
        graph: Graph,
        tensors: Tensors,
        ranges: Mapping[str, np.ndarray],
        recipe: str,
        done: dict[str, QuantisedLayer],
    ) -> None:
        super().__init__(graph, tensors)
        self._ranges = ranges
        self._recipe = recipe
        self._done = done

    def dense(self, name: str, x: str, norm: str | None = None) -> str:
        op = self.graph.op
        if name not in self._done:
            self._done[name] = self._quantised(name, centred=bool(norm))
        integers, scale, bias, smoothing, mean = self._done[name]
        if norm:
            gain, shift = self.tensors(f"{norm}.weight"), self.tensors(f"{norm}.bias")
            x = self._norm(norm, x, gain / smoothing, (shift - mean) / smoothing)
            return op("Add", self._product(name, x, integers, scale), bias)
        x = op("Mul", x, 1 / smoothing)
        if not name.endswith("fc2"):
            return op("Add", self._product(name, x, integers, scale), bias)
        # A few tokens are far larger than the rest here, so each token gets a scale of its own.
        size = op(
            "Max", op("ReduceMax", x, np.array([-1])), np.array([_GELU_DIP / smoothing.min()], np.float32)
        )
        return op("Add", op("Mul", self._product(name, op("Div", x, size), integers, scale), size), bias)

    def _quantised(self, name: str, centred: bool) -> QuantisedLayer:
        weight, bias = self._parameters(name)
        mean, reach = self._ranges[name].astype(np.float32)
        if not centred:
            reach = reach + np.abs(mean)
        smoothing = np.maximum(reach, 0.2) ** _SMOOTHING / np.abs(weight).max(axis=1) ** (1 - _SMOOTHING)
        integers, scale = quantise(weight * smoothing[:, None])
        # Multiply the mean input by the exact weights and put that in the bias, which cancels its rounding
        # error.
        bias = bias + mean @ weight - (0 if centred else (mean / smoothing) @ integers * scale)
        return QuantisedLayer(integers, scale, bias, smoothing, mean)

    def _product(self, name: str, x: str, integers: np.ndarray, scale: np.ndarray) -> str:
        op = self.graph.op
        weight = self.graph.weight(name, integers)
        if self._recipe == "signed":
            return op("DynamicQuantizeMatMul", x, weight, scale)
        # ONNX Runtime folds these conversions when it loads the graph.
        real = op("Cast", weight, to=TensorProto.FLOAT)
        if self._recipe == "float":
            return op("MatMul", x, op("Mul", real, scale))
        unsigned = op("Cast", op("Add", real, np.array([128], np.float32)), to=TensorProto.UINT8)
        return op("DynamicQuantizeMatMul", x, unsigned, scale, np.full(len(scale), 128, np.uint8))
