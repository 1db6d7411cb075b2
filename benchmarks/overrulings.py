"""The built-in overruling model on sentences and on whole opinions: python -m benchmarks.overrulings"""

import csv

import numpy as np

import lexsmith
from benchmarks.public_data import DATA, decisions
from lexsmith.documents.read import document_from_text
from lexsmith.evaluation.bootstrap import Bootstrap, estimate
from lexsmith.reviewing.opinions.finding import find_overrulings

OVERRULED = {
    "brown_v_board.txt": ("Brown v. Board", "163 U.S. 537"),
    "gideon_v_wainwright.txt": ("Gideon v. Wainwright", "316 U.S. 455"),
    "mapp_v_ohio.txt": ("Mapp v. Ohio", "338 U.S. 25"),
}


def sentences(model):
    with (DATA / "overruling" / "test.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    decided = model.predict([row["text"] for row in rows])["label"].decisions()
    truth = np.array([[row["label"] == "overruling"] for row in rows])
    chosen = np.array([[label == "overruling"] for label in decided])
    f1 = estimate(Bootstrap(range(len(rows))).counts(truth, chosen).macro().f1)
    print(f"test.csv: F1 {f1.value:.3f} (95% interval {f1.low:.3f} to {f1.high:.3f})")


def landmarks():
    for file, (_, citation) in OVERRULED.items():
        findings = lexsmith.overrulings(DATA / "opinions" / file).findings
        right = [found for found in findings if any(case.citation == citation for case in found.cases)]
        print(f"{file}: {len(findings)} flagged, {len(right)} naming {citation}")


def other_decisions(model):
    """Every flag in these counts as false."""
    captions = tuple(caption for caption, _ in OVERRULED.values())
    flags = {
        position: len(find_overrulings(document_from_text(decision["text"]), model))
        for position, decision in enumerate(decisions())
        if not decision["text"].startswith(captions)
    }
    held_out = [count for position, count in flags.items() if position % 2]
    for title, counts in (("all", list(flags.values())), ("held out", held_out)):
        print(f"other decisions, {title}: {sum(counts)} flags in {len(counts)}, {np.mean(counts):.2f} each")


if __name__ == "__main__":
    overruling = lexsmith.load("overruling")
    sentences(overruling)
    landmarks()
    other_decisions(overruling)
