"""What a page draws besides text: lines that may strike it, patches that may hide it, and pictures."""

import ctypes
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c
from numpy.typing import NDArray

from lexsmith.documents.pdf.page import Boxes, boxes_of

Pixels = NDArray[np.uint8]

_THICKEST_RULE = 4.0
_PALEST_INK = 215
_FAINTEST_CONTRAST = 14
_CURVES_OF_OUTLINED_TEXT = 500
_LARGEST_PATCH = 0.3
"""Of the page. Text under a larger picture is the scanner's reading of it, or shows through a watermark."""
_PIXELS_ACROSS = 1200


@dataclass(slots=True)
class _Painted:
    handle: Any
    matrix: pdfium.PdfMatrix
    """From the coordinates of the form that holds it to those of the page."""
    order: int
    shade: float


class Drawing:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page = page
        self.bounds: tuple[float, float, float, float] = page.get_bbox()
        self.area = (self.bounds[2] - self.bounds[0]) * (self.bounds[3] - self.bounds[1])
        self.rules: list[Sequence[float]] = []
        self.coloured_rules: list[Sequence[float]] = []
        self.pictures: list[Sequence[float]] = []
        self.unpainted: set[int] = set()
        """Addresses of the text objects that are drawn without ink, as the text layer of a scan is."""
        self._texts: list[_Painted] = []
        self._doubtful: list[_Painted] = []
        self._patches: list[tuple[Sequence[float], _Painted]] = []
        self._shapes: list[Sequence[float]] = []
        self._segments = self._count = 0
        self._colour = (ctypes.c_uint * 4)()
        self._channels = [ctypes.pointer(ctypes.c_uint.from_buffer(self._colour, 4 * i)) for i in range(4)]
        handles = map(
            pdfium_c.FPDFPage_GetObject, repeat(page.raw), range(pdfium_c.FPDFPage_CountObjects(page))
        )
        self._walk(handles, pdfium.PdfMatrix(), see_through=False)
        if self._segments > _CURVES_OF_OUTLINED_TEXT:
            shapes = boxes_of(self._shapes)
            self.pictures.append([*shapes[:, :2].min(axis=0), *shapes[:, 2:].max(axis=0)])
        self._doubt_text_on_patches()
        self.doubtful = {address(text.handle) for text in self._doubtful}
        """Addresses of the text objects that may not show: pale, covered, or in a layer that can be off."""

    def shows(self, glyphs: Boxes) -> NDArray[np.bool_]:
        """Of glyphs in doubtful objects, whether the page would look any different without them."""
        with_them = self.render()
        changed = (
            np.abs(with_them.astype(np.int16) - self._render_without(self._doubtful)) > _FAINTEST_CONTRAST
        )
        # The middle of each box, which its neighbours' ink does not reach.
        inset = (glyphs[:, 2:] - glyphs[:, :2]) * 0.2
        areas = self.areas(glyphs + np.hstack([inset, -inset]), changed.shape)
        return np.array([changed[area].any() for area in areas], dtype=bool)

    def render(self, pixels_across: int = _PIXELS_ACROSS) -> Pixels:
        """In shades of grey, and unturned, so that its axes are those of the file's coordinates."""
        scale = pixels_across / max(self._page.get_size())
        unturned = -self._page.get_rotation() % 360
        with closing(
            self._page.render(scale, unturned, grayscale=True, draw_annots=False, may_draw_forms=False)
        ) as bitmap:
            return bitmap.to_numpy().reshape(bitmap.height, bitmap.width).copy()

    def render_without_text(self, pixels_across: int = _PIXELS_ACROSS) -> Pixels:
        return self._render_without(self._texts, pixels_across)

    def areas(self, boxes: Boxes, shape: Sequence[int]) -> list[tuple[slice, slice]]:
        """Where the boxes are in a rendering."""
        left, _, right, top = self.bounds
        pixels = ((boxes - [left, top, left, top]) * [1, -1, 1, -1] * shape[1] / (right - left)).clip(0, 1e6)
        return [(slice(y0, y1 + 1), slice(x0, x1 + 1)) for x0, y1, x1, y0 in pixels.astype(int).tolist()]

    def _render_without(self, texts: Sequence[_Painted], pixels_across: int = _PIXELS_ACROSS) -> Pixels:
        for text in texts:
            pdfium_c.FPDFPageObj_SetIsActive(text.handle, False)
        pixels = self.render(pixels_across)
        for text in texts:
            pdfium_c.FPDFPageObj_SetIsActive(text.handle, True)
        return pixels

    def _walk(self, handles: Iterator[Any], matrix: pdfium.PdfMatrix, see_through: bool) -> None:
        for handle in handles:
            self._count += 1
            kind = pdfium_c.FPDFPageObj_GetType(handle)
            if kind == pdfium_c.FPDF_PAGEOBJ_TEXT:
                self._add_text(handle, matrix, see_through)
            elif kind == pdfium_c.FPDF_PAGEOBJ_PATH:
                self._add_path(handle, matrix)
            elif kind == pdfium_c.FPDF_PAGEOBJ_IMAGE:
                self._add_picture(handle, matrix)
            elif kind == pdfium_c.FPDF_PAGEOBJ_FORM:
                count = pdfium_c.FPDFFormObj_CountObjects(handle)
                self._walk(
                    map(pdfium_c.FPDFFormObj_GetObject, repeat(handle), range(count)),
                    _matrix(handle).multiply(matrix),
                    see_through or _is_optional(handle) or self._shade(handle) > _PALEST_INK,
                )

    def _shade(self, handle: Any, stroked: bool = False) -> float:
        """From 0 for black to 255 for white, as it would look on white paper."""
        get_colour = pdfium_c.FPDFPageObj_GetStrokeColor if stroked else pdfium_c.FPDFPageObj_GetFillColor
        if not get_colour(handle, *self._channels):
            self._colour[:] = [0, 0, 0, 255]
        red, green, blue, opacity = self._colour[:]
        return 255 - (255 - 0.3 * red - 0.59 * green - 0.11 * blue) * opacity / 255

    def _add_text(self, handle: Any, matrix: pdfium.PdfMatrix, see_through: bool) -> None:
        text = _Painted(handle, matrix, self._count, self._shade(handle))
        self._texts.append(text)
        mode = pdfium_c.FPDFTextObj_GetTextRenderMode(handle)
        if mode == pdfium_c.FPDF_TEXTRENDERMODE_INVISIBLE or (not mode and not self._colour[3]):
            self.unpainted.add(address(handle))
        elif see_through or text.shade > _PALEST_INK or _is_optional(handle):
            self._doubtful.append(text)

    def _add_path(self, handle: Any, matrix: pdfium.PdfMatrix) -> None:
        filled, stroked = ctypes.c_int(), ctypes.c_int()
        pdfium_c.FPDFPath_GetDrawMode(handle, filled, stroked)
        shade, box = self._shade(handle, stroked=not filled.value), _bounds(handle, matrix)
        segments = pdfium_c.FPDFPath_CountSegments(handle)
        rules: list[Sequence[float]] = []
        if _is_rule(box):
            rules = [box]
        elif filled.value and segments <= 12:
            self._patches.append((box, _Painted(handle, matrix, self._count, shade)))
        if not rules and 3 < segments < 5000:
            rules = list(filter(_is_rule, _subpaths(handle, _matrix(handle).multiply(matrix), segments)))
        if filled.value and segments > 6 * max(len(rules), 1):
            self._shapes.append(box)
            self._segments += segments
        if shade < _PALEST_INK:
            levels = self._colour[:3]
            (self.coloured_rules if max(levels) - min(levels) > 60 else self.rules).extend(rules)

    def _add_picture(self, handle: Any, matrix: pdfium.PdfMatrix) -> None:
        left, bottom, right, top = box = _bounds(handle, matrix)
        self.pictures.append(box)
        if _is_rule(box):
            self.rules.append(box)
        elif (right - left) * (top - bottom) < _LARGEST_PATCH * self.area:
            self._patches.append((box, _Painted(handle, matrix, self._count, np.nan)))

    def _doubt_text_on_patches(self) -> None:
        """Text under a patch, or on one of its own colour."""
        if not self._texts:
            return
        darkest, lightest = (pick(text.shade for text in self._texts) for pick in (min, max))
        patches = [
            (box, patch)
            for box, patch in self._patches
            if patch.order > self._texts[0].order or darkest - 40 < patch.shade < lightest + 40
        ]
        if not patches:
            return
        left, bottom, right, top = boxes_of([_bounds(text.handle, text.matrix) for text in self._texts]).T
        order, shade = np.array([(text.order, text.shade) for text in self._texts]).T
        middle, doubtful = (bottom + top) / 2, np.zeros(len(order), dtype=bool)
        for box, patch in patches:
            overlaps = (box[1] < middle) & (middle < box[3]) & (box[0] < right - 1) & (left + 1 < box[2])
            doubtful |= overlaps & ((order < patch.order) | (np.abs(shade - patch.shade) < 40))
        self._doubtful += [self._texts[index] for index in np.flatnonzero(doubtful)]


