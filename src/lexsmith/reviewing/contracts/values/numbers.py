"""Numbers in words, in figures, or in both: "thirty (30)"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from lexsmith.documents.numerals import format_number, spelt

Value = TypeVar("Value")

SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
_WORDS = {spelt(number): number for number in (*range(20), *range(20, 100, 10))} | {"hundred": 100} | SCALES
_ORDINALS = [format_number(number, "ordinalText").lower() for number in range(1, 21)]
ORDINAL = rf"(?:(?:twenty|thirty)[- ])?(?:{'|'.join(_ORDINALS)}|thirtieth)|\d{{1,2}} ?(?:st|nd|rd|t ?h)"

BLANK = r"\[[^\[\]]{0,40}\]|\{[^{}]{0,60}\}|_{2,80}|\*{1,80}|[●•█]{1,80}|\b(?-i:X{2,80})\b"
"""What stands where a value was redacted or never filled in."""
_WORD = rf"(?:{'|'.join(sorted(_WORDS, key=len, reverse=True))})\b"
_FIGURES = r"\d{1,3}(?:,\d{3}){1,5}(?:\.\d{1,6})?|\d{1,3}(?:\.\d{3}){2,5}|\d{1,15}(?:\.\d{1,6})?"
_NUMBER = re.compile(
    rf"\b(?P<words>{_WORD}(?:(?:,? |- ?)(?:and[ -])?{_WORD}){{0,20}})"
    rf"|(?<![\d.])\[?(?P<figures>{_FIGURES})(?!\d)\]?|{BLANK}",
    re.IGNORECASE,
)
_BRACKET_OPENS = re.compile(r" ?\( ?")
_BRACKET_CLOSES = re.compile(r" ?\)")
_AND_A_HALF = re.compile(r"(?i)[ -]and[ -](?:a|one)[ -]half\b")


@dataclass(frozen=True)
class Found(Generic[Value]):
    """A value and its place in the text that was searched."""

    value: Value | None
    """None where one stands but cannot be known: it is blank, redacted, ambiguous or contradicts itself."""
    start: int
    end: int


@dataclass(frozen=True)
class Number:
    start: int
    end: int
    in_words: float | None = None
    in_figures: float | None = None

    @property
    def value(self) -> float | None:
        stated = {self.in_words, self.in_figures} - {None}
        return stated.pop() if len(stated) == 1 else None


def find_numbers(text: str) -> list[Number]:
    """A number and its repetition in brackets are one. A blank is a number without a value."""
    numbers: list[Number] = []
    for number in _single_numbers(text):
        last = numbers[-1] if numbers else None
        closing = _BRACKET_CLOSES.match(text, number.end)
        if last and closing and _BRACKET_OPENS.fullmatch(text, last.end, number.start):
            words, figures = (last, number) if last.in_words is not None else (number, last)
            if words.in_figures is None and figures.in_words is None:
                numbers[-1] = Number(last.start, closing.end(), words.in_words, figures.in_figures)
                continue
        numbers.append(number)
    return numbers


def ordinal_value(ordinal: str) -> int:
    """Of what `ORDINAL` matches."""
    if figures := re.match(r"\d+", ordinal):
        return int(figures[0])
    *tens, last = re.split("[- ]", ordinal.casefold())
    return sum(_WORDS[word] for word in tens) + (30 if last == "thirtieth" else _ORDINALS.index(last) + 1)


def plain_number(number: float) -> str:
    return f"{number:.6f}".rstrip("0").rstrip(".")


def _single_numbers(text: str) -> Iterator[Number]:
    position = 0
    while found := _NUMBER.search(text, position):
        position = found.end()
        if found["words"]:
            value, position = _read_words(text, *found.span())
            if half := _AND_A_HALF.match(text, position):
                value, position = value + 0.5, half.end()
            yield Number(found.start(), position, in_words=value)
        elif figures := found["figures"]:
            separator = "." if figures.count(".") > 1 else ","
            yield Number(*found.span(), in_figures=float(figures.replace(separator, "")))
        else:
            yield Number(*found.span())


def _read_words(text: str, start: int, end: int) -> tuple[float, int]:
    """The first number in a run of number words, and where it ends. "Two one-year terms" holds two."""
    total = group = 0
    room, reached = 100, start
    for word in re.finditer(r"(?i)\b(?!and\b)\w+", text[start:end]):
        value = _WORDS.get(word[0].casefold(), 0)
        is_joined = text[reached : start + word.start()] in ("", " ", "-", "- ")
        if value == 100:
            group, room = (group or 1) * 100, 100
        elif value > 100:
            total, group, room = total + (group or 1) * value, 0, 100
        elif value < room and (is_joined or room == 100):
            group, room = group + value, 10 if value >= 20 else 0
        else:
            break
        reached = start + word.end()
    return total + group, reached
