"""Read and check everything that a training run learns from."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from lexsmith.core.errors import InputError
from lexsmith.core.files import Destination
from lexsmith.core.progress import log
from lexsmith.core.task import Example, Head, Task
from lexsmith.tables.checks import check_dev_data, check_training_data, label_counts, refuse_unknown_labels
from lexsmith.tables.examples import LabelledColumns, documents_column, read_examples
from lexsmith.tables.fingerprints import fingerprint
from lexsmith.tables.labels import HeadSettings, described_head, infer_head, label_key, read_cells
from lexsmith.tables.splits import unrelated_to
from lexsmith.tables.table import Table
from lexsmith.tables.tables import TableLike
from lexsmith.tables.task_file import PromptSettings
from lexsmith.tables.texts import open_texts, read_texts
from lexsmith.training.settings import HYBRIDS, Settings

MAX_POOL = 200_000

_LABELS_LISTED = 12


@dataclass(frozen=True)
class Inputs:
    """The user's tables, before they are read."""

    data: TableLike | None
    columns: LabelledColumns
    dev: TableLike | None = None
    unlabeled: Sequence[TableLike] = ()
    prompt: PromptSettings = field(default_factory=PromptSettings)
    """For a language model as the teacher. It may name files of examples."""
    label_errors: Destination | None = None


@dataclass(frozen=True)
class TrainingData:
    name: str
    columns: LabelledColumns
    task: Task
    train: list[Example]
    dev_name: str = ""
    dev: list[Example] = field(default_factory=list)
    pool: list[Example] = field(default_factory=list)
    """The unlabelled texts, in random order."""
    notes: list[str] = field(default_factory=list)
    given: Sequence[Example] = ()
    """The labelled rows as the file has them, before repeats were merged."""
    table: Table | None = None
    """Kept only if it is to be written again, with its label errors."""


def read_labelled(inputs: Inputs, has_teacher: bool) -> TrainingData:
    """With a prompted teacher, or if no row has a label, the unlabelled rows join the pool."""
    columns = inputs.columns
    if inputs.data is None:
        if not columns.heads or inputs.label_errors:
            raise InputError(
                "Name a table of labelled rows. Without one, pass a --task file that describes each label, "
                "and --unlabeled text."
            )
        task = Task(tuple(described_head(name, own) for name, own in columns.heads.items()))
        return _with_dev(TrainingData("descriptions", columns, task, []), inputs)
    table = columns.read(inputs.data, "training data")
    heads = [_head(table, name, own, has_teacher) for name, own in columns.heads_of(table).items()]
    rows = read_examples(table, [h for h in heads if table.find(h.name)], columns.text, columns.group)
    notes = []
    if columns.group is None and (found := documents_column(table, columns.text, heads, rows)):
        columns, notes = replace(columns, group=found), [f'Rows with the same "{found}" are kept together.']
        rows = read_examples(table, [h for h in heads if table.find(h.name)], columns.text, found)
    refuse_unknown_labels(rows, heads, table.name)
    keeps_spare = has_teacher or not any(row.labels for row in rows)
    labelled = [row for row in rows if row.labels or not keeps_spare]
    spare = [row for row in rows if keeps_spare and not row.labels]
    data = TrainingData(table.name, columns, Task(tuple(heads)), labelled, pool=spare, given=labelled)
    return _with_dev(replace(data, notes=notes, table=table if inputs.label_errors else None), inputs)


def _with_dev(data: TrainingData, inputs: Inputs) -> TrainingData:
    if inputs.dev is None:
        return data
    dev = data.columns.read(inputs.dev, "dev data")
    group = inputs.columns.group or (data.columns.group and dev.find(data.columns.group))
    return replace(data, dev_name=dev.name, dev=read_examples(dev, data.task.heads, data.columns.text, group))


def _head(table: Table, name: str, settings: HeadSettings, has_teacher: bool) -> Head:
    """The task file's labels, if it describes one that no row has."""
    written = read_cells(table.values(name), True, list(settings.descriptions)) if table.find(name) else []
    used = {label for cell in written for label in cell or ()}
    is_described = len(settings.descriptions) > 1 and (has_teacher or used < set(settings.descriptions))
    return described_head(name, settings) if is_described else infer_head(table, name, settings)


def check_described(data: TrainingData, settings: Settings) -> None:
    """What a run needs if it has no labelled row."""
    if not data.pool:
        raise InputError("With no labelled row, the model learns from unlabelled text. Pass --unlabeled.")
    if settings.model not in ("auto", *HYBRIDS) or settings.teacher or settings.augment or settings.search:
        raise InputError(
            "Only the hybrids learn from descriptions alone. Leave out --model, --teacher, --augment and "
            "--search, or name a table of labelled rows."
        )


def checked(data: TrainingData, min_count: int) -> TrainingData:
    """The rows that are fit for use, with notes on the rest."""
    if data.train:
        # A label that the task file describes is no typo.
        is_described = all(len(head.descriptions) == len(head.labels) for head in data.task.heads)
        train = check_training_data(data.train, data.task, data.name, 0 if is_described else min_count)
        data = replace(data, train=train.examples, notes=data.notes + train.notes)
    if not data.dev:
        return data
    dev = check_dev_data(data.dev, data.train, data.task, data.dev_name)
    unrelated, notes = unrelated_to(dev.examples, data.train), data.notes + dev.notes
    if variants := len(data.train) - len(unrelated):
        notes.append(f"Left out {variants:,} training rows that are variants of dev rows.")
    return replace(data, train=unrelated, dev=dev.examples, notes=notes)


def with_unlabelled(data: TrainingData, inputs: Sequence[TableLike], seed: int) -> TrainingData:
    text, group = data.columns.text, data.columns.group
    failures, pool, notes = list[str](), list(data.pool), list(data.notes)
    for table in read_texts(open_texts(inputs, text), text, failures):
        groups = table.optional(group) if group else [""] * len(table.rows)
        pairs = zip(table.texts(text), groups, strict=True)
        pool += [Example(each, group=label_key(name) or None) for each, name in pairs]
    if failures:
        raise InputError(" ".join(failures))
    pool = _new_texts(pool, data.train, data.dev, seed)
    if inputs and not pool:
        notes.append("No unlabelled text is used: all of it is labelled already, or belongs to dev.")
    if len(pool) > MAX_POOL:
        notes.append(f"A random {MAX_POOL:,} of the {len(pool):,} unlabelled texts are used.")
    return replace(data, pool=pool[:MAX_POOL], notes=notes)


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


def announce(data: TrainingData) -> None:
    log.info(
        "%s: %d rows to train on, %d dev, %d unlabelled",
        data.name,
        *map(len, (data.train, data.dev, data.pool)),
    )
    for head in data.task.heads if data.train else ():
        counts = label_counts(data.train, head).most_common()
        listed = ", ".join(f"{label} {count:,}" for label, count in counts[:_LABELS_LISTED])
        more = f", and {len(counts) - _LABELS_LISTED} more" * (len(counts) > _LABELS_LISTED)
        log.info("  %s%s: %s%s", head.name, " (multi-label)" * head.multi_label, listed, more)
    for note in data.notes:
        log.warning("  %s", note)
