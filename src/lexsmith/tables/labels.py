"""From label cells, as people write them, to heads."""

import ast
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from typing import Any

from lexsmith.core.errors import InputError, did_you_mean
from lexsmith.core.task import Head
from lexsmith.tables.table import Table, cell_text

Cell = tuple[str, ...] | None
"""The labels in a cell, or None where they are unknown."""

UNKNOWN = "?"

_PUNCTUATION = re.compile(r"[;|,；，、]")
_HASH_OR_LINE = re.compile(r"(?<=\S)#(?=\S)|[;,]?\r?\n")
_HASH_BETWEEN_WORDS = re.compile(r"(?<=\S)#(?=[^\W\d])")
_EITHER = re.compile(f"{_PUNCTUATION.pattern}|{_HASH_OR_LINE.pattern}")
_BRACKETED = re.compile(r"[\[({].*[\])}]", re.DOTALL)
_BARE_LIST = re.compile(r"\[([^\[\]]+)\]|\{([^{}]+)\}")
_WHOLE_FLOAT = re.compile(r"(-?\d+)\.0+")
_QUOTED_LIST = re.compile(r"\[\s*(?:'[^']*'[\s,]*)+\]")
_SPACED_NUMBERS = re.compile(r"\[[\d\s]+\]")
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
    separator = _separator(_distinct_texts(values), set(spelling)) if multi_label else None

    def parse(value: Any) -> Cell:
        return _parse(value, separator, spelling)

    # A million rows have few distinct cells, and each is held once.
    parse_text, distinct = cache(parse), dict[Cell, Cell]()
    parsed = (parse_text(value) if isinstance(value, str) else parse(value) for value in values)
    cells = [distinct.setdefault(cell, cell) for cell in parsed]
    written = Counter(label for cell in cells for label in cell or ())
    final = {label: spelling.setdefault(label_key(label), label) for label, _ in written.most_common()}
    spelt = {cell: cell and tuple(dict.fromkeys(final[label] for label in cell)) for cell in distinct}
    return [spelt[cell] for cell in cells]


def infer_head(table: Table, column: str, settings: HeadSettings) -> Head:
    name, values = table.column(column), table.values(column)
    _refuse_other_structures(table, name)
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


def _structure(value: Any) -> Any:
    """The list or record that JSON, Python or NumPy wrote into a cell, or else the cell as it is."""
    if not isinstance(value, str) or not _BRACKETED.fullmatch(text := value.strip()):
        return value
    if _QUOTED_LIST.fullmatch(text):
        return re.findall(r"'([^']*)'", text)
    if _SPACED_NUMBERS.fullmatch(text):
        return text[1:-1].split()
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            if isinstance(parsed := parse(text), list | tuple | set | dict):
                return sorted(parsed, key=str) if isinstance(parsed, set) else parsed
    return value


def _listed(value: Any) -> list[Any] | None:
    """The labels of a list, or of Label Studio's `{"choices": [...]}`."""
    structure = _structure(value)
    if isinstance(structure, dict):
        structure = structure.get("choices")
    return list(structure) if isinstance(structure, list | tuple) else None


def _parse(value: Any, separator: re.Pattern[str] | None, known_keys: Mapping[str, str]) -> Cell:
    """`separator` is None where a cell holds one label."""
    if value is None or value != value:
        return None
    parts = _listed(value)
    if parts is None:
        text = cell_text(value).strip()
        if text == UNKNOWN:
            return None
        if separator is None or label_key(text) in known_keys:
            parts = [text]
        elif bare := _BARE_LIST.fullmatch(text):
            parts = [part.strip(" '\"“”‘’") for part in separator.split(bare[1] or bare[2])]
        else:
            parts = separator.split(text)
    labels = tuple(label for part in parts if (label := " ".join(cell_text(part).split())))
    return labels if labels or separator else None


def _refuse_other_structures(table: Table, column: str) -> None:
    """Each would become a class of its own."""
    seen = set()
    for row, value in zip(table.rows, table.values(column), strict=False):
        if isinstance(value, str | int | float):
            if value in seen:
                continue
            seen.add(value)
        listed = _listed(value)
        if any(isinstance(part, dict | list) for part in ([_structure(value)] if listed is None else listed)):
            raise InputError(
                f'{table.name}, row {row}: "{column}" holds {cell_text(value)[:60]}, which is not a label. '
                'Write a label or a list of labels for the whole text, such as ["fees", "law"].'
            )


def _distinct_texts(values: Sequence[Any]) -> set[str]:
    return {value.strip() for value in values if isinstance(value, str)}


def _holds_lists(values: Sequence[Any]) -> bool:
    texts = _distinct_texts(values)
    for value in chain(texts, (value for value in values if not isinstance(value, str))):
        listed = _listed(value)
        if listed is not None and (len(listed) > 1 or not isinstance(_structure(value), dict)):
            return True
    if any(_BARE_LIST.fullmatch(text) and _PUNCTUATION.search(text) for text in texts):
        return True
    texts |= {cell_text(value) for value in values if isinstance(value, int | float)}
    return any(_separates(separator, texts, set()) for separator in (_PUNCTUATION, _HASH_OR_LINE))


def _separator(texts: set[str], known_keys: set[str]) -> re.Pattern[str]:
    """doccano joins labels with `#`, which may also be part of a name."""
    if not _separates(_HASH_OR_LINE, texts, known_keys):
        has_punctuation = any(map(_PUNCTUATION.search, texts))
        return _PUNCTUATION if has_punctuation else _HASH_BETWEEN_WORDS
    parts = {part for text in texts for part in _HASH_OR_LINE.split(text)}
    return _EITHER if _separates(_PUNCTUATION, parts, known_keys) else _HASH_OR_LINE


def _separates(separator: re.Pattern[str], texts: set[str], known_keys: set[str]) -> bool:
    """It marks a list only if the parts also occur apart: `fraud, aggravated` may be one label."""
    split = {frozenset(filter(None, map(label_key, separator.split(text)))) for text in texts}
    alone = known_keys.union(*(parts for parts in split if len(parts) == 1))
    elsewhere = Counter(part for parts in split for part in parts)
    lists = [parts for parts in split if len(parts) > 1]
    if any(len(parts & alone) > 1 or all(elsewhere[part] > 1 for part in parts) for parts in lists):
        return True
    # No name has a `#` between two words, so there one part that occurs elsewhere is enough.
    joined = (_HASH_BETWEEN_WORDS.split(text) for text in texts if separator is _HASH_OR_LINE)
    return any(len(parts) > 1 and any(elsewhere[label_key(part)] > 1 for part in parts) for parts in joined)
