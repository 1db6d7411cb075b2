"""CUAD's contracts as documents, and the labels that this project gave to some of their sentences."""

import csv
import gzip
import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from benchmarks.public_data import DATA
from lexsmith.core.document import Document, Sentence
from lexsmith.documents.read import document_from_text

LABELS = Path(__file__).parent / "data"
DEV_CONTRACTS = 60


@dataclass(frozen=True)
class Clause:
    """A span that CUAD's annotators put in a category."""

    category: str
    start: int
    end: int


@dataclass(frozen=True)
class Label:
    start: int
    end: int
    verdict: str
    topic: str
    drawn: str
    """How the sentence was sampled."""


@dataclass(frozen=True)
class Contract:
    name: str
    text: str
    clauses: tuple[Clause, ...]

    @cached_property
    def document(self) -> Document:
        return document_from_text(self.text, self.name)

    def categories(self, sentence: Sentence) -> set[str]:
        return {clause.category for clause in self.clauses if coincide(clause, sentence)}

    def position(self, label: Label) -> int:
        """Of the sentence that overlaps the label most, so that labels outlive changes to the splitter."""
        overlaps = [overlap(label, sentence) for sentence in self.document.sentences]
        return overlaps.index(max(overlaps))


Span = Clause | Label | Sentence


def overlap(first: Span, second: Span) -> int:
    return min(first.end, second.end) - max(first.start, second.start)


def coincide(first: Span, second: Span) -> bool:
    """Whether at least half of the shorter span lies in the other."""
    return 2 * overlap(first, second) >= min(first.end - first.start, second.end - second.start)


@cache
def read_contracts(part: str) -> list[Contract]:
    """`test` is CUAD's test file; `dev` is a fixed draw from its training file, and `train` the rest."""
    with gzip.open(DATA / "cuad" / f"{'test' if part == 'test' else 'train'}.jsonl.gz") as lines:
        records = sorted(map(json.loads, lines), key=lambda record: record["doc"])
    if part != "test":
        random.Random(0).shuffle(records)
        records = records[:DEV_CONTRACTS] if part == "dev" else records[DEV_CONTRACTS:]
    return [
        Contract(
            record["doc"],
            record["text"],
            tuple(Clause(each["category"], *span) for each in record["clauses"] for span in each["spans"]),
        )
        for record in records
    ]


def labelled_sentences(contracts: list[Contract], part: str) -> Iterator[tuple[Contract, int, Label]]:
    """Each label of the part, with its contract and the position of its sentence."""
    by_name = {contract.name: contract for contract in contracts}
    with (LABELS / f"labels_{part}.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            contract = by_name[row["doc"]]
            label = Label(int(row["start"]), int(row["end"]), row["verdict"], row["topic"], row["drawn"])
            yield contract, contract.position(label), label
