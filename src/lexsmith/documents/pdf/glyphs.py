"""From the characters that a page prints to pieces of lines."""

import ctypes
import re
from dataclasses import dataclass, fields
from itertools import pairwise, repeat
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c
from numpy.typing import NDArray

from lexsmith.documents.blocks import ERASED
from lexsmith.documents.pdf.drawing import address
from lexsmith.documents.pdf.page import LINE_HEIGHT, Boxes, Piece, View
from lexsmith.documents.symbols import as_shown

Mask = NDArray[np.bool_]

# PDFium replaces a hyphen and the line break after it with one of these.
_LINE_END_HYPHENS = str.maketrans("\ufffe\x02", "--")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
# Where the file gives a sign of the Symbol font by its byte, "≥" comes out as "³".
_PERHAPS_A_SIGN = re.compile("[\uf020-\uf0ff£³¹´·¸»¨þýü]")
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_IS_SPACE = np.array([chr(code).isspace() and chr(code) not in "\r\n" for code in range(0x3002)])
BLANK = re.compile(r"_{2,}|\.{5,}|…{2,}")
"""A line to write on."""
_WIDEST_SPACE = 0.7
"""Of the font size. A wider gap may be a blank to fill in, or lie between two columns."""


@dataclass
class Glyphs:
    """A page's printed characters as parallel arrays, in the order of drawing and the file's coordinates."""

    index: NDArray[np.intp]
    """Among all the characters of the page, spaces included."""
    code: NDArray[np.uint32]
    boxes: Boxes
    origin: NDArray[np.complex128]
    """A point on its baseline."""
    size: NDArray[np.float64]
    angle: NDArray[np.float64]
    space_before: Mask
    break_before: Mask
    """No space is printed before it, but PDFium guesses at one, or at the end of a line."""
    in_blank: Mask

    def __len__(self) -> int:
        return len(self.index)

    def __getitem__(self, chosen: Any) -> "Glyphs":
        return Glyphs(*(getattr(self, each.name)[chosen] for each in fields(self)))

    def within(self, boxes: Boxes) -> Mask:
        x, y = ((self.boxes[:, :2] + self.boxes[:, 2:]) / 2).T
        inside = np.zeros(len(self), dtype=bool)
        for left, bottom, right, top in boxes:
            inside |= (left <= x) & (x <= right) & (bottom <= y) & (y <= top)
        return inside

    def objects(self, text_page: pdfium.PdfTextPage) -> list[int]:
        """The address of the text object that draws each."""
        handles = map(pdfium_c.FPDFText_GetTextObject, repeat(text_page.raw), self.index.tolist())
        return list(map(address, handles))


def page_text(text_page: pdfium.PdfTextPage) -> str:
    """A character for each of PDFium's indices."""
    count = text_page.count_chars()
    text = text_page.get_text_range(errors="surrogatepass")
    if len(text) != count:
        codes = map(pdfium_c.FPDFText_GetUnicode, repeat(text_page.raw), range(count))
        text = "".join(chr(code if code < 0x110000 else 0xFFFD) for code in codes)

    def sign(match: re.Match[str]) -> str:
        font = ctypes.create_string_buffer(128)
        pdfium_c.FPDFText_GetFontInfo(text_page, match.start(), font, len(font), None)
        name = font.value.decode("latin-1")
        if "OpenSymbol" in name and match[0] >= "\uf000":
            # LibreOffice draws both fonts with this one.
            name = "Wingdings" if match[0] in "\uf06f\uf0a7\uf0a8\uf0d8\uf0fb\uf0fc\uf0fd\uf0fe" else "Symbol"
        return as_shown(match[0], name) or match[0]

    return _PERHAPS_A_SIGN.sub(sign, text.translate(_LINE_END_HYPHENS))


def is_garbled(text: str) -> bool:
    """Its fonts do not say which characters they draw."""
    return len(_UNMAPPED.findall(text)) > 0.3 * len(text)


