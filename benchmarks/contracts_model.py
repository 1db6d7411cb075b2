"""Verdicts and topics of the `contracts` model on CUAD: python -m benchmarks.contracts_model [--part dev]"""

import argparse
import re
import time
from collections.abc import Mapping, Sequence

import numpy as np

import lexsmith
from lexsmith.core.predictions import Classifier, Flags
from lexsmith.evaluation.bootstrap import Bootstrap, estimate
from lexsmith.evaluation.metrics import count
from lexsmith.reviewing.contracts.findings import VERDICTS, Finding
from lexsmith.reviewing.contracts.judging import judge
from scripts.contract_rows import CUAD_TOPICS
from scripts.cuad import Contract, coincide, labelled_sentences, read_contracts

SAMPLES = {"Random and category draws": {"random", "category"}, "All draws": {"random", "category", "modal"}}
SENTENCES_TIMED = 1500

MUTUAL = re.compile(r"\b(?:either|each|neither|both|any|no|a|other) part(?:y|ies)\b|\bthe parties\b|mutual")
ONE_SIDED = re.compile(
    r"\b(?:terminate|cancel|suspend)\b.{0,120}(?:any time|any reason|convenience|without cause|discretion)"
    r"|(?:\bmay|right to)\b.{0,60}\b(?:change|modify|amend|revise)\b"
    r"|not be (?:held )?liable|no liability|in no event.{0,120}liab|liability.{0,160}(?:exceed|limited to)"
)
VAGUE = re.compile(
    r"(?:best|reasonable) (?:efforts|endeavou?rs)|promptly|timely|as soon as|reasonable time|adequate"
    r"|sufficient|satisfactory|industry standard|(?:sole|absolute) discretion"
)


def keyword_verdict(text: str) -> str:
    """The baseline: the guidelines' own trigger words, unless the sentence speaks of both parties."""
    text = text.lower()
    if MUTUAL.search(text):
        return "fair"
    if ONE_SIDED.search(text):
        return "clearly_unfair"
    return "potentially_unfair" if VAGUE.search(text) else "fair"


def one_hot(verdicts: Sequence[object]) -> Flags:
    return np.array([[verdict == name for name in VERDICTS] for verdict in verdicts])


def print_verdicts(
    contracts: list[Contract], part: str, model: Classifier, findings: Mapping[str, list[Finding]]
) -> None:
    for title, draws in SAMPLES.items():
        rows = [row for row in labelled_sentences(contracts, part) if row[2].drawn in draws]
        texts = [contract.document.sentences[position].with_lead_in for contract, position, _ in rows]
        truth = one_hot([label.verdict for *_, label in rows])
        bootstrap = Bootstrap([contract.name for contract, *_ in rows])
        answers = {
            "review": [findings[contract.name][position].verdict for contract, position, _ in rows],
            "model alone": model.predict(texts)["verdict"].decisions(),
            "keywords": [keyword_verdict(text) for text in texts],
        }
        print(f"\n{title}: {len(rows)} sentences, {dict(zip(VERDICTS, truth.sum(0).tolist(), strict=True))}")
        print(f"{'':12}  macro F1 (95%)     precision/recall of {', '.join(VERDICTS)}")
        for name, verdicts in answers.items():
            f1 = estimate(bootstrap.counts(truth, one_hot(verdicts)).macro().f1)
            scores = count(truth, one_hot(verdicts)).per_label()
            by_label = "  ".join(map("{:.2f}/{:.2f}".format, scores.precision, scores.recall))
            print(f"{name:12}  {f1.value:.3f} ({f1.low:.2f}-{f1.high:.2f})  {by_label}")


def print_topics(contracts: list[Contract], findings: Mapping[str, list[Finding]]) -> None:
    print("\nTopics in the review, against CUAD's annotators")
    for category, topic in CUAD_TOPICS.items():
        found, marked, given = [], [], []
        for contract in contracts:
            sentences = contract.document.sentences
            has_topic = [finding.topic == topic for finding in findings[contract.name]]
            with_topic = [sentence for sentence, has in zip(sentences, has_topic, strict=True) if has]
            clauses = [clause for clause in contract.clauses if clause.category == category]
            found += [any(coincide(clause, sentence) for sentence in with_topic) for clause in clauses]
            marked += [any(coincide(clause, sentence) for clause in clauses) for sentence in sentences]
            given += has_topic
        scores = count(np.array(marked), np.array(given)).per_label()
        print(
            f"{category:28}  {sum(found)} of {len(found)} clauses ({np.mean(found):.1%}); "
            f"sentences: precision {scores.precision:.2f}, recall {scores.recall:.2f}"
        )


def print_speed(contracts: list[Contract], model: Classifier) -> None:
    texts = [each.with_lead_in for contract in contracts for each in contract.document.sentences]
    started = time.perf_counter()
    model.predict(texts[:SENTENCES_TIMED])
    print(f"\n{SENTENCES_TIMED} sentences in {time.perf_counter() - started:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=["test", "dev"], default="test", help="Make every choice on dev.")
    parser.add_argument("--model", default="contracts")
    options = parser.parse_args()
    contracts, model = read_contracts(options.part), lexsmith.load(options.model)
    findings = {contract.name: judge(contract.document, model) for contract in contracts}
    print_verdicts(contracts, options.part, model, findings)
    print_topics(contracts, findings)
    print_speed(contracts, model)


if __name__ == "__main__":
    main()
