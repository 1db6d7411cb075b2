"""Who speaks in each sentence of a decision."""

import re
from bisect import bisect_right
from collections import defaultdict
from typing import Literal

from lexsmith.reviewing.opinions.prose import Prose

Voice = Literal[
    "syllabus", "majority", "plurality", "concurrence", "dissent", "separate opinion", "quotation"
]

OF_THE_COURT: tuple[Voice, ...] = ("syllabus", "majority", "plurality")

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
    r"^ in (?!Parts?\b|Nos?\b)[A-Z]|^ in that case|^,? at\b"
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
    voices: list[Voice] = []
    voice: Voice = "majority"
    has_begun = False
    for index, sentence in enumerate(prose.sentences):
        if _starts_notes(prose, index):
            voices += _voices_of_notes(prose, voices)
            break
        if (
            prose.opens_paragraph(index)
            or len(sentence) < 60
            or sentence.startswith(("JUSTICE", "CHIEF", "MR."))
        ):
            heading = _heading(prose, index)
            if court := _court_heading(heading, sentence):
                is_summary = heading.rstrip().endswith("concluding:") or "concluding:" in sentence
                if not has_begun and not is_summary:
                    # All before it is the reporter's: the headnotes, and the arguments of counsel.
                    if index < len(prose.sentences) * 0.6 and (
                        voice == "syllabus" or "delivered" in heading or "announced" in heading
                    ):
                        voices = ["syllabus"] * index
                    voice, has_begun = court, True
                elif has_begun and (len(sentence) > 25 or "curiam" in sentence.lower()):
                    voice = court
            elif not has_begun and sentence.lower().startswith("syllabus") and index < 30:
                voice = "syllabus"
            elif voice == "syllabus" and (
                _JUDGE.fullmatch(sentence.rstrip(":")) or sentence.lower() == "opinion"
            ):
                voice, has_begun = "majority", True
            else:
                voice = _separate_heading(prose, index, heading, has_begun) or voice
        if (
            voice in ("majority", "plurality", "separate opinion")
            and "I " in sentence[:50]
            and (vote := _OWN_VOTE.match(sentence))
        ):
            voice = _kind(vote["kind"])
        voices.append(voice)
    _credit_summaries(prose, voices)
    # A syllabus that never ends was only a heading above the opinion.
    return ["majority" if each == "syllabus" else each for each in voices] if not has_begun else voices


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
            index < 25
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
    if prose.paragraphs[index].kind == "footnote":
        return prose.paragraphs[-1].kind == "footnote" and prose.paragraphs[index].page is None
    return _NOTES.match(prose.sentences[index]) is not None


def _voices_of_notes(prose: Prose, voices: list[Voice]) -> list[Voice]:
    """Notes gathered at the end speak with the voice of the text that calls them."""
    document, first = prose.document, len(voices)
    starts = [sentence.start for sentence in prose.originals[:first]]
    calls: dict[str, list[int]] = defaultdict(list)
    for call in _NOTE_NUMBER.finditer(document.text, 0, prose.originals[first - 1].end):
        calls[call[1]].append(call.start())
    found: list[Voice] = []
    voice: Voice = "majority"
    called_at = -1
    for index in range(first, len(prose.sentences)):
        paragraph = prose.paragraphs[index]
        if prose.opens_paragraph(index) and (number := _NOTE_NUMBER.match(document.text, paragraph.start)):
            places = calls[number[1]]
            if (following := bisect_right(places, called_at)) < len(places):
                voice = voices[max(0, bisect_right(starts, places[following]) - 1)]
                called_at = places[following] if number[1].isdecimal() else called_at
        found.append(voice)
    return found
