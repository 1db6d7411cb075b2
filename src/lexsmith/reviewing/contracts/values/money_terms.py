"""The time to pay and the cap on liability, each as one sentence states it."""

import re
from dataclasses import dataclass
from typing import Literal

from lexsmith.reviewing.contracts.values.numbers import Found, find_numbers, plain_number
from lexsmith.reviewing.contracts.values.periods import Period, find_periods
from lexsmith.reviewing.contracts.values.sums import Sum, find_sums

_MOST_DAYS_TO_PAY = 365
_NET = re.compile(r"(?<![\w.])(?:(?i:net)[ -]|net|Net)$")
_NO_DAYS = re.compile(r"(?i) ?(?:%|percent|million|thousand)")
_PAYS = re.compile(
    r"(?i)\b(?:pay|pays|paid|payable|(?<!before )payments?|(?<!payment is )due|remit|settled?|direct debit)\b"
)
_DOES_ELSE = re.compile(
    r"(?i)\b(?:notif(?:y|ies)|notice|object|terminate|suspend|deliver|submit|provide|send|issue|furnish"
    r"|refund|delivery|quer(?:y|ied)|not disputed|tell|told|first invoiced"
    r"|(?:shall|will|may|must|to) (?:invoice|dispute)|cure[ds]?|remed(?:y|ied))\b"
)
_DEFAULTS = re.compile(
    r"(?i)\b(?:if|should|in the event)\b[^,;]{0,80}\b(?:not|fails? to) "
    r"(?:make|made|pay|paid|received?)[^,;]*$"
)
_SHALL_PAY = re.compile(r"(?i)\b(?:pay|pays|be paid|remit|settle)\b")
_TIME_LIMIT = re.compile(
    r"(?i)(?:within|later than|due|payable|before|net|terms?(?: are| is| of| shall be| will be)?|period|:)"
    r"(?: in| a period of| the)?[ :(]*$"
)
_FROM_WHAT = re.compile(r"(?i)['’]?,? (?:of|after|from|following|net)\b")
_OVERDUE = re.compile(
    r"(?i)['’]?,? (?:past due|overdue|late|in arrears|prior|before|in advance|(?:\w+ ){1,3}due date)"
)
_ON_RECEIPT = re.compile(
    r"(?i)\b(?:due|payable) (?:immediately )?(?:up)?on (?:\S+ )?(?:receipt|presentation)"
)

_LIABILITY = re.compile(r"(?i)\b(?:liab(?:le|ility|ilities)|damages|recovery|cap)\b")
_LIMIT = re.compile(
    r"(?i)\b(?:exceeds?|limited(?:,? [^.;]{0,200}?)?? to|capped at|in excess of|(?:more|greater) than"
    r"|(?:maximum|total|aggregate|entire) (?:\w+ ){0,2}liability\b(?:(?!exceed|limited to)[^.;]){0,400}?\b"
    r"(?:is|be)\b"
    r"(?! limited| capped| liable)"
    r"|cap(?: amount)?[\"”]?(?::| means| is| of)|liability(?: limit)?:)"
)
_NO_CAP = re.compile(r"(?i)not (?:be )?limited to$|without being limited to$")
_INSURANCE = re.compile(r"(?i)\b(?:insurance|polic(?:y|ies)|coverage|per occurrence)\b")
_FEES = re.compile(
    r"(?i)\b(?:fees?|charges|price|royalties|compensation|commissions?|contract value|payments"
    r"|(?:amounts?|sums?|monies|revenues?|consideration|total)\b[^.;]{0,60}?\b"
    r"(?:paid|payable|received|due|invoiced|owed))\b"
)
_TIMES = re.compile(r"(?i)\)? ?(?:(?P<times>times|x|×)(?!\w)|%|per ?cent)")
_MULTIPLES = {"twice": 2, "double": 2, "half": 0.5}
_AVERAGE = re.compile(r"(?i)\baverage (?:of the )?monthly\b")
_ONE_PERIOD = re.compile(
    r"(?i)\b(?:annual\w*|(?:contract|calendar|preceding|previous|prior|that|the|any|each) (year|month))\b"
)
_NAMED_SUM = re.compile(
    r"\b[A-Z]\w+ (?=[A-Z])(?<!\bTHE )(?i:amount|cap|limit|floor|figure)\b(?! (?i:paid|of))"
)
"""One that an order form gives: "the greater of the Cap Amount and the fees"."""
_CHOICE = re.compile(
    r"(?i)\b(?:(?P<greater>greater|higher|larger)|lesser|lower|less|smaller)(?: of|:)|whichever is "
    r"(?:the )?(\w+)"
)


