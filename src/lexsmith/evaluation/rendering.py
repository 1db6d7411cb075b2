"""A report as JSON, as a page and as a model card."""

import json
import re
from dataclasses import asdict

from markupsafe import Markup
from matplotlib.figure import Figure

from lexsmith.evaluation import tabulating
from lexsmith.evaluation.page import render_page
from lexsmith.evaluation.plots import COLOURS, to_svg
from lexsmith.evaluation.report import Report
from lexsmith.runtime.manifest import Manifest

_MARKDOWN_SYNTAX = re.compile(r"([\\`*\[\]<>|&]|\b_|_\b)")
_PANELS = (
    ("roc", "ROC", "false positive rate", "true positive rate", "area", "lower right"),
    ("precision_recall", "Precision and recall", "recall", "precision", "average", "lower left"),
    ("calibration", "Calibration", "stated probability", "observed share", "error", "upper left"),
)


def report_json(report: Report) -> str:
    return json.dumps(asdict(report), ensure_ascii=False, allow_nan=False) + "\n"


def report_html(report: Report) -> str:
    plots = {head: _curves_plot(report, head) for head in report.models[0].heads}
    return render_page("lexsmith.evaluation", "report.html", report=report, tables=tabulating, plots=plots)


def report_card(report: Report, manifest: Manifest) -> str:
    rows = ", ".join(f"{count:,} {origin}" for origin, count in manifest.rows_by_origin.items())
    base = f", on the base of {manifest.base_model}" if manifest.base_model else ""
    parts = [
        f"# {_literal(report.models[0].name)}",
        _literal(f"A text classifier trained with lexsmith: {manifest.architecture}{base}."),
        f"Training rows: {rows}. Seed: {manifest.seed}.",
        "    lexsmith predict PATH_TO_THIS_FOLDER texts.csv --out predictions.xlsx",
        _literal(tabulating.introduction(report)),
    ]
    for name, scores in report.models[0].heads.items():
        parts += [f"## {_literal(name)}", _markdown(tabulating.overview(report, name))]
        grids = (tabulating.by_label(scores), tabulating.at_precision(scores))
        parts += [_markdown(grid) for grid in grids if grid.rows]
    limits = [
        *report.notes,
        "The scores hold for text like the training data. The model is an aid, not legal advice.",
        "This folder holds no training row and no list of their words. Words that look like people's names "
        "were not learnt. Its weights still show which other words and pairs of words occurred.",
    ]
    parts += ["## Limits", "\n".join(f"- {_literal(limit)}" for limit in limits)]
    return "\n\n".join(parts) + "\n"


def _literal(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\1", text)


def _markdown(grid: tabulating.Grid) -> str:
    header, *rows = ["| " + " | ".join(map(_literal, row)) + " |" for row in (grid.header, *grid.rows)]
    return "\n".join([header, "|" + "---|" * len(grid.header), *rows])


def _curves_plot(report: Report, head: str) -> Markup | None:
    drawn = [(model.name, curves) for model in report.models if (curves := model.heads[head].curves)]
    if not drawn:
        return None
    figure = Figure(figsize=(12, 3.8), layout="constrained")
    for axes, (kind, title, across, up, summary, corner) in zip(figure.subplots(1, 3), _PANELS, strict=True):
        if kind != "precision_recall":
            axes.plot([0, 1], [0, 1], color="#c5ccd6", linewidth=1, linestyle=":")
        for index, (name, curves) in enumerate(drawn):
            curve = getattr(curves, kind)
            axes.plot(
                curve.x,
                curve.y,
                color=COLOURS[index % len(COLOURS)],
                linestyle=("-", "--", "-.")[index % 3],
                marker="o" if kind == "calibration" else "",
                markersize=4,
                label=f" {name[-24:]}: {summary} {curve.summary:.3f}",
            )
        axes.set(title=title, xlabel=across, ylabel=up, xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
        axes.legend(loc=corner, frameon=False, fontsize=9)
    return to_svg(figure)
