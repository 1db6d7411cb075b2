"""Small networks that learn from nothing. Padding never reaches their scores."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

_DROPOUT = 0.2
_ONNX_GATE_ORDER = {"LSTM": (0, 3, 1, 2), "GRU": (1, 0, 2)}


@dataclass(frozen=True)
class Shape:
    embedding: int
    filters: int = 0
    """Of a convolution over three tokens. Before recurrent layers, it is max-pooled in pairs."""
    cell: type[nn.RNNBase] = nn.GRU
    recurrent: tuple[int, ...] = ()
    """The size of each bidirectional layer, in one direction."""
    dense: int = 0
    max_over_tokens: bool = False
    """Sum up a text by each feature's maximum, rather than by the last recurrent states."""


SHAPES = {
    "bilstm": Shape(300, cell=nn.LSTM, recurrent=(128, 64, 32), dense=32),
    "bigru": Shape(500, recurrent=(256, 128, 64), dense=32),
    "convbilstm": Shape(500, filters=32, cell=nn.LSTM, recurrent=(128, 64)),
    "cnn": Shape(64, filters=128, max_over_tokens=True),
    "gru": Shape(64, recurrent=(64,), max_over_tokens=True),
}


class Student(nn.Module):
    def __init__(self, shape: Shape, vocabulary: int, width: int) -> None:
        super().__init__()
        self.shape = shape
        self.embedding = nn.Embedding(vocabulary, shape.embedding)
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.dropout = nn.Dropout(_DROPOUT)
        self.convolution = nn.Conv1d(shape.embedding, shape.filters, 3, padding=1) if shape.filters else None
        size = shape.filters or shape.embedding
        self.layers = nn.ModuleList()
        for hidden in shape.recurrent:
            self.layers.append(_Bidirectional(shape.cell, size, hidden))
            size = 2 * hidden
        self.dense = nn.Sequential(nn.Linear(size, shape.dense), nn.ReLU()) if shape.dense else nn.Identity()
        self.heads = nn.Linear(shape.dense or size, width)

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        mask = attention_mask.unsqueeze(-1).float()
        states = self.dropout(self.embedding(input_ids)) * mask
        if self.convolution is not None:
            states = self.convolution(states.transpose(1, 2)).transpose(1, 2).relu() * mask
            if self.layers:
                states, mask = _max_of_pairs(states), _max_of_pairs(mask)
        for layer in self.layers:
            states, summary = layer(self.dropout(states), mask)
        if self.shape.max_over_tokens:
            summary = states.masked_fill(mask == 0, -1).amax(dim=1)
        return self.heads(self.dense(self.dropout(summary)))


class _Bidirectional(nn.Module):
    """Reads each text forwards, and backwards from its own end rather than the batch's."""

    def __init__(self, cell: type[nn.RNNBase], size: int, hidden: int) -> None:
        super().__init__()
        self.forwards, self.backwards = (cell(size, hidden, batch_first=True) for _ in range(2))

    def forward(self, states: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """The states at every token, and the last state of each direction."""
        counted = mask.long().cumsum(dim=1)
        mirror = counted.amax(dim=1, keepdim=True) - counted
        # The CPU's bf16 recurrent kernels are missing on many processors that have bf16 otherwise.
        with torch.autocast("cpu", enabled=False):
            ahead = _read(self.forwards, states.float())
            behind = _read(self.backwards, _at(states.float(), mirror))
        last = _at(torch.cat([ahead, behind], dim=-1), mirror.amax(dim=1, keepdim=True))[:, 0]
        return torch.cat([ahead, _at(behind, mirror)], dim=-1), last


def _read(layer: nn.RNNBase, states: Tensor) -> Tensor:
    """In an export, ONNX's own operator stands for the layer, which the exporter would trace step by step."""
    if not torch.onnx.is_in_onnx_export():
        return layer(states)[0]
    order = _ONNX_GATE_ORDER[layer.mode]

    def gates(weights: Tensor) -> Tensor:
        return torch.cat([weights.chunk(len(order))[gate] for gate in order])[None]

    biases = torch.cat([gates(layer.bias_ih_l0), gates(layer.bias_hh_l0)], dim=1)
    read = torch.onnx.ops.symbolic(
        layer.mode,
        (states.transpose(0, 1), gates(layer.weight_ih_l0), gates(layer.weight_hh_l0), biases),
        {"hidden_size": layer.hidden_size} | ({"linear_before_reset": 1} if layer.mode == "GRU" else {}),
        dtype=states.dtype,
        shape=(states.shape[1], 1, states.shape[0], layer.hidden_size),
    )
    return read.squeeze(1).transpose(0, 1)


def _at(states: Tensor, positions: Tensor) -> Tensor:
    return states.gather(1, positions.expand(-1, -1, states.shape[-1]))


def _max_of_pairs(values: Tensor) -> Tensor:
    """Values are not negative, so a zero can complete the last pair."""
    following = nn.functional.pad(values, (0, 0, 0, 1))[:, 1:]
    return torch.maximum(values, following)[:, ::2]


@dataclass(frozen=True)
class StudentBuilder:
    """Makes a fresh student. Unlike a closure, it lets a search change the shape."""

    shape: Shape
    vocabulary: int
    width: int

    def __call__(self) -> Student:
        return Student(self.shape, self.vocabulary, self.width)
