"""Who speaks in each sentence of a decision."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from typing import Literal

from lexsmith.reviewing.opinions.prose import Prose

Voice = Literal[
    "syllabus", "majority", "plurality", "concurrence", "dissent", "separate opinion", "quotation"
]

OF_THE_COURT: tuple[Voice, ...] = ("syllabus", "majority", "plurality")

_UNCOMMITTED = ("majority", "plurality", "separate opinion")
_SHORT_LINE = 60
_FRONT_MATTER = 30
_LONGEST_HEADING = 420
_LONGEST_QUOTATION = 2500
_NAME = r"(?:[A-Z][\w'’.-]*,? ){0,4}?[A-Z][\w'’.-]*"
_OFFICE = (
    r"(?i:(?:(?:chief|senior|presiding|circuit|district|associate|acting|vice|special) ){0,3}(?:justice"
    r"|judge)s?)"
)
_JUDGE = re.compile(
    rf"\W{{0,3}}(?:(?i:M[re]s?\.? |the )?{_OFFICE}(?: {_NAME})?|{_NAME},? (?:{_OFFICE}|"
    rf"(?:[ACPSV]\. ?){{0,2}}JJ?\.))"
)
# After the judge's name, a heading has nothing but other names, who joins what, and the kind of opinion.
_SEPARATE = re.compile(
    r"(?:[\s,.:;(—–-]|\b(?:[A-Z][\w'’.-]*+|with|whom|who|and|joins?|joined|joining|by|as|to|in|parts?"
    r"|except|for|"
    r"all|but|only|also|concurs?|footnotes?|specially|respectfully|\d+)(?!\w))*?"
    r"\b(?i:(?P<kind>concurring|dissenting)|(?P<finite>concurs|dissents)(?=[^.]{0,60}(?::|following"
    r"|as follows)))"
    r"(?P<rest>[^.:]{0,200})(?:[.:]|$)"
)
_SEPARATE_TITLE = re.compile(
    r"(?i)\W*(?:(?:separate|specially) )?(?P<kind>dissent(?:ing)?|concurr(?:ing|ence))"
    r"(?: (?:in part|and|dissenting|concurring|opinion))*(?:(?: by| of|:) (?-i:[A-Z])[\w., ]{0,50})?\W*$"
    r"|(?:memorandum|separate opinion) (?:of|by) (?:mr\. )?justice"
)
_FOR_THE_COURT = re.compile(
    r"\b(?:delivered|announced) the (?:following )?(?:opinion|judgment)|^\W*(?i:per curiam\W*$"
    r"|opinion of the court\b)"
)
# "Justice Ames, dissenting in Marsh, wrote" is prose.
_TOLD_OF = re.compile(
    r"^,? in (?!Parts?\b|Nos?\b)[A-Z]|^ in that case|^,? at\b"
    r"|, (?:\w+ly )?(?:(?!joined)[a-z]+ed|said|wrote|took|thought|would|made|put|ha[sd]|was|found|saw"
    r"|[a-z]+s)\b"
)
_OWN_VOTE = re.compile(
    r"(?:\w+,? ){0,4}I (?:must |therefore |respectfully |would ){0,3}(?P<kind>dissent|concur)\b"
)
_NOTES = re.compile(r"(?i)(?:foot|end)?notes\W*$")
_NOTE_NUMBER = re.compile(r"\[\s?(?:Footnote )?(\d{1,3}|[*†‡])\s?\]")
_QUOTATION_MARK = re.compile(r"(?P<opens>“|(?<![^\s(\[—])\"(?=\S))|[”\"]")


def find_voices(prose: Prose) -> list[Voice]:
    """One for each sentence. A text without headings is all the majority's."""
    listener = _Listener(prose)
    for index in range(len(prose.sentences)):
        listener.hear(index)
    _credit_summaries(prose, listener.voices)
    if listener.has_begun:
        return listener.voices
    # A syllabus that never ends was only a heading above the opinion.
    return ["majority" if each == "syllabus" else each for each in listener.voices]


