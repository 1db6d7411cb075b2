"""One training run, from checked rows to a chosen model and the report on it."""

import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from lexsmith.core.task import texts_of
from lexsmith.evaluation.bootstrap import estimate
from lexsmith.evaluation.measuring import Entrant, majority_entrant, measure, timed
from lexsmith.evaluation.metrics import count
from lexsmith.evaluation.report import Report, Spread, Training, Tried
from lexsmith.runtime.model import SavedModel
from lexsmith.tables.examples import Truth
from lexsmith.training.architectures import Architectures
from lexsmith.training.candidates import Candidate
from lexsmith.training.selection import Selection
from lexsmith.training.settings import Settings
from lexsmith.training.training_data import TrainingData
from lexsmith.training.validation import plan_validation

_TEXTS_TIMED = 100

Figures = dict[str, dict[str, float]]
"""By head and measure."""


@dataclass(frozen=True)
class TrainingRun:
    data: TrainingData
    settings: Settings
    selection: Selection
    chosen: Candidate
    baseline: Candidate
    figures_by_seed: list[Figures]
    started: float


def run_selection(data: TrainingData, settings: Settings, checkpoints: Path, started: float) -> TrainingRun:
    """With several runs, each has the next seed and the same splits. The first is the one to save."""
    validation = plan_validation(data.train, data.dev, data.task, settings.seed, can_refit=settings.is_linear)
    texts = texts_of([*data.train, *data.pool])

    def selection_for(seed: int) -> Selection:
        architectures = Architectures(data.task, texts, replace(settings, seed=seed), checkpoints)
        return Selection(architectures, validation, data.train, data.pool)

    selection = selection_for(settings.seed)
    chosen = selection.choose()
    figures = [_figures(chosen)]
    figures += [_figures(selection_for(settings.seed + run).choose()) for run in range(1, settings.runs)]
    baseline = Candidate("the TF-IDF baseline", selection.architectures.baseline(), validation)
    return TrainingRun(data, settings, selection, chosen, baseline, figures, started)


def report_on(run: TrainingRun, model: SavedModel, name: str) -> Report:
    validation = run.chosen.validation
    speed = timed(model, [example.text for example in validation.examples[:_TEXTS_TIMED]])[1]
    entrants = [
        Entrant(name, run.chosen.held_out, size_bytes=model.size_bytes, texts_per_second=speed),
        Entrant("TF-IDF", run.baseline.held_out, is_baseline=True),
        majority_entrant(model.task, model.manifest.label_counts, len(validation.examples)),
    ]
    tried = [
        Tried(
            candidate.name,
            estimate(candidate.macro_f1),
            candidate.merit,
            candidate.size_bytes,
            candidate is run.chosen,
        )
        for candidate in run.selection.tried
    ]
    training = Training(
        tried,
        time.monotonic() - run.started,
        _peak_memory(),
        dict(model.manifest.rows_by_origin),
        run.chosen.fitted(run.chosen.final).details,
        run.settings.runs,
        _spreads(run.figures_by_seed),
    )
    # The folder is passed around, so its report names rows by number and quotes none.
    report = measure(
        entrants, validation.examples, f"{validation.method} ({run.data.name})", _notes(run), quote=False
    )
    return replace(report, training=training)


def _notes(run: TrainingRun) -> list[str]:
    notes = run.data.notes + run.selection.notes
    for candidate in (run.chosen, run.baseline):
        if rows := candidate.fitted(candidate.final).details.get("rows_sampled"):
            notes.append(f"To stay within memory, {candidate.name} was fitted to a sample of {rows:,} rows.")
    if run.chosen.agreement.weight:
        notes.append(
            "The heads are made to agree, by the pairs of labels seen in training, as validation gained."
        )
    if len(run.selection.tried) > 1 or not run.settings.is_linear:
        notes.append(
            "These rows also guided the choice of model, so the scores may be a little high. "
            "For a final figure, run lexsmith evaluate on rows kept apart."
        )
    return notes


def _figures(candidate: Candidate) -> Figures:
    def of_head(name: str, truth: Truth) -> dict[str, float]:
        counts = count(truth.present[truth.known], candidate.held_out[name].chosen[truth.known])
        averages = {"micro": counts.micro(), "macro": counts.macro()}
        return {
            f"{kind} {name}": float(value)
            for kind, each in averages.items()
            for name, value in vars(each).items()
        }

    return {name: of_head(name, truth) for name, truth in candidate.validation.truths().items()}


def _spreads(runs: list[Figures]) -> dict[str, dict[str, Spread]]:
    def spread(values: list[float]) -> Spread:
        return Spread(float(np.mean(values)), 2 * float(np.std(values, ddof=1)))

    heads = runs[0] if len(runs) > 1 else {}
    return {head: {name: spread([run[head][name] for run in runs]) for name in heads[head]} for head in heads}


def _peak_memory() -> int | None:
    if sys.platform == "win32":
        return None
    import resource

    # Linux counts in kibibytes, macOS in bytes.
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
