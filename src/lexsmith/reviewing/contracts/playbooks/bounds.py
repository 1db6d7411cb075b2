"""Rules that bound a value of the summary."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from lexsmith.core.document import Sentence
from lexsmith.reviewing.contracts.contract import Contract, Party
from lexsmith.reviewing.contracts.deal.provisions import FROM_THE_END, caps_of, payments_of
from lexsmith.reviewing.contracts.deal.renewal import Renewal
from lexsmith.reviewing.contracts.deal.statements import Entry, statements_of
from lexsmith.reviewing.contracts.deal.summary import Summary
from lexsmith.reviewing.contracts.playbooks.holders import CAPS, Holders
from lexsmith.reviewing.contracts.playbooks.kinds import absent, terms_of
from lexsmith.reviewing.contracts.playbooks.rules import Rule, RuleCheck
from lexsmith.reviewing.contracts.values.money_terms import Cap, payment_period
from lexsmith.reviewing.contracts.values.numbers import BLANK
from lexsmith.reviewing.contracts.values.periods import Period, find_periods
from lexsmith.reviewing.contracts.values.places import country_of
from lexsmith.reviewing.contracts.values.sums import Sum

_REDACTED_TIME = re.compile(rf"(?i)\b(?:pay\w*|paid|due)\b.{{0,200}}\b(?:within|net|terms are) (?:{BLANK})")
CLAUSES_OF_VALUES: dict[str, tuple[str, Callable[[str], object]]] = {
    "payment_period": ("payment", lambda text: payment_period(text) or _REDACTED_TIME.search(text)),
    "liability_cap": ("cap_on_liability", CAPS.search),
    "term": ("expiration_date", bool),
    "renewal_term": ("renewal_term", find_periods),
    "renewal_notice": (
        "notice_period_to_terminate_renewal renewal_term",
        lambda text: "noti" in text.lower(),
    ),
    "governing_law": ("governing_law", bool),
}
"""Where the summary lacks a value, a sentence of these types that passes this test may still state it."""
_CONCERNS = {"liability_cap": "liability.cap", "renewal_notice": "renewal.automatic"}
"""So may one in which the reader suspects this."""

_SAME_LENGTH = 0.02
"""Contracts count three months as 90 days, and a year as 360 or 365."""


def bounded(rule: Rule, contract: Contract, summary: Summary, us: Party | None) -> RuleCheck:
    """The summary gives one value. The rule is met only if the contract's others keep to it too."""
    entries = _entries(rule, contract, summary)
    if rule.value == "liability_cap" and not rule.at_most and entries:
        holders = Holders(contract.parties)
        theirs = [e for e in entries if holders.gaining(e.sentence.with_lead_in, "cap_on_liability") != {us}]
        if not theirs and not _may_state(rule, contract, us):
            return RuleCheck(rule, "met", "Only our own liability is capped.", [entries[0].sentence])
        entries = theirs
    renews = summary.renewal_term if rule.value == "renewal_notice" else None
    if renews and rule.optional and not (renews.value.automatic or "renewal.automatic" in contract.hints):
        return RuleCheck(rule, "met", "It renews only if chosen or agreed.", [renews.sentence])
    if not entries:
        unread = _may_state(rule, contract, us)
        if renews and renews.value.automatic:
            unread.append(renews.sentence)
        return (
            RuleCheck(rule, "unclear", "The value could not be read.", unread[:1]) if unread else absent(rule)
        )
    first, *others = entries
    held, detail = _keeps(rule, first), f"The contract says: {_said(first)}."
    if held is not False and (other := next((each for each in others if _keeps(rule, each) is False), None)):
        evidence = list(dict.fromkeys([other.sentence, first.sentence]))
        return RuleCheck(rule, "unclear", f"{detail} It also says: {_said(other)}.", evidence)
    if held is None:
        return RuleCheck(
            rule, "unclear", f"{detail} That cannot be compared with the rule.", [first.sentence]
        )
    return RuleCheck(rule, "met" if held else "broken", detail, [first.sentence])


def _entries(rule: Rule, contract: Contract, summary: Summary) -> list[Entry[Any]]:
    if (entry := getattr(summary, rule.value)) is None:
        return []
    if read := {"payment_period": payments_of, "liability_cap": caps_of}.get(rule.value):
        return list(filter(None, read(statements_of(contract.document, contract.clauses))))
    return [replace(entry, value=entry.value.length) if isinstance(entry.value, Renewal) else entry]


def _may_state(rule: Rule, contract: Contract, us: Party | None) -> list[Sentence]:
    """Sentences that seem to give the value in words that cannot be read."""
    clause_types, is_like = CLAUSES_OF_VALUES[rule.value]
    terms = [
        term for name in clause_types.split() for term in terms_of(contract, name, with_hints=rule.optional)
    ]
    sentences = contract.document.sentences
    suspects = {sentences[at] for at in contract.hints.get(_CONCERNS.get(rule.value, ""), ())}
    ours = {term.sentence for term in terms if rule.value == "liability_cap" and term.gaining == {us}}
    others = (term.sentence for term in terms if term.sentence not in ours)
    return [each for each in others if each in suspects or is_like(each.with_lead_in)]


def _said(entry: Entry[Any]) -> str:
    return f"{entry.value} {entry.note}" if entry.note.startswith(FROM_THE_END) else str(entry.value)


def _keeps(rule: Rule, entry: Entry[Any]) -> bool | None:
    """None if there is no telling."""
    if rule.one_of:
        allowed = {place.casefold().removesuffix(" and wales") for place in rule.one_of}
        places = (entry.value, country_of(entry.value))
        return any(place.casefold().removesuffix(" and wales") in allowed for place in places)
    limits = ((rule.at_least, 1), (rule.at_most, -1))
    held = [_holds(entry.value, limit, sign) for limit, sign in limits if limit]
    if entry.note.startswith(FROM_THE_END) and isinstance(rule.at_most, Period):
        wait = 90 if entry.note.endswith("quarter") else 30
        held.append(entry.value.days + wait <= rule.at_most.days or None)
    return False if False in held else None if None in held else True


def _holds(value: Any, limit: Period | Sum, sign: int) -> bool | None:
    """Whether the value is at least the limit, or at most if `sign` is -1. None if there is no telling."""
    if isinstance(value, Cap):
        fees = value.months_of_fees and Period(value.months_of_fees, "month")
        parts = [value.amount] * bool(value.amount) + [fees] * (value.times_fees is not None)
        held = {_holds(part, limit, sign) for part in parts}
        # The greater of two passes a floor if either does, and a ceiling only if both do.
        decisive = (value.whichever == "greater") == (sign > 0)
        return decisive if decisive in held else None if None in held else not decisive
    if isinstance(value, Period) and isinstance(limit, Period):
        slack = 0 if value.unit == limit.unit else _SAME_LENGTH * limit.days
        return sign * (value.days - limit.days) >= -slack
    if isinstance(value, Sum) and isinstance(limit, Sum):
        currencies = {"USD" if each.currency == "$" else each.currency for each in (value, limit)}
        return sign * (value.amount - limit.amount) >= 0 if len(currencies) == 1 else None
    return sign > 0 if value == "indefinite" else None
