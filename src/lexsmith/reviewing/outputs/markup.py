"""Findings as a reader sees them. Every output renders a `Markup` and knows nothing of the job behind it."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from lexsmith.core.document import Document, Sentence

Tone = Literal["red", "amber", "blue", "grey", "plain"]
Piece = tuple[str, Literal["same", "old", "new"]]

_MARKS = {"same": "{}", "old": "[-{}-]", "new": "[+{}+]"}


@dataclass(frozen=True)
class Kind:
    """A class of note, such as "Clearly unfair"."""

    label: str
    tone: Tone
    plural: str = ""
    """For a label that is a noun: "Key terms"."""

    def counted(self, count: int) -> str:
        return self.plural if self.plural and count != 1 else self.label

    @property
    def is_flag(self) -> bool:
        """Flags call for action: they are printed in full and become Word comments."""
        return self.tone in ("red", "amber")


@dataclass(frozen=True)
class Note:
    """What is said about one sentence. Offsets index the document's text.

    A note on the whole document, such as that a clause is missing, has no text, and both offsets are 0.
    """

    kind: Kind
    start: int
    end: int
    text: str
    place: str = ""
    """Where a reader finds it, such as "9.2 Termination, page 4"."""
    tags: Mapping[str, str] = field(default_factory=dict)
    """Short values by name, such as {"Topic": "Termination"}. The page can be filtered by each."""
    remarks: Mapping[str, str] = field(default_factory=dict)
    """Prose by name, such as {"Why": ..., "Ask": ...}."""
    emphasis: Sequence[tuple[int, int]] = ()
    """The words to stress."""
    confidence: float | None = None
    lead_in: str = ""
    """For an item of a list: the words that introduce the list."""
    to_send: str = ""
    """What the other side may read of it. Only this goes into a Word copy that is not internal."""
    redline: Sequence[Piece] = ()
    """For a change: the words that stayed, went and came. They are shown in place of `text`."""


@dataclass(frozen=True)
class Row:
    cells: Sequence[str]
    start: int | None = None
    """Where the document says so."""
    details: Mapping[str, str | float] = field(default_factory=dict)
    """More columns, which only a spreadsheet has room for."""


@dataclass(frozen=True)
class Overview:
    """A small table that comes before the notes, such as the cases that an opinion overrules."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Row]
    if_empty: str = ""
    """Said in place of a table without rows. If this is empty too, nothing is shown."""
    as_one_row: Mapping[str, str] = field(default_factory=dict)
    """If given, a spreadsheet has this row for the document, in place of `rows`."""


@dataclass(frozen=True)
class MarkedDocument:
    document: Document
    notes: Sequence[Note]
    """The most important first."""
    facts: Mapping[str, str] = field(default_factory=dict)
    """Shown under the file's name, such as {"Parties": ...}."""
    overviews: Sequence[Overview] = ()

    def tally(self, kinds: Sequence[Kind]) -> dict[Kind, int]:
        """Notes by kind. Only a kind of flag is worth a count of zero."""
        counts = {kind: sum(note.kind == kind for note in self.notes) for kind in kinds}
        return {kind: count for kind, count in counts.items() if count or kind.is_flag}

    def stressed(self, note: Note, text: str) -> list[tuple[str, bool]]:
        """`text`, a quotation of the note's sentence, in pieces that are stressed or not."""
        phrases = {" ".join(self.document.text[start:end].split()) for start, end in note.emphasis} - {""}
        if not phrases:
            return [(text, False)]
        alternatives = "|".join(map(re.escape, sorted(phrases, key=len, reverse=True)))
        pieces = re.split(rf"(?<!\w)({alternatives})(?!\w)", text)
        return [(piece, bool(position % 2)) for position, piece in enumerate(pieces) if piece]


@dataclass(frozen=True)
class Markup:
    title: str
    kinds: Sequence[Kind]
    """The most important first."""
    documents: Sequence[MarkedDocument]
    failures: Sequence[str] = ()
    """A message for each file that could not be read."""
    nothing_found: str = "Nothing was flagged."
    caveat: str = "This review is an aid, not legal advice."
    every_sentence: bool = False
    """Tables list the flags alone unless this is set."""
    overviews_are_the_table: bool = False
    """A spreadsheet then has a row for each row of the overviews, rather than for each note."""

    def names(self) -> list[str]:
        """File names, for outputs that are passed on. Folders are shown only to tell namesakes apart."""
        files = [marked.document.file for marked in self.documents]
        names = [Path(file).name for file in files]
        return names if len(set(names)) == len(names) else files


def with_marks(piece: Piece) -> str:
    """For where there is no colour to show a change by."""
    return _MARKS[piece[1]].format(piece[0])


def where_is(sentence: Sentence) -> str:
    """Its place, or its first words where the document has no numbers, headings or pages."""
    return place_of(sentence) or f"“{textwrap.shorten(sentence.plain, 30, placeholder='…')}”"


def place_of(sentence: Sentence) -> str:
    heading = textwrap.shorten(sentence.heading or "", 60, placeholder="…")
    clause = " ".join(part for part in (sentence.clause, heading) if part)
    if clause[:1].isdigit() and not heading:
        clause = f"§ {clause}"
    return ", ".join(part for part in (clause, sentence.page and f"page {sentence.page}") if part)
