"""PDF files that have a text layer."""

import re
import threading
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from lexsmith.core.errors import InputError
from lexsmith.documents import limits
from lexsmith.documents.blocks import Reading, lay_out
from lexsmith.documents.furniture import find_furniture, without
from lexsmith.documents.lines import Joiner, Line, paragraphs
from lexsmith.documents.markers import marker_at

_PDFIUM_IS_NOT_THREAD_SAFE = threading.Lock()
# PDFium replaces a hyphen and the line break after it with one of these.
_LINE_END_HYPHENS = "\ufffe\x02"
_PRINTED_LINE = re.compile(rf"[^\s{_LINE_END_HYPHENS}][^\r\n{_LINE_END_HYPHENS}]*[{_LINE_END_HYPHENS}]?")
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_LIGATURES = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", **dict.fromkeys(_LINE_END_HYPHENS, "-")}
)
_FULL_WIDTH = re.compile("[○\u3001-\u9fff\uff00-\uffef]")
_FEWEST_CHARACTERS = 200
_SCANNED_SHARE_OF_PAGE = 0.3
_PATHS_OF_OUTLINED_TEXT = 500


_Box = tuple[float, float, float, float]
"""Left, bottom, right, top."""


@dataclass(eq=False)
class _Printed:
    line: Line
    left: float
    right: float
    baseline: float
    """Grows down the page."""
    height: float


