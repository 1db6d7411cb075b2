"""Run work in a process of its own, so that its time, memory and threads are its own."""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float


def cost_of(*arguments):
    """Of `python ARGUMENTS`, from its start to its exit."""
    # A process inherits its parent's peak memory, so a small one stands between.
    command = [sys.executable, __file__, *map(str, arguments)]
    return Cost(*json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout))


def _measured(command):
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    megabytes = usage.ru_maxrss * bytes_per_unit / 1e6
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes)


def cost_of_command(*arguments):
    return cost_of("-m", "lexsmith", *arguments)


def median_cost(*arguments, runs=3):
    return sorted(cost_of_command(*arguments) for _ in range(runs))[runs // 2]


def apart(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


if __name__ == "__main__":
    print(json.dumps(_measured([sys.executable, *sys.argv[1:]])))
