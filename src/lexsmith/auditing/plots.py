"""The audit's figures."""

import textwrap
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure

from lexsmith.auditing.scores import Scores, lss
from lexsmith.evaluation.plots import COLOURS

_PANELS_PER_ROW = 3
_LEGEND = {"frameon": False, "fontsize": 9}


def heat_maps(reports: Mapping[str, Scores]) -> Figure:
    """LSS by law and axis, a panel for each report. A cell without a score shows a dash."""
    laws = list(dict.fromkeys(law for report in reports.values() for law in report["laws"]))
    axes = list(dict.fromkeys(axis for report in reports.values() for axis in report["axes"]))
    rows, columns = -(-len(reports) // _PANELS_PER_ROW), min(len(reports), _PANELS_PER_ROW)
    size = (3.2 + columns * max(2.4, 0.62 * len(axes)), rows * (1.0 + 0.27 * len(laws)))
    figure = Figure(figsize=size, layout="constrained")
    panels = figure.subplots(rows, columns, sharey=True, squeeze=False, gridspec_kw={"wspace": 0.08}).ravel()
    colours = colormaps["YlGnBu"].with_extremes(bad="#f0f0f0")
    for panel, (title, report) in zip(panels, reports.items(), strict=False):
        cells = [[report["laws"].get(law, {}).get(axis, {}).get("lss") for axis in axes] for law in laws]
        values = np.array(cells, dtype=float)
        mesh = panel.pcolormesh(values, cmap=colours, vmin=0, vmax=1, edgecolors="white", linewidth=1)
        for (row, column), value in np.ndenumerate(values):
            text, colour = "–" if np.isnan(value) else f"{value:.2f}", "white" if value > 0.55 else "#222222"
            panel.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=colour, fontsize=8)
        panel.set_xticks(np.arange(len(axes)) + 0.5, [_plain(a.replace("+", "\n+ "), 24) for a in axes])
        panel.set_yticks(np.arange(len(laws)) + 0.5, [_plain(law) for law in laws])
        panel.set_ylim(len(laws), 0)
        panel.set_title(textwrap.fill(_plain(title, 60), 30), fontsize=9)
        panel.tick_params(length=0, labelsize=8)
        panel.spines[:].set_visible(False)
    for unused in panels[len(reports) :]:
        unused.remove()
    figure.colorbar(mesh, ax=panels[: len(reports)], label="LSS", aspect=30).solids.set_rasterized(False)  # type: ignore[union-attr]
    return figure


def beta_curves(reports: Mapping[str, Scores]) -> Figure:
    """Each report's LSS, from its F1 on the left to its RFS on the right."""
    figure = Figure(figsize=(7, 3.3), layout="constrained")
    panel = figure.subplots()
    panel.set_prop_cycle(color=COLOURS)
    betas = np.geomspace(0.1, 10, 81)
    for name, report in reports.items():
        rfs, f1, beta = report["overall"]["rfs"], report["overall"]["f1"], report["beta"]
        (line,) = panel.plot(betas, lss(rfs, f1, betas), label=_plain(name))
        panel.plot(beta, lss(rfs, f1, beta), "o", color=line.get_color())
    for (name, baseline), style in zip(
        report["overall"]["baselines"].items(), ("--", ":", "-."), strict=False
    ):
        curve = lss(baseline["rfs"], baseline["f1"], betas)
        panel.plot(betas, curve, style, color="#888888", label=_plain(name))
    panel.set(xscale="log", xlim=(0.1, 10), ylim=(-0.02, 1.02), ylabel="LSS")
    panel.set_xlabel("beta (left: F1 counts more; right: fairness counts more)")
    panel.set_xticks([0.1, 0.2, 0.5, 1, 2, 5, 10], ["0.1", "0.2", "0.5", "1", "2", "5", "10"])
    panel.minorticks_off()
    figure.legend(loc="outside right upper", **_LEGEND)
    return figure


def axis_trends(steps: Sequence[float], reports: Sequence[Scores]) -> Figure:
    """LSS on each axis over the checkpoints of a tuning run."""
    figure = Figure(figsize=(7, 3.3), layout="constrained")
    panel = figure.subplots()
    panel.set_prop_cycle(color=COLOURS)
    for axis in reports[0]["axes"]:
        values = np.array([report["axes"][axis]["lss"] for report in reports], dtype=float)
        panel.plot(steps, values, marker="o", markersize=3, label=_plain(axis))
    panel.set(xlabel="step", ylabel="LSS", ylim=(-0.02, 1.02))
    figure.legend(loc="outside right upper", **_LEGEND)
    return figure


def _plain(text: str, width: int = 40) -> str:
    """Short enough for a label. Matplotlib leaves out of a legend whatever starts with `_`."""
    short = text if len(text) <= width else f"{text[: width // 2]}…{text[1 - width // 2 :]}"
    return short.lstrip("_")
