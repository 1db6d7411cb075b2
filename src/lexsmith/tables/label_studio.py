"""Label Studio's full JSON export, where each task holds its `data` and its `annotations`."""

from collections import Counter
from dataclasses import replace
from typing import Any

from lexsmith.tables.table import Table, cell_text


def with_task_columns(table: Table) -> Table:
    """Each field of the data, and each set of choices, can be asked for as a column."""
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
