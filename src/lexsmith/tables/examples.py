"""From a labelled table's columns to examples, and from examples to arrays."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import cast, get_args

import numpy as np

from lexsmith.core.errors import InputError
from lexsmith.core.files import Source
from lexsmith.core.predictions import Flags
from lexsmith.core.task import Example, Head, Origin
from lexsmith.tables.implied_columns import case_heads
from lexsmith.tables.labels import HeadSettings, label_key, read_cells
from lexsmith.tables.table import Table, column_key
from lexsmith.tables.tables import TableLike, read_table
from lexsmith.tables.task_file import read_task_file

LABEL = "label"

_DOCUMENT = re.compile(
    r"(?i)\s*(group|contract|agreement|doc|document|file|case)[ _-]?(id|name|no|number)?\s*"
)


@dataclass(frozen=True)
class LabelledColumns:
    text: str = "text"
    heads: Mapping[str, HeadSettings] = field(default_factory=dict)
    group: str | None = None

    def read(self, data: TableLike, role: str) -> Table:
        table = read_table(data, wanted=(self.text, *(self.heads or [LABEL])), name=role)
        table.column(self.text)
        return table

    def heads_of(self, table: Table) -> Mapping[str, HeadSettings]:
        """Those that were named, or else the column `label`, or else those of a criminal case."""
        implied = [LABEL] if table.find(LABEL) else case_heads(table) or [LABEL]
        return self.heads or dict.fromkeys(implied, HeadSettings())


def as_list(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def head_settings(
    labels: str | Sequence[str],
    multi_label: str | Sequence[str] = (),
    positive: str | None = None,
    task_file: str | Path | None = None,
) -> dict[str, HeadSettings]:
    """The heads that the options and the task file name."""
    from_file = read_task_file(Source(Path(task_file))).heads if task_file else {}
    named = [*(as_list(labels) or from_file), *as_list(multi_label)] or [LABEL] * (positive is not None)
    names = {column_key(name): name for name in named}
    refined = {column_key(name): settings for name, settings in from_file.items()}
    heads = {name: refined.get(key, HeadSettings()) for key, name in names.items()}
    for name in (names[column_key(name)] for name in as_list(multi_label)):
        heads[name] = replace(heads[name], multi_label=True)
    if positive is not None:
        if len(heads) > 1:
            raise InputError("--positive is for a single head. With several, set it in the --task file.")
        heads = {name: replace(settings, positive=positive) for name, settings in heads.items()}
    return heads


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


def documents_column(table: Table, text: str, heads: Sequence[Head], rows: Sequence[Example]) -> str | None:
    """A column whose name says which document a row is from, unless it merely restates the label."""
    taken = {table.find(name) for name in (text, *(head.name for head in heads))}
    for column in (name for name in table.columns if _DOCUMENT.fullmatch(str(name)) and name not in taken):
        named = [
            (label_key(name), row) for name, row in zip(table.strings(column), rows, strict=True) if name
        ]
        pairs = {(name, label) for name, row in named for label in row.labels.items()}
        if 1 < len({name for name, _ in named}) < len(named) and len(pairs) > len(
            {label for _, label in pairs}
        ):
            return column
    return None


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
