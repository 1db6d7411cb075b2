"""What a contract is called."""

import re
from collections.abc import Sequence

from lexsmith.reviewing.contracts.deal.statements import Entry, Statement

KIND = (
    r"(?:agreement|contract|amendment|addendum|lease|licen[cs]e|deed|memorandum|order"
    r"(?: form)?|statement of work"
    r"|terms(?: of \w+| (?:and|&) conditions)?|conditions of \w+"
    r"|letter of \w+|(?<=ity )letter|nda|guaranty|guarantee)\b"
)
_TITLE_WORD = r"(?!(?i:agreement) )(?:[A-Z0-9][\w&’'/.,®™-]*|and|of|for|to|the|on|&|[-–])"
_TITLE = re.compile(
    rf"(?<!\S)(?=[A-Z])(?:{_TITLE_WORD} ){{0,12}}(?=[A-Z])(?i:{KIND})(?: (?:(?i:no)\.? ?|#)\d+(?:-\d+)*)?"
)
_BEFORE_TITLE = re.compile(
    r"(?i).*\b(?:(?:exhibits?|appendix|article|(?<!amendment )(?<!work )no\.) [\d.A-Z/]{1,8}|ex-\S+"
    r"|execution (?:copy|version)|confidential|this|hereto"
    r"|(?:19|20)\d\d,?|inc\.?|ltd\.?|llc|corp\.|corporation|incorporated) (?:[-–] )?|.*(?-i:[a-z] "
    r"(?=[A-Z]{4}[A-Z ,&-]+$))"
)
_TITLE_GOES_ON = re.compile(r"(?i) (?:to|for|of|and|on) (?!.*\b(?:between|dated|this|is)\b)[^()\"“]{3,90}$")


def title_of(statements: Sequence[Statement]) -> Entry[str] | None:
    for statement in statements[:40]:
        text = statement.sentence.plain[:600]
        for found in _TITLE.finditer(text):
            start = before.end() if (before := _BEFORE_TITLE.match(text, *found.span())) else found.start()
            more = _TITLE_GOES_ON.match(text, found.end()) if statement.sentence.is_heading else None
            title = text[start : more.end() if more else found.end()].strip(" .")
            is_alone = title == text.strip(" .")
            if not re.match(r"(?i)(?:the|entire|an?|of) ", title) and (is_alone or " " in title):
                return Entry(title, statement.sentence)
    return None
