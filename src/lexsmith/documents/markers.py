"""The numbers and bullets that begin a clause, or an item of a list inside a sentence."""

import re
from dataclasses import dataclass
from typing import Literal

from lexsmith.documents.numerals import chinese, format_number, roman

Rank = Literal["attachment", "division", "decimal", "item", "bullet"]

_CHINESE = "[零〇一二三四五六七八九十百千]{1,8}"
_STEMS = "[甲乙丙丁戊己庚辛壬癸]"
_CHINESE_ITEM = f"{_CHINESE}|[壹貳贰參叁肆伍陸陆柒捌玖拾]{{1,3}}|{_STEMS}"
_SPELT = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]{3,5}teen|twenty"
# "Section 5 shall survive" mentions a clause; "Section 5. Survival" begins one.
_NO_MENTION = r"(?:\s*[.:]?\s*$|\s*[.:–—-]\s+|\s*[–—]|\.(?=[A-Z][a-z])|\s+(?=[A-Z“\"\[]|\([a-z]\)\s+[A-Z]))"
_ITEM = r"\d{1,3}|[a-z]|[A-Z]|[ivxl]{2,7}|[IVXL]{2,7}|(?P<twice>[a-zA-Z])(?P=twice){1,2}"

_SOURCES: tuple[tuple[Rank, str], ...] = (
    (
        "attachment",
        r"(?P<label>(?P<name>(?i:exhibit|schedule|annex|annexure|appendix|attachment|addendum))\s+"
        rf"(?P<value>(?:[IVX]{{1,5}}|[A-Z]|\d{{1,3}})(?:[.-]\d{{1,3}})?)){_NO_MENTION}",
    ),
    (
        "decimal",
        r"(?P<label>(?P<name>(?i:section|sec\.|clause)\s|§|(?i:article)\s(?=\s*\d+\.\d))\s*"
        rf"(?P<value>\d{{1,4}}(?:\.\d{{1,3}}){{0,5}})[A-Z]?){_NO_MENTION}",
    ),
    (
        "division",
        r"(?P<label>(?P<name>(?i:article|part|chapter|section))\s+"
        rf"(?P<value>[IVXL]{{1,7}}|[A-Z]|\d{{1,3}}|(?i:{_SPELT}))){_NO_MENTION}",
    ),
    ("division", rf"(?P<label>第(?P<value>{_CHINESE}|\d{{1,4}})(?P<name>[编編章节節条條]))[\s、：:.]*"),
    ("division", r"(?P<label>(?P<name>\[)(?:\s?Footnote\s)?(?P<value>\d{1,3})\s?\])\s*(?![\s.,])"),
    (
        "decimal",
        r"(?P<label>(?P<value>\d{1,3}(?:\.\d{1,3}){0,5}))"
        r"(?:(?P<close>[.、．])(?:\s+|$|(?=[A-Z][A-Za-z]|[“\"\u4e00-\u9fff]))|\s+|$"
        r"|(?<=\.\d)(?=[A-Z][a-z]|[(“\u4e00-\u9fff])|(?<=\.\d\d)(?=[A-Z][a-z]|[(“]))",
    ),
    ("item", rf"(?P<label>[(（](?P<value>{_ITEM}|{_CHINESE_ITEM})(?P<close>[)）]))\s*(?![\s,;.])"),
    ("item", rf"(?P<label>(?P<value>{_ITEM})(?P<close>[.)]))(?:\s+|$)"),
    # "甲、乙双方" names the parties.
    ("item", rf"(?!{_STEMS}、{_STEMS})(?P<label>(?P<value>{_CHINESE_ITEM})(?P<close>、))\s*"),
    ("bullet", r"(?P<label>[•·●○◦▪■□‣⁃➢\uf0b7\uf0a7]|[-–*o](?=\s+[^\s*-]))\s*"),
)
_PATTERNS = [(rank, re.compile(source)) for rank, source in _SOURCES]
# Most lines begin with no marker, which one search shows sooner than ten.
_ANY = re.compile(re.sub(r"\(\?P<\w+>", "(?:", "|".join(s for _, s in _SOURCES)).replace("(?P=twice)", "."))

