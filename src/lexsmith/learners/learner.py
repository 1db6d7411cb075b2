"""What every kind of model takes and gives, so that a run can treat them alike."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import NDArray

from lexsmith.core.errors import InputError, first_line
from lexsmith.core.predictions import Floats, Integers
from lexsmith.core.progress import track
from lexsmith.core.task import Example, Origin, Task
from lexsmith.learners.processes import gathered, own_share
from lexsmith.runtime.manifest import ADAPTER, NETWORK, TOKENIZER
from lexsmith.runtime.network import BaseWeights, Network
from lexsmith.runtime.tokens import Reader, Windows, score_texts
from lexsmith.tables.examples import truth_of

if TYPE_CHECKING:
    from onnx import ModelProto

_TOLERANCE = 2e-3
_TEXTS_CHECKED = 6

Targets = NDArray[Any]
"""Rows by the labels of all heads: true or false, or a teacher's probabilities."""


@dataclass(frozen=True)
class Rows:
    texts: Sequence[str]
    targets: Targets
    weights: Floats
    """Rows by heads. 0 masks a missing label."""
    origins: Sequence[Origin]

    @classmethod
    def of(cls, examples: Sequence[Example], task: Task) -> "Rows":
        truths = [truth_of(examples, head) for head in task.heads]
        targets = np.hstack([truth.present for truth in truths])
        weights = np.stack([truth.known for truth in truths], axis=1).astype(np.float32)
        return cls([e.text for e in examples], targets, weights, [e.origin for e in examples])

    def __add__(self, other: "Rows") -> "Rows":
        targets, weights = np.vstack([self.targets, other.targets]), np.vstack([self.weights, other.weights])
        return Rows([*self.texts, *other.texts], targets, weights, [*self.origins, *other.origins])

    def taken(self, indices: Integers) -> "Rows":
        texts, origins = [self.texts[i] for i in indices], [self.origins[i] for i in indices]
        return Rows(texts, self.targets[indices], self.weights[indices], origins)


def rarity(positive: Floats, negative: Floats) -> Floats:
    """The class weight of a label, from its weighted counts. Full balancing would overfit rare labels."""
    return np.sqrt((negative + 1) / (positive + 1))


@dataclass
class Fitted(ABC):
    """A model in memory."""

    task: Task
    reader: Reader
    details: dict[str, Any] = field(default_factory=dict, kw_only=True)
    """Facts about the fit, for the report."""

    @abstractmethod
    def score_batch(self, windows: Windows, batch: Integers) -> Floats: ...

    @abstractmethod
    def graph(self, base: BaseWeights | None = None) -> "ModelProto":
        """`score_batch` as ONNX. A LoRA model leaves out the weights that it can take from `base`."""

    @abstractmethod
    def weight_bytes(self) -> int:
        """About what `graph` will take on disk."""

    def save_adapter(self, folder: Path) -> None:  # noqa: B027 (most models have none)
        """Write the LoRA adapter, if there is one."""

    def export(self, folder: Path, texts: Sequence[str], base: BaseWeights | None = None) -> None:
        (folder / NETWORK).write_bytes(self.checked_graph(texts, base))
        (folder / TOKENIZER).write_bytes(self.reader.tokenizer.to_str().encode())
        self.save_adapter(folder / ADAPTER)

    def checked_graph(self, texts: Sequence[str], base: BaseWeights | None = None) -> bytes:
        """The graph, compared with the model on texts of several lengths, together and alone."""
        graph = self.graph(base).SerializeToString(deterministic=True)
        by_length = np.argsort([len(text) for text in texts], kind="stable")
        sample = [texts[i] for i in by_length[np.linspace(0, len(texts) - 1, _TEXTS_CHECKED, dtype=int)]]
        windows = self.reader.windows([text[:4000] for text in sample] + ["a"])
        expected = np.empty((len(windows.lengths), self.task.width))
        for batch in self.batches(windows):
            expected[batch] = self.score_batch(windows, batch)
        firsts = windows.first[:-1]
        try:
            network = Network(graph, base)
            for batch in (firsts, firsts[:3], *firsts[:, None]):
                found = network.score(*windows.padded(batch))
                np.testing.assert_allclose(found, expected[batch], rtol=_TOLERANCE, atol=_TOLERANCE)
        except Exception as error:  # ONNX Runtime's errors share no narrower base class.
            raise InputError(
                f"This network does not give the same scores as ONNX ({first_line(error)}). Choose another."
            ) from error
        return graph

    def scores(self, texts: Sequence[str]) -> Floats:
        return self.scores_of(self.reader.windows(texts))

    def scores_of(self, windows: Windows) -> Floats:
        batches = track(own_share(self.batches(windows)), "Scoring")
        return score_texts(windows, gathered((b, self.score_batch(windows, b)) for b in batches), self.task)

    def batches(self, windows: Windows) -> list[Integers]:
        return list(windows.batches(2048))


class Learner(Protocol):
    name: str
    base_model: str | None
    needs_dev: bool

    def fit(self, train: Rows, dev: Rows | None) -> Fitted:
        """Networks need `dev`, to stop on. The linear fit never looks at it."""
        ...
