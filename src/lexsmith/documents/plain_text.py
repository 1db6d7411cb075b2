"""Text files, whether wrapped at a margin or a paragraph to the line. Offsets are those of the text."""

import itertools
import re
from collections.abc import Sequence

from lexsmith.documents.blocks import ERASED, Block, Reading
from lexsmith.documents.foreign_sentences import runs_on_abroad
from lexsmith.documents.furniture import find_furniture, line_numbers, without
from lexsmith.documents.lines import Joiner, Line, paragraphs, runs_on

_WIDEST_MARGIN = 135
_BLANK_LINES_OF_A_PAGE_BREAK = 4


def read_text(text: str) -> Reading:
    lines = text_lines(text)
    joiner = Joiner(lines)
    kept = without(lines, find_furniture(lines))
    return Reading(text, [_block(paragraph, joiner) for paragraph in paragraphs(kept)])


def text_lines(text: str) -> list[Line]:
    lines: list[Line] = []
    widths = []
    page = 1 if "\f" in text else None
    position = 0
    for match in re.finditer(r"[^\s\ufeff](?:[^\n\r\f]*\S)?", text):
        gap = text[position : match.start()].replace("\r\n", "\n").replace("\r", "\n")
        breaks = gap.count("\n")
        page = page and page + gap.count("\f")
        turned = "\f" in gap or breaks > _BLANK_LINES_OF_A_PAGE_BREAK
        lines.append(Line(match[0], page, spaced=breaks > 1, turned=turned, start=match.start()))
        widths.append(len(gap.rpartition("\n")[2]) + len(match[0]))
        position = match.end()
    numbered = line_numbers([line.text for line in lines])
    for index, start in numbered.items():
        lines[index].text, lines[index].start = lines[index].text[start:], lines[index].start + start
    for line, below in itertools.pairwise(lines):
        below.spaced |= not line.text
        below.turned |= line.turned and not line.text
    widths = [width for line, width in zip(lines, widths, strict=True) if line.text]
    lines = [line for line in lines if line.text]
    _mark_full_lines(lines, widths)
    return lines


def _mark_full_lines(lines: Sequence[Line], widths: Sequence[int]) -> None:
    """A text is wrapped if it breaks lines in mid-sentence, and its margin is where it does so."""
    pairs = list(zip(lines, lines[1:], widths, strict=False))
    broken = sorted(
        width
        for line, below, width in pairs
        if width > 20
        and not below.turned
        and (runs_on(line.text, below.text) or (not below.spaced and runs_on_abroad(line.text, below.text)))
    )
    if not broken:
        return
    margin = broken[len(broken) // 2]
    overlong = sum(width > 1.5 * margin for width in widths)
    if margin > _WIDEST_MARGIN or overlong > len(broken):
        return
    double_spaced = all(line.spaced for line in lines[1:]) and len(broken) > len(lines) / 4
    for line, below, width in pairs:
        line.full = 0.85 * margin <= width + len(below.text.split(maxsplit=1)[0]) and width < 1.5 * margin
        below.spaced &= not double_spaced


def _block(paragraph: Sequence[Line], joiner: Joiner) -> Block:
    """As long as its stretch of the file, with whatever lies between its lines blanked."""
    first = paragraph[0]
    pieces = [first.text]
    page_turns = []
    for before, line in itertools.pairwise(paragraph):
        dropped, between = joiner.seam(before.text, line.text)
        if dropped:
            pieces[-1] = pieces[-1][:-dropped]
        pieces += [(between or ERASED) * (line.start - before.start - len(before.text) + dropped), line.text]
        if line.page and line.page != before.page:
            page_turns.append((line.start - first.start, line.page))
    return Block("".join(pieces), page=first.page, page_turns=page_turns, start=first.start)
