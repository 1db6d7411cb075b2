"""Predictions beside their inputs: nested by head for JSON and Python, flat for a spreadsheet."""

import pickle
import tempfile
import weakref
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from lexsmith.core.predictions import Classifier, Flags, HeadPredictions, Predictions
from lexsmith.core.results import Result, counted
from lexsmith.runtime.passages import weighty_passages
from lexsmith.tables.table import Columns, Probabilities, records
from lexsmith.tables.writers import as_lines

Record = dict[str, Any]
Details = dict[str, Mapping[str, Sequence[Any]]]
"""By kind, then by head."""

UNFAMILIAR = "unfamiliar"

_DECIMALS = 6
_AS_TEXT = {
    "top": lambda labels: "; ".join(f"{each['label']} {each['probability']:.3f}" for each in labels),
    "passages": lambda passages: " … ".join(each["text"].strip() for each in passages),
    "rationale": lambda reasoning: reasoning,
}


@dataclass(frozen=True)
class Predicted:
    """A part of the output, in either shape."""

    inputs: Columns
    predictions: Predictions
    details: Details
    may_abstain: bool = False

    def shaped(self, suffix: str) -> Columns:
        return self.nested if suffix in (".json", ".jsonl") else self.flat

    def lines(self, suffix: str, with_header: bool = False) -> bytes:
        return as_lines(self.shaped(suffix), suffix, with_header)

    @cached_property
    def nested(self) -> Columns:
        return _beside(self.inputs, _nested_columns(self.predictions, self.details))

    @cached_property
    def flat(self) -> Columns:
        return _beside(self.inputs, _flat_columns(self.predictions, self.details, self.may_abstain))


class Tally(NamedTuple):
    """What the notices at the end of a run need to know of a part."""

    rows: int
    unfamiliar: int
    answered: dict[str, int]

    @classmethod
    def of(cls, predictions: Predictions) -> "Tally":
        answered = {name: int((~own.abstained).sum()) for name, own in predictions.items()}
        rows = len(next(iter(predictions.values())).abstained)
        return cls(rows, sum(_marks(predictions).get(UNFAMILIAR, ())), answered)


def _marks(predictions: Predictions) -> dict[str, list[bool]]:
    """The column that tells unfamiliar texts, if the model can."""
    unfamiliar = next(iter(predictions.values())).unfamiliar
    return {} if unfamiliar is None else {UNFAMILIAR: unfamiliar.tolist()}


class _Records(Result, Sequence[Record]):
    def _headline(self) -> str:
        return counted(len(self), "row")

    def _rows(self) -> Iterator[Record]:
        """With a column for each head and each probability. Several labels stay a list."""
        for record in self:
            items = list(record.items())
            first = list(record).index("predicted")
            outputs = {}
            for kind, by_head in items[first:]:
                if kind == UNFAMILIAR:
                    outputs[kind] = by_head
                    continue
                for head, value in by_head.items():
                    if kind != "probabilities":
                        outputs[f"{kind}_{head}"] = value
                    else:
                        outputs |= {f"probability_{head}_{label}": p for label, p in (value or {}).items()}
            yield _beside(dict(items[:first]), outputs)

    def to_frame(self, library: Literal["polars", "pandas"] = "polars") -> Any:
        frame = super().to_frame(library)
        # Columns come in the order first seen, and an empty first text has no probabilities.
        return frame[sorted(frame.columns, key=lambda name: name == UNFAMILIAR)]


class PredictedRows(list[Record], _Records):
    """A list of records, each with the input's fields, `predicted` and `probabilities`."""


