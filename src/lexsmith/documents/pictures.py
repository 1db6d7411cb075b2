"""Telling a picture that may hold a page of text from a logo or a signature, by its size."""

import re

_POINTS = {"": 0.75, "px": 0.75, "pt": 1, "in": 72, "cm": 28.35, "mm": 2.835, "em": 12, "%": 4.68}


def could_be_a_page(width: float, height: float) -> bool:
    """Sizes are in points: half as tall as a page, or most of its width and a dozen lines."""
    return (height > 390 and width > 200) or (width > 340 and height > 160)


def points(length: str) -> float:
    """A length as CSS writes it, or 0. A percentage is of the width of a page's text."""
    match = re.fullmatch(r"(\d{1,12}(?:\.\d*)?|\.\d+)\s*([a-z]{2}|%|)", length.strip())
    return float(match[1]) * _POINTS.get(match[2], 0) if match else 0
