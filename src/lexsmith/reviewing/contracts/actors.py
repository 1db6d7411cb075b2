"""Who a contract gives rights and duties to: the subjects of "shall pay", "agrees" and the like."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from lexsmith.reviewing.contracts.party_names import (
    CAPITALISED,
    CONFIDING_ROLES,
    ODD_WORD,
    OPENERS,
    ROLES,
    any_of,
    without_form,
    words,
)

_MODAL = r"(?:shall|will|may|must|should|can(?:not)?)(?: not| also| only)?(?: \w+ly)?"
_OBJECT = "(?:the|this|its|any|all|your|our|their|it|such|for|without)"
_DEED = f"{any_of(words('deeds'))}|{any_of(words('deeds_with_object'))} {_OBJECT}"
_ACT = re.compile(
    rf" (?:(?P<personal>(?:hereby |further |also )?{any_of(words('statements'))}(?:e?s)?(?= )"
    rf"|{_MODAL}(?:, (?:at|in) (?:its|their|our)| (?:{_DEED}))\b"
    rf"|(?:is|are|{_MODAL} be) (?:not |solely )?(?:liable|responsible|entitled)"
    rf"|(?:has|{_MODAL} have) (?:the|no) (?:right|liability|obligation))"
    rf"|{_MODAL},? (?!(?:not|also|only|\w+ly|be|mean|include|apply|remain|survive|continue|constitute)\b))"
)
# An owner ("Acme's") or the end of a heading ("Fees.") is no part of the name that follows.
_NAME_WORD = re.compile(rf"{CAPITALISED}(?<![’']s)(?<!\w{{4}}\.)|{ODD_WORD}")
_ONE_OF_MANY = frozenset(("a", "an", "any", "each", "every", "no", "such", "other"))
_PREPOSITIONS = frozenset(("of", "by", "to", "for", "with", "from", "in", "on", "under"))
_LONGEST_NAME = 6


@dataclass
class Acts:
    personal: float = 0
    """Those that only a person could do."""
    other: float = 0

    def __add__(self, more: "Acts") -> "Acts":
        return Acts(self.personal + more.personal, self.other + more.other)

    @property
    def total(self) -> float:
        return self.personal + self.other


def actors(text: str, defined: Iterable[str]) -> dict[str, Acts]:
    """By name as written. Roles and `defined` names are known in any case, others by their capitals."""
    known = ROLES | CONFIDING_ROLES | {name.lower() for name in defined}
    found: dict[str, Acts] = defaultdict(Acts)
    # The one letter whose lower case is longer would shift every offset.
    for verb in _ACT.finditer(text.replace("İ", "I").lower()):
        before = text[max(0, verb.start() - 90) : verb.start()].rpartition("\n")[2].split()
        if length := _name_length(before, known, text[verb.start() : verb.end()].isupper()):
            lead = [word.lower() for word in before[:-length] if word.lower() != "the"][-1:]
            name = " ".join(before[-length:])
            acts = found[name if name.lower() in known else without_form(name)]
            weight = 0.25 if _ONE_OF_MANY.intersection(lead) else 1
            if verb["personal"] and not _PREPOSITIONS.intersection(lead):
                acts.personal += weight
            else:
                acts.other += weight
    return dict(found)


def _name_length(before: list[str], known: frozenset[str], is_shouted: bool) -> int:
    """How many of the last words make up a name."""
    capitals = 0
    for word in reversed(before[-_LONGEST_NAME:]):
        if word.lower() in OPENERS or not _NAME_WORD.fullmatch(word):
            break
        capitals += 1
    for length in range(min(len(before), _LONGEST_NAME), 0, -1):
        # In a passage of capitals, every word looks like part of the name.
        if " ".join(before[-length:]).lower() in known and (length >= capitals or is_shouted):
            return length
    return capitals
