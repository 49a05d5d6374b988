"""Writes ONNX graphs with ordinary arithmetic, so that the statistics are defined once for training and for tract."""

from __future__ import annotations

import numpy as np
import onnx
from numpy.typing import ArrayLike, NDArray
from onnx import TensorProto, helper, numpy_helper

Floats = NDArray[np.float32]
OPSET = 13


class Graph:
    """A graph whose one input is a batch of square RGB pictures, from 0 to 1."""

    def __init__(self, side: int) -> None:
        self.side = side
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.input = Value(self, "picture")

    def constant(self, numbers: ArrayLike, kind: type[np.generic] = np.float32) -> Value:
        name = f"c{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(numbers, dtype=kind), name))
        return Value(self, name)

    def model(self, output: Value, name: str) -> onnx.ModelProto:
        """The graph so far, ending in a matrix with a row for each picture."""
        graph = helper.make_graph(
            [*self.nodes, helper.make_node("Identity", [output.name], [name])],
            "moodroom",
            [helper.make_tensor_value_info(self.input.name, TensorProto.FLOAT, ["N", 3, self.side, self.side])],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, ["N", None])],
            self.constants,
        )
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=7)


class Value:
    """A tensor in a graph."""

    def __init__(self, graph: Graph, name: str) -> None:
        self.graph, self.name = graph, name

    def apply(self, operator: str, *others: Value | ArrayLike, **attributes: int | list[int]) -> Value:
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

    def reshape(self, *shape: int) -> Value:
        """The shape of each picture's part; the batch stays first."""
        return self.apply("Reshape", self.graph.constant([0, *shape], np.int64))

    def part(self, axis: int, start: int, end: int) -> Value:
        return self.apply("Slice", *(self.graph.constant([number], np.int64) for number in (start, end, axis)))

    def mean(self, *axes: int) -> Value:
        return self.apply("ReduceMean", axes=list(axes))
