"""From label cells, as people write them, to heads."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from lexsmith.core.errors import InputError, did_you_mean
from lexsmith.core.task import Head
from lexsmith.tables.table import Table, cell_text

Cell = tuple[str, ...] | None
"""The labels in a cell, or None where they are unknown."""

UNKNOWN = "?"

_LIST_SEPARATOR = re.compile(r"[;|,；，、]")
_WHOLE_FLOAT = re.compile(r"(-?\d+)\.0")
_QUOTED_LIST = re.compile(r"\[\s*(?:'[^']*'\s*,?\s*)+\]")
_POSITIVE_NAME = re.compile(r"yes|y|true|1|pos|positive|是")
_NEGATIVE_NAME = re.compile(r"no|n|false|0|-1|neg|negative|other|none|fair|否|其他|(not|non|no)[ _-].*")


@dataclass(frozen=True)
class HeadSettings:
    """What the user has said about a head; the rest is inferred."""

    multi_label: bool | None = None
    positive: str | None = None
    descriptions: Mapping[str, str] = field(default_factory=dict)


def label_key(label: str) -> str:
    """`Yes`, `yes ` and `YES` are one label, and so are `1` and `1.0`."""
    key = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    return whole[1] if (whole := _WHOLE_FLOAT.fullmatch(key)) else key


def read_cells(values: Sequence[Any], multi_label: bool, known: Sequence[str] = ()) -> list[Cell]:
    """Parse a column, and spell each label as `known` does, or else as the column most often does."""
    spelling = {label_key(label): label for label in known}
    # A million rows have few distinct cells, and each is held once.
    distinct: dict[Cell, Cell] = {}
    cells = [distinct.setdefault(cell := _parse(value, multi_label, spelling), cell) for value in values]
    written = Counter(label for cell in cells for label in cell or ())
    final = {label: spelling.setdefault(label_key(label), label) for label, _ in written.most_common()}
    spelt = {cell: cell and tuple(dict.fromkeys(final[label] for label in cell)) for cell in distinct}
    return [spelt[cell] for cell in cells]


def infer_head(table: Table, column: str, settings: HeadSettings) -> Head:
    name, values = table.column(column), table.values(column)
    multi_label = _holds_lists(values) if settings.multi_label is None else settings.multi_label
    counts = Counter(label for cell in read_cells(values, multi_label) for label in cell or ())
    if not counts:
        raise InputError(f'{table.name}: column "{name}" has no labels.')
    if len(counts) == 1 and not multi_label:
        raise InputError(
            f'{table.name}: every label in column "{name}" is "{next(iter(counts))}". '
            "A classifier needs examples of at least two classes."
        )
    return _head(column, counts, multi_label, settings)


def described_head(name: str, settings: HeadSettings) -> Head:
    """The head whose labels are those that the task file describes."""
    if len(settings.descriptions) < (1 if settings.multi_label else 2):
        raise InputError(
            f'The task file must describe each label of "{name}", under [heads.{name}.descriptions].'
        )
    return _head(name, Counter(settings.descriptions.keys()), bool(settings.multi_label), settings)


def _head(column: str, counts: Counter[str], multi_label: bool, settings: HeadSettings) -> Head:
    labels = tuple(sorted(counts))
    descriptions = {find_label(label, labels): text for label, text in settings.descriptions.items()}
    positive = None
    if settings.positive is not None:
        positive = find_label(settings.positive, labels)
    elif len(labels) == 2 and not multi_label:
        positive = _likely_positive(counts)
    background = None if multi_label else _background(counts, positive)
    return Head(column, labels, multi_label, positive, descriptions, background)


def find_label(label: str, labels: Sequence[str]) -> str:
    for candidate in labels:
        if label_key(candidate) == label_key(label):
            return candidate
    hint = did_you_mean(label, labels) or f" The labels are {', '.join(labels[:12])}."
    raise InputError(f'There is no label "{label}".{hint}')


def _likely_positive(counts: Counter[str]) -> str:
    def rank(label: str) -> tuple[bool, bool, int, str]:
        key = label_key(label)
        return not _POSITIVE_NAME.fullmatch(key), bool(_NEGATIVE_NAME.fullmatch(key)), counts[label], label

    return min(counts, key=rank)


def _background(counts: Counter[str], positive: str | None) -> str | None:
    others = [label for label, _ in counts.most_common() if label != positive]
    named = [label for label in others if _NEGATIVE_NAME.fullmatch(label_key(label))]
    if named or len(others) == 1 or 2 * counts[others[0]] > counts.total():
        return (named or others)[0]
    return None


def _as_list(value: Any) -> list[Any] | None:
    """A real list, or one that JSON or Python wrote into a cell."""
    if isinstance(value, list | tuple):
        return list(value)
    text = cell_text(value).strip()
    if not (text.startswith("[") and text.endswith("]")):
        return None
    if _QUOTED_LIST.fullmatch(text):
        return re.findall(r"'([^']*)'", text)
    try:
        return list(json.loads(text))
    except (ValueError, RecursionError):
        return None


def _parse(value: Any, multi_label: bool, known_keys: Mapping[str, str]) -> Cell:
    if value is None or value != value:
        return None
    parts = _as_list(value)
    if parts is None:
        text = cell_text(value)
        if text.strip() == UNKNOWN:
            return None
        is_one = not multi_label or label_key(text) in known_keys
        parts = [text] if is_one else _LIST_SEPARATOR.split(text)
    labels = tuple(label for part in parts if (label := " ".join(cell_text(part).split())))
    return labels if labels or multi_label else None


def _holds_lists(values: Sequence[Any]) -> bool:
    """Separators mark a list only if the parts also occur apart: `fraud, aggravated` may be one label."""
    if any(_as_list(value) is not None for value in values):
        return True
    distinct = {label_key(cell_text(value)) for value in values}
    split = [{part.strip() for part in _LIST_SEPARATOR.split(cell)} - {""} for cell in distinct]
    alone = {next(iter(parts)) for parts in split if len(parts) == 1}
    lists = [parts for parts in split if len(parts) > 1]
    elsewhere = Counter(part for parts in split for part in parts)
    return any(len(parts & alone) > 1 or all(elsewhere[part] > 1 for part in parts) for parts in lists)
