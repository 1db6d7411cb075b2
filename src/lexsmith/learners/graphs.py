"""ONNX graphs that are built or changed by hand. A model's output is `scores`: windows by labels."""

import copy
import hashlib
from collections import Counter
from itertools import product
from typing import Any, Self

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, ValueInfoProto, compose, helper, numpy_helper

from lexsmith.core.predictions import Floats, Integers
from lexsmith.runtime.network import INPUT_PREFIX, BaseWeights

OPSET = 18

_PALETTE_SIZE = 16
_SMALL_TENSOR = 1024
_IR_VERSION = 9

_Stored = tuple[dict[str, Any], list[NodeProto]]
"""Constants by name, and the nodes that make a weight of them."""


class Graph:
    """Nodes, written as calls. An input is the name of a value, or an array."""

    def __init__(self) -> None:
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        return self.ops(1, kind, *inputs, **attributes)[0]

    def ops(self, outputs: int, kind: str, *inputs: Any, **attributes: Any) -> list[str]:
        names = [f"{len(self._nodes)}.{number}" for number in range(outputs)]
        given = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self._nodes.append(helper.make_node(kind, given, names, **attributes))
        return names

    def branch(self) -> Self:
        """A copy to add to."""
        other = copy.copy(self)
        other._nodes, other._constants = list(self._nodes), list(self._constants)
        return other

    def model(self, given: ValueInfoProto, output: str, shape: list[int]) -> ModelProto:
        nodes = [*self._nodes, helper.make_node("Identity", [output], ["scores"])]
        scores = helper.make_tensor_value_info("scores", TensorProto.FLOAT, shape)
        graph = helper.make_graph(nodes, "lexsmith", [given], [scores], self._constants)
        opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)

    def _constant(self, values: Any) -> str:
        self._constants.append(numpy_helper.from_array(np.asarray(values), f"c{len(self._constants)}"))
        return self._constants[-1].name


def ngram_graph(keys: Integers, weights: Floats, squares: Floats, floors: Floats, bias: Floats) -> ModelProto:
    """Sum the weights of the n-grams present, and divide by the length of the text's feature vector."""
    table = np.hstack([weights, squares])
    constants = {
        # Row 0 is for padding and unknown n-grams.
        "stored_table": np.vstack([np.zeros_like(table[:1]), table]).astype(np.float16),
        "over_ngrams": np.array([1]),
        "floor": floors.astype(np.float64),
        "bias": bias.astype(np.float64),
    }
    node = helper.make_node
    lookup = {"keys_int64s": keys.tolist(), "values_int64s": range(1, len(keys) + 1), "default_int64": 0}
    nodes = [
        node("LabelEncoder", ["ngrams"], ["rows"], domain="ai.onnx.ml", **lookup),
        # Sums of half-precision numbers are exact in double precision, so padding cannot change a digit.
        node("Cast", ["stored_table"], ["table"], to=TensorProto.DOUBLE),
        node("Gather", ["table", "rows"], ["entries"]),
        node("ReduceSum", ["entries", "over_ngrams"], ["sums"], keepdims=0),
        node("Split", ["sums"], ["total", "square"], axis=1, num_outputs=2),
        node("Add", ["square", "floor"], ["floored"]),
        node("Sqrt", ["floored"], ["length"]),
        node("Div", ["total", "length"], ["normalised"]),
        node("Add", ["normalised", "bias"], ["exact"]),
        node("Cast", ["exact"], ["scores"], to=TensorProto.FLOAT),
    ]
    graph = helper.make_graph(
        nodes,
        "lexsmith",
        [helper.make_tensor_value_info("ngrams", TensorProto.INT64, ["windows", "ngrams"])],
        [helper.make_tensor_value_info("scores", TensorProto.FLOAT, ["windows", len(bias)])],
        [numpy_helper.from_array(value, name) for name, value in constants.items()],
    )
    opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid("ai.onnx.ml", 3)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)


def integer_product_graph() -> ModelProto:
    """The matrix product of `values`, which are bytes counted from 128, and signed `weights`."""
    kinds = {"values": TensorProto.UINT8, "weights": TensorProto.INT8, "sums": TensorProto.INT32}
    *inputs, output = (helper.make_tensor_value_info(*each, [None, None]) for each in kinds.items())
    node = helper.make_node("MatMulInteger", ["values", "weights", "zero"], ["sums"])
    zero = numpy_helper.from_array(np.array(128, np.uint8), "zero")
    graph = helper.make_graph([node], "product", inputs, [output], [zero])
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=_IR_VERSION)


