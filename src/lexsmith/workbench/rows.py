"""A task's rows: finding them, labelling them, and handing them to training."""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from lexsmith.core.files import Destination
from lexsmith.core.task import Example
from lexsmith.tables.labels import find_label
from lexsmith.tables.writers import write_table
from lexsmith.workbench.database import ConflictError, Database
from lexsmith.workbench.tasks import HEAD, TaskHeader, Tasks, split

MAX_ROWS = 200_000
PAGE_ROWS = 50
NEIGHBOURS = 2
SHOWN_ROWS = """
    SELECT id, text, label, skipped, set_aside, revision, origin,
        label NOT NULL AND label_source NOT NULL AS imported,
        (SELECT name FROM row_sources JOIN documents ON documents.id = document WHERE row = rows.id) AS file
    FROM rows
"""

State = Literal["all", "labelled", "own", "imported", "unlabelled", "skipped", "set_aside"]

_CONDITIONS: dict[State, str] = {
    "all": "TRUE",
    "labelled": "label NOT NULL",
    "own": "label NOT NULL AND label_source IS NULL",
    "imported": "label NOT NULL AND label_source NOT NULL",
    "unlabelled": "label IS NULL",
    "skipped": "skipped",
    "set_aside": "set_aside",
}
# The plus keeps SQLite from going through all of the task's rows.
_AMONG = "+task = ? AND id IN (SELECT value FROM json_each(?))"
_RECENT = 8


