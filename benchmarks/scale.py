"""Time and memory at one size and at ten times that: python -m benchmarks.scale [streaming] [cores]"""

import os
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from benchmarks.processes import cost_of_command
from benchmarks.public_data import contract_texts, decisions, distinct_sentences
from lexsmith.core.files import Destination
from lexsmith.tables.writers import write_table

CONTRACT_CHARACTERS = 12_000


def documents(texts, count, folder):
    folder.mkdir()
    for number, text in enumerate(islice(cycle(texts), count)):
        (folder / f"{number:05}.txt").write_text(text, encoding="utf-8")
    return folder


def table(sentences, count, folder):
    write_table({"text": list(islice(cycle(sentences), count))}, Destination(path := folder / f"{count}.csv"))
    return path


def opinions():
    """Every fourth from the shortest up, so that each hundred documents are the same work."""
    return sorted((decision["text"] for decision in decisions()), key=len)[::4]


def streaming(scratch):
    sentences, contracts = (
        distinct_sentences(),
        [text[:CONTRACT_CHARACTERS] for text in contract_texts()[:100]],
    )

    def rows(count):
        path = table(sentences, count, scratch)
        return "predict", "overruling", path, "--out", scratch / f"out-{count}.csv"

    def reviews(count):
        return (
            "review",
            documents(contracts, count, scratch / f"c{count}"),
            "--out",
            scratch / f"c{count}.json",
        )

    def overrulings(count):
        folder = documents(opinions(), count, scratch / f"o{count}")
        return "overrulings", folder, "--out", scratch / f"o{count}.json"

    for job, size in ((rows, 30_000), (reviews, 100), (overrulings, 100)):
        command = job(size)
        small, large = cost_of_command(*command), cost_of_command(*job(10 * size))
        print(
            f"{command[0]}, {size:,} and {10 * size:,}: {small.seconds:.1f} and {large.seconds:.1f} s "
            f"({large.seconds / small.seconds:.1f} times); {small.megabytes:.0f} and "
            f"{large.megabytes:.0f} MB ({large.megabytes / small.megabytes:.2f} times)",
            flush=True,
        )


def cores(scratch):
    texts, count = opinions(), 1000
    words = sum(len(text.split()) for text in texts) / len(texts)
    jobs = {
        "predict, 1,000,000 rows": ("predict", "overruling", table(distinct_sentences(), 10**6, scratch)),
        f"overrulings, {count:,} opinions of {words:,.0f} words": (
            "overrulings",
            documents(texts, count, scratch / "in"),
        ),
    }
    every = os.sched_getaffinity(0)
    for name, command in jobs.items():
        for allowed in ({min(every)}, every):
            os.sched_setaffinity(0, allowed)
            cost = cost_of_command(*command, "--out", scratch / "out.csv", "--overwrite")
            print(f"{name}, {len(allowed)} core(s): {cost.seconds:.0f} s", flush=True)


if __name__ == "__main__":
    for part in sys.argv[1:] or ["streaming", "cores"]:
        with tempfile.TemporaryDirectory() as folder:
            {"streaming": streaming, "cores": cores}[part](Path(folder))
