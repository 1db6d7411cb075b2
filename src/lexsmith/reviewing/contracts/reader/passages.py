"""What the reader is shown of a sentence: its heading and its context, with the parties' names taken out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lexsmith.core.document import Document, Sentence
from lexsmith.reviewing.contracts.contract import Party

PLACEHOLDERS = "αβγ"
"""They go by order of mention, so that a term reads the same whichever side it is for."""
HEADING_END = " § "
AFTERTHOUGHT = " ¶ "

_POSSESSIVES = ("my", "our", "your")
_HEADING_WORDS = 8
_LEAD_IN_WORDS = 60
_SHORT_WORDS = 22
_ITEM_WORDS = 36
_ECHO_WORDS = 7
_ECHO_REACH = 8


@dataclass(frozen=True)
class Passage:
    text: str
    """For the encoder."""
    body: str
    """The sentence after its lead-in, without the rest."""
    heading: str
    parties: tuple[Party, ...]
    """Those that the placeholders stand for."""


class Mentions:
    """Finds the parties in a text."""

    def __init__(self, parties: Sequence[Party]) -> None:
        self._owners = {
            spelling: party
            for party in reversed(parties)
            for alias in party.aliases
            for spelling in (alias, alias.upper(), alias.title(), alias[0].upper() + alias[1:])
            if spelling != "US"
        }
        names = "|".join(map(re.escape, sorted(self._owners, key=len, reverse=True))) or "(?!)"
        self.pattern = re.compile(rf"(?<!\w)(?:(?:the|The|THE) )?({names})(?!\w)")

    def within(self, text: str) -> list[Party]:
        return list(dict.fromkeys(self._owners[name] for name in self.pattern.findall(text)))

    def passage(self, body: str, heading: str = "", before: str = "", after: str = "") -> Passage:
        order: dict[Party, str] = {}

        def placeholder(mention: re.Match[str]) -> str:
            letter = order.setdefault(self._owners[mention[1]], PLACEHOLDERS[min(len(order), 2)])
            return f"{letter}'s" if mention[1].lower() in _POSSESSIVES else letter

        body, before, after, heading = (
            self.pattern.sub(placeholder, part.replace("’", "'")) for part in (body, before, after, heading)
        )
        opening = " ".join(filter(None, (heading, before)))
        text = (opening and opening + HEADING_END) + body + (after and AFTERTHOUGHT + after)
        return Passage(text, body, heading, tuple(order))


def passages_of(document: Document, parties: Sequence[Party]) -> list[Passage]:
    """One for each sentence."""
    mentions, sentences = Mentions(parties), document.sentences
    paragraph_ends = {paragraph.end for paragraph in document.paragraphs}
    passages, echo, far_echo, echo_at = [], "", "", 0
    for index, sentence in enumerate(sentences):
        lead_in = " ".join((sentence.lead_in or "").split()[-_LEAD_IN_WORDS:])
        body = f"{lead_in} {sentence.plain}".strip()
        # A sentence that names nobody speaks of those who were named last.
        if mention := mentions.pattern.search(body):
            before, echo_at = "", index
            echo = _opening(body[mention.start() :], _ECHO_WORDS)
            far_echo = mention[0] + "".join(re.findall(r"^\S*\s+\S+", body[mention.end() :]))
        else:
            before = f"{echo} …" if echo and index - echo_at <= _ECHO_REACH else ""
        # Into another paragraph only who acts carries over, as more words could pass on a fault.
        if ends_paragraph := sentence.end in paragraph_ends:
            echo = far_echo
        after = _afterthought(sentence, sentences[index + 1 : index + 4], ends_paragraph)
        passages.append(
            mentions.passage(body, _opening(sentence.heading or "", _HEADING_WORDS), before, after)
        )
    return passages


def _afterthought(sentence: Sentence, following: Sequence[Sentence], ends_paragraph: bool) -> str:
    """A lead-in's first items, or a short next sentence, which often turns the meaning: "So may Buyer.\""""
    if sentence.is_lead_in:
        return _opening(" ".join(item.plain for item in following if item.lead_in), _ITEM_WORDS)
    if ends_paragraph or not following or following[0].is_heading or following[0].lead_in:
        return ""
    is_short = following[0].plain.count(" ") < _SHORT_WORDS
    return following[0].plain if is_short and following[0].clause == sentence.clause else ""


def _opening(text: str, words: int) -> str:
    return " ".join(text.split(None, words)[:words])
