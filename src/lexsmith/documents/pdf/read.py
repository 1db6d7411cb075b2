"""From the pages of a PDF file or a picture to paragraphs."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from lexsmith.core.errors import InputError, require_extra
from lexsmith.documents.blocks import ERASED, Block, Reading, lay_out
from lexsmith.documents.furniture import find_furniture, line_numbers, without
from lexsmith.documents.headings import is_title, states_terms
from lexsmith.documents.lines import Joiner, Line, paragraphs, runs_on
from lexsmith.documents.markers import marker_at
from lexsmith.documents.pdf.order import in_reading_order
from lexsmith.documents.pdf.page import Page, Piece
from lexsmith.documents.pdf.pages import pages_of_pdf
from lexsmith.documents.pdf.rows import Row, rows_of
from lexsmith.documents.pdf.scans import can_recognise, pages_of_picture

_MARGIN = 0.1
"""Of the page's height, at its head and at its foot."""
_MOST_LINES_IN_A_MARGIN = 4
_APART = 1.7
"""Line heights between a header or footer and the body."""
_STRUCK_BEFORE_A_STOP = re.compile(f"[ {ERASED}]*{ERASED}(?=[.,;:)])|(?<=\\(){ERASED}[ {ERASED}]*")
_FIELD = re.compile(r"[A-Z][\w -]{1,30}: \S")
# Word prints its tracked changes and comments in balloons beside the text.
_BALLOON = re.compile(
    r"(?:Deleted|Formatted(?: Table)?|Moved (?:up|down) \[\d+\]|Comment(?:ed)? \[[^\]]{1,20}\]):"
    r"|Field Code Changed$|Formatted(?: Table)?$"
)


@dataclass(eq=False)
class _Printed(Line):
    piece: Piece = field(kw_only=True)
    is_inside: bool = False
    """Between the margins at the head and the foot of the page."""


def read_pdf(raw: bytes, name: str) -> Reading:
    pages, attached = pages_of_pdf(raw, name)
    unread = [f'the attached file "{each}" was not read. Save it and name it too.' for each in attached]
    return _reading(pages, name, unread)


def read_picture(raw: bytes, name: str) -> Reading:
    require_extra("ocr", ("rapidocr",), f"{name}: a picture. Reading it")
    return _reading(list(pages_of_picture(raw, name)), name, [])


def _reading(pages: Sequence[Page], name: str, unread: list[str]) -> Reading:
    def numbers(has: str) -> list[int]:
        return [number for number, page in enumerate(pages, start=1) if getattr(page, has)]

    unread_pages, ocr_pages = numbers("unread"), numbers("recognised")
    remedy = (
        "OCR could not make it out. Get a clearer copy."
        if can_recognise()
        else 'Run OCR on the file, or install it here: in the lexsmith checkout, run pip install ".[ocr]"'
    )
    if unread_pages and not any(
        page.pieces and (page.recognised or not page.unread or _is_full(page)) for page in pages
    ):
        raise InputError(f"{name}: scanned, with no usable text. {remedy}")
    if unread_pages:
        unread = [f"{_pages_were(unread_pages)} not read: scanned, in whole or in part. {remedy}", *unread]
    blocks = _blocks(pages)
    notices = {
        "has struck-out text, which was left out.": numbers("has_struck_text"),
        "has text that cannot be seen on the page, which was left out.": numbers("has_hidden_text"),
        f"{_pages_were(ocr_pages)} read by OCR, which can misread words and figures.": ocr_pages,
    }
    applying = [notice for notice, where in notices.items() if where]
    return Reading(lay_out(blocks), blocks, applying, unread, unread_pages, ocr_pages)


def _is_full(page: Page) -> bool:
    """It has more text than stamps would make."""
    return sum(len(piece.text) for piece in page.pieces) > 600


def _pages_were(pages: Sequence[int]) -> str:
    listed = ", ".join(map(str, pages[:20])) + (f" and {len(pages) - 20} more" if len(pages) > 20 else "")
    return f"pages {listed} were" if len(pages) > 1 else f"page {listed} was"


