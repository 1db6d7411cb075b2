"""Which labels are likely to be wrong, and the table in which to mend them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from lexsmith.core.errors import InputError
from lexsmith.core.files import Destination
from lexsmith.core.predictions import Predictions
from lexsmith.core.task import Example, Task
from lexsmith.tables.examples import truth_of
from lexsmith.tables.labels import UNKNOWN
from lexsmith.tables.table import Columns, Table, column_key
from lexsmith.tables.writers import check_table_output, write_table

# A label is likely to be wrong if its probability is under this part of what a blind guess would give it.
_PART_OF_A_GUESS = 0.4
_ADDED = ("doubt", "doubted_column", "suggested_label", "original_row")


@dataclass(frozen=True)
class LabelDoubt:
    row: int
    head: str
    labels: list[str]
    suggested: list[str]
    doubt: float
    """The model's probability that the label is wrong. Of several labels, the most doubtful counts."""
    likely: bool


def rank_label_errors(examples: Sequence[Example], predictions: Predictions) -> list[LabelDoubt]:
    """Every label, most doubtful first. No row's prediction may come from a model that learnt that row."""
    doubts = []
    for name, answers in predictions.items():
        truth, labels = truth_of(examples, answers.head), answers.head.labels
        against = np.where(truth.present, 1 - answers.probabilities, answers.probabilities)
        doubt = (against if answers.head.multi_label else against * truth.present).max(axis=1)
        guess = 1 / (2 if answers.head.multi_label else len(labels))
        for i in np.flatnonzero(truth.known & ~answers.abstained).tolist():
            given, suggested = (list(compress(labels, own[i])) for own in (truth.present, answers.chosen))
            likely = bool(1 - doubt[i] < _PART_OF_A_GUESS * guess) and given != suggested
            doubts.append(LabelDoubt(examples[i].row, name, given, suggested, float(doubt[i]), likely))
    return sorted(doubts, key=lambda each: (not each.likely, -each.doubt))


def check_label_errors_output(out: Destination, model: Destination, inputs: Sequence[Path]) -> None:
    if out.path.resolve().is_relative_to(model.path.resolve()):
        raise InputError(f"{out}: a model folder holds no training text. Put --label-errors outside {model}.")
    try:
        check_table_output(out, inputs)
    except InputError as error:
        raise InputError(str(error).replace("--out.", "--label-errors.")) from None


def write_by_doubt(table: Table, task: Task, doubts: Sequence[LabelDoubt], out: Destination) -> None:
    """All of `table`, doubtful rows first, so that the mended file takes its place in training."""
    worst: dict[int, LabelDoubt] = {}
    for each in doubts:
        worst.setdefault(each.row, each)
    position = {row: index for index, row in enumerate(table.rows)}
    rows = [*worst, *(row for row in table.rows if row not in worst)]
    found = [worst.get(row) for row in rows]
    cells: list[list[Any]] = [
        [each and round(each.doubt, 4) for each in found],
        [each and each.head for each in found],
        ["; ".join(each.suggested) or "(none)" if each and each.likely else None for each in found],
        list(rows),
    ]
    added = dict(zip(_ADDED, cells, strict=True))
    if len({each.head for each in doubts}) < 2:
        del added["doubted_column"]
    # A table that was written here before gets its doubts anew.
    is_ours = all(table.find(name) for name in added)
    own = {k: v for k, v in _editable(table, task, out).items() if not (is_ours and column_key(k) in added)}
    columns = {name: [values[position[row]] for row in rows] for name, values in own.items()}
    write_table(columns | {f"lexsmith_{k}" if k in columns else k: v for k, v in added.items()}, out)


def _editable(table: Table, task: Task, out: Destination) -> Columns:
    """A spreadsheet cannot hold labels inside records, nor tell a missing list from an empty one."""
    if out.path.suffix.lower() in (".json", ".jsonl"):
        return table.columns
    implied = {k: v for k, v in table.derived.items() if v is not table.columns.get("fact")}
    columns = table.columns | {name: cells for name, cells in implied.items() if name not in table.columns}
    for name in (table.column(head.name) for head in task.heads if head.multi_label):
        columns[name] = [UNKNOWN if cell is None else cell for cell in columns[name]]
    return columns
