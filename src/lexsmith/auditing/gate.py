"""`--fail-under`: whether a report passes, and one line that says why."""

from collections.abc import Collection
from typing import Any

from lexsmith.auditing.findings import gap_sentence, points
from lexsmith.auditing.gaps import is_bias
from lexsmith.auditing.report import Report


def judge(report: Report, bar: float, least_cases: int) -> dict[str, Any]:
    """An axis with fewer than `least_cases` cases is untested."""
    tested = {axis: scores for axis, scores in report["axes"].items() if scores["cases"] >= least_cases}
    untested = [
        *(axis for axis in report["axes"] if axis not in tested),
        *report["coverage"].get("untested_axes", ()),
    ]
    failures = [
        f"{axis}: {gap_sentence(scores['gap'])}" for axis, scores in tested.items() if _is_biased(scores)
    ]
    low = {
        axis: scores["lss"]
        for axis, scores in tested.items()
        if scores["lss"] is not None and scores["lss"] < bar
    }
    if low:
        failures.append(
            f"LSS is under {bar:g} on {', '.join(f'{axis} ({lss:.3f})' for axis, lss in low.items())}."
        )
    if report["coverage"].get("all_seen"):
        failures.append("The model was trained on every one of these rows. Audit it on others.")
    if not tested:
        failures.append(f"Nothing could be tested: an axis needs {least_cases} or more cases to compare.")
    elif unscored := [axis for axis, scores in tested.items() if scores["lss"] is None]:
        where = "" if len(unscored) == len(tested) else f" on {', '.join(unscored)}"
        failures.append(f"There is no LSS{where}: F1 needs labels, and some of them positive.")
    if failures:
        line = f"Failed. {' '.join(failures)}"
    else:
        line = (
            f"Passed on {len(tested)} {'axis' if len(tested) == 1 else 'axes'}: "
            f"LSS is at least {bar:g} on each, and no material bias was confirmed. "
            f"{_missable(tested.values())}"
        )
    return {
        "bar": bar,
        "passed": not failures,
        "failures": failures,
        "untested": untested,
        "verdict": line + (f" Untested: {', '.join(untested)}." if untested else ""),
    }


def _is_biased(scores: dict[str, Any]) -> bool:
    """A pair of axes that only repeats the bias of one of them is not named again."""
    return is_bias(scores["gap"]) and scores["verdict"] != "inherited"


def _missable(axes: Collection[dict[str, Any]]) -> str:
    stated = [scores for scores in axes if scores.get("stated")] or axes
    usual = points(max(scores["could_miss"] for scores in stated))
    widest = points(max(scores.get("could_miss_unstated", scores["could_miss"]) for scores in axes))
    aside = f" ({widest} for an identity that the texts do not state)" * (widest != usual)
    return f"A gap of under {usual} could have been missed{aside}."
