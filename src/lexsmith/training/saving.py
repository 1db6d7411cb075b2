"""The last two steps of a run: export the chosen model, and report on it."""

import hashlib
import json
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from lexsmith.core.errors import InputError
from lexsmith.core.metrics import count
from lexsmith.core.progress import log
from lexsmith.core.task import Example
from lexsmith.evaluation.bootstrap import estimate
from lexsmith.evaluation.label_errors import LabelDoubt
from lexsmith.evaluation.measuring import Entrant, majority_entrant, measure, timed
from lexsmith.evaluation.rendering import report_card, report_html, report_json
from lexsmith.evaluation.report import ModelReport, Report, Spread, Training, Tried
from lexsmith.learners.candidates import Candidate
from lexsmith.runtime.familiarity import FAMILIAR, Familiarity
from lexsmith.runtime.manifest import BASELINE, FINGERPRINTS, Manifest, write_manifest
from lexsmith.runtime.model import REPORT, REPORT_PAGE, SavedModel
from lexsmith.runtime.names import nameless_fingerprints
from lexsmith.runtime.network import base_weights
from lexsmith.tables.checks import label_counts
from lexsmith.tables.examples import Truth
from lexsmith.training.reading import TrainingData
from lexsmith.training.selection import Selection
from lexsmith.training.settings import Settings

_TEXTS_TIMED = 100
_TEXTS_TRIED = 10_000

Figures = dict[str, dict[str, float]]
"""By head and measure."""


@dataclass(frozen=True)
class TrainingRun:
    data: TrainingData
    settings: Settings
    selection: Selection
    chosen: Candidate
    baseline: Candidate | None
    """There is none without labelled rows."""
    figures_by_seed: list[Figures]
    started: float
    label_errors: list[LabelDoubt]


def export(run: TrainingRun, folder: Path) -> None:
    log.info("Saving %s", run.chosen.name)
    folder.mkdir()
    if run.baseline and not run.settings.adapter_only:
        (folder / BASELINE).mkdir()
        _save_model(run.baseline, run, folder / BASELINE)
    roles = {"train": run.data.train, "dev": run.data.dev, "unlabeled": run.selection.pool}
    seen = {role: np.sort(nameless_fingerprints(e.text for e in rows)) for role, rows in roles.items()}
    np.savez(folder / FINGERPRINTS, allow_pickle=False, **seen)
    script = run.chosen.fitted(run.chosen.final).reader.windowing.script
    nameless = run.selection.architectures.names.without_doubtful()
    familiarity = Familiarity.of(
        nameless, [*run.data.train[:_TEXTS_TRIED], *run.data.pool[:_TEXTS_TRIED]], script
    )
    (folder / FAMILIAR).write_bytes(familiarity.to_bytes())
    _save_model(run.chosen, run, folder)


def report(run: TrainingRun, folder: Path) -> Report:
    """On the model that was exported to `folder`. It is written there too."""
    model, max_size = SavedModel(folder), run.settings.max_size
    measured = _measured(run, model)
    (folder / REPORT).write_bytes(report_json(measured).encode())
    (folder / REPORT_PAGE).write_bytes(report_html(measured).encode())
    (folder / "README.md").write_bytes(report_card(measured, model.manifest).encode())
    if max_size and model.size_bytes > max_size * 1e6:
        raise InputError(
            f"The model takes {model.size_bytes / 1e6:.1f} MB, more than --max-size {max_size:g}. "
            "Raise the limit, or choose a smaller --model."
        )
    return measured


def _save_model(candidate: Candidate, run: TrainingRun, folder: Path) -> None:
    data, fitted = run.data, candidate.fitted(candidate.final)
    base = base_weights(str(candidate.learner.base_model)) if run.settings.adapter_only else None
    fitted.export(folder, [example.text for example in data.train or data.pool], base)
    roles = {"train": data.train, "dev": data.dev, "unlabeled": data.pool}
    manifest = Manifest(
        data.task,
        candidate.rules,
        fitted.reader.windowing,
        architecture=candidate.name,
        base_model=candidate.learner.base_model,
        base_checksum=base.checksum if base else None,
        agreement=candidate.agreement,
        seed=run.settings.seed,
        text_column=data.columns.text,
        group_column=data.columns.group or None,
        label_counts={head.name: dict(label_counts(data.train, head)) for head in data.task.heads},
        rows_by_origin=dict(candidate.origins),
        data_hashes={role: _digest(rows) for role, rows in roles.items() if rows},
    )
    write_manifest(manifest, folder)


def _digest(examples: Sequence[Example]) -> str:
    digest = hashlib.sha256()
    for example in examples:
        digest.update(json.dumps([example.text, example.labels]).encode())
    return digest.hexdigest()


def _measured(run: TrainingRun, model: SavedModel) -> Report:
    validation = run.chosen.validation
    speed = timed(model, [example.text for example in (validation.examples or run.data.pool)[:_TEXTS_TIMED]])[
        1
    ]
    entrants = [
        Entrant(
            model.folder.name,
            run.chosen.held_out if validation.examples else {},
            size_bytes=model.size_bytes,
            texts_per_second=speed,
            rules=model.rules,
        ),
    ]
    if run.baseline:
        entrants.append(Entrant("TF-IDF", run.baseline.held_out, is_baseline=True))
        entrants.append(majority_entrant(model.task, model.manifest.label_counts, len(validation.examples)))
    tried = [
        Tried(
            candidate.name,
            estimate(candidate.macro_f1),
            candidate.merit,
            candidate.size_bytes,
            candidate is run.chosen,
        )
        for candidate in run.selection.tried
        if validation.examples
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
    if not validation.examples:
        own = ModelReport(model.folder.name, False, model.size_bytes, speed, {})
        return Report(validation.method, 0, 0, _notes(run), [own], [], training=training)
    # The folder is passed around, so its report names rows by number, quotes none, and names no file.
    measured = measure(entrants, validation.examples, validation.method, _notes(run), quote=False)
    return replace(measured, training=training, label_errors=run.label_errors)


def _notes(run: TrainingRun) -> list[str]:
    notes = run.data.notes + run.selection.notes
    for candidate in filter(None, (run.chosen, run.baseline)):
        if rows := candidate.fitted(candidate.final).details.get("rows_sampled"):
            notes.append(f"To stay within memory, {candidate.name} was fitted to a sample of {rows:,} rows.")
    if run.chosen.agreement.weight:
        notes.append(
            "The heads are made to agree, by the pairs of labels seen in training, as validation gained."
        )
    if not run.chosen.validation.examples:
        notes.append(
            "The model has learnt only from the labels' descriptions and from unlabelled text. Its "
            "probabilities are not calibrated. To find out how good it is, label some rows and evaluate it."
        )
    elif len(run.selection.tried) > 1 or not run.settings.is_linear:
        notes.append(
            "These rows also guided the choice of model, so the scores may be a little high. "
            "For a final figure, evaluate the model on rows kept apart."
        )
    return notes


def figures_of(candidate: Candidate) -> Figures:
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
