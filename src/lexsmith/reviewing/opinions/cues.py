"""The words with which a court casts off a precedent. They only say where the model should look."""

import re
from dataclasses import dataclass

_REACH = 500
_CUE = re.compile(
    r"\b(?P<explicit>over-?rul|disapprov|abrogat|reced|disavow|disaffirm)(?:e|es|s|ed|ing)?\b"
    r"|\b(?:repudiat|overturn|abandon|renounc|retreat|discard|retract|abolish|jettison|reject)(?:e"
    r"|es|s|ed)?\b"
    r"|\b(?:modify|modified|superseded|withdrawn?|departs?(?= from))\b"
    r"|\bno longer (?:be )?(?:\w+ ){0,3}?(?:law|follow(?:ed)?|adhere|control(?:s|ling)?|binding|authority"
    r"|authoritative|precedent(?:ial)?|viable|valid|stand|vitality)\b"
    r"|\b(?:not|never) (?:to |now |hereafter )?be followed\b|\bdecline (?:any longer )?to (?:follow"
    r"|adhere)\b",
    re.IGNORECASE,
)
_ADVERBS = (
    r"(?:,? (?:\w+ly|hereby|now|therefore|thus|also|today|likewise|however|and is|in part"
    r"|to (?:that|this) extent|for (?:that reason|these reasons)|of course),?){0,4}"
)
_PRESENT_PASSIVE = re.compile(
    rf"(?:\b(?:is|are|be|stands?|as|deemed|considered|hereby),?{_ADVERBS}"
    r"|\b(?:is|are|be),[^,]{1,60},|\b(?:is|are|be) (?:\w+ )?\w+ed,? (?:and|or) (?:[A-Z][^,;]{1,50})?) ?$"
)
_ACTIVE_PAST = re.compile(rf"\b(?:has|have|[Ww]e){_ADVERBS} $")
_TODAY = re.compile(
    r"\btoday\b|\bhereby\b|\bha(?:ve|s) (?:now|just)\b|\b(?:by|in) this (?:opinion|decision)\b"
)
_DENIED = re.compile(
    r"(?:\bnot|n[’']t|\bcannot|\bnever|\bwithout|\bneither|\bin no (?:way|sense)|\bwhether (?:or not )?to"
    r"|\b(?:declines?|refuses?|unwilling|no (?:need|reason|occasion|power|authority)) to)"
    rf"(?: be| been)?{_ADVERBS} $|\bnor (?:do |does )?(?:we |it )?$"
)
_REQUESTED = re.compile(
    r"\b(?:ask|urg|invit|request|want|implor|encourag)\w* (?:us|th(?:e|is) [Cc]ourt|that we) (?:\w+ ){0,3}$"
    r"|\b(?:Congress|[Ll]egislature|General Assembly)\b[^,;]{0,60} to $"
)
ASSENT = re.compile(r"\b[Ww]e (?:now |therefore )?(?:agree|do so|do(?=[.,])|accept)\b(?! not)")
# The direct object, or the subject, is a step in the lawsuit rather than a precedent.
_STEP = r"(?:objections?|motions?|demurrers?|exceptions|(?:assignments?|points?) of error)"
_STEP_AFTER = re.compile(
    rf" (?:(?!in\b|of\b|that\b|to\b|v\.)[\w'’]+,? ){{0,5}}{_STEP}\b(?! (?:rule|requirement))"
)
_STEP_BEFORE = re.compile(rf"\b{_STEP} (?:is|are|must be|should be){_ADVERBS} $")


@dataclass(frozen=True)
class Cue:
    start: int
    end: int
    passive: bool
    """The precedent is named before it: `Smith is overruled`."""
    explicit: bool
    """A term of art. Words such as `reject` count only when a case is their object."""


def find_cues(text: str) -> list[Cue]:
    """Leaves out denials, requests, rulings on objections and reports of what an earlier decision did."""
    cues = []
    for match in _CUE.finditer(text):
        before, word = text[max(0, match.start() - 80) : match.start()], match[0].lower()
        is_state = word.startswith("no")
        is_participle = word.endswith(("ed", "withdrawn")) and not is_state
        is_inverted = is_participle and text.startswith((" is ", " are "), match.end())
        is_history = is_participle and not (
            is_inverted
            or _PRESENT_PASSIVE.search(before)
            or _TODAY.search(text, match.start() - _REACH, match.end() + _REACH)
        )
        is_request = _REQUESTED.search(before) and not ASSENT.search(text, match.end(), match.end() + _REACH)
        is_active = is_inverted or _ACTIVE_PAST.search(before)
        is_parenthetical = word.endswith("ing") and before.endswith("(")
        passive = (is_participle and not is_active) or (is_state and not word.endswith(("follow", "adhere")))
        is_ruling = _STEP_BEFORE.search(before) if passive else _STEP_AFTER.match(text, match.end())
        if not (is_history or is_request or is_parenthetical or is_ruling or _DENIED.search(before)):
            explicit = bool(match["explicit"]) or word.endswith("good law")
            cues.append(Cue(match.start(), match.end(), passive, explicit))
    return cues
