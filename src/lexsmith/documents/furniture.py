"""Page numbers, running headers and footers: printed on the page, but no part of the text."""

import re
from collections import Counter
from collections.abc import Sequence

from lexsmith.documents.lines import Line, runs_on
from lexsmith.documents.markers import marker_at

_EDGE_LINES = 6
_PAGE_LABEL = re.compile(
    r"(?i:<page>\s*\d*|(?:[-–]\s*)?page\s+(?:\d{1,4}|[ivx]{1,5})(?:\s*(?:of|/)\s*\d{1,4})?(?:\s*[-–])?)"
    r"|[-–—]\s?(?:\d{1,4}|[ivx]{1,5})\s?[-–—]|第\s*\d+\s*[页頁](?:[，,/\s]*共\s*\d+\s*[页頁])?"
    r"|[\[<]\d{1,4} [A-Z][A-Za-z.\d ]{1,14},? \d{1,4}(?:, \d{1,4})?[\]>]"
)
_NUMBER_AT_EDGE = re.compile(r"\d{1,3}(?:\s*(?:of|/|\|)\s*\d{1,4})?|[ivx]{1,5}|[A-Z]{1,2}\s?[-–]\s?\d{1,3}")
_PAGE_OF = re.compile(r"\bPage \d{1,4} of \d{1,4}\b")
_RULE = re.compile(r"[-_=–— ]{3,}")
_OPERATIVE = re.compile(
    r"\b(?:shall|will|may(?! \d)|must|agrees?|liable|hereby|overrul\w+)\b|不得|应当|有权", re.I
)
_FORM_FIELD = re.compile(r"(?:by|name|title|date|its|signature)\s*:|in witness|[\W\d_]*$", re.IGNORECASE)
_LEGEND = re.compile(r"confidential treatment|omitted|redacted", re.IGNORECASE)


def find_furniture(lines: Sequence[Line]) -> set[Line]:
    """`lines` run from the top of each page to its foot."""
    edges = {index for index, line in enumerate(lines) if line.turned}
    numbers = _page_numbers(lines, edges)
    edges |= numbers | {index + 1 for index in numbers}
    if not edges:
        return {line for line in lines if _RULE.fullmatch(line.text)}
    edges |= {0, len(lines)}
    keys = [_running_key(line.text) for line in lines]
    near = {index for edge in edges for index in range(edge - _EDGE_LINES, edge + _EDGE_LINES)}
    at_edges = Counter(key for index, key in enumerate(keys) if index in near)
    on_pages = Counter(
        key for key, _ in {(key, lines[index].page or index) for index, key in enumerate(keys)}
    )
    anywhere = Counter(keys)
    pages = 1 + max(len(numbers), sum(line.turned for line in lines))
    running = {
        key
        for key, count in at_edges.items()
        if key
        and min(count, on_pages[key]) >= (3 if pages > 3 else 2)
        and count >= 0.7 * anywhere[key]
        and anywhere[key] <= 2 * pages
    }
    found = numbers | {index for index, line in enumerate(lines) if _RULE.fullmatch(line.text)}
    for edge in edges:
        for inwards in (range(edge, edge + _EDGE_LINES), range(edge - 1, edge - 1 - _EDGE_LINES, -1)):
            for index in inwards:
                if not 0 <= index < len(lines):
                    break
                if not (index in found or keys[index] in running or _is_page_mark(lines[index])):
                    break
                found.add(index)
    return {lines[index] for index in found}


def without(lines: Sequence[Line], furniture: set[Line]) -> list[Line]:
    """The other lines, each knowing whether a page ended before it."""
    kept, turned, spaced = [], False, False
    for line in lines:
        if line in furniture:
            turned |= line.turned or not _RULE.fullmatch(line.text)
            spaced = True
        else:
            line.turned |= turned
            line.spaced |= spaced
            kept.append(line)
            turned = spaced = False
    return kept


def _is_page_mark(line: Line) -> bool:
    if _NUMBER_AT_EDGE.fullmatch(line.text):
        return not line.fixed
    if len(line.text) > 90 or _OPERATIVE.search(line.text) or re.search(r"\b[a-z]+ [a-z]+\b", line.text):
        return False
    return _PAGE_OF.search(line.text) is not None


def _page_numbers(lines: Sequence[Line], edges: set[int]) -> set[int]:
    """Page numbers wherever they stand: a filing's pages are often not those of its PDF."""
    found = {index for index, line in enumerate(lines) if _PAGE_LABEL.fullmatch(line.text)}
    bare = [
        (index, int(line.text))
        for index, line in enumerate(lines)
        if len(line.text) <= 3 and line.text.isdecimal() and not line.fixed
    ]
    for place, (index, number) in enumerate(bare):
        counts_on = any(
            other - number == (1 if other_index > index else -1) and abs(other_index - index) > 1
            for other_index, other in bare[max(0, place - 2) : place + 3]
        )
        interrupts = 0 < index < len(lines) - 1 and lines[index].spaced and lines[index + 1].spaced
        interrupts = interrupts and runs_on(lines[index - 1].text, lines[index + 1].text)
        at_edge = index in edges or index + 1 in edges
        if at_edge or interrupts or (counts_on and any(line.spaced for line in lines[index : index + 2])):
            found.add(index)
    return found


def _running_key(text: str) -> str:
    """What a header or footer has in common from page to page, or nothing for a line that cannot be one."""
    if _LEGEND.search(text[:400]) and len(text) < 400:
        return text
    if (
        len(text) > 160
        or _OPERATIVE.search(text)
        or (text[0].islower() and not text.startswith(("www", "http")))
    ):
        return ""
    if _FORM_FIELD.match(text):
        return ""
    marker = marker_at(text)
    if marker and marker.rank == "attachment":
        return text
    if marker and (marker.shape or "." in marker.value):
        return ""
    return re.sub(r"\d+", "#", text)
