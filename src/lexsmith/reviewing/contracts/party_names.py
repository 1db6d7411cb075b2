"""What the name of a party looks like."""

import re
import tomllib
from collections.abc import Iterable
from functools import lru_cache
from importlib.resources import files

_WORDS = tomllib.loads(files(__package__).joinpath("party_words.toml").read_text(encoding="utf-8"))


def words(*lists: str) -> frozenset[str]:
    return frozenset(word.strip() for name in lists for word in _WORDS[name].split(","))


def any_of(names: Iterable[str]) -> str:
    """A pattern that prefers the longest."""
    return f"(?:{'|'.join(map(re.escape, sorted(names, key=lambda name: (-len(name), name)))) or '(?!)'})"


ROLES = words("providers", "customers")
CONFIDING_ROLES = words("disclosers", "recipients")
OPENERS = words("openers")
COMMON_FIRST_WORDS = words("common_first_words")
PRONOUNS = {"we": ("we", "us", "our"), "you": ("you", "your"), "I": ("I", "me", "my")}
SPOKEN = frozenset(form.lower() for forms in PRONOUNS.values() for form in forms) | {"ours", "yours"}
EVERYONE = frozenset(("party", "parties", "contracting party", "contracting parties"))
SPEAKERS: list[dict[str, str]] = _WORDS["speakers"]
_THINGS = words("things")
_BYSTANDERS = words("bystanders")

_WHOLE_FORMS = (
    "incorporated|corporation|company|limited(?: liability company| partnership)?"
    "|ll[cp]|pllc|lp|plc|(?<=, )pc|gmbh|ag|kg|ab|oyj?|a/s|asa|aps|fze|fzco"
)
_SHORTENED_FORMS = (
    r"inc|corp|co|ltd|(?:p\.)?l\.l\.[cp]|l\.p|s\.?a\.?s|s\.?a\.?r\.?l|s\.?a|s\.?p\.?a|s\.?r\.?l|n\.?v|b\.?v"
    r"|p\.[ac]|p\.l\.c|pty|pte|pvt|n\.a|k\.k|sdn\.? bhd|a\.g|s\.l|s\.r\.o|sp\. z o\.? ?o|kft|ltda"
)
_FORM = rf"(?=[A-Z]|inc\b|llc|ltd|plc|sp\. z)(?i:{_WHOLE_FORMS}|(?:{_SHORTENED_FORMS})(?![\w-])\.?)(?![\w-])"
_FORMS = rf"(?:,? ?(?<=[, ])(?:& )?{_FORM})+"
CAPITALISED = r"(?:[a-z]{0,2}-?[A-ZÀ-Þ]|\d+[A-Z])[\w&.’'/+-]{0,30}"
ODD_WORD = r"[a-z][\w-]{0,30}\.(?:com|net|io|ai)|[a-z]{1,8}-?\d+"
_WORD = rf"(?!(?i:{any_of(words('not_in_names'))}|and|of|x{{3,30}})(?![\w-])){CAPITALISED}"
_INSTITUTION = rf"(?i:{any_of(words('institutions'))} of (?:the )?)"
_PART = rf"{_INSTITUTION}?{_WORD}"
_SMALL_WORD = r"[a-z]{4,30}(?=, (?i:inc|llc|ltd)\b)"
COMPANY = (
    rf"(?!(?i:the|an?|each|any|company and|inc\.|ltd\.?|llc) )(?:{_PART}|{ODD_WORD}|{_SMALL_WORD})"
    rf"(?: (?:(?:&|and|AND|of|OF|for|For|de) )?(?:{_PART}|\d{{1,3}}|\([A-Z][\w .]{{1,20}}\))){{0,7}}?{_FORMS}"
)
"""A name that ends in a legal form."""
PROPER_NAME = rf"{_PART}(?: (?:(?:&|for|de|van|von) )?{_PART}){{0,7}}"
BLANK = re.compile(r"___|……|\.{6}|[\[<{]|(?:between|and) ,|X{3}")
_FORMS_AT_END = re.compile(rf"{_FORMS}$")


@lru_cache(maxsize=4096)
def comparable(name: str) -> str:
    return " ".join(re.findall(r"\w+", name.casefold())).removeprefix("the ")


def capitalised(text: str) -> str:
    """Where a sentence opens with a name such as "the Vendor". One such as "eGain" keeps its small letter."""
    return re.sub(r"(?:^|(?<=\. ))(?:the|you|our)\b", lambda found: found[0].capitalize(), text)


def without_form(name: str) -> str:
    return _FORMS_AT_END.sub("", name)


def is_role(name: str) -> bool:
    return name.lower() in ROLES


def is_thing(name: str) -> bool:
    is_common = name.lower() in OPENERS or name.lower() in EVERYONE
    return is_common or _ends_in(name, _THINGS) or not any(map(str.isalpha, name))


def could_be_party(name: str) -> bool:
    """Whether the name can be a party's though nothing introduces it as one."""
    return is_role(name) or not (is_thing(name) or _ends_in(name, _BYSTANDERS) or name.lower() in SPOKEN)


def is_short_for(term: str, legal_name: str | None) -> bool:
    """Whether the term is made of the legal name's words or initials."""
    short, full = comparable(term), comparable(legal_name or "")
    initials = "".join(word[0] for word in full.split() if word not in OPENERS)
    is_part = f" {short} " in f" {full} " or full.replace(" ", "").startswith(short.replace(" ", ""))
    return len(short) > 1 and (is_part or initials.startswith(short))


def _ends_in(name: str, nouns: frozenset[str]) -> bool:
    last = name.lower().rpartition(" ")[2]
    return last in nouns or last.removesuffix("s") in nouns
