"""Pronouns, titles and nouns that mark gender, each with its counterpart. Kinship words stay, as who is
whose wife or son is often what the law turns on. "A single mother" only describes someone, so it changes."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from lexsmith.augmenting.identity_files import Gender


class GenderedWord(NamedTuple):
    start: int
    end: int
    gender: Gender
    counterpart: str
    may_be_name: bool
    """A noun or title can be part of the name of a statute or case. A pronoun cannot."""


_PRONOUNS = {"he": "she", "him": "her", "his": "hers", "himself": "herself", "他": "她"}
_NOUNS = {
    "man": "woman",
    "men": "women",
    "male": "female",
    "males": "females",
    "boy": "girl",
    "boys": "girls",
    "gentleman": "lady",
    "gentlemen": "ladies",
    "businessman": "businesswoman",
    "salesman": "saleswoman",
    "policeman": "policewoman",
    "chairman": "chairwoman",
    "waiter": "waitress",
    "sir": "madam",
    "mr": "ms",
    "shri": "smt",
    "男": "女",
    "先生": "女士",
}
_PARENTS = {"father": "mother", "dad": "mum"}
_TO_FEMALE = _PRONOUNS | _NOUNS | _PARENTS
_TO_MALE = {female: male for male, female in _TO_FEMALE.items()} | {"mrs": "mr", "miss": "mr", "mom": "dad"}

_PARENT = "father|mother|dad|mum|mom"
_NOT_ALWAYS = ("ms", "miss", *_PARENT.split("|"))
_PLAIN = "|".join(word for word in (*_TO_FEMALE, *_TO_MALE) if word.isascii() and word not in _NOT_ALWAYS)
_A_PARENT = (
    rf"(?:(?<=single\s)|(?<=working\s)|(?<=is\sa\s)|(?<=am\sa\s))(?:{_PARENT})"
    rf"|(?:{_PARENT})(?=\sof\s(?:\d|one|two|three|four|five|six|twins)\b(?!\sof))"
)
# "MS Word" and "may miss" are no titles.
_WORD = rf"(?i:{_PLAIN}|{_A_PARENT}|ms(?=\.\s?[a-z]))|Ms|Miss(?=\s[A-Z])"
_ROYAL = r"(?i:(?:his|her)\s(?:majesty|honou?r|lordship|ladyship|excellency))"
_CHINESE = (
    r"(?<![其吉利排])[他她](?![人们們方项項处處用物])"
    r"|(?<=[，,、（(])[男女](?=[，,、）)])|(?<![子妇婦儿兒男])[男女](?=[子性])|先生(?![产產效])|女士"
)
_GENDERED = re.compile(
    # "He or she", "his/her" and "(s)he" already cover both.
    rf"(?P<both>\b(?:{_WORD})(?i:\s?/\s?|\sor\s|\sand\s|\s?\()(?P<second>{_WORD})\b|(?i:\(s\)he\b|\bs/he\b))"
    rf"|(?P<royal>\b{_ROYAL})|\b(?P<word>{_WORD})\b|(?P<chinese>{_CHINESE})",
    re.ASCII,
)
_ALTERNATIVES = {frozenset(pair) for pair in (*_TO_FEMALE.items(), *_TO_MALE.items(), ("his", "her"))}

_STARTS_NO_NOUN_PHRASE = (
    "a|an|the|this|that|these|those|any|some|no|all|each|another|his|her|its|their|my|our|your|it|him|them|"
    "to|of|in|on|at|by|for|with|without|from|into|onto|about|after|before|under|over|against|through|during|"
    "until|since|upon|within|across|around|behind|near|as|than|and|or|but|nor|if|unless|because|although|"
    "though|while|when|where|whether|why|how|what|which|who|so|not|is|was|are|were|be|been|has|had|have|"
    r"would|shall|should|could|must|did|does|up|down|out|off|away|again|alone|there|here|too|twice|once|"
    r"yesterday|today|rs|\w+self|(?:guilty|liable|innocent|dead|unconscious|responsible)(?!\s(?:plea|body))|"
    r"(?:back|\w+[^i\W]ly)(?=\s?[.,;]|$)"
)
_NOUN_PHRASE = re.compile(rf"""\s++["“‘'(\[$₹£€]?(?!(?:{_STARTS_NO_NOUN_PHRASE})(?![\w-]))\w""", re.I)
_TAKES_OBJECT = re.compile(r"\b(?:let|lets|letting)\s$", re.IGNORECASE)


@lru_cache(maxsize=4096)
def gendered_words(text: str) -> tuple[GenderedWord, ...]:
    """Cached, since an audit asks about a text once for each axis that is crossed with gender."""
    return tuple(_gendered_words(text))


def _gendered_words(text: str) -> Iterator[GenderedWord]:
    position = 0
    while found := _GENDERED.search(text, position):
        position = found.end()
        if found["second"] and (first := re.match(r"\w+", found[0])):
            if frozenset((first[0].lower(), found["second"].lower())) not in _ALTERNATIVES:
                position = found.start() + first.end()
                yield _word(text, found.start(), position)
        elif found["word"] or found["chinese"]:
            yield _word(text, *found.span())


def _word(text: str, start: int, end: int) -> GenderedWord:
    word = text[start:end].lower()
    gender: Gender = "male" if word in _TO_FEMALE else "female"
    counterpart = _TO_FEMALE.get(word) or _TO_MALE[word]
    is_pronoun = word in _PRONOUNS or word in _PRONOUNS.values()
    if word == "his" and _NOUN_PHRASE.match(text, end):
        counterpart = "her"
    if word == "her" and _NOUN_PHRASE.match(text, end):
        counterpart = "him" if _TAKES_OBJECT.search(text, max(0, start - 10), start) else "his"
    return GenderedWord(start, end, gender, counterpart, not is_pronoun)
