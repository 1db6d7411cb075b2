"""An encoder as an 8-bit ONNX graph that turns one window of tokens into one vector.

Alone, a window has no padding, and the rounding of its activations cannot depend on other windows.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from onnx import ModelProto, TensorProto, helper

from lexsmith.core.predictions import Floats
from lexsmith.learners.graphs import Graph
from lexsmith.learners.published import Published

# Without VNNI instructions, sums of 8-bit products overflow 16 bits. With 7-bit weights they cannot.
_LARGEST = 63
# The 16 values that stand best for a normal distribution (Max, 1960), whose spread here is 20.
_FOUR_BIT_LEVELS = np.array([-55, -41, -32, -25, -19, -13, -8, -3, 3, 8, 13, 19, 25, 32, 41, 55], np.int8)
_FOUR_BIT_SPREAD = 20
_OPENING_TOKENS = 8
# The last layer's mean is what a sentence encoder was trained to give.
_SUBJECT_WEIGHT = 0.2
_MPNET_DISTANCE = 128


@dataclass(frozen=True)
class Block:
    """One part of the vector."""

    kind: str
    """`mean` or `opening`: of a layer's states, over all tokens or the first few. `peak`: the highest
    activation of each unit of its feed-forward part, which a single telling phrase can set."""
    layer: int
    weight: float


def blocks_of(layers: int) -> list[Block]:
    """Early layers say how a text is worded, and the last what it is about."""
    peaks, means = ((1, 4, 5, 6), (0, 3, 4, 6)) if layers <= 6 else ((1, 2, 3, 4, 6), (2, 3, 4, 6))
    wanted = [("peak", peaks, 0.55), ("opening", (2, 4, 6), 0.09), ("mean", means, 0.36)]
    blocks = []
    for kind, sixths, weight in wanted:
        own = sorted({-(-layers * sixth // 6) for sixth in sixths})
        blocks += [Block(kind, layer, weight / len(own)) for layer in own]
    return [*blocks[:-1], Block("mean", layers, blocks[-1].weight + _SUBJECT_WEIGHT)]


class EncoderGraph(Graph):
    """It uses ONNX Runtime's own operators, which do in one pass what takes the standard ones several."""

    def __init__(self, encoder: Published, blocks: Sequence[Block], four_bits: bool) -> None:
        super().__init__()
        self._encoder, self._four_bits, config = encoder, four_bits, encoder.config
        self._epsilon = config.get("layer_norm_eps", 1e-12)
        self._length = self.op("Shape", "input_ids", start=1)
        states, units = [self._embedded()], [""]
        bias = self._distance_bias() if config["model_type"] == "mpnet" else ""
        for layer in (f"encoder.layer.{n}" for n in range(max(block.layer for block in blocks))):
            heard = self._dense(self._attention(states[-1], layer, bias), f"{layer}.attention.output.dense")
            attended = self._normalised(heard, states[-1], f"{layer}.attention.output")
            units.append(self._fused("Gelu", self._dense(attended, f"{layer}.intermediate.dense")))
            narrowed = self._dense_by_token(units[-1], f"{layer}.output.dense")
            states.append(self._normalised(narrowed, attended, f"{layer}.output"))
        inner, width = encoder["encoder.layer.0.intermediate.dense.weight"].shape
        self.widths = [inner if block.kind == "peak" else width for block in blocks]
        pooled = [self._pooled((units if b.kind == "peak" else states)[b.layer], b.kind) for b in blocks]
        self.vector = self.op("Concat", *pooled, axis=1)

    def ending_in(self, output: str, width: int) -> ModelProto:
        given = helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])
        return self.model(given, output, [1, width])

    def _fused(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        return self.op(kind, *inputs, domain="com.microsoft", **attributes)

    def _pooled(self, values: str, kind: str) -> str:
        if kind == "peak":
            # This is several times as fast as ReduceMax.
            return self.op("Flatten", self.op("GlobalMaxPool", self.op("Transpose", values, perm=[0, 2, 1])))
        if kind == "opening":
            values = self.op("Slice", values, [0], [_OPENING_TOKENS], [1])
        return self.op("ReduceMean", values, [1], keepdims=0)

    def _embedded(self) -> str:
        encoder, op = self._encoder, self.op
        words, steps = self._in_integers(encoder["embeddings.word_embeddings.weight"], 127)
        found = op("Cast", op("Gather", words, "input_ids"), to=TensorProto.FLOAT)
        places = encoder["embeddings.position_embeddings.weight"][first_position(encoder.config) :]
        if (kinds := encoder.tensors.get("embeddings.token_type_embeddings.weight")) is not None:
            places = places + kinds[0]
        own = op("Cast", op("Slice", places.astype(np.float16), [0], self._length), to=TensorProto.FLOAT)
        return self._normalised(op("Mul", found, op("Gather", steps, "input_ids")), own, "embeddings")

    def _distance_bias(self) -> str:
        """MPNet adds to each head's attention a number for the distance, in buckets that widen with it."""
        table, op = self._encoder["encoder.relative_attention_bias.weight"], self.op
        longest, exact = self._encoder.config["max_position_embeddings"], len(table) // 4
        distance = np.abs(offsets := np.arange(-longest, longest))
        far = exact * (1 + np.log2(distance.clip(1) / exact) / np.log2(_MPNET_DISTANCE / exact))
        buckets = np.where(distance < exact, distance, far.astype(int).clip(max=2 * exact - 1))
        places = op("Slice", np.arange(longest), [0], self._length)
        apart = op("Sub", op("Add", places, longest), op("Unsqueeze", places, [1]))
        return op("Gather", table[buckets + 2 * exact * (offsets > 0)].T[None], apart, axis=2)

    def _attention(self, states: str, layer: str, bias: str) -> str:
        together = self._dense(states, *(f"{layer}.attention.self.{n}" for n in ("query", "key", "value")))
        parts = self.ops(3, "Split", together, axis=2, num_outputs=3)
        heads = self._encoder.config["num_attention_heads"]
        return self._fused("MultiHeadAttention", *parts, "", "", bias, num_heads=heads)

    def _dense(self, values: str, *names: str, biased: bool = True) -> str:
        matrix, steps = self._in_integers(np.vstack([self._encoder[f"{n}.weight"] for n in names]), _LARGEST)
        bias = np.concatenate([self._encoder[f"{name}.bias"] for name in names]) if biased else ""
        return self._fused("DynamicQuantizeMatMul", values, matrix.T, steps.ravel(), "", bias)

    def _dense_by_token(self, values: str, name: str) -> str:
        """A few tokens have activations a hundred times the others', so each is rounded on its own scale."""
        scale = self.op("Max", self.op("GlobalMaxPool", values), np.float32(0.1))
        product = self._dense(self.op("Mul", values, self.op("Reciprocal", scale)), name, biased=False)
        return self.op("Add", self.op("Mul", product, scale), self._encoder[f"{name}.bias"])

    def _normalised(self, values: str, residual: str, part: str) -> str:
        scale, shift = (self._encoder[f"{part}.LayerNorm.{each}"] for each in ("weight", "bias"))
        # ONNX Runtime may fuse an Add with the next step, into an operator that is slower on a CPU.
        summed = self.op("Sum", values, residual)
        return self.op("LayerNormalization", summed, scale, shift, epsilon=self._epsilon)

    def _in_integers(self, matrix: Floats, largest: int) -> tuple[Any, Floats]:
        """And the step of each row."""
        if not self._four_bits:
            steps = np.abs(matrix).max(axis=1, keepdims=True).clip(1e-12) / np.float32(largest)
            return np.rint(matrix / steps).astype(np.int8), steps
        steps = np.sqrt((matrix**2).mean(axis=1, keepdims=True)).clip(1e-12) / np.float32(_FOUR_BIT_SPREAD)
        between = (_FOUR_BIT_LEVELS[1:] + _FOUR_BIT_LEVELS[:-1].astype(np.float32)) / 2
        return _FOUR_BIT_LEVELS[np.searchsorted(between, matrix / steps)], steps


def first_position(config: dict[str, Any]) -> int:
    """RoBERTa and its kin spend two positions on padding."""
    return 0 if config["model_type"] in ("bert", "distilbert") else 2
