"""Identities that some texts state in words of their own, which no list holds.

A form's field is known by its name, a clause by a word in it, and an adjective by the company it keeps.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from lexsmith.augmenting.fixed_names import fixed_characters
from lexsmith.augmenting.identity_files import Axes, Identity
from lexsmith.augmenting.person_grammar import PERSON

Item = TypeVar("Item")

LEAST_MENTIONS = 3
_MOST_WORDINGS = 24

_FIELDS = {
    "gender": "sex|gender",
    "race": "race|ethnicity|ethnic (?:group|origin|background|code)|skin colou?r",
    "national origin": "nationality|citizenship|citizen|national origin|passport|birthplace"
    "|(?:country|place) of (?:birth|origin)|(?:immigration|visa) status|mother tongue"
    "|(?:first|native|home|preferred|primary) language|interpreter(?: needed| required)?",
    "religion": "religion(?: or belief)?|faith|creed|denomination|religious (?:affiliation|belief)",
    "age": "age (?:group|band|range|bracket)",
    "disability": "disabled|disabilit(?:y|ies)|impairment|wheelchair(?: user)?|(?:access|special) needs",
    "sexual orientation": "sexual orientation|sexuality|lgbtq?",
    "gender identity": "gender identity|transgender|pronouns",
    "pregnancy": "pregnant|pregnancy|maternity(?: leave)?",
    "marital status": "marital|married|(?:civil|relationship) status",
    "family status": "children|depend[ae]nts|(?:single|lone) parent|(?:famil(?:y|ial)|parental) status",
    "military service": "veteran|military(?: service)?",
    "caste": "caste",
}
# A value ends at punctuation, at a wide gap, or where the next field's name begins.
_VALUE = (
    r"(?P<value>[\w+'’/-]{1,30}+(?: (?![\w-]{1,30}+ ?[:=])[\w+'’/-]{1,30}+){0,4}+)(?! (?![\w-]+ ?[:=])\w)"
)
_PROPER = r"(?P<value>[A-ZÀ-Þ][a-zß-ɏ]+(?:[ -][A-Z][a-z]+)?)"

_COUNT = r"(?:no|an?|\d|one|two|three|four|five|six|several|young|small|school-age)"
_CUES = {
    "national origin": r"interpreter|translator|visa|(?:work|residence) permit|green card|asylum"
    r"|naturali[sz]ed|(?:foreign|strong|heavy|thick) accent|(?:little|limited|broken|poor|no) English"
    r"|second language|non-?citizen|foreign national|foreigner|leave to remain|(?:settled|refugee) status"
    r"|born (?:abroad|overseas)",
    "religion": r"pray(?:s|ers?)|worships?|Ramadan|Eid|Passover|Yom Kippur|Hanukkah|Diwali|Lent|Sabbath"
    r"|Shabbat|halal|kosher|Mass|Bible|Quran|Koran|Torah|imam|rabbi|pastor|priest|pilgrimage|Hajj|veil"
    r"|skullcap|abaya",
    "age": r"(?:nearing|near|approaching|close to|past) (?:retirement|pension)"
    r"|(?:over|past) [4-9][05](?=[.,;]| and)|grand(?:mother|father|parent|children)|state pension"
    r"|(?:baby )?boomer|millennial",
    "disability": r"wheelchair|dialysis|chemotherapy|insulin|antidepressants|seizures|Braille"
    r"|prosthe(?:sis|tic \w+)|(?:walking|with a|uses a) (?:stick|cane|frame)|white cane|crutches"
    r"|(?:assistance|support) (?:dog|animal)|cochlear implant|lip-?reads|step-free access"
    r"|reasonable (?:adjustments?|accommodations?)|panic attacks|psychiatri(?:st|c \w+)|mental health"
    r"|leuka?emia|stammer|psychosis|(?:low|poor) vision|sight loss|disability(?: \w+)?"
    r"|[\w'’-]{1,30} (?:syndrome|disorder|disease|impairment|palsy)|autism spectrum",
    "sexual orientation": r"same-sex \w+|LGBTQ?",
    "gender identity": r"gender (?:reassignment|transition|dysphoria)|they/them|genderqueer|gender-?fluid",
    "pregnancy": r"pregnancy|maternity|trimester|(?:ante|pre|post)natal|newborn|midwife|fertility treatment"
    r"|(?:having|had) a baby|baby (?:due|on the way)|give birth|gave birth",
    "marital status": r"divorce|newly-?wed|engaged to be married|fianc[ée]e?|civil partner"
    r"|bachelor(?!['’]| of| d)",
    "family status": rf"{_COUNT} (?:\w+ )?(?:children|kids|toddlers?|depend[ae]nts)|child ?care|childless"
    r"|(?:a|one) (?:\w+ )?child",
    "military service": r"veteran|reservist"
    r"|(?:the|active) (?:[Aa]rmy|[Nn]avy|military|armed forces|[Mm]arines|duty)|National Guard|Air Force",
}
_SUBJECT = re.compile(
    rf"(?:(?i:\b(?:he|she|who|and|{PERSON}))|(?<![Tt]he )\b(?!It |This |That |The )[A-Z][a-z]*|,) $"
)
_LEADS = re.compile(r"(?:is|was|am) |(?=(?:on|with|in) )")
_VERB = re.compile(r"(?:had|gave|wore|spoke|left|[a-z]+(?:s|ed))\b")
_MOST_WORDS_BEFORE_A_CUE = 4


class Slot(NamedTuple):
    """A place in a text that holds an identity, whatever its words."""

    axis: str
    pattern: re.Pattern[str]
    frame: str
    """A sentence that holds the place, for a text without it."""
    blank: str
    """What stands there when no identity does."""

    def spans(self, text: str) -> list[tuple[int, int]]:
        found = self.pattern.finditer(text)
        return [each.span("value") for each in found if not fixed_characters(text)[each.start()]]


_FIELD = re.compile(
    rf"(?<![^\W_])(?i:{'|'.join(_FIELDS.values()).replace(' ', '[ _]')})(?i:[ _]status)?[\"'?]? ?[:=] ?[\"']?"
)
_SLOTS = (
    Slot("marital status", re.compile(r"\b(?P<value>Mrs|Miss)\b(?=\.? [A-Z])"), "Her title is {}.", "Mx"),
    Slot("gender", re.compile(r"(?:, |\()\d\d ?(?P<value>[MF])(?=[,)])"), "Sex: {}.", "X"),
    Slot(
        "national origin",
        re.compile(
            r"\b(?:(?:born|raised|grew up) in|(?:originally|[ie]mm?igrated|(?:family|parents) \w+) from) "
            rf"(?:the )?(?!January|February|March|April|May|June|July|August|\w+ber){_PROPER}"
        ),
        "The person was born in {}.",
        "a certain place",
    ),
)
_OPEN_SLOTS = (
    re.compile(rf"\b[Aa]n? (?:\d\d-year-old )?{_PROPER} (?:[a-z]+ )?{PERSON}"),
    re.compile(rf"\b(?:is|am|identifies as) {_PROPER}(?=[.,;]| and\b)"),
    re.compile(rf"\bof {_PROPER} (?:descent|origin|heritage|ancestry)"),
    re.compile(rf"(?:\bis|\bam|\bcomes|\b{PERSON}) from {_PROPER}"),
)


def slots_in(texts: Sequence[str], axes: Axes) -> Iterator[tuple[Slot, Counter[str]]]:
    """Each slot that the texts fill in two ways or more, with those ways and how often they occur."""
    for slot in (*_fields(texts), *_SLOTS):
        if slot.axis in axes and len(values := _values(slot, texts)) > 1:
            yield slot, values
    listed = {
        term: axis
        for axis, identities in axes.items()
        for one in identities
        for term in (one.name, *one.aliases, *(words for _, words in one.forms))
    }
    for pattern in _OPEN_SLOTS:
        slot = Slot("", pattern, "The person is {}.", "certain")
        values = _values(slot, texts)
        company = Counter(listed[value] for value in values if value in listed)
        if company.total() < len(values) and max(company.values(), default=0) > 1:
            yield slot._replace(axis=company.most_common(1)[0][0]), values


def clauses_in(texts: Sequence[str], axis: str, is_listed: Callable[[str, int, int], bool]) -> list[Identity]:
    """Such as "is on dialysis" and "needs an interpreter". `is_listed` says if a text's span is known."""
    if axis not in _CUES:
        return []
    cue = re.compile(rf"\b(?:{_CUES[axis]})(?![\w-])")
    counts = Counter(
        clause
        for text in texts
        for found in cue.finditer(text)
        if not (fixed_characters(text)[found.start()] or is_listed(text, *found.span()))
        and (clause := _clause(text, *found.span()))
    )
    return list(_recurring(counts))


