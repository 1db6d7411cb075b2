"""HTML, and Markdown by way of HTML. Nothing is fetched: only files in a page's own folder are opened."""

import re
from dataclasses import dataclass
from itertools import groupby, pairwise
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser, LexborNode

from lexsmith.core.document import ParagraphKind
from lexsmith.documents.blocks import Reading, lay_out
from lexsmith.documents.equations import joined, mathml_equation, raised
from lexsmith.documents.furniture import find_furniture, without
from lexsmith.documents.lines import Joiner, Line, paragraphs
from lexsmith.documents.markers import marker_at
from lexsmith.documents.pictures import pixel_size, unread_picture
from lexsmith.documents.plain_text import text_lines
from lexsmith.documents.symbols import as_shown
from lexsmith.documents.web.counters import LIST_ITEM, Counters
from lexsmith.documents.web.elements import (
    WHITE,
    Attributes,
    Look,
    control_text,
    is_embedded_document,
    is_folded,
    is_large_picture,
    is_removed,
    opened_by_controls,
)
from lexsmith.documents.web.linked_files import is_remote, linked_bytes
from lexsmith.documents.web.style_sheets import Style, StyleSheets, with_variables

_UNSEEN = frozenset({"head", "title", "script", "style", "template", "svg", "nav", "rt", "rp", "datalist"})
_WITHOUT_CONTENT = frozenset({"input", "select", "math", "img", "iframe", "frame", "embed"})
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_BLOCKS = _HEADINGS | {
    "address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "div", "dl", "dt",
    "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "li", "main", "ol", "p", "pre",
    "section", "summary", "table", "td", "th", "tr", "ul",
}  # fmt: skip
_NEAREST_ANCESTORS = 50
_BLOCK_DISPLAYS = ("block", "flex", "grid", "list-item", "table", "flow-root")


@dataclass(eq=False)
class _Run(Line):
    """The text between two block tags or line breaks."""

    number: str = ""
    level: int | None = None
    kind: ParagraphKind = "text"
    cell: tuple[int, int] | None = None


@dataclass
class _Open:
    """An element that the walk is inside."""

    node: LexborNode
    name: str
    style: Style
    look: Look
    is_block: bool = False
    is_numbered: bool = False


def read_markdown(text: str) -> Reading:
    from markdown_it import MarkdownIt

    # Lawyers wrap lines, but also put "(a)" on a line of its own and write "<Customer name>".
    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).disable("code")
    text = re.sub(r"\A---\n(?:[\w-]+:.*\n|[ -].*\n){1,50}?---\n", "", text)
    text = re.sub(r"(?m)^\[\^(\w{1,20})\]:", r"\\[\1\\]", text)
    return read_html(parser.render(text), wrapped=True)


def read_html(html: str, wrapped: bool = False, folder: Path | None = None) -> Reading:
    """With `wrapped`, a line break is more likely the margin than the end of a paragraph."""
    page = LexborHTMLParser(html)
    walk = _Walk(page, wrapped, folder)
    if page.root is not None:
        walk.read(page.root)
    runs = _merge_layout_tables(walk.runs)
    lines = without(runs, find_furniture(runs))
    joiner = Joiner(lines)
    blocks = []
    for paragraph in paragraphs(lines):
        block = joiner.block(paragraph)
        if isinstance(first := paragraph[0], _Run):
            block.number, block.level, block.kind, block.cell = (
                first.number,
                first.level,
                first.kind,
                first.cell,
            )
        if walk.page == 1:
            block.page = None
        blocks.append(block)
    return Reading(lay_out(blocks), blocks, list(walk.notices), list(walk.unread))


