"""What was added on top of a page: the values of form fields, typed words and strokes of the pen."""

import ctypes
import re
from collections.abc import Callable
from dataclasses import dataclass
from html import unescape
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from lexsmith.documents.pdf.page import Piece, View, boxes_of

_Box = tuple[float, float, float, float]

_NOT_SHOWN = pdfium_c.FPDF_ANNOT_FLAG_HIDDEN | pdfium_c.FPDF_ANNOT_FLAG_NOVIEW
_STROKES = (pdfium_c.FPDF_ANNOT_LINE, pdfium_c.FPDF_ANNOT_INK)
_TYPED = (pdfium_c.FPDF_ANNOT_FREETEXT, pdfium_c.FPDF_ANNOT_CARET)
_PASTED = (pdfium_c.FPDF_ANNOT_STAMP, pdfium_c.FPDF_ANNOT_SQUARE)
_BOXES = (pdfium_c.FPDF_FORMFIELD_CHECKBOX, pdfium_c.FPDF_FORMFIELD_RADIOBUTTON)
_CHOICES = (pdfium_c.FPDF_FORMFIELD_COMBOBOX, pdfium_c.FPDF_FORMFIELD_LISTBOX)
_THICKEST_STROKE = 12.0
_LINE_HEIGHT = 12.0


@dataclass(frozen=True)
class _Value:
    text: str
    box: _Box
    is_insertion: bool = False


class Annotations:
    """Comments in sticky notes are no part of the text, as comments in a Word file are not."""

    def __init__(self, page: pdfium.PdfPage, form: Any) -> None:
        self.strikes: list[_Box] = []
        self.has_pasted = False
        """A stamp or a patch is left, which only the page's picture can tell."""
        self._values: list[_Value] = []
        self._form = form
        for index in range(pdfium_c.FPDFPage_GetAnnotCount(page)):
            annotation = pdfium_c.FPDFPage_GetAnnot(page, index)
            if not pdfium_c.FPDFAnnot_GetFlags(annotation) & _NOT_SHOWN:
                self._add(annotation)
            pdfium_c.FPDFPage_CloseAnnot(annotation)

    def pieces(self, view: View) -> list[Piece]:
        pieces = []
        for value in self._values:
            left, top, right, bottom = view.boxes(boxes_of(value.box))[0].tolist()
            lines = [" ".join(line.split()) for line in value.text.splitlines() if line.strip()]
            # One line stands in the middle of its field, and more hang from the top.
            step = min(_LINE_HEIGHT, (bottom - top) / max(len(lines), 1))
            is_tall = len(lines) > 1 or bottom - top > 2.5 * _LINE_HEIGHT
            baseline = top + step if is_tall else (top + bottom) / 2 + 0.27 * _LINE_HEIGHT
            if value.is_insertion:
                left = right = (left + right) / 2
                lines, baseline = [" ".join(lines)] if lines else [], (top + bottom) / 2
            for row, line in enumerate(lines):
                end = min(right, left + 0.5 * _LINE_HEIGHT * len(line))
                pieces.append(Piece(line, left, end, baseline + row * step, _LINE_HEIGHT, typed=True))
        return pieces

    def _add(self, annotation: Any) -> None:
        kind, rectangle = pdfium_c.FPDFAnnot_GetSubtype(annotation), pdfium_c.FS_RECTF()
        if kind in _PASTED:
            self.has_pasted = True
            return
        pdfium_c.FPDFAnnot_GetRect(annotation, rectangle)
        box = _around([rectangle.left, rectangle.right], [rectangle.bottom, rectangle.top])
        if kind == pdfium_c.FPDF_ANNOT_WIDGET:
            self._values.append(_Value(self._field_value(annotation), box))
        elif kind in _TYPED:
            rich_text = re.sub(r"<[^>]*>", "", _entry(annotation, b"RC").replace("</p>", "\n"))
            text = _entry(annotation, b"Contents") or unescape(rich_text)
            self._values.append(_Value(text, box, kind == pdfium_c.FPDF_ANNOT_CARET))
        elif kind == pdfium_c.FPDF_ANNOT_STRIKEOUT:
            self.strikes += _marked_lines(annotation) or [box]
        elif kind in _STROKES and min(box[2] - box[0], box[3] - box[1]) < _THICKEST_STROKE:
            self.strikes.append(box)
        # It has been read, so it must not be read again if the page is flattened.
        pdfium_c.FPDFAnnot_SetFlags(annotation, pdfium_c.FPDF_ANNOT_FLAG_HIDDEN)

    def _field_value(self, annotation: Any) -> str:
        form = self._form
        kind = pdfium_c.FPDFAnnot_GetFormFieldType(form, annotation)
        if kind < 0:
            # Merging files often keeps the fields and loses the form that listed them.
            if state := _entry(annotation, b"AS"):
                return "☐" if state == "Off" else "☒"
            return _entry(annotation, b"V")
        if kind in _BOXES:
            is_checked = pdfium_c.FPDFAnnot_IsChecked(form, annotation)
            return "☒" if is_checked or _entry(annotation, b"AS") not in ("", "Off") else "☐"
        if kind in _CHOICES and (
            labels := [
                _string(pdfium_c.FPDFAnnot_GetOptionLabel, form, annotation, option)
                for option in range(pdfium_c.FPDFAnnot_GetOptionCount(form, annotation))
                if pdfium_c.FPDFAnnot_IsOptionSelected(form, annotation, option)
            ]
        ):
            return ", ".join(labels)
        if kind in (pdfium_c.FPDF_FORMFIELD_TEXTFIELD, *_CHOICES):
            return _string(pdfium_c.FPDFAnnot_GetFormFieldValue, form, annotation)
        return ""


def _marked_lines(annotation: Any) -> list[_Box]:
    lines, quad = [], pdfium_c.FS_QUADPOINTSF()
    for index in range(pdfium_c.FPDFAnnot_CountAttachmentPoints(annotation)):
        pdfium_c.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
        lines.append(_around([quad.x1, quad.x2, quad.x3, quad.x4], [quad.y1, quad.y2, quad.y3, quad.y4]))
    return lines


def _around(xs: list[float], ys: list[float]) -> _Box:
    return min(xs), min(ys), max(xs), max(ys)


def _entry(annotation: Any, key: bytes) -> str:
    return _string(pdfium_c.FPDFAnnot_GetStringValue, annotation, key)


def _string(get: Callable[..., int], *arguments: Any) -> str:
    length = get(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (length // 2))()
    get(*arguments, buffer, length)
    return bytes(buffer).decode("utf-16-le", "replace").replace("\0", "")
