"""Finding, in a flagged sentence, the words that explain the flag."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Literal

from lexsmith.reviewing.contracts.findings import SUBJECT_TOPICS, Party, Verdict
from lexsmith.reviewing.contracts.lexicon import compile_words, knowledge, named, words
from lexsmith.reviewing.contracts.provisions import Provision, Reading

LOOSE_TOPICS = ("unbounded_right", "vague_term")
_MOST_MATCHES = 12
_ABOUT_CHARACTERS = 200


@dataclass(frozen=True)
class Concern:
    """An entry of knowledge/concerns.toml, which describes the fields."""

    topic: str
    words: re.Pattern[str]
    reason: str
    question: str
    about: re.Pattern[str] | None = None
    subject: Literal["favoured", "burdened"] | None = None
    general: bool = False
    bounds: tuple[str, ...] = ()


@dataclass(frozen=True)
class Cue:
    """A concern, found at `start:end` of a reading."""

    concern: Concern
    start: int
    end: int
    text: str
    provision: Provision | None
    favoured: Party | None
    burdened: Party | None


def find_cues(reading: Reading, verdict: Verdict, topic: str | None) -> list[Cue]:
    """The cues that fit the model's verdict and topic, the most telling first. None overlaps another."""
    cues: list[Cue] = []
    stock, references = (
        [phrase.span() for phrase in words("guidelines", "phrases", name).finditer(reading.masked)]
        for name in ("stock", "reference")
    )
    for concern in _ranked_concerns(verdict, topic):
        if concern.general and cues:
            continue
        for match in islice(concern.words.finditer(reading.masked), _MOST_MATCHES):
            taken = [(cue.start, cue.end) for cue in cues] + references
            taken += stock if concern.topic == "vague_term" else []
            overlaps = any(start < match.end() and match.start() < end for start, end in taken)
            if not overlaps and (cue := _cue(concern, match, reading)) and not _restrains(cue):
                cues.append(cue)
    return cues


def subject_of(text: str) -> str | None:
    """A sentence's topic by its wording, for models that give none."""
    topics = knowledge("concerns")["subjects"]
    return next((topic for topic in topics if words("concerns", "subjects", topic).search(text)), None)


@cache
def _concerns() -> list[Concern]:
    compiled = (
        {key: compile_words(entry[key]) for key in ("words", "about") if key in entry}
        | {"bounds": tuple(entry.get("bounds", ()))}
        for entry in knowledge("concerns")["concern"]
    )
    return [
        Concern(**entry | parts)
        for entry, parts in zip(knowledge("concerns")["concern"], compiled, strict=True)
    ]


@cache
def _ranked_concerns(verdict: Verdict, topic: str | None) -> list[Concern]:
    def on(*topics: str | None, general: bool = False) -> list[Concern]:
        return [c for wanted in topics for c in _concerns() if c.topic == wanted and c.general == general]

    own, fallback = on(topic), on(topic, general=True)
    if verdict == "potentially_unfair":
        if topic in SUBJECT_TOPICS:
            return own + on(*LOOSE_TOPICS) + fallback
        return own + on(*(loose for loose in LOOSE_TOPICS if loose != topic)) + fallback
    if topic in SUBJECT_TOPICS:
        return own + fallback + on("other")
    return on("other", *SUBJECT_TOPICS, "unbounded_right")


def _cue(concern: Concern, match: re.Match[str], reading: Reading) -> Cue | None:
    position = match.end() - 1
    if concern.about:
        window = max(0, match.start() - _ABOUT_CHARACTERS), match.end() + _ABOUT_CHARACTERS
        about = concern.about.search(reading.masked, *window)
        if about is None:
            return None
        # "At any time, Acme may terminate" belongs to whoever terminates.
        position = max(position, about.end() - 1)
    # A vague word qualifies the main duty; an unbounded or one-sided right may hide in a relative clause.
    provision = reading.provision_at(position, main_only=bool(concern.bounds) and not concern.subject)
    favoured, burdened = (
        next(iter(reading.mentions.within(named(match, side) or "")), None)
        for side in ("favoured", "burdened")
    )
    if not (favoured or burdened) and provision:
        favoured, burdened = (
            (provision.holder, None) if _benefits(concern, provision) else (None, provision.holder)
        )
    text = reading.text[match.start() : match.end()]
    return Cue(concern, match.start(), match.end(), text, provision, favoured, burdened)


def _benefits(concern: Concern, provision: Provision) -> bool:
    if provision.stance in ("denial", "concession"):
        return False
    if provision.stance == "prohibition":
        # "Acme shall not terminate" binds Acme; "Acme shall not pay damages" frees it.
        return concern.topic in ("liability", "indemnity") and concern.subject != "burdened"
    return provision.benefits_holder or concern.subject == "favoured"


def _restrains(cue: Cue) -> bool:
    """In "shall not assign without consent" and "shall not use for any purpose", no right is given."""
    if cue.provision is None or not cue.provision.forbids or cue.favoured:
        return False
    describes_right = cue.concern.topic == "termination" and cue.concern.subject == "favoured"
    return describes_right or cue.concern.topic in ("unbounded_right", "unilateral_change")
