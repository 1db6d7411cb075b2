"""A report on classifiers, as plain data. The terminal, JSON, HTML and model card only show it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from lexsmith.core.results import Result
from lexsmith.evaluation.bootstrap import Estimate
from lexsmith.evaluation.label_errors import LabelDoubt


@dataclass(frozen=True)
class Measures:
    precision: Estimate
    recall: Estimate
    f1: Estimate
    support: int


@dataclass(frozen=True)
class Curve:
    x: list[float]
    y: list[float]
    summary: float
    """The area under a ROC curve, the average precision, or the expected calibration error."""


@dataclass(frozen=True)
class Curves:
    of: str
    """The label that they describe, or that all labels are pooled."""
    roc: Curve
    precision_recall: Curve
    calibration: Curve


@dataclass(frozen=True)
class Mistake:
    row: int
    text: str | None
    actual: list[str]
    predicted: list[str]
    confidence: float


@dataclass(frozen=True)
class AtPrecision:
    """What `predict --precision` leaves of these rows."""

    asked: float
    answered: float
    right: float | None
    """The share of the answers that are right, if there are any."""


@dataclass(frozen=True)
class HeadReport:
    rows: int
    unanswered: int
    multi_label: bool
    positive: str | None
    accuracy: Estimate
    """For a multi-label head, the share of rows with every label right."""
    micro: Measures
    macro: Measures
    labels: dict[str, Measures]
    confusion: list[list[int]]
    """Actual by predicted. For a multi-label head, each label's hits, false alarms, misses and the rest."""
    curves: Curves | None
    mistakes: list[Mistake]
    at_precision: list[AtPrecision] = field(default_factory=list)


@dataclass(frozen=True)
class ModelReport:
    name: str
    is_baseline: bool
    size_bytes: int | None
    texts_per_second: float | None
    heads: dict[str, HeadReport]


@dataclass(frozen=True)
class Comparison:
    """The first model's macro F1 less another's, on the same resamples."""

    head: str
    model: str
    other: str
    difference: Estimate
    p_value: float
    verdict: str


@dataclass(frozen=True)
class Tried:
    name: str
    macro_f1: Estimate
    expected_f1: float
    """Macro F1 with each decision counted by its probability: what the choice is made by."""
    size_bytes: int
    chosen: bool


@dataclass(frozen=True)
class Spread:
    mean: float
    two_deviations: float


@dataclass(frozen=True)
class Training:
    tried: list[Tried]
    seconds: float
    peak_memory_bytes: int | None
    rows_by_origin: dict[str, int]
    details: dict[str, Any]
    """For a network: epochs, seconds per epoch, and all and trained parameters."""
    runs: int
    spreads: dict[str, dict[str, Spread]]
    """Over several runs, by head and measure."""


@dataclass(frozen=True)
class Report(Result):
    """What `train` and `evaluate` return. Its data frame has a row for each model and label column."""

    measured_on: str
    rows: int
    groups: int
    notes: list[str]
    models: list[ModelReport]
    comparisons: list[Comparison]
    seen_in_training: list[int] = field(default_factory=list)
    """The numbers of the test rows that a model had been trained on."""
    training: Training | None = None
    label_errors: list[LabelDoubt] = field(default_factory=list)
    """Of a training run: every label that is likely to be wrong, most doubtful first."""

    def _headline(self) -> str:
        if not (heads := self.models[0].heads):
            return f"{self.models[0].name}, not measured"
        scores = (
            f"{head.macro.f1.value:.3f}" + f" for {name}" * (len(heads) > 1) for name, head in heads.items()
        )
        return f"{self.models[0].name}, macro F1 {', '.join(scores)} on {self.rows:,} rows"

    def _rows(self) -> Iterator[dict[str, Any]]:
        for model in self.models:
            for name, head in model.heads.items():
                yield {
                    "model": model.name,
                    "head": name,
                    "rows": head.rows,
                    "accuracy": head.accuracy.value,
                    "micro_f1": head.micro.f1.value,
                    "macro_f1": head.macro.f1.value,
                    "macro_f1_low": head.macro.f1.low,
                    "macro_f1_high": head.macro.f1.high,
                }
