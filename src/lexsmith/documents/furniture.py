"""Page numbers, running headers and footers: printed on the page, but no part of the text.

Repeating is not enough to make a line furniture, since order forms repeat their terms too.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from lexsmith.documents.headings import is_title, states_terms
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
_PAGE_IN_LINE = re.compile(r"(?i:\bpage \d{1,4}(?: of \d{1,4})?)|(?<=[.|] )\d{1,4}$")
_COUNTS_PAGES = re.compile(
    r"(?i:\bpage\b|\bpg?\. ?\d)|\d (?:of|/) \d|\d{5}|[-–—|/] ?\d+$|^\d+ ?[-–—|/]|[页頁]"
)
_UNIT = re.compile(
    r"%|(?i:(?:business |calendar |working )?(?:days?|weeks?|months?|years?|hours?|per ?cent))\b"
)
_RULE = re.compile(r"[-_=–— ]{3,}")
_FORM_FIELD = re.compile(r"(?:by|name|title|date|its|signature)\s*:|in witness|[\W\d_]*$", re.IGNORECASE)
_LINE_NUMBER = re.compile(r"(\d{1,4})(?:\s+|$)")
_FEWEST_LINES_OF_PLEADING_PAPER = 20


def find_furniture(lines: Sequence[Line]) -> set[Line]:
    """`lines` run from the top of each page to its foot."""
    edges = {index for index, line in enumerate(lines) if line.turned}
    numbers = _page_numbers(lines, edges)
    edges |= numbers | {index + 1 for index in numbers}
    found = numbers | {index for index, line in enumerate(lines) if _RULE.fullmatch(line.text)}
    if not edges:
        return {lines[index] for index in found}
    edges |= {0, len(lines)}
    keys = [_running_key(line.text) for line in lines]
    pages = 1 + max(len(numbers), sum(line.turned for line in lines))
    running = _running(lines, keys, edges, pages)
    copies: dict[str, set[int]] = defaultdict(set)
    at_foot = set()
    for edge in edges:
        for inwards in (range(edge, edge + _EDGE_LINES), range(edge - 1, edge - 1 - _EDGE_LINES, -1)):
            for index in inwards:
                if not 0 <= index < len(lines):
                    break
                if keys[index] in running:
                    copies[keys[index]].add(index)
                    at_foot.update([index] if index < edge and index not in edges - numbers else [])
                elif index in found or _is_page_mark(lines[index]):
                    found.add(index)
                else:
                    break
    interrupting = _interrupting(lines, found.union(*copies.values()))
    for indices in copies.values():
        if states_terms(lines[min(indices)].text):
            found |= _needless_copies(lines, sorted(indices), interrupting)
        elif indices & (interrupting | at_foot) or not _are_headings([lines[i] for i in indices], pages):
            found |= indices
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


def line_numbers(texts: Sequence[str]) -> dict[int, int]:
    """For each line that begins with its own line number, where its words begin.

    Clauses and table rows are counted too, but only lines are counted in mid-sentence.
    """
    counts: list[list[tuple[int, int]]] = []
    starts = {}
    for index, text in enumerate(texts):
        if match := _LINE_NUMBER.match(text):
            starts[index] = match.end()
            entry = index, int(match[1])
            if count := next((each for each in reversed(counts[-4:]) if _counts_on(each, *entry)), None):
                count.append(entry)
            else:
                counts.append([entry])

    def is_in_mid_sentence(index: int) -> bool:
        before, words = texts[index - 1][starts.get(index - 1, 0) :], texts[index][starts[index] :]
        return index > 0 and len(before) > 30 and bool(words) and runs_on(before, words)

    found: dict[int, int] = {}
    for count in counts:
        indices = [index for index, _ in count]
        if len(indices) < 3:
            continue
        bare = sum(starts[index] == len(texts[index]) for index in indices)
        is_unbroken = indices[-1] - indices[0] < 1.5 * len(indices)
        is_pleading = len(indices) >= _FEWEST_LINES_OF_PLEADING_PAPER and is_unbroken and bare > 2
        if is_pleading or sum(map(is_in_mid_sentence, indices)) >= max(1, len(indices) / 8):
            found |= {index: starts[index] for index in indices}
    return found


def _counts_on(count: Sequence[tuple[int, int]], index: int, number: int) -> bool:
    """Every line or every fifth may be numbered, and the count may start again on each page."""
    last_index, last = count[-1]
    step = count[1][1] - count[0][1] if len(count) > 1 else number - last
    if step not in (1, 5, 10) or number % step:
        return False
    follows = number == last + step or (number == step and last >= 15)
    return follows and step / 2 <= index - last_index <= step + (8 if len(count) > 2 else 3)


def _running(lines: Sequence[Line], keys: Sequence[str], edges: set[int], pages: int) -> set[str]:
    """The keys that recur at the edges of pages, and seldom elsewhere."""
    near = {index for edge in edges for index in range(edge - _EDGE_LINES, edge + _EDGE_LINES)}
    at_edges = Counter(key for index, key in enumerate(keys) if index in near)
    on_pages = Counter(
        key for key, _ in {(key, lines[index].page or index) for index, key in enumerate(keys)}
    )
    anywhere = Counter(keys)
    return {
        key
        for key, count in at_edges.items()
        if key
        and min(count, on_pages[key]) >= (3 if pages > 3 else 2)
        and count >= 0.7 * anywhere[key]
        and anywhere[key] <= 2 * pages
    }


def _interrupting(lines: Sequence[Line], candidates: set[int]) -> set[int]:
    """The candidates that stand in the middle of a sentence."""
    others = [index for index in range(len(lines)) if index not in candidates]
    return {
        between
        for before, after in pairwise(others)
        if after > before + 1 and runs_on(lines[before].text, lines[after].text)
        for between in range(before + 1, after)
    }


def _needless_copies(lines: Sequence[Line], copies: Sequence[int], interrupting: set[int]) -> set[int]:
    """Terms in the margin are read once. Elsewhere they are read unless they cut into a sentence."""
    in_margin = all(lines[index].zone in ("head", "foot") for index in copies)
    wordings = defaultdict(list)
    for index in copies[::-1] if lines[copies[0]].zone == "foot" else copies:
        wordings[_PAGE_IN_LINE.sub("", lines[index].text)].append(index)
    needless = set()
    for alike in wordings.values():
        kept = min(alike, key=lambda index: index in interrupting)
        needless |= {index for index in alike if index != kept and (in_margin or index in interrupting)}
    return needless


def _are_headings(copies: Sequence[Line], pages: int) -> bool:
    """`Order Form 1` and `Order Form 2` may each begin a page, and so may the title of each part."""
    if len({line.text for line in copies}) > 1:
        return not _COUNTS_PAGES.search(copies[0].text)
    return len(copies) < pages / 3 and all(line.zone == "body" and is_title(line.text) for line in copies)


def _is_page_mark(line: Line) -> bool:
    if _NUMBER_AT_EDGE.fullmatch(line.text):
        return not line.fixed and _stands_apart(line)
    if len(line.text) > 90 or not _PAGE_OF.search(line.text):
        return False
    return not (states_terms(line.text) or re.search(r"\b[a-z]+ [a-z]+\b", line.text))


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
        at_edge = (index in edges or index + 1 in edges) and (counts_on or _stands_apart(lines[index]))
        if not counts_on and _is_a_figure(lines[index - 1 : index + 2]):
            continue
        if at_edge or interrupts or (counts_on and any(line.spaced for line in lines[index : index + 2])):
            found.add(index)
    return found


def _stands_apart(number: Line) -> bool:
    """The last cell of a table is a number at the foot of the page too."""
    return number.spaced or number.zone != "body" or number.text == str(number.page)


def _is_a_figure(three: Sequence[Line]) -> bool:
    """Of a number on a line of its own: `within` / `30` / `days`."""
    if len(three) < 3 or three[1].zone in ("head", "foot"):
        return False
    return bool(_UNIT.match(three[2].text)) and not re.search(r"\d\)?$", three[0].text)


def _running_key(text: str) -> str:
    """What a header or footer has in common from page to page, or nothing for a line that cannot be one."""
    if len(text) > 400 or _FORM_FIELD.match(text):
        return ""
    marker = marker_at(text)
    if marker and marker.rank == "attachment":
        return text
    if marker and (marker.shape or "." in marker.value):
        return ""
    return re.sub(r"\d+", "#", text)
