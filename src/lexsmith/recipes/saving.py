"""Write the model folder of a finished run."""

import json
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from lexsmith.core.atomic import writing
from lexsmith.core.errors import InputError
from lexsmith.core.progress import log
from lexsmith.core.task import Example
from lexsmith.data.checks import label_counts
from lexsmith.data.fingerprints import fingerprints
from lexsmith.evaluation.bootstrap import estimate
from lexsmith.evaluation.measuring import Entrant, majority_entrant, measure, timed
from lexsmith.evaluation.rendering import report_card, report_html, report_json
from lexsmith.evaluation.report import Report, Training, Tried
from lexsmith.recipes.candidates import Candidate
from lexsmith.recipes.selection import Selection
from lexsmith.recipes.training_data import TrainingData
from lexsmith.runtime.manifest import BASELINE, FINGERPRINTS, Manifest, checksum, write_manifest
from lexsmith.runtime.model import REPORT, REPORT_PAGE, SavedModel
from lexsmith.training.export import export

_TEXTS_TIMED = 300


@dataclass(frozen=True)
class TrainingRun:
    data: TrainingData
    selection: Selection
    chosen: Candidate
    baseline: Candidate
    started: float


def save_run(run: TrainingRun, out: Path, overwrite: bool) -> Report:
    log.info("Saving %s", run.chosen.name)
    data, max_size = run.data, run.selection.architectures.settings.max_size
    with writing(out, overwrite) as folder:
        (folder / BASELINE).mkdir(parents=True)
        _save_model(run.baseline, run, folder / BASELINE)
        roles = {"train": data.train, "dev": data.dev, "unlabeled": run.selection.pool}
        seen = {role: np.sort(fingerprints(example.text for example in rows)) for role, rows in roles.items()}
        np.savez(folder / FINGERPRINTS, allow_pickle=False, **seen)
        _save_model(run.chosen, run, folder)
        model = SavedModel(folder)
        report = _report(run, model, out.resolve().name)
        (folder / REPORT).write_bytes(report_json(report).encode())
        (folder / REPORT_PAGE).write_bytes(report_html(report).encode())
        (folder / "README.md").write_bytes(report_card(report, model.manifest).encode())
        if max_size and model.size_bytes > max_size * 1e6:
            raise InputError(
                f"The model takes {model.size_bytes / 1e6:.1f} MB, more than --max-size {max_size:g}. "
                "Raise the limit, or choose a smaller --model."
            )
    return report


def _save_model(candidate: Candidate, run: TrainingRun, folder: Path) -> None:
    data, fitted = run.data, candidate.fitted(candidate.validation.final)
    export(fitted, folder, [example.text for example in data.train])
    origins = Counter(example.origin for example in data.train)
    origins["pseudo-labelled"] += candidate.pseudo_labelled_rows
    roles = {"train": data.train, "dev": data.dev, "unlabeled": data.pool}
    manifest = Manifest(
        data.task,
        candidate.rules,
        fitted.reader.windowing,
        architecture=candidate.name,
        base_model=candidate.learner.base_model,
        seed=run.selection.architectures.settings.seed,
        text_column=data.columns.text,
        group_column=data.columns.group,
        label_counts={head.name: dict(label_counts(data.train, head)) for head in data.task.heads},
        rows_by_origin={str(origin): count for origin, count in origins.items() if count},
        data_hashes={role: _digest(rows) for role, rows in roles.items() if rows},
    )
    write_manifest(manifest, folder)


def _digest(examples: Sequence[Example]) -> str:
    return checksum(json.dumps([[example.text, example.labels] for example in examples]).encode())


def _report(run: TrainingRun, model: SavedModel, name: str) -> Report:
    validation = run.chosen.validation
    texts = [example.text for example in validation.examples[:_TEXTS_TIMED]]
    entrants = [
        Entrant(
            name, run.chosen.held_out, size_bytes=model.size_bytes, texts_per_second=timed(model, texts)[1]
        ),
        Entrant("TF-IDF", run.baseline.held_out, is_baseline=True),
        majority_entrant(model, len(validation.examples)),
    ]
    notes = run.data.notes + run.selection.notes
    if len(run.selection.tried) > 1 or not run.selection.architectures.settings.is_linear:
        notes.append(
            "These rows also guided the choice of model, so the scores may be a little high. "
            "For a final figure, run lexsmith evaluate on rows kept apart."
        )
    tried = [
        Tried(candidate.name, estimate(candidate.macro_f1), candidate.size_bytes, candidate is run.chosen)
        for candidate in run.selection.tried
    ]
    details = run.chosen.fitted(validation.final).details
    training = Training(tried, time.monotonic() - run.started, dict(model.manifest.rows_by_origin), details)
    # The folder is passed around, so its report names rows by number and quotes none.
    report = measure(
        entrants, validation.examples, f"{validation.method} ({run.data.name})", notes, quote=False
    )
    return replace(report, training=training)
