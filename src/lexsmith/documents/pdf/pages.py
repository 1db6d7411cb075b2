"""Opening a PDF file, and finding what each of its pages shows."""

import threading
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from lexsmith.core.errors import InputError
from lexsmith.core.progress import log
from lexsmith.documents import limits
from lexsmith.documents.folders import DOCUMENT_SUFFIXES
from lexsmith.documents.pdf import scans
from lexsmith.documents.pdf.annotations import Annotations
from lexsmith.documents.pdf.drawing import Drawing
from lexsmith.documents.pdf.glyphs import (
    Glyphs,
    Mask,
    Upright,
    by_direction,
    is_garbled,
    page_text,
    read_glyphs,
)
from lexsmith.documents.pdf.page import Boxes, Page, View, boxes_of
from lexsmith.documents.pdf.rows import joined, rows_of

_PDFIUM_IS_NOT_THREAD_SAFE = threading.Lock()
_SMALLEST_TYPE = 1 / 500
"""Of the page's height: a point and a half on ordinary paper."""
_CHARACTERS_OF_STAMPS = 600


def pages_of_pdf(raw: bytes, name: str) -> tuple[list[Page], list[str]]:
    """The pages, and the names of the documents that are attached to the file."""
    try:
        with _PDFIUM_IS_NOT_THREAD_SAFE, closing(pdfium.PdfDocument(raw)) as document:
            limits.check_pages(name, len(document))
            if document.get_formtype() == pdfium_c.FORMTYPE_XFA_FULL:
                raise InputError(
                    f"{name}: a dynamic (XFA) form. Open it in Adobe Reader and print it to PDF."
                )
            document.init_forms()
            attached = [document.get_attachment(i).get_name() for i in range(document.count_attachments())]
            documents = [each for each in attached if each.lower().endswith(DOCUMENT_SUFFIXES)]
            return list(_pages(document, name)), documents
    except pdfium.PdfiumError as error:
        if getattr(error, "err_code", None) in (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY):
            raise InputError(f"{name}: encrypted. Save a copy without the password.") from error
        raise InputError(
            f"{name}: damaged or not a PDF file. Get a fresh copy, or export it again."
        ) from error


def _pages(document: pdfium.PdfDocument, name: str) -> Iterator[Page]:
    characters = 0
    for index in range(len(document)):
        source = document[index]
        annotations = Annotations(source, document.formenv)
        if annotations.has_pasted and pdfium_c.FPDFPage_Flatten(source, pdfium_c.FLAT_NORMALDISPLAY):
            source.close()
            source = document[index]
        with closing(source), closing(source.get_textpage()) as text_page:
            characters += text_page.count_chars()
            limits.check_length(name, characters)
            yield _page(source, text_page, annotations, f"{name}: page {index + 1}")


def _page(source: pdfium.PdfPage, text_page: pdfium.PdfTextPage, annotations: Annotations, name: str) -> Page:
    drawing = Drawing(source)
    page = Page(View(drawing.bounds, source.get_rotation()))
    text = page_text(text_page)
    garbled = is_garbled(text)
    everything = read_glyphs(text_page, "" if garbled else text)
    shown, layer = _shown(everything, text_page, drawing)
    has_hidden_text = not (shown | layer).all()
    glyphs = everything[shown | layer]
    page.recognised = bool(layer.any())
    page.unread = garbled or scans.has_pictured_text(drawing, glyphs, page.recognised)
    if page.unread and scans.can_recognise():
        log.info("%s: reading it by OCR", name)
        pixels = (drawing.render if garbled else drawing.render_without_text)(scans.OCR_PIXELS)
        page = scans.recognise(pixels, page.view)
        # A picture that holds no words may still be handwriting, unless it is blank or illustrates a text.
        is_blank = np.mean(pixels < 180) < 0.002
        page.unread |= not page.pieces and not is_blank and shown.sum() < _CHARACTERS_OF_STAMPS
        glyphs = _not_recognised(everything[shown], page) if page.pieces else glyphs
    page.has_hidden_text = has_hidden_text
    _add_text(page, glyphs, drawing, annotations)
    return page


def _shown(glyphs: Glyphs, text_page: pdfium.PdfTextPage, drawing: Drawing) -> tuple[Mask, Mask]:
    """Which glyphs can be seen, and which of the others are a scanner's reading of a picture."""
    page = boxes_of(drawing.bounds)
    shown = glyphs.within(page) & (
        glyphs.size > _SMALLEST_TYPE * min(800, drawing.bounds[3] - drawing.bounds[1])
    )
    layer = np.zeros_like(shown)
    if not drawing.doubtful and not drawing.unpainted:
        return shown, layer
    objects = glyphs.objects(text_page)
    unpainted, doubtful = (np.isin(objects, list(each)) for each in (drawing.unpainted, drawing.doubtful))
    shown &= ~unpainted
    if (doubtful := doubtful & shown).any():
        shown[doubtful] = drawing.shows(glyphs.boxes[doubtful])
    on_pictures = glyphs.within(boxes_of(drawing.pictures))
    if (
        np.sum(unpainted & on_pictures) > unpainted.sum() / 2
        and np.sum(shown & on_pictures) < _CHARACTERS_OF_STAMPS
    ):
        layer = unpainted
    return shown, layer


def _not_recognised(glyphs: Glyphs, page: Page) -> Glyphs:
    """Text that lies on the very words of the picture says the same thing."""
    places = boxes_of(
        [(p.left, p.baseline - 0.8 * p.height, p.right, p.baseline + 0.2 * p.height) for p in page.pieces]
    )
    return glyphs[~replace(glyphs, boxes=page.view.boxes(glyphs.boxes)).within(places)]


def _add_text(page: Page, glyphs: Glyphs, drawing: Drawing, annotations: Annotations) -> None:
    directions = by_direction(glyphs)
    if directions and not page.pieces:
        page.view = View(drawing.bounds, directions[0][0])
    typed = annotations.pieces(page.view)
    rules, coloured = boxes_of(drawing.rules), boxes_of(drawing.coloured_rules + annotations.strikes)
    for angle, alike in directions:
        is_main = abs((angle - page.view.angle + 180) % 360 - 180) < 8
        view = page.view if is_main else View(drawing.bounds, angle)
        upright = Upright(alike, view)
        upright.strike(_horizontal(view.boxes(rules)), surely=False)
        upright.strike(_horizontal(view.boxes(coloured)), surely=True)
        page.has_struck_text |= bool(upright.struck.any())
        pieces = upright.pieces(typed if is_main else [])
        if is_main:
            page.pieces += pieces
        else:
            page.asides.append(" ".join(joined(row).text for row in rows_of(pieces)))
    page.pieces += typed
    page.rules = _horizontal(page.view.boxes(np.vstack([rules, boxes_of(drawing.coloured_rules)])))


def _horizontal(rules: Boxes) -> Boxes:
    """A strike-out annotation is as tall as its line, so over one letter it is taller than it is wide."""
    width, height = (rules[:, 2:] - rules[:, :2]).T
    return rules[(width > height) | (width > 4)]