class PredictedRowsOnDisk(_Records):
    """The same records in a temporary file without a name, of which one part at a time is in memory."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (closed by the next line)
        weakref.finalize(self, self._file.close)
        self._first_rows, self._offsets = [0], [0]
        self._open: tuple[int, list[Record]] = (-1, [])

    def extend(self, rows: Iterable[Record]) -> None:
        self._file.seek(self._offsets[-1])
        pickle.dump(part := list(rows), self._file)
        self._first_rows.append(len(self) + len(part))
        self._offsets.append(self._file.tell())

    def __len__(self) -> int:
        return self._first_rows[-1]

    def __getitem__(self, index: Any) -> Any:
        row = range(len(self))[index]
        if isinstance(row, range):
            return [self[each] for each in row]
        part = bisect_right(self._first_rows, row) - 1
        if part != self._open[0]:
            self._file.seek(self._offsets[part])
            self._open = part, pickle.load(self._file)
        return self._open[1][row - self._first_rows[part]]


def details(
    model: Classifier, texts: Sequence[str], predictions: Predictions, top: int, explain: bool
) -> Details:
    found: Details = {}
    if top > 0:
        found["top"] = {
            name: [_likeliest(row, top) for row in _by_label(a)] for name, a in predictions.items()
        }
    if explain:
        by_head = weighty_passages(model, texts, predictions)
        found["passages"] = {name: [list(map(asdict, own)) for own in rows] for name, rows in by_head.items()}
    if rationales := {
        name: list(answers.rationales)
        for name, answers in predictions.items()
        if answers.rationales is not None
    }:
        found["rationale"] = rationales
    return found


def _nested_columns(predictions: Predictions, extras: Details) -> Columns:
    decisions = {name: answers.decisions() for name, answers in predictions.items()}
    probabilities = {name: _by_label(answers) for name, answers in predictions.items()}
    kinds: Details = {"probabilities": probabilities, **extras}
    others = {kind: list(records(by_head)) for kind, by_head in kinds.items()}
    return {"predicted": list(records(decisions)), **others, **_marks(predictions)}


def _flat_columns(predictions: Predictions, extras: Details, may_abstain: bool) -> Columns:
    columns: dict[str, Sequence[Any]] = {}
    for name, answers in predictions.items():
        columns[f"predicted_{name}"] = [
            "; ".join(d) if isinstance(d, list) else d for d in answers.decisions()
        ]
        if may_abstain and answers.head.multi_label:
            # An empty cell may also mean that no label applies.
            columns[f"abstained_{name}"] = answers.abstained.tolist()
    for kind, by_head in extras.items():
        columns |= {f"{kind}_{name}": list(map(_AS_TEXT[kind], cells)) for name, cells in by_head.items()}
    for name, answers in predictions.items():
        rounded = answers.probabilities.astype(float).round(_DECIMALS)
        rounded[_lacks_probabilities(answers)] = np.nan
        for label, cells in zip(answers.head.labels, rounded.T, strict=True):
            columns[f"probability_{name}_{label}"] = Probabilities("d", cells.tobytes())
    return columns | _marks(predictions)


def _beside(inputs: Mapping[str, Any], outputs: Mapping[str, Any]) -> dict[str, Any]:
    """An input column with an output's name, as in an earlier run's file, is kept under another."""
    kept = {}
    for name, cells in inputs.items():
        free = name
        while free in outputs or (free != name and free in inputs):
            free = f"input_{free}"
        kept[free] = cells
    return {**kept, **outputs}


def _by_label(answers: HeadPredictions) -> list[dict[str, float] | None]:
    rows, labels = answers.probabilities.round(_DECIMALS).tolist(), answers.head.labels
    lacking = _lacks_probabilities(answers).tolist()
    return [
        None if lacks else dict(zip(labels, row, strict=True))
        for row, lacks in zip(rows, lacking, strict=True)
    ]


def _lacks_probabilities(answers: HeadPredictions) -> Flags:
    return np.isnan(answers.probabilities[:, 0]) | (not answers.weighed)


def _likeliest(probabilities: dict[str, float] | None, top: int) -> list[dict[str, Any]]:
    ranked = sorted((probabilities or {}).items(), key=lambda item: -item[1])
    return [{"label": label, "probability": probability} for label, probability in ranked[:top]]
