"""Gathers the names that a contract introduces into sides, with affiliates together."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from lexsmith.reviewing.contracts.actors import Acts
from lexsmith.reviewing.contracts.introductions import Introduction
from lexsmith.reviewing.contracts.party_names import (
    COMMON_FIRST_WORDS,
    CONFIDING_ROLES,
    EVERYONE,
    SPOKEN,
    comparable,
    could_be_party,
    is_role,
    is_short_for,
    is_thing,
    without_form,
)

EXTRACT_CHARACTERS = 1_500
"""A shorter text is a clause or two, without its preamble."""
ESTABLISHED = 2.0
"""The weight of a side that is in the list of parties, or has a few duties of its own."""

_MOST_ACTORS = 40
_GROUP_NAME = re.compile(r"(?i)(?!the |both |contracting ).+ (?:parties|entities|group|companies)")
_RELATED = re.compile(r"(?i:subsidiary|affiliate|division|parent(?: company)?) of (?:the )?([^,(]{2,60})")
_OWNED = re.compile(r"(?i:\bits (?:[\w-]+ ){0,3}(?:subsidiary|affiliate|parent)),? (?=(.{2,80}))")


@dataclass(eq=False)
class Side:
    terms: list[str]
    legal_names: list[str] = field(default_factory=list)
    listed: bool = False
    acts: Acts = field(default_factory=Acts)
    entry: str = ""

    @property
    def names(self) -> list[str]:
        return self.terms + self.legal_names

    @property
    def weight(self) -> float:
        """Things are subjects too ("Biomass shall contain"), so there must be some sign of a person."""
        has_role = any(map(is_role, self.terms))
        if not (has_role or self.listed or self.legal_names or self.acts.personal):
            return 0
        standing = (3 if self.terms else 2) * self.listed + 0.7 * bool(self.legal_names) + has_role
        return standing + math.log1p(3 * self.acts.personal + self.acts.other)

    def answers_to(self, name: str) -> bool:
        return comparable(name) in {
            comparable(each) for each in (*self.names, *map(without_form, self.legal_names))
        }

    def absorb(self, other: "Side") -> None:
        self.terms += [term for term in other.terms if term not in self.terms]
        self.legal_names += [name for name in other.legal_names if name not in self.legal_names]
        self.listed |= other.listed
        self.acts += other.acts


def sides_of(introduced: Sequence[Introduction], actors: Mapping[str, Acts], is_mutual: bool) -> list[Side]:
    """Everyone who might be a party, the likeliest first."""
    acting = {comparable(name) for name, acts in actors.items() if acts.personal}
    listings = Counter(term.lower() for each in introduced if each.listed for term in set(each.terms))
    sides: list[Side] = []
    shared: list[tuple[Side, Introduction]] = []
    for each in introduced:
        terms = [term for term in each.terms if _names_a_party(term, each, acting)]
        if each.legal_name or len(terms) > 1 or sum(side.listed for side in sides) > 1:
            terms = [
                t
                for t in terms
                if t.lower() not in CONFIDING_ROLES or not (is_mutual or listings[t.lower()] > 1)
            ]
        side = _join(
            Side(terms, [each.legal_name] if each.legal_name else [], each.listed, entry=each.entry),
            each,
            sides,
        )
        shared += [(side, each)] if each.group else []
    everyone = {comparable(term) for side, each in shared for term in _name_group(side, each, sides, acting)}
    busiest = sorted(actors, key=lambda name: -actors[name].total)[:_MOST_ACTORS]
    for name in busiest:
        if owner := _owner_of(name, actors[name], sides):
            is_new = not any(comparable(name) == comparable(term) for term in owner.terms) or name.islower()
            owner.absorb(Side([name] if is_new else [], acts=actors[name]))
        elif could_be_party(name) and not {comparable(name), comparable(name) + "s"} & everyone:
            sides.append(Side([name], acts=actors[name]))
    _join_affiliates(sides)
    return sorted((side for side in sides if side.weight), key=lambda side: -side.weight)


def _names_a_party(term: str, introduction: Introduction, acting: set[str]) -> bool:
    if term.lower() in SPOKEN:
        return term not in ("US", "ME", "MY")
    if term.endswith(("'s", "’s")) and not introduction.listed:
        return False
    is_party = introduction.listed or SPOKEN.intersection(map(str.lower, introduction.terms))
    if is_short_for(term, introduction.legal_name) and (is_party or comparable(term) in acting):
        return " " in term or not is_thing(term)
    is_used = is_role(term) or comparable(term) in acting
    if introduction.listed:
        is_quoted = re.search(
            rf"""["‘'](?i:the )?{re.escape(term)}""", introduction.definition + introduction.entry
        )
        is_plain = is_quoted and (could_be_party(term) or "party" in term.lower())
        return bool(is_used or is_plain or term.lower() in CONFIDING_ROLES) and not is_thing(term)
    return is_used and (
        could_be_party(term) or bool(introduction.legal_name and term.lower() in CONFIDING_ROLES)
    )


