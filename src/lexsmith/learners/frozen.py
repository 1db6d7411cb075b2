"""A frozen encoder, whose vectors are features for the linear fit."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from onnx import ModelProto

from lexsmith.core.predictions import Floats, Integers
from lexsmith.core.progress import track
from lexsmith.learners.encoders import encoder_config, encoder_reader, load_encoder, mean_pooled
from lexsmith.learners.loop import best_device
from lexsmith.learners.processes import gathered, own_share
from lexsmith.learners.tracing import round_to_half, round_to_palette, traced_graph
from lexsmith.runtime.tokens import Windows

_TOKENS_PER_BATCH = 1024

Standard = tuple[Floats, Floats]
"""The mean and the spread of each dimension."""


class FrozenEncoder:
    """An encoder, or its lower half. Each window is read once in a run.

    Middle layers still say how a text is worded, where the last ones say only what it is about. So the
    lower half is better for labels such as unfair or overruling, and the whole for kinds of clause.
    """

    def __init__(
        self,
        name: str,
        texts: Sequence[str],
        max_length: int | None,
        script: str | None,
        whole: bool,
        four_bits: bool = False,
    ) -> None:
        config = encoder_config(name)
        if not whole:
            config.num_hidden_layers = max(1, config.num_hidden_layers // 2)
        self.reader = encoder_reader(name, config, texts, max_length, script)
        self.network = load_encoder(name, config).eval()
        round_to_half(self.network)
        if four_bits:
            round_to_palette(self.network)
        self.weight_bytes = self.network.num_parameters() * (4 if four_bits else 16) // 8
        self._vectors: dict[bytes, Floats] = {}

    def read(self, windows: Windows) -> None:
        new = {key: i for i in range(len(windows.lengths)) if (key := _key(windows, i)) not in self._vectors}
        if not new:
            return
        device = best_device()
        self.network.to(device)
        batches = list(windows.batches(_TOKENS_PER_BATCH, among=np.array(list(new.values()))))
        found: list[tuple[bytes, Floats]] = []
        for batch in track(own_share(batches), "Reading with the encoder"):
            ids, mask = (torch.from_numpy(array).to(device) for array in windows.padded(batch))
            with torch.no_grad():
                vectors = mean_pooled(self.network, ids, mask).cpu().numpy()
            found += zip((_key(windows, i) for i in batch), vectors, strict=True)
        self._vectors.update(gathered(found))

    def vectors(self, windows: Windows, batch: Integers) -> Floats:
        """Of windows that have been `read`."""
        return np.stack([self._vectors[_key(windows, index)] for index in batch])

    def standardised(self, windows: Windows) -> tuple[Floats, Standard]:
        """A unit vector for each text, from the mean of its windows, and the standard that made them."""
        self.read(windows)
        sums = np.add.reduceat(self.vectors(windows, np.arange(len(windows.lengths))), windows.first[:-1])
        means = (sums / np.diff(windows.first)[:, None]).astype(np.float32)
        standard = means.mean(axis=0), means.std(axis=0) + 1e-3
        return _unit(*map(torch.from_numpy, (means, *standard))).numpy(), standard

    def projection(self, standard: Standard, weights: Floats) -> "Projection":
        return Projection(self, *standard, weights.astype(np.float32))


@dataclass(frozen=True)
class Projection:
    """The encoder's part of a linear model's scores."""

    encoder: FrozenEncoder
    mean: Floats
    spread: Floats
    weights: Floats

    def score_batch(self, windows: Windows, batch: Integers) -> Floats:
        given = (self.encoder.vectors(windows, batch), self.mean, self.spread)
        return _unit(*map(torch.from_numpy, given)).numpy() @ self.weights

    def graph(self) -> ModelProto:
        return traced_graph(_Projected(self), self.encoder.reader, self.weights.shape[1])


class _Projected(torch.nn.Module):
    def __init__(self, projection: Projection) -> None:
        super().__init__()
        self.encoder = projection.encoder.network
        for name in ("mean", "spread", "weights"):
            self.register_buffer(name, torch.from_numpy(getattr(projection, name)))

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        return (
            _unit(mean_pooled(self.encoder, input_ids, attention_mask), self.mean, self.spread) @ self.weights
        )


def _unit(vectors: torch.Tensor, mean: torch.Tensor, spread: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.normalize((vectors - mean) / spread, dim=-1)


def _key(windows: Windows, index: int) -> bytes:
    return windows.ids[windows.starts[index] : windows.starts[index] + windows.lengths[index]].tobytes()
