"""A playbook from its TOML file. Every mistake names its line."""

import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, replace
from functools import cache
from pathlib import Path
from typing import Any, get_args

from lexsmith.core.errors import InputError, did_you_mean
from lexsmith.core.files import Source
from lexsmith.reviewing.contracts.concerns import concern_labels, concerns
from lexsmith.reviewing.contracts.playbooks.bounds import CLAUSES_OF_VALUES
from lexsmith.reviewing.contracts.playbooks.holders import SIDED_TYPES
from lexsmith.reviewing.contracts.playbooks.nda import POINTS
from lexsmith.reviewing.contracts.playbooks.rules import Answer, Playbook, Rule
from lexsmith.reviewing.contracts.playbooks.taught import own_model
from lexsmith.reviewing.contracts.reader.reader import built_in_reader
from lexsmith.reviewing.contracts.values.periods import Period, find_periods
from lexsmith.reviewing.contracts.values.places import find_places
from lexsmith.reviewing.contracts.values.sums import Sum, find_sums

BUILT_IN = ("customer", "supplier", "nda")

_FOLDER = Path(__file__).parent
_KINDS = ("require", "forbid", "require_like", "forbid_like", "mutual", "value", "statement")
_BOUNDS = ("at_least", "at_most", "propose")
_ONLY_WITH = {
    **dict.fromkeys((*_BOUNDS, "one_of"), ("value",)),
    **dict.fromkeys(("accept", "nda_point"), ("statement",)),
    "model": ("require", "forbid"),
}
_RULE_HEADER = re.compile(r"""\s*\[\[\s*["']?rule["']?\s*\]\]""")


class _MistakeError(Exception):
    """Its arguments are the key that is at fault, and what is wrong."""


def open_playbook(playbook: str | Path) -> Playbook:
    """A built-in playbook by name, or a file."""
    if isinstance(playbook, str) and playbook.lower() in BUILT_IN:
        return _built_in(playbook.lower())
    if not Path(playbook).exists():
        raise InputError(
            f"{playbook}: no such playbook. Name a TOML file, or one of {', '.join(BUILT_IN)}."
            + did_you_mean(str(playbook), BUILT_IN)
        )
    return _read(Path(playbook))


@cache
def _built_in(name: str) -> Playbook:
    return _read(_FOLDER / f"{name}.toml")


def clause_types() -> list[str]:
    return [label for head in built_in_reader().model.task.heads if head.multi_label for label in head.labels]


def _read(path: Path) -> Playbook:
    return playbook_from_text(Source(path).text(), path, path.parent)


def playbook_from_text(text: str, path: Path, folder: Path | None = None) -> Playbook:
    """`path` names it in errors. Without a `folder` to start from, a rule cannot name a model."""
    lines = re.split(r"\r\n?|\n", text.replace("\xa0", " "))
    text = "\n".join(lines)
    try:
        top = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r" \(at (?:line (\d+).*|end of document)\)", str(error))
        line = int(place[1]) if place and place[1] else len(text.rstrip().split("\n"))
        raise InputError(
            f"{path}, line {line}: {str(error).replace(place[0] if place else '', '')}. Write each line as "
            'key = "text", with straight quotation marks, and begin each rule with [[rule]].'
        ) from error
    headers = [at for at, line in enumerate(lines) if _RULE_HEADER.match(line)]

    @contextmanager
    def naming_the_line(start: int) -> Iterator[None]:
        try:
            yield
        except _MistakeError as mistake:
            key, problem = mistake.args
            sets_key = re.compile(rf"""[\s\["']*{re.escape(key or "#?")}["'\s]*[=\].]""")
            at = next((at for at in range(start, len(lines)) if sets_key.match(lines[at])), start)
            raise InputError(f"{path}, line {at + 1}: {problem}") from None

    with naming_the_line(0):
        for key in top:
            _check_known(key, key, ("name", "extends", "skip", "we_are", "they_are", "rule"), "a setting")
        base = Playbook("", ())
        if extends := _as_name(_text(top, "extends")):
            _check_known("extends", extends, BUILT_IN, "a built-in playbook")
            base = _built_in(extends)
        inherited = {rule.id: rule for rule in base.rules}
        for skipped in _texts(top, "skip"):
            _check_known("skip", skipped, [rule.id for rule in base.rules], "a rule that this file extends")
            inherited.pop(skipped, None)
        tables = top.get("rule", [])
        is_list = isinstance(tables, list) and all(isinstance(table, dict) for table in tables)
        if not is_list or not (tables or inherited):
            raise _MistakeError("rule", "a playbook needs rules. Begin each with a line that says [[rule]].")
        sides = _texts(top, "we_are") or base.we_are, _texts(top, "they_are") or base.they_are
        name = _text(top, "name") or path.stem
    own: dict[str, Rule] = {}
    for number, table in enumerate(tables):
        with naming_the_line(headers[number] if number < len(headers) else 0):
            rule = _rule(table, f"rule-{number + 1}", folder)
            if own.setdefault(rule.id, rule) is not rule:
                raise _MistakeError("id", f'an earlier rule has the id "{rule.id}". Give this one another.')
    return Playbook(name, tuple((inherited | own).values()), *sides)


