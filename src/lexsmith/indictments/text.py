"""One form for text that is wrapped, spaced out, or has lost its white space."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import pairwise

# PDF files often hold a radical (⼀) where the character that looks like it (一) was typed.
_CLEANED: dict[int, str | None] = {
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0x2F00, 0x2FD6)},
    **str.maketrans({"⺠": "民", "⻑": "長", "⻄": "西"}),
    **dict.fromkeys(map(ord, "\0\x1a\xad\u200b\u200c\u200d\u2060\ufeff")),
}
_FOLDED = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},
    **str.maketrans(
        "爲証条ㄧ〇◯﹐﹑､｡﹔﹕︰﹙﹚〔〕【】‐‑–—−﹣『』“”", "為證條一○○,、、。;::()()()------「」「」"
    ),
}
_PAGE_LABEL = re.compile(r"[(（]?(?:第\d+頁(?:[,，/]?共\d+頁)?|續[上下次]頁)[)）]?|-\d{1,3}-")
_LINE_NUMBER = re.compile(r"\s*+(\d{1,2})(?:\s|$)")
_SPACE_OUTSIDE_LATIN = re.compile(r"(?<![A-Za-z0-9]) | (?![A-Za-z0-9])")

ITEM_NUMBER = (
    r"(?:[一二三四五六七八九十壹貳參叁肆伍陸]{1,3}[、.]|\([一二三四五六七八九十\d]{1,3}\)、?|\d{1,2}[、.]"
    r"|[\u2460-\u249b\u3220-\u3229\u3280-\u3289\ue000-\uf8ff\U000f0000-\U000fffff]、?)"
)
"""一、 (一) 1. ㈠ ⑴, and the private-use characters with which the offices' software writes them."""


@dataclass(frozen=True)
class CompactText:
    written: str
    """The document's own characters, with white space only between Latin words and numbers."""
    folded: str
    """The same offsets, with half-width digits and punctuation and one spelling of variant characters."""
    line_starts: frozenset[int]

    def with_line_breaks(self, start: int, end: int) -> str:
        return "".join("\n" * (at in self.line_starts) + self.written[at] for at in range(start, end))


def compact(text: str) -> CompactText:
    lines: list[str] = []
    starts = {0}
    length = 0
    for line in _without_line_numbers(unicodedata.normalize("NFC", text).translate(_CLEANED).splitlines()):
        line = _SPACE_OUTSIDE_LATIN.sub("", " ".join(line.split()))
        if line and not _PAGE_LABEL.fullmatch(line):
            lines.append(line)
            length += len(line)
            starts.add(length)
    written = "".join(lines)
    return CompactText(written, written.translate(_FOLDED), frozenset(starts))


def _without_line_numbers(lines: list[str]) -> list[str]:
    """The courts print 01 to 31 down the margin. A table numbers its rows too, but only later."""
    lines = [line for line in lines if line.strip()]
    found = [_LINE_NUMBER.match(line) for line in lines]
    numbers = [int(number[1]) for number in found[:20] if number]
    if sum(second == first + 1 for first, second in pairwise(numbers)) < 7:
        return lines
    return [line[number.end() :] if number else line for line, number in zip(lines, found, strict=True)]
