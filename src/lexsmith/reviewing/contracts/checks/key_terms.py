"""The topics of fair sentences, which come from clause types. Some topics make a sentence a key term."""

from collections.abc import Iterator

from lexsmith.reviewing.contracts.contract import Contract
from lexsmith.reviewing.contracts.findings import Finding

TOPICS_OF_TYPES = {
    "governing_law": "governing_law",
    "arbitration": "arbitration",
    "jurisdiction": "jurisdiction",
    "cap_on_liability": "liability",
    "uncapped_liability": "liability",
    "indemnity": "indemnity",
    "termination_for_convenience": "termination",
    "termination_for_cause": "termination",
}
"""A sentence of several types has the topic that comes first here."""
_REASONS = {
    "governing_law": "Sets the law that applies to the contract.",
    "jurisdiction": "Sets where and how disputes go to court.",
    "arbitration": "Concerns settling disputes by arbitration instead of in court.",
    "liability": "Sets what can be recovered when something goes wrong.",
}


def fair_terms(contract: Contract) -> Iterator[Finding]:
    """Says of every sentence that it is fair, so it comes after the other checks."""
    topics: dict[int, str] = {}
    for clause_type, topic in TOPICS_OF_TYPES.items():
        for clause in contract.clauses_of(clause_type):
            for index in contract.document.positions_in(clause.start, clause.end):
                topics.setdefault(index, topic)
    for index, judgement in enumerate(contract.judgements):
        own_topic = judgement.topic if judgement.topic in TOPICS_OF_TYPES.values() else topics.get(index)
        yield Finding.on(
            contract.document,
            index,
            topic=own_topic,
            reason=_REASONS.get(own_topic or ""),
            confidence=None if judgement.suspicion is None else round(1 - judgement.suspicion, 4),
            guideline="twin" if judgement.has_twin else None,
            rationale=judgement.rationale,
        )
