"""Pages that show their words as a picture: telling them from logos, and reading them by OCR."""

import io
import math
import os
import re
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from lexsmith.core.errors import InputError
from lexsmith.documents import limits
from lexsmith.documents.pdf.drawing import Drawing, Pixels
from lexsmith.documents.pdf.glyphs import Glyphs
from lexsmith.documents.pdf.page import Page, Piece, View, boxes_of

OCR_PIXELS = 2000
"""Along the longer side of a page: about 180 to the inch."""

_MARGIN = 0.12
_SCANNED_SHARE_OF_PAGE = 0.3
_CHARACTERS_OF_A_STAMP = 200
_CHARACTERS_OF_A_FULL_PAGE = 1200
_UNDERLINED_SPACE = re.compile(r"(?<=[A-Za-z.])_(?=[A-Za-z])")
_SURE, _LEGIBLE = 0.85, 0.6


def can_recognise() -> bool:
    return find_spec("rapidocr") is not None


def has_pictured_text(drawing: Drawing, glyphs: Glyphs, has_text_layer: bool) -> bool:
    """Whether the pictures seem to say something that the `glyphs` do not."""
    if not drawing.pictures:
        return False
    if not len(glyphs):
        return True
    pictures, page = boxes_of(drawing.pictures), boxes_of(drawing.bounds)
    margin = _MARGIN * (page[:, 2:] - page[:, :2])
    body = page + np.hstack([margin, -margin])
    in_middle = glyphs[glyphs.within(body)]
    if has_text_layer and in_middle.within(pictures).sum() > _CHARACTERS_OF_A_STAMP:
        return False
    in_body = np.minimum(pictures[:, 2:], body[:, 2:]) - np.maximum(pictures[:, :2], body[:, :2])
    shares = in_body.clip(0).prod(axis=1) / (drawing.area * (1 - 2 * _MARGIN) ** 2)
    # A picture with a page of text on it is a background.
    for large in np.flatnonzero(shares > _SCANNED_SHARE_OF_PAGE):
        shares[large] *= in_middle.within(pictures[large, None]).sum() < _CHARACTERS_OF_A_FULL_PAGE
    pictures, share = pictures[shares > 0], shares.sum()
    if share < 0.01:
        return False
    pixels = drawing.render_without_text()
    dark = pixels < min(0.7 * np.median(pixels[::8, ::8]), 180)
    ink = np.zeros_like(dark)
    for area in drawing.areas(pictures, ink.shape):
        ink[area] = dark[area]
    for area in drawing.areas(glyphs.boxes, ink.shape):
        ink[area] = False
    # A letterhead has lines of text too, in the top and bottom margins.
    rows, columns = drawing.areas(body, ink.shape)[0]
    if _looks_like_text(ink[rows]) or _looks_like_text(ink[:, columns].T):
        return True
    if share < _SCANNED_SHARE_OF_PAGE or has_text_layer:
        return False
    # Under a few words, a large picture is a scan unless it is as pale as a background.
    is_pale = (pixels[rows, columns] < 180).mean() < 0.002
    return not len(in_middle) or (len(in_middle) < 3 * _CHARACTERS_OF_A_STAMP and not is_pale)


def _looks_like_text(ink: Any) -> bool:
    """It has one long line or two shorter ones, where a logo or a signature has only a few words."""
    strokes = (ink[:, 1:] & ~ink[:, :-1]).sum(axis=1)

    def lines(fewest_strokes: int) -> int:
        edges = np.flatnonzero(np.diff(strokes >= fewest_strokes, prepend=False, append=False))
        return int(np.sum(edges[1::2] - edges[::2] >= 4))

    return lines(65) > 0 or lines(35) > 1


