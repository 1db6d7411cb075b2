"""HTML, and Markdown by way of HTML. Nothing that a page links to is fetched."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from selectolax.lexbor import LexborHTMLParser, LexborNode

from lexsmith.core.document import ParagraphKind
from lexsmith.documents.blocks import Reading, lay_out
from lexsmith.documents.furniture import find_furniture, without
from lexsmith.documents.lines import Joiner, Line, paragraphs
from lexsmith.documents.markers import marker_at
from lexsmith.documents.numerals import format_number
from lexsmith.documents.plain_text import text_lines

_UNSEEN = frozenset({"head", "title", "script", "style", "template", "svg", "select", "nav", "rt", "iframe"})
_STRUCK_OUT = frozenset({"del", "s", "strike"})
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_BLOCKS = _HEADINGS | {
    "address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "div", "dl", "dt",
    "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "li", "main", "ol", "p", "pre",
    "section", "summary", "table", "td", "th", "tr", "ul",
}  # fmt: skip
_LIST_FORMATS = {
    "a": "lowerLetter", "lower-alpha": "lowerLetter", "lower-latin": "lowerLetter",
    "A": "upperLetter", "upper-alpha": "upperLetter", "upper-latin": "upperLetter",
    "i": "lowerRoman", "lower-roman": "lowerRoman", "I": "upperRoman", "upper-roman": "upperRoman",
    "none": "none",
}  # fmt: skip
_PAGE_BREAK = re.compile(r"break-(before|after):(?:always|page)")


@dataclass(eq=False)
class _Run(Line):
    """The text between two block tags or line breaks."""

    number: str = ""
    level: int | None = None
    kind: ParagraphKind = "text"
    cell: tuple[int, int] | None = None


@dataclass
class _List:
    format: str
    next_value: int


def read_markdown(text: str) -> Reading:
    from markdown_it import MarkdownIt

    # Lawyers wrap lines, but also put "(a)" on a line of its own and write "<Customer name>".
    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).disable("code")
    text = re.sub(r"\A---\n(?:[\w-]+:.*\n|[ -].*\n){1,50}?---\n", "", text)
    text = re.sub(r"(?m)^\[\^(\w{1,20})\]:", r"\\[\1\\]", text)
    return read_html(parser.render(text), wrapped=True)


def read_html(html: str, wrapped: bool = False) -> Reading:
    """With `wrapped`, a line break is more likely the margin than the end of a paragraph."""
    walk = _Walk(wrapped)
    for node, entering in _events(LexborHTMLParser(html).root):
        walk.visit(node, entering)
    walk.end_run()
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
    notices = ["has struck-out text, which was left out."] if walk.has_struck_out_text else []
    return Reading(lay_out(blocks), blocks, notices)


def _events(root: LexborNode | None) -> Iterator[tuple[LexborNode, bool]]:
    """Each node on entering and on leaving. Not recursive: unclosed tags nest thousands deep."""
    stack = [(root, True)] if root is not None else []
    while stack:
        node, entering = stack.pop()
        yield node, entering
        if entering and node.is_element_node:
            stack.append((node, False))
            stack += [(inner, True) for inner in reversed(list(node.iter(include_text=True)))]


class _Walk:
    def __init__(self, wrapped: bool) -> None:
        self.runs: list[_Run] = []
        self.page = 1
        self.has_struck_out_text = False
        self._wrapped = wrapped
        self._texts: list[str] = []
        self._next = _Run("", spaced=True)
        self._hidden_depth = 0
        self._is_struck_out = False
        self._headings = 0
        self._preformatted = 0
        self._lists: list[_List] = []
        self._rows: list[list[int]] = []
        self._row_count = 0

    def visit(self, node: LexborNode, entering: bool) -> None:
        if node.is_text_node:
            text = node.text_content or ""
            if not self._hidden_depth:
                self._texts.append(text)
            elif self._is_struck_out and text.strip():
                self.has_struck_out_text = True
            return
        if not node.is_element_node:
            return
        step = 1 if entering else -1
        if self._hidden_depth:
            self._hidden_depth += step
            return
        name, attributes = node.tag or "", node.attributes
        style = (attributes.get("style") or "").lower().replace(" ", "")
        self._is_struck_out = name in _STRUCK_OUT or "line-through" in style
        if self._is_struck_out or name in _UNSEEN or "hidden" in attributes or "display:none" in style:
            self._hidden_depth = 1
            return
        if name == "br" and entering:
            self._break_line()
        elif name in _BLOCKS or "display:block" in style:
            self.end_run()
            self._next.spaced = True
            self._next.fixed |= name in _HEADINGS or name in ("li", "ol", "ul")
            self._headings += step * (name in _HEADINGS)
            self._preformatted += step * (name == "pre")
            self._count(name, attributes, style, entering)
        elif "display:inline-block" in style or (
            entering and re.search(r"(?:padding|margin)-left:[1-9]", style)
        ):
            self._texts.append(" ")
        if (page_break := _PAGE_BREAK.search(style)) and entering == (page_break[1] == "before"):
            self.end_run()
            if self.runs and not self._next.turned:
                self.page += 1
                self._next.turned = True

    def _break_line(self) -> None:
        if self._preformatted:
            self._texts.append("\n")
            return
        was_empty = not self.end_run()
        self._next.spaced |= was_empty
        if self._wrapped and not was_empty:
            self.runs[-1].full = len(self.runs[-1].text) > 50

    def _count(self, name: str, attributes: dict[str, str | None], style: str, entering: bool) -> None:
        """Keep track of list items and table cells."""
        if name in ("ol", "ul") and entering:
            declared = re.search(r"list-style(?:-type)?:([a-z-]+)", style)
            kind = _LIST_FORMATS.get(declared[1] if declared else attributes.get("type") or "", "decimal")
            self._lists.append(
                _List(
                    kind if name == "ol" or kind == "none" else "bullet", _value(attributes.get("start"), 1)
                )
            )
        elif name in ("ol", "ul"):
            self._lists.pop()
        elif name == "li" and entering and self._lists:
            current = self._lists[-1]
            value = _value(attributes.get("value"), current.next_value)
            current.next_value = value + 1
            shown = format_number(value, current.format)
            self._next.number = "•" if current.format == "bullet" else shown and f"{shown}."
            self._next.level = len(self._lists) - 1
        elif name == "li":
            self._next.number = ""
        elif name == "tr" and entering:
            self._row_count += 1
            self._rows.append([self._row_count, -1])
        elif name == "tr":
            self._rows.pop()
        elif name in ("td", "th") and entering and self._rows:
            self._rows[-1][1] += 1

    def end_run(self) -> bool:
        """Returns whether there was any text."""
        text = "".join(self._texts).replace("\u200b", "")
        self._texts = []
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
