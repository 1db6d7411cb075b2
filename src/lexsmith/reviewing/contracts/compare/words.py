"""A version as words, without what its format or numbering adds, and the words that differ."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain
from typing import Literal

from rapidfuzz.distance import Indel, Levenshtein

from lexsmith.core.document import Document

Kind = Literal["added", "removed", "changed", "moved"]

_WORD = re.compile(r"[\u3040-\u9fff]|\d+(?:[.,]\d+)+|[^\W_\u3040-\u9fff]+|_[_ ]*|\.(?: ?\.){3,}|-{3,}|\S")
_SAME_SIGNS = str.maketrans("“”„‘’‐‑‒–—−●◦▪○·", '"""\'\'------•••••')
_MARKER = re.compile(
    r"(?i:article|section|clause|schedule|exhibit|annex|appendix|part)?"
    r"(?:\((?:\d{1,3}|[a-zA-Z]{1,2}|[ivxl]{1,6})\)|(?:\d{1,3}(?:\.\d{1,3}){0,5}|[A-Z]|[IVXL]{1,6}|[a-z]"
    r"(?=[.)]))[.)]?){1,3}|[•-]"
)
_PAGE_NUMBER = re.compile(r"(?i)page\d+(?:of\d+)?|\d+\|\d+|-\d+-")
_RULE = re.compile(r"[-_=]{3,}")
_ITEM = re.compile(r"([a-z])\1?|[ivx]+|[A-Z]")
_REFERS = re.compile(
    r"(?i)(?:\b(?:sub-?)?(?:sections?|clauses?|articles?|paragraphs?|schedules?|exhibits?|annex|appendix)|§)"
    r"(?:[ ,]|\band\b|\bor\b|\bto\b|\bthrough\b|[\d.]+|\([^()]{1,60}\))*\(?$"
)
_REFERENCE = re.compile(r"\w+(?:\.\d+)*(?: ?\(\w{1,4}\))*")
_LARGEST_TABLE = 10**8
"""Of words by words. Beyond it, a slower method keeps memory small."""


@dataclass(frozen=True)
class WordChange:
    """`old` and `new` may be empty. The offsets count in the two passages."""

    old: str
    new: str
    old_start: int
    new_start: int


@dataclass
class Pair:
    """Sentences by their index. One side is empty for what was added or removed."""

    old: list[int]
    new: list[int]
    moved: bool = False
    words: list[WordChange] = field(default_factory=list)
    follows: int = -1
    """For what was removed: the new version's sentence after which it stood."""

    @property
    def kind(self) -> Kind:
        if not (self.old and self.new):
            return "added" if self.new else "removed"
        return "moved" if self.moved else "changed"


def words_of(text: str) -> list[str]:
    return [_spelling(word) for word in _WORD.findall(text)]


def spelt(text: str) -> Iterator[tuple[str, tuple[int, int]]]:
    """Each word with its span."""
    return ((_spelling(found[0]), found.span()) for found in _WORD.finditer(text))


def _spelling(word: str) -> str:
    if not word.isascii():
        return unicodedata.normalize("NFKC", word).translate(_SAME_SIGNS)
    # A line to write on is as long as the page allows.
    return word[0] * 3 if word[0] == "_" or (word[0] in ".-" and len(word) > 1) else word


class Version:
    """Sentences are referred to by their index."""

    def __init__(self, document: Document) -> None:
        self.document, self.sentences = document, document.sentences
        self.words = [tuple(words_of(sentence.plain)) for sentence in self.sentences]
        self.passed_over = cache(self._passed_over)
        self.is_laid_out = any(sentence.page for sentence in self.sentences[:1])
        """Its spaces, hyphens and capitals come from a page, and so prove nothing."""

    def text(self, indices: Sequence[int]) -> str:
        return " ".join(self.sentences[index].plain for index in indices)

    def joined(self, indices: Sequence[int]) -> list[str]:
        return list(chain.from_iterable(self.words[index] for index in indices))

    def _passed_over(self, first: int, last: int) -> Counter[str]:
        """The words around these sentences that are no part of any: numbers, bullets and footers."""
        start = self.sentences[first - 1].end if first > 0 else 0
        end = self.sentences[last + 1].start if last + 1 < len(self.sentences) else len(self.document.text)
        return Counter(words_of(self.document.text[start:end])) - Counter(self.joined(range(first, last + 1)))

    @cached_property
    def in_tables(self) -> set[int]:
        """Only where the format says so. On a printed page, cells are a guess."""
        cells = (paragraph for paragraph in self.document.paragraphs if paragraph.cell and not paragraph.page)
        return {at for cell in cells for at in self.document.positions_in(cell.start, cell.end)}


def common_runs(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int, int]]:
    """Where each starts in the two, and its length."""
    codes: dict[str, int] = {}
    first, second = ([codes.setdefault(word, len(codes)) for word in words] for words in (old, new))
    method = Indel if len(old) * len(new) <= _LARGEST_TABLE else Levenshtein
    for block in method.opcodes(first, second):
        if block.tag == "equal":
            yield block.src_start, block.dest_start, block.src_end - block.src_start