@dataclass(frozen=True)
class Cap:
    """A fixed sum, a share of the fees, or the greater or lesser of the two."""

    amount: Sum | None = None
    times_fees: float | None = None
    """1 for "the fees paid", 1.5 for "150% of the fees"."""
    fees_period: Period | None = None
    """Whose fees count. None if the sentence sets no period."""
    whichever: Literal["greater", "lesser"] | None = None

    @property
    def months_of_fees(self) -> float | None:
        if self.times_fees is None or self.fees_period is None:
            return None
        return round(self.times_fees * self.fees_period.days * 12 / 365, 2)

    def __str__(self) -> str:
        parts = [str(self.amount)] if self.amount else []
        if self.times_fees is not None:
            times = "" if self.times_fees == 1 else f"{plain_number(self.times_fees)} × "
            parts.append(f"{times}the fees{f' of {self.fees_period}' if self.fees_period else ''}")
        return f"the {self.whichever} of {' and '.join(parts)}" if self.whichever else parts[0]


def payment_period(text: str) -> Found[Period] | None:
    """In "pay within 30 days of the invoice" or "Net 30". "Due on receipt" is 0 days."""
    periods = find_periods(text)
    # This comes first, as the days that earn a discount stand before it: "2% 10 days, net 60".
    for number in find_numbers(text):
        if _NET.search(text, max(0, number.start - 5), number.start) and not _NO_DAYS.match(text, number.end):
            stated = next((each for each in periods if each.start == number.start), None)
            if stated or (number.value and number.value <= _MOST_DAYS_TO_PAY):
                return stated or Found(Period(number.value or 0, "day"), number.start, number.end)
    for period in periods:
        before = text[max(0, period.start - 250) : period.start]
        paying = [each.end() for each in _PAYS.finditer(before)]
        is_limit = _TIME_LIMIT.search(before[-40:]) or _FROM_WHAT.match(text, period.end)
        is_too_long = period.value and period.value.days > _MOST_DAYS_TO_PAY
        if not is_limit or is_too_long or _OVERDUE.match(text, period.end):
            continue
        if paying and not (_DOES_ELSE.search(before, paying[-1]) or _DEFAULTS.search(before)):
            return period
        # "Within 30 days of the invoice, Customer shall pay it."
        paid = _SHALL_PAY.search(text, period.end)
        if period.start < 20 and paid and not _DOES_ELSE.search(text, period.end, paid.start()):
            return period
    at_once = _ON_RECEIPT.search(text)
    return Found(Period(0, "day"), *at_once.span()) if at_once else None


def liability_cap(text: str) -> Found[Cap] | None:
    """The span runs from the words that set the limit to the end of the text."""
    subject = _LIABILITY.search(text)
    if not subject:
        return None
    for limit in _LIMIT.finditer(text, max(0, subject.start() - 30)):
        if _NO_CAP.search(text, max(0, limit.start() - 20), limit.end()) or _INSURANCE.search(
            text, 0, limit.end()
        ):
            continue
        words = re.split(r"(?i)[;,] (?:provided|except|but)\b", text[limit.end() : limit.end() + 500])[0]
        sums, fees = find_sums(words), _FEES.search(words)
        if min([*(each.start for each in sums), fees.start() if fees else 999]) <= 120:
            return Found(_cap(words, sums, fees), limit.start(), len(text))
    return None


def _cap(words: str, sums: list[Found[Sum]], fees: re.Match[str] | None) -> Cap | None:
    choice = _CHOICE.search(words)
    if not fees or (sums and not choice and sums[0].start < fees.start()):
        return Cap(sums[0].value) if sums[0].value else None
    multiples = [
        (number.value if unit["times"] or number.value is None else number.value / 100)
        for number in find_numbers(words[: fees.start()])
        if (unit := _TIMES.match(words, number.end))
    ]
    in_words = (_MULTIPLES.get(word) for word in re.findall(r"[a-z]+", words[: fees.start()].lower()))
    times = multiples[0] if multiples else next(filter(None, in_words), 1)
    unnumbered = [Period(1, unit.lower() or "year") for unit in _ONE_PERIOD.findall(words)]
    periods = [each.value for each in find_periods(words)] or unnumbered
    lacks_sum = choice and (not sums[0].value if sums else _NAMED_SUM.search(words))
    if times is None or None in periods[:1] or lacks_sum:
        return None
    period = Period(1, "month") if _AVERAGE.search(words) else periods[0] if periods else None
    if not (choice and sums):
        return Cap(None, times, period)
    is_greater = choice["greater"] or (choice[2] or "").casefold() in ("greater", "higher", "more", "larger")
    return Cap(sums[0].value, times, period, "greater" if is_greater else "lesser")
