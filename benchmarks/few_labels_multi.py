"""Macro F1 where a text can have several labels or none: the default model beside the report's baseline.

python -m benchmarks.few_labels_multi [--draws 6] [--develop] [--folder DIR]

Every second draw also has unlabelled text.
"""

import argparse
import csv
import logging
import random
import re
import tempfile
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

from benchmarks.few_labels import kept_vectors, trained
from benchmarks.tasks import Task

# Each task's count of labelled rows, and the label that is taken to mean "none".
TASKS = {
    "terms_of_service": (150, None),
    "lexdemod": (100, "none"),
    "echr_argument_types": (100, "application_to_case"),
    "privacy_questions": (100, "other"),
}
UNLABELLED_ROWS = 500


def tagged(task, rows):
    """The terms of service have kinds of unfairness. Any other task has at most one label a row."""
    if none := TASKS[task.name][1]:
        return [row | {"label": [row["label"]] * (row["label"] != none)} for row in rows]
    kinds = {}
    for name in ("train.csv", "test.csv"):
        with (task.folder / name).open(encoding="utf-8") as file:
            kinds |= {row["text"]: re.findall(r"\w+", row["categories"]) for row in csv.DictReader(file)}
    return [row | {"label": kinds[row["text"]]} for row in rows]


def measure(task, draw, develop):
    if develop:
        rows, pool, test = task.development(draw)
    else:
        rows, test = task.labelled(draw % 3), task.test()
        pool = task.unlabelled(rows)
    rows = tagged(task, random.Random(draw).sample(rows, TASKS[task.name][0]))
    pool = pool[:: 1 + len(pool) // UNLABELLED_ROWS] * (draw % 2)
    with tempfile.TemporaryDirectory() as scratch:
        run = trained(data=rows, out=Path(scratch, "model"), unlabeled=pool, multi_label="label", min_count=1)
    truth = [[label in row["label"] for label in run.data.task.heads[0].labels] for row in tagged(task, test)]
    answers = (each.predict(each.final, [row["text"] for row in test]) for each in (run.chosen, run.baseline))
    return [f1_score(truth, each["label"].chosen, average="macro", zero_division=0) for each in answers]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=6)
    parser.add_argument("--develop", action="store_true")
    parser.add_argument("--folder", type=Path, default=Path("build", "few-labels"))
    given = parser.parse_args()
    logging.disable(logging.WARNING)
    given.folder.mkdir(parents=True, exist_ok=True)
    print("| task | default | TF-IDF | lead in each draw |")
    for name in TASKS:
        with kept_vectors(given.folder / f"{name}.pickle"):
            own, plain = np.transpose([measure(Task(name), n, given.develop) for n in range(given.draws)])
        print(f"| {name} | {own.mean():.3f} | {plain.mean():.3f} | {(own - plain).round(3)} |", flush=True)


if __name__ == "__main__":
    main()
