"""Who "we", "you" and "I" are, in online terms, a letter or an undertaking."""

import re
from collections.abc import Sequence

from lexsmith.reviewing.contracts.party_names import (
    COMPANY,
    PRONOUNS,
    PROPER_NAME,
    SPEAKERS,
    SPOKEN,
    words,
)
from lexsmith.reviewing.contracts.sides import ESTABLISHED, EXTRACT_CHARACTERS, Side
from lexsmith.reviewing.contracts.values.dates import find_dates

_NAMED_DUTIES = 2
_CUSTOMER_ROLES = words("customers", "recipients")
_PRONOUN = re.compile(r" (?:[Ww]e|us|[Oo]ur|[Yy]our?|WE|OUR|YOUR?)\b")
_UNDERTAKING = re.compile(
    r" I(?:,[^.]{1,120}?)? (?:\w+ )?(?:shall|will|agree|undertake|acknowledge|understand)\b"
)
_SALUTATION = re.compile(r"(?m)^(?:Dear\b(?P<whom>[^\n,:]*)|(?:Ladies and )?Gentlemen\b)")
_COMPANY_LINE = re.compile(rf"(?m)^(?P<label>(?i:to): ?)?(?P<name>{COMPANY})")
_NAME_LINE = re.compile(rf"(?m)^{PROPER_NAME}$")


def with_speakers(sides: list[Side], text: str) -> list[Side]:
    """Give each pronoun to the party that it stands for, or make it a party of its own."""
    used = _pronouns_used(sides, text)
    owners = {
        who: next((s for s in sides if any(map(s.answers_to, PRONOUNS[who]))), None) for who in PRONOUNS
    }
    # Between two equals, a "we" that speaks to no "you" is both of them.
    is_shared = used == {"we"} and sum(side.listed and not _is_customer(side) for side in sides) > 1
    if not any(owners.values()) and (is_shared or not used):
        return sides
    # Two parties that act under their own names leave no room for a third that is only a pronoun.
    is_full = sum(side.listed and side.acts.personal >= _NAMED_DUTIES for side in sides[:2]) == 2
    if is_full and not any(owners.values()) and not any(map(_is_customer, sides[:2])):
        return sides
    if "you" in used and not owners["you"]:
        owners["you"] = _addressee(sides, text)
    for who in ("I", "you", "we"):
        if not owners[who] and who in used:
            free = [side for side in sides[:2] if side not in owners.values()]
            owners[who] = _speaker(who, free, text) or Side([])
        if owner := owners[who]:
            owner.absorb(Side(list(PRONOUNS[who])))
    first = list(dict.fromkeys(filter(None, owners.values())))
    rest = [side for side in sides if side not in first]
    return first + [side for at, side in enumerate(rest) if side.listed or at + len(first) < 2]


def unnamed_speaker(side: Side, text: str) -> str:
    """What to call a side that the text knows only by a pronoun."""
    opening = text[:EXTRACT_CHARACTERS]
    names = next(each for each in SPEAKERS if re.search(rf"(?i)\b(?:{each['sign']})\b", opening))
    return next(names[who] for who in PRONOUNS if side.answers_to(who))


def _pronouns_used(sides: Sequence[Side], text: str) -> set[str]:
    """Those of `PRONOUNS` that the contract itself is written in."""
    flat = " " + text.replace("\n", " ")
    spoken, undertakings = list(_PRONOUN.finditer(flat)), list(_UNDERTAKING.finditer(flat))
    named = sum(text.count(name) for side in sides[:2] for name in side.terms if name.lower() not in SPOKEN)

    def is_early(found: Sequence[re.Match[str]]) -> bool:
        # A form or letter among the exhibits has its own speakers.
        return bool(found) and found[0].start() < max(EXTRACT_CHARACTERS, len(text) / 4)

    is_defined = any(term.lower() in SPOKEN for side in sides for term in side.terms)
    speaks = is_defined or (is_early(spoken) and 3 * len(spoken) >= named)
    written = {each[0].strip().lower() for each in spoken if speaks}
    used = {who for who, forms in PRONOUNS.items() if written.intersection(forms)}
    # The "I" of a letter to "you" is only whoever signs for the sender.
    is_undertaking = is_early(undertakings) and len(undertakings) > max(1, len(spoken))
    return used | {"I"} if is_undertaking else used


def _speaker(who: str, sides: Sequence[Side], text: str) -> Side | None:
    customers = list(filter(_is_customer, sides))
    if who == "we":
        return next(
            (s for s in sides if s not in customers and (s.weight >= ESTABLISHED or s.legal_names)), None
        )
    # Whoever is addressed as "you", or signs as "I", is seldom spoken of by name.
    listed = [side for side in sides if side.listed]
    silent = [side for side in listed if not side.acts.personal and len(listed) > 1]
    if len(text) < EXTRACT_CHARACTERS and len(sides) < 2:
        return None
    # "Your Members" are somebody else.
    own = [side for side in customers if side.listed or f"your {side.terms[0]}" not in text]
    return next(iter(own + silent[-1:]), None)


def _is_customer(side: Side) -> bool:
    return not _CUSTOMER_ROLES.isdisjoint(map(str.lower, side.terms))


def _addressee(sides: Sequence[Side], text: str) -> Side | None:
    if not (name := _name_above_salutation(text)):
        return None
    if side := next((side for side in sides if side.answers_to(name)), None):
        return None if side.answers_to("we") else side
    return None if sum(side.listed for side in sides) > 1 else Side([], [name])


def _name_above_salutation(text: str) -> str | None:
    """The company that a letter is addressed to, or else the person. The letterhead stands above the date."""
    if not (salutation := _SALUTATION.search(text, 0, EXTRACT_CHARACTERS)):
        return None
    head = text[: salutation.start()]
    dated = next((date.start for date in find_dates(head)), len(head))
    companies = list(_COMPANY_LINE.finditer(head))
    below = [each for each in companies if each["label"] or each.start() > dated] or companies[1:]
    if below:
        return below[0]["name"]
    called = (salutation["whom"] or "").split()[-1:]
    return next((line for line in _NAME_LINE.findall(head) if set(called) & set(line.split())), None)
