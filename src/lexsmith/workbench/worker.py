"""The child process of a job: python -m lexsmith.workbench.worker FOLDER

Reports name models and data by their paths, so the work is done under short ones, inside FOLDER.
"""

import json
import logging
import os
import shutil
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lexsmith.core.errors import InputError
from lexsmith.core.progress import log
from lexsmith.runtime.model import REPORT_PAGE
from lexsmith.tables.formats.json_records import json_line
from lexsmith.workbench.jobs import ORDER, OUTCOME, RESULT
from lexsmith.workbench.models import AUDIT_PAGE, MODEL_FOLDER

Records = list[dict[str, Any]]

_FEWEST_TO_MEASURE = 10


def train(rows: Records, set_aside: Records, unlabelled: Records, model: str) -> str:
    from lexsmith.training.evaluate import evaluate
    from lexsmith.training.train import train

    folder, page = Path(MODEL_FOLDER), Path(RESULT, REPORT_PAGE)
    # A label such as "fraud, aggravated" is never a list.
    Path("task.toml").write_text("[heads.label]\nmulti_label = false\n", encoding="utf-8")
    pool = [_saved("unlabelled rows", unlabelled)] if unlabelled else []
    train(_saved("labelled rows", rows), folder, unlabeled=pool, task="task.toml", model=model)
    shutil.copytree(folder, Path(RESULT, MODEL_FOLDER))
    if len(set_aside) < _FEWEST_TO_MEASURE:
        shutil.copy(folder / REPORT_PAGE, page)
        return (
            f"Trained on {len(rows):,} rows. Too few are set aside to measure on, so the report's scores "
            "come from chosen rows, and are biased."
        )
    log.info("Measuring on the rows set aside")
    report = evaluate(folder, _saved("rows set aside", set_aside), out=page)
    score = report.models[0].heads["label"].macro.f1
    return (
        f"Trained on {len(rows):,} rows. Macro F1 {score.value:.2f} ({score.low:.2f} to {score.high:.2f}) "
        f"on {report.rows:,} rows set aside."
    )


def correct(base: str, verdicts: dict[str, str], others: list[str]) -> str:
    from lexsmith.workbench.corrected_model import save_corrected

    summary = save_corrected(base, verdicts, others, Path(RESULT, MODEL_FOLDER))
    shutil.copy(Path(RESULT, MODEL_FOLDER, REPORT_PAGE), Path(RESULT, REPORT_PAGE))
    return summary


def audit(folder: str, rows: Records) -> str:
    from lexsmith.auditing.audit import audit

    log.info("Swapping identities in %d texts", len(rows))
    audit(
        shutil.copytree(folder, MODEL_FOLDER),
        data=_saved("workspace rows", rows),
        out=Path(RESULT, AUDIT_PAGE),
    )
    return ""


def _saved(name: str, records: Records) -> Path:
    path = Path(f"{name}.jsonl")
    path.write_text("".join(json_line(record) + "\n" for record in records), encoding="utf-8")
    return path


def _end_with_the_server() -> None:
    """The server holds the other end of standard input, which closes even if the server is killed."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    os.chdir(sys.argv[1])
    log.handlers, log.propagate = [logging.StreamHandler(sys.stdout)], False
    log.setLevel(logging.INFO)
    order = json.loads(Path(ORDER).read_bytes())
    steps: dict[str, Callable[..., str]] = {"train": train, "correct": correct, "audit": audit}
    Path(RESULT).mkdir()
    try:
        outcome = {"summary": steps[order.pop("step")](**order)}
    except InputError as error:
        outcome = {"error": str(error)}
    Path(OUTCOME).write_text(json.dumps(outcome), encoding="utf-8")


if __name__ == "__main__":
    main()
