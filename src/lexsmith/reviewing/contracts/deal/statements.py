"""A contract's live sentences, each with what gives it sense, and the values that they are cited for."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

from lexsmith.core.document import Document, Paragraph, Sentence
from lexsmith.reviewing.contracts.contract import Clause
from lexsmith.reviewing.contracts.values.numbers import Found

Value = TypeVar("Value")

_BOX = re.compile(r"\s*(?:(?P<ticked>[☒☑✓✔]|[(\[]\s*[xX✓✔]\s*[)\]])|☐|[(\[]\s+[)\]])")
_GUIDANCE = re.compile(r"(?i)\s*\[(?:drafting note|note to draft|guidance|for example)")
_LABELS = ("date", "term", "law", "period", "duration", "renewal", "terms", "cap")
_FIELD = re.compile(
    r"(?i)(?!(?:on|from|the|same|see)\b)(?:[a-z-]+ )*(?:date|term|period|duration|renewal|cap|payment terms"
    r"|governing law):?"
)
_LABEL_WORDS = 6
_VALUE_WORDS = 12
_LONGEST = 3000
"""Characters of a sentence that are read, so that text without full stops takes no longer."""


@dataclass(frozen=True)
class Statement:
    sentence: Sentence
    text: str
    """The sentence after its lead-in, or after its label on a cover page: "Governing Law: Delaware"."""
    lower: str
    heading: str
    """In lower case."""
    types: frozenset[str] = frozenset()
    """The clause types that the reader gave it."""

    def before(self, offset: int) -> str:
        """The few words that lead up to `offset`, in lower case."""
        return self.lower[max(0, offset - 50) : offset]

    def citing(self, found: Found[Value]) -> "Found[Entry[Value]]":
        entry = None if found.value is None else Entry(found.value, self.sentence)
        return Found(entry, found.start, found.end)

    def has(self, *words: str) -> bool:
        """A quick test, before any pattern is tried."""
        return any(word in self.lower for word in words)


@dataclass(frozen=True)
class Entry(Generic[Value]):
    """A value of the summary, and the sentence that it rests on."""

    value: Value
    sentence: Sentence
    note: str = ""
    """How it was worked out, or what qualifies it."""


class Cues:
    """Wording that makes a sentence more or less likely to be the one that states a value."""

    def __init__(self, clause_types: Sequence[str], heading: str, wording: dict[str, float], enough: float):
        self._types, self._heading, self._enough = frozenset(clause_types), re.compile(heading), enough
        self._wording = [(re.compile(pattern), weight) for pattern, weight in wording.items()]

    def ranked(self, candidates: Iterable[Statement]) -> list[Statement]:
        """Those that are likely enough, the likeliest first, and of equals the earliest."""
        scored = [(score, each) for each in candidates if (score := self._score(each)) >= self._enough]
        return [each for _, each in sorted(scored, key=lambda entry: -entry[0])]

    def _score(self, statement: Statement) -> float:
        wording = sum(weight for pattern, weight in self._wording if pattern.search(statement.lower))
        return (
            wording
            + 1.5 * bool(self._types & statement.types)
            + bool(self._heading.search(statement.heading))
        )


_MADE = WeakKeyDictionary[Document, list[Statement]]()
"""The reader, the summary, the proofreading and the playbook all need a document's statements."""


def statements_of(document: Document, clauses: Sequence[Clause] = ()) -> list[Statement]:
    """Options that are not ticked and notes to the drafter are left out."""
    types: dict[int, set[str]] = {}
    for clause in clauses:
        for index in document.positions_in(clause.start, clause.end):
            types.setdefault(document.sentences[index].start, set()).add(clause.type)
    if (made := _MADE.get(document)) is None:
        made = _MADE[document] = list(_statements(document))
    return [
        replace(each, types=frozenset(own)) if (own := types.get(each.sentence.start)) else each
        for each in made
    ]


def _statements(document: Document) -> Iterator[Statement]:
    for paragraph, label in _live_paragraphs(document):
        for index in (positions := document.positions_in(paragraph.start, paragraph.end)):
            sentence = document.sentences[index]
            text = sentence.with_lead_in
            if box := _BOX.match(text):
                text = text[box.end() :].strip()
            if own_label := label or _label_above(document.sentences, index):
                text = f"{own_label.rstrip(':. ')}: {text}"
            text = text[:_LONGEST]
            # A character whose lower case is longer would shift the offsets.
            lower = text.replace("İ", "I").lower().replace("“", '"').replace("”", '"').replace("’", "'")
            first = document.sentences[positions[0]].plain
            # A paragraph without a number may still open with a title: "Term."
            heading = f"{sentence.heading or ''} {first if first.count(' ') < 3 else ''}".lower()
            yield Statement(sentence, text, lower, heading)


def _live_paragraphs(document: Document) -> Iterator[tuple[Paragraph, str]]:
    """In a table, each has a label: the head of its column, or else the last label in its row."""
    row, label, cell, is_off = None, "", None, False
    heads: dict[int, str] = {}
    for paragraph in document.paragraphs:
        opening = " ".join(document.text[paragraph.start : min(paragraph.end, paragraph.start + 80)].split())
        box = _BOX.match(opening)
        # What follows an option in its cell belongs to it.
        if box or not paragraph.cell or paragraph.cell != cell:
            is_off = bool(box and not box["ticked"])
        cell, is_label = paragraph.cell, paragraph.cell != cell and _is_label(opening)
        heads = heads if cell else {}
        if cell and row and is_label and _is_label(label) and cell == (row[0], row[1] + 1):
            heads |= {row[1]: label, cell[1]: opening}  # Labels side by side head their columns.
        if not cell or cell[0] != (row and row[0]) or not any(map(str.isalpha, label)) or is_label:
            row, label = cell, opening
        own = "" if is_label or not cell else heads.get(cell[1], label if cell != row else "")
        if not (is_off or _GUIDANCE.match(opening)):
            yield paragraph, own if len(own.split()) <= _LABEL_WORDS else ""


def _is_label(words: str) -> bool:
    """Whether it names a value of the summary. "New York law" and "On the Order Date" give one instead."""
    return words.count(" ") < _LABEL_WORDS and bool(_FIELD.fullmatch(words))


def _label_above(sentences: Sequence[Sentence], index: int) -> str:
    sentence, above = sentences[index], sentences[index - 1]
    if (
        not index
        or sentence.lead_in
        or _is_label(sentence.plain)
        or sentence.plain.count(" ") >= _VALUE_WORDS
    ):
        return ""
    is_label = above.plain.endswith(":") or above.plain.lower().rstrip(".").rpartition(" ")[2] in _LABELS
    return above.plain if is_label and above.plain.count(" ") < _LABEL_WORDS else ""
