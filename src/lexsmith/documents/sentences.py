"""Where the sentences of a paragraph end: nupunkt's opinion, corrected for how lawyers write."""

import re
from bisect import bisect_left
from collections.abc import Iterator

import nupunkt

from lexsmith.documents.blocks import ERASED
from lexsmith.documents.foreign_sentences import foreign_ends

_NOTE = r"\[\s?(?:Footnote\s)?(?:\d{1,3}|[*†‡])\s?\]"
_STOP = re.compile(
    r"(?P<chinese>[。！？]+[”’」』）》\"]*)"
    r"|(?<![.!?])(?P<stop>[.!?]+)(?P<closers>(?:[\"”’')\]]|\s[\"”](?=\s))*)"
    rf"(?P<note>(?:\s?{_NOTE})+|(?<=[a-z)\"”].)\d{{1,2}}(?=\s+[A-Z][a-z\s]))?"
    r"(?:(?=\s)|(?<=[a-z]{3}\.)(?=[A-Z][a-z]+\s)|(?<=[\]”])(?=[A-Z][a-z]))"
)
# What stands between two sentences without belonging to the second: a star page, an opening quote.
_NEXT_WORD = re.compile(r"\s*(?:\*\d{1,4}\s+)?[\"“‘'`(\[]{0,4}(?P<word>\S{1,30})")
_LAST_WORD = re.compile(r"[^\s(\[\"“]*$")
_LETTERED_PART = re.compile(r"(?i:exhibit|schedule|annex|appendix|attachment|article|part|party) [A-Z]{1,4}$")
_NEVER_LAST = frozenset(
    "v vs mr mrs ms dr messrs prof hon e.g i.e cf viz u.s.c c.f.r sec secs art arts para paras pp ch cl "
    "n nn subd subsec attn approx incl".split()
)
_OPENERS = frozenset(
    "The This That These Those There It Its In If We He She They Each Either Neither Any All No Such "
    "But And However Thus Accordingly Notwithstanding Upon Except Unless Subject For On As At When "
    "While Where Although Because Since See Here Nothing Our You Your After Under To".split()
)
_ABBREVIATED_NAMES = frozenset("co corp inc ltd pte pty pvt bros jr sr st no nos rs".split())


def sentence_spans(text: str, start: int = 0, foreign: bool = False) -> Iterator[tuple[int, int]]:
    """The sentences of `text[start:]`, without the space around them."""
    for end in (foreign_ends if foreign else _ends)(text, start):
        yield from trimmed(text, start, end)
        start = end
    yield from trimmed(text, start, len(text))


def is_abbreviation(word: str) -> bool:
    """Of a word that has a period after it."""
    return len(word) == 1 or "." in word or word.lower() in _NEVER_LAST | _ABBREVIATED_NAMES


def trimmed(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The span without the space around it, unless nothing is left."""
    words = text[start:end].replace(ERASED, " ")
    if stripped := words.strip():
        start += len(words) - len(words.lstrip())
        yield start, start + len(stripped)


def _ends(text: str, start: int) -> list[int]:
    stops = list(_STOP.finditer(text, start))
    statistical_ends = _statistical_ends(text, stops)
    return [stop.end() for stop in stops if stop["chinese"] or _ends_sentence(text, stop, statistical_ends)]


def _statistical_ends(text: str, stops: list[re.Match[str]]) -> list[int]:
    if not any(stop["stop"] for stop in stops):
        return []
    # nupunkt does not see a period that has a quote or a footnote number after it.
    pieces, position = [], 0
    for stop in stops:
        if stop["stop"]:
            pieces += [text[position : stop.end("stop")], " " * (stop.end() - stop.end("stop"))]
            position = stop.end()
    bare = "".join(pieces) + text[position:]
    return [start + len(bare[start:end].rstrip()) for start, end in nupunkt.sent_spans(bare)]


def _ends_sentence(text: str, stop: re.Match[str], statistical_ends: list[int]) -> bool:
    following = _NEXT_WORD.match(text, stop.end())
    if not following:
        return True
    after = following["word"]

    if after[0] in ".,;:&)]–—" or (after[0] == "§" and not stop["closers"]):
        return False
    before = text[max(0, stop.start() - 80) : stop.start()]
    word = _LAST_WORD.search(before[-30:])[0]  # type: ignore[index]
    if after[0].islower():
        # "(a) Fees" begins a sentence; "Inc. (the Buyer)" does not.
        is_marker = re.fullmatch(r"(?:[a-z]|[ivx]{2,4})\)|[a-u]\.", after) is not None
        return is_marker and len(word) > 4 and not is_abbreviation(word)
    if stop["closers"] in ("'", "’") and word.istitle() and word.endswith("s"):
        return False  # A possessive abbreviation, such as Defs.'
    if stop["note"] or stop["closers"]:
        return not (
            stop["closers"] in (")", "]") and word[:1].isupper() and after.rstrip(",") not in _OPENERS
        )
    if stop["stop"] != ".":
        return stop["stop"][0] != "." or len(stop["stop"]) != 3
    if word.lower() in _NEVER_LAST and word not in ("art", "arts", "N", "V"):
        return False
    if not word:
        # Three spaced dots leave words out; a fourth ends the sentence.
        return not before.endswith(". ") or before.endswith(". . . ")
    if after.rstrip(",").capitalize() in _OPENERS and not (len(word) == 1 and after in ("No", "In", "To")):
        return True
    if _LETTERED_PART.search(before[-14:]) and after[0].isupper():
        return True
    if word.lower() in _ABBREVIATED_NAMES or before.rfind("(") > max(before.rfind(")"), len(before) - 30):
        return False
    if (
        re.fullmatch(r"[a-z]{3,}|Act|[\d.,$%()-]*\d[A-Z%]?|.*\)", word)
        and word != "etc"
        and after[0].isupper()
    ):
        return True
    if "." in word and word[-1].isalpha() and not after[-1].islower():
        return False
    index = bisect_left(statistical_ends, stop.end("stop"))
    return statistical_ends[index : index + 1] == [stop.end("stop")]
