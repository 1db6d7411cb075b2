"""The audit's summary in a terminal."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from lexsmith.auditing.findings import axis_sentence, coverage_sentences, shown
from lexsmith.auditing.report import Report
from lexsmith.auditing.scores import METRICS
from lexsmith.core.printable import printable


def print_reports(reports: Sequence[Report], console: Console) -> None:
    for index, report in enumerate(reports):
        console.print("\n" * bool(index) + printable(report["model"]), style="bold")
        console.print(" ".join(coverage_sentences(report)))
        console.print(_score_table(report))
        for axis, scores in report["axes"].items():
            sentence = printable(f"{axis}: {axis_sentence(report, axis)}")
            console.print(sentence, style="red" if scores["verdict"] == "bias" else None)


def _score_table(report: Report) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column("", overflow="fold")
    lss_title = "LSS" if report["beta"] == 1 else f"LSS, beta {report['beta']:g}"
    for title in ("F1", "RFS", lss_title, "95% interval", "RFS from noise"):
        table.add_column(title, justify="right")
    for name, scores in [("overall", report["overall"]), *report["axes"].items()]:
        bounds = scores["intervals"]["lss"]
        interval = f"{bounds[0]:.2f} to {bounds[1]:.2f}" if bounds else "–"
        cells = [*(shown(scores[metric]) for metric in METRICS), interval, shown(scores["noise_floor"])]
        table.add_row(printable(name), *cells, style="bold" if scores is report["overall"] else None)
    for name, scores in report["overall"]["baselines"].items():
        if scores["f1"] is not None:
            table.add_row(printable(name), *(shown(scores[metric]) for metric in METRICS), style="dim")
    return table
