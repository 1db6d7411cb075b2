"""Whether new rows help on the overruling task.

python -m benchmarks.generation METHOD[=MODEL]... [--draws N] [--per-label N]

A new row's label is judged by a model of all 1,399 training rows; the augmenter sees only its 100.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

import lexsmith
from benchmarks.classification import DRAWS, OVERRULING
from lexsmith.tables.tables import read_table

TASK = Path(__file__).with_name("overruling.toml")


def trained(rows):
    with tempfile.TemporaryDirectory() as scratch:
        lexsmith.train(rows, Path(scratch, "model"), model="linear")
        return lexsmith.load(Path(scratch, "model"))


def f1_with(rows):
    test = read_table(OVERRULING / "test.csv")
    answers = trained(rows).predict(test.strings("text"))["label"].decisions()
    return f1_score(test.strings("label"), answers, pos_label="overruling")


def measure(draw, judge, **options):
    result = lexsmith.augment(draw, task=TASK, **options)
    new = [row for row in result.rows if row["origin"] != "labelled"]
    judged = judge.predict([row["text"] for row in new])["label"].decisions()
    agreed = sum(row["label"] == label for row, label in zip(new, judged, strict=True))
    print(f"{draw.name}: {result.tallies}\n  the judge agrees with {agreed} of {len(new)}")
    for row in new[:4]:
        print(f"  {row['label']}: {row['text']}")
    return f1_with(draw), f1_with(result.rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("runs", nargs="+", metavar="METHOD[=MODEL]")
    parser.add_argument("--draws", type=int, default=1)
    parser.add_argument("--per-label", type=int, default=8)
    given = parser.parse_args()
    judge = trained(OVERRULING / "train.csv")
    for run in given.runs:
        method, _, model = run.partition("=")
        role = {"generate": "generator", "continue": "continuer"}.get(method, "masked_model")
        options = {"method": method, role: model or None, "per_label": given.per_label}
        try:
            without, added = np.mean([measure(d, judge, **options) for d in DRAWS[: given.draws]], axis=0)
            print(f"{run}: F1 {without:.3f} without the new rows, {added:.3f} with them", flush=True)
        except lexsmith.InputError as error:
            print(f"{run}: {error}", flush=True)
