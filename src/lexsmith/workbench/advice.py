"""Suggested labels and likely errors for the page. No request waits for a download or a fit."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from lexsmith.core.hub import must_use_cache
from lexsmith.core.progress import log
from lexsmith.evaluation.label_errors import LabelDoubt
from lexsmith.workbench.adviser import FEW_LABELS, SAMPLE_ROWS, Adviser, Suggester
from lexsmith.workbench.queues import POOL_ROWS, stride
from lexsmith.workbench.rows import PAGE_ROWS, Rows
from lexsmith.workbench.tasks import Tasks, joined

T = TypeVar("T")

_TASKS_IN_MEMORY = 2
_SECONDS_TO_STOP = 3


class _Latest(Generic[T]):
    """The last result of work that is done again, in the background, when what it rests on has changed."""

    def __init__(self) -> None:
        self.value: T | None = None
        self.has_failed = self.has_finished = False
        self.thread: threading.Thread | None = None
        self._basis: object = None
        self._lock = threading.Lock()

    def is_current(self, basis: object, work: Callable[[], Iterable[T | None]]) -> bool:
        """Starts `work` if need be. It may yield a rough result before its last."""
        with self._lock:
            if self.thread and self.thread.is_alive():
                return False
            if basis == self._basis:
                return True
            # A daemon, or a download that hangs would keep the server from ending.
            self._basis, self.thread = basis, threading.Thread(target=self._run, args=[work], daemon=True)
            self.thread.start()
            return False

    def _run(self, work: Callable[[], Iterable[T | None]]) -> None:
        try:
            for value in work():
                self.value, self.has_failed = value, False
        except CancelledError:
            pass
        except Exception:  # Labelling goes on without advice.
            log.exception("The quick model could not be fitted.")
            self.value, self.has_failed = None, True
        self.has_finished = True


@dataclass
class _State:
    adviser: Adviser
    suggester: _Latest[Suggester] = field(default_factory=_Latest)
    doubts: _Latest[list[LabelDoubt]] = field(default_factory=_Latest)
    stride: int = 1


class Advice:
    def __init__(self, tasks: Tasks, rows: Rows) -> None:
        self._tasks, self._rows = tasks, rows
        self._states: dict[int, _State] = {}
        self._lock = threading.RLock()

    def suggestions(self, task: int, rows: Sequence[int]) -> dict[str, Any]:
        """By row. They may lag a label or two behind."""
        header, texts = self._tasks.header(task), self._rows.texts(task, rows)
        if not texts or not (state := self._state(task)):
            return {"labels": {}, "is_preparing": False, "lacks_encoder": False}

        def fits() -> Iterator[Suggester | None]:
            labelled = self._rows.examples(task, set_aside=False, latest=POOL_ROWS)
            state.stride = stride(len(labelled))
            if state.suggester.value is None and FEW_LABELS <= len(labelled) < POOL_ROWS:
                yield state.adviser.suggester(header.task, labelled, encoded=False)
            yield state.adviser.suggester(header.task, labelled)

        is_current = state.suggester.is_current((header.revision // state.stride, header.task), fits)
        is_final, suggester, labels = state.suggester.has_finished, state.suggester.value, {}
        if suggester and suggester.model.task == header.task:
            labels = dict(zip(texts, suggester.suggest(list(texts.values())), strict=True))
        return {
            "labels": labels,
            "is_preparing": not (is_current or (labels and is_final)),
            "lacks_encoder": state.adviser.lacks_encoder,
        }

    def second_look(self, task: int) -> dict[str, Any]:
        """The rows whose labels are likeliest to be wrong, but for those that a person has confirmed."""
        header = self._tasks.header(task)
        if not (state := self._state(task)):
            return {"state": "too_few", "fewest": FEW_LABELS}

        def check() -> Iterator[list[LabelDoubt] | None]:
            labelled = [each for side in (False, True) for each in self._rows.examples(task, side)]
            yield state.adviser.doubts(header.task, labelled)

        if not state.doubts.is_current((header.revision, header.task), check):
            return {"state": "checking"}
        if (doubts := state.doubts.value) is None:
            return {"state": "failed" if state.doubts.has_failed else "too_few", "fewest": FEW_LABELS}
        suggested = {each.row: header.shown(joined(each.suggested)) for each in doubts}
        rows = self._rows.unconfirmed(task, list(suggested))
        shown = self._rows.in_context(task, rows[:PAGE_ROWS])
        return {
            "state": "checked",
            "total": len(rows),
            "rows": [row | {"suggested": suggested[row["id"]]} for row in shown],
        }

    def retry(self, task: int) -> None:
        """Ask for the encoder again."""
        must_use_cache.cache_clear()
        self.forget(task)

    def forget(self, task: int) -> None:
        """For when rows have come or gone."""
        with self._lock:
            if state := self._states.pop(task, None):
                state.adviser.is_stopped = True

    def close(self) -> None:
        works = [work for state in self._states.values() for work in (state.suggester, state.doubts)]
        for task in list(self._states):
            self.forget(task)
        for thread in filter(None, (work.thread for work in works)):
            thread.join(_SECONDS_TO_STOP)

    def _state(self, task: int) -> _State | None:
        """None for a task without rows."""
        with self._lock:
            if task in self._states:
                state = self._states.pop(task)
            elif sample := self._rows.sample(task, SAMPLE_ROWS):
                state = _State(Adviser(sample))
            else:
                return None
            self._states[task] = state
            for oldest in list(self._states)[:-_TASKS_IN_MEMORY]:
                self.forget(oldest)
        return state
