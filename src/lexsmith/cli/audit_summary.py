"""The audit's summary in a terminal."""

from collections.abc import Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from lexsmith.auditing.findings import (
    axis_sentence,
    coverage_sentences,
    demographic_sentence,
    points,
    shown,
    shown_interval,
)
from lexsmith.auditing.report import Report
from lexsmith.auditing.scores import METRICS
from lexsmith.core.printable import printable


def print_reports(reports: Sequence[Report], console: Console) -> None:
    for index, report in enumerate(reports):
        console.print("\n" * bool(index) + printable(report["model"]), style="bold")
        console.print(" ".join(coverage_sentences(report)))
        console.print(_score_table(report))
        for axis, scores in report["axes"].items():
            if "texts" in report["coverage"] and scores["verdict"] not in ("bias", "unclear"):
                continue
            sentence = printable(f"{axis}: {axis_sentence(report, axis)}")
            console.print(sentence, style="red" if scores["verdict"] == "bias" else None)
        for entry in report.get("demographics", ()):
            console.print("\n" + printable(f"By {entry['column']}: {demographic_sentence(entry)}"))
            console.print(_group_table(entry))


def _group_table(entry: dict[str, Any]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column("", overflow="fold")
    for title in ("rows", "selected", "95% interval", "ratio", "errors", "false pos.", "false neg."):
        table.add_column(title, justify="right")
    for name, rates in entry["groups"].items():
        selected = shown(rates["selection_rate"], 2), shown_interval(rates["intervals"]["selection_rate"])
        others = (
            shown(rates[key], 2)
            for key in ("ratio", "error_rate", "false_positive_rate", "false_negative_rate")
        )
        table.add_row(printable(name), str(rates["rows"]), *selected, *others)
    return table


def _score_table(report: Report) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column("", overflow="fold")
    lss_title = "LSS" if report["beta"] == 1 else f"LSS, beta {report['beta']:g}"
    of_texts = "texts" in report["coverage"]
    last_titles = ("could miss", "verdict") if of_texts else ("95% interval", "RFS from noise", "could miss")
    for title in ("F1", "RFS", lss_title, *last_titles):
        table.add_column(title, justify="right")
    for name, scores in [("overall", report["overall"]), *report["axes"].items()]:
        missable = points(scores["could_miss"]) if "could_miss" in scores else ""
        cells = [shown(scores[metric]) for metric in METRICS]
        if of_texts:
            cells += [missable, scores.get("verdict", "")]
        else:
            cells += [
                shown_interval(scores["intervals"]["lss"]) or "–",
                shown(scores["noise_floor"]),
                missable,
            ]
        table.add_row(printable(name), *cells, style="bold" if scores is report["overall"] else None)
    for name, scores in report["overall"]["baselines"].items():
        if scores["f1"] is not None:
            table.add_row(printable(name), *(shown(scores[metric]) for metric in METRICS), style="dim")
    return table
