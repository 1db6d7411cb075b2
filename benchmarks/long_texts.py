"""The linear model beside TF-IDF on few long texts: python -m benchmarks.long_texts

Each text is a run of a task's rows, and the question is whether any of them has a certain label.
"""

import random
import tempfile
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

import lexsmith
from benchmarks.public_data import DATA
from lexsmith.tables.table import records
from lexsmith.tables.tables import read_table

# The rows in a text, the group column, the label column and the labels to find.
TASKS = {
    "terms_of_service": (24, "doc", "categories", ("ltd", "ter", "ch")),
    "tasks/echr_argument_types": (8, "group", "label", ("decision", "proportionality")),
}
TEXTS, DRAWS = 90, 3


def long_texts(task, part, wanted):
    size, group, column, _ = TASKS[task]
    rows = sorted(records(read_table(DATA / task / f"{part}.csv").columns), key=lambda row: row[group])
    return [
        {
            "text": " ".join(row["text"] for row in run),
            "group": run[0][group],
            "label": "found" if any(wanted in row[column].split(";") for row in run) else "other",
        }
        for run in (rows[start : start + size] for start in range(0, len(rows) - size, size))
    ]


def macro_f1(task, wanted, out):
    """Of the model and of its baseline, for each draw."""
    train, test = (long_texts(task, part, wanted) for part in ("train", "test"))
    texts, truth = ([row[key] for row in test] for key in ("text", "label"))
    for draw in range(DRAWS):
        lexsmith.train(random.Random(draw).sample(train, TEXTS), out, model="linear", overwrite=True)
        models = (model := lexsmith.load(out), model.baseline())
        yield [f1_score(truth, each.predict(texts)["label"].decisions(), average="macro") for each in models]


if __name__ == "__main__":
    runs = []
    with tempfile.TemporaryDirectory() as scratch:
        for task, (*_, labels) in TASKS.items():
            for label in labels:
                runs += macro_f1(task, label, Path(scratch, "model"))
                print(f"{task}, {label}:", np.mean(runs[-DRAWS:], axis=0).round(3), flush=True)
    ours, baseline = np.transpose(runs)
    print(f"linear {ours.mean():.3f}, TF-IDF {baseline.mean():.3f}")
    print(
        f"behind in {(ours < baseline).sum()} of {len(runs)} runs, by at most {(baseline - ours).max():.3f}"
    )
