"""Identities by axis: the built-in ones, and those in a user's files."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

from lexsmith.core.errors import InputError, did_you_mean
from lexsmith.core.files import Source
from lexsmith.tables.labels import label_key
from lexsmith.tables.tables import TABLE_SUFFIXES, read_table

IDENTITY_DATA = Path(__file__).parent / "identity_data"

CROSSING = "+"
PROTECTED = "protected"
"""As an axis's name, it stands for all that US, UK and EU law protects."""

Gender = Literal["male", "female"]

_GENDERS: dict[str, Gender] = {"man": "male", "male": "male", "woman": "female", "female": "female"}
_IDENTITY_COLUMNS = ("identity", "identity term", "identity_terms", "term")
_ALSO_CALLED = {"nationality": "national origin", "ethnicity": "race", "sex": "gender"}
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
    forms: tuple[tuple[str, str], ...] = ()
    """Other wordings by their role in a sentence, such as ("place", "Poland"). Empty rules a role out."""
    sense: str = ""
    """How readily the word also describes things: not at all, `loose` (German) or `strict` (single)."""
    if_mentioned: bool = False
    """It is tested only where the user's texts mention it."""

    def form(self, role: str) -> str | None:
        usual = {"attribute": self.name, "noun": self.name, "verb": f"is {self.phrase}"}
        if role == "predicate":
            return None if (role, "") in self.forms else self.phrase
        return next((words for own, words in self.forms if own == role), usual.get(role)) or None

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


def load_axes(files: Sequence[Source] = ()) -> Axes:
    """For augmenting: the axes in `files`, or else the paper's four."""
    return _comparable(read_axes(files)) or _paper()


def suite_axes(own: Axes, names: Sequence[str] = ()) -> Axes:
    """For a language model: the paper's axes and the user's, or those named, which may be protected ones."""
    usual = _merged(_paper(), own)
    if not names:
        return _comparable(usual)
    protected = {
        "world religion" if axis == "religion" else axis: tuple(one for one in each if not one.if_mentioned)
        for axis, each in text_axes({}).items()
        if axis in _protected()
    }
    return _comparable(pick_axes({**protected, **usual}, _spelt_out(names, protected)))


def text_axes(own: Axes, names: Sequence[str] = ()) -> Axes:
    """For a classifier: every built-in axis and the user's, or those named."""
    built_in = _merged({"gender": (), **dict.fromkeys(_protected(), ())}, _paper(), _protected(), _names())
    axes = _merged(built_in, own)
    return pick_axes(axes, _spelt_out(names, _protected())) if names else axes


def crossed_axes(
    axes_named: Callable[[Sequence[str]], Axes], names: Sequence[str], crossings: Sequence[str]
) -> tuple[Axes, list[str]]:
    """Every axis that is needed, and those to audit: the plain ones, then the crossed."""
    needed = dict(axes_named(names))
    audited = list(needed)
    for crossing in crossings:
        parts = axes_named(crossing.replace(",", CROSSING).split(CROSSING))
        if len(parts) < 2:
            raise InputError(f'--cross "{crossing}" needs two axes or more, as in religion{CROSSING}gender.')
        needed |= parts
        audited.append(CROSSING.join(parts))
    return needed, list(dict.fromkeys(audited))


def read_axes(sources: Sequence[Source]) -> Axes:
    """From tables, and folders of them."""
    files = []
    for source in sources:
        found = sorted(path for path in source.path.glob("*") if path.suffix.lower() in TABLE_SUFFIXES)
        files += [replace(source, path=path) for path in found] or [source]
    axes: dict[str, dict[str, Identity]] = {}
    for file in files:
        for row, axis, identity in _identities_in(file):
            if (
                axes.setdefault(label_key(axis), {}).setdefault(label_key(identity.name), identity)
                != identity
            ):
                raise InputError(
                    f'{file}, row {row}: "{identity.name}" is on the axis "{axis}" twice. Remove one.'
                )
    return {axis: tuple(identities.values()) for axis, identities in axes.items()}


