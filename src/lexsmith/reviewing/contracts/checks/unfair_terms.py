"""Terms that are one-sided or open-ended, each with a reason and a question."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lexsmith.reviewing.contracts.concerns import concerns
from lexsmith.reviewing.contracts.contract import Contract, Judgement
from lexsmith.reviewing.contracts.findings import Finding
from lexsmith.reviewing.contracts.party_names import capitalised

_UNSURE_OF_SIDE = "It is not clear which side this burdens."


def unfair_terms(contract: Contract) -> Iterator[Finding]:
    return _one_for_each_problem(
        contract, [at for at, each in enumerate(contract.judgements) if each.is_flag]
    )


def minor_vagueness(contract: Contract) -> Iterator[Finding]:
    for flag in _one_for_each_problem(
        contract, [at for at, each in enumerate(contract.judgements) if each.minor]
    ):
        yield replace(flag, verdict="potentially_unfair", minor=True)


def _one_for_each_problem(contract: Contract, flagged: list[int]) -> Iterator[Finding]:
    """Flags for the same problem point to the strongest of them, by `repeats`."""
    lists, problems = _lists(contract), dict[object, int]()
    for index in sorted(flagged, key=lambda index: -(contract.judgements[index].suspicion or 0)):
        flag = _flag(contract, index, contract.judgements[index])
        sentence = contract.document.sentences[index]
        # The same words again, or the same point in another item of one list.
        keys = (sentence.with_lead_in.casefold(), (lists[index], flag.topic, flag.burdens))
        first = next((problems[key] for key in keys if key in problems), None)
        problems |= dict.fromkeys(keys, flag.start if first is None else first)
        yield replace(flag, repeats=first)


def _flag(contract: Contract, index: int, judgement: Judgement) -> Finding:
    concern = concerns()[judgement.topic or "other"][judgement.concern]
    burdens, favours = (party and party.name for party in (judgement.burdens, judgement.favours))
    reason = judgement.reason or capitalised(
        _worded(concern.reason, burdens or "the affected party", favours or "the other party")
    )
    if not (burdens or favours) and judgement.topic != "vague_term":
        reason = f"{reason} {_UNSURE_OF_SIDE}"
    # Whoever sends the question is the one burdened, so it needs no names.
    question = _worded(concern.question, burdens or "our side", favours or "your side")
    return Finding.on(
        contract.document,
        index,
        verdict=judgement.verdict,
        topic=judgement.topic,
        concern=judgement.concern,
        reason=reason,
        question=judgement.question or question,
        confidence=None if judgement.suspicion is None else round(judgement.suspicion, 4),
        triggers=judgement.triggers,
        burdens=burdens,
        favours=favours,
        serious=judgement.serious,
        rationale=judgement.rationale,
    )


def _lists(contract: Contract) -> list[int]:
    """For each sentence, the one that opens its list, or else itself."""
    openers: list[int] = []
    for index, sentence in enumerate(contract.document.sentences):
        openers.append(openers[-1] if openers and (sentence.lead_in or sentence.is_heading) else index)
    return openers


def _worded(template: str, burdened: str, favoured: str) -> str:
    return template.format(burdened=_singular(burdened), favoured=_singular(favoured))


def _singular(name: str) -> str:
    """The wording's verbs are singular."""
    return f"{name}’ side" if re.fullmatch(r"the .*[a-rt-z]s", name) else name
