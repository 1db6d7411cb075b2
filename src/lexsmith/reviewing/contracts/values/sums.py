"""Sums of money: "£1.5m", "Fifty Thousand Dollars ($50,000)"."""

import re
from dataclasses import dataclass

from lexsmith.reviewing.contracts.values.numbers import SCALES, Found, find_numbers

_CODES = "USD|GBP|EUR|CAD|AUD|NZD|SGD|HKD|CHF|JPY|CNY|RMB|INR|SEK|NOK|DKK|ZAR|AED"
_SIGNS = {
    **dict.fromkeys(("us$", "usdollar", "unitedstatesdollar"), "USD"),
    **dict.fromkeys(("£", "pound", "poundssterling", "sterling"), "GBP"),
    **dict.fromkeys(("€", "euro"), "EUR"),
    **dict.fromkeys(("c$", "ca$", "cdn$", "canadiandollar"), "CAD"),
    **dict.fromkeys(("a$", "au$", "australiandollar"), "AUD"),
    **dict.fromkeys(("rmb", "yuan"), "CNY"),
    **dict.fromkeys(("₹", "rs"), "INR"),
    **{"hk$": "HKD", "s$": "SGD", "nz$": "NZD", "yen": "JPY", "dollar": "$"},
}
_BEFORE = re.compile(
    rf"(?:\b(?P<code>{_CODES}) ?\$?|(?P<sign>(?:\b(?:U\.?S\.? ?|CDN|CA?|AU?|HK|S|NZ))?\$|[£€¥₹]|\bRs\.?)) ?$"
)
_AFTER = re.compile(
    rf"(?: ?(?P<scale>{'|'.join(SCALES)}|bn|mm|m|k)\b)?"
    rf"(?: ?(?P<name>(?:{_CODES}|(?:U\.?S\.? |United States |Canadian |Australian )?dollars?|pounds sterling"
    r"|euros?|yen|yuan)\b|€(?! ?\d)|pounds(?= \(£)))?",
    re.IGNORECASE,
)
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mm": 10**6, "bn": 10**9}
_DOTTED_THOUSANDS = re.compile(r"\d{1,3}\.\d{3}")


@dataclass(frozen=True)
class Sum:
    amount: float
    currency: str
    """An ISO 4217 code, or `$` or `¥` where the text does not say whose."""

    def __str__(self) -> str:
        amount = f"{self.amount:,.2f}".removesuffix(".00")
        return f"{self.currency}{' ' * self.currency.isalpha()}{amount}"


def find_sums(text: str) -> list[Found[Sum]]:
    """A sum and its repetition in brackets are one, which has no value if the two differ."""
    sums: list[Found[Sum]] = []
    for number in find_numbers(text):
        before = _BEFORE.search(text, max(0, number.start - 8), number.start)
        after = _AFTER.match(text, number.end)
        if not after or not (before or after["name"]):
            continue
        names = [
            _currency(name) for name in (before and (before["code"] or before["sign"]), after["name"]) if name
        ]
        currency = max(names, key=len)
        scale = (SCALES | _SHORT_SCALES).get((after["scale"] or "").casefold(), 1)
        if currency == "EUR" and scale == 1 and _DOTTED_THOUSANDS.fullmatch(text, number.start, number.end):
            scale = 1000
        value = None if number.value is None else Sum(round(number.value * scale, 2), currency)
        found = Found(value, before.start() if before else number.start, after.end())
        if sums and text[sums[-1].end : found.start].strip() == "(":
            first = sums.pop()
            agree = first.value and value and int(first.value.amount) == int(value.amount)
            found = Found(value if agree else None, first.start, found.end + text.startswith(")", found.end))
        sums.append(found)
    return sums


def _currency(name: str) -> str:
    key = re.sub(r"[. ]", "", name.casefold())
    return _SIGNS.get(key) or _SIGNS.get(key.removesuffix("s")) or name.upper()
