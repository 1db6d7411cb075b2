"""Lists written inside one sentence: `Supplier shall not: (a) assign; or (b) subcontract.`"""

import re
from dataclasses import dataclass

from lexsmith.documents.numerals import chinese, roman

_FIRST_ITEM = re.compile(r"[:：]\s*(?P<label>[(（](?P<value>[aAiI1一])[)）])\s*")
_LATER_ITEM = re.compile(
    r"(?P<joint>[;,；](?:\s*(?i:and/or|and|or|nor),?)?|\s(?i:and"
    r"|or))\s*(?P<label>[(（](?P<value>\w{1,6})[)）])\s*"
)
_MENTION = re.compile(r"(?:\(\w{1,4}\)|(?i:sections?|clauses?))$")


@dataclass(frozen=True)
class Item:
    label: str
    start: int
    end: int


def inline_list(text: str, start: int, end: int) -> tuple[int, list[Item]] | None:
    """Where the lead-in of the sentence `text[start:end]` ends, and its items, if it has two or more."""
    first = _FIRST_ITEM.search(text, start, end)
    if not first or first.start() == start:
        return None
    items: list[Item] = []
    label, item_start = first["label"], first.end()
    for later in _LATER_ITEM.finditer(text, item_start, end):
        is_mention = _MENTION.search(text[max(start, later.start() - 10) : later.start()])
        if later["value"] == _nth(first["value"], len(items) + 2) and not is_mention and later.end() < end:
            items.append(Item(label, item_start, later.end("joint")))
            label, item_start = later["label"], later.end()
    return (first.start() + 1, [*items, Item(label, item_start, end)]) if items else None


def _nth(first: str, position: int) -> str:
    if first == "1":
        return str(position)
    if first == "一":
        return chinese(position)
    value = roman(position) if first in "iI" else chr(96 + position)
    return value.upper() if first.isupper() else value
