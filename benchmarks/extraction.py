"""Agreement and speed of `extract`, and its growth on hostile text: python -m benchmarks.extraction"""

import json
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import lexsmith
from benchmarks.public_data import DATA

FOLDER = DATA / "indictments"
ROUNDS = 50
HOSTILE = ["第1條、", "違反刑法第1條", "修正前之", "（「", "被告因", "核所為", "檢察官起訴書被告", "甲○○\n"]
HOSTILE += ["住KENT,", "。另涉刑法第1條罪嫌", "告訴人指", "1\n2\n"]


def seconds(files):
    started = time.process_time()
    with suppress(lexsmith.InputError):
        lexsmith.extract(files)
    return time.process_time() - started


def worst_case(sample, length):
    """The slowest of the hostile runs, each put among the parties, the facts and the charges in turn."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "hostile.txt")
        times = []
        for piece in HOSTILE:
            for place in ("上列被告", "二、案經", "三、依"):
                path.write_text(sample.replace(place, piece * (length // len(piece)) + place), "utf-8")
                times.append(seconds(path))
    return max(times)


if __name__ == "__main__":
    expected = list(map(json.loads, (FOLDER / "expected.jsonl").read_text("utf-8").splitlines()))
    files = [FOLDER / row["file"] for row in expected]
    found = [{**record, **record["meta"]} for record in lexsmith.extract(files)]
    agreeing = sum(row.items() <= record.items() for row, record in zip(expected, found, strict=True))
    print(f"{agreeing} of {len(expected)} agree in defendants, charge and articles")
    print(f"{ROUNDS * len(files) / sum(seconds(files) for _ in range(ROUNDS)):.0f} files per CPU second")
    for length in (10_000, 100_000):
        print(f"hostile, {length:,} characters: {worst_case(files[0].read_text('utf-8'), length):.2f} s")
