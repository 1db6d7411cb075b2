"""Chosen labels against random ones, on the terms of service: python -m benchmarks.active_learning

The public labels of train.csv stand in for the person. Every set of labels goes through the real `train`,
as the workbench's button runs it. The workbench refits after each label; this refits after every ten.
"""

import argparse
import csv
import random
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

import lexsmith
from benchmarks.public_data import DATA
from lexsmith.core.metrics import count
from lexsmith.core.task import Example
from lexsmith.workbench.choosing import Pool
from lexsmith.workbench.setting_aside import ONE_IN
from lexsmith.workbench.tasks import HEAD

LABELS = np.array(["fair", "potentially_unfair", "clearly_unfair"])
BUDGET, BETWEEN_REFITS = 300, 10


def read(part):
    with (DATA / "terms_of_service" / f"{part}.csv").open(encoding="utf-8", newline="") as file:
        return [{"text": row["text"], HEAD: row["label"]} for row in csv.DictReader(file)]


def chosen_from(rows):
    pool, is_open, chosen = Pool([row["text"] for row in rows]), np.ones(len(rows), bool), []
    while len(chosen) < BUDGET:
        labelled = [Example(row["text"], {HEAD: (row[HEAD],)}) for row in chosen]
        positions, _ = pool.choose(labelled, is_open, BETWEEN_REFITS)
        is_open[positions] = False
        chosen += [rows[position] for position in positions]
    return chosen


def macro_f1(rows, measured):
    with tempfile.TemporaryDirectory() as folder:
        lexsmith.train(rows, Path(folder, "model"), model="linear", min_count=1)
        answers = lexsmith.load(Path(folder, "model")).predict([row["text"] for row in measured])[HEAD]
    truth, decisions = np.array([row[HEAD] for row in measured]), np.array(answers.decisions())
    return float(count(truth[:, None] == LABELS, decisions[:, None] == LABELS).macro().f1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=("dev", "test"), default="test")
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    measured, results = read(options.part), defaultdict(list)
    for seed in range(options.seeds):
        rows = read("train")
        random.Random(seed).shuffle(rows)
        chosen, aside = chosen_from(rows[len(rows) // ONE_IN :]), BUDGET // ONE_IN
        for name, labelled in {
            f"{2 * BUDGET} random": rows[: 2 * BUDGET],
            f"{BUDGET - aside} chosen, beside {aside} set aside": chosen[: BUDGET - aside],
            f"{BUDGET} chosen": chosen,
        }.items():
            results[name].append(macro_f1(labelled, measured))
    print(f"| Labels | Macro F1 on {options.part}.csv, mean | By seed |\n|---|---|---|")
    for name, scores in results.items():
        print(f"| {name} | {np.mean(scores):.3f} | {', '.join(f'{score:.2f}' for score in scores)} |")


if __name__ == "__main__":
    main()
