"""The public data sets; docs/development.md says where each is published."""

import gzip
import json
import os
import random
import re
from pathlib import Path

DATA = Path(os.environ.get("LEXSMITH_DATA", Path(__file__).parents[2] / "shared" / "data"))


def _records(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def decisions():
    return _records(DATA / "opinions" / "sentence_boundaries.jsonl.gz")


def contract_nli(part):
    """The NDAs of `dev` or `train_first50`."""
    with gzip.open(DATA / "contractnli" / f"{part}.json.gz") as content:
        return json.load(content)["documents"]


def contract_texts():
    return [
        record["text"]
        for part in ("train", "test")
        for record in _records(DATA / "cuad" / f"{part}.jsonl.gz")
    ]


def distinct_sentences():
    """Of 8 to 60 words, roughly cut from all the decisions and contracts, in random order."""
    texts = [decision["text"] for decision in decisions()] + contract_texts()
    cut = (sentence.split() for text in texts for sentence in re.split(r"(?<=[.;])\s", text))
    sentences = sorted({" ".join(words) for words in cut if 8 <= len(words) <= 60})
    random.Random(0).shuffle(sentences)
    return sentences