class _Walk:
    def __init__(self, page: LexborHTMLParser, wrapped: bool, folder: Path | None) -> None:
        self.runs: list[_Run] = []
        self.page = 1
        self.notices: dict[str, None] = {}
        self.unread: dict[str, None] = {}
        self._sheets = StyleSheets(page, folder)
        self._opened_by_controls = opened_by_controls(page)
        self._pixels: dict[str, tuple[int, int] | None] = {}
        self._wrapped = wrapped
        self._folder = folder
        self._texts: list[str] = []
        self._unseen: set[int] = set()
        """Which of the texts have the colour of their background."""
        self._has_backdrop = self._sheets.paints or page.css_first("img, svg, video, canvas") is not None
        is_styled = not (self._sheets.has_missing_sheet or self._sheets.is_too_large)
        self._paper = Look(background=WHITE if is_styled else None)
        self._next = _Run("", spaced=True)
        self._open: list[_Open] = []
        self._counters = Counters()
        self._headings = 0
        self._preformatted = 0
        self._lists = 0
        self._rows: list[list[int]] = []
        self._row_count = 0
        if self._sheets.is_too_large:
            self.unread["its style sheets were not read: too many rules. Print the page to PDF."] = None
        if self._sheets.has_missing_sheet:
            self.notices["was read without a style sheet that is not in its folder."] = None

    def read(self, root: LexborNode) -> None:
        """Not recursive: unclosed tags nest thousands deep."""
        node: LexborNode | None = root
        while node is not None or self._open:
            if node is None:
                node = self._leave().next
            elif node.is_element_node and self._enter(node):
                node = None if self._open[-1].name in _WITHOUT_CONTENT else node.first_child
            else:
                if node.is_text_node and self._open:
                    self._add(node.text_content or "", self._open[-1].look)
                node = node.next
        self.end_run()

    def _add(self, text: str, look: Look) -> None:
        if not text:
            return
        if not look.is_shown:
            if text.strip():
                self._note_left_out("struck-out" if look.struck else "hidden")
            elif not look.struck:
                self._texts.append(text)
            return
        # Where a `font` tag is left open, whole sentences fall into the font of a bullet.
        if look.font and 0 < len(sign := text.strip()) <= 3:
            text = text.replace(sign, as_shown(sign, look.font))
        if look.blends_in and text.strip():
            self._unseen.add(len(self._texts))
        self._texts.append(raised(self._last_text(), text) if look.raised else text)

    def _last_text(self) -> str:
        return self._texts[-1] if self._texts else ""

    def _note_left_out(self, kind: str) -> None:
        self.notices[f"has {kind} text, which was left out."] = None

    def _enter(self, node: LexborNode) -> bool:
        """Returns whether anything in it may be seen."""
        name = node.tag or ""
        if name in _UNSEEN:
            return False
        attributes = node.attributes
        style = with_variables(self._sheets.style(node, attributes.get("style")), self._ancestors)
        if is_removed(name, attributes, style) and not is_folded(name, attributes, self._opened_by_controls):
            if node.text().strip():
                self._note_left_out("hidden")
            return False
        parent = self._open[-1] if self._open else None
        look = (parent.look if parent else self._paper).within(name, attributes, style)
        display = style.get("display", "")
        is_block = display.startswith(_BLOCK_DISPLAYS) or (name in _BLOCKS and display != "inline")
        element = _Open(node, name, style, look, is_block)
        if name == "br":
            self._break_line()
        elif (
            display.startswith("inline-")
            or (parent and parent.style.get("display") in ("flex", "grid"))
            or any(re.match("[1-9]", style.get(side, "")) for side in ("padding-left", "margin-left"))
        ):
            self._texts.append(" ")
        self._cross_edge(element, 1)
        self._open.append(element)
        self._number(element, attributes)
        if name in _WITHOUT_CONTENT or name == "object":
            self._replace(element, attributes)
        return True

    def _ancestors(self) -> list[Style]:
        """The nearest ones, and `body` and `html`, where most variables are set."""
        return [each.style for each in reversed(self._open[:2] + self._open[-_NEAREST_ANCESTORS:])]

    def _leave(self) -> LexborNode:
        element = self._open[-1]
        self._add(self._generated(element, "after"), element.look)
        self._counters.leave(len(self._open))
        self._open.pop()
        if element.style.get("display", "").startswith("inline-"):
            self._texts.append(" ")
        self._cross_edge(element, -1)
        if element.is_numbered:
            self._next.number = ""
        return element.node

    def _cross_edge(self, element: _Open, step: int) -> None:
        """`step` is 1 on the way in and -1 on the way out."""
        name = element.name
        if element.is_block:
            self.end_run()
            self._next.spaced = True
            self._next.fixed |= name in _HEADINGS or name in ("li", "ol", "ul")
            self._headings += step * (name in _HEADINGS)
            self._preformatted += step * (name == "pre")
            self._lists += step * (name in ("ol", "ul"))
            if name == "tr" and step > 0:
                self._row_count += 1
                self._rows.append([self._row_count, -1])
            elif name == "tr":
                self._rows.pop()
            elif name in ("td", "th") and step > 0 and self._rows:
                self._rows[-1][1] += 1
        if element.style.get("break-before" if step > 0 else "break-after") in ("always", "page"):
            self.end_run()
            if self.runs and not self._next.turned:
                self.page += 1
                self._next.turned = True

    def _number(self, element: _Open, attributes: Attributes) -> None:
        """Count the element, and take in its list marker and what its style sheet puts before it."""
        style, implied = element.style, {}
        is_item = style.get("display", LIST_ITEM if element.name == "li" else "") == LIST_ITEM
        if element.name in ("ol", "ul"):
            implied["counter-reset"] = f"{LIST_ITEM} {_value(attributes.get('start'), 1) - 1}"
        elif is_item:
            implied["counter-increment"] = LIST_ITEM
            if (value := _value(attributes.get("value"), -1)) >= 0:
                implied["counter-set"] = f"{LIST_ITEM} {value}"
        if implied or not style.keys().isdisjoint(("counter-reset", "counter-increment", "counter-set")):
            self._counters.apply(style, len(self._open), implied)
        number = ""
        if is_item and (self._lists or element.name != "li"):
            number = self._generated(element, "marker") or self._counters.marker(element.look.list_format)
        before = self._generated(element, "before")
        if before and element.is_block and not number:
            typed = marker_at(f"{before.strip()} Words")
            if typed and typed.end >= len(before.strip()):
                number, before = "•" if typed.rank == "bullet" else before, ""
        if number.strip():
            element.is_numbered = True
            self._next.number, self._next.level = number.strip(), self._lists - 1 if self._lists else None
        self._add(before, element.look)

    def _generated(self, element: _Open, pseudo_element: str) -> str:
        style = self._sheets.style(element.node, pseudo_element=pseudo_element)
        if "content" not in style or is_removed("span", {}, style := with_variables(style, self._ancestors)):
            return ""
        self._counters.apply(style, len(self._open) + 1)
        text = self._counters.content(style["content"], element.node.attributes)
        is_set_apart = "counter" in style["content"] or "display" in style
        return text + " " * is_set_apart if Look().within("span", {}, style).is_shown else ""

    def _replace(self, element: _Open, attributes: Attributes) -> None:
        """An element that shows something other than the text in it."""
        if element.name in ("input", "select"):
            self._add(control_text(element.node, attributes), element.look)
        elif element.name == "math":
            self._add(joined(self._last_text(), mathml_equation(element.node)), element.look)
        elif element.name == "img":
            self._check_picture(element, attributes)
        elif is_embedded_document(element.name, attributes, self._folder):
            problem = f"the embedded document {self._where()} was not read. Save it as a file of its own."
            self.unread[problem] = None

    def _check_picture(self, element: _Open, attributes: Attributes) -> None:
        address = attributes.get("src") or ""
        if address not in self._pixels:
            picture = linked_bytes(address, self._folder)
            self._pixels[address] = pixel_size(picture) if picture else None
        if element.look.invisible or not is_large_picture(attributes, element.style, self._pixels[address]):
            return
        if self._pixels[address] or is_remote(address):
            self.unread[unread_picture(self._where())] = None
        else:
            # A browser shows nothing of these either.
            self.notices["links to large pictures that are not in its folder, so were not read."] = None

    def _where(self) -> str:
        return f'after "{self.runs[-1].text[-40:].strip()}"' if self.runs else "at the start"

    def _break_line(self) -> None:
        if self._preformatted:
            self._texts.append("\n")
            return
        was_empty = not self.end_run()
        self._next.spaced |= was_empty
        if self._wrapped and not was_empty:
            self.runs[-1].full = len(self.runs[-1].text) > 50

    def _seen_texts(self) -> list[str]:
        """A white line may stand on a picture, but not white words among others that can be seen."""
        if not self._unseen:
            return self._texts
        seen = [" " if index in self._unseen else text for index, text in enumerate(self._texts)]
        if self._has_backdrop and not "".join(seen).strip():
            return self._texts
        self._note_left_out("hidden")
        return seen

    def end_run(self) -> bool:
        """Returns whether there was any text."""
        text = "".join(self._seen_texts()).replace("\u200b", "")
        self._texts, self._unseen = [], set()
        if not text.strip():
            return False
        lines = text_lines(text) if self._preformatted else [Line(text)]
        for line in lines:
            run = self._next
            run.text = " ".join(line.text.split())
            typed = marker_at(run.text)
            if run.number == "•" and typed and typed.rank != "bullet" and (typed.shape or "." in typed.value):
                run.number = ""
            if run.number:
                run.text = f"{run.number} {run.text}"
            run.page, run.full = self.page, line.full
            run.spaced |= line.spaced
            run.turned |= line.turned
            run.kind = "heading" if self._headings else "text"
            run.cell = (self._rows[-1][0], self._rows[-1][1]) if self._rows else None
            self.runs.append(run)
            self._next = _Run("")
        return True


def _value(attribute: str | None, default: int) -> int:
    return int(attribute) if attribute and re.fullmatch(r"\d{1,9}", attribute) else default


def _merge_layout_tables(runs: list[_Run]) -> list[_Run]:
    """Filings indent a clause by putting its number in one cell and its words in the next."""
    merged: list[_Run] = []
    for row, grouped in groupby(runs, key=lambda run: run.cell and run.cell[0]):
        cells = list(grouped)
        if row is not None:
            columns = sorted({run.cell[1] for run in cells if run.cell})
            first = cells[0]
            marker = marker_at(first.text)
            is_number = (marker and marker.end == len(first.text)) or (
                len(first.text) == 1 and not first.text.isalnum()
            )
            if len(columns) == 2 and is_number and cells[1].cell != first.cell and len(cells[1].text) > 4:
                first.text = f"{first.text if marker else '•'} {cells.pop(1).text}"
                columns.pop()
            for run in cells:
                if len(columns) == 1:
                    run.cell = None
                elif run.cell:
                    run.cell, run.kind = (row, columns.index(run.cell[1])), "cell"
        merged += cells
    for before, run in pairwise(merged):
        run.fixed |= run.cell != before.cell
    return merged
