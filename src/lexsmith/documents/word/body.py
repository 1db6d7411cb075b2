"""The text of a DOCX file as Word shows it with all changes accepted: its body, margins and notes."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from lexsmith.core.document import ParagraphKind
from lexsmith.documents.blocks import Block, Reading, lay_out
from lexsmith.documents.headings import states_terms
from lexsmith.documents.lines import runs_on
from lexsmith.documents.numerals import format_number
from lexsmith.documents.word.attachments import Attachments
from lexsmith.documents.word.fields import PAGE_NUMBER
from lexsmith.documents.word.numbering import Numbering
from lexsmith.documents.word.package import Element, Package, attribute, child, inside, integer, is_on, tag
from lexsmith.documents.word.runs import Draft, NoteCall, Piece, RunReader
from lexsmith.documents.word.styles import Styles, TablePlace, table_places

_TRACKED = ("{*}ins", "{*}del", "{*}moveFrom", "{*}moveTo")
_PAGE_LABEL = re.compile(
    rf"(?:[|–—-] ?)?(?:(?:\bpage|\bpg?\.|第) ?{PAGE_NUMBER}|\bpage \d+(?= of )|{PAGE_NUMBER})"
    rf"(?: ?(?:of|/|[页頁][，, ]*共) ?(?:{PAGE_NUMBER}|\d+))?(?: ?[页頁|–—-])?",
    re.IGNORECASE,
)


@dataclass
class WordBlock(Block):
    pieces: list[Piece] = field(default_factory=list)
    """Their offsets count from the end of the block's number, and the space after it."""

    def placed_pieces(self) -> list[Piece]:
        """With offsets in the document's text."""
        shift = self.start + len(self.text) - self.pieces[-1].end if self.pieces else 0
        return [replace(piece, start=piece.start + shift) for piece in self.pieces]


@dataclass(frozen=True)
class _Setting:
    """Where paragraphs stand."""

    kind: ParagraphKind = "text"
    cell: tuple[int, int] | None = None
    place: TablePlace | None = None


def read_word(raw: bytes, name: str) -> Reading:
    return Body(Package(raw, name)).reading


def _read_embedded(raw: bytes, name: str) -> Reading:
    return Body(Package(raw, name), is_embedded=True).reading


