"""`lexsmith train`."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lexsmith.core.atomic import check_output
from lexsmith.core.errors import InputError, require_train_extra
from lexsmith.data.texts import Paths, as_paths
from lexsmith.evaluation.report import Report
from lexsmith.recipes.training_data import Columns, Data, head_settings, read_training_data
from lexsmith.runtime.manifest import MANIFEST


def train(
    data: Data,
    out: str | Path,
    *,
    unlabeled: Paths = (),
    dev: Data | None = None,
    text: str = "text",
    label: str | Sequence[str] = (),
    multi_label: str | Sequence[str] = (),
    group: str | None = None,
    positive: str | None = None,
    task: str | Path | None = None,
    min_count: int = 2,
    encoding: str | None = None,
    overwrite: bool = False,
    **settings: Any,
) -> Report:
    """Train a classifier on labelled rows, save it as the folder `out`, and return its report.

    The options are those of the command. `settings` are the ones that shape the model: `model`, `teacher`,
    `encoder`, `lora`, `rounds`, `epochs`, `learning_rate`, `max_length`, `max_size` and `seed`.
    """
    started = time.monotonic()
    require_train_extra("Training")
    from lexsmith.recipes.architectures import Architectures, Settings
    from lexsmith.recipes.candidates import Candidate
    from lexsmith.recipes.saving import TrainingRun, save_run
    from lexsmith.recipes.selection import Selection
    from lexsmith.recipes.validation import plan_validation

    shape, out, pool_paths = Settings(**settings), Path(out), as_paths(unlabeled)
    files = [Path(source) for source in (data, dev, task) if isinstance(source, str | Path)]
    _check_destination(out, overwrite, files + pool_paths)
    heads = head_settings(_as_list(label), _as_list(multi_label), positive, task)
    rows = read_training_data(
        data, dev, pool_paths, Columns(text, heads, group, encoding), min_count, shape.seed
    )

    validation = plan_validation(rows.train, rows.dev, rows.task, shape.seed, can_refit=shape.is_linear)
    architectures = Architectures(rows.task, [e.text for e in (*rows.train, *rows.pool)], shape)
    baseline = Candidate("the TF-IDF baseline", architectures.baseline(), validation)
    selection = Selection(architectures, validation, rows.pool)
    chosen = selection.choose()
    return save_run(TrainingRun(rows, selection, chosen, baseline, started), out, overwrite)


def _as_list(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _check_destination(out: Path, overwrite: bool, inputs: Sequence[Path]) -> None:
    if out.exists() and not (out / MANIFEST).is_file() and not (out.is_dir() and not any(out.iterdir())):
        raise InputError(
            f"{out} exists and is not a model folder, so it is never replaced. Choose another --out."
        )
    check_output(out, overwrite, inputs)
