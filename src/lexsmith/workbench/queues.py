"""The rows to label next. The quick model is refitted in the background, so nobody waits for it."""

import json
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lexsmith.core.progress import log
from lexsmith.workbench.choosing import Pool
from lexsmith.workbench.database import Database
from lexsmith.workbench.rows import SHOWN_ROWS, Rows
from lexsmith.workbench.setting_aside import ONE_IN
from lexsmith.workbench.tasks import Tasks

POOL_ROWS = 20_000

_AHEAD = 5
_RANKED = 200
_TASKS_IN_MEMORY = 3
_FIRST_WAIT_SECONDS = 5
_MOST_ROWS_WAITED_FOR = 3000
_LEASE_SECONDS = 300
_IS_OPEN = "task = ?1 AND label IS NULL AND skipped = 0"
_NOT_AMONG = "id NOT IN (SELECT value FROM json_each(?2))"


def stride(labelled: int) -> int:
    """After how many changes a fit is worth repeating. One label among thousands makes no difference."""
    return labelled // 500 + 1


@dataclass
class _State:
    pool: Pool | None = None
    rows: Sequence[int] = ()
    """The id of each text of the pool."""
    ranking: Sequence[int] = ()
    is_varied: bool = True
    revision: int = -1
    stride: int = 1
    refit: Future[None] | None = None
    leases: dict[str, tuple[float, list[int]]] = field(default_factory=dict)
    """By tab: when it last asked, and the rows that it holds."""


class Queues:
    def __init__(self, database: Database, tasks: Tasks, rows: Rows) -> None:
        self._database, self._tasks, self._rows = database, tasks, rows
        self._states: dict[int, _State] = {}
        self._lock = threading.Lock()
        self._refitter = ThreadPoolExecutor(1, "refit")

    def upcoming(
        self, task: int, tab: str, held: Sequence[int], containing: str = ""
    ) -> list[dict[str, Any]]:
        """The rows after those that the tab has `held`. Tabs get different rows while there are any."""
        state = self._state(task)
        # A large task starts with random rows, rather than with a wait.
        if state.pool is None and self._tasks.describe(task)["rows"] <= _MOST_ROWS_WAITED_FOR:
            wait(list(filter(None, [self.refit(task).refit])), _FIRST_WAIT_SECONDS)
        with self._lock:
            now = time.monotonic()
            state.leases = {
                other: lease
                for other, lease in state.leases.items()
                if other != tab and now - lease[0] < _LEASE_SECONDS
            }
            elsewhere = [row for _, rows in state.leases.values() for row in rows]
            rows = self._next(task, state, held, [*held, *elsewhere], containing)
            rows = rows or self._next(task, state, held, held, containing)
            state.leases[tab] = (now, [*held, *(row["id"] for row in rows)])
        rows = self._rows.in_context(task, rows)
        self.refit(task)
        return rows

    def refit(self, task: int) -> _State:
        """Start a refit unless the ranking is current or one is waiting to start."""
        revision, state = self._tasks.header(task).revision, self._state(task)
        with self._lock:
            is_waiting = state.refit and not (state.refit.running() or state.refit.done())
            if revision >= state.revision + state.stride and not is_waiting:
                state.revision, state.refit = revision, self._refitter.submit(self._rank, task, state)
        return state

    def forget(self, task: int) -> None:
        """For when rows have come or gone."""
        with self._lock:
            self._states.pop(task, None)

    def close(self) -> None:
        self._refitter.shutdown(cancel_futures=True)

    def _state(self, task: int) -> _State:
        with self._lock:
            state = self._states[task] = self._states.pop(task, _State())
            for oldest in list(self._states)[:-_TASKS_IN_MEMORY]:
                del self._states[oldest]
        return state

    def _rank(self, task: int, state: _State) -> None:
        try:
            open_rows = self._database.column(f"SELECT id FROM rows WHERE {_IS_OPEN} AND set_aside = 0", task)
            with self._database.transaction():
                header = self._tasks.header(task)
                examples = self._rows.examples(task, set_aside=False, latest=POOL_ROWS)
            state.stride = stride(len(examples))
            if not open_rows:
                return
            if state.pool is None or not np.isin(state.rows, open_rows).any():
                unlabelled = self._rows.unlabelled(task, POOL_ROWS)
                members = [*unlabelled, *examples][:POOL_ROWS]
                pool = Pool([each.text for each in members])
                state.rows = [each.row for each in members]
            else:
                pool = state.pool
            chosen, state.is_varied = pool.choose(
                header.task, examples, np.isin(state.rows, open_rows), _RANKED
            )
            state.ranking, state.pool = [state.rows[position] for position in chosen], pool
        except Exception:  # Labelling goes on in the old order, and a future would hide the cause.
            log.exception("The quick model could not be refitted.")

    def _next(
        self, task: int, state: _State, held: Sequence[int], taken: Sequence[int], containing: str
    ) -> list[dict[str, Any]]:
        def select(why: str, condition: str, *values: object) -> list[dict[str, Any]]:
            query = f"{SHOWN_ROWS} WHERE {_IS_OPEN} AND {_NOT_AMONG} AND {condition} LIMIT {_AHEAD}"
            return [
                {**row, "why": why} for row in self._database.all(query, task, json.dumps(taken), *values)
            ]

        if containing:
            # Rows that are found by their words are no random sample.
            return select("found", "set_aside = 0 AND holds(text, ?3) ORDER BY key", containing.casefold())
        still_open = self._database.column(
            "SELECT value FROM json_each(?3) AS ranked WHERE EXISTS "
            f"(SELECT 1 FROM rows WHERE rows.id = value AND {_IS_OPEN} AND {_NOT_AMONG}) ORDER BY ranked.key",
            *(task, json.dumps(taken), json.dumps(state.ranking)),
        )
        why = "varied" if state.is_varied else "uncertain"
        chosen = [found for row in still_open[:_AHEAD] for found in select(why, "id = ?3", row)]
        chosen = chosen or select("varied", "set_aside = 0 ORDER BY key")
        drawn = select("set_aside", "set_aside = 1 ORDER BY key")
        given, aside = self._database.all(
            "SELECT count(*), total(set_aside) FROM rows WHERE id IN (SELECT value FROM json_each(?2) UNION "
            "SELECT id FROM rows INDEXED BY rows_by_label_source "
            "WHERE label_source IS NULL AND task = ?1 AND revision > 0 AND label NOT NULL)",
            *(task, json.dumps(held)),
        )[0]
        rows: list[dict[str, Any]] = []
        while len(rows) < _AHEAD and (chosen or drawn):
            is_due = (aside + 1) * ONE_IN <= given + len(rows) + 1
            rows.append((drawn if drawn and (is_due or not chosen) else chosen).pop(0))
            aside += rows[-1]["set_aside"]
        return rows