class Rows:
    def __init__(self, database: Database, tasks: Tasks) -> None:
        self._database, self._tasks = database, tasks

    def search(
        self, task: int, words: str = "", state: State = "all", label: str | None = None, page: int = 0
    ) -> dict[str, Any]:
        """One page of the rows that hold `words`, and how many there are. A change leaves the order alone."""
        with self._database.transaction():
            header = self._tasks.header(task)
            conditions, values = ["task = ?", _CONDITIONS[state]], list[object]([task])
            if label is not None:
                conditions.append("instr(char(10) || label || char(10), ?)")
                values.append(f"\n{find_label(label, header.labels)}\n")
            if words := " ".join(words.casefold().split()):
                conditions.append("holds(text, ?)")
                values.append(words)
            # In the order of the table, which is quicker than an index's when most rows are read.
            query = f"SELECT json_group_array(id) FROM rows NOT INDEXED WHERE {' AND '.join(conditions)}"
            found = sorted(json.loads(*self._database.column(query, *values)))
            page = min(page, max(len(found) - 1, 0) // PAGE_ROWS)
            rows = self._database.all(
                f"{SHOWN_ROWS} WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id",
                json.dumps(found[page * PAGE_ROWS :][:PAGE_ROWS]),
            )
            return {"total": len(found), "page": page, "size": PAGE_ROWS, "rows": self.in_context(task, rows)}

    def recent(self, task: int) -> list[dict[str, Any]]:
        query = f"""{SHOWN_ROWS} INDEXED BY rows_by_label_source
            WHERE label_source IS NULL AND task = ? AND revision > 0 AND label NOT NULL
            ORDER BY revision DESC LIMIT {_RECENT}"""
        return self.in_context(task, self._database.all(query, task))

    def in_context(self, task: int, rows: Iterable[sqlite3.Row | Mapping[str, Any]]) -> list[dict[str, Any]]:
        """As the page shows them: each with the sentences `before` and `after` it in its document."""
        header = self._tasks.header(task)
        return [{**row, "label": header.shown(row["label"]), **self._neighbours(row["id"])} for row in rows]

    def label(
        self, task: int, row: int, label: str | Sequence[str] | None, skipped: bool, revision: int
    ) -> dict[str, Any]:
        """Set or clear a label. `revision` is the row's as the caller last saw it."""
        query = f"{SHOWN_ROWS} WHERE task = ? AND id = ?"
        skipped = skipped and label is None
        with self._database.transaction() as connection:
            stored = self._tasks.header(task).stored(label)
            current = self._database.one("row", query, task, row)
            changed = (current["label"], current["skipped"]) != (stored, skipped)
            if changed and current["label"] is not None and current["revision"] != revision:
                kept = ", ".join(split(current["label"])) or "none"
                raise ConflictError(f'Another tab labelled that row "{kept}", which was kept.')
            # A file's label that a person confirms becomes theirs, and so outlasts the file.
            if changed or current["imported"]:
                connection.execute(
                    "UPDATE rows SET label = ?1, own_label = ?1, skipped = ?2, revision = ?3, "
                    "own_revision = ?3, label_source = NULL WHERE id = ?4",
                    [stored, skipped, self._tasks.advance(task), row],
                )
            return self.in_context(task, self._database.all(query, task, row))[0] | {"changed": changed}

    def confirm(self, task: int, row: int) -> None:
        """A person has taken a second look at its label, so it is not doubted again until it changes."""
        self._database.all("UPDATE rows SET confirmed = revision WHERE task = ? AND id = ?", task, row)

    def unconfirmed(self, task: int, rows: Sequence[int]) -> list[sqlite3.Row]:
        """In the order given."""
        query = f"{SHOWN_ROWS} WHERE {_AMONG} AND label NOT NULL AND confirmed IS NOT revision"
        found = {row["id"]: row for row in self._database.all(query, task, json.dumps(rows))}
        return [found[row] for row in rows if row in found]

    def texts(self, task: int, rows: Sequence[int]) -> dict[int, str]:
        found = self._database.all(f"SELECT id, text FROM rows WHERE {_AMONG}", task, json.dumps(rows))
        return {row["id"]: row["text"] for row in found}

    def sample(self, task: int, most: int) -> list[str]:
        return self._database.column("SELECT text FROM rows WHERE task = ? ORDER BY key LIMIT ?", task, most)

    def restore_skipped(self, task: int) -> None:
        with self._database.transaction() as connection:
            self._tasks.advance(task)
            connection.execute("UPDATE rows SET skipped = 0 WHERE task = ? AND skipped", [task])

    def examples(self, task: int, set_aside: bool, latest: int = MAX_ROWS) -> list[Example]:
        """The labelled rows of one side, in the order of labelling. `row` is the row's id."""
        rows = self._database.all(
            "SELECT id, text, label, origin FROM rows WHERE task = ? AND label NOT NULL AND set_aside = ? "
            "ORDER BY revision DESC, key DESC LIMIT ?",
            *(task, set_aside, latest),
        )
        return [Example(text, {HEAD: split(label)}, group, row=row) for row, text, label, group in rows[::-1]]

    def unlabelled(self, task: int, most: int) -> list[Example]:
        """In random order, and none that is set aside."""
        query = """SELECT id, text, origin FROM rows WHERE task = ? AND label IS NULL AND NOT set_aside
            ORDER BY key LIMIT ?"""
        rows = self._database.all(query, task, most)
        return [Example(text, group=group, row=row) for row, text, group in rows]

    def has_one_document(self, task: int) -> bool:
        """Its rows must then fall on both sides."""
        ends = (
            f"(SELECT {end}(origin) FROM rows WHERE task = ?1 AND origin NOT NULL)" for end in ("min", "max")
        )
        return bool(*self._database.column(f"SELECT {' = '.join(ends)}", task))

    def sources(self, examples: Sequence[Example]) -> list[int]:
        query = "SELECT DISTINCT document FROM row_sources WHERE row IN (SELECT value FROM json_each(?))"
        return self._database.column(query, json.dumps([example.row for example in examples]))

    def export(self, task: int, out: Path) -> TaskHeader:
        header = self._tasks.header(task)
        query = f"{SHOWN_ROWS} WHERE task = ? AND label NOT NULL ORDER BY revision, key"
        rows = self._database.all(query, task)
        columns = {
            "text": [row["text"] for row in rows],
            HEAD: [header.shown(row["label"]) for row in rows],
            "file": [row["file"] for row in rows],
            "set_aside": [bool(row["set_aside"]) for row in rows],
            "document": [row["origin"] for row in rows],
        }
        write_table(columns, Destination(out))
        return header

    def _neighbours(self, row: int) -> dict[str, list[str]]:
        near = self._database.all(
            "SELECT sentences.position - own.position, text FROM sentences JOIN "
            "(SELECT document, position FROM row_sources WHERE row = ?1 AND position NOT NULL LIMIT 1) own "
            "ON sentences.document = own.document "
            "AND sentences.position BETWEEN own.position - ?2 AND own.position + ?2 ORDER BY 1",
            *(row, NEIGHBOURS),
        )
        return {"before": [text for n, text in near if n < 0], "after": [text for n, text in near if n > 0]}
