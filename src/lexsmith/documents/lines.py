"""From printed lines back to paragraphs."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from lexsmith.documents.blocks import Block
from lexsmith.documents.foreign_sentences import runs_on_abroad
from lexsmith.documents.headings import is_title
from lexsmith.documents.markers import marker_at

_FINISHED = re.compile(
    r"(?:[.!?:;。！？：；][\"”’')\]」』）]*(?:\s?\[\s?(?:Footnote )?\d{1,3}\s?\])?"
    r"|[;；]\s*(?i:and|or|and/or|but|plus),?)$"
)
_DANGLING = re.compile(
    r"(?:\b(?:a|an|the|of|to|by|in|on|at|as|for|from|with|under|and|or|not|no|any|all|such|this|that|its|be"
    r"|is|are|shall|will|may|must|than|see|Sections?|Articles?|[Cc]lauses?|[Pp]aragraphs?"
    r"|THE|OF|TO|BY|ANY|NOT|BE|SHALL|WILL|OR|v\.)|[,，、§]|\w-)$"
)
_ANNOUNCES_NUMBER = re.compile(
    r"[a-z,] (?:Sections?|Articles?|[Cc]lauses?|[Pp]aragraphs?|Exhibit|Schedule|§|within|than|least"
    r"|one|two|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen|(?:twen|thir|for|fif|six"
    r"|nine)ty(?:-\w+)?)$"
)
CHECKBOX = re.compile(r"[☐☑☒]|\[ ?[xX✓ ] ?\]|\( (?:[xX] )?\)")
_CHINESE = re.compile(r"[\u3000-\u303f\u4e00-\u9fff\uff00-\uffef]")
# After a currency sign, a dash or a slash, and in a name that is too long for its table cell.
_BREAKS_WITHOUT_A_SPACE = re.compile(r"[$€£]\n[\d\[{_]|\w[—/]\n\w|\n(?:[}\]]|[.,;](?:$| [^.]))|\{\w+\n\w+\}")
_HYPHENATED_PREFIXES = frozenset("non self third cross then well quasi all half first end arm's".split())
_HYPHENATED_ENDINGS = frozenset(
    "party parties free up based wide related owned term year month day time hour current existing "
    "of out to the by in off rata house site called specific through compete".split()
)


@dataclass(eq=False)
class Line:
    text: str
    page: int | None = None
    spaced: bool = False
    """There is empty space above it."""
    full: bool = False
    """It reaches the right margin, so its end says nothing about the paragraph's."""
    turned: bool = False
    """A page ended between the line before and this one."""
    fixed: bool = False
    """The format says that it begins a paragraph, as for a table cell."""
    start: int = 0
    zone: Literal["head", "body", "foot"] | None = None
    """Where positions are known: whether it is set apart in the page's top or bottom margin."""


def is_finished(words: str) -> bool:
    return _FINISHED.search(words[-40:]) is not None


def runs_on(before: str, after: str) -> bool:
    """Whether the words alone show that a sentence carries on over a break."""
    ending = before[-40:]
    if _ANNOUNCES_NUMBER.search(ending) and re.match(r"\(?\d|[A-Z]\b", after):
        return True
    if marker_at(after) and not re.match(r"\d+ [a-z]|v\. [A-Z]", after):
        return False
    if is_finished(ending) and not ending.endswith(" v."):
        return False
    return after[0].islower() or (_DANGLING.search(ending) is not None and len(before) > 12)


def paragraphs(lines: Iterable[Line]) -> list[list[Line]]:
    grouped: list[list[Line]] = []
    for line in lines:
        if grouped and not line.fixed and _continues(grouped[-1], line):
            grouped[-1].append(line)
        else:
            grouped.append([line])
    return grouped