def sum_of_graphs(first: ModelProto, second: ModelProto) -> ModelProto:
    output = helper.make_value_info("scores", second.graph.output[0].type)
    for model, prefix in ((first, "first/"), (second, "second/")):
        compose.add_prefix(model, prefix, rename_inputs=False, inplace=True)
    for part in ("node", "input", "initializer"):
        getattr(first.graph, part).extend(getattr(second.graph, part))
    first.graph.node.append(helper.make_node("Add", ["first/scores", "second/scores"], ["scores"]))
    first.graph.output[0].CopyFrom(output)
    first.opset_import.extend(opset for opset in second.opset_import if opset.domain)
    return first


def without_base_weights(model: ModelProto, base: BaseWeights) -> ModelProto:
    """Turn the weights that are also the base's into inputs. Matched by content, as names vary by version."""

    def identity(values: Floats) -> tuple[tuple[int, ...], bytes]:
        return values.shape, hashlib.sha256(np.ascontiguousarray(values).data).digest()

    key_of = {identity(values): key for key, values in base.tensors.items()}
    graph, inputs = model.graph, {}
    for tensor in list(graph.initializer):
        if key := key_of.get(identity(numpy_helper.to_array(tensor))):
            name = INPUT_PREFIX + key
            inputs[name] = helper.make_tensor_value_info(name, tensor.data_type, list(tensor.dims))
            graph.node.insert(0, helper.make_node("Identity", [name], [tensor.name]))
            graph.initializer.remove(tensor)
    graph.input.extend(inputs.values())
    return model


def with_weights_transposed(model: ModelProto) -> ModelProto:
    """Store each matrix as the graph multiplies by it, which would otherwise be worked out on every load."""
    graph = model.graph
    weights = {tensor.name: tensor for tensor in graph.initializer}
    uses = Counter(name for node in graph.node for name in node.input)
    for node in [node for node in graph.node if node.op_type == "Transpose" and uses[node.input[0]] == 1]:
        if tensor := weights.get(node.input[0]):
            axes = node.attribute[0].ints if node.attribute else None
            values = numpy_helper.to_array(tensor).transpose(axes)
            tensor.CopyFrom(numpy_helper.from_array(values, node.output[0]))
            graph.node.remove(node)
    return model


def store_compactly(model: ModelProto) -> ModelProto:
    """Store in 4 or 16 bits the weights that lose nothing by it. They are widened once, on loading."""
    graph = model.graph
    for tensor in list(graph.initializer):
        if np.prod(tensor.dims) < _SMALL_TENSOR:
            continue
        values = numpy_helper.to_array(tensor)
        shrunk = {TensorProto.FLOAT: _from_halves, TensorProto.INT8: _from_palette}.get(tensor.data_type)
        if stored := shrunk and shrunk(values, tensor.name):
            constants, nodes = stored
            graph.initializer.remove(tensor)
            graph.initializer.extend(
                numpy_helper.from_array(value, name) for name, value in constants.items()
            )
            for node in reversed(nodes):
                graph.node.insert(0, node)
    return model


def _from_halves(values: Floats, name: str) -> _Stored | None:
    with np.errstate(over="ignore"):
        halves = values.astype(np.float16)
    if not np.array_equal(halves, values):
        return None
    return {f"{name}/stored": halves}, [
        helper.make_node("Cast", [f"{name}/stored"], [name], to=TensorProto.FLOAT)
    ]


def _from_palette(values: Floats, name: str) -> _Stored | None:
    """Each byte picks two neighbouring weights from a table of all pairs."""
    if values.size % 2 or any(
        len(np.unique(part)) > _PALETTE_SIZE for part in (values.flat[:_SMALL_TENSOR], values)
    ):
        return None
    palette = np.unique(values)
    firsts, seconds = np.searchsorted(palette, values).reshape(-1, 2).T
    stored, pairs, shape, rows, picked = (
        f"{name}/{part}" for part in ("stored", "pairs", "shape", "rows", "picked")
    )
    constants = {
        stored: (firsts * len(palette) + seconds).astype(np.uint8),
        pairs: np.array(list(product(palette, repeat=2)), values.dtype),
        shape: np.array(values.shape),
    }
    return constants, [
        helper.make_node("Cast", [stored], [rows], to=TensorProto.INT32),
        helper.make_node("Gather", [pairs, rows], [picked]),
        helper.make_node("Reshape", [picked, shape], [name]),
    ]
