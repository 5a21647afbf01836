"""Writes ONNX graphs node by node, with their large constants in one shared file."""

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

_CONTRIB_OPS = {"DynamicQuantizeMatMul", "FastGelu"}
_PAGE = 4096


class WeightsFile:
    """Holds each named array once, however many graphs use it."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._offsets: dict[str, int] = {}

    def tensor(self, name: str, array: np.ndarray) -> TensorProto:
        if name not in self._offsets:
            self._file.write(bytes(-self._file.tell() % _PAGE))
            self._offsets[name] = self._file.tell()
            self._file.write(array.tobytes())
        tensor = TensorProto(name=name, dims=array.shape, data_location=TensorProto.EXTERNAL)
        tensor.data_type = helper.np_dtype_to_tensor_dtype(array.dtype)
        place = {
            "location": Path(self._file.name).name,
            "offset": self._offsets[name],
            "length": array.nbytes,
        }
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        return tensor


class Graph:
    def __init__(self, weights: WeightsFile) -> None:
        self._weights = weights
        self._graph = onnx.GraphProto(name="tower")

    def input(self, name: str, shape: list[int | str], kind: int = TensorProto.FLOAT) -> str:
        self._graph.input.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, name: str, value: str) -> None:
        self._graph.node.append(helper.make_node("Identity", [value], [name]))
        self._graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))

    def weight(self, name: str, array: np.ndarray) -> str:
        self._graph.initializer.append(self._weights.tensor(name, array))
        return name

    def op(self, kind: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        """Adds a node and returns its output's name. An array among the inputs becomes a constant."""
        names = [self._constant(value) if isinstance(value, np.ndarray) else value for value in inputs]
        output = f"{kind}{len(self._graph.node)}"
        domain = "com.microsoft" if kind in _CONTRIB_OPS else None
        self._graph.node.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def argsort(self, values: str) -> str:
        self.op("TopK", values, self.op("Shape", values), largest=0)
        order = f"order{len(self._graph.node)}"
        self._graph.node[-1].output.append(order)
        return order

    def save(self, path: Path) -> None:
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        path.write_bytes(
            helper.make_model(self._graph, opset_imports=opsets, ir_version=9).SerializeToString()
        )

    def _constant(self, array: np.ndarray) -> str:
        name = f"constant{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(array, name))
        return name
