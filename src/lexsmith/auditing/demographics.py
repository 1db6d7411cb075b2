"""Outcomes and errors by the group that each row's person really belongs to."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from lexsmith.auditing.scores import number
from lexsmith.core.errors import InputError
from lexsmith.core.predictions import Flags, HeadPredictions
from lexsmith.core.task import Head
from lexsmith.tables.examples import Truth
from lexsmith.tables.labels import label_key

FOUR_FIFTHS = 0.8

_MOST_GROUPS = 100
_MOST_LABELS = 10
# The highest rate of a handful of people is mostly chance, and no yardstick for the others.
_FEW_ROWS = 10
_Z = 1.959964
_FAVOURABLE = re.compile(
    r"(?:approv|accept|grant|admit|hire|select|shortlist|eligible|advance|allow|interview)\w*"
)


def favourable_label(head: Head) -> str | None:
    """The outcome that people want, if its name tells."""
    return next((label for label in head.labels if _FAVOURABLE.fullmatch(label_key(label))), None)


def selected_label(head: Head, positive: str | None) -> str | None:
    named = (label for label in head.labels if positive and label_key(label) == label_key(positive))
    return next(named, None) or favourable_label(head) or head.positive


def outcomes_by_group(
    column: str, cells: Sequence[str], predicted: HeadPredictions, truth: Truth, positive: str | None
) -> list[dict[str, Any]]:
    """An entry for the selected label, or for each of the commonest where there is none."""
    spelling: dict[str, str] = {}
    groups = np.array([spelling.setdefault(label_key(cell), cell.strip()) for cell in cells], dtype=object)
    names = sorted(filter(None, spelling.values()))
    if not 2 <= len(names) <= _MOST_GROUPS:
        raise InputError(
            f'--demographics: the column "{column}" has {len(names):,} different values, and needs 2 to '
            f"{_MOST_GROUPS}. Put numbers such as ages into bands."
        )
    head = predicted.head
    label = selected_label(head, positive)
    commonest = np.argsort(-predicted.chosen.sum(axis=0), kind="stable")[:_MOST_LABELS]
    entries = []
    for index in [head.labels.index(label)] if label else commonest:
        chosen, present = predicted.chosen[:, index], truth.present[:, index]
        rates = {
            name: _rates(chosen[own], present[own], truth.known[own])
            for name in names
            for own in [groups == name]
        }
        highest = max(
            rates, key=lambda name: (rates[name]["rows"] >= _FEW_ROWS, rates[name]["selection_rate"])
        )
        for name, own in rates.items():
            own["ratio"], own["intervals"]["ratio"] = _ratio(own, rates[highest], name == highest)
        lowest = min(rates, key=lambda name: rates[name]["selection_rate"])
        entries.append(
            {
                "column": column,
                "head": head.name,
                "label": head.labels[index],
                "highest": highest,
                "lowest": lowest,
                "ratio": rates[lowest]["ratio"],
                "ratio_interval": rates[lowest]["intervals"]["ratio"],
                "groups": rates,
            }
        )
    return entries


def _rates(chosen: Flags, present: Flags, known: Flags) -> dict[str, Any]:
    events = {
        "selection_rate": chosen,
        "error_rate": (chosen != present)[known],
        "false_positive_rate": chosen[known & ~present],
        "false_negative_rate": ~chosen[known & present],
    }
    return {
        "rows": len(chosen),
        **{name: float(own.mean()) if len(own) else None for name, own in events.items()},
        "intervals": {name: _wilson(int(own.sum()), len(own)) for name, own in events.items()},
    }


def _wilson(hits: int, count: int) -> list[float] | None:
    from scipy.stats import binomtest

    return list(map(float, binomtest(hits, count).proportion_ci(method="wilson"))) if count else None


def _ratio(
    own: dict[str, Any], highest: dict[str, Any], is_highest: bool
) -> tuple[float | None, list[float] | None]:
    """With Katz's interval. Half a person is added to each count, so that a rate of 0 has one too."""
    if not highest["selection_rate"]:
        return None, None
    hits, rows = (
        np.array([[each["selection_rate"] * each["rows"], each["rows"]] for each in (own, highest)]).T + 0.5
    )
    centre, spread = (
        np.log(hits[0] / rows[0] / (hits[1] / rows[1])),
        _Z * np.sqrt((1 / hits - 1 / rows).sum()),
    )
    ratio = number(own["selection_rate"] / highest["selection_rate"])
    low = float(np.exp(centre - spread)) if ratio else 0.0
    return ratio, None if is_highest else [low, float(np.exp(centre + spread))]