@dataclass(frozen=True)
class Differ:
    old: Version
    new: Version
    renumbered: Mapping[str, set[str]]
    """For a clause's old number, its new ones."""

    @property
    def crosses_formats(self) -> bool:
        return self.old.is_laid_out or self.new.is_laid_out

    def changes(self, old: Sequence[int], new: Sequence[int]) -> list[WordChange]:
        old_text, new_text = self.old.text(old), self.new.text(new)
        old_words, new_words = list(_WORD.finditer(old_text)), list(_WORD.finditer(new_text))
        changes = []
        for old_span, new_span in _differences(self.old.joined(old), self.new.joined(new)):
            (old_start, was), (new_start, now) = _quoted(old_words, old_span), _quoted(new_words, new_span)
            change = WordChange(was, now, old_start, new_start)
            if not (self._is_layout(change, old, new) or self._is_renumbering(change, old_text, new_text)):
                changes.append(change)
        return changes

    def _is_layout(self, change: WordChange, old: Sequence[int], new: Sequence[int]) -> bool:
        was, now = "".join(words_of(change.old)), "".join(words_of(change.new))
        if self.crosses_formats and _RULE.fullmatch(was + now):
            return True
        if bool(was) != bool(now):
            version, indices = (self.new, new) if was else (self.old, old)
            is_marker = _MARKER.fullmatch(was or now)
            is_value = (was or now).isdecimal() and not self.crosses_formats
            if (is_marker and not indices and not is_value) or _PAGE_NUMBER.fullmatch(was or now):
                return True
            if self.crosses_formats and not indices and was + now in (".", ":"):
                return True
            # One reading may take for a clause number or a footer what the other takes for words.
            if indices and (is_marker or self.crosses_formats):
                words = Counter(words_of((change.old or change.new).rstrip("." if is_marker else "")))
                if words <= version.passed_over(indices[0], indices[-1]):
                    return True
        if not self.crosses_formats:
            return False
        was, now = (re.sub(r"(?<=[^\W\d])-(?=[^\W\d])", "", each) for each in (was, now))
        return was == now or (was.casefold() == now.casefold() and (was.isupper() or now.isupper()))

    def _is_renumbering(self, change: WordChange, old_text: str, new_text: str) -> bool:
        """A reference that follows its clause to a new number, or a new letter for an inline item."""
        before = old_text[max(0, change.old_start - 120) : change.old_start]
        if not (change.old and change.new):
            return False
        if not _REFERS.search(before):
            is_bracketed = before.endswith(("(", " (")) and old_text.startswith(
                ")", change.old_start + len(change.old)
            )
            is_item = is_bracketed and _ITEM.fullmatch(change.old) and _ITEM.fullmatch(change.new)
            return bool(is_item and not before.endswith(")(") and before[-2:-1] in ("", " ")) or (
                not change.old_start and change.new in self.renumbered.get(change.old, ())
            )
        was, now = (
            _reference_at(*each) for each in ((old_text, change.old_start), (new_text, change.new_start))
        )
        is_whole = change.old.replace(" ", "") in was and change.new.replace(" ", "") in now
        shorter = (
            (was.partition("(")[0], now.partition("(")[0])
            if change.old in was.partition("(")[0]
            else (was, now)
        )
        return is_whole and any(new in self.renumbered.get(old, ()) for old, new in ((was, now), shorter))


def _differences(old: Sequence[str], new: Sequence[str]) -> list[tuple[range, range]]:
    """Two that only a comma or a short word keeps apart are one, if either replaces several words."""
    spans: list[tuple[range, range]] = []
    old_at = new_at = 0
    for old_start, new_start, length in [*common_runs(old, new), (len(old), len(new), 0)]:
        was, now = range(old_at, old_start), range(new_at, new_start)
        if was or now:
            if spans and old_at - spans[-1][0].stop == 1 and len(old[old_at - 1]) <= 3:
                last_was, last_now = spans[-1]
                is_rewritten = min(len(last_was) + len(was), len(last_now) + len(now)) > 2
                if is_rewritten or (
                    old[old_at - 1] == "(" and was and now and not _ITEM.fullmatch(old[old_at])
                ):
                    spans.pop()
                    was, now = range(last_was.start, old_start), range(last_now.start, new_start)
            # In "thirty (30)", the closing bracket goes with the rest.
            if length and old[old_start] == ")" and was and now and "(" in old[was.start : was.stop]:
                was, now = range(was.start, was.stop + 1), range(now.start, now.stop + 1)
            spans.append((was, now))
        old_at, new_at = old_start + length, new_start + length
    return spans


def _quoted(words: Sequence[re.Match[str]], span: range) -> tuple[int, str]:
    if span:
        return words[span[0]].start(), words[0].string[words[span[0]].start() : words[span[-1]].end()]
    return (words[span.start - 1].end() if span.start else 0), ""


def _reference_at(text: str, offset: int) -> str:
    """All of "9.2(a)", from any part of it."""
    references = _REFERENCE.finditer(text, text.rfind(" ", 0, max(0, offset - 2)) + 1)
    return next((each[0].replace(" ", "") for each in references if each.end() > offset), "")
