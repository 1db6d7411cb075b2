"""Run a job with Ray Data."""

import logging
import pickle
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from lexsmith.batch.connecting import connected
from lexsmith.batch.job import Job, Source, stamp
from lexsmith.batch.parts import failures_in, finished_parts, part_name, remove_leftovers
from lexsmith.batch.worker import ITEM, Outcome, Worker, cut
from lexsmith.core.errors import InputError, first_line
from lexsmith.core.progress import log, track
from lexsmith.tables.formats.parquet import Schema

# Each worker has one core, and these libraries would each start a thread for every core.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "RAYON_NUM_THREADS", "POLARS_MAX_THREADS"), "1")
_MOST_BLOCKS = 2000


def run_on_ray(
    job: Job,
    settings: str,
    sources: Sequence[Source],
    schema: Schema,
    out: Path,
    address: str,
    overwrite: bool,
) -> list[str]:
    """Write the parts that `out` lacks, and return a line for each document that could not be read.

    `settings` changes whenever the job would give other results.
    """
    numbers = count()
    stamps = (stamp(source.files, settings, schema) for source in sources)
    names = [
        [part_name(next(numbers), own) for _ in range(source.count)]
        for source, own in zip(sources, stamps, strict=True)
    ]
    wanted = [name for own in names for name in own]
    finished = finished_parts(out, set(wanted), overwrite)
    if finished:
        log.info("%s of %s parts are finished already.", f"{len(finished):,}", f"{len(wanted):,}")
    tasks = [
        (source, [None if name in finished else name for name in own])
        for source, own in zip(sources, names, strict=True)
        if not finished.issuperset(own)
    ]
    abandoned = []
    remove_leftovers(out)
    if tasks:
        out.mkdir(parents=True, exist_ok=True)
        with connected(address):
            left = len(wanted) - len(finished)
            for outcome in track(_outcomes(job, tasks, left, schema, out.resolve()), "Parts", left):
                if outcome.abandoned:
                    abandoned.append(outcome.abandoned)
                if outcome.error:
                    raise InputError(f"{outcome.error} The finished parts are kept.")
                for notice in outcome.notices:
                    log.info("%s", notice)
    remove_leftovers(out)
    if abandoned:
        lost = [source for source, own in zip(sources, names, strict=True) if set(own) & set(abandoned)]
        raise InputError(
            f"{len(abandoned):,} of the parts stopped their worker again and again; the others are finished. "
            f"Run without --ray on {', '.join(map(str, lost[0].files[:1]))} and the "
            f"{len(lost[0].files[1:])} files after it to see why."
        )
    if not all((out / name).is_file() for name in wanted):
        raise InputError(f"{out}: the workers' parts are not here. Choose an --out that all machines share.")
    return [failure for name in wanted for failure in failures_in(out / name)]


def _outcomes(job: Job, tasks: Sequence[Any], parts: int, schema: Schema, out: Path) -> Iterator[Outcome]:
    import ray.data

    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    items = [{ITEM: ray.cloudpickle.dumps(task)} for task in tasks]
    dataset = ray.data.from_items(items, override_num_blocks=min(len(items), _MOST_BLOCKS))
    # Each piece goes on by itself, rather than wait for others to fill a block.
    dataset.context.target_max_block_size = 1
    dataset.context.enable_progress_bars = False
    dataset.context.print_on_execution_start = False
    workers = max(1, min(parts, int(ray.cluster_resources().get("CPU", 1))))
    # Cutting is light, and takes no core from the workers.
    pieces = dataset.map_batches(
        cut,
        batch_size=1,
        fn_kwargs={"folder": Path.cwd()},
        num_cpus=0,
        compute=ray.data.TaskPoolStrategy(size=1 + workers // 32),
    )
    outcomes = pieces.map_batches(
        Worker,
        batch_size=1,
        fn_constructor_args=(job, schema, out, Path.cwd()),
        compute=ray.data.ActorPoolStrategy(min_size=1, initial_size=workers, max_size=workers),
        num_cpus=1,
        runtime_env={"env_vars": _ONE_THREAD},
    )
    try:
        for batch in outcomes.iter_batches(batch_size=None, prefetch_batches=0):
            yield from map(pickle.loads, batch[ITEM])
    except ray.exceptions.RayError as error:
        cause = first_line(getattr(error, "cause", error))
        raise InputError(
            f"Ray could not finish ({cause}). The finished parts are kept: run the command again to go on."
        ) from error
