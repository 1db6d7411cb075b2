"""The nine tasks, labelled by people, on which training is measured. Needs nothing of lexsmith."""

import csv
import json
import random
from collections import Counter
from dataclasses import dataclass

from benchmarks.public_data import DATA

SEVEN = (
    "privacy_questions", "privacy_vagueness", "ledgar_provisions", "lexdemod", "nda_entailment",
    "statutory_interpretation", "echr_argument_types",
)  # fmt: skip
NINE = ("overruling", *SEVEN, "terms_of_service")
UNLABELLED_ROWS = 2000
# Model-written, like the descriptions that come with the seven.
DESCRIPTIONS = {
    "overruling": {
        "overruling": "The court overrules or disapproves an earlier decision",
        "other": "Any other sentence of a court's opinion",
    },
    "terms_of_service": {
        "fair": "An ordinary term that does the consumer no harm",
        "potentially_unfair": "Lets the provider limit its liability, change the terms or end the service",
        "clearly_unfair": "Forces a distant court or arbitration, or lets the provider act without notice",
    },
}


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    kept = ({"text": r["text"], "label": r.get("label"), "group": r.get("group", r.get("doc"))} for r in rows)
    return [{key: value for key, value in row.items() if value is not None} for row in kept]


def write(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


@dataclass(frozen=True)
class Task:
    name: str

    @property
    def folder(self):
        return DATA / "tasks" / self.name if self.name in SEVEN else DATA / self.name

    def descriptions(self):
        return DESCRIPTIONS.get(self.name) or json.loads((self.folder / "labels.json").read_text("utf-8"))

    def train(self):
        return read(self.folder / "train.csv")

    def test(self):
        return read(self.folder / "test.csv")

    def labelled(self, draw):
        """100 rows; for the terms of service 600, with the same count of each label in every draw."""
        if self.name != "terms_of_service":
            return read(self.folder / f"train100-{draw}.csv")
        first, rows, rng = read(self.folder / "train600.csv"), self.train(), random.Random(draw)
        counts = sorted(Counter(row["label"] for row in first).items())
        drawn = [row for name, n in counts for row in rng.sample([r for r in rows if r["label"] == name], n)]
        return drawn if draw else first

    def development(self, draw):
        """Labelled, unlabelled and held-out rows, all of the training file. No group is on both sides."""
        rows, rng = self.train(), random.Random(draw)
        groups = sorted({row.get("group") or row["text"] for row in rows})
        held_out = set(rng.sample(groups, len(groups) * 2 // 5))
        rest, test = (
            [r for r in rows if ((r.get("group") or r["text"]) in held_out) == side] for side in (0, 1)
        )
        rng.shuffle(rest)
        size = len(self.labelled(0))
        return rest[:size], [{"text": row["text"]} for row in rest[size:][:UNLABELLED_ROWS]], test

    def unlabelled(self, labelled=()):
        """Up to 2,000 other rows of the training file, in its order, without their labels."""
        known = {row["text"] for row in labelled}
        rest = [{"text": row["text"]} for row in self.train() if row["text"] not in known]
        kept = random.Random(0).sample(range(len(rest)), min(UNLABELLED_ROWS, len(rest)))
        return [rest[index] for index in sorted(kept)]
