"""Whom a change helps: by a value that moved, by the reader's judgement, or by whose right or duty it is."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from lexsmith.reviewing.contracts.deal.statements import Entry, Statement, Value, statements_of
from lexsmith.reviewing.contracts.deal.termination import EITHER_PARTY, Right, termination_rights
from lexsmith.reviewing.contracts.findings import ContractReview, Finding
from lexsmith.reviewing.contracts.reader.passages import Mentions
from lexsmith.reviewing.contracts.values.money_terms import Cap, liability_cap, payment_period
from lexsmith.reviewing.contracts.values.numbers import Found
from lexsmith.reviewing.contracts.values.periods import Period, find_periods
from lexsmith.reviewing.contracts.values.sums import Sum, find_sums

_CLEAR_SHIFT = 0.2
"""In the probability of being unfair. Any edit moves it a little."""
_EACH = re.compile(r"(?i)\b(?:either|each|neither|both|a|any|no) part(?:y|ies)\b")
_VERB = re.compile(
    r" (?:(?P<right>may(?! not| only)|(?:shall|will) (?:be entitled|have the right|not be "
    r"(?:liable|responsible|required|obliged))"
    r"|(?:is|are) (?:entitled|not (?:liable|responsible))|(?:has|reserves) the right)"
    r"|may not|(?:shall|will|must|agrees to)(?! (?:have|own|retain|receive|be (?!liable|responsible)))|"
    r"(?:is|are) (?:liable|responsible))\b",
    re.IGNORECASE,
)
_PAYS = re.compile(r"(?i) (?:shall|will|must|agrees to) (?:\w+ly )?pay\b")


class Sides:
    def __init__(self, old: ContractReview, new: ContractReview) -> None:
        self._old, self._new = old, new
        self._names = [party.name for party in new.parties]
        self._mentions = Mentions(new.parties)

    def favoured(self, old: Sequence[Finding], new: Sequence[Finding]) -> str | None:
        """None unless the signs agree."""
        was, now = _text(old), _text(new)
        signs = (self._by_values(was, now) if old and new else set()) or self._by_termination(old, new)
        signs = signs or (self._by_reader(old, new) | self._by_stance(was, now)) - {None}
        return next(iter(signs)) if len(signs) == 1 and signs <= set(self._names) else None

    def _by_values(self, was: str, now: str) -> set[str | None]:
        stance = self._stance(now)
        debtor = stance[0] if stance and not stance[1] else None
        if rise := _rise(payment_period(was), payment_period(now)):
            return {self._gains(debtor or self._payer, rise > 0)}
        old_cap, new_cap = liability_cap(was), liability_cap(now)
        if old_cap and new_cap and (rise := _rise_of_cap(old_cap.value, new_cap.value)):
            limited = now[: new_cap.start]
            named = [] if _EACH.search(limited) else self._mentions.within(limited)
            return {self._gains(named[0].name if named else None, rise < 0)}
        if not debtor:
            return set()
        periods = _paired(find_periods(was), find_periods(now))
        sums = _paired(find_sums(was), find_sums(now)) if _PAYS.search(now) else []
        reliefs = [_rise(*each) for each in periods if now.lower().endswith("within ", 0, each[1].start)]
        reliefs += [-_rise(*each) for each in sums]
        return {self._gains(debtor, relief > 0) for relief in reliefs if relief}

    def _by_termination(self, old: Sequence[Finding], new: Sequence[Finding]) -> set[str | None]:
        was, now = (
            {each.value.party: each.value.notice for each in self._rights_at_will(review, findings)}
            for review, findings in ((self._old, old), (self._new, new))
        )
        gained, lost = set(now) - set(was), set(was) - set(now)
        signs: set[str | None] = {*gained, *map(self._other, lost)} - {EITHER_PARTY, None}
        for party in set(was) & set(now):
            if rise := _size(now[party]) - _size(was[party]):
                signs.add(self._gains(party, rise < 0))
        return signs

    def _rights_at_will(self, review: ContractReview, findings: Sequence[Finding]) -> list[Entry[Right]]:
        statements = self._statements[review is self._new]
        own = [statements[each.start] for each in findings if each.start in statements]
        return termination_rights(own, self._new.parties)[0]

    def _by_reader(self, old: Sequence[Finding], new: Sequence[Finding]) -> set[str | None]:
        was, now = ({each.burdens for each in side if each.is_flag} - {None} for side in (old, new))
        if was and now and not was & now:
            return set(was)
        shift = shift_of(old, new)
        return set(map(self._other, now)) if shift > 0 else set(was) if shift < 0 else set()

    def _by_stance(self, was: str, now: str) -> set[str | None]:
        """A right or duty that came or went, or that turned into the other."""
        before, after = self._stance(was), self._stance(now)
        if after and (not was or before == (after[0], not after[1])):
            return {self._gains(*after)}
        return {self._gains(before[0], not before[1])} if before and not now else set()

    def _stance(self, text: str) -> tuple[str, bool] | None:
        """The one party that is the subject, and whether the sentence gives it a right rather than a duty."""
        stances = {
            (self._mentions.within(mention[0])[0].name, bool(verb["right"]))
            for mention in self._mentions.pattern.finditer(text)
            if (verb := _VERB.match(text, mention.end()))
        }
        is_turned = _EACH.search(text) or re.search(r"(?i)\b(?:neither|nothing|no event|at no)\b", text)
        return stances.pop() if len(stances) == 1 and not is_turned else None

    def _gains(self, party: str | None, gains: bool) -> str | None:
        return party if gains else self._other(party)

    def _other(self, party: str | None) -> str | None:
        others = [name for name in self._names if name != party]
        return others[0] if len(others) == 1 and party in self._names else None

    @cached_property
    def _payer(self) -> str | None:
        text = self._new.document.text
        payers = Counter(
            self._mentions.within(mention[0])[0].name
            for mention in self._mentions.pattern.finditer(text)
            if _PAYS.match(text, mention.end())
        )
        return next((name for name, count in payers.items() if count > 0.7 * payers.total()), None)

    @cached_property
    def _statements(self) -> list[dict[int, Statement]]:
        return [
            {each.sentence.start: each for each in statements_of(review.document)}
            for review in (self._old, self._new)
        ]


def shift_of(old: Sequence[Finding], new: Sequence[Finding]) -> int:
    """1 if the reader finds the new words clearly more one-sided, -1 if clearly less, or else 0."""
    was, now = (max(map(_suspicion, side), default=0) for side in (old, new))
    return (now - was >= _CLEAR_SHIFT) - (was - now >= _CLEAR_SHIFT)


def _suspicion(finding: Finding) -> float:
    if finding.confidence is None:
        return float(finding.is_flag)
    return finding.confidence if finding.is_flag else 1 - finding.confidence


def _text(findings: Sequence[Finding]) -> str:
    parts = [findings[0].lead_in or "", *(each.text for each in findings)] if findings else []
    return " ".join(" ".join(parts).split())


def _paired(old: list[Value], new: list[Value]) -> list[tuple[Value, Value]]:
    return list(zip(old, new, strict=True)) if len(old) == len(new) else []


def _size(value: Period | Sum | None) -> float:
    return 0 if value is None else round(value.days if isinstance(value, Period) else value.amount, 2)


def _rise(old: Found[Any] | None, new: Found[Any] | None) -> float:
    return _size(new.value) - _size(old.value) if old and old.value and new and new.value else 0


def _rise_of_cap(old: Cap | None, new: Cap | None) -> float:
    """0 if its parts moved in different directions, or cannot be compared."""
    if not (old and new) or old.whichever != new.whichever:
        return 0
    amounts = [_size(new.amount) - _size(old.amount)] if old.amount and new.amount else []
    was, now = (
        cap.months_of_fees if old.fees_period and new.fees_period else cap.times_fees for cap in (old, new)
    )
    rises = amounts + ([now - was] if was and now else [])
    return 0 if not rises or min(rises) < 0 < max(rises) else sum(rises)
