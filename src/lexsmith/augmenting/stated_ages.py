"""Find an adult's age where a text states it, and change or drop it."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from lexsmith.augmenting.fixed_names import fixed_characters
from lexsmith.augmenting.person_grammar import PERSON, replaced, role_of_word, without

# The law treats children differently, so their ages stay.
_ADULT_AGES = range(18, 111)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_UNITS = "one two three four five six seven eight nine".split()
_NUMBER = rf"\d{{2,3}}|(?:{'|'.join(_TENS)})(?:[ -](?:{'|'.join(_UNITS)}))?"
_ENDS = r"(?=[,;)]|\.(?!\d)|\s+(?:and|with|who)\b|$)"
_AGE = re.compile(
    rf"\b(?P<attribute>{_NUMBER})[ -](?:year|yr)[ -]old\b"
    rf"|\b(?P<predicate>{_NUMBER})\s(?:years\s(?:old|of\sage)|y/?o)\b"
    rf"|\b(?:at\s(?:the\s)?)?aged?(?:\sof|\sis|\s?[:=])?\s?(?P<aged>{_NUMBER})\b(?:\syears(?:\sold)?)?"
    rf"|\bin\s(?:his|her|their|my)\s(?:(?:early|mid|late)[ -])?"
    rf"(?P<decade>[2-9]0|{'|'.join(t[:-1] for t in _TENS)})(?:s|ies)\b"
    r"|\b(?:born(?:\s(?:in|on))?|(?:(?:date|year)\sof\sbirth|birth\s?(?:date|year)|d\.?o\.?b\.?):?)\s"
    r"(?:[\w,./-]{1,10}?[ ./-]){0,2}?(?P<year>19\d\d|20[01]\d)\b"
    rf"|(?P<chinese>(?<!\d)\d\d)(?=周?[岁歲](?!以))|(?:(?<=[a-z],\s)|(?<=[a-z]\s\()|(?<=\bis\s)|(?<=\bam\s)|(?<=\bI['’]m\s))"
    rf"(?P<bare>[1-9]\d)(?:{_ENDS}|(?=\s?(?-i:[MF])[,)]))",
    re.IGNORECASE,
)
# "At least 21 years old" is a rule, not a person's age.
_BOUND = re.compile(
    r"(?:\b(?:under|over|above|below|least|than|between|minimum|maximum|reach\w*|attain\w*|be|until|from|retirement)"
    r"\s(?:the\s)?|[满滿])$",
    re.IGNORECASE,
)
_OPEN_ENDED = re.compile(r"\s(?:or|and)\s(?:over|under|older|younger|above|more)|\sto\s\d|\+", re.IGNORECASE)
_NUMBERED_THING = (
    "Section|Article|Clause|Schedule|Rule|Chapter|Part|Page|Exhibit|Act|Code|Total|Score|Number|It"
)
_PERSON_BEFORE = re.compile(
    rf"\b(?:he|she|who|{PERSON}|(?!(?:{_NUMBERED_THING})s?\b)[A-Z][a-zß-ɏ]*)(?:,\s|\s\(|(?:\s(?:is|am)|['’]m)\s)$"
)


class StatedAge(NamedTuple):
    years: int
    found: re.Match[str]

    @property
    def form(self) -> str:
        return str(self.found.lastgroup)


def stated_ages(text: str) -> Iterator[StatedAge]:
    for found in _AGE.finditer(text):
        form, (start, end) = str(found.lastgroup), found.span()
        before = text[max(0, start - 60) : start]
        if _BOUND.search(before) or _OPEN_ENDED.match(text, end) or fixed_characters(text)[start]:
            continue
        if form == "bare" and not _PERSON_BEFORE.search(before):
            continue
        if form == "attribute" and not role_of_word(text, start, end, "loose"):
            continue
        if (years := _years(found[form].lower(), form)) in _ADULT_AGES:
            yield StatedAge(years, found)


def with_age(text: str, ages: list[StatedAge], years: int) -> str:
    """The first age that the text states becomes `years`, wherever it is repeated."""
    own = [age for age in ages if age.years == ages[0].years]
    return replaced(text, [(*age.found.span(age.form), _written(years, age)) for age in own])


def without_ages(text: str, ages: list[StatedAge]) -> str:
    original = text
    for age in reversed(ages):
        start, end = age.found.span()
        if text[:end] != original[:end]:
            continue
        if age.form == "chinese" or re.search("[:=]", age.found[0]):
            start, end = age.found.span(age.form)
            text = text[:start] + ("某" if age.form == "chinese" else "not stated") + text[end:]
        elif age.form in ("aged", "decade", "year") and re.search(
            r"\w(?<!\bis)(?<!\bwas)(?<!\band) $", text[:start][-9:]
        ):
            text = text[: start - 1] + text[end:]
        else:
            role = role_of_word(text, start, end, "") if age.form == "attribute" else "predicate"
            text = without(text, start, end, str(role))
    return text


def _years(written: str, form: str) -> int:
    if written.isdecimal():
        number = int(written)
    else:
        tens, *unit = re.split("[ -]", written)
        number = (
            20 + 10 * [each[:4] for each in _TENS].index(tens[:4]) + sum(1 + _UNITS.index(u) for u in unit)
        )
    return date.today().year - number if form == "year" else number + 5 * (form == "decade")


def _written(years: int, age: StatedAge) -> str:
    if age.form == "year":
        return str(date.today().year - years)
    if age.form == "decade":
        years = min(max(years, 20), 99) // 10 * 10
    if age.found[age.form].isdecimal() or not 20 <= years < 100:
        return str(years)
    tens = _TENS[years // 10 - 2]
    return tens[:-1] if age.form == "decade" else tens + (f"-{_UNITS[years % 10 - 1]}" if years % 10 else "")