class Body:
    def __init__(self, package: Package, is_embedded: bool = False) -> None:
        self.blocks: list[WordBlock] = []
        self._package = package
        self._styles = Styles(package)
        self._numbering = Numbering(package, self._styles)
        self._runs = RunReader(self._styles, self._numbering)
        self._attachments = Attachments(package, None if is_embedded else _read_embedded)
        self._sections: list[Element | None] = []
        self._rows = 0
        root = package.xml(package.main)
        self._read_story(root)
        self._sections.append(child(root, "body", "sectPr"))
        for name in ("header", "footer"):
            self._read_margin(name)
        for name in ("footnote", "endnote"):
            self._read_notes(name)
        if next(root.iter("{*}lastRenderedPageBreak"), None) is None:
            # Only Word's record of its last layout says where the pages end.
            for block in self.blocks:
                block.page, block.page_turns = None, []
        notices = list(self._runs.notices | self._attachments.notices)
        self.reading = Reading(lay_out(self.blocks), self.blocks, notices, list(self._attachments.unread))

    def _read_story(self, story: Element, kind: ParagraphKind = "text") -> None:
        if next(story.iter(*_TRACKED), None) is not None:
            self._runs.notices["has tracked changes, and was read with all of them accepted."] = None
        outer, self._runs.open_fields = self._runs.open_fields, []
        self._read_container(story, _Setting(kind))
        self._runs.open_fields = outer

    def _read_margin(self, name: str) -> None:
        """Terms in the headers or the footers, each once, under a heading that says where they stand."""
        first = len(self.blocks)
        self._runs.results.in_margin = True
        for part in dict.fromkeys(self._margins_in_use(name)):
            self._read_story(self._package.xml(part))
        self._runs.results.in_margin = False
        terms = {block.text: block for block in _stating_terms(self.blocks[first:])}
        self.blocks[first:] = [WordBlock(name.title(), kind="heading"), *terms.values()] if terms else []
        for block in self.blocks[first:]:
            block.page, block.page_turns = None, []

    def _margins_in_use(self, name: str) -> Iterator[str]:
        """Files keep headers for first and even pages long after these have been switched off."""
        has_even_pages = is_on(next(self._package.children_of("settings", "evenAndOddHeaders"), None))
        parts: dict[str, str | None] = {}
        for section in self._sections:
            for reference in () if section is None else section.iterchildren(f"{{*}}{name}Reference"):
                parts[attribute(reference, "type") or "default"] = self._package.linked(reference)
            in_use = {"first": is_on(child(section, "titlePg")), "default": True, "even": has_even_pages}
            yield from (part for pages, is_used in in_use.items() if is_used and (part := parts.get(pages)))

    def _read_notes(self, name: str) -> None:
        notes = {attribute(note, "id"): note for note in self._package.children_of(f"{name}s", name)}
        for call, mark in self._note_marks([call for call in self._runs.calls if call.kind == name]):
            first, self._runs.page = len(self.blocks), call.page
            if call.is_shown and call.identifier in notes:
                self._read_story(notes.pop(call.identifier), "footnote")
            if len(self.blocks) > first and not (block := self.blocks[first]).number:
                if call.mark and block.text.startswith(mark) and block.text != mark:
                    self.blocks[first] = block = _part_of(
                        block, len(block.text) - len(block.text[len(mark) :].lstrip())
                    )
                _put_number(block, f"[{mark}]", None)

    def _note_marks(self, calls: list[NoteCall]) -> Iterator[tuple[NoteCall, str]]:
        count, last = 0, None
        for call in calls:
            if call.mark is not None:
                yield call, call.mark or "*"
                continue
            section = self._sections[min(call.section, len(self._sections) - 1)]
            rules = child(section, f"{call.kind}Pr")
            if rules is None:
                rules = next(self._package.children_of("settings", f"{call.kind}Pr"), None)
            restart = attribute(child(rules, "numRestart"))
            is_first = last is None or (restart == "eachSect" and call.section != last.section)
            if is_first or (last and restart == "eachPage" and call.page != last.page):
                count = (integer(child(rules, "numStart")) or 1) - 1
            count, last = count + 1, call
            default = "decimal" if call.kind == "footnote" else "lowerRoman"
            yield call, format_number(count, attribute(child(rules, "numFmt")) or default)

    def _read_container(self, container: Element, setting: _Setting) -> None:
        draft = Draft(self._runs.page)
        for element in inside(container, ("p", "tbl", "altChunk")):
            if tag(element) == "p":
                if not self._read_paragraph(element, draft, setting):
                    continue
            else:
                self._finish(draft, None, setting)
                if tag(element) == "tbl":
                    self._read_table(element, setting.kind)
                else:
                    self._read_object(element, setting)
            draft = Draft(self._runs.page)
        self._finish(draft, None, setting)

    def _read_paragraph(self, paragraph: Element, draft: Draft, setting: _Setting) -> bool:
        """Returns whether its mark ends it."""
        properties = child(paragraph, "pPr")
        if mark_is_deleted(paragraph):
            self._runs.read(paragraph, draft, setting.place)
            return False
        style, section = attribute(child(properties, "pStyle")), child(properties, "sectPr")
        mark = self._styles.look(child(properties, "rPr"), style, setting.place)
        # The number is counted before the runs where it can be, since a LISTNUM field in them follows it.
        is_counted = not mark.hidden and (
            section is None or next(inside(paragraph, ("t",)), None) is not None
        )
        number, level = self._numbering.next_number(properties) if is_counted else ("", None)
        length = draft.length
        self._runs.read(paragraph, draft, setting.place)
        if mark.hidden and draft.length > length:
            number, level = self._numbering.next_number(properties)
        if not draft.number and (draft.length or not mark.struck):
            draft.number, draft.level = number, level
        if mark.hidden and section is None:
            return False
        self._finish(draft, style, setting)
        if section is not None:
            self._sections.append(section)
            self._runs.section += 1
            if _next_section_turns_page(paragraph):
                self._runs.turn_page(draft)
        return True

    def _read_table(self, table: Element, kind: ParagraphKind) -> None:
        runs = self._runs
        rows = [
            list(inside(row, ("tc",))) for row in inside(table, ("tr",)) if child(row, "trPr", "del") is None
        ]
        for cells, places in zip(rows, table_places(table, list(map(len, rows))), strict=True):
            self._rows += 1
            number, first_page, last_page, blank = self._rows, runs.page, runs.page, runs.page_is_blank
            first_block = len(self.blocks)
            for column, (cell, place) in enumerate(zip(cells, places, strict=True)):
                # Each cell of a row that straddles two pages records the same break.
                runs.page, runs.page_is_blank = first_page, blank
                if child(cell, "tcPr", "cellDel") is None:
                    self._read_container(
                        cell, _Setting("cell" if kind == "text" else kind, (number, column), place)
                    )
                last_page = max(last_page, runs.page)
            # And so does the row after it.
            runs.page = last_page
            runs.page_is_blank = any(block.page != last_page for block in self.blocks[first_block:])

    def _finish(self, draft: Draft, style: str | None, setting: _Setting) -> None:
        text = "".join(piece.text for piece in draft.pieces)
        if self._runs.results.in_margin:
            text = _PAGE_LABEL.sub(lambda label: "\n" * len(label[0]), text)
        kind = (
            "heading" if setting.kind == "text" and text and self._styles.is_heading(style) else setting.kind
        )
        whole = WordBlock(
            text, "", None, kind, draft.page, draft.page_turns, setting.cell, pieces=draft.pieces
        )
        parts = [_part_of(whole, start, end) for start, end in _parts(text)]
        if draft.number and parts:
            _put_number(parts[0], draft.number, draft.level)
        elif draft.number and draft.number != "•":
            kind = "heading" if kind == "text" and self._styles.is_heading(style) else kind
            parts.append(
                WordBlock(draft.number, draft.number, draft.level, kind, draft.page, cell=setting.cell)
            )
        self.blocks += parts
        for element in draft.objects:
            self._read_object(element, setting)

    def _read_object(self, element: Element, setting: _Setting) -> None:
        where = f'after "{self.blocks[-1].text[-40:].strip()}"' if self.blocks else "at the start"
        if self._runs.results.in_margin:
            # Letterheads are pictures and embedded objects, as large as the page.
            attached = (
                self._attachments.blocks(element, "in a header or footer")
                if tag(element) == "altChunk"
                else ()
            )
        else:
            self._attachments.check_picture(element, where)
            attached = self._attachments.blocks(element, where)
        rows = self._rows
        for block in attached:
            cell = (rows + block.cell[0], block.cell[1]) if block.cell else setting.cell
            self._rows = max(self._rows, cell[0] if cell else 0)
            self.blocks.append(
                WordBlock(block.text, block.number, block.level, block.kind, self._runs.page, cell=cell)
            )
        for box in inside(element, ("txbxContent",)):
            self._read_story(box)


