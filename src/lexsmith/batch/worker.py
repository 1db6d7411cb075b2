"""What runs in Ray's processes. Objects cross between them pickled, one to a row."""

import logging
import os
import pickle
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

from lexsmith.batch.job import Job
from lexsmith.batch.parts import note_attempt, write_part
from lexsmith.core.errors import InputError
from lexsmith.core.progress import log
from lexsmith.tables.formats.parquet import Schema

Batch = Mapping[str, Any]

ITEM = "item"

_MOST_ATTEMPTS = 3


@dataclass(frozen=True)
class Outcome:
    """Of one part."""

    notices: list[str] = field(default_factory=list)
    error: str | None = None
    abandoned: str | None = None
    """Its name, if it keeps killing workers."""


def cut(batch: Batch, folder: Path) -> Iterator[Batch]:
    """From a source and its parts' names, to each piece that has a name. Finished parts have none."""
    os.chdir(folder)
    source, names = pickle.loads(batch[ITEM][0])
    for name, piece in zip(names, source.pieces(), strict=True):
        if name:
            yield {ITEM: [pickle.dumps((name, piece))]}


class Worker:
    """Lives for the whole run, so its job opens the model once."""

    def __init__(self, job: Job, schema: Schema, out: Path, folder: Path) -> None:
        # Files are named as the user named them, in the results too.
        os.chdir(folder)
        self._job, self._schema, self._out = job, schema, out
        self._notices = BufferingHandler(capacity=10**9)
        log.addHandler(self._notices)
        log.setLevel(logging.INFO)

    def __call__(self, batch: Batch) -> Batch:
        name, piece = pickle.loads(batch[ITEM][0])
        # Ray would try for ever.
        if note_attempt(self._out / name) > _MOST_ATTEMPTS:
            return {ITEM: [pickle.dumps(Outcome(abandoned=name))]}
        failures: list[str] = []
        try:
            write_part(self._job.results(piece, failures), self._schema, failures, self._out / name)
            kept = [record for record in self._notices.buffer if record.module != "progress"]
            outcome = Outcome([record.getMessage() for record in kept])
        except InputError as error:
            outcome = Outcome(error=str(error))
        self._notices.flush()
        return {ITEM: [pickle.dumps(outcome)]}
