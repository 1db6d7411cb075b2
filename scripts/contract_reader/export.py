"""Write the encoder as 8-bit ONNX that reads one window at a time."""

from functools import cached_property

import numpy as np
import onnx
import torch
from onnx import TensorProto

from lexsmith.learners.encoder_graph import Block, EncoderGraph
from lexsmith.learners.published import Published
from lexsmith.runtime.tokens import Windowing
from scripts.contract_reader.base_model import BASE_MODEL
from scripts.contract_reader.encoder import HEAD_PACE, TOKENS


class _ReaderGraph(EncoderGraph):
    """DeBERTa differs from BERT in its attention, which compares each token with each distance too."""

    def __init__(self, network, tokenizer):
        config = network.encoder.config
        self._placeholders, self._reach = network.placeholders, config.max_relative_positions
        self._heads = config.num_attention_heads
        tensors = {
            name.replace("_proj", ""): each.numpy() for name, each in network.encoder.state_dict().items()
        }
        self._distances = network.encoder.encoder.get_rel_embedding().numpy()
        encoder = Published(BASE_MODEL, config.to_dict(), tokenizer, tensors)
        super().__init__(encoder, [Block("mean", config.num_hidden_layers, 1)], four_bits=False)

    def _embedded(self):
        words, steps = self._in_integers(self._encoder["embeddings.word_embeddings.weight"], 127)
        found = self.op("Cast", self.op("Gather", words, "input_ids"), to=TensorProto.FLOAT)
        return self._normalised(
            self.op("Mul", found, self.op("Gather", steps, "input_ids")), np.float32(0), "embeddings"
        )

    @cached_property
    def _apart(self):
        """For each head and pair of tokens, the row of their distance: by query, and by key."""
        op = self.op
        places = op("Range", 0, op("Squeeze", self._length), 1)
        ahead = op("Sub", op("Unsqueeze", op("Add", places, self._reach), [1]), places)
        rows = op("Cast", op("Clip", ahead, 0, 2 * self._reach - 1), to=TensorProto.INT32)
        return [op("Expand", each, [1, self._heads, 1, 1]) for each in (rows, op("Transpose", rows))]

    def _attention(self, states, layer, _):
        op, names = self.op, [f"{layer}.attention.self.{name}" for name in ("query", "key", "value")]
        queries, keys, values = self.ops(3, "Split", self._dense(states, *names), axis=2, num_outputs=3)
        scale = (3 * self._distances.shape[1] / self._heads) ** -0.5
        forward, backward = (
            op("GatherElements", self._by_distance(own, name, scale), rows, axis=3)
            for own, name, rows in zip((queries, keys), (names[1], names[0]), self._apart, strict=True)
        )
        bias = op("Add", forward, op("Transpose", backward, perm=[0, 1, 3, 2]))
        return self._fused(
            "MultiHeadAttention", queries, keys, values, "", "", bias, num_heads=self._heads, scale=scale
        )

    def _by_distance(self, tokens, name, scale):
        """Each token's product with each distance. The distances are projected here, once."""
        projected = scale * (
            self._distances @ self._encoder[f"{name}.weight"].T + self._encoder[f"{name}.bias"]
        )
        levels, steps = self._in_integers(projected.T, 127)
        table = self.op("Mul", self.op("Cast", levels, to=TensorProto.FLOAT), steps)
        by_head = self.op("Transpose", self.op("Reshape", tokens, [1, 0, self._heads, -1]), perm=[0, 2, 1, 3])
        return self.op("MatMul", by_head, self.op("Reshape", table, [self._heads, -1, len(projected)]))

    def _pooled(self, values, kind):
        """As `ReaderNetwork.features`."""
        op, peak = self.op, super()._pooled(values, "peak")
        shares = []
        for letter in self._placeholders[:2]:
            marks = op("Cast", op("Equal", "input_ids", letter), to=TensorProto.FLOAT)
            shares.append(op("Div", marks, op("Max", op("ReduceSum", marks), np.float32(1))))
        contrast = op("MatMul", op("Sub", *shares), op("Squeeze", values, [0]))
        peak = op("Div", op("Sub", peak, op("ReduceMean", peak)), np.float32(2))
        return op("Concat", super()._pooled(values, kind), peak, contrast, axis=1)


def windowing(tokenizer):
    first, last = (tokenizer.token_to_id(token) for token in ("[CLS]", "[SEP]"))
    return Windowing(limit=TOKENS + 64, window=TOKENS - 2, before=(first,), after=(last,))


@torch.no_grad()
def write_network(network, tokenizer, file):
    graph = _ReaderGraph(network.eval(), tokenizer)
    weights, bias = (HEAD_PACE * each.numpy() for each in (network.heads.weight.T, network.heads.bias))
    features = graph.op("Sub", graph.vector, network.centre.numpy())
    stored = graph.op("Cast", weights.astype(np.float16), to=TensorProto.FLOAT)
    onnx.save(graph.ending_in(graph.op("Gemm", features, stored, bias), len(bias)), file)
