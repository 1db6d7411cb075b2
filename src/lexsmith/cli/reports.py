"""A classifier's report in the terminal."""

from dataclasses import asdict

from rich import box
from rich.table import Table

from lexsmith.cli.options import console, print_json
from lexsmith.core.printable import printable
from lexsmith.evaluation import tabulating
from lexsmith.evaluation.report import Report

_MISTAKES_SHOWN = 5


def print_report(report: Report, as_json: bool) -> None:
    if as_json:
        print_json(asdict(report))
        return
    terminal = console()
    terminal.print(printable(tabulating.introduction(report)))
    if report.training:
        print_grid(tabulating.tried(report.training))
    for head in report.models[0].heads:
        terminal.print()
        terminal.rule(printable(f"Column “{head}”"), align="left", style="dim")
        print_grid(tabulating.overview(report, head))
        print_grid(tabulating.comparisons(report, head))
        scores = report.models[0].heads[head]
        print_grid(tabulating.by_label(scores))
        print_grid(tabulating.confusion(scores))
        print_grid(tabulating.at_precision(scores))
        doubted = tabulating.label_errors(report, head, _MISTAKES_SHOWN)
        print_grid(doubted if doubted.rows else tabulating.mistakes(scores, _MISTAKES_SHOWN))
    print_grid(tabulating.costs(report))
    if report.training:
        print_grid(tabulating.spreads(report.training))
        print_grid(tabulating.effort(report.training))
    for note in report.notes:
        terminal.print(f"\nNote: {printable(note)}")


def print_grid(grid: tabulating.Grid) -> None:
    if not grid.rows:
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, name in enumerate(grid.header):
        table.add_column(
            printable(name), justify="left" if index < grid.text_columns else "right", overflow="fold"
        )
    for row in grid.rows:
        table.add_row(*map(printable, row))
    console().print(f"\n{printable(grid.title)}", style="bold")
    console().print(table)