def _rule(table: Mapping[str, Any], default_id: str, folder: Path | None) -> Rule:
    defaults = {field.name: field.default for field in fields(Rule)}
    kinds = [key for key in table if key in _KINDS]
    if "forbid" in kinds and "model" not in table:
        kinds = [key for key in kinds if key != "forbid_like"]
    given: dict[str, Any] = {}
    for key in table:
        _check_known(key, key, defaults, "a key of a rule")
        if key in _BOUNDS:
            given[key] = _bound(key, str(table[key]), table.get("value") == "liability_cap")
        elif key == "optional":
            if not isinstance(table[key], bool):
                raise _MistakeError(key, "optional is true or false, without quotation marks.")
            given[key] = table[key]
        else:
            given[key] = (_texts if isinstance(defaults[key], tuple) else _text)(table, key)
    if len(kinds) != 1:
        raise _MistakeError(kinds[1] if kinds else "", f"a rule needs just one of {', '.join(_KINDS)}.")
    for key in given:
        if kinds[0] not in _ONLY_WITH.get(key, kinds):
            raise _MistakeError(key, f"{key} belongs in a rule that has {' or '.join(_ONLY_WITH[key])}.")
        if key in (*kinds, "accept", "one_of") and not given[key]:
            raise _MistakeError(key, f"{key} is empty.")
    for key in given.keys() & {
        "mutual",
        "value",
        "accept",
        *(() if "model" in given else ("require", "forbid")),
    }:
        own = given[key]
        given[key] = tuple(map(_as_name, own)) if isinstance(own, tuple) else _as_name(own)
    given["id"] = given.get("id") or default_id
    rule = Rule(**{"title": given.get("statement") or given["id"], **given})
    if rule.model:
        if folder is None:
            raise _MistakeError("model", "a rule with a model of its own works only in lexsmith review.")
        rule = replace(rule, model=str((folder / rule.model).resolve()))
    _check_names(rule)
    _check_bounds(rule)
    places = ((find_places(name), name) for name in rule.one_of)
    return replace(rule, one_of=tuple((found and found[0].value) or name for found, name in places))


def _check_names(rule: Rule) -> None:
    known = clause_types()
    known += [*concerns(), *concern_labels()] if rule.forbid else []
    if rule.model:
        try:
            known = [label for head in own_model(rule.model).task.heads for label in head.labels]
        except InputError as error:
            raise _MistakeError("model", str(error)) from error
    for key in ("require", "forbid"):
        for name in getattr(rule, key):
            _check_known(key, name, known, "a label of that model" if rule.model else "a kind of clause")
    if rule.mutual:
        _check_known("mutual", rule.mutual, SIDED_TYPES, "a term that can be mutual")
    if rule.value:
        _check_known("value", rule.value, CLAUSES_OF_VALUES, "a value that a rule can bound")
    if rule.nda_point:
        _check_known("nda_point", rule.nda_point, POINTS, "one of the 17 points")
    for answer in rule.accept:
        _check_known("accept", answer, get_args(Answer), "an answer")
    for key in ("ask", "wording"):
        for name in re.findall(r"\{[^{}]*\}", getattr(rule, key)):
            _check_known(key, name, ("{us}", "{them}"), "a name for a side")


def _check_bounds(rule: Rule) -> None:
    bounds = {key: getattr(rule, key) for key in _BOUNDS if getattr(rule, key)}
    if rule.one_of and rule.value != "governing_law":
        raise _MistakeError("one_of", "one_of is for governing_law. Use at_least or at_most.")
    if bounds and rule.value == "governing_law":
        raise _MistakeError(next(iter(bounds)), 'a law is chosen from a list: one_of = ["England", "Ohio"].')
    if len({getattr(bound, "currency", "") for bound in bounds.values()}) > 1:
        raise _MistakeError(list(bounds)[-1], "a rule's limits must all be periods, or sums in one currency.")
    in_order = [key for key in ("at_least", "propose", "at_most") if key in bounds]
    sizes = [
        bound.days if isinstance(bound, Period) else bound.amount
        for bound in map(bounds.get, in_order)
        if bound
    ]
    if sizes != sorted(sizes):
        raise _MistakeError(in_order[1], f"these must run from the least to the most: {', '.join(in_order)}.")


def _bound(key: str, text: str, may_be_sum: bool) -> Period | Sum:
    stated: list[Any] = [*find_periods(text), *(find_sums(text) if may_be_sum else ())]
    if len(stated) == 1 and stated[0].value:
        return stated[0].value
    example = '"12 months of fees" or "USD 500,000"' if may_be_sum else '"45 days" or "2 years"'
    raise _MistakeError(key, f'"{text}" needs a number and its unit, such as {example}.')


def _as_name(text: str) -> str:
    """`Force Majeure` and `non-compete` are `force_majeure` and `non_compete`."""
    return re.sub(r"[ -]", "_", text.lower())


def _text(table: Mapping[str, Any], key: str) -> str:
    if not isinstance(text := table.get(key, ""), str):
        raise _MistakeError(key, f"{key} takes one text, in quotation marks.")
    return " ".join(text.split())


def _texts(table: Mapping[str, Any], key: str) -> tuple[str, ...]:
    listed = table.get(key, [])
    texts = listed if isinstance(listed, list) else [listed]
    if not all(isinstance(text, str) and text.strip() for text in texts):
        raise _MistakeError(key, f'{key} takes a text or a list of texts: ["one", "another"].')
    return tuple(" ".join(text.split()) for text in texts)


def _check_known(key: str, name: str, known: Collection[str], what: str) -> None:
    if name not in known:
        listing = f" Use one of {', '.join(known)}." if 0 < len(known) < 30 else " See docs/playbooks.md."
        raise _MistakeError(key, f'"{name}" is not {what}.{did_you_mean(name, list(known)) or listing}')
