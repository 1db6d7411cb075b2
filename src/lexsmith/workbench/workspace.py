"""A workspace: one private folder that holds all that the workbench knows."""

import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from lexsmith.core.errors import InputError
from lexsmith.workbench.curve import Curve, learning_curve
from lexsmith.workbench.database import Database
from lexsmith.workbench.documents import Documents
from lexsmith.workbench.errors import ConflictError
from lexsmith.workbench.jobs import Job, Plan
from lexsmith.workbench.models import Models
from lexsmith.workbench.plans import Planner
from lexsmith.workbench.queues import Queues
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
        self.documents, self.tasks = Documents(self._database), Tasks(self._database)
        self.models = Models(self._database, folder / "models")
        self.queues = Queues(self._database, self.tasks)
        self.plans = Planner(self.documents, self.tasks, self.models)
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
            return self._curve_at(task, self.tasks.header(task)["revision"])

    def start(self, plan: Callable[[], Plan]) -> Job:
        with self._jobs_and_deletions:
            if self.job and self.job.state == "running":
                raise ConflictError(f"{self.job.plan.title} is still running. Wait for it, or cancel it.")
            self.job = Job(plan(), Path(tempfile.mkdtemp(dir=self._scratch)))
            return self.job

    def delete_document(self, document: int) -> None:
        """With its corrections, its rows and labels, and every model or audit that was made from it."""
        task = self._database.one("document", "SELECT task FROM documents WHERE id = ?", document)["task"]
        self._delete(
            [document],
            document,
            "DELETE FROM models WHERE id IN "
            "(SELECT model FROM model_sources WHERE document = ? AND use = 'training')",
            "DELETE FROM model_sources WHERE use = 'audit' AND model IN "
            "(SELECT model FROM model_sources WHERE document = ?)",
            "DELETE FROM rows WHERE id IN (SELECT row FROM row_sources WHERE document = ?1) "
            "AND NOT EXISTS (SELECT 1 FROM row_sources WHERE row = id AND document != ?1)",
            "UPDATE rows SET label = NULL, label_source = NULL WHERE label_source = ?",
            "UPDATE tasks SET revision = revision + 1 WHERE id = (SELECT task FROM documents WHERE id = ?)",
            "DELETE FROM documents WHERE id = ?",
        )
        self.queues.forget(task)

    def delete_task(self, task: int) -> None:
        """With its files, labels and models."""
        self.tasks.header(task)
        files = [file["id"] for file in self.tasks.files(task)]
        self._delete(files, task, "DELETE FROM rows WHERE task = ?", "DELETE FROM tasks WHERE id = ?")
        self.queues.forget(task)

    def delete_model(self, model: str) -> None:
        if self.models.describe(model)["built_in"]:
            raise InputError("A built-in model cannot be deleted.")
        self._delete([], int(model), "DELETE FROM models WHERE id = ?")

    def close(self) -> None:
        if self.job:
            self.job.cancel()
        self.queues.close()
        self._database.close()

    def _delete(self, documents: list[int], key: int, *statements: str) -> None:
        with self._jobs_and_deletions:
            if self.job and set(documents) & set(self.job.plan.documents):
                self.job.cancel()
                self.job = None
            with self._database.transaction() as connection:
                for statement in statements:
                    connection.execute(statement, [key])
                self.documents.forget()
            self.models.sweep()
            self._database.scrub()

    def _draw_curve(self, task: int, _revision: int) -> Curve:
        train, set_aside = (self.tasks.examples(task, set_aside=side) for side in (False, True))
        return learning_curve(train, set_aside, self.tasks.header(task)["labels"])
