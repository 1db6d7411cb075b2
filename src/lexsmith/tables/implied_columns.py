"""Columns that a format implies: those of CAIL2018 and TWLJP cases, and of Label Studio's JSON export."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from lexsmith.tables.table import Table, cell_text

CHARGE, ARTICLE, LAW = "charge", "article", "law"

_BRACKETS = re.compile(r"[\[\]]")


def with_case_columns(table: Table) -> Table:
    """If the rows are cases, `text`, `charge`, `article` and `law` can be asked for as columns."""
    if "fact" not in table.columns:
        return table
    derived = {"text": table.columns["fact"]}
    metas = [meta if isinstance(meta, dict) else {} for meta in table.columns.get("meta", [])]
    columns: dict[str, Sequence[Any]] = {
        CHARGE: [_charges(meta.get("accusation")) for meta in metas],
        ARTICLE: [_each(meta.get("relevant_articles"), _article) for meta in metas],
        LAW: [_each(meta.get("relevant_articles"), _law) or None for meta in metas],
    }
    derived |= {name: cells for name, cells in columns.items() if any(cells)}
    return replace(table, derived=derived)


def case_heads(table: Table) -> list[str]:
    """In a spreadsheet of cases, they are columns like any other."""
    implied, written = (
        [name for name in (LAW, CHARGE, ARTICLE) if name in own] for own in (table.derived, table.columns)
    )
    return implied or written * ("fact" in table.columns)


def _charges(accusation: Any) -> str | list[str] | None:
    """CAIL lists charges, and brackets the alternatives in some names. TWLJP has a single one."""
    return _each(accusation, _charge) if isinstance(accusation, list) else _charge(accusation) or None


def _charge(name: Any) -> str:
    return _BRACKETS.sub("", cell_text(name))


def _article(cited: Any) -> str:
    """CAIL's are numbers of the Criminal Law; TWLJP's are pairs of law and article."""
    return "".join(map(cell_text, cited)) if isinstance(cited, list) else cell_text(cited)


def _law(cited: Any) -> str:
    return cell_text(cited[0]) if isinstance(cited, list) and cited else ""


def _each(values: Any, name: Callable[[Any], str]) -> list[str] | None:
    if values is None:
        return None
    return list(dict.fromkeys(filter(None, map(name, values if isinstance(values, list) else [values]))))


def with_task_columns(table: Table) -> Table:
    """If the rows are Label Studio's tasks, each field of their data and each set of choices is a column."""
    if not {"data", "annotations"} <= table.columns.keys():
        return table
    tasks = [
        (data if isinstance(data, dict) else {}) | _choices(annotations)
        for data, annotations in zip(table.columns["data"], table.columns["annotations"], strict=True)
    ]
    names = dict.fromkeys(name for task in tasks for name in task)
    return replace(table, derived={name: [task.get(name) for task in tasks] for name in names})


def _choices(annotations: Any) -> dict[str, Any]:
    """Where annotators differ, the commoner answer counts. On a tie, the label is unknown."""
    votes: dict[str, Counter[tuple[str, ...]]] = {}
    for annotation in _records(annotations):
        for result in () if annotation.get("was_cancelled") else _records(annotation.get("result")):
            value = result.get("value")
            if isinstance(value, dict) and isinstance(value.get("choices"), list):
                answer = tuple(sorted(map(cell_text, value["choices"])))
                votes.setdefault(str(result.get("from_name")), Counter())[answer] += 1
    ranked = {name: [*counts.most_common(2), ((), 0)] for name, counts in votes.items()}
    return {
        name: {"choices": list(top[0][0])} if top[0][1] > top[1][1] else None for name, top in ranked.items()
    }


def _records(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []
