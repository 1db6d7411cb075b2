"""Training and auditing run in a child process, one at a time, so that they can be cancelled."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from lexsmith.core.errors import first_line
from lexsmith.core.progress import log

ORDER, OUTCOME, RESULT = "order.json", "outcome.json", "result"

_LINES_KEPT = 100


@dataclass(frozen=True)
class Plan:
    title: str
    order: dict[str, Any]
    """For `worker.py`: the `step` to run, and its arguments."""
    documents: Collection[int]
    """Those whose text the job holds."""
    finish: Callable[[Path, str], str]
    """Given the result's folder and a summary, stores them and returns the model's id."""
    model: str | None = None
    """The one that it audits or repairs."""


class Job:
    def __init__(self, plan: Plan, folder: Path) -> None:
        self.plan, self._folder = plan, folder
        self.state: Literal["running", "done", "failed", "cancelled"] = "running"
        self._model: str | None = None
        self._error: str | None = None
        self._is_cancelled = False
        self._lines: deque[str] = deque(["Starting"], _LINES_KEPT)
        self._started = self._updated = time.monotonic()
        # The order holds rows, which need not stay in memory.
        (folder / ORDER).write_text(json.dumps(plan.order), encoding="utf-8")
        self._step = plan.order["step"]
        plan.order.clear()
        # Temporary files and checkpoints hold users' text, so they stay in the job's folder.
        private = dict.fromkeys(("TMPDIR", "TEMP", "TMP", "LEXSMITH_CACHE"), str(folder))
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-u", "-X", "utf8", "-m", "lexsmith.workbench.worker", str(folder)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | private,
            encoding="utf-8",
            errors="replace",
            umask=0o077 if os.name == "posix" else -1,
            start_new_session=True,
        )
        self._watcher = threading.Thread(target=self._watch, name="job", daemon=True)
        self._watcher.start()

    def describe(self) -> dict[str, Any]:
        return {
            "title": self.plan.title,
            "step": self._step,
            "state": self.state,
            "lines": list(self._lines.copy()),
            "seconds": round(
                (time.monotonic() if self.state == "running" else self._updated) - self._started
            ),
            "model": self._model,
            "error": self._error,
        }

    def cancel(self) -> None:
        """Returns when the process and its files are gone."""
        self._is_cancelled = True
        if sys.platform == "win32":
            self._process.kill()
        elif self._process.poll() is None:
            # With the processes that it started to use all cores.
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._watcher.join()

    def _watch(self) -> None:
        with self._process:
            for line in self._process.stdout or ():
                self._lines.append(line.rstrip())
            self._process.wait()
        try:
            if not self._is_cancelled:
                self._conclude()
        except Exception as error:  # Whatever went wrong, the job must not stay "running".
            log.exception("The job's result could not be stored.")
            self._error = f"The result could not be stored ({first_line(error)})."
        shutil.rmtree(self._folder, ignore_errors=True)
        self._updated = time.monotonic()
        self.state = "done" if self._model else "failed" if self._error else "cancelled"

    def _conclude(self) -> None:
        if not (self._folder / OUTCOME).exists():
            self._error = (
                f"It stopped unexpectedly (status {self._process.returncode}), perhaps for lack of memory. "
                "The terminal that runs lexsmith serve may show why."
            )
            return
        outcome = json.loads((self._folder / OUTCOME).read_bytes())
        if "error" in outcome:
            self._error = outcome["error"]
        else:
            self._model = self.plan.finish(self._folder / RESULT, outcome["summary"])
