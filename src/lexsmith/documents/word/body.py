"""The text of a DOCX file as Word shows it with all changes accepted, and the run behind each character."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

from lexsmith.core.document import ParagraphKind
from lexsmith.documents.blocks import Block, Reading, lay_out
from lexsmith.documents.lines import runs_on
from lexsmith.documents.numerals import format_number
from lexsmith.documents.word.numbering import Numbering, Styles
from lexsmith.documents.word.package import Element, Package, attribute, child, is_on, tag

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_TICK_BOXES = {"F0A8": "☐", "F06F": "☐", "F0FE": "☒", "F0FD": "☒", "F078": "☒"}
_NOT_SHOWN = frozenset({"del", "moveFrom", "pPr", "rPr", "sdtPr", "sdtEndPr", "sectPr", "Fallback", "rt"})
_TRACKED = ("{*}ins", "{*}del", "{*}moveFrom", "{*}moveTo")
_PAGE_SIZED_EMU = 5_000_000


@dataclass(frozen=True)
class Piece:
    """The text that one child of a run contributes, from an offset on."""

    start: int
    length: int
    element: Element


@dataclass
class _Draft:
    """A paragraph being read. One whose mark is deleted flows on into the next."""

    page: int
    texts: list[str] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)
    page_turns: list[tuple[int, int]] = field(default_factory=list)
    text_boxes: list[Element] = field(default_factory=list)
    length: int = 0


def read_word(raw: bytes, name: str) -> Reading:
    return Body(Package(raw, name)).reading


class Body:
    def __init__(self, package: Package) -> None:
        self._styles = Styles(package)
        self._numbering = Numbering(package, self._styles)
        self._blocks: list[Block] = []
        self._pieces: list[list[Piece]] = []
        self._notices: dict[str, None] = {}
        self._references: list[tuple[str, str | None, int]] = []
        self._in_field_code: list[bool] = []
        self._rows = 0
        self._page = 1
        self._page_is_blank = True
        root = package.xml(package.main)
        self._read_story(root)
        self._read_notes(package)
        if next(root.iter("{*}lastRenderedPageBreak"), None) is None:
            # Only Word's record of its last layout says where the pages end.
            for block in self._blocks:
                block.page, block.page_turns = None, []
        self.reading = Reading(lay_out(self._blocks), self._blocks, list(self._notices))

    def pieces(self) -> list[Piece]:
        """In order, with offsets in the document's text."""
        return [
            Piece(block.start + piece.start, piece.length, piece.element)
            for block, pieces in zip(self._blocks, self._pieces, strict=True)
            for piece in pieces
        ]

    def _read_story(self, story: Element, kind: ParagraphKind = "text") -> None:
        if next(story.iter(*_TRACKED), None) is not None:
            self._notices["has tracked changes, and was read with all of them accepted."] = None
        self._read_container(story, kind, None)

    def _read_notes(self, package: Package) -> None:
        for name, counting in (("footnote", "decimal"), ("endnote", "lowerRoman")):
            notes = {attribute(note, "id"): note for note in package.children_of(f"{name}s", name)}
            references = [reference for reference in self._references if reference[0] == f"{name}Reference"]
            for position, (_, identifier, page) in enumerate(references, start=1):
                first, self._page = len(self._blocks), page
                if identifier in notes:
                    self._read_story(notes.pop(identifier), "footnote")
                if len(self._blocks) > first and not self._blocks[first].number:
                    self._put_number(first, f"[{format_number(position, counting)}]", None)

    def _read_container(self, container: Element, kind: ParagraphKind, cell: tuple[int, int] | None) -> None:
        draft = _Draft(self._page)
        for element in _inside(container, ("p", "tbl", "altChunk")):
            if tag(element) == "p":
                self._read_runs(element, draft)
                properties = child(element, "pPr")
                if any(child(properties, "rPr", change) is not None for change in ("del", "moveFrom")):
                    continue
                if draft.length or not is_on(child(properties, "rPr", "vanish")):
                    self._finish(draft, properties, kind, cell)
                section = child(properties, "sectPr")
                if section is not None and _next_section_turns_page(element):
                    self._turn_page(draft)
            else:
                self._finish(draft, None, kind, cell)
                if tag(element) == "tbl":
                    self._read_table(element, kind)
                else:
                    self._notices["embeds another file, which was not read. Save it again in Word."] = None
            draft = _Draft(self._page)
        self._finish(draft, None, kind, cell)

    def _read_table(self, table: Element, kind: ParagraphKind) -> None:
        for row in _inside(table, ("tr",)):
            if child(row, "trPr", "del") is not None:
                continue
            self._rows += 1
            number, first_page, last_page, blank = self._rows, self._page, self._page, self._page_is_blank
            first_block = len(self._blocks)
            for column, cell in enumerate(_inside(row, ("tc",))):
                # Each cell of a row that straddles two pages records the same break.
                self._page, self._page_is_blank = first_page, blank
                if child(cell, "tcPr", "cellDel") is None:
                    self._read_container(cell, "cell" if kind == "text" else kind, (number, column))
                last_page = max(last_page, self._page)
            # And so does the row after it.
            self._page = last_page
            self._page_is_blank = any(block.page != last_page for block in self._blocks[first_block:])

    def _read_runs(self, paragraph: Element, draft: _Draft) -> None:
        for run in _inside(paragraph, ("r",)):
            properties = child(run, "rPr")
            left_out = None
            if is_on(child(properties, "vanish")):
                left_out = "hidden"
            elif is_on(child(properties, "strike")) or is_on(child(properties, "dstrike")):
                left_out = "struck-out"
            for element in run:
                text = self._text_of(element, draft)
                if not text or any(self._in_field_code):
                    continue
                if left_out:
                    if text.strip():
                        self._notices[f"has {left_out} text, which was left out."] = None
                    continue
                draft.texts.append(text)
                draft.pieces.append(Piece(draft.length, len(text), element))
                draft.length += len(text)
                self._page_is_blank &= text.isspace()

    def _text_of(self, element: Element, draft: _Draft) -> str:
        name = tag(element)
        if name == "t":
            return (element.text or "").replace("\n", " ")
        if name == "lastRenderedPageBreak" or (name == "br" and attribute(element, "type") == "page"):
            self._turn_page(draft)
        elif name == "fldChar":
            stage = attribute(element, "fldCharType")
            del self._in_field_code[len(self._in_field_code) - (stage != "begin") :]
            if stage != "end":
                self._in_field_code.append(stage == "begin")
        elif name in ("footnoteReference", "endnoteReference"):
            self._references.append((name, attribute(element, "id"), self._page))
        elif name == "sym":
            return _TICK_BOXES.get((attribute(element, "char") or "").upper(), " ")
        elif name in ("drawing", "pict", "AlternateContent"):
            boxes = list(_inside(element, ("txbxContent",)))
            draft.text_boxes += boxes
            heights = (extent.get("cy", "") for extent in element.iter("{*}extent"))
            if not boxes and any(
                height.isdecimal() and float(height) > _PAGE_SIZED_EMU for height in heights
            ):
                self._notices["has a page-sized picture. Any text in it was not read."] = None
        elif name == "ruby":
            return "".join(text.text or "" for text in _inside(element, ("t",)))
        return _CHARACTERS.get(name, "")

    def _turn_page(self, draft: _Draft) -> None:
        """Word records a break of its own after some forced ones: the two are one."""
        if not self._page_is_blank:
            self._page += 1
            self._page_is_blank = True
            draft.page_turns.append((draft.length, self._page))

    def _finish(
        self, draft: _Draft, properties: Element | None, kind: ParagraphKind, cell: tuple[int, int] | None
    ) -> None:
        text = "".join(draft.texts)
        holds_only_a_break = not text and child(properties, "sectPr") is not None
        number, level = "", None
        if (text or properties is not None) and not holds_only_a_break:
            number, level = self._numbering.next_number(properties)
        if kind == "text" and self._styles.is_heading(attribute(child(properties, "pStyle"))):
            kind = "heading"
        first = len(self._blocks)
        whole = Block(text, page=draft.page, page_turns=draft.page_turns)
        starts = [piece.start for piece in draft.pieces]
        for start, end in _parts(text):
            turns = [(offset - start, page) for offset, page in draft.page_turns if start < offset < end]
            words = text[start:end].replace("\n", " ")
            self._blocks.append(
                Block(words, kind=kind, page=whole.page_at(start), page_turns=turns, cell=cell)
            )
            inside = draft.pieces[bisect_right(starts, start) - 1 : bisect_right(starts, end - 1)]
            self._pieces.append([Piece(piece.start - start, piece.length, piece.element) for piece in inside])
        if number and len(self._blocks) > first:
            self._put_number(first, number, level)
        elif number and number != "•":
            self._blocks.append(Block(number, number, level, kind, draft.page, cell=cell))
            self._pieces.append([])
        for box in draft.text_boxes:
            self._read_container(box, "text", None)

    def _put_number(self, index: int, number: str, level: int | None) -> None:
        block, shift = self._blocks[index], len(number) + 1
        block.text, block.number, block.level = f"{number} {block.text}", number, level
        block.page_turns = [(offset + shift, page) for offset, page in block.page_turns]
        self._pieces[index] = [Piece(p.start + shift, p.length, p.element) for p in self._pieces[index]]


def _inside(element: Element, names: tuple[str, ...]) -> Iterator[Element]:
    """The nearest descendants with these names, through content controls, links and insertions."""
    for inner in element:
        name = tag(inner)
        if name in names:
            yield inner
        elif name not in _NOT_SHOWN:
            yield from _inside(inner, names)


def _parts(text: str) -> list[tuple[int, int]]:
    """People type line breaks both inside a sentence and in place of a new paragraph."""
    spans: list[tuple[int, int]] = []
    before = ""
    for line in re.finditer(r"\S(?:.*\S)?", text):
        start = spans.pop()[0] if before and runs_on(before, line[0]) else line.start()
        spans.append((start, line.end()))
        before = line[0]
    return spans


def _next_section_turns_page(paragraph: Element) -> bool:
    """How a section begins is stated in its own properties, which stand at its end."""
    for later in paragraph.itersiblings():
        section = later if tag(later) == "sectPr" else child(later, "pPr", "sectPr")
        if section is not None:
            return attribute(child(section, "type")) not in ("continuous", "nextColumn")
    return False
