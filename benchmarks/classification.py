"""F1 on overruling sentences, by the size of the model.

python -m benchmarks.classification [alone] [small] [student]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

import lexsmith
from benchmarks.public_data import DATA
from lexsmith.tables.tables import read_table

OVERRULING, TERMS = DATA / "overruling", DATA / "terms_of_service"
DRAWS = [OVERRULING / f"train100-{draw}.csv" for draw in range(5)]

SETTINGS = {
    "alone": {},
    "small": {"max_size": 10},
    "student": {"max_size": 10, "unlabeled": OVERRULING / "unlabeled.csv"},
}


def measure(name):
    test, scores = read_table(OVERRULING / "test.csv"), []
    for file in DRAWS:
        with tempfile.TemporaryDirectory() as scratch:
            lexsmith.train(file, Path(scratch, "model"), **SETTINGS[name])
            model = lexsmith.load(Path(scratch, "model"))
            answers = (
                m.predict(test.strings("text"))["label"].decisions() for m in (model, model.baseline())
            )
            scores.append([f1_score(test.strings("label"), each, pos_label="overruling") for each in answers])
            size = model.size_bytes / 1e6
            print(f"  {file.name}: {scores[-1][0]:.3f}, {size:.1f} MB, {model.manifest.architecture}")
    ours, baseline = np.mean(scores, axis=0)
    print(f"{name}: F1 {ours:.4f}; the report's TF-IDF baseline {baseline:.4f}", flush=True)


if __name__ == "__main__":
    for name in sys.argv[1:] or SETTINGS:
        measure(name)
