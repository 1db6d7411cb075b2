"""The child process of a job: python -m lexsmith.workbench.worker FOLDER

A model is named for its folder, so the work is done inside FOLDER, under the user's name.
"""

import json
import logging
import os
import re
import shutil
import signal
import sys
import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

import lexsmith
from lexsmith.core.errors import InputError
from lexsmith.core.progress import log
from lexsmith.evaluation.report import Report
from lexsmith.runtime.model import BUILT_IN, REPORT, REPORT_PAGE
from lexsmith.workbench.jobs import ORDER, OUTCOME, RESULT
from lexsmith.workbench.models import AUDIT_PAGE, AUDIT_SCORES, MODEL_FOLDER
from lexsmith.workbench.uploads import without_options

Records = list[dict[str, Any]]

_FEWEST_TO_MEASURE = 10
_FEWEST_DOCUMENTS_TO_RESAMPLE = 5
_LONGEST_FOLDER_NAME = 60
# What the page says in place of the training note that holds these words.
_REMARKS = {
    "Could not load the encoder": "An encoder could not be downloaded, so the model may be less accurate. "
    "Check the connection, and train again.",
    "--effort thorough": "With this much text, only Thorough tries the encoder.",
}


def train(
    name: str,
    effort: str,
    multi_label: bool,
    descriptions: dict[str, str],
    grouped: bool,
    rows: Records,
    set_aside: Records,
    unlabelled: Records,
) -> str:
    folder, task = _folder_for(name), Path("task.toml")
    # Said outright, so that a label such as "fraud, aggravated" is never taken for a list.
    lines = ["[heads.label]", f"multi_label = {_toml(multi_label)}", "[heads.label.descriptions]"]
    lines += [f"{_toml(label)} = {_toml(text)}" for label, text in descriptions.items()]
    task.write_text("\n".join(lines), encoding="utf-8")
    report = lexsmith.train(
        rows,
        folder,
        unlabeled=unlabelled or (),
        group="document" if grouped else "",
        task=task,
        effort=effort,
    )
    remarks = [remark for sign, remark in _REMARKS.items() if any(sign in note for note in report.notes)]
    return " ".join([_measured(name, folder, len(rows), set_aside), *remarks])


def _measured(name: str, folder: Path, trained_on: int, set_aside: Records) -> str:
    """Put the model and its report in the result, and sum them up."""
    shutil.copytree(folder, Path(RESULT, MODEL_FOLDER))
    if len(set_aside) < _FEWEST_TO_MEASURE:
        _write_page(name, TypeAdapter(Report).validate_json((folder / REPORT).read_bytes()))
        return (
            f"Trained on {trained_on:,} rows. Too few are set aside to measure on, so the report's scores "
            "come from chosen rows, and are biased."
        )
    if len({row["document"] for row in set_aside}) < _FEWEST_DOCUMENTS_TO_RESAMPLE:
        # Resampling so few documents would give an interval of no meaning, or of no width.
        set_aside = [row | {"document": str(number)} for number, row in enumerate(set_aside)]
    log.info("Measuring on the rows set aside")
    report = lexsmith.evaluate(folder, set_aside)
    _write_page(name, report)
    score = report.models[0].heads["label"].macro.f1
    return (
        f"Trained on {trained_on:,} rows. Macro F1 {score.value:.2f} ({score.low:.2f} to {score.high:.2f}) "
        f"on {report.rows:,} rows set aside."
    )


def _write_page(name: str, report: Report) -> None:
    from lexsmith.evaluation.rendering import report_html

    models = [replace(report.models[0], name=name), *report.models[1:]]
    page = report_html(replace(report, models=models, notes=list(map(without_options, report.notes))))
    Path(RESULT, REPORT_PAGE).write_text(page, "utf-8", "backslashreplace")


def correct(base: str, verdicts: dict[str, str], others: list[str]) -> str:
    from lexsmith.workbench.corrected_model import save_corrected

    summary = save_corrected(base, verdicts, others, Path(RESULT, MODEL_FOLDER))
    shutil.copy(Path(RESULT, MODEL_FOLDER, REPORT_PAGE), Path(RESULT, REPORT_PAGE))
    return summary


def audit(name: str, folder: str, rows: Records) -> str:
    _audit(name, shutil.copytree(folder, _folder_for(name)), rows, Path(RESULT))
    return ""


def repair(
    name: str, folder: str, rows: Records, set_aside: Records, test: Records | None, audited: Records
) -> str:
    """The audit is left beside the result, since it is stored apart from it."""
    lexsmith.mitigate(folder, repaired := _folder_for(name), data=rows, test=test)
    _audit(name, repaired, audited, Path())
    return _measured(name, repaired, len(rows), set_aside)


def _audit(name: str, folder: str | Path, rows: Records, out: Path) -> None:
    from lexsmith.auditing.page import audit_page

    log.info("Varying identities in %d texts", len(rows))
    report = lexsmith.audit(folder, data=rows) | {"model": name}
    (out / AUDIT_PAGE).write_text(audit_page([report]), "utf-8", "backslashreplace")
    (out / AUDIT_SCORES).write_text(json.dumps({key: report[key] for key in ("axes", "coverage")}))


def ask_server(**order: str) -> str:
    from lexsmith.workbench.language_server import run_step

    return run_step(**order)


def _folder_for(name: str) -> Path:
    """One that every file system takes, and that is none of the job's own."""
    folder = Path(re.sub(r"[^\w#()&,'-]+", " ", name)[:_LONGEST_FOLDER_NAME].strip() or MODEL_FOLDER)
    return Path(f"{folder} model") if folder.exists() or (BUILT_IN / folder).exists() else folder


def _toml(value: str | bool) -> str:
    return json.dumps(value, ensure_ascii=False)


def end_with_the_server() -> None:
    """The server holds the other end of standard input, which closes even if the server is killed.

    On Windows, a library that looks at standard input as it loads, as SciPy's do, waits for any read of it
    to end. So the pipe is read under another number, and standard input is left empty.
    """
    pipe = os.dup(0)
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)

    def wait() -> None:
        os.read(pipe, 1)
        if sys.platform != "win32" and os.getpgrp() == os.getpid():
            os.killpg(0, signal.SIGKILL)
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


class _ForThePage(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return without_options(super().format(record))


def main() -> None:
    end_with_the_server()
    os.chdir(sys.argv[1])
    log.handlers, log.propagate = [logging.StreamHandler(sys.stdout)], False
    log.handlers[0].setFormatter(_ForThePage())
    log.setLevel(logging.INFO)
    order = json.loads(Path(ORDER).read_bytes())
    steps: dict[str, Callable[..., str]] = {
        "train": train,
        "correct": correct,
        "audit": audit,
        "repair": repair,
        "test": ask_server,
        "review": ask_server,
    }
    Path(RESULT).mkdir()
    try:
        outcome = {"summary": steps[order.pop("step")](**order)}
    except InputError as error:
        outcome = {"error": without_options(str(error))}
    Path(OUTCOME).write_text(json.dumps(outcome), encoding="utf-8")


if __name__ == "__main__":
    main()