_GERMAN_DATE = re.compile(r"\d\d?\.\s(?:Januar|Jänner|Februar|März|Mai|Ju[nl]i|Oktober|Dezember)\b")
_FIRST_ITEM = re.compile(r"[:：]\s*(?P<label>[(（](?P<value>[aAiI1一])[)）])\s*")
_LATER_ITEM = re.compile(
    r"(?P<joint>[;,；](?:\s*(?i:and/or|and|or|nor),?)?|\s(?i:and"
    r"|or))\s*(?P<label>[(（](?P<value>\w{1,6})[)）])\s*"
)
_MENTION = re.compile(r"(?:\(\w{1,4}\)|(?i:sections?|clauses?))$")


@dataclass(frozen=True)
class Marker:
    rank: Rank
    label: str
    """As displayed, without a final period: `Article III`, `9.1`, `(a)`."""
    end: int
    """Where the clause's own words begin."""
    value: str = ""
    shape: str = ""
    """What the markers of one list share, such as their brackets or the word `article`."""

    @property
    def numbers(self) -> tuple[int, ...]:
        """Of a decimal marker. `3.0` is clause 3."""
        return tuple(int(part) for part in re.sub(r"(?<=\d)\.0$", "", self.value).split("."))

    def readings(self) -> dict[str, int]:
        """An item's position in its list, by alphabet: `(i)` is the ninth letter or the first numeral."""
        value = self.value
        if value.isdecimal():
            return {"1": int(value)}
        if not value.isascii():
            return dict([_CHINESE_POSITIONS.get(value.replace("壹拾", "拾"), ("一", 0))])
        found = {}
        if len(set(value)) == 1:
            found["a" if value.islower() else "A"] = ord(value[0].lower()) - 96 + 26 * (len(value) - 1)
        if value.lower() in _ROMAN_POSITIONS:
            found["i" if value.islower() else "I"] = _ROMAN_POSITIONS[value.lower()]
        return found or {"": 0}


def marker_at(text: str, position: int = 0) -> Marker | None:
    """What looks like a marker. Whether `12` or `J.` really is one depends on the clauses before it."""
    if not _ANY.match(text, position) or _GERMAN_DATE.match(text, position):
        return None
    for rank, pattern in _PATTERNS:
        if match := pattern.match(text, position):
            parts = match.groupdict("")
            label = " ".join(parts["label"].split()).removesuffix(".").removesuffix("、")
            shape = parts.get("name", "").strip().lower() or parts.get("close", "")
            if label[0] in "(（":
                shape = "()"
            return Marker(rank, label, match.end(), parts.get("value", ""), shape)
    return None


@dataclass(frozen=True)
class Item:
    label: str
    start: int
    end: int


def inline_list(text: str, start: int, end: int) -> tuple[int, list[Item]] | None:
    """Where the lead-in of the sentence `text[start:end]` ends, and its items, if it has two or more."""
    first = _FIRST_ITEM.search(text, start, end)
    if not first or first.start() == start:
        return None
    items: list[Item] = []
    label, item_start = first["label"], first.end()
    for later in _LATER_ITEM.finditer(text, item_start, end):
        is_mention = _MENTION.search(text[max(start, later.start() - 10) : later.start()])
        if later["value"] == _nth(first["value"], len(items) + 2) and not is_mention and later.end() < end:
            items.append(Item(label, item_start, later.end("joint")))
            label, item_start = later["label"], later.end()
    return (first.start() + 1, [*items, Item(label, item_start, end)]) if items else None


def _nth(first: str, position: int) -> str:
    if first == "1":
        return str(position)
    if first == "一":
        return chinese(position)
    value = roman(position) if first in "iI" else chr(96 + position)
    return value.upper() if first.isupper() else value


_ROMAN_POSITIONS = {roman(number): number for number in range(1, 50)}
_CHINESE_POSITIONS = {
    format_number(number, kind).replace("壹拾", "拾"): (first, number)
    for kind, first in (
        ("chineseCounting", "一"),
        ("ideographLegalTraditional", "壹"),
        ("chineseLegalSimplified", "壹"),
        ("ideographTraditional", "甲"),
    )
    for number in range(1, 100)
}
