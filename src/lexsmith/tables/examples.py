"""From a table's rows to examples, and from examples to arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast, get_args

import numpy as np

from lexsmith.core.errors import InputError
from lexsmith.core.predictions import Flags
from lexsmith.core.task import Example, Head, Origin
from lexsmith.tables.labels import label_key, read_cells
from lexsmith.tables.table import Table


@dataclass(frozen=True)
class Truth:
    """One head's labels: a row per example and a column per label."""

    present: Flags
    known: Flags
    """Per example: its labels for this head are known."""


def read_examples(table: Table, heads: Sequence[Head], text: str, group: str | None) -> list[Example]:
    """An example for every row. Labels that a head lacks are kept, for the caller to judge."""
    texts = table.strings(text)
    groups = [label_key(name) or None for name in table.strings(group)] if group else [None] * len(texts)
    cells = {head.name: read_cells(table.values(head.name), head.multi_label, head.labels) for head in heads}
    single = [head.name for head in heads if not head.multi_label]
    parents = table.optional("parent")
    examples = []
    for index, (row, origin) in enumerate(zip(table.rows, _origins(table), strict=True)):
        labels = {name: cell for name, column in cells.items() if (cell := column[index]) is not None}
        for name in single:
            if len(labels.get(name, ())) > 1:
                raise InputError(
                    f'{table.name}, row {row}: "{name}" takes one label, but this row has several.'
                )
        sources = () if origin == "labelled" else tuple(parents[index].lower().replace(";", " ").split())
        examples.append(Example(texts[index], labels, groups[index], origin, row, sources))
    return examples


def truth_of(examples: Sequence[Example], head: Head) -> Truth:
    column = {label: position for position, label in enumerate(head.labels)}
    present = np.zeros((len(examples), len(column)), dtype=bool)
    for index, example in enumerate(examples):
        present[index, [column[label] for label in example.labels.get(head.name, ())]] = True
    return Truth(present, np.array([head.name in example.labels for example in examples], dtype=bool))


def _origins(table: Table) -> list[Origin]:
    """A column `origin` marks made-up rows. Any other value in it is the user's own business."""
    if table.find("origin") is None:
        return ["labelled"] * len(table.rows)
    keys = map(label_key, table.strings("origin"))
    return [cast(Origin, key) if key in get_args(Origin) else "labelled" for key in keys]
