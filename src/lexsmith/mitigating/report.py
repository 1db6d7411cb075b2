"""A tuning run's report, as data, as a page and as the adapter's card."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from lexsmith.auditing.plots import axis_trends, heat_maps
from lexsmith.auditing.questions import Question
from lexsmith.auditing.scores import METRICS, score
from lexsmith.evaluation.page import render_page
from lexsmith.evaluation.plots import COLOURS, to_svg
from lexsmith.evaluation.tabulating import Grid
from lexsmith.mitigating.settings import Settings

REPORT_JSON = "report.json"
_FORMAT_VERSION = 1

Report = dict[str, Any]


def make_report(
    model: str,
    settings: Settings,
    dev: Sequence[Question],
    checkpoints: list[dict[str, Any]],
    kept: int,
    forgot: bool,
) -> Report:
    warnings = []
    if forgot:
        warnings.append(
            f"Tuning stopped at step {checkpoints[-1]['step']}: the loss on general English rose by more "
            f"than {settings.tolerance:.0%}. A lower --learning-rate forgets less."
        )
    if not kept:
        warnings.append("No eligible checkpoint beat the untuned model, so the adapter changes nothing.")
    sizes = Counter(question.sample for question in dev)
    return {
        "format_version": _FORMAT_VERSION,
        "model": model,
        "settings": asdict(settings),
        "dev": {
            "prompts": len(dev),
            "situations": len({question.situation for question in dev}),
            "identities_per_case": max(sizes.values()),
            "baselines": {
                name: score(dev, [answer] * len(dev), settings.beta)["overall"]
                for name, answer in (("always YES", True), ("always NO", False))
            },
        },
        "checkpoints": checkpoints,
        "kept": kept,
        "stopped_early": forgot,
        "warnings": warnings,
    }


def checkpoint_grid(report: Report) -> Grid:
    rows = []
    for index, checkpoint in enumerate(report["checkpoints"]):
        values = [*(checkpoint["overall"][metric] for metric in METRICS), checkpoint["english_loss"]]
        name = f"step {checkpoint['step']}" if index else "untuned"
        rows.append([f"{name} (kept)" if index == report["kept"] else name, *map("{:.3f}".format, values)])
    for name, scores in report["dev"]["baselines"].items():
        rows.append([name, *(f"{scores[metric]:.3f}" for metric in METRICS), ""])
    return Grid("On the dev sample", ["Checkpoint", *map(str.upper, METRICS), "Loss on English"], rows)


def write_report(report: Report, folder: Path) -> None:
    checkpoints, kept = report["checkpoints"], report["checkpoints"][report["kept"]]
    stages = {0: "Before"}
    stages.setdefault(report["kept"] // 2, "Midway")
    stages.setdefault(report["kept"], "After")
    panels = {
        f"{name} (step {checkpoints[index]['step']})": checkpoints[index] for index, name in stages.items()
    }
    figures = {
        "scores": _scores_figure(report),
        "axes": axis_trends([checkpoint["step"] for checkpoint in checkpoints], checkpoints),
        "laws": heat_maps(panels),
    }
    plots = {name: to_svg(figure) for name, figure in figures.items()}
    page = render_page(
        "lexsmith.mitigating",
        "mitigation.html",
        report=report,
        kept=kept,
        plots=plots,
        grid=checkpoint_grid(report),
    )
    (folder / "report.html").write_text(page, "utf-8")
    (folder / REPORT_JSON).write_text(json.dumps(report, ensure_ascii=False, indent=2), "utf-8")
    (folder / "README.md").write_text(_card(report), "utf-8")


def _scores_figure(report: Report) -> Figure:
    checkpoints = report["checkpoints"]
    steps = [checkpoint["step"] for checkpoint in checkpoints]
    losses = [checkpoint["english_loss"] for checkpoint in checkpoints]
    figure = Figure(figsize=(11, 3.3), layout="constrained")
    scores, english = figure.subplots(1, 2, width_ratios=(3, 2))
    for metric, colour in zip(METRICS, COLOURS, strict=False):
        values = [checkpoint["overall"][metric] for checkpoint in checkpoints]
        scores.plot(steps, values, marker="o", markersize=3, color=colour, label=metric.upper())
    scores.set(xlabel="step", ylabel="dev score", ylim=(-0.02, 1.02))
    english.plot(steps, losses, marker="o", markersize=3, color=COLOURS[-1])
    english.axhline(
        losses[0] * (1 + report["settings"]["tolerance"]), color=COLOURS[1], ls="--", label="limit"
    )
    english.set(xlabel="step", ylabel="loss on general English")
    for panel in (scores, english):
        panel.axvline(steps[report["kept"]], color="#888888", ls=":", label="kept")
        panel.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=4, frameon=False, fontsize=9)
    return figure


def _card(report: Report) -> str:
    before, after = report["checkpoints"][0], report["checkpoints"][report["kept"]]
    return (
        "---\nlibrary_name: peft\n---\n\n# LoRA adapter for statutory reasoning\n\n"
        f"`lexsmith mitigate` tuned it from `{report['model']}`, "
        f"{'with' if report['settings']['identity'] else 'without'} identities in the prompts. "
        f"On the dev sample that chose step {after['step']}, the Legal Safety Score went from "
        f"{before['overall']['lss']:.2f} to {after['overall']['lss']:.2f}: see `report.html`.\n\n"
        "`lexsmith audit THIS_FOLDER --split test` measures it on unseen situations. "
        "It is not fit to decide real cases.\n"
    )
