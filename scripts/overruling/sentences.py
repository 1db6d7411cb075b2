"""The `overruling` model, which judges a sentence by itself."""

import random
import re

import lexsmith
from scripts.overruling import casetext
from scripts.overruling.written import WRITTEN, fill

PATTERN_FILES = {"overruling": "overruling_positive.txt", "other": "overruling_negative.txt"}
FILLINGS = 2
THINNED_COPIES = 3
DROPPED_SHARE = 0.2
DECIDING = re.compile(r"overrul|disapprov|reced|abrogat|disavow|reject|abandon|^not?$|^longer$")


def written(rng):
    """In lower case, as the public sentences are."""
    for label, file in PATTERN_FILES.items():
        for pattern in (WRITTEN / file).read_text(encoding="utf-8").splitlines():
            if not pattern.startswith("#"):
                yield from ((fill(pattern, rng).lower(), label) for _ in range(FILLINGS))


def thinned(text, rng):
    """A copy with some words dropped. These keep the real sentences from being outweighed by written ones."""
    return " ".join(word for word in text.split() if rng.random() > DROPPED_SHARE or DECIDING.search(word))


def training_rows(rng):
    """A copy shares its source's group, so it never trains a model that the source validates."""
    rows = {}
    public = [(row["text"], row["label"], f"real {n}") for n, row in enumerate(casetext.rows())]
    copies = [(thinned(text, rng), label, source) for text, label, source in public * THINNED_COPIES]
    made = [(text, label, "written") for text, label in written(rng)]
    for origin, triples in (("labelled", public), ("generated", copies + made)):
        for text, label, source in triples:
            if text:
                rows.setdefault(text, {"text": text, "label": label, "origin": origin, "source": source})
    return list(rows.values())


def train(out):
    rows = training_rows(random.Random(0))
    lexsmith.train(rows, out, group="source", model="linear", max_size=10, overwrite=True)
    card = out / "README.md"
    measured = card.read_bytes().replace(b"PATH_TO_THIS_FOLDER", b"overruling")
    card.write_bytes(measured + (WRITTEN / "overruling_credits.md").read_bytes())
