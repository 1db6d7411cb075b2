"""A task's files. Each remembers what it said of its rows, so that deleting it undoes just that."""

import sqlite3
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

from lexsmith.core.errors import InputError
from lexsmith.tables.fingerprints import fingerprints
from lexsmith.workbench.database import Database
from lexsmith.workbench.rows import MAX_ROWS
from lexsmith.workbench.setting_aside import divide_by_document, is_set_aside
from lexsmith.workbench.task_files import FileOptions, FileRow, read_rows
from lexsmith.workbench.tasks import Tasks, joined, split
from lexsmith.workbench.uploads import Upload

_OWN_ROWS = """id IN (SELECT row FROM row_sources WHERE document = ?1)
    AND NOT EXISTS (SELECT 1 FROM row_sources WHERE row = id AND document != ?1)"""


@dataclass(frozen=True)
class _Fallback:
    """What a row is left with when the file that labelled it goes."""

    row: int
    before: str | None
    label: str | None
    source: int | None


class Imports:
    def __init__(self, database: Database, tasks: Tasks) -> None:
        self._database, self._tasks = database, tasks

    def listed(self, task: int) -> list[dict[str, Any]]:
        query = """SELECT id, name, folder, (SELECT count(*) FROM row_sources WHERE document = id) AS rows
            FROM documents WHERE task = ? ORDER BY id"""
        return [dict(row) for row in self._database.all(query, task)]

    def add(self, task: int, upload: Upload, options: FileOptions) -> list[str]:
        """Add all of the file's rows or none, and say what became of them. A text is held once."""
        read = read_rows(upload, self._tasks.header(task), options)
        first: dict[int, FileRow] = {}
        votes: dict[int, Counter[str]] = defaultdict(Counter)
        for key, row in zip((fingerprints(r.text for r in read.rows) >> 1).tolist(), read.rows, strict=True):
            first.setdefault(key, row)
            if row.labels is not None:
                votes[key][joined(row.labels)] += 1
        winners = {key: label for key, counts in votes.items() if (label := _winner(counts)) is not None}
        with self._database.transaction() as connection:
            distinct = set(winners.values())
            try:
                header = self._tasks.add_labels(task, sorted({n for each in distinct for n in split(each)}))
            except InputError as error:
                raise type(error)(f"{upload.name}: {error}") from error
            spelling = {each: header.stored(split(each)) for each in distinct}
            given = {key: spelling[label] for key, label in winners.items()}
            before = dict(connection.execute("SELECT key, label FROM rows WHERE task = ?", [task]).fetchall())
            new = sorted(first.keys() - before.keys())
            if len(before) + len(new) > MAX_ROWS:
                raise InputError(
                    f"{upload.name}: a task holds up to {MAX_ROWS:,} rows. Add a sample of them."
                )
            differing = {key for key, label in given.items() if before.get(key) not in (None, label)}
            taken = [
                key for key in given if before.get(key) is None or (options.replace and key in differing)
            ]
            revision = self._tasks.advance(task)
            (document,) = connection.execute(
                "INSERT INTO documents (name, folder, task, revision, replaces) VALUES (?, ?, ?, ?, ?) "
                "RETURNING id",
                [upload.name, upload.folder, task, revision, options.replace],
            ).fetchone()
            connection.executemany(
                "INSERT INTO rows (task, key, set_aside, text, origin) VALUES (?, ?, ?, ?, ?)",
                ((task, key, _side(key, first[key]), first[key].text, first[key].origin) for key in new),
            )
            connection.executemany(
                "INSERT INTO row_sources SELECT id, ?, ?, ? FROM rows WHERE task = ? AND key = ?",
                ((document, given.get(key), first[key].position, task, key) for key in sorted(first)),
            )
            connection.executemany(
                "INSERT INTO sentences VALUES (?, ?, ?)",
                ((document, *entry) for entry in read.sentences.items()),
            )
            connection.executemany(
                "UPDATE rows SET label = ?, skipped = 0, revision = ?, label_source = ? "
                "WHERE task = ? AND key = ?",
                ((given[key], revision, document, task, key) for key in sorted(taken)),
            )
            if any(first[key].origin and first[key].set_aside is None for key in new):
                divide_by_document(connection, task, revision)
        notices = [f"{upload.name}: {len(new):,} new rows, {len(taken):,} labels."]
        if differing:
            outcome = "The file's are used" if options.replace else "The task's are kept"
            notices.append(f"Labels that differ from the task's: {len(differing):,}. {outcome}.")
        if tied := len(votes) - len(given):
            notices.append(f"Left unlabelled for having two labels in the file: {tied:,}.")
        return notices + read.notices

    def losses(self, file: int) -> dict[str, int]:
        """What `withdraw` would take away."""
        with self._database.transaction():
            query = f"""SELECT count(*) AS rows, count(label) AS labelled, count(own_label) AS own
                FROM rows WHERE {_OWN_ROWS}"""
            changed = [each for each in self._fallbacks(file) if each.label != each.before]
            cleared = sum(each.label is None for each in changed)
            (gone,) = self._database.all(query, file)
            return {**gone, "cleared": cleared, "restored": len(changed) - cleared}

    def withdraw(self, connection: sqlite3.Connection, task: int, file: int) -> None:
        """Leave the rows as they would be if the file had never been imported."""
        fallbacks, revision = self._fallbacks(file), self._tasks.advance(task)
        connection.execute(f"DELETE FROM rows WHERE {_OWN_ROWS}", [file])
        connection.executemany(
            "UPDATE rows SET label = ?, label_source = ?, revision = ? WHERE id = ?",
            ((each.label, each.source, revision, each.row) for each in fallbacks),
        )
        divide_by_document(connection, task, revision + 1)

    def _fallbacks(self, file: int) -> list[_Fallback]:
        """Replay, in order, what the other files and the person said of each row that this file labelled."""
        said = self._database.all(
            "SELECT rows.id, rows.label AS before, own_label, own_revision, documents.revision, replaces, "
            "row_sources.label, document FROM rows JOIN row_sources ON row = rows.id AND document != ?1 "
            "JOIN documents ON documents.id = document WHERE label_source = ?1 ORDER BY rows.id, document",
            file,
        )
        fallbacks = []
        for row, group in groupby(said, itemgetter("id")):
            files = list(group)
            events = [
                (each["revision"], each["replaces"], each["label"], each["document"])
                for each in files
                if each["label"] is not None
            ]
            if files[0]["own_revision"]:
                events.append((files[0]["own_revision"], True, files[0]["own_label"], None))
            label = source = None
            for _, replaces, given, giver in sorted(events, key=itemgetter(0)):
                if label is None or (replaces and given != label) or giver is None:
                    label, source = given, giver
            fallbacks.append(_Fallback(row, files[0]["before"], label, source))
        return fallbacks


def _side(key: int, row: FileRow) -> bool:
    return is_set_aside(key) if row.set_aside is None else row.set_aside


def _winner(votes: Counter[str]) -> str | None:
    first, *rest = votes.most_common(2)
    return None if rest and rest[0][1] == first[1] else first[0]
