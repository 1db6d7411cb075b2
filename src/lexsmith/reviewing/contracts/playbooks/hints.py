"""Evidence that the reader's clause types miss, lest a term that was overlooked pass as absent."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lexsmith.reviewing.contracts.contract import Clause, Contract
from lexsmith.reviewing.contracts.deal.statements import Entry
from lexsmith.reviewing.contracts.deal.summary import Summary
from lexsmith.reviewing.contracts.playbooks.bounds import CLAUSES_OF_VALUES
from lexsmith.reviewing.contracts.playbooks.kinds import SURE
from lexsmith.reviewing.contracts.playbooks.rules import Rule
from lexsmith.reviewing.contracts.reader.passages import passages_of
from lexsmith.reviewing.contracts.reader.reader import built_in_reader, terms_of_document
from lexsmith.reviewing.contracts.reader.sides import screen_terms

_NEAR_MISS = -1.3
"""The screen's logit. About one in ten contracts without a type of clause has a sentence above it."""


def with_hints(contract: Contract, summary: Summary, rules: Sequence[Rule]) -> Contract:
    return replace(
        contract, clauses=[*contract.clauses, *_summarised(summary), *_near_misses(contract, rules)]
    )


def _summarised(summary: Summary) -> Iterator[Clause]:
    entries: dict[str, Sequence[Entry[Any]]] = {
        "termination_for_convenience": summary.termination_for_convenience,
        "termination_for_cause": summary.termination_for_cause,
        "cap_on_liability": [summary.liability_cap] if summary.liability_cap else [],
    }
    for name, own in entries.items():
        yield from (Clause(name, e.sentence.text, e.sentence.start, e.sentence.end, SURE) for e in own)


def _near_misses(contract: Contract, rules: Sequence[Rule]) -> Iterator[Clause]:
    """Only for rules that silence would meet. With a confidence of 0, they can only raise a doubt."""
    names = {name for rule in rules for name in rule.forbid}
    for rule in (rule for rule in rules if rule.optional):
        names |= {rule.mutual, *(CLAUSES_OF_VALUES[rule.value][0].split() if rule.value else ())}
    screen, document = built_in_reader().screen, contract.document
    if not (names := names & set(screen.labels)):
        return
    logits = screen.weigh([screen_terms(passage) for passage in passages_of(document, contract.parties)])
    is_term = terms_of_document(document)
    for name in sorted(name for name in names if not contract.clauses_of(name)):
        for index in np.flatnonzero(is_term & (logits[:, screen.labels.index(name)] >= _NEAR_MISS)):
            sentence = document.sentences[index]
            yield Clause(name, sentence.text, sentence.start, sentence.end, 0)
