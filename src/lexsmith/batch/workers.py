"""Where a job runs besides this process: in other processes of this machine, or on a Ray cluster."""

import logging
import os
import pickle
import signal
import sys
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from logging.handlers import BufferingHandler
from multiprocessing.connection import Connection, Pipe, wait
from pathlib import Path
from typing import Any

from lexsmith.core.errors import InputError, first_line, require_extra
from lexsmith.core.progress import log

# Each worker has one core, and these libraries would each start a thread for every core.
_ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "RAYON")} | {
    "POLARS_MAX_THREADS": "1"
}
_RETRIES_ON_RAY = 2


@dataclass
class Outcome:
    """What comes back from a worker for one input."""

    results: list[Any] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    notices: list[tuple[int, str]] = field(default_factory=list)
    error: InputError | None = None


def pack(job: Callable[..., Iterable[Any]]) -> bytes:
    """The job as workers get it. No two are equal, so that a worker never reuses an earlier run's model."""
    from joblib import wrap_non_picklable_objects

    return pickle.dumps((wrap_non_picklable_objects(job, keep_wrapper=False), Path.cwd(), uuid.uuid4()))


@lru_cache(maxsize=1)
def _unpacked(packed: bytes) -> Callable[..., Iterable[Any]]:
    """Kept from one input to the next, so that the job opens its model once."""
    job, folder, _ = pickle.loads(packed)
    # Files are named as the user named them, in the results too.
    os.chdir(folder)
    return job


def _work(packed: bytes, item: Any) -> Outcome:
    outcome, notices = Outcome(), BufferingHandler(capacity=sys.maxsize)
    log.handlers, log.propagate = [notices], False
    log.setLevel(logging.INFO)
    try:
        outcome.results.extend(_unpacked(packed)(item, outcome.failures))
    except InputError as error:
        outcome.error = error
    outcome.notices = [(r.levelno, r.getMessage()) for r in notices.buffer if r.module != "progress"]
    return outcome


class _Pool:
    """Processes that start on first use, and afresh after one has died. They never import `__main__`."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._executor: Any = None

    def submit(self, *arguments: Any) -> Future[Outcome]:
        from joblib.externals.loky import ProcessPoolExecutor

        if self._executor is not None:
            try:
                return self._executor.submit(_work, *arguments)
            except BrokenExecutor:
                self.close()
        self._lifeline = Pipe(duplex=False)
        self._executor = ProcessPoolExecutor(
            self._count, initializer=_serve, initargs=self._lifeline[:1], env=_ONE_THREAD
        )
        with _ignoring_ctrl_c():
            return self._executor.submit(_work, *arguments)

    def close(self) -> None:
        if self._executor is not None:
            self._lifeline[1].close()
            self._executor.shutdown()
            self._lifeline[0].close()


@contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    """Processes that start meanwhile inherit this. They would each print a traceback while importing."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN))
        yield


def _serve(lifeline: Connection) -> None:
    """Ctrl-C is for the parent to handle. A worker ends as soon as the parent closes the pipe, or dies."""

    def watch() -> None:
        wait([lifeline])
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


class Processes:
    def __init__(self, packed: bytes, count: int) -> None:
        self.count, self._packed = count, packed
        self._all, self._alone = _Pool(count), _Pool(1)

    def start(self, item: Any) -> Callable[[], Outcome | None]:
        """Begin an input. The function that is returned waits for it, and gives None if it kills workers."""
        future = self._all.submit(self._packed, item)

        def result() -> Outcome | None:
            try:
                return future.result()
            except BrokenExecutor:
                # One death fails every input that is under way. Alone, only the one to blame fails again.
                pass
            try:
                return self._alone.submit(self._packed, item).result()
            except BrokenExecutor:
                return None

        return result

    def close(self) -> None:
        self._all.close()
        self._alone.close()


class Cluster:
    def __init__(self, packed: bytes) -> None:
        import ray

        self.count, self._packed = max(1, int(ray.cluster_resources().get("CPU", 1))), packed
        self._task = ray.remote(max_retries=_RETRIES_ON_RAY, runtime_env={"env_vars": _ONE_THREAD})(_work)
        self.unfinished: set[Any] = set()

    def start(self, item: Any) -> Callable[[], Outcome | None]:
        import ray

        self.unfinished.add(reference := self._task.remote(self._packed, item))

        def result() -> Outcome | None:
            try:
                outcome = ray.get(reference)
            except (ray.exceptions.WorkerCrashedError, ray.exceptions.OutOfMemoryError):
                outcome = None
            except ray.exceptions.RayError as error:
                cause = first_line(getattr(error, "cause", error))
                raise InputError(
                    f"Ray could not finish ({cause}). Run the command again to go on."
                ) from error
            self.unfinished.remove(reference)
            return outcome

        return result


@contextmanager
def joined(address: str, packed: bytes) -> Iterator[Cluster]:
    """Ray is joined, never started: a new Ray asks the clouds' metadata addresses where it is running."""
    require_extra("cluster", ("ray",), "--ray ADDRESS")
    # Ray reads this as it is imported.
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    import ray

    if is_own := not ray.is_initialized():
        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
        except (OSError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
            ray.shutdown()
            raise InputError(
                f"--ray {address}: could not connect ({first_line(error)}). "
                "Give the head node's HOST:PORT, or no address to use this machine alone."
            ) from error
    cluster = Cluster(packed)
    try:
        yield cluster
    finally:
        if is_own:
            ray.shutdown()
        else:
            for reference in cluster.unfinished:
                ray.cancel(reference)
