"""What is found on one page, before it is put in order."""

import cmath
import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Boxes = NDArray[np.float64]
"""A row for each box: its least x and y, then its greatest."""

LINE_HEIGHT = 1.15
"""Of the font size."""


def boxes_of(rows: object) -> Boxes:
    return np.array(rows, dtype=float).reshape(-1, 4)


@dataclass(frozen=True)
class View:
    """The page turned so that some of its text is upright. Points count right and down from its centre."""

    bounds: tuple[float, float, float, float]
    """Of the page, in the file's own coordinates, where y grows upwards."""
    angle: float
    """The direction in which that text runs in those coordinates, in degrees."""

    @property
    def quarter_turns(self) -> int:
        return round(self.angle / 90) % 4

    @property
    def height(self) -> float:
        left, bottom, right, top = self.bounds
        return right - left if self.quarter_turns % 2 else top - bottom

    def points(self, x: NDArray[np.float64], y: NDArray[np.float64]) -> NDArray[np.complex128]:
        left, bottom, right, top = self.bounds
        from_centre = x - (left + right) / 2 - 1j * (y - (bottom + top) / 2)
        return from_centre * cmath.exp(1j * math.radians(self.angle))

    def boxes(self, boxes: Boxes) -> Boxes:
        centres = self.points((boxes[:, 0] + boxes[:, 2]) / 2, (boxes[:, 1] + boxes[:, 3]) / 2)
        middle, half = np.column_stack([centres.real, centres.imag]), (boxes[:, 2:] - boxes[:, :2]) / 2
        half = half[:, ::-1] if self.quarter_turns % 2 else half
        return np.hstack([middle - half, middle + half])


@dataclass(eq=False, slots=True)
class Piece:
    """Words that stand close together on one line. Struck-out characters are `ERASED`."""

    text: str
    left: float
    right: float
    baseline: float
    height: float
    order: int | None = None
    """Its place in the order of drawing, if it is printed text."""
    typed: bool = False
    """It was filled in on top of the page."""
    column: int | None = None
    """Where it is a whole cell of a form that has heads above its values."""


@dataclass
class Page:
    view: View
    pieces: list[Piece] = field(default_factory=list)
    rules: Boxes = field(default_factory=lambda: boxes_of([]))
    """Horizontal lines, such as those between the rows of a table."""
    asides: list[str] = field(default_factory=list)
    """Text that runs in another direction or over the rest, such as a stamp or a watermark."""
    has_struck_text: bool = False
    has_hidden_text: bool = False
    recognised: bool = False
    """Its words come from OCR, ours or the scanner's."""
    unread: bool = False
