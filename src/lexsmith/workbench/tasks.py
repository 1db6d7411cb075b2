"""Labelling tasks: their rows, and the labels that rows are given."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lexsmith.core.errors import InputError
from lexsmith.core.printable import printable
from lexsmith.core.task import Example
from lexsmith.tables.fingerprints import fingerprints
from lexsmith.tables.labels import label_key, read_cells
from lexsmith.tables.writers import write_table
from lexsmith.workbench.database import Database
from lexsmith.workbench.errors import ConflictError
from lexsmith.workbench.schemes import scheme_of
from lexsmith.workbench.task_files import FileOptions, read_rows
from lexsmith.workbench.uploads import Upload

HEAD = "label"
ONE_IN = 5
"""One row in this many is set aside. Its text decides, so that it stays aside in a copy of the task."""
MAX_LABELS = 30
MAX_ROWS = 200_000
SHOWN_ROWS = """
    SELECT id, text, label, skipped, set_aside, revision,
        (SELECT name FROM row_sources JOIN documents ON documents.id = document WHERE row = rows.id) AS file
    FROM rows
"""

_LONGEST_LABEL = 60
_RECENT = 8


class Tasks:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, name: str, labels: Sequence[str]) -> int:
        if not printable(name):
            raise InputError("The task needs a name.")
        query = "INSERT INTO tasks (name, labels) VALUES (?, ?) RETURNING id"
        return self._database.column(query, printable(name), json.dumps(_extended([], labels)))[0]

    def add_labels(self, task: int, labels: Sequence[str]) -> None:
        with self._database.transaction():
            self._extend(task, labels)

    def listed(self) -> list[dict[str, Any]]:
        with self._database.transaction():
            return [
                self.describe(task) for task in self._database.column("SELECT id FROM tasks ORDER BY id DESC")
            ]

    def header(self, task: int) -> dict[str, Any]:
        row = self._database.one("task", "SELECT * FROM tasks WHERE id = ?", task)
        labels = json.loads(row["labels"])
        return {**row, "labels": labels, "scheme": scheme_of(task, labels)}

    def describe(self, task: int) -> dict[str, Any]:
        groups = self._database.all(
            "SELECT label, skipped, set_aside, count(*) AS n FROM rows WHERE task = ? GROUP BY 1, 2, 3", task
        )
        header = self.header(task)
        return header | {
            "rows": sum(group["n"] for group in groups),
            "skipped": sum(group["n"] for group in groups if group["skipped"]),
            "labelled": sum(group["n"] for group in groups if group["label"]),
            "set_aside": sum(group["n"] for group in groups if group["label"] and group["set_aside"]),
            "counts": [sum(g["n"] for g in groups if g["label"] == label) for label in header["labels"]],
        }

    def files(self, task: int) -> list[dict[str, Any]]:
        query = """SELECT id, name, (SELECT count(*) FROM row_sources WHERE document = id) AS rows
            FROM documents WHERE task = ? ORDER BY id"""
        return [dict(row) for row in self._database.all(query, task)]

    def recent(self, task: int) -> list[dict[str, Any]]:
        query = f"""{SHOWN_ROWS} INDEXED BY rows_by_label_source
            WHERE label_source IS NULL AND task = ? AND revision > 0 AND label NOT NULL
            ORDER BY revision DESC LIMIT {_RECENT}"""
        return [dict(row) for row in self._database.all(query, task)]

    def add_file(self, task: int, upload: Upload, options: FileOptions) -> list[str]:
        """Add all of the file's rows or none, and say what became of them. A text is held once."""
        read = read_rows(upload, self.header(task)["labels"], options)
        keys = (fingerprints(read.texts) >> 1).tolist()
        votes: dict[int, Counter[str]] = defaultdict(Counter)
        for key, label in zip(keys, read.labels, strict=True):
            if label:
                votes[key][label] += 1
        given = {key: label for key, counts in votes.items() if (label := _winner(counts))}
        texts = dict(zip(keys[::-1], read.texts[::-1], strict=True))
        with self._database.transaction() as connection:
            try:
                spelling = self._extend(task, sorted(set(given.values())))
            except InputError as error:
                raise type(error)(f"{upload.name}: {error}") from error
            before = dict(connection.execute("SELECT key, label FROM rows WHERE task = ?", [task]).fetchall())
            new = [key for key in texts if key not in before]
            if len(before) + len(new) > MAX_ROWS:
                raise InputError(
                    f"{upload.name}: a task holds up to {MAX_ROWS:,} rows. Add a sample of them."
                )
            given = {key: spelling[label_key(label)] for key, label in given.items()}
            differing = {key for key, label in given.items() if before.get(key) not in (None, label)}
            taken = [key for key in given if not before.get(key) or (options.replace and key in differing)]
            revision = self._advance(task)
            (document,) = connection.execute(
                "INSERT INTO documents (name, task) VALUES (?, ?) RETURNING id", [upload.name, task]
            ).fetchone()
            connection.executemany(
                "INSERT INTO rows (task, key, set_aside, text) VALUES (?, ?, ?, ?)",
                ((task, key, key % ONE_IN == 0, texts[key]) for key in sorted(new)),
            )
            connection.executemany(
                "INSERT INTO row_sources SELECT id, ? FROM rows WHERE task = ? AND key = ?",
                ((document, task, key) for key in sorted(texts)),
            )
            connection.executemany(
                "UPDATE rows SET label = ?, skipped = 0, revision = ?, label_source = ? "
                "WHERE task = ? AND key = ?",
                ((given[key], revision, document, task, key) for key in sorted(taken)),
            )
        notices = [f"{upload.name}: {len(new):,} new rows, {len(taken):,} labels."]
        if differing:
            outcome = "The file's are used" if options.replace else "The task's are kept"
            notices.append(f"Labels that differ from the task's: {len(differing):,}. {outcome}.")
        if tied := len(votes) - len(given):
            notices.append(f"Left unlabelled for having two labels in the file: {tied:,}.")
        return notices + read.notices

    def label(self, task: int, row: int, label: str | None, skipped: bool, revision: int) -> dict[str, Any]:
        """Set or clear a label. `revision` is the row's as the caller last saw it."""
        query = f"{SHOWN_ROWS} WHERE task = ? AND id = ?"
        skipped = skipped and label is None
        with self._database.transaction() as connection:
            labels = self.header(task)["labels"]
            if label not in (None, *labels):
                raise InputError(f'"{label}" is not among the labels. They are {", ".join(labels)}.')
            current = self._database.one("row", query, task, row)
            if (current["label"], current["skipped"]) == (label, skipped):
                return {**current, "changed": False}
            if current["label"] and current["revision"] != revision:
                raise ConflictError(f'Another tab labelled that row "{current["label"]}", which was kept.')
            connection.execute(
                "UPDATE rows SET label = ?, skipped = ?, revision = ?, label_source = NULL WHERE id = ?",
                [label, skipped, self._advance(task), row],
            )
            return {**self._database.one("row", query, task, row), "changed": True}

    def restore_skipped(self, task: int) -> None:
        with self._database.transaction() as connection:
            self._advance(task)
            connection.execute("UPDATE rows SET skipped = 0 WHERE task = ? AND skipped", [task])

    def examples(self, task: int, set_aside: bool, latest: int = MAX_ROWS) -> list[Example]:
        """The labelled rows of one side, in the order of labelling. `row` is the row's id."""
        rows = self._database.all(
            "SELECT id, text, label FROM rows WHERE task = ? AND label NOT NULL AND set_aside = ? "
            "ORDER BY revision DESC, key DESC LIMIT ?",
            *(task, set_aside, latest),
        )
        return [Example(text, {HEAD: (label,)}, row=row) for row, text, label in reversed(rows)]

    def unlabelled(self, task: int, most: int) -> list[Example]:
        """In random order, and none that is set aside."""
        query = """SELECT id, text FROM rows WHERE task = ? AND label IS NULL AND NOT set_aside
            ORDER BY key LIMIT ?"""
        return [Example(text, row=row) for row, text in self._database.all(query, task, most)]

    def sources(self, examples: Sequence[Example]) -> list[int]:
        query = "SELECT DISTINCT document FROM row_sources WHERE row IN (SELECT value FROM json_each(?))"
        return self._database.column(query, json.dumps([example.row for example in examples]))

    def export(self, task: int, out: Path) -> None:
        self.header(task)
        rows = self._database.all(
            f"{SHOWN_ROWS} WHERE task = ? AND label NOT NULL ORDER BY revision, key", task
        )
        columns = {name: [row[name] for row in rows] for name in ("text", "label", "file")}
        write_table(columns | {"set_aside": [bool(row["set_aside"]) for row in rows]}, out)

    def _extend(self, task: int, labels: Sequence[str]) -> dict[str, str]:
        """Returns the task's spelling of each label key."""
        extended = _extended(self.header(task)["labels"], labels)
        self._database.all("UPDATE tasks SET labels = ? WHERE id = ?", json.dumps(extended), task)
        return {label_key(label): label for label in extended}

    def _advance(self, task: int) -> int:
        query = "UPDATE tasks SET revision = revision + 1 WHERE id = ? RETURNING revision"
        return self._database.one("task", query, task)["revision"]


def _extended(known: Sequence[str], more: Sequence[str]) -> list[str]:
    labels = {label_key(label): label for label in known}
    for label in filter(None, (" ".join(name.split()) for name in more)):
        if (
            len(label) > _LONGEST_LABEL
            or label != printable(label)
            or read_cells([label], False) != [(label,)]
        ):
            raise InputError(
                f'"{printable(label)[:60]}" cannot be a label. Use up to {_LONGEST_LABEL} letters or digits.'
            )
        labels.setdefault(label_key(label), label)
    if len(labels) > MAX_LABELS:
        raise InputError(
            f"A task has up to {MAX_LABELS} labels, not {len(labels):,}. Is it the right column?"
        )
    return list(labels.values())


def _winner(votes: Counter[str]) -> str | None:
    first, *rest = votes.most_common(2)
    return None if rest and rest[0][1] == first[1] else first[0]