def read_glyphs(text_page: pdfium.PdfTextPage, text: str) -> Glyphs:
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")
    is_space = _IS_SPACE.take(codes, mode="clip")
    index = np.flatnonzero(~is_space & (codes > 0x20) & (codes != 0x200B) & (codes != 0xFEFF))
    rectangles = (pdfium_c.FS_RECTF * len(index))()
    list(map(pdfium_c.FPDFText_GetLooseCharBox, repeat(text_page.raw), index.tolist(), rectangles))
    boxes = np.nan_to_num(
        np.frombuffer(rectangles, dtype=np.float32).reshape(-1, 4)[:, [0, 3, 2, 1]].astype(float)
    )

    # A glyph that stands level with the last and next to it shares its baseline, which saves most calls.
    moved = np.abs(np.diff(boxes, axis=0, prepend=np.inf)) / np.maximum(boxes[:, 3:] - boxes[:, 1:2], 0.01)
    is_new = (
        (moved[:, 1] > 0.2) | (moved[:, 3] > 0.25) | (moved[:, 0] > 1.3) | (moved[:, 1::2].min(axis=1) > 0.05)
    )
    matrix, x, y = pdfium_c.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    styles = []
    for first in index[is_new].tolist():
        pdfium_c.FPDFText_GetMatrix(text_page.raw, first, matrix)
        pdfium_c.FPDFText_GetCharOrigin(text_page.raw, first, x, y)
        size = pdfium_c.FPDFText_GetFontSize(text_page.raw, first)
        styles.append((x.value, y.value, matrix.a * size, matrix.b * size, matrix.c * size, matrix.d * size))
    origin, along, up = np.nan_to_num(np.array(styles)).reshape(-1, 6).view(complex)[np.cumsum(is_new) - 1].T
    # A Type 3 font may have any scale of its own, so there the box gives the size.
    extent = (boxes[:, 2:] - boxes[:, :2]).max(axis=1)
    size = np.where((np.abs(up) > 0.2 * extent) & (np.abs(up) < 5 * extent), np.abs(up), extent)

    def any_before(marks: Mask) -> Mask:
        return np.diff(np.cumsum(marks)[index], prepend=0) > 0

    in_blank = np.zeros(len(codes), dtype=bool)
    for blank in BLANK.finditer(text):
        in_blank[blank.start() : blank.end()] = True
    angle = np.where(_runs_downwards(codes[index], boxes, size), -90.0, np.angle(along, deg=True))
    origin = np.where(angle != np.angle(along, deg=True), boxes[:, 0] + 1j * boxes[:, 1], origin)
    spaces = np.flatnonzero(is_space).tolist()
    is_guess = codes == ord("\n")
    is_guess[spaces] = list(map(pdfium_c.FPDFText_IsGenerated, repeat(text_page.raw), spaces))
    spaced, broken = any_before(is_space & ~is_guess), any_before(is_guess)
    return Glyphs(index, codes[index], boxes, origin, size, angle, spaced, broken, in_blank[index])


def by_direction(glyphs: Glyphs) -> list[tuple[float, Glyphs]]:
    """The glyphs that run in each direction, the commonest first. A scan's lines are seldom quite level."""
    groups = []
    while len(glyphs):
        commonest = np.bincount(np.round(glyphs.angle).astype(int) % 360).argmax()
        off = (glyphs.angle - commonest + 180) % 360 - 180
        alike = np.abs(off) < 8
        groups.append((float(commonest + np.median(off[alike])), glyphs[alike]))
        glyphs = glyphs[~alike]
    return groups


