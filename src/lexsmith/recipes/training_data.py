"""Read and check everything that a training run learns from."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lexsmith.core.errors import InputError
from lexsmith.core.progress import log
from lexsmith.core.task import Example, Task
from lexsmith.data.checks import check_dev_data, check_training_data, label_counts
from lexsmith.data.examples import read_examples
from lexsmith.data.fingerprints import text_key
from lexsmith.data.labels import HeadSettings, infer_head, label_key
from lexsmith.data.table import Table, column_key
from lexsmith.data.tables import read_table, table_from_records
from lexsmith.data.task_file import read_task_file
from lexsmith.data.texts import read_texts

Data = str | Path | Sequence[Mapping[str, Any]]
"""A file, or its rows as dictionaries."""

MAX_POOL = 200_000

_LABELS_LISTED = 12


@dataclass(frozen=True)
class Columns:
    text: str
    heads: Mapping[str, HeadSettings]
    group: str | None
    encoding: str | None

    def read(self, data: Data, role: str) -> Table:
        if isinstance(data, str | Path):
            return read_table(data, self.encoding, (self.text, *self.heads))
        if not data:
            raise InputError(f"The {role} has no rows.")
        return table_from_records(role, enumerate(data, start=1), self.text)


@dataclass(frozen=True)
class TrainingData:
    name: str
    columns: Columns
    task: Task
    train: list[Example]
    dev: list[Example]
    pool: list[Example]
    """In random order."""
    notes: list[str]


def head_settings(
    labels: Sequence[str], multi_label: Sequence[str], positive: str | None, task_file: str | Path | None
) -> dict[str, HeadSettings]:
    """The heads that the options and the task file name; by default, the column `label`."""
    from_file = read_task_file(Path(task_file)) if task_file else {}
    names = {column_key(name): name for name in [*(labels or from_file), *multi_label] or ["label"]}
    refined = {column_key(name): settings for name, settings in from_file.items()}
    heads = {name: refined.get(key, HeadSettings()) for key, name in names.items()}
    for name in (names[column_key(name)] for name in multi_label):
        heads[name] = replace(heads[name], multi_label=True)
    if positive is not None:
        if len(heads) > 1:
            raise InputError("--positive is for a single head. With several, set it in the --task file.")
        heads = {name: replace(settings, positive=positive) for name, settings in heads.items()}
    return heads


def read_training_data(
    data: Data, dev: Data | None, unlabeled: Sequence[Path], columns: Columns, min_count: int, seed: int
) -> TrainingData:
    table = columns.read(data, "training data")
    table.column(columns.text)
    task = Task(tuple(infer_head(table, name, settings) for name, settings in columns.heads.items()))
    examples = read_examples(table, task.heads, columns.text, columns.group)
    checked = check_training_data(examples, task, table.name, min_count)
    train, notes, dev_examples = checked.examples, list(checked.notes), []
    if dev is not None:
        dev_table = columns.read(dev, "dev data")
        rows = read_examples(dev_table, task.heads, columns.text, columns.group)
        checked = check_dev_data(rows, train, task, dev_table.name)
        dev_examples, notes = checked.examples, notes + checked.notes
    pool = _read_pool(unlabeled, columns, train, dev_examples, seed)
    if unlabeled and not pool:
        notes.append("No unlabelled text is used: all of it is labelled already, or belongs to dev.")
    if len(pool) > MAX_POOL:
        notes.append(f"A random {MAX_POOL:,} of the {len(pool):,} unlabelled texts are used.")
    result = TrainingData(Path(table.name).name, columns, task, train, dev_examples, pool[:MAX_POOL], notes)
    _announce(result)
    return result


def _read_pool(
    paths: Sequence[Path], columns: Columns, train: Sequence[Example], dev: Sequence[Example], seed: int
) -> list[Example]:
    """Each new text once, and none from a dev group."""
    failures: list[str] = []
    seen, dev_groups = {text_key(e.text) for e in (*train, *dev)} | {""}, {e.group for e in dev if e.group}
    pool = []
    for table in read_texts(paths, columns.text, failures, columns.encoding):
        texts = table.texts(columns.text)
        groups = (
            table.strings(columns.group) if columns.group and table.find(columns.group) else [""] * len(texts)
        )
        for text, group in zip(texts, map(label_key, groups), strict=True):
            if (key := text_key(text)) not in seen and group not in dev_groups:
                seen.add(key)
                pool.append(Example(text, group=group or None))
    if failures:
        raise InputError(" ".join(failures))
    random.Random(seed).shuffle(pool)
    return pool


def _announce(data: TrainingData) -> None:
    log.info(
        "%s: %d rows to train on, %d dev, %d unlabelled",
        data.name,
        *map(len, (data.train, data.dev, data.pool)),
    )
    for head in data.task.heads:
        counts = label_counts(data.train, head).most_common()
        listed = ", ".join(f"{label} {count:,}" for label, count in counts[:_LABELS_LISTED])
        more = f", and {len(counts) - _LABELS_LISTED} more" * (len(counts) > _LABELS_LISTED)
        log.info("  %s%s: %s%s", head.name, " (multi-label)" * head.multi_label, listed, more)
    for note in data.notes:
        log.warning("  %s", note)
