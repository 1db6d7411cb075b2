"""What an opinion says around each cue, with its cases masked, and the cases that it may be about."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from lexsmith.core.document import Document
from lexsmith.reviewing.opinions.authorities import Authority, Mention, find_mentions
from lexsmith.reviewing.opinions.cues import TERMS_OF_ART, Cue, find_cues
from lexsmith.reviewing.opinions.prose import Prose
from lexsmith.reviewing.opinions.references import OPENERS
from lexsmith.reviewing.opinions.voices import OF_THE_COURT, Voice, find_voices, is_quoted

ONE_CASE, SEVERAL_CASES = "<case>", "<cases>"

_CHARACTERS_AROUND = 2500
_SENTENCES_BACK = 8
_SENTENCES_AHEAD = 2
_LISTS_BESIDE = 8
_LISTS_BACK = 6
_LISTS_AHEAD = 2
_SENTENCES_OF_A_TOPIC = 40
_TOKEN = re.compile(r"[A-Za-z]+(?:-[a-z]+)?|['’]s\b|[,;:()?—]|[\"“”]|\d+")
_POINTS_AT_A_CASE = re.compile(
    r"(?i)\b(?:th(?:at|ose|ese|is|e)|such|prior|earlier|previous|our|its|their|contrary|following) (?:\w+ )?"
    r"(?:case|decision|holding|opinion|precedent|rule|doctrine|ruling|authorit(?:y|ie)|dict(?:um|a)"
    r"|language|statement)s?\b"
)
_PRONOUN = re.compile(r"(?i)\b(?:it|they|them|both)\b")
_ASIDE = r"(?: ?\((?:[^()]|\([^()]*\))*\))*"
_JOINT = re.compile(
    rf"(?: (?:case|decision|opinion))?{_ASIDE}(?P<stop>[,;])?(?: ?(?P<word>and|or|nor|as well as|and also"
    rf"|along with|together with))?"
    r"(?: (?:in|of|by|to|with|the))?(?: (?:case|decision|opinion) (?:of|in))? "
)
_VERB = re.compile(r",? (?:is|are|was|were|must|can|cannot|should|has|have)\b")
_OPENING_PHRASE = re.compile(
    r"(?:In|Under|After|Following|Given|Since|Like|Unlike|With|On|Because of)\b[^,;]{0,80}"
)
_HISTORY = r"(?:[\w'’]+ly )?(?:overrul|disapprov|abrogat|reced|supersed|modifi)"
_HISTORY_BEFORE = re.compile(rf"(?:, |\(){_HISTORY}(?:ing|ed[a-z ]*?(?: by| in|,)) $")
_HISTORY_AFTER = re.compile(rf"(?:, | \(){_HISTORY}(?:ed|ing)\b")
_UNCITED_AFTER = re.compile(r" (?P<name>[A-Z][a-z]+)(?=[.,;]| (?:and|insofar|to the|in part|today)\b)")
_UNCITED_BEFORE = re.compile(r"(?:^|, |that )(?P<name>[A-Z][a-z]+) (?:is|must be) (?:\w+ly |hereby )?$")
_NO_NAMES = OPENERS | {"Objection", "Motion", "Demurrer", "Point", "Issue", "Exception", "Each", "Appellant"}
# What a separate opinion says in other words than these is its own view, and no evidence of the court's.
_HEARD_FROM_OTHERS = (*TERMS_OF_ART, "overturn", "reject", "no longer")


@dataclass(frozen=True)
class CaseList:
    """Cases that stand together, as in `A, B, and C`, and so share their fate."""

    mentions: tuple[Mention, ...]
    sentence: int

    @property
    def start(self) -> int:
        return self.mentions[0].start

    @property
    def end(self) -> int:
        return self.mentions[-1].end

    @property
    def authorities(self) -> list[Authority]:
        return list(dict.fromkeys(mention.authority for mention in self.mentions))


@dataclass(frozen=True)
class Wording:
    """A sentence in lower-case tokens, with one token for each list of cases."""

    tokens: list[str]
    starts: list[int]

    def index(self, position: int) -> int:
        return max(0, bisect_right(self.starts, position) - 1)


@dataclass(frozen=True)
class Statement:
    cue: Cue
    sentence: int
    voice: Voice
    wording: Wording
    candidates: list[CaseList]


class Opinion:
    def __init__(self, document: Document) -> None:
        self.prose = Prose(document)

    @cached_property
    def voices(self) -> list[Voice]:
        return find_voices(self.prose)

    @cached_property
    def mentions(self) -> list[Mention]:
        return find_mentions(self.prose)

    @cached_property
    def lists(self) -> list[CaseList]:
        return list(_lists(self.prose, self.mentions))

    @cached_property
    def statements(self) -> list[Statement]:
        return [found for cue in find_cues(self.prose.text) if (found := self._statement(cue))]

    def lists_in(self, first: int, last: int) -> list[CaseList]:
        """Those that begin in these sentences."""
        start = bisect_left(self.lists, first, key=lambda each: each.sentence)
        return self.lists[start : bisect_right(self.lists, last, key=lambda each: each.sentence)]

    def topics(self, sentence: int) -> Counter[Authority]:
        """How often each case has been talked of lately."""
        recent = self.lists_in(sentence - _SENTENCES_OF_A_TOPIC, sentence)[-200:]
        return Counter(mention.authority for each in recent for mention in each.mentions)

    def wording(self, sentence: int, around: int, lists: Sequence[CaseList] | None = None) -> Wording:
        text = self.prose.text
        position = max(self.prose.starts[sentence], around - _CHARACTERS_AROUND)
        end = min(self.prose.starts[sentence + 1], around + _CHARACTERS_AROUND)
        found: list[tuple[str, int]] = []

        def read_to(limit: int) -> None:
            found.extend(
                (_plain(token[0]), token.start()) for token in _TOKEN.finditer(text, position, limit)
            )

        for each in self.lists_in(sentence - 1, sentence) if lists is None else lists:
            if each.end > position and each.start < end:
                read_to(each.start)
                found.append((SEVERAL_CASES if len(each.authorities) > 1 else ONE_CASE, each.start))
                position = each.end
        read_to(end)
        return Wording([token for token, _ in found], [start for _, start in found])

    def _statement(self, cue: Cue) -> Statement | None:
        prose = self.prose
        sentence = prose.sentence_at(cue.start)
        voice = self.voices[sentence]
        if voice not in OF_THE_COURT and cue.family not in _HEARD_FROM_OTHERS:
            return None
        near = [
            each
            for each in self.lists_in(sentence - 1, sentence)
            if each.end > prose.starts[sentence] and abs(each.start - cue.start) < _CHARACTERS_AROUND
        ]
        here = [part for each in near for part in _around(each, cue)]
        middle = bisect_left(here, cue.start, key=lambda each: each.start)
        here = here[max(0, middle - _LISTS_BESIDE) : middle + _LISTS_BESIDE]
        if cue.family in TERMS_OF_ART:
            here = sorted(here + self._uncited(cue, sentence, here), key=lambda each: each.start)
        elif not any(each.mentions[0].form != "id" for each in here) and not self._points_back(cue, sentence):
            return None
        earlier = self.lists_in(sentence - _SENTENCES_BACK, sentence - 1)
        earlier = [each for each in earlier[-_LISTS_BACK - 1 :] if each.end <= prose.starts[sentence]]
        later = self.lists_in(sentence + 1, sentence + _SENTENCES_AHEAD)[:_LISTS_AHEAD]
        candidates = [*earlier[-_LISTS_BACK:], *here, *later]
        for topic, _ in self.topics(sentence).most_common(1):
            if not any(topic in each.authorities for each in candidates):
                recent = reversed(self.lists_in(sentence - _SENTENCES_OF_A_TOPIC, sentence))
                candidates.insert(0, next(each for each in recent if topic in each.authorities))
        spoken: Voice = "quotation" if is_quoted(prose, cue.start) else voice
        return Statement(cue, sentence, spoken, self.wording(sentence, cue.start, here), candidates)

    def _points_back(self, cue: Cue, sentence: int) -> bool:
        text, starts = self.prose.text, self.prose.starts
        start, end = max(starts[sentence], cue.start - 100), min(starts[sentence + 1], cue.end + 60)
        if _POINTS_AT_A_CASE.search(text, start, end):
            return bool(self.lists_in(sentence - _SENTENCES_BACK, sentence + 1))
        is_near = _PRONOUN.search(text, max(start, cue.start - 25), min(end, cue.end + 6))
        return bool(is_near and self.lists_in(sentence - 1, sentence - 1))

    def _uncited(self, cue: Cue, sentence: int, known: Sequence[CaseList]) -> list[CaseList]:
        """`We overrule Quill`, in an excerpt that never cites Quill."""
        start = max(self.prose.starts[sentence], cue.start - 60)
        after = _UNCITED_AFTER.match(self.prose.text, cue.end)
        found = after or _UNCITED_BEFORE.search(self.prose.text[start : cue.start])
        if not found or found["name"] in _NO_NAMES:
            return []
        first = found.start("name") + (0 if after else start)
        if any(each.start <= first < each.end for each in known):
            return []
        authority = Authority(Counter([found["name"]]), [], [first])
        return [CaseList((Mention(first, first + len(found["name"]), authority, "uncited"),), sentence)]


def _plain(token: str) -> str:
    if token[0].isdecimal():
        return "0"
    return '"' if token in "“”" else token.lower().replace("’", "'")


def _around(cases: CaseList, cue: Cue) -> Iterator[CaseList]:
    """A cue in a parenthesis within a list, as in `A (overruling B); C`, breaks the list there."""
    before = tuple(mention for mention in cases.mentions if mention.start < cue.start)
    for part in (before, cases.mentions[len(before) :]):
        if part:
            yield CaseList(part, cases.sentence)


def _lists(prose: Prose, mentions: Sequence[Mention]) -> Iterator[CaseList]:
    run: list[Mention] = []
    joints: list[str] = []
    for mention in mentions:
        joint = _joint(prose, run[-1], mention) if run else None
        # After "A and B", a comma alone begins something else.
        if joint and not (joint == "," and joints[-1:] == ["and"]):
            run.append(mention)
            joints.append(joint)
        else:
            yield from _divided(prose, run, joints)
            run, joints = [mention], []
    yield from _divided(prose, run, joints)


def _joint(prose: Prose, one: Mention, other: Mention) -> str | None:
    """A comma, a semicolon, `and`, or `, and`, if nothing else of substance is between them."""
    found = _JOINT.fullmatch(prose.text, one.end, other.start) if other.start - one.end < 400 else None
    if not found or prose.sentence_at(one.end - 1) != prose.sentence_at(other.start):
        return None
    if found["word"]:
        # A comma after a citation only closes the citation.
        return ", and" if found["stop"] and found["word"] == "and" and one.form == "short" else "and"
    return found["stop"] if found[0].removesuffix(" the ").rstrip()[-1:] in (",", ";") else None


def _end_of_history(text: str, run: list[Mention], joints: list[str]) -> int | None:
    """In a string of citations, what is said of a case's history stops at the next semicolon."""
    if _HISTORY_BEFORE.search(text, max(0, run[0].start - 60), run[0].start):
        return joints.index(";") + 1
    return len(joints) - joints[::-1].index(";") if _HISTORY_AFTER.match(text, run[-1].end) else None


def _divided(prose: Prose, run: list[Mention], joints: list[str]) -> Iterator[CaseList]:
    if not run:
        return
    sentence = prose.sentence_at(run[0].start)
    start = prose.starts[sentence]
    is_subject = _VERB.match(prose.text, run[-1].end)
    is_cited = all(mention.form in ("full", "pin") for mention in run) or prose.text.startswith(
        ".", run[-1].end
    )
    if ";" in joints and (cut := _end_of_history(prose.text, run, joints)):
        yield from _divided(prose, run[:cut], joints[: cut - 1])
        yield from _divided(prose, run[cut:], joints[cut:])
        return
    if joints == [", and"] or (not is_cited and not {"and", ", and"} & set(joints)):
        parts = [[mention] for mention in run]
    elif joints[:1] == [","] and is_subject and _OPENING_PHRASE.fullmatch(prose.text, start, run[0].start):
        parts = [run[:1], run[1:]]  # "After Hale, Marsh and Dole are overruled."
    else:
        parts = [run]
    yield from (CaseList(tuple(part), sentence) for part in parts)
