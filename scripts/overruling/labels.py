"""Model-written labels for the cues in real opinions, kept as offsets and hashes."""

import csv
import hashlib
from collections import defaultdict

from scripts.overruling.written import WRITTEN


def fingerprint(citation_or_name):
    return hashlib.sha256(citation_or_name.encode()).hexdigest()[:6]


def read_labels():
    """By opinion and the offset of the cue: the act, and the cases that it is about, or None if unknown."""
    labels = defaultdict(dict)
    with (WRITTEN / "overruling_labels.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            cases = None if row["cases"] == "?" else set(row["cases"].split())
            labels[row["opinion"]][int(row["cue"])] = row["act"], cases
    return labels
