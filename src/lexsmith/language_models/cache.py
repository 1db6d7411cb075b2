"""Answers kept on disk, so that nothing is asked twice and a killed run resumes."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import astuple
from pathlib import Path
from typing import Any, Protocol

from lexsmith.core.errors import InputError, PromptTooLongError, first_line
from lexsmith.core.language_model import Answer
from lexsmith.core.progress import log, track

# Raise the number when the same request would now get another answer, as after a change to the parser.
_FILE_NAME = "answers-1.sqlite"


class Backend(Protocol):
    """Yields each prompt's index with its result, in any order, as soon as it has it."""

    name: str
    deterministic: bool
    shares_prefixes: bool

    @property
    def version(self) -> str:
        """Everything about the model that decides its answers."""

    def generate_each(
        self, prompts: Sequence[str], max_tokens: int, seed: int
    ) -> Iterator[tuple[int, str]]: ...

    def score_each(self, prompts: Sequence[str], choices: Sequence[str]) -> Iterator[tuple[int, Answer]]: ...


class UnfinishedError(InputError):
    """The back end failed. `results` holds what it had answered by then, by prompt."""

    def __init__(self, message: str, results: dict[str, Any]) -> None:
        super().__init__(message)
        self.results = results


def cache_file() -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(os.environ.get("LEXSMITH_CACHE") or Path(home) / "lexsmith") / _FILE_NAME


class CachedModel:
    """A `LanguageModel` around a back end. Requests are stored as digests, so the file holds no prompt."""

    def __init__(self, backend: Backend, file: Path | None) -> None:
        self._backend = backend
        self._file = file
        self.name = backend.name
        self.deterministic = backend.deterministic
        self.shares_prefixes = backend.shares_prefixes

    def generate(self, prompts: Sequence[str], *, max_tokens: int, repeat: int = 0) -> list[str]:
        settings = ["generate", max_tokens, repeat]
        return self._results(
            prompts, settings, lambda new: self._backend.generate_each(new, max_tokens, repeat)
        )

    def score(self, prompts: Sequence[str], choices: Sequence[str], *, repeat: int = 0) -> list[Answer]:
        def ask(new: Sequence[str]) -> Iterator[tuple[int, Any]]:
            return ((index, astuple(answer)) for index, answer in self._backend.score_each(new, choices))

        rows = self._results(prompts, ["score", list(choices), repeat], ask)
        return [Answer(choice, tuple(scores) if scores else None, reply) for choice, scores, reply in rows]

    def _results(
        self, prompts: Sequence[str], settings: list[Any], ask: Callable[[Sequence[str]], Iterator[Any]]
    ) -> list[Any]:
        request = [self._backend.version, settings]
        keys = {prompt: hashlib.sha256(json.dumps([request, prompt]).encode()).digest() for prompt in prompts}
        results = {}
        try:
            with closing(self._connect()) as store:
                for prompt, key in keys.items():
                    if row := store.execute("SELECT result FROM answers WHERE key = ?", [key]).fetchone():
                        results[prompt] = json.loads(row[0])
                if results:
                    log.info("%d of %d answers come from the cache.", len(results), len(keys))
                if new := [prompt for prompt in keys if prompt not in results]:
                    for index, result in track(ask(new), f"Asking {self.name}", len(new)):
                        results[new[index]] = result
                        store.execute(
                            "REPLACE INTO answers VALUES (?, ?)", [keys[new[index]], json.dumps(result)]
                        )
        except PromptTooLongError:
            raise
        except InputError as error:
            raise UnfinishedError(str(error), results) from error
        except sqlite3.Error as error:
            raise InputError(
                f"{self._file}: the answer cache failed ({first_line(error)}). Delete it."
            ) from error
        return [results[prompt] for prompt in prompts]

    def _connect(self) -> sqlite3.Connection:
        if self._file:
            try:
                self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                # SQLite gives its journal files the permissions of this one.
                self._file.touch(mode=0o600)
            except OSError as error:
                raise InputError(
                    f"{self._file}: the answer cache cannot be written ({error.strerror}). "
                    "Set LEXSMITH_CACHE to another folder."
                ) from error
        store = sqlite3.connect(self._file or ":memory:", timeout=60, isolation_level=None)
        store.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS answers (key BLOB PRIMARY KEY, result TEXT NOT NULL) WITHOUT ROWID;"
        )
        return store
