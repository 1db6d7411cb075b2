"""Train the built-in `overruling` model: python -m scripts.train_overruling [--out DIR]"""

import argparse
import csv
import logging
import random
import re
import tomllib
from pathlib import Path

import lexsmith
from benchmarks.public_data import DATA

ROOT = Path(__file__).parents[1]
WRITTEN = ROOT / "scripts" / "data"
FILLERS = tomllib.loads((WRITTEN / "overruling_fillers.toml").read_text(encoding="utf-8"))
PATTERN_FILES = {"overruling": "overruling_positive.txt", "other": "overruling_negative.txt"}
FILLINGS = 2
THINNED_COPIES = 3
DROPPED_SHARE = 0.2
DECIDING = re.compile(r"overrul|disapprov|reced|abrogat|disavow|reject|abandon|^not?$|^longer$")


def fill(pattern, rng):
    """Replace each {slot}; {Slot} begins with a capital and {slot_lower} does not."""

    def choose(slot):
        name = slot[1]
        if name == "page":
            return str(rng.randint(1, 999))
        if name == "year":
            return str(rng.randint(1890, 2020))
        words = fill(rng.choice(FILLERS[name.lower().removesuffix("_lower")]), rng)
        if name.endswith("_lower"):
            return words[0].lower() + words[1:]
        return words[0].upper() + words[1:] if name[0].isupper() else words

    return re.sub(r"\{(\w+)\}", choose, pattern)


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
    with (DATA / "overruling" / "train.csv").open(encoding="utf-8", newline="") as file:
        public = [(row["text"], row["label"], f"real {n}") for n, row in enumerate(csv.DictReader(file))]
    copies = [(thinned(text, rng), label, source) for text, label, source in public * THINNED_COPIES]
    made = [(text, label, "written") for text, label in written(rng)]
    for origin, triples in (("labelled", public), ("generated", copies + made)):
        for text, label, source in triples:
            if text:
                rows.setdefault(text, {"text": text, "label": label, "origin": origin, "source": source})
    return list(rows.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "src" / "lexsmith" / "builtin" / "overruling")
    out = parser.parse_args().out
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    rows = training_rows(random.Random(0))
    lexsmith.train(rows, out, group="source", model="linear", max_size=10, overwrite=True)
    card = out / "README.md"
    measured = card.read_bytes().replace(b"PATH_TO_THIS_FOLDER", b"overruling")
    card.write_bytes(measured + (WRITTEN / "overruling_credits.md").read_bytes())


if __name__ == "__main__":
    main()
