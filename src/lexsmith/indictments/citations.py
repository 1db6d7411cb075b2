"""Citations of articles, each with the law that it belongs to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lexsmith.indictments.laws import (
    CRIMINAL_CODE,
    LONGEST_NAME,
    LawNames,
    is_chargeable,
    is_statute,
)

_DIGITS = {
    character: value
    for value, characters in enumerate("零○〇 一壹 二貳 三參叁 四肆 五伍 六陸 七柒 八捌 九玖".split())
    for character in characters
}
_UNITS = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000}
_TENS = str.maketrans({"廿": "二十", "卅": "三十"})

# 320, 三百二十, 三二○, 二百十六, 三百廿.
NUMBER = rf"(?:\d{{1,4}}|[{''.join(_DIGITS)}{''.join(_UNITS)}廿卅]{{1,7}})"

_LAST_GENERAL_ARTICLE = 99
# No special criminal law has an offence numbered this high, bar the Company Act.
_HIGHEST_SPECIAL_ARTICLE = 183
_LONG_LAWS = (CRIMINAL_CODE, "公司法")

# 第14條之一般洗錢罪 and 第222條之二人以上 go on with the name of the offence, not with a number.
_INSERTED = (
    r"(?![\d一二三四五六七八九十]{1,3}歲)(?:\d{1,2}|[一二三]?十[一二三四五六七八九]?|[一二三四五六七八九])"
    r"(?!般|人以上|[級次個件]|行為)"
)
_NUMBERED = rf"{NUMBER}(?:[-之]{_INSERTED})?"
_ARTICLES = re.compile(
    rf"(?P<ordinal>第)?(?<!\d)(?P<numbers>{_NUMBERED}(?:[、,及與]{_NUMBERED}){{0,9}})"
    rf"(?:條(?!例|件)(?:[-之](?P<inserted>{_INSERTED}))?|(?(ordinal)(?:(?=第{NUMBER}項)"
    rf"|(?<=\d{{3}})(?=之\D|、第))|(?!)))"
)
_PARTS = re.compile(
    rf"(?:[、,及與之]?(?:第?{NUMBER}(?:[、及與至]第?{NUMBER}){{0,9}}[項款目]|[前中後]段|但書|本文)){{0,20}}"
)
_VERSION = re.compile(
    r"(?:(?:被告)?(?:行為|裁判)時法?即?|現行|[舊新]"
    r"|(?:民國)?[\d一二三四五六七八九十百○]{2,4}年(?:\w{1,2}月(?:\w{1,3}日)?)?"
    r"|(?:修正|修法(?=[前後])|修訂|增訂|公[布佈]|施行|生效)[前後]?|之){1,8}$"
)
_NAMED_VERSION = re.compile(
    r"(?:(?:中華)?(?:民國)?[\d一二三四五六七八九十百○]{2,4}年(?:\w{1,2}月(?:\w{1,3}日)?)?)?"
    r"(?:(?:修正|修法|修訂|增訂|公[布佈]|施行|生效|廢止|更名){1,4}以?[前後]|(?:被告)?(?:行為|裁判)時即?|現行(?!犯)"
    r"|(?:^|(?<=違反))舊(?:法)?)之?"
)
_SAME_LAW = re.compile(
    r"(?:同|該|(?<![基資])本|前|同上|[上前][開揭述]|(?<![創更])[新舊]|現行|修正[前後]|行為時)(法|條例|規則|辦法)$"
)
_LIST_GOES_ON = ("、", ",", ";", "及", "與", "暨", "和", "或")


@dataclass(frozen=True)
class Article:
    law: str
    number: int
    inserted: int | None = None
    """The 3 of 第185條之3."""

    @property
    def name(self) -> str:
        return f"第{self.number}條" + (f"之{self.inserted}" if self.inserted else "")

    @property
    def is_general(self) -> bool:
        """The Criminal Code's general part defines attempt, complicity and penalties, but no offence."""
        return self.law == CRIMINAL_CODE and self.number <= _LAST_GENERAL_ARTICLE


@dataclass(frozen=True)
class Citation:
    """The span runs from the law's name, with any 修正前, to the last paragraph or item cited."""

    articles: tuple[Article, ...]
    start: int
    end: int


def find_citations(text: str, names: LawNames, default_law: str = CRIMINAL_CODE) -> Iterator[Citation]:
    """`text` is folded. `default_law` is meant where no law has been named yet."""
    cited = [default_law]
    previous_end = 0
    for match in _ARTICLES.finditer(text):
        if match.start() < previous_end:
            continue
        window = max(previous_end, match.start() - 2 * LONGEST_NAME)
        before = text[window : match.start()]
        lead = _without_version(before)
        numbers = _numbers(match)
        if same := _SAME_LAW.search(lead[-6:]):
            law, length = _meant_by(same[1], cited, numbers[0][0]), len(same[0])
        elif named := names.ending(lead):
            law, length = named
        elif match["ordinal"] or (previous_end and window == previous_end and lead.endswith(_LIST_GOES_ON)):
            goes_on = previous_end and window == previous_end and "。" not in lead
            law, length = _meant_by("" if goes_on else "法", cited, numbers[0][0]), 0
        else:
            continue  # 金項鍊1條
        cited = [*(other for other in cited[-10:] if other != law), law]
        parts = _PARTS.match(text, match.end())
        previous_end = parts.end() if parts else match.end()
        start = window + len(_without_version(lead[: len(lead) - length]))
        yield Citation(tuple(Article(law, *number) for number in numbers), start, previous_end)


def read_number(written: str) -> int:
    """`written` matches `NUMBER`."""
    if written.isdecimal():
        return int(written)
    total = digits = 0
    for character in written.translate(_TENS):
        if character in _UNITS:
            total += (digits or 1) * _UNITS[character]
            digits = 0
        else:
            digits = 10 * digits + _DIGITS[character]
    return total + digits


def without_versions(name: str) -> str:
    """A charge's name without 修正前, 行為時 and the like, wherever they stand."""
    return _NAMED_VERSION.sub("", name)


def _without_version(text: str) -> str:
    version = _VERSION.search(text, max(0, len(text) - 40))
    return text[: version.start()] if version and version[0] != "之" else text


def _numbers(match: re.Match[str]) -> list[tuple[int, int | None]]:
    numbers = []
    for numbered in re.split("[、,及與]", match["numbers"]):
        number, *inserted = map(read_number, re.split("[-之]", numbered))
        numbers.append((number, inserted[0] if inserted else None))
    if match["inserted"]:
        numbers[-1] = (numbers[-1][0], read_number(match["inserted"]))
    return numbers


def _meant_by(kind: str, cited: list[str], number: int) -> str:
    """The law of 同法 or 同條例; with no kind, of a list that goes on. 同法 is also written of a 條例."""
    fitting = [law for law in cited if (is_statute(law) if kind == "法" else law.endswith(kind))]
    law = (fitting or cited)[-1]
    if number > _HIGHEST_SPECIAL_ARTICLE and is_chargeable(law) and law not in _LONG_LAWS:
        return CRIMINAL_CODE if CRIMINAL_CODE in cited else law
    return law
