"""Whom a change helps: by a value that moved, by the reader's judgement, or by whose right or duty it is."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from lexsmith.reviewing.contracts.deal.statements import Entry, Statement, Value, statements_of
from lexsmith.reviewing.contracts.deal.termination import EITHER_PARTY, Right, termination_rights
from lexsmith.reviewing.contracts.findings import ContractReview, Finding
from lexsmith.reviewing.contracts.reader.passages import Mentions
from lexsmith.reviewing.contracts.values.money_terms import Cap, liability_cap, payment_period
from lexsmith.reviewing.contracts.values.periods import find_periods
from lexsmith.reviewing.contracts.values.sums import find_sums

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
        signs: set[str | None] = set()
        stance = self._stance(now)
        debtor = stance[0] if stance and not stance[1] else None
        payments, caps = ([read(text) for text in (was, now)] for read in (payment_period, liability_cap))
        if all(payments) and (rise := _rise(*(each and each.value and each.value.days for each in payments))):
            signs.add(self._gains(debtor or self._payer, rise > 0))
        elif all(caps) and (rise := _rise_of_cap(*(each and each.value for each in caps))):
            limited = now[: caps[1].start if caps[1] else 0]
            named = [] if _EACH.search(limited) else self._mentions.within(limited)
            signs.add(self._gains(named[0].name if named else None, rise < 0))
        elif debtor:
            for before, after in _paired(find_periods(was), find_periods(now)):
                rise = _rise(*(each.value and each.value.days for each in (before, after)))
                if rise and now.lower().endswith("within ", 0, after.start):
                    signs.add(self._gains(debtor, rise > 0))
        for before, after in _paired(find_sums(was), find_sums(now)) if debtor and _PAYS.search(now) else ():
            if rise := _rise(*(each.value and each.value.amount for each in (before, after))):
                signs.add(self._gains(debtor, rise < 0))
        return signs

    def _by_termination(self, old: Sequence[Finding], new: Sequence[Finding]) -> set[str | None]:
        was, now = (
            {each.value.party: each.value.notice for each in self._rights_at_will(review, findings)}
            for review, findings in ((self._old, old), (self._new, new))
        )
        gained, lost = set(now) - set(was), set(was) - set(now)
        signs: set[str | None] = {*gained, *map(self._other, lost)} - {EITHER_PARTY, None}
        for party in set(was) & set(now):
            if rise := _rise(*(notice.days if notice else 0 for notice in (was[party], now[party]))):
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


def _rise(old: float | None, new: float | None) -> float:
    return 0 if old is None or new is None else round(new - old, 1)


def _rise_of_cap(old: Cap | None, new: Cap | None) -> float:
    """0 if its parts moved in different directions, or cannot be compared."""
    if not (old and new) or old.whichever != new.whichever:
        return 0
    rises = [
        _rise(old.amount and old.amount.amount, new.amount and new.amount.amount),
        _rise(old.months_of_fees, new.months_of_fees) or _rise(old.times_fees, new.times_fees),
    ]
    return 0 if min(rises) < 0 < max(rises) else sum(rises)