def recognise(pixels: Pixels, view: View) -> Page:
    """Read an unturned picture of the page. It is tried as `view` shows it first, then turned."""
    readings = {}
    turns = [view.quarter_turns]
    for turn in turns:
        boxes, texts, scores = _lines(np.rot90(pixels, -turn))
        along, down = boxes[:, 1] - boxes[:, 0], boxes[:, 3] - boxes[:, 0]
        is_sideways = np.abs(down).sum() > np.abs(along).sum()
        sureness = 0.0 if is_sideways or not texts else np.average(scores, weights=np.abs(along))
        readings[sureness] = turn, boxes, texts, scores
        if sureness > _SURE or not texts:
            break
        if len(turns) == 1:
            turns += [(turn + more) % 4 for more in ((3, 1) if is_sideways else (2,))]
    turn, boxes, texts, scores = readings[max(readings)]
    page = Page(View(view.bounds, 90.0 * turn), recognised=bool(texts))
    if not texts:
        return page
    height, width = np.rot90(pixels, -turn).shape
    boxes = (boxes - complex(width, height) / 2) * page.view.height / height
    boxes *= np.exp(-1j * np.angle((boxes[:, 1] - boxes[:, 0] + boxes[:, 2] - boxes[:, 3]).sum()))
    heights = np.abs(boxes[:, 3] - boxes[:, 0])
    usual = float(np.median(heights))
    for box, text, score, own in zip(boxes, texts, scores, heights.tolist(), strict=True):
        # A box is drawn loosely around its words, and is taller where they have descenders.
        size = 0.85 * (usual if 0.7 < own / usual < 1.4 else own)
        left, right = float(box.real.min()) + 0.15 * size, float(box.real.max()) - 0.15 * size
        if score >= _LEGIBLE:
            page.pieces.append(
                Piece(
                    _UNDERLINED_SPACE.sub(" ", text).strip(),
                    left,
                    right,
                    float(box.imag.mean()) + 0.25 * size,
                    size,
                )
            )
        elif right - left > 10 * size:
            page.unread = True
    page.unread |= max(readings) < _LEGIBLE and len(texts) > 2
    return page


def pages_of_picture(raw: bytes, name: str) -> Iterator[Page]:
    from PIL import Image, ImageOps, ImageSequence

    try:
        picture = Image.open(io.BytesIO(raw))
        # The further frames of other formats are previews or animation.
        frames = picture.n_frames if picture.format == "TIFF" else 1  # type: ignore[attr-defined]
        limits.check_pages(name, frames)
        for _, frame in zip(range(frames), ImageSequence.Iterator(picture), strict=False):
            # A fax has half as many dots to the inch down the page as across it.
            across, down = (float(dots) or 1.0 for dots in frame.info.get("dpi", (1, 1)))
            stretch = across / down if 0.4 < across / down < 2.5 else 1.0
            upright = ImageOps.exif_transpose(frame)
            if upright.mode.startswith("I"):
                upright = upright.convert("I").point(lambda level: level * (1 / 256))
            on_paper = Image.alpha_composite(
                Image.new("RGBA", upright.size, "white"), upright.convert("RGBA")
            )
            width, height = upright.width, upright.height * stretch
            scale = min(1.0, OCR_PIXELS / max(width, height))
            pixels = np.asarray(
                on_paper.convert("L").resize((math.ceil(width * scale), math.ceil(height * scale)))
            )
            yield recognise(pixels, View((0, 0, pixels.shape[1], pixels.shape[0]), 0.0))
    except Image.DecompressionBombError as error:
        raise InputError(f"{name}: too large a picture. Scan it at 300 dots to the inch.") from error
    except (OSError, SyntaxError, EOFError) as error:
        raise InputError(f"{name}: damaged or not a picture. Get a fresh copy, or save it as PDF.") from error


def _lines(pixels: Pixels) -> tuple[Any, list[str], list[float]]:
    """For each line: its corners as complex numbers, clockwise from the top left; its text; a score."""
    found: Any = _engine()(np.ascontiguousarray(pixels)) if np.ptp(pixels) > 30 else None
    if not getattr(found, "txts", None):
        return np.zeros((0, 4), dtype=complex), [], []
    return found.boxes[..., 0] + 1j * found.boxes[..., 1].astype(float), list(found.txts), list(found.scores)


@cache
def _engine() -> Any:
    import onnxruntime
    import rapidocr

    onnxruntime.disable_telemetry_events()
    # Given the paths of the models in its own package, it never tries to download them.
    models = Path(rapidocr.__file__).parent / "models"
    threads = os.environ.get("OMP_NUM_THREADS", "")
    return rapidocr.RapidOCR(
        params={
            "Det.model_path": str(max(models.glob("*_det_*.onnx"))),
            "Rec.model_path": str(max(models.glob("*_rec_*.onnx"))),
            # Finding lines in a smaller copy, and reading them singly, takes under half the time.
            "Det.limit_type": "max",
            "Det.limit_side_len": 1280,
            "Rec.rec_batch_num": 1,
            "EngineConfig.onnxruntime.intra_op_num_threads": int(threads) if threads.isdecimal() else -1,
            "Global.use_cls": False,
            "Global.text_score": 0.0,
            "Global.log_level": "critical",
        }
    )
