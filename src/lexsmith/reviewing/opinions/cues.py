"""The words with which a court casts off a precedent. They only say where the model should look."""

import re
from dataclasses import dataclass

_CUE = re.compile(
    r"\b(?:over-?rul|disapprov|abrogat|reced|disavow|repudiat|overturn|abandon|renounc|retreat"
    r"|discard|retract"
    r"|disaffirm|abolish|supersed|jettison)(?:e|es|s|ed|ing)?\b"
    r"|\b(?:reject(?:s|ed)?|withdrawn?|depart(?:s|ure)?(?= from))\b"
    r"|\bno longer (?:be )?(?:\w+ ){0,3}?(?:law|follow(?:ed)?|adhere|control(?:s|ling)?|binding|authority"
    r"|authoritative|precedent(?:ial)?|viable|valid|stand|vitality)\b"
    r"|\b(?:not|never) (?:to |now |hereafter )?be followed\b|\bdecline (?:any longer )?to (?:follow"
    r"|adhere)\b",
    re.IGNORECASE,
)
_BE = r"(?:is|are|be|been|being|was|were|stands?)"
_ADVERBS = (
    r"(?:,? (?:\w+ly|hereby|now|therefore|thus|also|today|likewise|later|since|in part|"
    r"to that extent),?){0,4}"
)
_PASSIVE = re.compile(rf"\b{_BE}\b,?{_ADVERBS} $")
_DENIED = re.compile(
    r"(?:\bnot|n[’']t|\bcannot|\bnever|\bwithout|\bneither|\b(?:declines?|refuses?|no (?:need"
    r"|reason|occasion)) to)"
    rf"(?: be| been)?{_ADVERBS} $|\bnor (?:do |does )?(?:we |it )?$"
)
_PAST = re.compile(rf"(?:\b(?:was|were|had|had been|we|[Cc]ourt|which|that)|^We){_ADVERBS} $")
_PRESENT = re.compile(r"\btoday\b|\bhereby\b|\bhave (?:now|just)\b|\bin this opinion\b")
_HISTORY = re.compile(
    r"(?:,| in (?:\w+ )?part,?| on (?:an)?other \w+,?| as \w+){0,3} (?:by|in) (?!P)[A-Z]| on (?:an)?other "
)


@dataclass(frozen=True)
class Cue:
    start: int
    end: int
    passive: bool
    """The precedent is named before it: `Smith is overruled`."""


def find_cues(text: str) -> list[Cue]:
    """Leaves out denials, and reports of what some earlier decision did."""
    cues = []
    for match in _CUE.finditer(text):
        before, word = text[max(0, match.start() - 80) : match.start()], match[0].lower()
        is_passive = word.endswith(("ed", "withdrawn")) or (word.startswith("no") and "follow" not in word)
        is_history = word.endswith("ed") and (
            _PAST.search(before) or (_HISTORY.match(text, match.end()) and not _PASSIVE.search(before))
        )
        is_parenthetical = word.endswith("ing") and before.endswith("(")
        if not (_DENIED.search(before) or is_parenthetical or (is_history and not _PRESENT.search(text))):
            cues.append(Cue(match.start(), match.end(), is_passive and not word.endswith("adhere")))
    return cues
