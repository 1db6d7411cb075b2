"""Answers kept on disk, so that nothing is asked twice and a killed run resumes."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from lexsmith.core.errors import InputError, PromptTooLongError, first_line
from lexsmith.core.language_model import JSON_TOKENS, Answer, JsonReply
from lexsmith.core.progress import log, track
from lexsmith.language_models.parsing import parse_json, without_thoughts

# Raise the number when the same request would now get another answer, as after a change to the parser.
_FILE_NAME = "answers-2.sqlite"
# So many replies that never get past their thoughts, and no other, end the run.
_ENDLESS_THOUGHTS = 8


class Result(NamedTuple):
    """What a back end made of one prompt."""

    text: str | None = None
    choice: str | None = None
    log_probabilities: Sequence[float] | None = None
    cut_short: bool = False
    filtered: bool = False

    @property
    def reply(self) -> str:
        whole = self.text or ""
        said = without_thoughts(whole)
        return whole if said == whole else said.lstrip()

    @property
    def still_thinking(self) -> bool:
        return self.cut_short and self.choice is None and not self.reply


class Backend(Protocol):
    """Yields each prompt's index with its result, in any order, as soon as it has it."""

    name: str
    deterministic: bool
    shares_prefixes: bool

    @property
    def version(self) -> str:
        """Everything about the model that decides its answers."""

    def generate_each(
        self, prompts: Sequence[str], max_tokens: int, seed: int, schema: Mapping[str, Any] | None = None
    ) -> Iterator[tuple[int, Result]]: ...

    def score_each(self, prompts: Sequence[str], choices: Sequence[str]) -> Iterator[tuple[int, Result]]: ...


class UnfinishedError(InputError):
    """The back end failed. `results` holds the replies that it had given by then, by prompt."""

    def __init__(self, message: str, results: dict[str, str]) -> None:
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
        results = self._results(
            prompts, settings, lambda new: self._backend.generate_each(new, max_tokens, repeat)
        )
        return [result.reply for result in results]

    def generate_json(
        self,
        prompts: Sequence[str],
        schema: Mapping[str, Any],
        *,
        max_tokens: int = JSON_TOKENS,
        repeat: int = 0,
    ) -> list[JsonReply]:
        # Servers that enforce a schema do not all show it to the model.
        ending = f"\n\nReply with JSON only, following this JSON schema:\n{json.dumps(schema)}"
        results = self._results(
            [prompt + ending for prompt in prompts],
            ["json", max_tokens, repeat],
            lambda new: self._backend.generate_each(new, max_tokens, repeat, schema),
        )
        return [
            JsonReply(parse_json(each.reply), each.reply, each.cut_short, each.filtered) for each in results
        ]

    def score(self, prompts: Sequence[str], choices: Sequence[str], *, repeat: int = 0) -> list[Answer]:
        results = self._results(
            prompts, ["score", list(choices), repeat], lambda new: self._backend.score_each(new, choices)
        )
        return [
            Answer(each.choice, tuple(each.log_probabilities or ()) or None, each.text, each.filtered)
            for each in results
        ]

    def _results(
        self,
        prompts: Sequence[str],
        settings: list[Any],
        ask: Callable[[Sequence[str]], Iterator[tuple[int, Result]]],
    ) -> list[Result]:
        request = [self._backend.version, settings]
        keys = {prompt: hashlib.sha256(json.dumps([request, prompt]).encode()).digest() for prompt in prompts}
        results: dict[str, Result] = {}
        endless = 0
        try:
            with closing(self._connect()) as store:
                for prompt, key in keys.items():
                    if row := store.execute("SELECT result FROM answers WHERE key = ?", [key]).fetchone():
                        results[prompt] = Result(*json.loads(row[0]))
                if results:
                    log.info("%d of %d answers come from the cache.", len(results), len(keys))
                new = [prompt for prompt in keys if prompt not in results]
                for index, result in track(ask(new), f"Asking {self.name}", len(new)) if new else ():
                    results[new[index]] = result
                    endless += result.still_thinking
                    if endless == len(results) == min(len(keys), _ENDLESS_THOUGHTS):
                        raise InputError(
                            f"{self.name} was still thinking when its tokens ran out, on every prompt. "
                            "Turn its thinking off, or give it a longer context."
                        )
                    # Another filter or a longer context may yet give these an answer.
                    if not (result.filtered or result.still_thinking):
                        store.execute(
                            "REPLACE INTO answers VALUES (?, ?)", [keys[new[index]], json.dumps(result)]
                        )
        except PromptTooLongError:
            raise
        except InputError as error:
            raise UnfinishedError(str(error), {key: each.reply for key, each in results.items()}) from error
        except sqlite3.Error as error:
            raise InputError(
                f"{self._file}: the answer cache failed ({first_line(error)}). Delete it."
            ) from error
        filtered = sum(result.filtered for result in results.values())
        for count, cause in (filtered, "the content filter blocked them"), (endless, "it thought too long"):
            if count:
                log.warning("%s gave no answer to %d of %d prompts: %s.", self.name, count, len(keys), cause)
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
