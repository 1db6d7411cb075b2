"""`lexsmith train`."""

import shutil
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from lexsmith.core.atomic import check_output
from lexsmith.core.errors import InputError, require_train_extra
from lexsmith.evaluation.report import Report
from lexsmith.language_models.cache import cache_file
from lexsmith.language_models.prompting.opening import prompted
from lexsmith.learners.processes import on_main, process_count
from lexsmith.runtime.manifest import MANIFEST, checksum
from lexsmith.tables.task_file import PromptSettings, read_task_file
from lexsmith.tables.texts import Paths, as_paths
from lexsmith.training.prompted_teacher import is_language_model, taught
from lexsmith.training.settings import Settings
from lexsmith.training.training_data import Columns, Data, as_list, head_settings, read_training_data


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

    The options are those of the command. `settings` are the ones that shape the model, such as `model`,
    `teacher`, `lora`, `augment` and `seed`.
    """
    started = time.monotonic()
    require_train_extra("Training")
    from lexsmith.training.saving import save_run
    from lexsmith.training.training_run import run_selection

    asked_teacher = settings.pop("teacher") if is_language_model(settings.get("teacher")) else None
    for name in ("augment", "protect"):
        settings[name] = as_list(settings.get(name, ()))
    shape = Settings(**settings)
    out, pool_paths = Path(out), as_paths(unlabeled)
    files = [Path(source) for source in (data, dev, task) if isinstance(source, str | Path)]
    if shape.search and process_count() > 1:
        raise InputError(
            "--search runs against the clock, so it needs one process. Run it without accelerate."
        )
    on_main(lambda: _check_destination(out, overwrite, files + pool_paths))
    columns = Columns(
        text, head_settings(as_list(label), as_list(multi_label), positive, task), group, encoding
    )
    rows = read_training_data(data, dev, pool_paths, columns, min_count, shape.seed, bool(asked_teacher))
    if asked_teacher:
        prompt = read_task_file(Path(task)).prompt if task else PromptSettings()
        teacher = partial(prompted, asked_teacher, rows.task, prompt, shape.base_url, encoding)
        rows = on_main(lambda: taught(rows, teacher(), asked_teacher))

    # Kept out of the way, so that an interrupted run leaves nothing beside `out`.
    checkpoints = cache_file().parent / "checkpoints" / checksum(bytes(out.resolve()))[:16]
    run = run_selection(rows, shape, checkpoints, started)
    report = on_main(lambda: save_run(run, out, overwrite))
    shutil.rmtree(checkpoints, ignore_errors=True)
    return report


def _check_destination(out: Path, overwrite: bool, inputs: Sequence[Path]) -> None:
    if out.exists() and not (out / MANIFEST).is_file() and not (out.is_dir() and not any(out.iterdir())):
        raise InputError(
            f"{out} exists and is not a model folder, so it is never replaced. Choose another --out."
        )
    check_output(out, overwrite, inputs)
