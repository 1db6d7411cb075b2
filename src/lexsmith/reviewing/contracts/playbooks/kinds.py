"""Rules on a kind of clause: that it is there, that it is not, or that it works both ways."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lexsmith.core.document import Sentence
from lexsmith.reviewing.contracts.contract import Contract, Judgement, Party
from lexsmith.reviewing.contracts.playbooks.holders import CAPS, SIDED_TYPES, Holders
from lexsmith.reviewing.contracts.playbooks.rules import Rule, RuleCheck, Status

SURE = 0.45
_SURE_WITHOUT_SIDE = 0.6
_MOST_EVIDENCE = 3
_AKIN = {
    "non_compete": ("non_compete.general", "exclusivity.general"),
    "cap_on_liability": ("liability.cap",),
    "termination_for_convenience": ("termination.at_will",),
    "renewal_term": ("renewal.automatic",),
    "minimum_commitment": ("payment.minimum",),
    "most_favored_nation": ("payment.best_price",),
    "liquidated_damages": ("payment.penalty", "termination.exit_fee"),
    "anti_assignment": ("assignment.general",),
    "unilateral_change.price": ("payment.escalation",),
}
"""A sentence with one of these concerns may be such a term under another name. The closest comes first."""
_HEADINGS = {
    "arbitration": "arbitration",
    "confidentiality": "confidential",
    "data_protection": "data protection",
    "force_majeure": "force majeure",
    "indemnity": "indemni",
    "insurance": "insurance",
}
_DEFINES = re.compile(r"""^.{0,60}["”] (?:means|shall (?:mean|have the meaning)|has the meaning)""")


@dataclass(frozen=True)
class Term:
    sentence: Sentence
    confidence: float
    gaining: frozenset[Party]
    """Nobody, if that is not known."""
    doubts_side: bool = False


def required(rule: Rule, contract: Contract, us: Party | None) -> RuleCheck:
    """A term that only the other side has does not count."""
    terms = [term for name in rule.require for term in terms_of(contract, name)]
    if not terms:
        headed = _under_its_heading(contract, rule.require)
        detail = "A heading names such a clause, but its terms could not be read."
        return RuleCheck(rule, "unclear", detail, headed[:1]) if headed else absent(rule)
    theirs = [term for term in terms if us and term.gaining and us not in term.gaining]
    ours = [term for term in terms if us in term.gaining] or [term for term in terms if not theirs]
    if not ours:
        status: Status = "broken" if max(term.confidence for term in theirs) >= SURE else "unclear"
        return _check(rule, status, f"Only {_names(theirs)} has the benefit of this.", theirs)
    if not us and len({party for term in terms for party in term.gaining}) == 1:
        return _check(
            rule, "unclear", f"This is for {_names(terms)} alone. Name your side with --party.", terms
        )
    if us and not any(term.gaining for term in terms) and SIDED_TYPES.keys() >= set(rule.require):
        return _check(rule, "unclear", "It is not clear whom this is for.", terms)
    if max(term.confidence for term in ours) < SURE:
        return _check(rule, "unclear", "This may be such a clause.", ours)
    return _check(rule, "met", "The contract has such a clause.", ours)


def forbidden(rule: Rule, contract: Contract, us: Party | None) -> RuleCheck:
    """A term that binds only the other side does not count."""
    terms = [term for name in rule.forbid for term in terms_of(contract, name, True, with_hints=True)]
    # Where a clause is known to bind only them, its sentences that name nobody are taken to do so too.
    cleared = [term for term in terms if term.gaining == {us} and not term.doubts_side]
    theirs = {term.sentence.clause for term in cleared} - {None}
    doubtful = [t for t in terms if t not in cleared and (t.gaining or t.sentence.clause not in theirs)]
    sure = [
        t
        for t in doubtful
        if t.gaining != {us} and t.confidence >= (SURE if t.gaining else _SURE_WITHOUT_SIDE)
    ]
    if sure:
        return _check(rule, "broken", "The contract has such a term.", sure)
    if doubtful:
        return _check(rule, "unclear", "This may be such a term.", doubtful)
    return RuleCheck(rule, "met", f"No such term was found{f' against {us.name}' if us else ''}.")


