"""Overrulings in sentences and in whole opinions: python -m benchmarks.overrulings

The built-in weights have learnt from these opinions, so their scores here flatter them.
python -m scripts.train_overruling --only opinions --out DIR gives the scores by cross-validation.
"""

import csv
import gzip
import json
import tempfile
import time
from pathlib import Path

import numpy as np

import lexsmith
from benchmarks.public_data import DATA, decisions
from lexsmith.evaluation.bootstrap import Bootstrap, estimate
from lexsmith.reviewing.opinions.authorities import same_parties

LANDMARKS = {
    "Brown v. Board": {"name": "Plessy v. Ferguson", "citation": "163 U.S. 537"},
    "Gideon v. Wainwright": {"name": "Betts v. Brady", "citation": "316 U.S. 455"},
    "Mapp v. Ohio": {"name": "Wolf v. Colorado", "citation": "338 U.S. 25"},
}


def labelled_opinions():
    with gzip.open(DATA / "opinions" / "overruling_pairs.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def other_opinions():
    """Three of them overrule a case."""
    return [
        {
            "id": f"sbd-{number}",
            "text": decision["text"],
            "overrules": [
                case for caption, case in LANDMARKS.items() if decision["text"].startswith(caption)
            ],
        }
        for number, decision in enumerate(decisions())
    ]


def is_same(case, listed):
    """By citation; by name only where the citations cannot be compared."""
    citations = {listed["citation"], *listed.get("parallel", ())}
    if case.citation in citations:
        return True
    reporters = {citation.split()[1] for citation in citations}
    is_comparable = case.citation and "".join(case.citation.split()[1:2]) in reporters
    return bool(case.name and not is_comparable and same_parties(case.name, listed["name"]))


def is_listed(case, record):
    return any(is_same(case, listed) for listed in record["overrules"])


def print_pair_scores(results):
    """`results` has each opinion's record with the cases named for it."""
    counts = np.array(
        [
            [
                sum(any(is_same(case, listed) for case in cases) for listed in record["overrules"]),
                len(cases),
                len(record["overrules"]),
            ]
            for record, cases in results
        ]
    )
    drawn = counts[np.random.default_rng(0).integers(len(counts), size=(2000, len(counts)))].sum(axis=1)
    for column, measure in ((1, "precision"), (2, "recall")):
        right, of = counts[:, 0].sum(), counts[:, column].sum()
        low, high = np.quantile(drawn[:, 0] / drawn[:, column].clip(1), [0.025, 0.975])
        print(f"pair {measure} {right / of:.2f} ({right} of {of}; 95% interval {low:.2f} to {high:.2f})")
    quiet = counts[counts[:, 2] == 0]
    print(f"opinions that overrule nothing and name a case: {(quiet[:, 1] > 0).sum()} of {len(quiet)}")


def sentences():
    with (DATA / "overruling" / "test.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    decided = lexsmith.load("overruling").predict([row["text"] for row in rows])["label"].decisions()
    truth = np.array([[row["label"] == "overruling"] for row in rows])
    chosen = np.array([[label == "overruling"] for label in decided])
    f1 = estimate(Bootstrap(range(len(rows))).counts(truth, chosen).macro().f1)
    print(f"test.csv: F1 {f1.value:.3f} (95% interval {f1.low:.3f} to {f1.high:.3f})")


def whole_opinions(records):
    """One file at a time, which keeps the work in this process."""
    results = []
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{record['id']}.txt") for record in records]
        for path, record in zip(paths, records, strict=True):
            path.write_text(record["text"], encoding="utf-8")
        lexsmith.overrulings(paths[0])
        start = time.process_time()
        for path, record in zip(paths, records, strict=True):
            results.append((record, lexsmith.overrulings(path).overruled))
        seconds = time.process_time() - start
    print_pair_scores(results)
    words = sum(len(record["text"].split()) for record in records)
    print(f"{words / 7000 / seconds:.1f} opinions of 7,000 words a second on one core")


if __name__ == "__main__":
    sentences()
    for title, opinions in (("overruling_pairs", labelled_opinions()), ("other decisions", other_opinions())):
        print(f"{title}, {len(opinions)} opinions:")
        whole_opinions(opinions)
