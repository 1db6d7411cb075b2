"""The text of a DOCX file as Word shows it with all changes accepted: its body, margins and notes."""

from dataclasses import dataclass

from lexsmith.core.document import ParagraphKind
from lexsmith.documents.blocks import Reading, lay_out
from lexsmith.documents.word.attachments import Attachments
from lexsmith.documents.word.controls import displayed_values
from lexsmith.documents.word.numbering import Numbering
from lexsmith.documents.word.package import Element, Package, attribute, child, inside, tag
from lexsmith.documents.word.paragraphs import WordBlock, blocks_of, stating_terms
from lexsmith.documents.word.runs import Draft, RunReader
from lexsmith.documents.word.sections import Sections, next_section_turns_page
from lexsmith.documents.word.shading import Shading
from lexsmith.documents.word.styles import Styles, TablePlace, table_places

_TRACKED = ("{*}ins", "{*}del", "{*}moveFrom", "{*}moveTo")


@dataclass(frozen=True)
class _Setting:
    """Where paragraphs stand."""

    kind: ParagraphKind = "text"
    cell: tuple[int, int] | None = None
    place: TablePlace | None = None


def read_word(raw: bytes, name: str) -> Reading:
    return Body(Package(raw, name)).reading


def _read_embedded(package: Package) -> Reading:
    return Body(package, is_embedded=True).reading


class Body:
    def __init__(self, package: Package, is_embedded: bool = False) -> None:
        self.blocks: list[WordBlock] = []
        self._package = package
        self._styles = Styles(package)
        self._numbering = Numbering(package, self._styles)
        shading = Shading(package, self._styles)
        self._runs = RunReader(self._styles, shading, self._numbering, displayed_values(package))
        self._attachments = Attachments(package, None if is_embedded else _read_embedded)
        self._sections = Sections(package)
        self._rows = 0
        self._callers: list[int] = []
        """For each call to a note, the index of its block."""
        root = package.xml(package.main)
        self._read_story(root)
        self._sections.add(child(root, "body", "sectPr"))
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
        for part in dict.fromkeys(self._sections.margins_in_use(name)):
            self._read_story(self._package.xml(part))
        self._runs.results.in_margin = False
        terms = {block.text: block for block in stating_terms(self.blocks[first:])}
        self.blocks[first:] = [WordBlock(name.title(), kind="heading"), *terms.values()] if terms else []
        for block in self.blocks[first:]:
            block.page, block.page_turns = None, []

    def _read_notes(self, name: str) -> None:
        notes = {attribute(note, "id"): note for note in self._package.children_of(f"{name}s", name)}
        callers = dict(zip(map(id, self._runs.calls), self._callers, strict=False))
        for call, mark in self._sections.note_marks(call for call in self._runs.calls if call.kind == name):
            first, self._runs.page = len(self.blocks), call.page
            if call.is_shown and call.identifier in notes:
                self._read_story(notes.pop(call.identifier), "footnote")
            if len(self.blocks) > first and not (block := self.blocks[first]).number:
                if call.mark and block.text.startswith(mark) and (words := block.text[len(mark) :].lstrip()):
                    self.blocks[first] = block.part(len(block.text) - len(words), len(block.text))
                self.blocks[first].put_number(f"[{mark}]", None)
            if (caller := callers.get(id(call), first)) < first:
                for block in self.blocks[first:]:
                    block.called_from = self.blocks[caller]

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
        self._callers += [len(self.blocks)] * (len(self._runs.calls) - len(self._callers))
        if mark.hidden and draft.length > length:
            number, level = self._numbering.next_number(properties)
        if not draft.number and (draft.length or not mark.struck):
            draft.number, draft.level = number, level
        is_initial_letter = attribute(child(properties, "framePr"), "dropCap") in ("drop", "margin")
        if (mark.hidden or is_initial_letter) and section is None:
            return False
        self._finish(draft, style, setting)
        if section is not None:
            self._sections.add(section)
            self._runs.section += 1
            if next_section_turns_page(paragraph):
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
        if draft.pieces or draft.number:
            is_heading = setting.kind == "text" and self._styles.is_heading(style)
            kind = "heading" if is_heading else setting.kind
            self.blocks += blocks_of(draft, kind, setting.cell, self._runs.results.in_margin)
        for element in draft.objects:
            self._read_object(element, setting)

    def _read_object(self, element: Element, setting: _Setting) -> None:
        where = f'after "{self.blocks[-1].text[-40:].strip()}"' if self.blocks else "at the start"
        # A letterhead is a picture or an embedded object, often as large as the page.
        is_letterhead = self._runs.results.in_margin and tag(element) != "altChunk"
        rows = self._rows
        for block in () if is_letterhead else self._attachments.blocks(element, where):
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
