"""`lexsmith prepare`: from raw labelled rows to train, dev and test files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lexsmith.core.errors import InputError
from lexsmith.core.files import Destination
from lexsmith.core.progress import log
from lexsmith.core.results import Result
from lexsmith.core.task import Example, Head
from lexsmith.tables.checks import is_telling, keep_usable, label_counts, names_own_label
from lexsmith.tables.examples import LabelledColumns, documents_column, head_settings, read_examples
from lexsmith.tables.fingerprints import fingerprint
from lexsmith.tables.implied_columns import CHARGE
from lexsmith.tables.labels import infer_head
from lexsmith.tables.splits import fold_examples
from lexsmith.tables.table import Columns, Table
from lexsmith.tables.tables import TableLike, files_among, table_source
from lexsmith.tables.writers import write_table

MASK = "××"

_PARTS = {"train": range(2, 10), "dev": [1], "test": [0]}


@dataclass(frozen=True)
class HeadStatistics:
    labels: int
    labels_per_row: float
    dropped_labels: dict[str, int]
    """With the number of rows that each had."""


@dataclass(frozen=True)
class Preparation(Result):
    """What `prepare` returns. Its data frame has a row for each file written."""

    rows_read: int
    rows_dropped: dict[str, int]
    """By cause."""
    rows: dict[str, int]
    """In each file."""
    mean_characters: float
    heads: dict[str, HeadStatistics]
    naming_own_label: int
    masked: bool

    def _headline(self) -> str:
        return f"{sum(self.rows.values()):,} of {self.rows_read:,} rows kept"

    def _rows(self) -> list[dict[str, str | int]]:
        return [{"part": part, "rows": rows} for part, rows in self.rows.items()]


def prepare(
    data: TableLike,
    out: str | Path,
    *,
    text: str = "text",
    label: str | Sequence[str] = (),
    group: str | None = None,
    min_count: int = 30,
    mask: bool = False,
    seed: int = 0,
    encoding: str | None = None,
    overwrite: bool = False,
) -> Preparation:
    """Drop rare labels, and split 80/10/10 into `train.jsonl`, `dev.jsonl` and `test.jsonl` in `out`.

    `mask` replaces the labels' names in the texts: those of the charges, or else of the first head.
    """
    path, destination = Path(out), Destination(Path(out), overwrite)
    ours = {path / f"{part}.jsonl" for part in _PARTS}
    if path.exists() and not (path.is_dir() and ours.issuperset(path.iterdir())):
        raise InputError(f"{out} holds other files, so it is never replaced. Choose another --out.")
    destination.check(files_among(data))
    columns = LabelledColumns(text, head_settings(label), group)
    table = columns.read(table_source(data, encoding), "data")
    heads = [infer_head(table, name, settings) for name, settings in columns.heads_of(table).items()]
    leading = next((head for head in heads if head.name == CHARGE), heads[0])
    rows = read_examples(table, heads, text, group)
    if group is None and (group := documents_column(table, text, heads, rows)):
        log.info('Rows with the same "%s" are kept together.', group)
        rows = read_examples(table, heads, text, group)
    usable = keep_usable(rows, table.name).examples
    distinct = list({fingerprint(example.text): example for example in reversed(usable)}.values())[::-1]
    kept = _without_rare_labels(distinct, heads, min_count)
    if len(kept) < 10:
        raise InputError(
            f"{table.name}: only {len(kept)} rows have no label rarer than {min_count}. Lower --min-count."
        )

    folds = fold_examples(kept, 10, seed, by=leading.name)
    parts = {
        part: [e for e, fold in zip(kept, folds, strict=True) if fold in own] for part, own in _PARTS.items()
    }
    if not all(parts.values()):
        raise InputError(f'{table.name}: too few groups to fill train, dev and test. Pass --group "".')
    with destination.writing() as folder:
        folder.mkdir()
        for part, examples in parts.items():
            cells = _cells(table, examples, text, leading if mask else None)
            write_table(cells, Destination(folder / f"{part}.jsonl"))
    return Preparation(
        rows_read=len(table.rows),
        rows_dropped={
            "no text or no label": len(table.rows) - len(usable),
            "repeated text": len(usable) - len(distinct),
            "rare label": len(distinct) - len(kept),
        },
        rows={part: len(examples) for part, examples in parts.items()},
        mean_characters=float(np.mean([len(example.text) for example in kept])),
        heads={head.name: _statistics(head, distinct, kept) for head in heads},
        naming_own_label=sum(names_own_label(example, leading) for example in kept),
        masked=mask,
    )


def _without_rare_labels(examples: list[Example], heads: Sequence[Head], min_count: int) -> list[Example]:
    """Dropping a row can make another of its labels rare, so this repeats until none is."""
    while True:
        rare = {
            head.name: {label for label, n in label_counts(examples, head).items() if n < min_count}
            for head in heads
        }
        if not any(rare.values()):
            return examples
        examples = [e for e in examples if all(rare[name].isdisjoint(own) for name, own in e.labels.items())]


def _statistics(head: Head, before: Sequence[Example], after: Sequence[Example]) -> HeadStatistics:
    kept = label_counts(after, head)
    dropped = {label: n for label, n in label_counts(before, head).most_common() if label not in kept}
    return HeadStatistics(len(kept), kept.total() / len(after), dropped)


def _cells(table: Table, examples: Sequence[Example], text: str, masked: Head | None) -> Columns:
    position = {row: index for index, row in enumerate(table.rows)}
    # Every label is masked in every text, or the mask itself would give the answer away.
    names = sorted(filter(is_telling, masked.labels if masked else ()), key=len, reverse=True)
    # Chinese has no word boundaries to respect.
    pattern = re.compile(
        "|".join(rf"(?<![a-z]){re.escape(name)}(?![a-z])" for name in names) or "(?!)", re.IGNORECASE
    )
    return {
        name: [pattern.sub(MASK, example.text) for example in examples]
        if masked and cells is table.values(text)
        else [cells[position[example.row]] for example in examples]
        for name, cells in table.columns.items()
    }
