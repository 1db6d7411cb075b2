"""This project's model-made labels on CUAD's contracts, and the reader's heads."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lexsmith.core.task import Head, Task
from lexsmith.reviewing.contracts.concerns import concern_labels, concerns
from lexsmith.reviewing.contracts.contract import VERDICTS
from scripts.cuad import read_contracts

LABELS = Path(__file__).parents[1] / "data" / "contracts"
EVERYDAY_TYPES = (
    *("payment", "indemnity", "confidentiality", "data_protection", "warranty", "force_majeure", "notices"),
    *("jurisdiction", "arbitration", "termination_for_cause"),
)


@dataclass(frozen=True)
class Flag:
    start: int
    end: int
    verdict: str
    burdens: str | None
    serious: bool
    topic: str
    concern: str | None = None


@dataclass(frozen=True)
class Flagged:
    """A contract that was read for flags. Its other sentences are fair."""

    parties: list[str]
    flags: list[Flag]


def _records(name):
    return map(json.loads, (LABELS / name).read_text(encoding="utf-8").splitlines())


@cache
def flagged_contracts() -> dict[str, Flagged]:
    return {
        record["doc"]: Flagged(record["parties"], [Flag(**flag) for flag in record["flags"]])
        for record in _records("flags.jsonl")
    }


@cache
def sentence_labels(name: str) -> dict[str, list[list]]:
    """By contract: each labelled sentence's offsets, then its labels."""
    return defaultdict(list, {record["doc"]: record["sentences"] for record in _records(name)})


def clause_type(category: str) -> str:
    return re.sub(r"\W+", "_", category.lower())


@cache
def reader_task() -> Task:
    categories = {clause.category for contract in read_contracts("train") for clause in contract.clauses}
    return Task(
        (
            Head("verdict", VERDICTS, background="fair"),
            Head("topic", (*concerns(), "none"), background="none"),
            Head("concern", concern_labels()),
            Head("burdens", ("first_named", "other", "neither")),
            Head("serious", ("no", "yes"), background="no"),
            Head("harshness", tuple("0123456789"), background="0"),
            Head("form", tuple("MRDPXN")),
            Head("vague", ("no", "yes"), background="no"),
            Head("cuad_type", tuple(sorted(map(clause_type, categories))), multi_label=True),
            Head("everyday_type", EVERYDAY_TYPES, multi_label=True),
        )
    )