class _Listener:
    def __init__(self, prose: Prose) -> None:
        self.voices: list[Voice] = []
        self.has_begun = False
        """The opinion of the court has had its heading."""
        self._prose = prose
        self._voice: Voice = "majority"
        self._heard = 0
        """How many sentences stand before the notes that the reader has moved."""
        self._calls: dict[str, list[tuple[int, Voice]]] = defaultdict(list)
        """By a note's number: the sentences that call such a note."""
        self._last_called: int | None = None
        """Within gathered notes: the sentence that called the last of them."""

    def hear(self, index: int) -> None:
        prose = self._prose
        sentence, opens = prose.sentences[index], prose.opens_paragraph(index)
        if prose.paragraphs[index].kind == "footnote" and (caller := self._caller(index)) is not None:
            self.voices.append(self.voices[caller])
            return
        self._heard = index + 1
        if self._last_called is None and _starts_notes(prose, index):
            self._last_called, self._voice = -1, "majority"
        if self._last_called is None:
            if opens or len(sentence) < _SHORT_LINE or sentence.startswith(("JUSTICE", "CHIEF", "MR.")):
                self._read_heading(index)
            if self._voice in _UNCOMMITTED and (vote := _OWN_VOTE.match(sentence)):
                self._voice = _kind(vote["kind"])
            for call in _NOTE_NUMBER.finditer(prose.originals[index].text):
                self._calls[call[1]].append((index, self._voice))
        elif opens:
            self._read_note(index, self._last_called)
        self.voices.append(self._voice)

    def _caller(self, index: int) -> int | None:
        """A sentence beside the call to a note that the reader has moved from its page to the end."""
        note, sentences = self._prose.paragraphs[index], self._prose.originals
        if note.called_at is not None:
            found = bisect_left(sentences, note.called_at, hi=self._heard, key=lambda each: each.start)
            return found if found < self._heard else None
        if note.page is None or not self._heard:
            return None
        return max(0, bisect_right(sentences, note.page, hi=self._heard, key=lambda each: each.page or 0) - 1)

    def _read_heading(self, index: int) -> None:
        sentence, heading = self._prose.sentences[index], _heading(self._prose, index)
        if court := _court_heading(heading, sentence):
            if not self.has_begun and "concluding:" not in sentence:
                is_announced = self._voice == "syllabus" or re.search("delivered|announced", heading)
                # All before it is the reporter's: the headnotes, and the arguments of counsel.
                if is_announced and index < len(self._prose.sentences) * 0.6:
                    self.voices = ["syllabus"] * index
                self._voice, self.has_begun = court, True
            # "Opinion of the Court" alone is also the running head of a page.
            elif self.has_begun and (len(sentence) > 25 or "curiam" in sentence.lower()):
                self._voice = court
        elif not self.has_begun and index < _FRONT_MATTER and sentence.lower().startswith("syllabus"):
            self._voice = "syllabus"
        elif self._voice == "syllabus" and (
            _JUDGE.fullmatch(sentence.rstrip(":")) or sentence.lower() == "opinion"
        ):
            self._voice, self.has_begun = "majority", True
        else:
            self._voice = _separate_heading(self._prose, index, heading, self.has_begun) or self._voice

    def _read_note(self, index: int, last_called: int) -> None:
        """A note has the voice of the text that calls it. Another opinion may follow the notes."""
        prose = self._prose
        if number := _NOTE_NUMBER.match(prose.document.text, prose.paragraphs[index].start):
            calls = self._calls[number[1]]
            following = bisect_left(calls, last_called, key=lambda call: call[0])
            if following < len(calls):
                called_at, self._voice = calls.pop(following)
                self._last_called = called_at if number[1].isdecimal() else last_called
        elif voice := _separate_heading(prose, index, _heading(prose, index), has_begun=False):
            self._voice, self._last_called = voice, None
            self._calls.clear()


