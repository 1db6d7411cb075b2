"""The rows that the built-in `contracts` model learns from."""

import csv
import random
import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

from benchmarks.public_data import DATA
from lexsmith.core.document import Sentence
from scripts.cuad import LABELS, Contract, labelled_sentences
from scripts.sample_contract_sentences import is_eligible

Row = dict[str, str | None]

CUAD_TOPICS = {
    "Governing Law": "governing_law",
    "Termination For Convenience": "termination",
    "Cap On Liability": "liability",
}
CLAUDETTE_TOPICS = {
    "ter": "termination",
    "ch": "unilateral_change",
    "ltd": "liability",
    "law": "governing_law",
    "j": "jurisdiction",
    "a": "arbitration",
}

# Either name of a pair may be the stronger party, so that no role predicts a verdict.
PARTIES = [
    ("Company", "Contractor"),
    ("the Company", "the Consultant"),
    ("the Customer", "the Supplier"),
    ("Customer", "Provider"),
    ("Client", "Vendor"),
    ("the Client", "the Service Provider"),
    ("the Vendor", "the Purchaser"),
    ("Licensor", "Licensee"),
    ("Buyer", "Seller"),
    ("Supplier", "Distributor"),
    ("Party A", "Party B"),
    ("Acme", "Norvale"),
    ("Zentra Ltd", "Kolbe GmbH"),
]
SENTENCE_FILLINGS, PATTERN_FILLINGS = 2, 30


def cuad_rows(contracts: list[Contract], part: str) -> Iterator[Row]:
    """The sentences labelled here, then topics without verdicts from the clauses that CUAD marks."""
    judged = set()
    for contract, position, label in labelled_sentences(contracts, part):
        sentence = contract.document.sentences[position]
        judged.add(sentence.with_lead_in)
        topic = label.topic if label.topic != "none" else _clause_topic(contract, sentence) or "none"
        yield _row(sentence.with_lead_in, label.verdict, topic, contract.name)
    for contract in contracts:
        for sentence in filter(is_eligible, contract.document.sentences):
            if (clause_topic := _clause_topic(contract, sentence)) and sentence.with_lead_in not in judged:
                yield _row(sentence.with_lead_in, None, clause_topic, contract.name)


def written_rows() -> Iterator[Row]:
    for name in ("written_one_sided", "written_vague", "written_plain"):
        yield from _filled(_read_toml(name), {}, SENTENCE_FILLINGS)


def pattern_rows() -> Iterator[Row]:
    grammar = _read_toml("contract_patterns")
    slots = {name: re.split(r"\n?\|", choices) for name, choices in grammar["slots"].items()}
    return _filled(grammar["patterns"], slots, PATTERN_FILLINGS)


def terms_of_service_rows() -> Iterator[Row]:
    """Topics without verdicts: CLAUDETTE grades by EU consumer law, which is another question."""
    with (DATA / "terms_of_service" / "train.csv").open(encoding="utf-8", newline="") as file:
        for record in csv.DictReader(file):
            if topic := CLAUDETTE_TOPICS.get(record["categories"]):
                yield _row(record["text"], None, topic, record["doc"])


def training_rows(contracts: list[Contract]) -> list[Row]:
    return [*cuad_rows(contracts, "train"), *written_rows(), *pattern_rows(), *terms_of_service_rows()]


def unlabelled_rows(contracts: list[Contract]) -> Iterator[Row]:
    for contract in contracts:
        for sentence in filter(is_eligible, contract.document.sentences):
            yield {"text": sentence.with_lead_in, "doc": contract.name}


def _clause_topic(contract: Contract, sentence: Sentence) -> str | None:
    categories = contract.categories(sentence) & CUAD_TOPICS.keys()
    return CUAD_TOPICS[categories.pop()] if len(categories) == 1 else None


def _row(text: str, verdict: str | None, topic: str, doc: str | None, origin: str = "labelled") -> Row:
    return {"text": text, "verdict": verdict, "topic": topic, "doc": doc, "origin": origin}


def _read_toml(name: str) -> dict[str, Any]:
    return tomllib.loads((LABELS / f"{name}.toml").read_text(encoding="utf-8"))


def _filled(
    patterns: Mapping[str, Mapping[str, str]], slots: Mapping[str, list[str]], times: int
) -> Iterator[Row]:
    generator = random.Random(0)

    def fill(pattern: str) -> str:
        first, second = generator.sample(generator.choice(PARTIES), 2)
        choices = {**slots, "A": [first], "B": [second]}
        while "{" in pattern:
            pattern = re.sub(r"\{(\w+)\}", lambda slot: generator.choice(choices[slot[1]]), pattern)
        return pattern[0].upper() + pattern[1:]

    for verdict, by_topic in patterns.items():
        for topic, lines in by_topic.items():
            for pattern in lines.splitlines():
                for text in dict.fromkeys(fill(pattern) for _ in range(times)):
                    yield _row(text, verdict, topic, None, origin="generated")