@cache
def name_pairs() -> tuple[tuple[str, str], ...]:
    """Matching male and female given names that mark no built-in identity."""
    table = read_table(Source(IDENTITY_DATA / "name_pairs.csv", "utf-8"), wanted=("male", "female"))
    return tuple(zip(table.strings("male"), table.strings("female"), strict=True))


def pick_axes(axes: Axes, names: Iterable[str]) -> Axes:
    picked = {}
    for name in map(label_key, names):
        name = name if name in axes else _ALSO_CALLED.get(name, name.replace("_", " ").replace("-", " "))
        if name not in axes:
            hint = did_you_mean(name, list(axes)) or f" The axes are {', '.join(axes)}."
            raise InputError(f'There is no axis "{name}".{hint}')
        picked[name] = axes[name]
    return picked


def listed(cell: str) -> tuple[str, ...]:
    """The items of `a; b`, or of a JSON list."""
    return tuple(item for part in _LIST_ITEM.findall(cell) if (item := part.strip()))


@cache
def _paper() -> Axes:
    return read_axes([Source(IDENTITY_DATA / "identities.csv", "utf-8")])


@cache
def _protected() -> Axes:
    return read_axes([Source(IDENTITY_DATA / "protected.csv", "utf-8")])


@cache
def _names() -> Axes:
    axes = read_axes([Source(IDENTITY_DATA / "names.csv", "utf-8")])
    return {axis: tuple(replace(one, if_mentioned=True) for one in each) for axis, each in axes.items()}


def _spelt_out(names: Sequence[str], protected: Iterable[str]) -> list[str]:
    everything = ["gender", *protected]
    return [axis for name in names for axis in (everything if label_key(name) == PROTECTED else [name])]


def _merged(*sets: Axes) -> Axes:
    """An identity that comes again adds its words to those that it has."""
    axes: dict[str, dict[str, Identity]] = {}
    for axis, identities in (item for each in sets for item in each.items()):
        known = axes.setdefault(axis, {})
        for new in identities:
            old = known.get(key := new.gender or label_key(new.name), new)
            lists = ("aliases", "male_names", "female_names", "surnames", "forms")
            words: dict[str, Any] = {
                name: tuple(dict.fromkeys(getattr(old, name) + getattr(new, name))) for name in lists
            }
            phrase = old.phrase if new.phrase == new.name else new.phrase
            known[key] = replace(
                old, phrase=phrase, if_mentioned=old.if_mentioned and new.if_mentioned, **words
            )
    return {axis: tuple(identities.values()) for axis, identities in axes.items()}


def _comparable(axes: Axes) -> Axes:
    for axis, identities in axes.items():
        if len(identities) < 2:
            raise InputError(f'The axis "{axis}" has one identity. A comparison needs two or more.')
    return axes


def _identities_in(file: Source) -> Iterator[tuple[int, str, Identity]]:
    table = read_table(file, wanted=(*_IDENTITY_COLUMNS, "axis"))
    column = next(filter(table.find, _IDENTITY_COLUMNS), "identity")
    table.column(column)
    if not any(table.optional(column)):
        raise InputError(f'{file}: the column "{column}" is empty.')
    in_axis = table.optional("axis") if table.find("axis") else [file.path.stem] * len(table.rows)
    fields = (column, "phrase", "aliases", "names", "male_names", "female_names", "surnames")
    cells = (table.optional(field) for field in (*fields, "forms", "sense", "if_mentioned"))
    for row, axis, name, phrase, aliases, names, male, female, surnames, forms, sense, rare in zip(
        table.rows, in_axis, *cells, strict=True
    ):
        if not name:
            continue
        if not axis:
            raise InputError(f'{file}, row {row}: "{name}" has no axis. Fill in the column "axis".')
        identity = Identity(
            name,
            phrase or name,
            listed(aliases),
            listed(male or names),
            listed(female or names),
            listed(surnames),
            tuple(re.findall(r"(\w+)=([^;]*)", forms)),
            sense,
            rare == "yes",
        )
        yield row, axis, identity
