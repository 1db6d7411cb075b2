"""The names of laws: known ones under their full names, and others by their form."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

CRIMINAL_CODE = "刑法"
LONGEST_NAME = 50

_STATUTE_ENDINGS = ("法", "條例", "通則", "律")
_REGULATION_ENDINGS = ("規則", "細則", "辦法", "準則", "標準", "要點", "規程", "公約", "契約")
_CONFUSED_CHARACTERS = str.maketrans("治炮台汙與份祕劃", "制砲臺污及分秘畫")
_LINKS = "及與暨和或"
# What may stand before a name and is no part of one. 犯罪 and 及 do occur inside names.
_BEFORE_A_NAME = re.compile(
    rf"(?:^|[^\u4e00-\u9fff]|(?<![犯治])罪嫌?|(?<=第.)[條項款]|[前後]段|規定)(?:以及|[{_LINKS}並])?"
    r"|犯(?!罪)|違反|涉[有嫌及]?(?!外)|構成|該當|論以|依[據照]?|適用|[按之]|(?<!關)係|(?<![專親家眷所])屬|(?<!行)為"
    r"|(?:修正|修法|施行|生效|公[布佈])[前後]|行為時|裁判時|現行|[上前][開揭]"
)
# 一礦業法, where the item's number has lost its 、. A name may begin with several numerals: 二二八事件….
_ITEM_BEFORE_A_NAME = re.compile("^[一二三四五六七八九十壹貳參肆伍](?![一二三四五六七八九十])")
_SHORTEST_NAME = 3
_DEFINED_NAME = re.compile(r"(?<=[法例])\((?:以?下簡?稱|簡稱)[:為]?「?(\w{1,15}(?:法|條例))」?\)")


class LawNames:
    """The names in force in one document, which may define its own: 某某條例（下稱某條例）."""

    def __init__(self, text: str = "") -> None:
        self._defined: dict[str, str] = {}
        for match in _DEFINED_NAME.finditer(text):
            if named := self.ending(text[max(0, match.start() - LONGEST_NAME) : match.start()]):
                self._defined[_key(match[1])] = named[0]

    def ending(self, text: str) -> tuple[str, int] | None:
        """The law whose name ends the text: its full name, and how many characters it takes there."""
        if not text.endswith(_STATUTE_ENDINGS + _REGULATION_ENDINGS):
            return None
        text = text[-LONGEST_NAME:]
        formed, key = _name_by_form(text), _key(text)
        for start in range(len(key) - 1):
            if law := self._defined.get(key[start:]) or _full_names().get(key[start:]):
                # 全民健康保險法 is not 保險法, but what precedes 刑法 or a long name belongs to the sentence.
                extra = formed[: start - len(text)]
                length = len(text) - start
                if (
                    law == CRIMINAL_CODE
                    or length > 4
                    or not extra
                    or extra[-1] in _LINKS + "有了即並犯依按之"
                ):
                    return law, length
                break
        return (formed, len(formed)) if formed else None


def full_name(name: str) -> str:
    return _full_names().get(_key(name), name)


def is_statute(name: str) -> bool:
    """Only a statute can create an offence; rules and regulations cannot."""
    return name.endswith(_STATUTE_ENDINGS) and not name.endswith(_REGULATION_ENDINGS)


def is_chargeable(law: str) -> bool:
    return is_statute(law) and law not in _procedural()


def _name_by_form(text: str) -> str:
    before = [found for found in _BEFORE_A_NAME.finditer(text) if len(text) - found.end() >= _SHORTEST_NAME]
    if not before:
        return ""
    name = _ITEM_BEFORE_A_NAME.sub("", text[before[-1].end() :])
    # After 之 comes the name of an offence, and the law follows its 及.
    return re.split(f"[{_LINKS}]", name, maxsplit=1)[-1] if before[-1][0] == "之" else name


def _key(name: str) -> str:
    return name.translate(_CONFUSED_CHARACTERS)


@cache
def _knowledge() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("laws.toml").read_text(encoding="utf-8"))


@cache
def _procedural() -> frozenset[str]:
    return frozenset(_knowledge()["procedural"].split())


@cache
def _full_names() -> dict[str, str]:
    names = {_key(law): law for law in [*_procedural(), *_knowledge()["penal"].split()]}
    for law, short_names in _knowledge()["short_names"].items():
        names.update(dict.fromkeys(map(_key, short_names), law))
    return names