class Upright:
    """Glyphs that run in one direction, as they stand in the view where that is to the right."""

    def __init__(self, glyphs: Glyphs, view: View) -> None:
        self._place(glyphs, view)
        if (repeated := self._overprinted()).any():
            self._place(glyphs[~repeated], view)
        self.struck = np.zeros(len(self._glyphs), dtype=bool)

    def strike(self, rules: Boxes, surely: bool) -> None:
        """Mark what the rules run through. Unless `surely`, a rule must also begin and end with its words."""
        size, middle = self._glyphs.size, (self._left + self._right) / 2
        highest, lowest = self._baseline - 0.6 * size, self._baseline - 0.12 * size
        for left, top, right, bottom in rules.tolist():
            y = (top + bottom) / 2
            crossed = (highest < y) & (y < lowest) & (left < middle) & (middle < right)
            if not crossed.any():
                continue
            overhangs = self._left[crossed].min() - left, right - self._right[crossed].max()
            slack = size[crossed].max()
            fits = min(overhangs) < slack / 2 and sum(overhangs) < max(0.4 * (right - left), slack)
            if surely or fits:
                self.struck |= crossed

    def pieces(self, typed: list[Piece]) -> list[Piece]:
        """Cut wherever something else could stand in the line: at gaps, blanks and `typed` words."""
        glyphs, left, right, baseline = self._glyphs, self._left, self._right, self._baseline
        size = np.maximum(glyphs.size[1:], glyphs.size[:-1])
        right_to_left = (glyphs.code >= 0x590) & (glyphs.code <= 0x8FF)
        gap, step = left[1:] - right[:-1], left[1:] - left[:-1]
        if right_to_left.any():
            gap, step = np.maximum(gap, left[:-1] - right[1:]), np.abs(step)
        rank = np.lexsort((left, self._level)).argsort()
        cut = (
            (np.abs(np.diff(baseline)) > 0.5 * size)
            | (gap > _WIDEST_SPACE * size)
            | (step < -0.4 * size)
            | ((np.diff(rank) > 1) & (np.diff(self._level) == 0) & (gap > 0.15 * size))
            | np.diff(glyphs.in_blank)
        )
        for piece in typed:
            is_after = (left + right) / 2 > piece.left
            cut |= np.diff(is_after) & (np.abs(baseline[1:] - piece.baseline) < 0.5 * size)
        spaced = glyphs.space_before[1:] | _are_spaces(gap / size, glyphs)

        codes = np.where(self.struck, ord(ERASED), glyphs.code).astype("<u4")
        between = np.flatnonzero(cut | spaced)
        codes = np.insert(codes, between + 1, np.where(cut[between], ord("\n"), ord(" ")))
        text = codes.tobytes().decode("utf-32-le", "surrogatepass").translate(_LIGATURES)
        text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
        starts = np.flatnonzero(np.concatenate([[True], cut]))
        # The ends of a line may be a raised footnote number, so its middle gives its size.
        middles = [(start + end - 1) // 2 for start, end in pairwise([*starts.tolist(), len(glyphs)])]
        return list(
            map(
                Piece,
                text.split("\n"),
                np.minimum.reduceat(left, starts).tolist(),
                np.maximum.reduceat(right, starts).tolist(),
                baseline[middles].tolist(),
                (LINE_HEIGHT * glyphs.size[middles]).tolist(),
                range(len(starts)),
            )
        )

    def _place(self, glyphs: Glyphs, view: View) -> None:
        self._glyphs = glyphs
        self._left, _, self._right, _ = view.boxes(glyphs.boxes).T
        self._baseline = view.points(glyphs.origin.real, glyphs.origin.imag).imag
        down = self._baseline.argsort()
        steps = np.diff(self._baseline[down], prepend=0) > 0.12 * glyphs.size[down]
        self._level = np.cumsum(steps)[down.argsort()]
        """The same for glyphs whose baselines all but coincide."""

    def _overprinted(self) -> Mask:
        """Bold type is sometimes faked by drawing the words again, a hair to the side."""
        code, index = self._glyphs.code, self._glyphs.index
        order = np.lexsort((self._left, code, self._level))
        shift = np.diff(self._left[order])
        is_copy = (np.diff(self._level[order]) == 0) & (code[order][1:] == code[order][:-1])
        width = (self._right - self._left)[order]
        is_copy &= shift < 0.45 * np.minimum(width[1:], width[:-1])
        starts = np.flatnonzero(np.concatenate([[True], ~is_copy]))
        first = np.minimum.reduceat(order, starts).repeat(np.diff(starts, append=len(order)))
        # The letters of a ligature share one box.
        is_ligature = (index[order] == index[first] + 1) & (self._left[order] == self._left[first])
        return ((order != first) & ~is_ligature)[order.argsort()]


def _are_spaces(gaps: NDArray[np.float64], glyphs: Glyphs) -> Mask:
    """Of the gaps between glyphs, as shares of the font size. Some files print no spaces at all."""
    if not len(gaps):
        return gaps > 0
    # The letters of a heading may be spaced out, and then a space is what is wider still.
    around = np.lib.stride_tricks.sliding_window_view(np.pad(gaps, 4, "reflect"), 9)
    perhaps = np.flatnonzero(gaps > 0.1)
    wider = np.zeros_like(gaps)
    wider[perhaps] = gaps[perhaps] - np.sort(around[perhaps])[:, 2].clip(0, 0.2)
    # Typesetters leave a sliver between Chinese and digits, which is not a space.
    wide = _is_full_width(glyphs.code)
    narrowest = np.where(wide[1:] | wide[:-1], 0.5, np.where(glyphs.break_before[1:], 0.1, 0.15))
    return wider > narrowest


def _is_full_width(codes: NDArray[np.uint32]) -> Mask:
    return (
        ((codes > 0x3000) & (codes <= 0x9FFF)) | ((codes >= 0xFF00) & (codes <= 0xFFEF)) | (codes == ord("○"))
    )


def _runs_downwards(codes: NDArray[np.uint32], boxes: Boxes, size: NDArray[np.float64]) -> bool:
    """Chinese may be set in columns, with each character upright."""
    if not (wide := _is_full_width(codes)).any():
        return False
    across, up = np.diff(boxes[:, :2], axis=0).T / np.maximum(size[1:], 0.01)
    return bool(np.sum(wide[1:] & (np.abs(across) < 0.3) & (up < -0.5) & (up > -2)) > len(codes) / 2)