def _join(new: Side, introduction: Introduction, sides: list[Side]) -> Side:
    """Add a side, or add to the one that already has any of its names."""
    is_wanted = new.listed and sum(side.listed for side in sides) < 2
    if not new.names or (introduction.terms and not new.terms and not is_wanted):
        return new
    same = next((old for name in new.names for old in sides if old.answers_to(name)), None)
    if not same:
        sides.append(new)
        return new
    if same.listed and same.terms and not (new.listed or introduction.definition or SPOKEN & set(new.terms)):
        new.terms = []  # The columns of a signature block may have run together.
    # Later on, a party's name may stand before a bracket that defines something else.
    if same.listed and not new.listed and same.terms:
        is_own = [
            t
            for t in new.terms
            if is_role(t) or t.lower() in SPOKEN or is_short_for(t, introduction.legal_name)
        ]
        new = Side(
            [t for t in is_own if not any(old.answers_to(t) for old in sides)],
            [] if same.legal_names else new.legal_names,
        )
    same.absorb(new)
    return same


def _name_group(side: Side, introduction: Introduction, sides: list[Side], acting: set[str]) -> list[str]:
    """Make one side of those who share a name. Returns the names that stand for all the parties instead."""
    names = [
        t
        for t in introduction.group
        if _GROUP_NAME.fullmatch(t) or (could_be_party(t) or t.lower() in CONFIDING_ROLES)
    ]
    if not names or (EVERYONE.intersection(map(str.lower, introduction.group)) and not introduction.terms):
        return names
    listed = [each for each in sides if each.listed]
    members = [
        each
        for each in sides
        if each is side or any(re.search(rf"\b{re.escape(t)}\b", introduction.definition) for t in each.terms)
    ]
    if side in listed and members == [side]:
        earlier = listed[: listed.index(side)]
        is_last = side is listed[-1]
        members += [each for each in earlier if not (each.terms and (is_last or not side.terms))]
        if is_last and len(members) == len(listed) and not names[0].endswith("s") and is_role(names[0]):
            members = [side]
    if len(listed) > 1 and all(each in members for each in listed):
        return names
    names = [
        name
        for name in names
        if comparable(name) in acting
        or (introduction.listed and (not side.terms or _GROUP_NAME.fullmatch(name)))
    ]
    names = [name for name in names if not name.islower()] or names
    if names and (members or introduction.listed):
        if side not in sides:
            sides.append(side)
        for member in members:
            _merge(side, member, sides)
        side.terms[:0] = names
    return []


def _owner_of(name: str, acts: Acts, sides: Sequence[Side]) -> Side | None:
    """The side that goes by this name, by its plural, or by a part of its legal name."""
    for spelling in (name, name.removesuffix("s"), f"{name}s"):
        if owner := next((side for side in sides if side.answers_to(spelling)), None):
            # In lower case, "the customer" is often anybody's customer.
            return owner if not name.islower() or 2 * acts.personal > owner.acts.personal else Side([])
    if is_thing(name) or name.islower() or not acts.personal:
        return None
    owners = [
        side
        for side in sides
        for legal_name in side.legal_names[:1]
        if is_short_for(name, legal_name)
        and (not side.terms or (not is_role(name) and comparable(legal_name).startswith(comparable(name))))
    ]
    return owners[0] if len(owners) == 1 else None


def _join_affiliates(sides: list[Side]) -> None:
    """Two affiliates that contract only with each other stay apart."""
    listed = [side for side in sides if side.listed]
    one_hand = next(
        (at for at, side in enumerate(listed) if "one hand" in side.entry.partition(")")[2][:30]), 0
    )
    for at, side in enumerate(listed):
        for other in listed[:at]:
            can_merge = other in sides and side in sides and sum(each.listed for each in sides) > 2
            if can_merge and (at <= one_hand or _are_related(side, other) or _are_related(other, side)):
                busier, quieter = sorted((other, side), key=lambda each: -each.acts.total)
                _merge(busier, quieter, sides)


def _are_related(side: Side, other: Side) -> bool:
    if any(other.answers_to(parent) for parent in _RELATED.findall(side.entry)):
        return True
    if any(child.startswith(name) for child in _OWNED.findall(other.entry) for name in side.legal_names):
        return True
    first, second = (comparable(" ".join(each.legal_names[:1])).split() for each in (side, other))
    # A fund and its underwriter may share a name, but the contract tells them apart by what they do.
    by_role = any(
        t.istitle() and not is_short_for(t, " ".join(s.legal_names))
        for s in (side, other)
        for t in s.terms[:1]
    )
    shared = 3 if COMMON_FIRST_WORDS.intersection(first[:1]) else 1
    return bool(first) and first[:shared] == second[:shared] and not by_role


def _merge(side: Side, member: Side, sides: list[Side]) -> None:
    if member is not side:
        side.absorb(member)
        sides.remove(member)
