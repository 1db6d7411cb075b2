"""A frozen encoder, which gives each text a vector. It needs no torch."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from onnx import ModelProto

from lexsmith.core.predictions import Floats, Integers
from lexsmith.core.progress import track
from lexsmith.learners.encoder_graph import EncoderGraph, blocks_of, first_position
from lexsmith.learners.graphs import store_compactly
from lexsmith.learners.processes import gathered, own_share
from lexsmith.learners.published import framed_reader, published
from lexsmith.runtime.network import Network
from lexsmith.runtime.tokens import Windows

MOST_TEXTS_COMPARED = 6000

_TOKENS_PER_BATCH = 4096
_TEXTS_FOR_SCALE = 1200
_SPREAD_FLOOR = 0.1


class FrozenEncoder:
    """An encoder, or its lower half. Each window is read once, and its vector is kept.

    `texts` and the labels' `descriptions` set the scale of each dimension. They are read when the first
    vector is asked for.
    """

    def __init__(
        self,
        name: str,
        texts: Sequence[str],
        descriptions: Sequence[str] = (),
        max_length: int | None = None,
        script: str | None = None,
        half: bool = False,
        four_bits: bool = False,
    ) -> None:
        encoder = published(name).for_scripts_of([*texts[:MOST_TEXTS_COMPARED], *descriptions])
        positions = encoder.config["max_position_embeddings"] - first_position(encoder.config)
        self.name, self.reader = name, framed_reader(encoder.tokenizer, positions, texts, max_length, script)
        self._blocks = blocks_of(max(1, encoder.config["num_hidden_layers"] // (2 if half else 1)))
        self._graph = EncoderGraph(encoder, self._blocks, four_bits)
        graph = store_compactly(self._graph.ending_in(self._graph.vector, sum(self._graph.widths)))
        self._network = Network(stored := graph.SerializeToString())
        self.weight_bytes = len(stored) + len(self.reader.tokenizer.to_str())
        known = dict.fromkeys([*texts[:MOST_TEXTS_COMPARED], *descriptions])
        self._place = {text: place for place, text in enumerate(known)}
        self._by_window: dict[bytes, Floats] = {}

    def vectors(self, texts: Sequence[str]) -> Floats:
        """Of length 1. A long text has the mean of its windows."""
        if (places := self._places(texts)) is not None:
            return self._known[places]
        return self._unit(self._raw(texts))

    def weighted_sum(self, texts: Sequence[str], by_text: Floats) -> Floats:
        """Of their vectors: dimensions by the columns of `by_text`."""
        if (places := self._places(texts)) is None:
            return self.vectors(texts).T @ by_text
        spread = np.zeros((len(self._place), by_text.shape[1]), np.float32)
        np.add.at(spread, places, by_text)
        return (spread.T @ self._known).T

    def similarities(self, texts: Sequence[str]) -> Floats:
        """The product of each two vectors."""
        if (places := self._places(texts)) is not None:
            return self._known_similarities[np.ix_(places, places)]
        return (vectors := self.vectors(texts)) @ vectors.T

    def read(self, windows: Windows) -> None:
        keys = _keys(windows, np.arange(len(windows.lengths)))
        new = {key: index for index, key in enumerate(keys) if key not in self._by_window}
        if not new:
            return
        batches = list(windows.batches(_TOKENS_PER_BATCH, among=np.array(list(new.values()))))
        found: list[tuple[bytes, Floats]] = []
        for batch in track(own_share(batches), "Reading with the encoder"):
            vectors = self._network.score(*windows.padded(batch)).astype(np.float16)
            found += zip(_keys(windows, batch), vectors, strict=True)
        self._by_window.update(gathered(found))

    def window_vectors(self, windows: Windows, batch: Integers) -> Floats:
        """Of windows that have been `read`."""
        return self._unit(np.array([self._by_window[key] for key in _keys(windows, batch)], np.float32))

    def graph(self, weights: Floats) -> ModelProto:
        """From a window's tokens to its vector times `weights`."""
        graph, (mean, scale) = self._graph.branch(), self._standard
        scaled = graph.op("Mul", graph.op("Sub", graph.vector, mean), scale)
        unit = graph.op("LpNormalization", scaled)
        return store_compactly(graph.ending_in(graph.op("MatMul", unit, weights), weights.shape[1]))

    def _places(self, texts: Sequence[str]) -> Integers | None:
        places = np.array([self._place.get(text, -1) for text in texts], int)
        return places if (places >= 0).all() else None

    def _raw(self, texts: Sequence[str]) -> Floats:
        self.read(windows := self.reader.windows(texts))
        own = np.split(np.arange(len(windows.lengths)), windows.first[1:-1])
        found = ([self._by_window[key] for key in _keys(windows, batch)] for batch in own)
        return np.stack([np.mean(vectors, axis=0, dtype=np.float32) for vectors in found])

    def _unit(self, vectors: Floats) -> Floats:
        vectors -= self._standard[0]
        vectors *= self._standard[1]
        vectors /= np.sqrt(np.einsum("td,td->t", vectors, vectors))[:, None].clip(1e-12)
        return vectors

    @cached_property
    def _standard(self) -> tuple[Floats, Floats]:
        """The mean of each dimension, and the factor that gives each block its weight."""
        raw, scales = self._raw(list(self._place)[:: 1 + len(self._place) // _TEXTS_FOR_SCALE]), []
        spreads = np.split(raw.std(axis=0), np.cumsum(self._graph.widths)[:-1])
        for block, spread in zip(self._blocks, spreads, strict=True):
            scale = 1 / (spread + _SPREAD_FLOOR * spread.mean() + 1e-6)
            scales.append(scale * block.weight**0.5 / (np.linalg.norm(scale * spread) + 1e-6))
        return raw.mean(axis=0), np.concatenate(scales).astype(np.float32)

    @cached_property
    def _known(self) -> Floats:
        return self._unit(self._raw(list(self._place)))

    @cached_property
    def _known_similarities(self) -> Floats:
        return self._known @ self._known.T


def _keys(windows: Windows, batch: Integers) -> list[bytes]:
    spans = zip(windows.starts[batch], windows.lengths[batch], strict=True)
    return [windows.ids[start : start + length].tobytes() for start, length in spans]
