"""Notices and progress. The library logs to `lexsmith`; the command line shows both on standard error."""

import logging
import time
from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

log = logging.getLogger("lexsmith")

_SECONDS_BETWEEN_UPDATES = 5.0

T = TypeVar("T")


def track(items: Iterable[T], activity: str, total: int | None = None) -> Iterator[T]:
    """Yield the items, and log how far the work is every few seconds. Quick work stays silent."""
    if total is None and isinstance(items, Sized):
        total = len(items)
    started = last_update = time.monotonic()
    for done, item in enumerate(items, start=1):
        yield item
        now = time.monotonic()
        if now - last_update >= _SECONDS_BETWEEN_UPDATES and done != total:
            last_update = now
            if total:
                left = (now - started) * (total - done) / done
                log.info("%s: %d%%, about %.0f s left", activity, 100 * done // total, left)
            else:
                log.info("%s: %d done", activity, done)