def address(handle: Any) -> int:
    return ctypes.addressof(handle.contents) if handle else 0


def _is_rule(box: Sequence[float]) -> bool:
    shorter, longer = sorted((box[2] - box[0], box[3] - box[1]))
    return shorter <= _THICKEST_RULE and longer > max(2.0, 1.5 * shorter)


def _is_optional(handle: Any) -> bool:
    for index in range(pdfium_c.FPDFPageObj_CountMarks(handle)):
        name, length = (ctypes.c_ushort * 3)(), ctypes.c_ulong()
        pdfium_c.FPDFPageObjMark_GetName(pdfium_c.FPDFPageObj_GetMark(handle, index), name, 6, length)
        if bytes(name) == "OC\0".encode("utf-16-le"):
            return True
    return False


def _matrix(handle: Any) -> pdfium.PdfMatrix:
    matrix = pdfium_c.FS_MATRIX()
    pdfium_c.FPDFPageObj_GetMatrix(handle, matrix)
    return pdfium.PdfMatrix.from_raw(matrix)


def _bounds(handle: Any, matrix: pdfium.PdfMatrix) -> tuple[float, float, float, float]:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    pdfium_c.FPDFPageObj_GetBounds(handle, left, bottom, right, top)
    if matrix.b or matrix.c:
        return matrix.on_rect(left.value, bottom.value, right.value, top.value)
    # Without a turn two corners suffice, at a quarter of the cost.
    (x0, y0), (x1, y1) = matrix.on_point(left.value, bottom.value), matrix.on_point(right.value, top.value)
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


def _subpaths(handle: Any, matrix: pdfium.PdfMatrix, segments: int) -> list[Sequence[float]]:
    """The bounds of each part of a path: one path may hold all the lines of a page."""
    parts: list[list[tuple[float, float]]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(segments):
        segment = pdfium_c.FPDFPath_GetPathSegment(handle, index)
        kind = pdfium_c.FPDFPathSegment_GetType(segment)
        if kind == pdfium_c.FPDF_SEGMENT_BEZIERTO:
            return []
        if kind == pdfium_c.FPDF_SEGMENT_MOVETO or not parts:
            parts.append([])
        pdfium_c.FPDFPathSegment_GetPoint(segment, x, y)
        parts[-1].append(matrix.on_point(x.value, y.value))
    return [(min(xs), min(ys), max(xs), max(ys)) for xs, ys in (zip(*part, strict=True) for part in parts)]