def read_pdf(raw: bytes, name: str) -> Reading:
    with _PDFIUM_IS_NOT_THREAD_SAFE:
        pages, unread = _read_pages(raw, name)
    if unread and not any(pages[number - 1] for number in range(1, len(pages) + 1) if number not in unread):
        raise InputError(f"{name}: scanned, with no usable text. Run OCR on the file first.")
    top_down = [sorted(page, key=lambda printed: printed.baseline) for page in pages]
    for page in filter(None, top_down):
        page[0].line.turned = True
    furniture = find_furniture([printed.line for page in top_down for printed in page])
    heights = [printed.height for page in pages for printed in page if len(printed.line.text) > 40]
    body_height = sorted(heights)[len(heights) * 3 // 4] if heights else 0.0
    body: list[Line] = []
    notes: list[Line] = []
    for page in pages:
        for position, printed in enumerate(page):
            printed.line.turned = position == 0
        lines = without([printed.line for printed in page], furniture)
        first_note = _first_footnote(
            [printed for printed in page if printed.line not in furniture], body_height
        )
        body += lines[:first_note]
        notes += lines[first_note:]
    joiner = Joiner(body + notes)
    blocks = [joiner.block(paragraph) for paragraph in paragraphs(body)]
    for paragraph in paragraphs(notes):
        block = joiner.block(paragraph)
        block.kind = "footnote"
        if number := re.match(r"(\d{1,3}|\*)\.?\s*", block.text):
            block.number = f"[{number[1]}]"
            block.text = f"{block.number} {block.text[number.end() :]}".rstrip()
        blocks.append(block)
    messages = [_unread(sorted(unread))] if unread else []
    return Reading(lay_out(blocks), blocks, unread=messages, unread_pages=sorted(unread))


def _unread(pages: Sequence[int]) -> str:
    listed = ", ".join(map(str, pages[:20])) + (f" and {len(pages) - 20} more" if len(pages) > 20 else "")
    subject = f"pages {listed} were" if len(pages) > 1 else f"page {listed} was"
    return f"{subject} not read: scanned, with no usable text. Run OCR on the file."


def _read_pages(raw: bytes, name: str) -> tuple[list[list[_Printed]], set[int]]:
    pages, unread, characters = [], set(), 0
    try:
        with closing(pdfium.PdfDocument(raw)) as document:
            if len(document) > limits.PDF_PAGES:
                raise InputError(
                    f"{name}: too large: {len(document):,} pages, over the limit of {limits.PDF_PAGES:,}. "
                    "Split the document."
                )
            for number in range(1, len(document) + 1):
                with closing(document[number - 1]) as page, closing(page.get_textpage()) as text_page:
                    characters += text_page.count_chars()
                    limits.check_length(name, characters)
                    text = text_page.get_text_range(errors="replace")
                    if len(_UNMAPPED.findall(text)) > 0.3 * len(text):
                        text = ""
                        unread.add(number)
                    elif len(text) < _FEWEST_CHARACTERS and _is_picture(page):
                        unread.add(number)
                    pages.append(_measured(_in_reading_order(_printed_lines(text_page, text, number))))
    except pdfium.PdfiumError as error:
        if getattr(error, "err_code", None) in (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY):
            raise InputError(f"{name}: encrypted. Save a copy without the password.") from error
        raise InputError(
            f"{name}: damaged or not a PDF file. Get a fresh copy, or export it again."
        ) from error
    return pages, unread


def _is_picture(page: pdfium.PdfPage) -> bool:
    width, height = page.get_size()
    pictured, paths = 0.0, 0
    for item in page.get_objects():
        paths += item.type == pdfium_c.FPDF_PAGEOBJ_PATH
        if item.type == pdfium_c.FPDF_PAGEOBJ_IMAGE:
            # Bounds inside a form are in the form's own units.
            bounds, container = item.get_bounds(), item.container
            while container is not None:
                bounds, container = container.get_matrix().on_rect(*bounds), container.container
            pictured += (bounds[2] - bounds[0]) * (bounds[3] - bounds[1])
    is_wordless = pictured > 0 and not any(page.get_objects(filter=[pdfium_c.FPDF_PAGEOBJ_TEXT]))
    return (
        is_wordless or pictured > _SCANNED_SHARE_OF_PAGE * width * height or paths > _PATHS_OF_OUTLINED_TEXT
    )


def _printed_lines(text_page: pdfium.PdfTextPage, text: str, page: int) -> list[_Printed]:
    def box(offset: int) -> _Box:
        units = len(text[:offset].encode("utf-16-le")) // 2 if has_wide_characters else offset
        index = pdfium_c.FPDFText_GetCharIndexFromTextIndex(text_page, units)
        return text_page.get_charbox(max(index, 0), loose=True)

    has_wide_characters = max(text, default="") > "\uffff"
    lines = []
    for match in _PRINTED_LINE.finditer(text):
        words = match[0].rstrip()
        inner = re.compile(r"\S").search(text, match.start() + len(words) // 2)
        first, last = box(match.start()), box(match.start() + len(words) - 1)
        # The ends of a line may be a raised footnote number, so its middle gives its size.
        _, bottom, _, top = box(inner.start()) if inner else first
        if _FULL_WIDTH.search(words) and abs(first[1] - last[1]) < (top - bottom) / 2:
            # A Chinese line may be drawn a font at a time, so position decides the order.
            glyphs = [(box(match.start() + i), glyph) for i, glyph in enumerate(words) if not glyph.isspace()]
            glyphs.sort(key=lambda glyph: glyph[0][0])
            words, first, last = _spaced_as_printed(glyphs, top - bottom), glyphs[0][0], glyphs[-1][0]
        words = " ".join(re.sub("[\x00-\x08]", "", words.translate(_LIGATURES)).split())
        if words:
            lines.append(_Printed(Line(words, page), first[0], last[2], -bottom, max(top - bottom, 1.0)))
    return lines


def _spaced_as_printed(glyphs: Sequence[tuple[_Box, str]], height: float) -> str:
    """Typesetters leave a sliver between Chinese and digits, which is not a space."""
    words = glyphs[0][1]
    for (left_box, left), (right_box, right) in pairwise(glyphs):
        narrowest_space = height * (0.45 if _FULL_WIDTH.search(left + right) else 0.12)
        words += " " * (right_box[0] - left_box[2] > narrowest_space) + right
    return words


def _in_reading_order(lines: Sequence[_Printed]) -> list[_Printed]:
    """Top to bottom; but where text stands side by side, as in columns and tables, the file's own order."""
    top_down = sorted(lines, key=lambda printed: printed.baseline)
    rows: list[list[_Printed]] = []
    for printed in top_down:
        if rows and printed.baseline - rows[-1][0].baseline < 0.45 * max(printed.height, rows[-1][0].height):
            rows[-1].append(printed)
        else:
            rows.append([printed])
    absorbed = set()
    side_by_side = 0
    for row in rows:
        row.sort(key=lambda printed: printed.left)
        for left, right in pairwise(row):
            marker = marker_at(left.line.text)
            is_number = (
                marker
                and marker.end == len(left.line.text)
                and (marker.shape or not marker.label.isdecimal())
            )
            if is_number or abs(right.left - left.right) < 0.6 * right.height:
                space = " " if is_number or right.left - left.right > 0.12 * right.height else ""
                right.line.text = left.line.text + space + right.line.text
                if len(left.line.text) > len(right.line.text) / 2:
                    right.baseline, right.height = left.baseline, left.height
                right.left = left.left
                absorbed.add(left)
            else:
                side_by_side += 1
    steps_back = sum(
        below.baseline < above.baseline and below.left > above.right for above, below in pairwise(lines)
    )
    is_upright = sum(printed.right - printed.left > printed.height for printed in lines) > len(lines) / 2
    keeps_order = side_by_side > 1 or steps_back > 0 or not is_upright
    ordered = lines if keeps_order else [printed for row in rows for printed in row]
    return [printed for printed in ordered if printed not in absorbed]


def _measured(page: list[_Printed]) -> list[_Printed]:
    """Tell each line whether it is full, and whether there is space above it."""
    steps = sorted(
        step
        for above, below in pairwise(page)
        if (step := (below.baseline - above.baseline) / below.height) > 0.5 and below.line.text[0].islower()
    )
    usual_step = min(median(steps), 2.6) if steps else 1.3
    for position, printed in enumerate(page):
        near = page[max(0, position - 8) : position + 9]
        margin = max(other.right for other in near if other.left <= printed.right or other is printed)
        width = printed.right - printed.left
        following = page[position + 1].line.text.split()[0] if position + 1 < len(page) else "following"
        next_word = (min(len(following), 20) + 1) * width / len(printed.line.text)
        printed.line.full = width > 11 * printed.height and printed.right + next_word > margin - 0.2 * width
        step = (printed.baseline - page[position - 1].baseline) / printed.height if position else 0.0
        printed.line.spaced = position == 0 or step > 1.25 * usual_step or -12 < step < 0.5
        printed.line.turned = step <= -12
    return page


def _first_footnote(page: Sequence[_Printed], body_height: float) -> int:
    """Small type at the foot of a page, which would otherwise cut into the sentence that runs over it."""
    first = len(page)
    while first > 0 and page[first - 1].height < 0.92 * body_height:
        first -= 1
    numbered = [
        printed for printed in page[first:] if re.match(r"(?:\d{1,3}|\*) ?[A-Z“\"]", printed.line.text)
    ]
    if first == 0 or not numbered or numbered[0] is not page[first]:
        return len(page)
    for printed in numbered:
        printed.line.fixed = printed is numbered[0] or not re.match(
            r"\d+ [A-Z][a-z]{0,4}\.", printed.line.text
        )
    return first