def _continues(paragraph: list[Line], line: Line) -> bool:
    last = paragraph[-1]
    if CHECKBOX.match(line.text) and not _DANGLING.search(last.text[-40:].removesuffix(" or")):
        return False
    ending = last.text[-40:]
    finished = is_finished(ending)
    opening = marker_at(last.text) if len(paragraph) == 1 else None
    if opening and opening.end == len(last.text) and opening.rank != "attachment":
        return opening.rank != "division" and not marker_at(line.text) and not line.spaced
    if runs_on(last.text, line.text):
        # A heading may be followed by "eBay shall".
        return not (len(paragraph) == 1 and line.text[1:2].isupper() and is_title(last.text))
    if (
        len(paragraph) == 1
        and is_title(last.text[opening.end if opening else 0 :])
        and not line.text.isupper()
        and last.text.count('"') % 2 + last.text.count("“") == last.text.count("”")
    ):
        return False
    adjacent = last.full and (line.turned or not line.spaced)
    if adjacent and runs_on_abroad(last.text, line.text):
        return True
    if marker := marker_at(line.text):
        if not adjacent or marker.rank == "bullet":
            return False
        rest = line.text[marker.end :]
        if marker.rank == "decimal" and not marker.shape and "." not in marker.value:
            return not (finished and is_title(rest))
        if finished:
            # In "Supplier shall (a) deliver; / (b) install", the line break is chance.
            earlier = " ".join(above.text for above in paragraph[-12:])
            is_initial = marker.shape == "." and re.search(r"\b[A-Z][a-z]{0,3}\.$", ending) is not None
            return is_initial or (
                marker.shape == "()" and re.search(r"\s\((?:a|i|1)\)\s[^.]*;[^.]*$", earlier[8:]) is not None
            )
        return marker.rank == "item" or not rest[:1].isupper() or _DANGLING.search(ending) is not None
    if line.turned and not finished and (last.full or len(last.text) > 100 or len(paragraph) > 1):
        return not is_title(line.text) or line.text.endswith(".")
    return adjacent and not (finished and is_title(line.text) and not line.text.endswith("."))


class Joiner:
    """Joins lines, and settles line-end hyphens by how the document spells the word elsewhere."""

    def __init__(self, lines: Sequence[Line]) -> None:
        whole_words = (re.sub(r"(?<!\S)\S+-$", "", line.text.lower()) for line in lines)
        self._words = Counter(re.findall(r"[a-z]+(?:-[a-z]+)?", "\n".join(whole_words)))
        broken = (
            head[1] + tail[0]
            for before, after in itertools.pairwise(lines)
            if before.text[-1] in "-‐"
            and (head := re.search(r"([A-Za-z]+).$", before.text[-40:]))
            and (tail := re.match(r"[a-z]+", after.text))
        )
        # A long text that never breaks a word that it has whole elsewhere was set without hyphenation.
        self._breaks_words = self._words.total() < 2000 or any(self._words[word.lower()] for word in broken)

    def seam(self, before: str, after: str) -> tuple[int, str]:
        """How many characters to drop from the first line, and what to put between the two."""
        if before.endswith("\xad"):
            return 1, ""
        if _CHINESE.match(before[-1]) and _CHINESE.match(after):
            return 0, ""
        if _BREAKS_WITHOUT_A_SPACE.search(f"{before[-40:]}\n{after[:40]}"):
            return 0, ""
        if not re.search(r"\w[-‐]$", before[-2:]) or re.match(r"(?:and|or) \w", after):
            return 0, " "
        head, tail = re.search(r"(-?)([A-Za-z]+).$", before[-40:]), re.match(r"[A-Za-z]+", after)
        if not head or not tail or head[1] or (tail[0][0].isupper() and not head[2].isupper()):
            return 0, ""
        left, right = head[2].lower(), tail[0].lower()
        solid, hyphenated = self._words[left + right], self._words[f"{left}-{right}"]
        if solid or hyphenated:
            return int(solid > hyphenated), ""
        compound = left in _HYPHENATED_PREFIXES or right in _HYPHENATED_ENDINGS
        return int(self._breaks_words and not compound), ""

    def block(self, paragraph: Sequence[Line]) -> Block:
        pieces = [paragraph[0].text]
        length = len(pieces[0])
        page_turns = []
        for before, line in itertools.pairwise(paragraph):
            dropped, between = self.seam(before.text, line.text)
            if dropped:
                pieces[-1] = pieces[-1][:-dropped]
            length += len(between) - dropped
            if line.page and line.page != before.page:
                page_turns.append((length, line.page))
            pieces += [between, line.text]
            length += len(line.text)
        return Block("".join(pieces), page=paragraph[0].page, page_turns=page_turns)
