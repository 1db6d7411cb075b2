"""Training and prediction speed beside SetFit, in one run, on the first draw of 100 labels.

pip install setfit
python benchmarks/classification_speed.py

Each side trains in a process of its own, timed from start to exit. Models are downloaded beforehand.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time

from public_data import DATA

OVERRULING = DATA / "overruling"
SETFIT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def read(name):
    with (OVERRULING / name).open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], [row["label"] for row in rows]


def train_setfit(folder):
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    texts, labels = read("train100-0.csv")
    model = SetFitModel.from_pretrained(SETFIT_ENCODER)
    arguments = TrainingArguments(output_dir=f"{folder}-checkpoints", save_strategy="no", report_to="none")
    Trainer(model, arguments, train_dataset=Dataset.from_dict({"text": texts, "label": labels})).train()
    model.save_pretrained(folder)


def train_lexsmith(folder):
    import lexsmith

    lexsmith.train(OVERRULING / "train100-0.csv", folder, unlabeled=OVERRULING / "unlabeled.csv")


def predict_setfit(folder):
    from setfit import SetFitModel

    time_predictions(SetFitModel.from_pretrained(folder).predict)


def predict_lexsmith(folder):
    import lexsmith

    model = lexsmith.load(folder)
    time_predictions(lambda texts: model.predict(texts)["label"].decisions())


def time_predictions(predict):
    """The best of three passes over the test sentences, with the model loaded."""
    texts, labels = read("test.csv")
    seconds = []
    for _ in range(3):
        started = time.perf_counter()
        answers = list(predict(texts))
        seconds.append(time.perf_counter() - started)
    hits = sum(answer == label == "overruling" for answer, label in zip(answers, labels, strict=True))
    f1 = 2 * hits / (answers.count("overruling") + labels.count("overruling"))
    print(json.dumps({"rate": len(texts) / min(seconds), "f1": f1, "torch": "torch" in sys.modules}))


def in_own_process(function, folder):
    """Seconds, peak gigabytes and output."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, __file__, function, folder], stdout=subprocess.PIPE, text=True
    )
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{function} failed")
    return time.perf_counter() - started, usage.ru_maxrss / 1e6, output


def main():
    seconds, rates = {}, {}
    with tempfile.TemporaryDirectory() as scratch:
        for side in ("lexsmith", "setfit"):
            folder = f"{scratch}/{side}"
            seconds[side], gigabytes, _ = in_own_process(f"train_{side}", folder)
            result = json.loads(in_own_process(f"predict_{side}", folder)[2].splitlines()[-1])
            rates[side] = result["rate"]
            print(
                f"{side}: trains in {seconds[side]:.0f} s and {gigabytes:.1f} GB; "
                f"{result['rate']:,.0f} sentences/s; "
                f"F1 {result['f1']:.3f}; imports torch to predict: {result['torch']}",
                flush=True,
            )
    print(f"training: {seconds['setfit'] / seconds['lexsmith']:.1f} times as fast")
    print(f"prediction: {rates['lexsmith'] / rates['setfit']:.0f} times as fast")


if __name__ == "__main__":
    globals()[sys.argv[1]](sys.argv[2]) if len(sys.argv) > 1 else main()
