"""The one map over many inputs: in this process, on all cores, or on a Ray cluster."""

import pickle
import sys
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sized
from contextlib import closing
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from lexsmith.core.progress import log, track

if TYPE_CHECKING:
    from lexsmith.batch.workers import Cluster, Processes

Item = TypeVar("Item")
R = TypeVar("R")

Job = Callable[[Item, list[str]], Iterable[R]]
"""From one input to its results, if any. What cannot be read goes in the list; an `InputError` stops the run.

Workers get a copy by pickle, so a job opens its model on first use.
"""

# A worker takes up to this long to import its libraries and open a model.
_SECONDS_TO_START = 2.0
_SECONDS_TO_MEASURE = 0.1
_AHEAD_PER_WORKER = 4
_LARGEST_COPIED_MODEL = 200 * 1024**2


def suits_workers(classifier: object) -> bool:
    """Whether each core may have a copy. A larger network or a language model keeps the cores busy itself."""
    from lexsmith.runtime.model import SavedModel

    if not isinstance(classifier, SavedModel) or (classifier.folder / "adapter").exists():
        return False
    return classifier.size_bytes <= _LARGEST_COPIED_MODEL


def map_inputs(
    job: Job[Item, R],
    inputs: Iterable[Item],
    failures: list[str],
    *,
    activity: str,
    total: int | None = None,
    parallel: bool = True,
    ray: str | None = None,
) -> Iterator[R]:
    """The results of all inputs, in order. Only a few inputs for each worker are under way at a time.

    Work begins in this process, and moves to other cores once it is clear that enough of it is left.
    `total` is the number of inputs, where they have no `len`.
    """
    count = len(inputs) if isinstance(inputs, Sized) else total or 0
    if ray and _names_cluster(ray):
        batches = _on_cluster(job, iter(inputs), failures, ray)
    else:
        batches = _on_this_machine(job, iter(inputs), failures, count if parallel else 0)
    with closing(batches):
        for results in track(batches, activity, count):
            yield from results


def _names_cluster(address: str) -> bool:
    """`local` means this machine's own cores, unless the program has called `ray.init` itself."""
    return address != "local" or ("ray" in sys.modules and sys.modules["ray"].is_initialized())


def _on_cluster(
    job: Job[Any, R], inputs: Iterator[Any], failures: list[str], ray: str
) -> Generator[list[R], None, None]:
    from lexsmith.batch.workers import joined, pack

    with joined(ray, pack(job)) as cluster:
        yield from _in_workers(cluster, inputs, failures)


def _on_this_machine(
    job: Job[Any, R], inputs: Iterator[Any], failures: list[str], count: int
) -> Generator[list[R], None, None]:
    seconds, to_start = 0.0, _SECONDS_TO_START
    for done, item in enumerate(inputs, start=1):
        started = time.perf_counter()
        results = list(job(item, failures))
        took = time.perf_counter() - started
        # The first input also pays for imports and for opening the model.
        seconds += took if done > 1 else max(0, took - _SECONDS_TO_START)
        if done == 1:
            # A worker takes no longer to start than this process has worked so far.
            to_start = min(to_start, time.process_time())
        yield results
        if (
            seconds < _SECONDS_TO_MEASURE
            or (wanted := _workers_for(count - done, seconds / done / to_start)) < 2
        ):
            continue
        from lexsmith.batch.workers import Processes, pack

        try:
            packed = pack(job)
        except (pickle.PicklingError, TypeError):
            # The caller's own model may hold what cannot be copied, such as a connection.
            count = 0
            continue
        with closing(Processes(packed, wanted)) as processes:
            yield from _in_workers(processes, inputs, failures)


def _workers_for(inputs: int, starts_each: float) -> int:
    """`starts_each` is the time for an input, over the time that a worker takes to start."""
    worthwhile = min(inputs, int(inputs * starts_each))
    if worthwhile < 2:
        return 1
    from multiprocessing import current_process

    from joblib import cpu_count

    # A worker of the caller's own pool may not have children.
    return 1 if current_process().daemon else min(worthwhile, cpu_count())


def _in_workers(
    workers: "Processes | Cluster", inputs: Iterator[Any], failures: list[str]
) -> Iterator[list[Any]]:
    started = ((item, workers.start(item)) for item in inputs)
    under_way = deque(islice(started, _AHEAD_PER_WORKER * workers.count))
    while under_way:
        item, wait = under_way.popleft()
        outcome = wait()
        under_way.extend(islice(started, 1))
        if outcome is None:
            failures.append(f"{item}: not done, as its worker died again and again. It may need more memory.")
            yield []
            continue
        for level, notice in outcome.notices:
            log.log(level, "%s", notice)
        failures += outcome.failures
        if outcome.error:
            raise outcome.error
        yield outcome.results
