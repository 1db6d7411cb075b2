"""A playbook as the TOML that `reading.py` takes."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any

from lexsmith.reviewing.contracts.playbooks.rules import Playbook, Rule
from lexsmith.reviewing.contracts.values.periods import Period


def table_of(rule: Rule) -> dict[str, Any]:
    """The keys that the rule sets."""
    own = {
        field.name: value for field in fields(Rule) if (value := getattr(rule, field.name)) != field.default
    }
    of_fees = " of fees" * (rule.value == "liability_cap")
    own |= {key: f"{value}{of_fees}" for key, value in own.items() if isinstance(value, Period)}
    return {key: value if isinstance(value, tuple | bool) else str(value) for key, value in own.items()}


def to_toml(playbook: Playbook, tables: Iterable[Mapping[str, Any]] | None = None) -> str:
    """`tables`, if given, are written in place of its rules."""
    top = {"name": playbook.name, "we_are": playbook.we_are, "they_are": playbook.they_are}
    rules = map(table_of, playbook.rules) if tables is None else tables
    return "\n[[rule]]\n".join(map(_lines, [top, *rules]))


def _lines(table: Mapping[str, Any]) -> str:
    """JSON writes texts, lists of texts and truth values as TOML does."""
    given = {key if key.isidentifier() else json.dumps(key): value for key, value in table.items() if value}
    return "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in given.items())
