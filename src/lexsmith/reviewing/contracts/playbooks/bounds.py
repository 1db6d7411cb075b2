"""Rules that bound a value of the summary."""

import re
from collections.abc import Callable
from typing import Any

from lexsmith.reviewing.contracts.contract import Contract, Party
from lexsmith.reviewing.contracts.deal.renewal import Renewal
from lexsmith.reviewing.contracts.deal.summary import Summary
from lexsmith.reviewing.contracts.playbooks.holders import Holders
from lexsmith.reviewing.contracts.playbooks.kinds import CAPS, absent, terms_of
from lexsmith.reviewing.contracts.playbooks.rules import Rule, RuleCheck
from lexsmith.reviewing.contracts.values.money_terms import Cap, liability_cap, payment_period
from lexsmith.reviewing.contracts.values.numbers import BLANK
from lexsmith.reviewing.contracts.values.periods import Period, find_periods
from lexsmith.reviewing.contracts.values.places import country_of
from lexsmith.reviewing.contracts.values.sums import Sum

_REDACTED_TIME = re.compile(rf"(?i)\b(?:pay|paid|payable|due)\b.{{0,200}}\b(?:within|net) (?:{BLANK})")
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

_SAME_LENGTH = 0.02
"""Contracts count three months as 90 days, and a year as 360 or 365."""


def bounded(rule: Rule, contract: Contract, summary: Summary, us: Party | None) -> RuleCheck:
    entry = getattr(summary, rule.value)
    if entry is None:
        clause_types, may_state = CLAUSES_OF_VALUES[rule.value]
        terms = (
            term
            for name in clause_types.split()
            for term in terms_of(contract, name, with_hints=rule.optional)
        )
        near = [term.sentence for term in terms if may_state(term.sentence.with_lead_in)]
        if rule.value == "renewal_notice" and summary.renewal_term and summary.renewal_term.value.automatic:
            near.append(summary.renewal_term.sentence)
        return RuleCheck(rule, "unclear", "The value could not be read.", near[:1]) if near else absent(rule)
    is_floor = rule.value == "liability_cap" and not rule.at_most
    if is_floor and Holders(contract.parties).gaining(entry.sentence.with_lead_in, "cap_on_liability") == {
        us
    }:
        if (
            len([t for t in terms_of(contract, "cap_on_liability") if liability_cap(t.sentence.with_lead_in)])
            > 1
        ):
            return RuleCheck(rule, "unclear", "There is more than one cap.", [entry.sentence])
        return RuleCheck(rule, "met", "Only our own liability is capped.", [entry.sentence])
    value: Any = entry.value.length if isinstance(entry.value, Renewal) else entry.value
    if rule.one_of:
        allowed = {place.casefold().removesuffix(" and wales") for place in rule.one_of}
        held = [any(p.casefold().removesuffix(" and wales") in allowed for p in (value, country_of(value)))]
    else:
        limits = ((rule.at_least, 1), (rule.at_most, -1))
        held = [_holds(value, limit, sign) for limit, sign in limits if limit]  # type: ignore[misc]
    detail = f"The contract says: {value}."
    if None in held and False not in held:
        return RuleCheck(
            rule, "unclear", f"{detail} That cannot be compared with the rule.", [entry.sentence]
        )
    return RuleCheck(rule, "met" if all(held) else "broken", detail, [entry.sentence])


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
