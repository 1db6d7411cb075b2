"""What every kind of model takes and gives, so that recipes can treat them alike."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import NDArray

from lexsmith.core.predictions import Floats, Integers
from lexsmith.core.progress import track
from lexsmith.core.spool import Mapped, StoredText
from lexsmith.core.task import Example, Origin, Task
from lexsmith.learners.processes import gathered, own_share
from lexsmith.runtime.pooling import score_texts
from lexsmith.runtime.shared_weights import BaseWeights
from lexsmith.runtime.tokens import Reader, Windows
from lexsmith.tables.examples import truth_of

if TYPE_CHECKING:
    from onnx import ModelProto

Targets = NDArray[Any]
"""Rows by the labels of all heads: true or false, or a teacher's probabilities."""


@dataclass(frozen=True)
class Rows:
    contents: Sequence[str | StoredText]
    targets: Targets
    weights: Floats
    """Rows by heads. 0 masks a missing label."""
    origins: Sequence[Origin]

    @property
    def texts(self) -> Sequence[str]:
        return Mapped(str, self.contents)

    @classmethod
    def of(cls, examples: Sequence[Example], task: Task) -> "Rows":
        truths = [truth_of(examples, head) for head in task.heads]
        targets = np.hstack([truth.present for truth in truths])
        weights = np.stack([truth.known for truth in truths], axis=1).astype(np.float32)
        return cls([e.content for e in examples], targets, weights, [e.origin for e in examples])

    def __add__(self, other: "Rows") -> "Rows":
        targets, weights = np.vstack([self.targets, other.targets]), np.vstack([self.weights, other.weights])
        return Rows([*self.contents, *other.contents], targets, weights, [*self.origins, *other.origins])

    def taken(self, indices: Integers) -> "Rows":
        contents, origins = [self.contents[i] for i in indices], [self.origins[i] for i in indices]
        return Rows(contents, self.targets[indices], self.weights[indices], origins)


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
