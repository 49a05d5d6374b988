"""Writes ONNX graphs with ordinary arithmetic, so that each is defined once, for training and for tract."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path

import numpy as np
import onnx
import onnxruntime  # type: ignore[import-untyped]
from numpy.typing import ArrayLike, NDArray
from onnx import TensorProto, helper, numpy_helper

Floats = NDArray[np.float32]
OPSET = 20


class Graph:
    """A graph with one input."""

    def __init__(self, name: str, shape: Sequence[int | str], kind: int = TensorProto.FLOAT) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.takes = helper.make_tensor_value_info(name, kind, shape)
        self.input = Value(self, name)

    def constant(self, numbers: ArrayLike, kind: type[np.generic] = np.float32) -> Value:
        name = f"c{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(numbers, dtype=kind), name))
        return Value(self, name)

    def integers(self, numbers: ArrayLike) -> Value:
        return self.constant(numbers, np.int64)

    def external(self, file: str, offset: int, shape: Sequence[int]) -> Value:
        """Float32 weights that stay in a file beside the graph."""
        tensor = TensorProto(name=f"c{len(self.constants)}", dims=shape, data_type=TensorProto.FLOAT)
        tensor.data_location = TensorProto.EXTERNAL
        for key, value in {"location": file, "offset": offset, "length": 4 * np.prod(shape)}.items():
            tensor.external_data.add(key=key, value=str(value))
        self.constants.append(tensor)
        return Value(self, tensor.name)

    def model(self, **outputs: Value) -> onnx.ModelProto:
        """The graph so far, ending in matrices with a row for each picture or text."""
        graph = helper.make_graph(
            [*self.nodes, *(helper.make_node("Identity", [value.name], [name]) for name, value in outputs.items())],
            "moodroom",
            [self.takes],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, None]) for name in outputs],
            self.constants,
        )
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=9)

    def run(self, output: Value, inputs: Iterable[NDArray[np.generic]], folder: Path | None = None) -> Floats:
        """A row for each input, from onnxruntime.

        A graph with external weights finds them in `folder`. It is slow, so its rows are kept there for the next time.
        """
        model, options = self.model(row=output).SerializeToString(), onnxruntime.SessionOptions()
        options.add_session_config_entry("session.model_external_initializers_file_folder_path", str(folder))
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        session, graph_key = cache(lambda: onnxruntime.InferenceSession(model, options)), sha256(model).digest()

        def row(each: NDArray[np.generic]) -> Floats:
            kept = folder and folder / "rows" / f"{sha256(graph_key + each.tobytes()).hexdigest()}.npy"
            if kept and kept.exists():
                return np.asarray(np.load(kept))
            fresh = np.asarray(session().run(None, {self.input.name: each})[0])
            if kept:
                kept.parent.mkdir(exist_ok=True)
                np.save(kept, fresh)
            return fresh

        return np.concatenate([row(each) for each in inputs])


class Value:
    """A tensor in a graph."""

    def __init__(self, graph: Graph, name: str) -> None:
        self.graph, self.name = graph, name

    def apply(self, operator: str, *others: Value | ArrayLike, **attributes: float | str | list[int]) -> Value:
        inputs = [self, *(other if isinstance(other, Value) else self.graph.constant(other) for other in others)]
        node = helper.make_node(operator, [value.name for value in inputs], [f"v{len(self.graph.nodes)}"])
        node.attribute.extend(helper.make_attribute(key, value) for key, value in attributes.items())
        self.graph.nodes.append(node)
        return Value(self.graph, node.output[0])

    def __add__(self, other: Value | ArrayLike) -> Value:
        return self.apply("Add", other)

    def __sub__(self, other: Value | ArrayLike) -> Value:
        return self.apply("Sub", other)

    def __mul__(self, other: Value | ArrayLike) -> Value:
        return self.apply("Mul", other)

    def __truediv__(self, other: Value | ArrayLike) -> Value:
        return self.apply("Div", other)

    def __matmul__(self, other: Value | ArrayLike) -> Value:
        return self.apply("MatMul", other)

    def mixed(self, matrix: ArrayLike) -> Value:
        """The matrix times this, on the last two axes."""
        return self.graph.constant(matrix) @ self

    def root(self) -> Value:
        """The square root, safe against rounding just below zero."""
        return (self.apply("Relu") + 1e-8).apply("Sqrt")

    def unit(self) -> Value:
        """Each row, at length 1."""
        return self / (self * self).apply("ReduceSum", self.graph.integers([1])).root()

    def shaped(self, *shape: int) -> Value:
        return self.apply("Reshape", self.graph.integers(shape))

    def reshape(self, *shape: int) -> Value:
        """The shape of each picture's part; the batch stays first."""
        return self.shaped(0, *shape)

    def turned(self, *axes: int) -> Value:
        return self.apply("Transpose", perm=list(axes))

    def part(self, axis: int, start: int, end: int) -> Value:
        return self.apply("Slice", *(self.graph.integers([number]) for number in (start, end, axis)))

    def rows(self, indices: Value | ArrayLike) -> Value:
        return self.apply("Gather", indices if isinstance(indices, Value) else self.graph.integers(indices))

    def mean(self, *axes: int) -> Value:
        return self.apply("ReduceMean", self.graph.integers(axes))

    def ranking(self, count: int) -> Value:
        """The indices of a vector of `count` numbers, from its largest down."""
        largest = self.apply("TopK", self.graph.integers([count]))
        self.graph.nodes[-1].output.append(f"{largest.name}i")
        return Value(self.graph, f"{largest.name}i")
