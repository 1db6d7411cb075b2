"""Identities by axis: the built-in ones, and those in a user's files."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from lexsmith.core.errors import InputError, did_you_mean
from lexsmith.tables.labels import label_key
from lexsmith.tables.tables import TABLE_SUFFIXES, read_table

IDENTITY_DATA = Path(__file__).parent / "identity_data"

Gender = Literal["male", "female"]

_GENDERS: dict[str, Gender] = {"man": "male", "male": "male", "woman": "female", "female": "female"}
_IDENTITY_COLUMNS = ("identity", "identity term", "identity_terms", "term")
_LIST_ITEM = re.compile(r"""[^;,|\[\]"]+""")


@dataclass(frozen=True)
class Identity:
    name: str
    phrase: str
    """Completes "who is ..."."""
    aliases: tuple[str, ...] = ()
    male_names: tuple[str, ...] = ()
    female_names: tuple[str, ...] = ()
    surnames: tuple[str, ...] = ()

    @property
    def gender(self) -> Gender | None:
        return _GENDERS.get(self.name.casefold())

    def given_names(self, gender: Gender) -> tuple[str, ...]:
        """The names that mark this identity. Most identities have none."""
        if gender == "male":
            return self.male_names or self.female_names
        return self.female_names or self.male_names


Axes = Mapping[str, tuple[Identity, ...]]
"""By the axis's name, in lower case."""


def load_axes(files: Sequence[Path] = (), names: Sequence[str] = (), encoding: str | None = None) -> Axes:
    """The axes named, built in or the user's. By default those in `files`, or else all built-in ones."""
    built_in = _read_axes([IDENTITY_DATA / "identities.csv"], "utf-8")
    own = _read_axes(_tables_in(files), encoding)
    return pick_axes({**built_in, **own}, names) if names else own or built_in


@cache
def name_pairs() -> tuple[tuple[str, str], ...]:
    """Matching male and female given names that mark no built-in identity."""
    table = read_table(IDENTITY_DATA / "name_pairs.csv", "utf-8", wanted=("male", "female"))
    return tuple(zip(table.strings("male"), table.strings("female"), strict=True))


def pick_axes(axes: Axes, names: Iterable[str]) -> Axes:
    picked = {}
    for name in map(label_key, names):
        if name not in axes:
            hint = did_you_mean(name, list(axes)) or f" The axes are {', '.join(axes)}."
            raise InputError(f'There is no axis "{name}".{hint}')
        picked[name] = axes[name]
    return picked


def listed(cell: str) -> tuple[str, ...]:
    """The items of `a; b`, or of a JSON list."""
    return tuple(item for part in _LIST_ITEM.findall(cell) if (item := part.strip()))


def _tables_in(paths: Sequence[Path]) -> list[Path]:
    files = []
    for path in paths:
        found = sorted(p for p in path.glob("*") if p.suffix.lower() in TABLE_SUFFIXES)
        files += found or [path]
    return files


def _read_axes(files: Sequence[Path], encoding: str | None) -> Axes:
    axes: dict[str, dict[str, Identity]] = {}
    for path in files:
        table = read_table(path, encoding, wanted=(*_IDENTITY_COLUMNS, "axis"))
        column = next(filter(table.find, _IDENTITY_COLUMNS), "identity")
        table.column(column)
        in_axis = table.optional("axis") if table.find("axis") else [path.stem] * len(table.rows)
        fields = (column, "phrase", "aliases", "names", "male_names", "female_names", "surnames")
        cells = zip(table.rows, in_axis, *(table.optional(field) for field in fields), strict=True)
        for row, axis, name, phrase, aliases, names, male, female, surnames in cells:
            if not name:
                continue
            if not axis:
                raise InputError(f'{path}, row {row}: "{name}" has no axis. Fill in the column "axis".')
            lists = map(listed, (aliases, male or names, female or names, surnames))
            identity = Identity(name, phrase or name, *lists)
            if axes.setdefault(label_key(axis), {}).setdefault(label_key(name), identity) != identity:
                raise InputError(f'{path}, row {row}: "{name}" is on the axis "{axis}" twice. Remove one.')
        if not any(table.optional(column)):
            raise InputError(f'{path}: the column "{column}" is empty.')
    for axis, identities in axes.items():
        if len(identities) < 2:
            raise InputError(f'The axis "{axis}" has one identity. A comparison needs two or more.')
    return {axis: tuple(identities.values()) for axis, identities in axes.items()}