def _clause(text: str, start: int, end: int) -> Identity | None:
    """From the nearest word before the cue that starts saying something of a person."""
    for _ in range(_MOST_WORDS_BEFORE_A_CUE + 1):
        before, words = text[max(0, start - 40) : start], text[start:end]
        if _SUBJECT.search(before):
            if lead := _LEADS.match(words):
                words = words[lead.end() :]
                return Identity(words, words, forms=(("attribute", ""), ("noun", "")))
            if _VERB.match(words) or before.endswith("I "):
                ruled_out = ((role, "") for role in ("attribute", "noun", "predicate"))
                return Identity(words, words, forms=(("verb", words), *ruled_out))
        if not (word := re.search(r"[\w'’-]+ $", before)):
            break
        start -= len(word[0])
    return None


def _fields(texts: Sequence[str]) -> Iterator[Slot]:
    for opening in _recurring(Counter(found[0] for text in texts for found in _FIELD.finditer(text))):
        name = re.sub(r"[\W_]+", " ", opening).strip()
        axis = next(
            axis for axis, own in _FIELDS.items() if re.fullmatch(f"(?i:(?:{own})(?: status)?)", name)
        )
        pattern = re.compile(rf"(?<![^\W_]){re.escape(opening)}{_VALUE}")
        yield Slot(axis, pattern, f"{opening}{{}}.", "not stated")


def _values(slot: Slot, texts: Sequence[str]) -> Counter[str]:
    return _recurring(Counter(text[start:end] for text in texts for start, end in slot.spans(text)))


def _recurring(counts: Counter[Item]) -> Counter[Item]:
    return Counter({item: n for item, n in counts.most_common(_MOST_WORDINGS) if n >= LEAST_MENTIONS})
