"""Read and check everything that a training run learns from."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lexsmith.core.errors import InputError
from lexsmith.core.progress import log
from lexsmith.core.task import Example, Task
from lexsmith.tables.cases import case_heads
from lexsmith.tables.checks import check_dev_data, check_training_data, label_counts, refuse_unknown_labels
from lexsmith.tables.examples import read_examples
from lexsmith.tables.fingerprints import fingerprint
from lexsmith.tables.labels import HeadSettings, described_head, infer_head, label_key
from lexsmith.tables.splits import unrelated_to
from lexsmith.tables.table import Table, column_key
from lexsmith.tables.tables import read_table, table_from_records
from lexsmith.tables.task_file import read_task_file
from lexsmith.tables.texts import open_texts, read_texts

Data = str | Path | Sequence[Mapping[str, Any]]
"""A file, or its rows as dictionaries."""

MAX_POOL = 200_000

_LABEL = "label"
_LABELS_LISTED = 12


@dataclass(frozen=True)
class Columns:
    text: str
    heads: Mapping[str, HeadSettings]
    group: str | None
    encoding: str | None

    def read(self, data: Data, role: str, spooled: bool = False) -> Table:
        if isinstance(data, str | Path):
            return read_table(data, self.encoding, (self.text, *(self.heads or [_LABEL])), spooled)
        if not data:
            raise InputError(f"The {role} has no rows.")
        return table_from_records(role, enumerate(data, start=1), self.text)

    def heads_of(self, table: Table) -> Mapping[str, HeadSettings]:
        """Those that were named, or else the column `label`, or else those of a criminal case."""
        implied = [_LABEL] if table.find(_LABEL) else case_heads(table) or [_LABEL]
        return self.heads or dict.fromkeys(implied, HeadSettings())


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


def as_list(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def head_settings(
    labels: Sequence[str], multi_label: Sequence[str], positive: str | None, task_file: str | Path | None
) -> dict[str, HeadSettings]:
    """The heads that the options and the task file name."""
    from_file = read_task_file(Path(task_file)).heads if task_file else {}
    named = [*(labels or from_file), *multi_label] or [_LABEL] * (positive is not None)
    names = {column_key(name): name for name in named}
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
    data: Data,
    dev: Data | None,
    unlabeled: Sequence[Path],
    columns: Columns,
    min_count: int,
    seed: int,
    has_teacher: bool = False,
) -> TrainingData:
    """With a prompted teacher, descriptions can stand in for labels, and unlabelled rows join the pool."""
    table = columns.read(data, "training data", spooled=True)
    table.column(columns.text)
    heads = columns.heads_of(table)
    described = [name for name, settings in heads.items() if has_teacher and len(settings.descriptions) > 1]
    task = Task(
        tuple(described_head(n, s) if n in described else infer_head(table, n, s) for n, s in heads.items())
    )
    examples = read_examples(
        table, [h for h in task.heads if table.find(h.name)], columns.text, columns.group
    )
    refuse_unknown_labels(examples, task.heads, table.name)
    spare = [example for example in examples if has_teacher and not example.labels]
    train, notes, dev_examples = list[Example](), list[str](), list[Example]()
    if labelled := [example for example in examples if example.labels or not has_teacher]:
        checked = check_training_data(labelled, task, table.name, 0 if has_teacher else min_count)
        train, notes = checked.examples, list(checked.notes)
    if dev is not None:
        dev_table = columns.read(dev, "dev data")
        rows = read_examples(dev_table, task.heads, columns.text, columns.group)
        checked = check_dev_data(rows, train, task, dev_table.name)
        dev_examples, notes = checked.examples, notes + checked.notes
        if len(unrelated := unrelated_to(dev_examples, train)) < len(train):
            notes.append(
                f"Left out {len(train) - len(unrelated):,} training rows that are variants of dev rows."
            )
            train = unrelated
    pool = _new_texts([*spare, *_read_pool(unlabeled, columns)], train, dev_examples, seed)
    if unlabeled and not pool:
        notes.append("No unlabelled text is used: all of it is labelled already, or belongs to dev.")
    if len(pool) > MAX_POOL:
        notes.append(f"A random {MAX_POOL:,} of the {len(pool):,} unlabelled texts are used.")
    result = TrainingData(Path(table.name).name, columns, task, train, dev_examples, pool[:MAX_POOL], notes)
    _announce(result)
    return result


def _read_pool(paths: Sequence[Path], columns: Columns) -> list[Example]:
    failures, pool = list[str](), list[Example]()
    sources = open_texts(paths, columns.text, columns.encoding)
    for table in read_texts(sources, columns.text, failures, columns.encoding):
        texts = table.texts(columns.text)
        groups = (
            table.strings(columns.group) if columns.group and table.find(columns.group) else [""] * len(texts)
        )
        pool += [
            Example(text, group=label_key(group) or None) for text, group in zip(texts, groups, strict=True)
        ]
    if failures:
        raise InputError(" ".join(failures))
    return pool


def _new_texts(
    pool: Sequence[Example], train: Sequence[Example], dev: Sequence[Example], seed: int
) -> list[Example]:
    """Each text that has no label yet, once, and none from a dev group."""
    if not pool:
        return []
    seen = {fingerprint(e.text) for e in (*train, *dev)} | {fingerprint("")}
    dev_groups = {e.group for e in dev if e.group}
    new = [
        e
        for key, e in {fingerprint(e.text): e for e in pool}.items()
        if key not in seen and e.group not in dev_groups
    ]
    random.Random(seed).shuffle(new)
    return new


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
