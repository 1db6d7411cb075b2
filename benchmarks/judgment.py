"""Judgment prediction on CAIL2018: python -m benchmarks.judgment [default] [memory]

Every training runs in a process of its own, so that time and peak memory are its own.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import lexsmith
from benchmarks.public_data import DATA

CAIL = DATA / "cail2018"


def read(part):
    return [json.loads(line) for line in (CAIL / f"{part}.jsonl").read_text(encoding="utf-8").splitlines()]


def write(path, records):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return path


def train(data, dev, out, *options):
    command = [
        sys.executable,
        "-m",
        "lexsmith",
        "train",
        data,
        "--dev",
        dev,
        "--out",
        out,
        "--json",
        *options,
    ]
    training = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["training"]
    return training, f"{training['seconds']:.0f} s, {training['peak_memory_bytes'] / 1e9:.1f} GB"


def print_scores(report):
    for model in report.models[:-1]:
        scores = (
            f"{name} {head.micro.f1.value:.3f} ({head.micro.f1.low:.2f}-{head.micro.f1.high:.2f})"
            f"/{head.macro.f1.value:.3f}"
            for name, head in model.heads.items()
        )
        print(
            f"  {Path(model.name).name}: {', '.join(scores)}; {(model.size_bytes or 0) / 1e6:.1f} MB",
            flush=True,
        )


def default(scratch):
    print("default settings:", train(CAIL / "train.jsonl", CAIL / "dev.jsonl", scratch / "auto")[1])
    print_scores(lexsmith.evaluate(scratch / "auto", CAIL / "test.jsonl"))


def memory(scratch):
    """A small network, since what grows with the data is the same for any."""
    records = read("train")
    for times in (1, 10):
        copies = (r | {"fact": f"案{copy}号，{r['fact']}"} for copy in range(times) for r in records)
        data = write(scratch / "copies.jsonl", copies)
        options = ["--model", "cnn", "--epochs", "1", "--label", "charge", "--overwrite"]
        print(
            f"{times * len(records):,} cases:",
            train(data, CAIL / "dev.jsonl", scratch / "cnn", *options)[1],
            flush=True,
        )


if __name__ == "__main__":
    for part in sys.argv[1:] or ["default", "memory"]:
        with tempfile.TemporaryDirectory() as folder:
            {"default": default, "memory": memory}[part](Path(folder))
