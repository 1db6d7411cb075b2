"""Time and memory at one size and at ten times that: python -m benchmarks.scale [streaming] [ray]"""

import os
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from benchmarks.processes import cost_of_command
from benchmarks.public_data import contract_texts, decisions, distinct_sentences
from lexsmith.tables.writers import write_table

CONTRACT_CHARACTERS = 12_000


def documents(texts, count, folder):
    folder.mkdir()
    for number, text in enumerate(islice(cycle(texts), count)):
        (folder / f"{number:05}.txt").write_text(text, encoding="utf-8")
    return folder


def opinions():
    """Every fourth from the shortest up, so that each hundred documents are the same work."""
    return sorted((decision["text"] for decision in decisions()), key=len)[::4]


def streaming(scratch):
    sentences, contracts = (
        distinct_sentences(),
        [text[:CONTRACT_CHARACTERS] for text in contract_texts()[:100]],
    )

    def rows(count):
        write_table({"text": list(islice(cycle(sentences), count))}, path := scratch / f"{count}.csv")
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


def ray(scratch):
    texts, count = opinions(), 1000
    cost = cost_of_command(
        "overrulings", documents(texts, count, scratch / "in"), "--ray", "--out", scratch / "out"
    )
    cores, words = len(os.sched_getaffinity(0)), sum(len(text.split()) for text in texts) / len(texts)
    print(
        f"--ray, {count:,} opinions of {words:,.0f} words on {cores} cores: {cost.seconds:.0f} s; "
        f"{cost.seconds * cores / count * 1e7 / 3600:,.0f} core-hours for ten million"
    )


if __name__ == "__main__":
    for part in sys.argv[1:] or ["streaming", "ray"]:
        with tempfile.TemporaryDirectory() as folder:
            {"streaming": streaming, "ray": ray}[part](Path(folder))
