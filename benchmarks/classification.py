"""Accuracy of `lexsmith train` with default settings.

python -m benchmarks.classification [pool] [alone] [small] [all] [terms]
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

# The training files, their options, the test file, and the F1 to report.
ON_OVERRULING = (OVERRULING / "test.csv", {"pos_label": "overruling"})
SETTINGS = {
    "pool": (DRAWS, {"unlabeled": OVERRULING / "unlabeled.csv"}, *ON_OVERRULING),
    "alone": (DRAWS, {}, *ON_OVERRULING),
    "small": (DRAWS, {"max_size": 10}, *ON_OVERRULING),
    "all": ([OVERRULING / "train.csv"], {}, *ON_OVERRULING),
    "terms": (
        [TERMS / "train600.csv"],
        {"unlabeled": TERMS / "unlabeled.csv", "dev": TERMS / "dev.csv"},
        TERMS / "test.csv",
        {"average": "macro"},
    ),
}


def measure(name):
    files, options, test_file, averaging = SETTINGS[name]
    test, scores = read_table(test_file), []
    for file in files:
        with tempfile.TemporaryDirectory() as scratch:
            lexsmith.train(file, Path(scratch, "model"), **options)
            model = lexsmith.load(Path(scratch, "model"))
            answers = (
                m.predict(test.strings("text"))["label"].decisions() for m in (model, model.baseline())
            )
            scores.append([f1_score(test.strings("label"), each, **averaging) for each in answers])
            size = model.size_bytes / 1e6
            print(f"  {file.name}: {scores[-1][0]:.3f}, {size:.1f} MB, {model.manifest.architecture}")
    ours, baseline = np.mean(scores, axis=0)
    print(f"{name}: F1 {ours:.4f}; the report's TF-IDF baseline {baseline:.4f}", flush=True)


if __name__ == "__main__":
    for name in sys.argv[1:] or SETTINGS:
        measure(name)
