"""Find the names of statutes, cases and institutions, in which a changed word would change the law."""

import re
from collections.abc import Sequence
from functools import lru_cache

_TITLE_WORD = r"\(?[A-Z][a-z][\w’'/-]{0,30}+\)?"
_ACRONYM = r"[A-Z]{2,4}(?:/[A-Z]{2,4})?"
_JOINER = r"(?:of|on|and|for|the|&)"
_BODY = (
    "Act|Code|Laws?|Rules|Regulations?|Bill|Ordinance|Order|Board|Commission|Committee|Council|College|"
    "University|School|Hospital|League|Society|Association|Church|Temple|Bank|Trust|Company|Co|Corp|"
    "Corporation|Inc|LLC|Ltd|Limited|Street|Road|County|Convention|Treaty|Charter|Constitution|"
    "Directive|Amendment|Union|Federation|Institute|Foundation"
)
_TITLED = re.compile(
    rf"\b(?:{_TITLE_WORD}|{_ACRONYM})\s(?:(?:{_TITLE_WORD}|{_JOINER})\s){{0,10}}(?:{_BODY})\b"
)
_TITLED_BY_PURPOSE = re.compile(rf"\b(?:{_BODY})\s(?:for|of)(?:\s(?:{_TITLE_WORD}|and|the)){{1,5}}")

# Without capitals to go by, only the words that such titles are made of can be trusted.
_SUBJECT = (
    "marriages?|succession|personal|women|widows|remarriage|minority|guardianship|adoptions?|maintenance|"
    "protection|rights|divorce|prevention|atrocities|scheduled|castes?|tribes?|gurdwaras|religious|"
    "charitable|endowments|shariat|application|undivided|joint|and|of|on|the"
)
_IN_ANY_CASE = re.compile(
    rf"\b(?:hindu|muslim|christian|sikh|jain|buddhist|sc/st|scheduled)\s(?:\(?(?:{_SUBJECT})\)?\s){{0,12}}"
    r"(?:act|code|law|rules|(?<=undivided\s)family|(?<=joint\s)family)\b"
    r"|\b(?:\w+\swith\sdisabilities(?:\seducation)?|(?:pregnant|older)\sworkers(?:\s\w+){1,2}"
    r"|married\swomen['’]?s\sproperty|indian\s\w+(?:\s\w+)?)\s(?:act|code)\b"
    r"|\btamil\snadu\b|\bisle\sof\sman\b|\b(?:reasonable|prudent|straw)\sm[ae]n\b|\bman-[a-z]+"
    r"|\b(?:st\.?|saint|santa|san)\s\w+",
    re.IGNORECASE,
)
_SHORT_CITATION = re.compile(
    r"\b(?:(?:overrul|disapprov|abrogat)\w{1,4}(?:\sof)?|(?:decision|holding|opinion|result|court)\sin)\s\w+"
    r"|\b\w{1,30}+,\ssupra\b",
    re.IGNORECASE,
)

_PARTY_WORD = r"[A-Z][\w.’'/-]{0,30}+,?"
_VERSUS = r"(?i:vs?\.?|versus|v/s)"
_CASE = re.compile(
    rf"\b(?:{_PARTY_WORD}\s(?:{_JOINER}\s)?){{1,6}}{_VERSUS}(?:\s(?:{_JOINER}\s)?{_PARTY_WORD}){{1,6}}"
    rf"|\b(?i:in\sre|ex\sparte)(?:\s{_PARTY_WORD}){{1,4}}"
)
_LOWER_WORD = r"[\w.’'/-]{1,30}+,?"
_LOWER_CASE_CASE = re.compile(
    rf"\b(?:(?:{_LOWER_WORD}\s){{1,3}}{_VERSUS}|in\sre|ex\sparte)(?:\s{_LOWER_WORD}){{1,2}}"
)
_SPACES = re.compile(r"\s\s")


def fixed_name_spans(text: str) -> list[tuple[int, int]]:
    case_name = _LOWER_CASE_CASE if text.islower() else _CASE
    patterns = (_TITLED, _TITLED_BY_PURPOSE, _IN_ANY_CASE, _SHORT_CITATION, case_name)
    # Any run of white space counts as one space, while offsets stay those of `text`.
    kept: Sequence[int] = range(len(text))
    squeezed = text
    if _SPACES.search(text):
        kept = [found.start() for found in re.finditer(r"\s+|\S", text)]
        squeezed = "".join(text[index] for index in kept)
    return [(kept[m.start()], kept[m.end() - 1] + 1) for p in patterns for m in p.finditer(squeezed)]


@lru_cache(maxsize=4096)
def fixed_characters(text: str) -> bytes:
    """For each character, whether it is part of such a name. Every axis asks about the same text."""
    fixed = bytearray(len(text))
    for start, end in fixed_name_spans(text):
        fixed[start:end] = b"\1" * (end - start)
    return bytes(fixed)
