"""When not to answer, and which labels are wrong, on ten tasks.

python -m benchmarks.predicting [precision] [errors] [--model NAME]
"""

import argparse
import random
import tempfile
from pathlib import Path

import numpy as np

import lexsmith
from benchmarks.public_data import DATA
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


def precision(out, model):
    """On the test files: the share answered and the share of those that are right, and the share marked.

    Marks are counted on the test rows, and then on sentences of Wikipedia.
    """
    paragraphs = (DATA / "statutory_reasoning" / "general_english.txt").read_text("utf-8").splitlines()
    unrelated = [sentence for each in paragraphs for sentence in each.split(" . ") if len(sentence) > 30]
    by_size = {"100": [], "all": []}
    for name, (folder, label, _) in TASKS.items():
        files = [folder / f"train100-{draw}.csv" for draw in range(3)]
        few = [file if file.exists() else drawn(folder, 100, seed) for seed, file in enumerate(files)]
        texts = read_table(folder / "test.csv").strings("text")
        for size, rows in [*(("100", rows) for rows in few), ("all", drawn(folder, MOST_ROWS, 0))]:
            train(rows, name, out, model=model)
            saved = lexsmith.load(out)
            truth = [set(cell.split(";")) for cell in read_table(folder / "test.csv").strings(label)]
            marked = [saved.predict(own)[label].unfamiliar.mean() for own in (texts, unrelated)]
            results = {
                asked: answered(saved.predict(texts, asked)[label], truth) for asked in (0.8, 0.9, 0.95)
            }
            by_size[size].append((marked, results))
            cells = (
                f"{asked}: {share:.2f} answered, {right:.3f} right"
                for asked, (share, right) in results.items()
            )
            print(
                f"{name}, {size}: {'; '.join(cells)}; marked {np.round(marked, 3)}",
                flush=True,
            )
    for size, runs in by_size.items():
        marked = np.array([marks for marks, _ in runs])
        print(f"{size} labels, {len(runs)} models: marked {marked.mean(0).round(3)}, most {marked.max(0)}")
        for asked in runs[0][1]:
            shares, rights = np.array([results[asked] for _, results in runs]).T
            given = rights[shares > 0]
            print(
                f"  {asked}: {len(given)} answer, on average {shares[shares > 0].mean():.2f} of the rows; "
                f"{given.mean():.3f} right; {(given < asked).sum()} fall short, the worst to {given.min():.3f}"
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
    parser.add_argument("parts", nargs="*", default=["precision", "errors"])
    parser.add_argument("--model", default="auto")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in arguments.parts:
            {"precision": precision, "errors": errors}[part](Path(scratch, "model"), arguments.model)
