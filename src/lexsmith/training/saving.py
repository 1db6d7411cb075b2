"""Write the model folder of a finished run."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lexsmith.core.atomic import writing
from lexsmith.core.errors import InputError
from lexsmith.core.progress import log
from lexsmith.core.task import Example, texts_of
from lexsmith.evaluation.rendering import report_card, report_html, report_json
from lexsmith.evaluation.report import Report
from lexsmith.learners.export import export
from lexsmith.runtime.manifest import BASELINE, FINGERPRINTS, Manifest, write_manifest
from lexsmith.runtime.model import REPORT, REPORT_PAGE, SavedModel
from lexsmith.runtime.shared_weights import base_weights
from lexsmith.tables.checks import label_counts
from lexsmith.tables.fingerprints import fingerprints
from lexsmith.training.candidates import Candidate
from lexsmith.training.training_run import TrainingRun, report_on


def save_run(run: TrainingRun, out: Path, overwrite: bool) -> Report:
    log.info("Saving %s", run.chosen.name)
    data, max_size = run.data, run.settings.max_size
    with writing(out, overwrite) as folder:
        folder.mkdir()
        if not run.settings.adapter_only:
            (folder / BASELINE).mkdir()
            _save_model(run.baseline, run, folder / BASELINE)
        roles = {"train": data.train, "dev": data.dev, "unlabeled": run.selection.pool}
        seen = {role: np.sort(fingerprints(example.text for example in rows)) for role, rows in roles.items()}
        np.savez(folder / FINGERPRINTS, allow_pickle=False, **seen)
        _save_model(run.chosen, run, folder)
        model = SavedModel(folder)
        report = report_on(run, model, out.resolve().name)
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
    data, fitted = run.data, candidate.fitted(candidate.final)
    base = base_weights(str(candidate.learner.base_model)) if run.settings.adapter_only else None
    export(fitted, folder, texts_of(data.train), base)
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
        group_column=data.columns.group,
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