def mutual(rule: Rule, contract: Contract, us: Party | None) -> RuleCheck:
    """A term that is one-way in our favour is as good as mutual."""
    terms = terms_of(contract, rule.mutual, with_flags=True)
    terms = terms or terms_of(contract, rule.mutual, with_flags=True, with_hints=rule.optional)
    if not terms:
        return absent(rule)
    if rule.mutual == "cap_on_liability":
        # A shared exclusion of indirect loss does not make up for a cap that only one side has.
        caps = [term for term in terms if CAPS.search(term.sentence.with_lead_in)]
        terms = (
            [cap for cap in caps if cap.gaining] or [cap for cap in caps if cap.confidence >= SURE] or terms
        )
    one_way = [term for term in terms if len(term.gaining) == 1]
    doubt = _SURE_WITHOUT_SIDE if one_way else 0
    if shared := [term for term in terms if len(term.gaining) > 1 and term.confidence >= doubt]:
        return _check(rule, "met", "Both sides have this.", shared)
    gaining = {party for term in one_way for party in term.gaining}
    if len(gaining) == 1 and us not in gaining:
        is_sure = any(term.confidence >= SURE for term in one_way)
        return _check(
            rule, "broken" if is_sure else "unclear", f"This is for {_names(one_way)} alone.", one_way
        )
    if any(term.confidence >= SURE and (not us or us in term.gaining) for term in one_way):
        detail = "Both sides have this." if len(gaining) > 1 else f"This is for {_names(one_way)} alone."
        return _check(rule, "met", detail, one_way)
    return _check(rule, "unclear", "It is not clear whom this is for.", terms)


def absent(rule: Rule) -> RuleCheck:
    return RuleCheck(rule, "met" if rule.optional else "missing", "No such term was found.")


def terms_of(contract: Contract, name: str, with_flags: bool = False, with_hints: bool = False) -> list[Term]:
    """The sentences of a clause type, or else those that are flagged for a topic or a concern.

    Hints keep a term that was overlooked from passing as absent. Their confidence is 0.
    """
    sentences, sided = contract.document.sentences, SIDED_TYPES.get(name)
    hinted = (name, *_AKIN.get(name, ())) if with_hints else ()
    chances = {index: 0.0 for each in hinted for index in contract.hints.get(each, ())}
    chances |= {
        index: clause.confidence
        for clause in sorted(contract.clauses_of(name), key=lambda clause: clause.confidence)
        for index in contract.document.positions_in(clause.start, clause.end)
    }
    if name == "cap_on_liability":
        # "Not liable for delay beyond its control" limits no liability for a breach.
        excuses = {
            term.sentence.start for term in terms_of(contract, "force_majeure") if term.confidence >= SURE
        }
        chances = {at: chance for at, chance in chances.items() if sentences[at].start not in excuses}
    wanted = sided.concerns if sided else (name,)
    for index, judgement in enumerate(contract.judgements if with_flags else ()):
        if judgement.is_flag and _is_about(judgement, wanted):
            chances[index] = max(chances.get(index, 0), judgement.suspicion or 1)
        elif judgement.is_flag and judgement.concern == "general" and name.startswith(f"{judgement.topic}."):
            chances[index] = 0  # The reader knows the topic, and is not sure of the concern.
        elif judgement.is_flag and _is_about(judgement, hinted):
            chances.setdefault(index, 0)
    suspects = {index for concern in hinted[1:2] for index in contract.hints.get(concern, ())}
    holders, terms = Holders(contract.parties), []
    for index in sorted(chances):
        text, judgement = sentences[index].with_lead_in, contract.judgements[index]
        granted = sided.without_denials(text) if sided else text
        if sided and _DEFINES.search(text):
            continue
        if sided and not re.search(sided.operative, granted, re.IGNORECASE):
            # Unfamiliar wording cannot show that a term is there, but nor does it show that there is none.
            if not (with_hints and granted == text and (chances[index] >= SURE or index in suspects)):
                continue
            chances[index] = 0
        gaining = holders.gaining(text, name) if sided else frozenset()
        if (
            not gaining
            and judgement.is_flag
            and judgement.favours
            and (not sided or _is_about(judgement, (*wanted, *hinted)))
        ):
            terms.append(
                Term(sentences[index], chances[index], frozenset([judgement.favours]), judgement.doubts_side)
            )
        else:
            terms.append(Term(sentences[index], chances[index], gaining))
    return terms


def _under_its_heading(contract: Contract, names: Sequence[str]) -> list[Sentence]:
    words = [_HEADINGS[name] for name in names if name in _HEADINGS]
    return [
        sentence
        for sentence in contract.document.sentences
        if not sentence.is_heading and any(word in (sentence.heading or "").lower() for word in words)
    ]


def _is_about(judgement: Judgement, names: Sequence[str]) -> bool:
    return judgement.topic in names or f"{judgement.topic}.{judgement.concern}" in names


def _check(rule: Rule, status: Status, detail: str, terms: Iterable[Term]) -> RuleCheck:
    ranked = dict.fromkeys(term.sentence for term in sorted(terms, key=lambda term: -term.confidence))
    return RuleCheck(rule, status, detail, list(ranked)[:_MOST_EVIDENCE])


def _names(terms: Iterable[Term]) -> str:
    return " and ".join(sorted({party.name for term in terms for party in term.gaining}))