def _blocks(pages: Sequence[Page]) -> list[Block]:
    """The body, then the footnotes and whatever else would cut into a sentence that runs over the page."""
    rows = [rows_of(_body(page)) for page in pages]
    _drop_line_numbers([row for page in rows for row in page])
    printed = [
        _lines(list(filter(None, own)), page, number)
        for number, (page, own) in enumerate(zip(pages, rows, strict=True), start=1)
    ]
    furniture = _furniture(printed)
    heights = sorted(line.piece.height for page in printed for line in page if len(line.text) > 40)
    body_height = heights[len(heights) * 3 // 4] if heights else 0.0
    body: list[Line] = []
    notes: list[Line] = []
    for page in printed:
        lines = without(page, furniture)
        first_note = _first_footnote([line for line in page if line not in furniture], body_height)
        body += lines[:first_note]
        notes += lines[first_note:]
    joiner = Joiner(body + notes)
    grouped = paragraphs(body)
    blocks = [joiner.block(paragraph) for paragraph in grouped]
    _mark_rows(blocks, [[line.piece for line in each if isinstance(line, _Printed)] for each in grouped])
    for paragraph in paragraphs(notes):
        block = joiner.block(paragraph)
        block.kind = "footnote"
        if number := re.match(r"(\d{1,3}|\*)\.?\s*", block.text):
            block.number = f"[{number[1]}]"
            block.text = f"{block.number} {block.text[number.end() :]}".rstrip()
        blocks.append(block)
    return blocks + _asides(pages)


def _mark_rows(blocks: Sequence[Block], lines: Sequence[Sequence[Piece]]) -> None:
    """A title is the label of a table's row if what is read next stands beside it, and not below."""
    lefts = [min(piece.left for piece in own) for own in lines]
    rights = [max(piece.right for piece in own) for own in lines]
    row, column, edge = 0, 0, math.inf
    for at, block in enumerate(blocks):
        if (own_column := lines[at][0].column) is not None:
            row, edge = row + (own_column == 0), math.inf
            block.kind, block.cell = "cell", (row, own_column)
        elif lefts[at] > edge:
            column += lefts[at] > rights[at - 1]
            block.kind, block.cell = "cell", (row, column)
        elif not block.cell:
            edge = math.inf
            # A note may stand under the label, in its cell.
            for value in range(at + 1, min(at + 3, len(blocks))) if is_title(block.text, likely=True) else ():
                right = max(rights[at:value])
                is_level = blocks[value].page == block.page and _step(lines[at][-1], lines[value][0]) < 0.5
                if is_level and right < lefts[value]:
                    row, column, edge = row + 1, 0, right
                    for own in blocks[at:value]:
                        own.kind, own.cell = "cell", (row, 0)
                    break


def _furniture(pages: Sequence[Sequence[_Printed]]) -> set[Line]:
    """Besides lines that recur, the titles of parts: they change now and then, in one place in the margin."""
    places = defaultdict(list)
    for line in (line for page in pages for line in page if line.zone != "body"):
        piece = line.piece
        if not states_terms(line.text) and not marker_at(line.text):
            for side, x in enumerate((piece.left, piece.right, (piece.left + piece.right) / 2)):
                places[round(piece.baseline), round(piece.height), side, round(x / 4)].append(line)
    found = find_furniture([line for page in pages for line in page if not _is_cell(line, page)])
    # A paragraph's last line may be the same word as ends other pages.
    for above, line in (pair for page in pages for pair in pairwise(page)):
        if line.zone == "body" and not line.spaced and above not in found and line.text.endswith("."):
            found.discard(line)
    return found.union(
        *(
            lines
            for lines in places.values()
            if len(lines) >= max(3, 0.7 * len(pages)) and len({line.text for line in lines}) <= len(lines) / 2
        )
    )


def _is_cell(line: _Printed, page: Sequence[_Printed]) -> bool:
    """A figure that has other lines beside it, and is not in the margin, is no page number."""
    if not (line.is_inside and line.text.isdecimal()):
        return False
    own = line.piece
    return any(
        each is not line and abs(each.piece.baseline - own.baseline) < 0.8 * own.height for each in page
    )


def _body(page: Page) -> list[Piece]:
    """The pieces other than Word's balloons. Watermarks and notes join the page's asides."""
    pieces = page.pieces
    if balloons := [piece.left for piece in pieces if _BALLOON.match(piece.text)]:
        edge = min(balloons) - 2
        if edge > 0 and all(piece.right < edge for piece in pieces if piece.left < edge):
            pieces = [piece for piece in pieces if piece.left < edge]
    usual = median(piece.height for piece in pieces) if pieces else 0.0
    watermarks = [
        large
        for large in pieces
        if large.height > 2.5 * usual
        and len(large.text) > 1
        and any(
            0 < large.baseline - piece.baseline < 0.7 * large.height
            and piece.left < large.right
            and large.left < piece.right
            for piece in pieces
        )
    ]
    notes = _margin_notes(pieces)
    page.asides += [*(piece.text for piece in watermarks), " ".join(piece.text for piece in notes)]
    aside = {*watermarks, *notes}
    return [piece for piece in pieces if piece not in aside]


def _margin_notes(pieces: Sequence[Piece]) -> list[Piece]:
    """A few words typed beside a column of prose fill a blank in it. More make a note of their own."""
    prose = [piece for piece in pieces if not piece.typed and len(piece.text) > 60]
    if len(prose) < 3:
        return []
    left, right = min(piece.left for piece in prose), max(piece.right for piece in prose)
    beside = [piece for piece in pieces if piece.typed and (piece.left > right or piece.right < left)]
    return beside if any(len(piece.text.split()) > 3 for piece in beside) else []


def _asides(pages: Sequence[Page]) -> list[Block]:
    """Each once. A word or two, or a title on several pages, is a stamp."""
    found = [(_unstruck(text), number) for number, page in enumerate(pages, start=1) for text in page.asides]
    copies = Counter(re.sub(r"\d+", "#", text) for text, _ in found)
    first_pages: dict[str, int] = {}
    for text, number in found:
        is_stamp = len(text.split()) <= 3 or copies[re.sub(r"\d+", "#", text)] > 1
        if text and (not is_stamp or states_terms(text)):
            first_pages.setdefault(text, number)
    return [Block(text, page=number) for text, number in first_pages.items()]


def _drop_line_numbers(rows: Sequence[Row]) -> None:
    """They stand in the left margin, or else in the right."""
    for end in (0, -1):
        texts = [" ".join(p.text for p in (row[-1:] + row[:-1] if end else row)) for row in rows]
        numbered = line_numbers([text.replace(ERASED, "x") for text in texts])
        for index, start in numbered.items():
            piece = rows[index][end]
            if words := piece.text[start:]:
                piece.left += (piece.right - piece.left) * start / len(piece.text)
                piece.text = words
            else:
                rows[index].remove(piece)
        if numbered:
            break


def _lines(rows: Sequence[Row], page: Page, number: int) -> list[_Printed]:
    """The page's lines in order, each knowing whether it is full and whether there is space above it."""
    top, bottom = _margins(rows, page.view.height)
    head, foot = _margin_lines(rows[:top], page), _margin_lines(rows[bottom:], page)
    body = in_reading_order(rows[top:bottom], page.rules)
    pieces = head + body + foot
    steps = [0.0, *(_step(above, below) for above, below in pairwise(pieces))]
    wrapped = [
        step for step, piece in zip(steps, pieces, strict=False) if step > 0.5 and piece.text[0].islower()
    ]
    usual_step = min(median(wrapped), 2.6) if wrapped else 1.3
    usual_height = median(piece.height for piece in pieces) if pieces else 0.0
    lines: list[_Printed] = []
    spaced = True
    for position, (piece, step) in enumerate(zip(pieces, steps, strict=False)):
        # After a step far up the page, the next column begins.
        spaced |= step > 1.25 * usual_step or -12 < step < 0.5
        if not (text := _unstruck(piece.text)):
            continue
        line = _Printed(text, number, spaced, _is_full_line(pieces, position), not lines, piece=piece)
        line.zone = "head" if position < len(head) else "body" if position < len(head) + len(body) else "foot"
        line.is_inside = abs(piece.baseline) < (0.5 - _MARGIN) * page.view.height
        if line.zone == "head" and piece.height > 1.4 * usual_height:
            line.zone = "body"  # It is the title.
        is_label = position + 1 < len(pieces) and _labels(piece, pieces[position + 1])
        line.fixed = is_label or bool(
            lines
            and _FIELD.match(text)
            and _FIELD.match(lines[-1].text)
            and not runs_on(lines[-1].text, text)
        )
        line.fixed |= piece.column is not None or (bool(lines) and _labels(lines[-1].piece, piece))
        lines.append(line)
        spaced = False
    return lines


def _labels(piece: Piece, following: Piece) -> bool:
    is_beside = abs(_step(piece, following)) < 0.5 and following.left > piece.right
    return is_beside and is_title(piece.text, likely=True)


def _margins(rows: Sequence[Row], height: float) -> tuple[int, int]:
    """Where the body begins and ends. A header stands apart, and is not drawn in the midst of the body."""
    edge = (0.5 - _MARGIN) * height
    inner = [p.order for row in rows for p in row if abs(p.baseline) < edge and p.order is not None]
    first, last = min(inner, default=0), max(inner, default=0)

    def count(inwards: Sequence[Row], side: int) -> int:
        found = 0
        for number, (row, after) in enumerate(pairwise(inwards[: _MOST_LINES_IN_A_MARGIN + 1]), start=1):
            if row[0].baseline * side < edge or any(first < (piece.order or 0) < last for piece in row):
                break
            found = number if abs(_step(row[0], after[0])) > _APART else found
        return found

    top = count(rows, -1)
    return top, max(top, len(rows) - count(rows[::-1], 1))


def _margin_lines(rows: Sequence[Row], page: Page) -> list[Piece]:
    """Where the margins are narrow, the first lines of the body are among these, apart from the header."""
    apart = [index for index in range(1, len(rows)) if _step(rows[index - 1][0], rows[index][0]) > _APART]
    parts = (rows[start:end] for start, end in pairwise([0, *apart, len(rows)]))
    return [piece for part in parts for piece in in_reading_order(part, page.rules)]


def _step(above: Piece, below: Piece) -> float:
    return (below.baseline - above.baseline) / below.height


def _is_full_line(pieces: Sequence[Piece], position: int) -> bool:
    piece = pieces[position]
    near = pieces[max(0, position - 8) : position + 9]
    margin = max(other.right for other in near if other.left <= piece.right or other is piece)
    width = piece.right - piece.left
    following = pieces[position + 1].text.split()[0] if position + 1 < len(pieces) else "following"
    next_word = (min(len(following), 20) + 1) * width / len(piece.text)
    # A short line among short lines is an address, unless some of them carry a sentence on.
    is_prose = (
        width > 6 * piece.height
        and any(other.text[0].islower() for other in near)
        and piece.text.split()[-1].islower()
    )
    return (width > 11 * piece.height or is_prose) and piece.right + next_word > margin - 0.2 * width


def _unstruck(text: str) -> str:
    if ERASED in text:
        text = _STRUCK_BEFORE_A_STOP.sub("", text)
        text = re.sub(f"{ERASED}[ {ERASED}]*{ERASED}|{ERASED}", "", text)
    return " ".join(text.split())


def _first_footnote(page: Sequence[_Printed], body_height: float) -> int:
    """Small type at the foot of a page, which would otherwise cut into the sentence that runs over it."""
    first = len(page)
    while first > 0 and page[first - 1].piece.height < 0.92 * body_height:
        first -= 1
    numbered = [line for line in page[first:] if re.match(r"(?:\d{1,3}|\*) ?[A-Z“\"]", line.text)]
    if first == 0 or not numbered or numbered[0] is not page[first]:
        return len(page)
    for line in numbered:
        line.fixed = line is numbered[0] or not re.match(r"\d+ [A-Z][a-z]{0,4}\.", line.text)
    return first
