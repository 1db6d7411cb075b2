"""The built-in models and those trained in the workspace."""

import json
import shutil
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from lexsmith.runtime.manifest import MANIFEST
from lexsmith.runtime.model import BUILT_IN, REPORT_PAGE, SavedModel
from lexsmith.workbench.database import Database, NotFoundError
from lexsmith.workbench.schemes import CONTRACTS, OVERRULING

MODEL_FOLDER = "model"
AUDIT_PAGE, AUDIT_SCORES = "audit.html", "audit.json"

_AUDIT_FILES = "audit.*"
_KEPT_IN_MEMORY = 3
_BUILT_IN = {
    CONTRACTS: ("Contracts (built in)", "Finds one-sided sentences in commercial contracts."),
    OVERRULING: ("Court opinions (built in)", "Finds the sentences that overrule a precedent."),
}


@dataclass(frozen=True)
class Model:
    id: str
    name: str
    scheme: str
    task: int | None
    classifier: SavedModel

    @property
    def is_built_in(self) -> bool:
        return self.id in _BUILT_IN


class Models:
    """A model is named by its id, never by a path. Its reports lie beside its folder, as they quote rows."""

    def __init__(self, database: Database, folder: Path) -> None:
        self._database, self._folder = database, folder
        self._loading = threading.Lock()
        self._load = lru_cache(_KEPT_IN_MEMORY)(SavedModel)

    def listed(self) -> list[dict[str, Any]]:
        built_in = [
            {"id": name, "name": title, "added": None, "scheme": name, "task": None, "summary": summary}
            for name, (title, summary) in _BUILT_IN.items()
            if (BUILT_IN / name / MANIFEST).exists()
        ]
        own = [
            {**row, "id": str(row["id"])}
            for row in self._database.all("SELECT * FROM models ORDER BY id DESC")
        ]
        audited = self._audited()
        return [
            {**model, "built_in": model["id"] in _BUILT_IN, "audited": model["id"] in audited}
            for model in (*built_in, *own)
        ]

    def describe(self, model: str) -> dict[str, Any]:
        listed = self.listed()
        for each in listed:
            if each["id"] == model:
                return each
        known = ", ".join(each["id"] for each in listed)
        raise NotFoundError(f'There is no model "{model[:60]}". The models are {known}.')

    def open(self, model: str) -> Model:
        found = self.describe(model)
        with self._loading:
            return Model(model, found["name"], found["scheme"], found["task"], self._load(self.folder(model)))

    def folder(self, model: str) -> Path:
        return BUILT_IN / model if self.describe(model)["built_in"] else self._folder / model / MODEL_FOLDER

    def page(self, model: str, audit: bool) -> Path:
        found = self.describe(model)
        if audit and not found["audited"]:
            raise NotFoundError(f'"{found["name"]}" has not been audited.')
        home = BUILT_IN if found["built_in"] else self._folder
        return home / model / (AUDIT_PAGE if audit else REPORT_PAGE)

    def add(
        self, result: Path, name: str, scheme: str, task: int | None, summary: str, sources: Iterable[int]
    ) -> str:
        """Take over the folder `result`, which holds the model and its report."""
        with self._database.transaction() as connection:
            (model,) = connection.execute(
                "INSERT INTO models (name, scheme, task, summary) VALUES (?, ?, ?, ?) RETURNING id",
                [name, scheme, task, summary],
            ).fetchone()
            connection.execute("UPDATE models SET name = ? WHERE id = ?", [f"{name} #{model}", model])
            self._record_sources(str(model), "training", sources)
            result.rename(self._folder / str(model))
        return str(model)

    def add_audit(self, model: str, page: Path, sources: Iterable[int]) -> None:
        """Take over the page, and the scores that lie beside it."""
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM model_sources WHERE model = ? AND use = 'audit'", [model])
            self._record_sources(model, "audit", sources)
            for file in page.parent.glob(_AUDIT_FILES):
                file.replace(self._folder / model / file.name)

    def trained_on(self, documents: Iterable[int]) -> dict[str, str]:
        """The name of each model, by its id."""
        query = """SELECT id, name FROM models JOIN model_sources ON model = id
            WHERE document IN (SELECT value FROM json_each(?)) AND use = 'training'"""
        return {str(model): name for model, name in self._database.all(query, json.dumps(list(documents)))}

    def sweep(self) -> None:
        """Remove the files that the database no longer names. After a crash, this finishes a deletion."""
        with self._database.transaction():
            known, audited = set(map(str, self._database.column("SELECT id FROM models"))), self._audited()
            for folder in self._folder.iterdir():
                if folder.is_dir() and folder.name not in known:
                    shutil.rmtree(folder)
                elif folder.is_dir() and folder.name not in audited:
                    for file in folder.glob(_AUDIT_FILES):
                        file.unlink()
        self._load.cache_clear()

    def _audited(self) -> set[str]:
        return set(map(str, self._database.column("SELECT model FROM model_sources WHERE use = 'audit'")))

    def _record_sources(self, model: str, use: str, sources: Iterable[int]) -> None:
        query = "INSERT INTO model_sources SELECT ?, value, ? FROM json_each(?)"
        self._database.all(query, model, use, json.dumps(sorted(set(sources))))
