"""When not to answer, and which labels are wrong, on ten tasks.

python -m benchmarks.predicting [few] [many] [errors] [--model NAME]
"""

import argparse
import random
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import lexsmith
from benchmarks.public_data import DATA
from lexsmith.runtime.decisions import at_precision
from lexsmith.tables.table import records
from lexsmith.tables.tables import read_table

TERMS = DATA / "terms_of_service"
# The folder, the label column and the group column.
TASKS = {folder.name: (folder, "label", "group") for folder in sorted((DATA / "tasks").glob("*"))} | {
    "overruling": (DATA / "overruling", "label", None),
    "terms_of_service": (TERMS, "label", "doc"),
    "terms, multi-label": (TERMS, "categories", "doc"),
}
MOST_ROWS = 2400
PLANTED_SHARE = 0.05


def drawn(folder, count, seed):
    rows = list(records(read_table(folder / "train.csv").columns))
    return random.Random(seed).sample(rows, min(count, len(rows)))


def train(rows, name, out, **options):
    _, label, group = TASKS[name]
    heads = {"label": label} if label == "label" else {"multi_label": label}
    return lexsmith.train(rows, out, group=group, min_count=1, overwrite=True, **heads, **options)


def precision(out, model, few):
    """From three draws of 100 labels, or from many, and measured on the test files."""
    paragraphs = (DATA / "statutory_reasoning" / "general_english.txt").read_text("utf-8").splitlines()
    unrelated = [sentence for each in paragraphs for sentence in each.split(" . ") if len(sentence) > 30][
        ::10
    ]
    marks, results = [], {0.8: [], 0.9: [], 0.95: []}
    for name, (folder, label, _) in TASKS.items():
        files = [folder / f"train100-{draw}.csv" for draw in range(3)]
        draws = [file if file.exists() else drawn(folder, 100, seed) for seed, file in enumerate(files)]
        test = read_table(folder / "test.csv")
        truth = [set(cell.split(";")) for cell in test.strings(label)]
        for rows in draws if few else [drawn(folder, MOST_ROWS, 0)]:
            train(rows, name, out, model=model)
            saved = lexsmith.load(out)
            predictions = saved.predict(test.strings("text"))
            marks.append([each[label].unfamiliar.mean() for each in (predictions, saved.predict(unrelated))])
            for asked, own in results.items():
                own.append(answered(at_precision(predictions, saved.rules, asked)[label], truth))
            cells = (
                f"{asked}: {own[-1][0]:.2f} left, {own[-1][1]:.3f} right" for asked, own in results.items()
            )
            print(f"{name}: {'; '.join(cells)}; marked {marks[-1][0]:.3f}", flush=True)
    (ordinary, other), most = np.mean(marks, axis=0), np.max(marks, axis=0)[0]
    print(f"marked: {ordinary:.3f} of test rows, at most {most:.3f}; {other:.2f} of sentences from Wikipedia")
    for asked, own in results.items():
        shares, rights = np.array([each for each in own if each[0]]).T
        print(
            f"{asked}: {len(shares)} of {len(own)} models answer, for {shares.mean():.2f} of the rows; "
            f"{rights.mean():.3f} right; {(rights < asked).sum()} fall short; the lowest {rights.min():.3f}"
        )


def answered(answers, truth):
    pairs = [(each, own) for each, own in zip(answers.decisions(), truth, strict=True) if each is not None]
    right = [({each} if isinstance(each, str) else set(each) or {""}) <= own for each, own in pairs]
    return len(pairs) / len(truth), np.mean(right) if right else np.nan


def errors(out, model):
    """A twentieth of the rows get another label at random, or have one of several added or taken away."""
    found = []
    for name, (folder, label, _) in TASKS.items():
        rows, draw = drawn(folder, MOST_ROWS, 0), random.Random(0)
        labels = sorted({each for row in rows for each in row[label].split(";") if each})
        planted = draw.sample(range(len(rows)), int(PLANTED_SHARE * len(rows)))
        for row in (rows[index] for index in planted):
            if label == "label":
                row[label] = draw.choice([each for each in labels if each != row[label]])
            else:
                row[label] = ";".join(
                    sorted(set(filter(None, row[label].split(";"))) ^ {draw.choice(labels)})
                )
        report = train(rows, name, out, model=model, label_errors=(table := out.with_name("errors.csv")))
        listed = read_table(table).strings("original_row")[: 2 * len(planted)]
        found.append(len({int(row) - 1 for row in listed} & set(planted)) / len(planted))
        likely = [each.row - 1 in planted for each in report.label_errors]
        print(
            f"{name}: {found[-1]:.2f} of {len(planted)}; {sum(likely)} of the {len(likely)} likely ones",
            flush=True,
        )
    print(f"mean share of planted errors within a list of twice their number: {np.mean(found):.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=["few", "many", "errors"])
    parser.add_argument("--model", default="auto")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in arguments.parts:
            measure = errors if part == "errors" else partial(precision, few=part == "few")
            measure(Path(scratch, "model"), arguments.model)
