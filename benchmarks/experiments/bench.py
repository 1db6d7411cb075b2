"""What the experiments share: a folder of finished steps, and measuring a model on test rows."""

import argparse
import json
import logging
import random
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

import lexsmith
from lexsmith.core.files import Destination, Source
from lexsmith.core.metrics import count
from lexsmith.language_models.prompting.opening import open_classifier
from lexsmith.tables.table import records
from lexsmith.tables.tables import read_table


def read_rows(path, most=None):
    """All rows, or a seeded sample."""
    rows = list(records(read_table(path).columns))
    return sample(rows, most)


def sample(rows, most):
    return rows if most is None or most >= len(rows) else random.Random(0).sample(rows, most)


def counts_of(result, test):
    truth, chosen = flags_of(result, test)
    return count(truth, chosen)


def flags_of(result, test):
    labels = np.array(result["labels"])
    answers = ([row["label"] for row in test], result["decisions"])
    return tuple(np.array(each, dtype=object)[:, None] == labels for each in answers)


def accuracy_of(result, test):
    return counts_of(result, test).hits.sum() / len(test)


def print_table(title, header, rows):
    print(f"\n{title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print(
            "| " + " | ".join(f"{c:.3f}" if isinstance(c, float) else str(c) for c in row) + " |", flush=True
        )


class Bench:
    """Each step's result is kept in a file, so that a stopped run goes on where it was."""

    def __init__(self, description, parts):
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("--only", action="append", choices=parts, help="run this part alone; repeatable")
        parser.add_argument("--paper-size", action="store_true", help="the paper's sizes; needs a GPU")
        parser.add_argument("--work", type=Path, default=Path("experiments"), help="where results are kept")
        parser.add_argument("--language-model", default="hf:google/flan-t5-base", help="the one to prompt")
        parser.add_argument("--generator", help="the language model that writes rows")
        parser.add_argument("--base-url")
        self.options = parser.parse_args()
        self.parts = self.options.only or parts
        self.folder = self.options.work / ("paper-size" if self.options.paper_size else "small")
        self.folder.mkdir(parents=True, exist_ok=True)
        logging.getLogger("lexsmith").addHandler(logging.StreamHandler())
        logging.getLogger("lexsmith").setLevel(logging.INFO)

    def step(self, name, compute):
        path = self.folder / f"{name.replace('/', '_').replace(':', '_')}.json"
        if not path.exists():
            result = compute()
            with Destination(path).writing() as scratch:
                scratch.write_text(json.dumps(result), encoding="utf-8")
        return json.loads(path.read_bytes())

    def augmented(self, name, rows, method, **options):
        """The new rows alone."""
        if method in ("generate", "hybrid") and self.options.generator:
            options |= {"generator": self.options.generator, "base_url": self.options.base_url}
            name += f" by {self.options.generator}"

        def compute():
            made = lexsmith.augment(rows, method=method, **options).rows
            return [row for row in made if row["origin"] != "labelled"]

        return self.step(f"rows {name}", compute)

    def trained(self, name, rows, test, **options):
        if self.options.generator:
            name += f" by {self.options.generator}"

        def compute(scratch):
            folder = scratch / "model"
            training = lexsmith.train(rows, folder, min_count=1, **options).training
            model = lexsmith.load(folder)
            return _answers(model, test) | {
                "megabytes": (folder / "model.onnx").stat().st_size / 1e6,
                "training_seconds": training.seconds,
                "dev_f1_by_round": [tried.macro_f1.value for tried in training.tried],
            }

        return self.step(name, partial(_in_scratch, compute))

    def prompted(self, name, heads, examples, test, shots, reasoning=False):
        """`heads` is the start of a task file."""

        def compute(scratch):
            (scratch / "shots.json").write_text(json.dumps(examples), encoding="utf-8")
            prompt = (
                f'[prompt]\nexamples = "shots.json"\nshots = {shots}\nreasoning = {json.dumps(reasoning)}'
            )
            (scratch / "task.toml").write_text(f"{heads}\n{prompt}", encoding="utf-8")
            model = open_classifier(
                self.options.language_model, Source(scratch / "task.toml"), self.options.base_url
            )
            return _answers(model, test)

        return self.step(f"{name} {self.options.language_model}", partial(_in_scratch, compute))


def _in_scratch(compute):
    """Both experiments may be running at once."""
    with tempfile.TemporaryDirectory() as scratch:
        return compute(Path(scratch))


def _answers(model, test):
    started = time.perf_counter()
    answers = model.predict([row["text"] for row in test])["label"]
    return {
        "texts_per_second": len(test) / (time.perf_counter() - started),
        "labels": answers.head.labels,
        "decisions": answers.decisions(),
        "probabilities": np.nan_to_num(answers.probabilities).tolist(),
    }
