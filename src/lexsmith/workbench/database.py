"""The workspace's SQLite file. A change is on disk when its transaction returns."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lexsmith.core.errors import InputError, first_line
from lexsmith.workbench.migration import migrate

SCHEMA_VERSION = 3

_APPLICATION_ID = int.from_bytes(b"lexs")
_SETTINGS = (
    # A write-ahead log would keep deleted text. This journal is emptied at every commit.
    "journal_mode = TRUNCATE",
    "synchronous = FULL",
    "secure_delete = ON",
    "foreign_keys = ON",
)


class NotFoundError(InputError):
    """There is no such thing in the workspace. Another tab may have deleted it."""


class ConflictError(InputError):
    """The change rests on a state that another tab has changed since."""


class Database:
    """One connection, which threads take in turns. It locks out other processes while it is open."""

    def __init__(self, path: Path) -> None:
        self._turn = threading.RLock()
        path.touch(mode=0o600)
        path.chmod(0o600)
        self._connection = sqlite3.connect(path, timeout=1, isolation_level=None, check_same_thread=False)
        self._connection.row_factory = sqlite3.Row
        # SQLite's own LIKE and lower() know the letter case of ASCII alone.
        self._connection.create_function("holds", 2, lambda text, words: words in text.casefold())
        try:
            self._prepare(path)
        except sqlite3.DatabaseError as error:
            self.close()
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise InputError(
                    f"{path.parent} is in use by another server. Stop it, or pass another --workspace."
                ) from error
            raise InputError(
                f"{path}: cannot be opened ({first_line(error)}). Restore it, or pass another --workspace."
            ) from error
        except InputError:
            self.close()
            raise

    def _prepare(self, path: Path) -> None:
        execute = self._connection.execute
        execute("PRAGMA locking_mode = EXCLUSIVE")
        application, version, tables = execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if tables and application != _APPLICATION_ID:
            raise InputError(f"{path}: not a lexsmith workspace. Pass another --workspace.")
        if version > SCHEMA_VERSION:
            raise InputError(
                f"{path}: workspace format {version} is newer than format {SCHEMA_VERSION}, which this "
                "lexsmith reads. Upgrade lexsmith."
            )
        for setting in _SETTINGS:
            execute(f"PRAGMA {setting}")
        schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
        stamp = f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {SCHEMA_VERSION};"
        self._connection.executescript(f"BEGIN EXCLUSIVE; {'' if tables else schema + stamp} COMMIT;")
        if tables and version < SCHEMA_VERSION:
            with self.transaction() as connection:
                migrate(connection, version, schema)
                execute(f"PRAGMA user_version = {SCHEMA_VERSION}")

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """One that is opened inside another is part of it."""
        with self._turn:
            if self._connection.in_transaction:
                yield self._connection
                return
            self._connection.execute("BEGIN")
            with self._connection:
                yield self._connection

    def all(self, query: str, *values: Any) -> list[sqlite3.Row]:
        with self._turn:
            return self._connection.execute(query, values).fetchall()

    def column(self, query: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.all(query, *values)]

    def one(self, what: str, query: str, *values: Any) -> sqlite3.Row:
        if rows := self.all(query, *values):
            return rows[0]
        raise NotFoundError(f"There is no such {what}. It may have been deleted.")

    def setting(self, name: str) -> str:
        return "".join(self.column("SELECT value FROM settings WHERE name = ?", name))

    def remember(self, name: str, value: str) -> None:
        self.all("REPLACE INTO settings VALUES (?, ?)", name, value)

    def scrub(self) -> None:
        """Rewrite the file: `secure_delete` misses the copies left by rows that moved between pages."""
        with self._turn:
            # The index keeps the words of deleted rows until its parts are merged.
            self._connection.execute("INSERT INTO search (search) VALUES ('optimize')")
            self._connection.execute("VACUUM")

    def close(self) -> None:
        with self._turn:
            self._connection.close()
