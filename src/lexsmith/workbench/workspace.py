"""A workspace: one private folder that holds all that the workbench knows."""

import shutil
import sqlite3
import tempfile
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from lexsmith.core.errors import InputError
from lexsmith.workbench.advice import Advice
from lexsmith.workbench.contracts import Contracts
from lexsmith.workbench.curve import Curve, learning_curve
from lexsmith.workbench.database import ConflictError, Database
from lexsmith.workbench.documents import Documents
from lexsmith.workbench.imports import Imports
from lexsmith.workbench.jobs import Job, Plan
from lexsmith.workbench.language_server import LanguageServer
from lexsmith.workbench.models import Models
from lexsmith.workbench.plans import Planner
from lexsmith.workbench.playbooks import Playbooks
from lexsmith.workbench.queues import Queues, stride
from lexsmith.workbench.rows import Rows
from lexsmith.workbench.tasks import Tasks

DATABASE = "workspace.sqlite"


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.folder = folder = folder.expanduser().absolute()
        self._scratch = folder / "scratch"
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not (folder / DATABASE).exists() and any(not p.name.startswith(".") for p in folder.iterdir()):
                raise InputError(f"{folder} holds other files. Pass a new or empty folder as --workspace.")
            folder.chmod(0o700)
            self._database = Database(folder / DATABASE)
            shutil.rmtree(self._scratch, ignore_errors=True)
            for inner in (self._scratch, folder / "models"):
                inner.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"{folder}: cannot be a workspace ({error.strerror}). Pass another --workspace."
            ) from error
        self.models = Models(self._database, folder / "models")
        self.playbooks, self.tasks = Playbooks(self._database), Tasks(self._database)
        self.documents = Documents(self._database, self.models, self.playbooks)
        self.contracts = Contracts(self._database, self.documents)
        self.language_server = LanguageServer(self._database, self.documents)
        self.rows, self.imports = Rows(self._database, self.tasks), Imports(self._database, self.tasks)
        self.queues = Queues(self._database, self.tasks, self.rows)
        self.advice = Advice(self.tasks, self.rows)
        self.plans = Planner(self.documents, self.tasks, self.rows, self.models)
        self.job: Job | None = None
        """The one that is running, or else the last."""
        # Keeps a job from starting on text that is being deleted.
        self._jobs_and_deletions = threading.Lock()
        self._drawing = threading.Lock()
        self._curve_at = lru_cache(8)(self._draw_curve)
        self.models.sweep()

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            yield Path(folder)

    def curve(self, task: int) -> Curve:
        with self._drawing:
            now, files = self.tasks.describe(task), (file["id"] for file in self.imports.listed(task))
            labels = (*now["labels"], *now["descriptions"].items())
            return self._curve_at(task, (now["revision"] // stride(now["labelled"]), *labels, *files))

    def start(self, plan: Callable[[], Plan]) -> Job:
        with self._jobs_and_deletions:
            if self.job and self.job.state == "running":
                raise ConflictError(f"{self.job.plan.title} is still running. Wait for it, or cancel it.")
            self.job = Job(plan(), Path(tempfile.mkdtemp(dir=self._scratch)))
            return self.job

    def losses(self, document: int, every_version: bool = False) -> dict[str, Any]:
        """What `delete_document` would take with it."""
        task, documents = self._doomed(document, every_version)
        models = list(self.models.trained_on(documents).values())
        return {"models": models} | (self.imports.losses(document) if task else {})

    def delete_document(self, document: int, every_version: bool = False) -> None:
        """With its corrections, the rows and labels that it alone gave, and the models made from it."""
        task, documents = self._doomed(document, every_version)
        with self._deleting(documents, lambda: self.models.trained_on(documents)) as connection:
            if task:
                self.imports.withdraw(connection, task, document)
            for statement in (
                "DELETE FROM model_sources WHERE use = 'audit' AND model IN "
                "(SELECT model FROM model_sources WHERE document = ?)",
                "DELETE FROM documents WHERE id = ?",
            ):
                connection.executemany(statement, zip(documents))
        if task:
            self.rows_changed(task)

    def delete_task(self, task: int) -> None:
        """With its files, labels and models."""
        self.tasks.header(task)
        files = [file["id"] for file in self.imports.listed(task)]
        models = [model["id"] for model in self.models.listed() if model["task"] == task]
        with self._deleting(files, lambda: models) as connection:
            for statement in ("DELETE FROM rows WHERE task = ?", "DELETE FROM tasks WHERE id = ?"):
                connection.execute(statement, [task])
        self.rows_changed(task)

    def rows_changed(self, task: int) -> None:
        self.queues.forget(task)
        self.advice.forget(task)

    def delete_model(self, model: str) -> None:
        if self.models.describe(model)["built_in"]:
            raise InputError("A built-in model cannot be deleted.")
        with self._deleting([], lambda: [model]):
            pass

    def close(self) -> None:
        if self.job:
            self.job.cancel()
        self.advice.close()
        self.queues.close()
        self._database.close()

    def _doomed(self, document: int, every_version: bool) -> tuple[int | None, list[int]]:
        task = self._database.one("document", "SELECT task FROM documents WHERE id = ?", document)["task"]
        if task or not every_version:
            return task, [document]
        return None, [each["id"] for each in self.documents.versions(document)]

    @contextmanager
    def _deleting(
        self, documents: Collection[int], models: Callable[[], Collection[str]]
    ) -> Iterator[sqlite3.Connection]:
        """Cancel a job that needs what goes, delete the models, and afterwards leave no trace on disk.

        `models` is asked again after cancelling, as the job may just have made one.
        """
        with self._jobs_and_deletions:
            if (job := self.job) and (job.plan.model in models() or set(documents) & set(job.plan.documents)):
                job.cancel()
                self.job = None
            with self._database.transaction() as connection:
                connection.executemany("DELETE FROM models WHERE id = ?", zip(models()))
                yield connection
                self.documents.forget()
            self.models.sweep()
            self._database.scrub()

    def _draw_curve(self, task: int, _state: object) -> Curve:
        header = self.tasks.header(task)
        train, set_aside = (self.rows.examples(task, set_aside=side) for side in (False, True))
        return learning_curve(train, set_aside, header.task)
