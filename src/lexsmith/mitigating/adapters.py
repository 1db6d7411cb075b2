"""Repair a language model: from its name to an adapter's folder."""

import hashlib
import json
import shutil
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from lexsmith.auditing.suite import Suite
from lexsmith.core import files
from lexsmith.core.errors import InputError, require_train_extra
from lexsmith.core.files import Destination
from lexsmith.core.progress import log
from lexsmith.language_models.source import ADAPTER_CONFIG, ADAPTER_WEIGHTS, Source
from lexsmith.learners.processes import on_main
from lexsmith.mitigating.lessons import dev_questions, training_batches, yes_head_start
from lexsmith.mitigating.report import REPORT_JSON, make_report, write_report
from lexsmith.mitigating.settings import Settings

_RUN_FILE = "run.sha256"


def tune_adapter(
    model: str,
    suite: Suite,
    baseline: files.Source | None,
    chosen: Settings,
    out: Destination,
    inputs: Sequence[Path],
) -> dict[str, Any]:
    """Tune `hf:NAME` on the suite's train split, write a PEFT adapter, and return its report."""
    if not model.startswith("hf:") or model == "hf:":
        raise InputError(f'"{model}" cannot be tuned: that takes the weights. Name a model as hf:NAME.')
    require_train_extra("Tuning")
    source = Source.parse(model.removeprefix("hf:"))
    on_main(lambda: out.check([*inputs, Path(source.name)]))
    on_main(lambda: _check_replaceable(out.path, (REPORT_JSON, ADAPTER_CONFIG)))
    lessons = training_batches(suite, chosen), yes_head_start(suite, chosen), dev_questions(suite, chosen)

    from lexsmith.language_models.loading import load_network
    from lexsmith.mitigating.forgetting import read_passages
    from lexsmith.mitigating.tuning import Course, tune

    course = Course(*lessons, read_passages(baseline))
    run = json.dumps([source.version(), asdict(chosen), asdict(course)])
    network = load_network(source)
    workspace = on_main(lambda: _workspace(out, hashlib.sha256(run.encode()).hexdigest()))
    outcome = tune(network, course, chosen, workspace)

    report = make_report(model, chosen, course.dev, outcome.checkpoints, outcome.kept, outcome.forgot)
    on_main(lambda: _save(outcome.model, source, report, out))
    on_main(lambda: shutil.rmtree(workspace))
    for warning in report["warnings"]:
        log.warning("%s", warning)
    return report


def _save(model: Any, source: Source, report: dict[str, Any], out: Destination) -> None:
    config = model.peft_config["default"]
    local = Path(source.name).is_dir()
    config.base_model_name_or_path = str(Path(source.name).resolve()) if local else source.name
    config.revision = source.revision
    with out.writing() as folder:
        model.save_pretrained(folder, save_embedding_layers=False)
        # safetensors makes its file private, which would leave a shared folder half readable.
        shutil.copymode(folder / ADAPTER_CONFIG, folder / ADAPTER_WEIGHTS)
        write_report(report, folder)


def _workspace(out: Destination, run: str) -> Path:
    """The folder beside `out` in which an unfinished run keeps its checkpoint."""
    workspace = out.path.resolve().with_name(f"{out.path.resolve().name}.partial")
    _check_replaceable(workspace, (_RUN_FILE,))
    run_file = workspace / _RUN_FILE
    if run_file.exists() and run_file.read_bytes() == run.encode():
        log.info("Resuming from %s.", workspace)
        return workspace
    if run_file.exists() and not out.overwrite:
        raise InputError(
            f"{workspace} holds an unfinished run with another model, data or settings. "
            "Repeat its command to resume it, or pass --overwrite to start anew."
        )
    with Destination(workspace, overwrite=True).writing() as folder:
        folder.mkdir()
        (folder / _RUN_FILE).write_text(run)
    return workspace


def _check_replaceable(folder: Path, signs: Sequence[str]) -> None:
    """Even --overwrite replaces only what this command wrote."""
    empty = not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))
    if not (empty or all((folder / name).is_file() for name in signs)):
        raise InputError(f"{folder} was not written by lexsmith mitigate, so it stays. Choose another --out.")