def _credit_summaries(prose: Prose, voices: list[Voice]) -> None:
    """A syllabus ends with what single judges concluded, which is not the court's holding."""
    is_separate = False
    for index, sentence in enumerate(prose.sentences):
        if voices[index] != "syllabus":
            return
        if sentence.startswith(("JUSTICE", "CHIEF JUSTICE", "THE CHIEF")):
            is_separate = re.search(r", (?:concluded|agreed|agreeing)\b", sentence) is not None
        if is_separate:
            voices[index] = "concurrence"


def is_quoted(prose: Prose, position: int) -> bool:
    sentence = prose.sentence_at(position)
    while not prose.opens_paragraph(sentence) and position - prose.starts[sentence] < _LONGEST_QUOTATION:
        sentence -= 1
    start = max(prose.starts[sentence], position - _LONGEST_QUOTATION)
    marks = list(_QUOTATION_MARK.finditer(prose.text, start, position + 1))
    return bool(marks and marks[-1]["opens"])


def _heading(prose: Prose, index: int) -> str:
    """A heading may be broken over lines, and cut at the periods of its abbreviations."""
    heading = prose.sentences[index]
    for following in prose.sentences[index + 1 : index + 3]:
        if not (
            following[:1].islower()
            or following[:1] == "("
            or heading.endswith((",", "J.", "Mr.", "MR.", "JUSTICE"))
        ):
            break
        heading = f"{heading} {following}"
    return heading[:_LONGEST_HEADING]


def _court_heading(heading: str, sentence: str) -> Voice | None:
    found = _FOR_THE_COURT.search(heading, 0, 120)
    if not found:
        return None
    if found[0].startswith(("delivered", "announced")):
        judge = _JUDGE.match(heading)
        between = heading[judge.end() : found.start()] if judge else "not a heading"
        if re.search(
            r"\b(?!after|stating|the|case|facts|making|foregoing|statement|above|as)[a-z]{2,}", between
        ):
            return None
        if re.match(r" of the [Cc]ourt in [A-Z]", heading[found.end() :]):
            return None
    elif len(sentence) > 100:
        return None
    return (
        "plurality"
        if "announced the judgment" in heading and "opinion of the Court" not in heading
        else "majority"
    )


def _separate_heading(prose: Prose, index: int, heading: str, has_begun: bool) -> Voice | None:
    opens = prose.opens_paragraph(index)
    if opens and (title := _SEPARATE_TITLE.match(heading)):
        return _kind(heading if title["kind"] else "concur")
    judge = _JUDGE.match(heading)
    if (
        not judge
        or heading.startswith("(")
        or not (opens or prose.sentences[index - 1].endswith((".", "”", '"')))
    ):
        return None
    found = _SEPARATE.match(heading, judge.end())
    if found and not _TOLD_OF.search(found["rest"]):
        is_cited = ")" in heading[: found.end()] and "(" not in heading[: found.end()]
        # A list of the panel's votes stands above the opinion, before any prose.
        is_vote = (
            index < _FRONT_MATTER
            and not any(len(each) > 150 for each in prose.sentences[:index])
            and _JUDGE.match(" ".join(prose.sentences[index + 1 : index + 2]))
        )
        return None if is_cited or is_vote else _kind(found[0])
    is_alone = opens and re.fullmatch(
        r"(?i:mr\. )?(?i:chief )?(?i:justice) [A-Z]\w+(?:, joined by [A-Z][\w ,.]+)?[.:]", heading
    )
    return "separate opinion" if has_begun and is_alone else None


def _kind(words: str) -> Voice:
    return "dissent" if "dissent" in words.lower() else "concurrence"


def _starts_notes(prose: Prose, index: int) -> bool:
    if not index or not prose.opens_paragraph(index):
        return False
    return prose.paragraphs[index].kind == "footnote" or _NOTES.match(prose.sentences[index]) is not None
