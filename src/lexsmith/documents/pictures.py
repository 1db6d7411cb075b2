"""Telling a picture that may hold a page of text from a logo or a signature, by its size."""

import io
import re
import warnings

_POINTS = {"": 0.75, "px": 0.75, "pt": 1, "in": 72, "cm": 28.35, "mm": 2.835, "em": 12, "%": 4.68}


def could_be_a_page(width: float, height: float) -> bool:
    """Sizes are in points: half as tall as a page, or most of its width and a dozen lines."""
    return (height > 390 and width > 200) or (width > 340 and height > 160)


def unread_picture(where: str) -> str:
    return (
        f"the large picture {where} was not read. If it shows text, save the document as a PDF, "
        "which the ocr extra can read."
    )


def pixel_size(picture: bytes) -> tuple[int, int]:
    """Only the header is read. What is no picture has no size."""
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(picture)) as image:
            return image.size
    except Image.DecompressionBombError:
        return 10_000, 10_000
    except (OSError, ValueError):
        return 0, 0


def points(length: str) -> float:
    """A length as CSS writes it, or 0. A percentage is of the width of a page's text."""
    match = re.fullmatch(r"(\d{1,12}(?:\.\d*)?|\.\d+)\s*([a-z]{2}|%|)", length.strip())
    return float(match[1]) * _POINTS.get(match[2], 0) if match else 0