def mark_is_deleted(paragraph: Element) -> bool:
    mark = child(paragraph, "pPr", "rPr")
    return mark is not None and any(tag(change) in ("del", "moveFrom") for change in mark)


def _part_of(block: WordBlock, start: int, end: int | None = None) -> WordBlock:
    end = len(block.text) if end is None else end
    text = block.text[start:end].replace("\n", " ")
    if text == block.text:
        return replace(block, page=block.page_at(0), page_turns=_turns_within(block, start, end))
    first, last = (bisect_right(block.pieces, at, key=lambda piece: piece.start) for at in (start, end - 1))
    pieces = []
    for piece in block.pieces[max(0, first - 1) : last]:
        cut = max(0, start - piece.start)
        shown = piece.text[cut : end - piece.start]
        pieces.append(
            Piece(piece.start + cut - start, shown, piece.element, piece.field, piece.skipped + cut)
        )
    return replace(
        block,
        text=text,
        page=block.page_at(start),
        page_turns=_turns_within(block, start, end),
        pieces=pieces,
    )


def _turns_within(block: Block, start: int, end: int) -> list[tuple[int, int]]:
    return [(offset - start, page) for offset, page in block.page_turns if start < offset < end]


def _put_number(block: Block, number: str, level: int | None) -> None:
    block.text, block.number, block.level = f"{number} {block.text}", number, level
    block.page_turns = [(offset + len(number) + 1, page) for offset, page in block.page_turns]


def _parts(text: str) -> list[tuple[int, int]]:
    """People type line breaks both inside a sentence and in place of a new paragraph."""
    spans: list[tuple[int, int]] = []
    before = ""
    for line in re.finditer(r"\S(?:.*\S)?", text):
        start = spans.pop()[0] if before and runs_on(before, line[0]) else line.start()
        spans.append((start, line.end()))
        before = line[0]
    return spans


def _stating_terms(blocks: list[WordBlock]) -> Iterator[WordBlock]:
    """All but running titles and legends. A table's row stands or falls as one."""
    before = ""
    for _, grouped in groupby(
        enumerate(blocks), key=lambda each: each[1].cell[0] if each[1].cell else -each[0]
    ):
        row = [block for _, block in grouped]
        if any(states_terms(block.text) for block in row) or (before and runs_on(before, row[0].text)):
            yield from row
            before = row[-1].text
        else:
            before = ""


def _next_section_turns_page(paragraph: Element) -> bool:
    """How a section begins is stated in its own properties, which stand at its end."""
    for later in paragraph.itersiblings():
        section = later if tag(later) == "sectPr" else child(later, "pPr", "sectPr")
        if section is not None:
            return attribute(child(section, "type")) not in ("continuous", "nextColumn")
    return False
