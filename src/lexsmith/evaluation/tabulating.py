"""A report's tables as cells of text, which the terminal, the page and the card lay out each in its way."""

from dataclasses import dataclass

from lexsmith.evaluation.bootstrap import Estimate
from lexsmith.evaluation.report import HeadReport, Report, Training

_CONFUSIONS_LISTED = 12
_LABELS_IN_MATRIX = 12


@dataclass(frozen=True)
class Grid:
    title: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int = 1
    """How many columns, from the left, hold words rather than numbers."""


def interval(estimate: Estimate, sign: str = "") -> str:
    dash = " to " if sign else "–"
    return f"{estimate.value:{sign}.3f} ({estimate.low:{sign}.2f}{dash}{estimate.high:{sign}.2f})"


def megabytes(size: int) -> str:
    return f"{size / 1e6:.1f} MB"


def introduction(report: Report) -> str:
    if not report.rows:
        return "Nothing was measured, as no row had a label."
    groups = f" in {report.groups:,} groups" if report.groups < report.rows * 0.9 else ""
    return f"Measured on {report.measured_on}: {report.rows:,} rows{groups}. Brackets hold 95% intervals."


def overview(report: Report, head: str) -> Grid:
    positive = report.models[0].heads[head].positive
    rows = []
    for model in report.models:
        scores = model.heads[head]
        third = scores.labels[positive].f1 if positive else scores.micro.f1
        name = model.name + " (baseline)" * model.is_baseline
        rows.append([name, *map(interval, (scores.accuracy, scores.macro.f1, third))])
    return Grid(
        "Scores", ["model", "accuracy", "macro F1", f"F1 of {positive}" if positive else "micro F1"], rows
    )


def comparisons(report: Report, head: str) -> Grid:
    rows = [
        [each.other, each.verdict, interval(each.difference, "+"), f"{each.p_value:.3f}"]
        for each in report.comparisons
        if each.head == head
    ]
    return Grid(
        f"Paired comparison of {report.models[0].name}", ["with", "result", "lead in macro F1", "p"], rows, 2
    )


def by_label(scores: HeadReport) -> Grid:
    present = {label: each for label, each in scores.labels.items() if each.support}
    named = [*present.items(), ("micro average", scores.micro), ("macro average", scores.macro)]
    rows = [[name, *map(interval, (m.precision, m.recall, m.f1)), f"{m.support:,}"] for name, m in named]
    return Grid("By label", ["label", "precision", "recall", "F1", "rows"], rows)


def confusion(scores: HeadReport) -> Grid:
    labels, matrix = list(scores.labels), scores.confusion
    rows = [[label, *(f"{count:,}" for count in row)] for label, row in zip(labels, matrix, strict=True)]
    if scores.multi_label:
        return Grid(
            "Confusion by label", ["label", "found", "false alarms", "missed", "rightly absent"], rows
        )
    if len(labels) <= _LABELS_IN_MATRIX:
        return Grid("Confusion matrix", ["actual ↓ predicted →", *labels], rows)
    cells = [(n, i, j) for i, row in enumerate(matrix) for j, n in enumerate(row) if n and i != j]
    commonest = [
        [labels[i], labels[j], f"{n:,}"] for n, i, j in sorted(cells, reverse=True)[:_CONFUSIONS_LISTED]
    ]
    return Grid("Commonest confusions", ["actual", "predicted", "rows"], commonest, 2)


def mistakes(scores: HeadReport, most: int | None = None) -> Grid:
    quoted = any(mistake.text for mistake in scores.mistakes)
    rows = [
        [
            str(mistake.row),
            *[" ".join((mistake.text or "").split())] * quoted,
            "; ".join(mistake.actual) or "none",
            "; ".join(mistake.predicted) or "none",
            f"{mistake.confidence:.2f}",
        ]
        for mistake in scores.mistakes[:most]
    ]
    header = ["row", *["text"] * quoted, "label", "predicted", "confidence"]
    return Grid("Most confident mistakes", header, rows, len(header) - 1)


def at_precision(scores: HeadReport) -> Grid:
    rows = [
        [
            f"{each.asked:g}",
            f"{each.answered:.0%}",
            "not supported" if each.right is None else f"{each.right:.1%}",
        ]
        for each in scores.at_precision
    ]
    return Grid(
        "When it answers only at a given precision", ["precision", "rows answered", "answers right"], rows
    )


def label_errors(report: Report, head: str, most: int | None = None) -> Grid:
    own = [each for each in report.label_errors if each.head == head]
    rows = [
        [str(e.row), "; ".join(e.labels) or "none", "; ".join(e.suggested) or "none", f"{e.doubt:.2f}"]
        for e in own[:most]
    ]
    title = "Likely label errors" + f": the first {len(rows)} of {len(own):,}" * (len(rows) < len(own))
    return Grid(title, ["row", "label", "suggested", "doubt"], rows, 3)


def costs(report: Report) -> Grid:
    rows = [
        [
            model.name,
            megabytes(model.size_bytes) if model.size_bytes else "",
            f"{model.texts_per_second:,.1f}",
        ]
        for model in report.models
        if model.texts_per_second
    ]
    return Grid("Size and speed", ["model", "folder", "texts per second"], rows)


def tried(training: Training) -> Grid:
    rows = [
        ["saved" * t.chosen, t.name, interval(t.macro_f1), f"{t.expected_f1:.3f}", megabytes(t.size_bytes)]
        for t in training.tried
    ]
    return Grid(
        f"Models tried, in {training.seconds:,.0f} s",
        ["", "model", "macro F1", "expected", "weights"],
        rows,
        2,
    )


def effort(training: Training) -> Grid:
    details, rows = training.details, []
    if training.peak_memory_bytes:
        rows.append(["peak memory", f"{training.peak_memory_bytes / 1e9:.1f} GB"])
    if "epochs" in details:
        share = details["trained_parameters"] / details["parameters"]
        rows += [
            ["epochs", f"{details['epochs']:.3g} (best: {details['best_epoch']:.3g})"],
            ["seconds per epoch", f"{details['seconds_per_epoch']:,.1f}"],
            ["parameters", f"{details['parameters']:,}"],
            ["trained parameters", f"{details['trained_parameters']:,} ({share:.2%})"],
        ]
    rows += [[f"{origin} rows", f"{count:,}"] for origin, count in training.rows_by_origin.items()]
    return Grid("Training", ["", "value"], rows)


def spreads(training: Training) -> Grid:
    heads = training.spreads.values()
    rows = [
        [name, *(f"{head[name].mean:.3f} ± {head[name].two_deviations:.3f}" for head in heads)]
        for name in next(iter(heads), ())
    ]
    return Grid(f"Mean and two standard deviations of {training.runs} runs", ["", *training.spreads], rows)
