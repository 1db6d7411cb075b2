"""How a contract introduces people: Acme Inc., a Delaware corporation ("Acme" or "we")."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from lexsmith.reviewing.contracts.party_names import (
    BLANK,
    COMPANY,
    CONFIDING_ROLES,
    PROPER_NAME,
    ROLES,
    SPOKEN,
    any_of,
    is_role,
    is_short_for,
    is_thing,
)

_OPENING_CHARACTERS = 20_000
_CLOSING_CHARACTERS = 3_000
_PREAMBLE_CHARACTERS = 1_000
_LIST_CHARACTERS = 2_500
_DESCRIPTION_CHARACTERS = 350
_MOST_OF_A_KIND = 40
_OFTEN = 6

_LIST_START = re.compile(
    r"(?i)\b(?:between|among(?:st)?|parties(?: ?:|\n| (?=\(1\)))|parties to this \w+ are)"
)
_BEFORE_LIST = re.compile(r"(?i)\b(?:agreement|contract|deed|lease|made|entered|by and|dated)\b|(?:^|\n)\W*$")
_LIST_END = re.compile(
    r"(?i)\b(?:whereas|recitals?|background|witnesseth|now,? therefore|agree[sd]? as follows|contents"
    r"|that certain|between|by and among)\b|(?-i:\nThis )"
    r"|(?<=[\s\S]{60})\bparties(?: ?:|\n| to this \w+ are)"
)
_FULL_STOP = re.compile(r'(?:[)"]\.|\.[)"]|[a-z]{4}\.)\s(?!(?i:and)\b)')
_LEAD = re.compile(
    r"(?:[\s,;:.●•–—-]|(?i:and|the(?: \w+){0,2} parties[^:\n]{0,80}|the undersigned(?=:)|the"
    r"|on the \w+ hand)\b|(?<=[Tt]he )company (?=[A-Z])"
    r"|\(?(?:\d[\d.]{0,4}|[ivx]{1,3}|[a-dA-D])\)|\d[\d.]{0,4}\.)*"
)
_NEXT_ENTRY = re.compile(
    r'(?:(?<=[,;.)\]_…"\d\n]) ?(?i:and)\b|\s(?i:and)\b(?=[:,]?\n|:| ?[_…\[(]| the "))'
    r"(?!\s(?:having|whose|with|its|their|an?|each|is|has|together|for|all|any|[a-z]+(?:ed|ing|ly))\b)"
    rf"|(?:\s(?i:and)|(?<=\))[,;.]?) (?=(?i:the )?{COMPANY})|(?<=\))[,;.]?\n(?=[A-Z_\[])"
    rf"|(?<=\)), (?={PROPER_NAME} \(x+\))"
    r"|;\s(?=[A-Z_\[])| (?=\([2-6]\) )"
    r"|\sand(?= the (?:[a-z]+ ){1,3}(?:that|who|which|named|identified|listed|signing)\b)"
)
_PLAIN_AND = re.compile(r"\s(?i:and (?:the )?)(?=[A-Z])")
"""With no punctuation to go by: "between Acme and Birch"."""
_DEFINITION = re.compile(
    r"\((?P<bracketed>(?:[^()]|\([^()]{1,40}\)){2,400})\)"
    r'|(?i:\b(?:here(?:in ?)?after|referred to|known as|called))[^"()\n]{0,40}'
    r'(?P<quoted>"[^"]{1,40}"(?:,? (?:or )?(?:the )?"[^"]{1,40}")*)'
    r"|(?i:herein ?after(?: (?:referred to as|called))?|referred to as) (?:the )?"
    r"(?P<bare>[A-Z][\w-]+(?: [A-Z][\w-]*){0,3})"
)
_QUOTED = re.compile(r"""(?<!\w)["‘'] ?(?i:the |each )?(\w[^"()]{0,47}?)[,. ]{0,2}["’'](?!\w)""")
_BARE = re.compile(
    r"(?i:here(?:in ?)?after,? )?(?i:referred to as |called )?(?i:the )?"
    r"([A-Z][\w&.-]+(?: [A-Z][\w&.-]*){0,3}|(?:disclos|receiv)ing party)(?:,? (?:as|or) (?:the )?([A-Z]\w+))?"
)
_GROUP = re.compile(r"(?i)\b(?:together|collectively|jointly|each|individually|severally)\b")
_WITH_ITS_OWN = re.compile(r"(?i)\bits (?:\w+ ){0,3}(?:affiliate|subsidiar|successor)")
_COMPANY = re.compile(COMPANY)
_PROPER_NAME = re.compile(PROPER_NAME)
_AFTER_NAME = re.compile(
    r""" ?(?:[,;(\n"\[–]|- |$)| (?:\d+ |(?i:an?|and|of|with|whose|having|located|residing|dated|hereinafter"""
    r"|incorporated|registered|represented|through|doing|dba|for|on|in|at|is|who|which|as)\b)"
)
_DESCRIBED_COMPANY = re.compile(
    rf"(?<![\w.-])(?<!\b[Aa] )(?<!\b[Aa]n )(?=[a-z]?[A-Z])({COMPANY})"
    r"(?:,?\s(?:an?|of|incorporated|registered|whose|with|having|located|and its)\s"
    r"(?:(?!(?i:and) [_\[]).)*|(?:, [A-Z][a-z]+(?: [A-Z][a-z]+)?){1,2}\s?|,?\s?)$"
)
_LABELS = (*ROLES, *CONFIDING_ROLES, "party c", "party d")
_LABEL = re.compile(rf"(?:^|\n|\. |(?i:\bthe )|(?=\bParty))\W?(?=[A-Z])((?i:{any_of(_LABELS)}))$")
_AFTER_LABEL = re.compile(r"(?::\s?|\n| \| )(?i:the )?")
_ENTRY_LABEL = re.compile(
    rf"""["‘']?(?:The )?((?i:{any_of(_LABELS)})|(?<=["‘'e ])[A-Z]\w+(?=["’']))["’']?:\s?(?i:the )?"""
)
_ROLE_AT_START = re.compile(rf"(?=[A-Z])(?i:{any_of(ROLES)})(?= (?:named |identified )?(?:above|below))")
_MEANING = re.compile(
    r'((?:"[^"\n]{1,30}",? (?:(?:or|and) )?(?:the )?){1,5})(?:means?|shall mean|refers? to|is|are) '
)
_SIGNATORY = re.compile(r"(?i:on behalf of|signed (?:by|for)):?\s|\n(?=.{3,80}\s(?i:by ?:|signature|signed))")


@dataclass(frozen=True)
class Introduction:
    terms: tuple[str, ...]
    """The names that it is given. There may be none."""
    legal_name: str | None
    listed: bool = False
    """It stands in the list of parties: "between ... and ..."."""
    group: tuple[str, ...] = ()
    """Names that it shares with others: (together with Acme, the "Acme Parties")."""
    definition: str = ""
    """The words that give it its names."""
    entry: str = ""
    """All that the list of parties says of it."""


def introductions(text: str) -> list[Introduction]:
    """The list of parties comes first. Quotation marks in `text` are straight."""
    opening = text[:_OPENING_CHARACTERS]
    listed, defined = _party_list(opening), list(_defined(opening))
    if len(early := [each for each in defined if each.terms and _opens(each, opening)]) > 1:
        # A "between" far below a preamble that has named both sides speaks of some other agreement.
        reach = opening.find(early[1].definition) + _DESCRIPTION_CHARACTERS
        listed = [each for each in listed if opening.find(each.entry) < reach]
    taken = {each.definition for each in listed}
    defined = [each for each in defined if each.definition not in taken]
    if sum(bool(each.terms) for each in listed) < 2:
        # A preamble can do without "between".
        defined = [replace(each, listed=_opens(each, opening)) for each in defined]
    others = (_labelled(text), defined, _meant(opening), _signatories(text[-_CLOSING_CHARACTERS:]))
    return [*listed, *(each for kind in others for each in islice(kind, _MOST_OF_A_KIND))]


def _opens(introduction: Introduction, opening: str) -> bool:
    is_lettered = any(re.fullmatch(r"(?i)party [a-f]", term) for term in introduction.terms)
    preamble = opening[:_PREAMBLE_CHARACTERS]
    is_early = (
        introduction.definition in preamble
        and "whereas" not in preamble.partition(introduction.definition)[0].lower()
    )
    return is_lettered or (is_early and bool(introduction.legal_name))


def _party_list(opening: str) -> list[Introduction]:
    """A cover page may list the parties before the preamble does, which also gives their short names."""
    best: list[Introduction] = []
    best_end = 0
    for start in islice(_LIST_START.finditer(opening), 6):
        before = opening[max(0, start.start() - 400) : start.start()]
        is_found = any(each.terms for each in best) and start.start() > best_end + _DESCRIPTION_CHARACTERS
        if is_found or _named(best) == (2, 2) or "whereas" in before.rpartition("\n")[2].lower():
            break
        rest = _LIST_END.split(opening[start.end() : start.end() + _LIST_CHARACTERS], maxsplit=1)[0]
        if _BEFORE_LIST.search(before) and not re.match(r"(?i) the parties(?![^.]{0,90}:)", rest):
            found = [
                each for at, entry in enumerate(_entries(rest)) for each in _entry(entry, opening, at < 2)
            ]
            # "among the Owners" lists nobody.
            is_list = len(found) > 1 or BLANK.search(rest) or any(map(_is_sure, found))
            if is_list and _named(found) > _named(best):
                best, best_end = found, start.end()
    return best


def _is_sure(introduction: Introduction) -> bool:
    return bool(introduction.terms or _COMPANY.fullmatch(introduction.legal_name or ""))


def _named(listed: list[Introduction]) -> tuple[int, int]:
    """How many of the two sides a list has, and how many it gives short names to."""
    return min(2, len(listed)), min(2, sum(bool(each.terms or each.group) for each in listed))


def _entries(listing: str) -> list[str]:
    """Cut a list of parties into one piece for each."""
    masked = _DEFINITION.sub(_mask, listing)
    entries: list[str] = []
    start = 0
    while start < len(listing):
        start += len(_lead(listing[start:]))
        name = _COMPANY.match(listing, start)
        cut = _NEXT_ENTRY.search(masked, name.end() if name else start + 1)
        end = cut.start() if cut else len(listing)
        if entries and (stop := _FULL_STOP.search(masked, start, end + 2)):
            return [*entries, listing[start : stop.end()]]
        entries.append(listing[start:end])
        start = max(end, start + 1)
    return _PLAIN_AND.split(entries[0], maxsplit=1) if len(entries) == 1 else entries


def _mask(found: re.Match[str]) -> str:
    """Hide a bracket's words. Only one that names somebody keeps its ")", at which an entry may end."""
    terms, group = _terms(found, "")
    close = "]" if all(map(is_thing, terms + group)) else ")"
    return found[0] if len(found[0]) < 6 else "(".ljust(len(found[0]) - 1, "x") + close


def _lead(text: str) -> str:
    found = _LEAD.match(text)
    return found[0] if found else ""


def _entry(entry: str, opening: str, is_expected: bool) -> Iterator[Introduction]:
    """The party that an entry opens with, then any other company that it defines."""
    label = _ENTRY_LABEL.match(entry)
    legal_name = _name_at(entry, label.end() if label else 0)
    defined = list(_defined(entry.replace(legal_name or "\0", "", 1)))

    def likelihood(each: Introduction) -> tuple[bool, bool, int]:
        names = [name for name in each.terms + each.group if not is_thing(name)]
        is_quoted = bool(names and _QUOTED.search(each.definition))
        return is_quoted, bool(each.terms), min(_OFTEN, sum(map(opening.count, names)))

    own = max(defined, key=likelihood, default=Introduction((), None))
    terms = own.terms
    if not (terms or own.group):
        terms = tuple(term for term in _QUOTED.findall(entry[:250]) if _suits(term, legal_name))
    if not legal_name and (role := _ROLE_AT_START.match(entry)):
        terms = (*terms, role[0])
    if legal_name and is_role(legal_name):
        terms, legal_name = terms or (legal_name,), None
    terms = (label[1], *terms) if label else terms
    party = replace(own, terms=terms, legal_name=legal_name, listed=True, entry=entry)
    # Past the second entry, a few capitals with neither a short name nor a legal form are part of an address.
    if _is_sure(party) or party.group or (legal_name and is_expected):
        yield party
    yield from (replace(each, listed=True) for each in defined if each is not own and each.legal_name)


def _suits(term: str, legal_name: str | None) -> bool:
    return is_role(term) or term.lower() in CONFIDING_ROLES or is_short_for(term, legal_name)


def _name_at(text: str, start: int) -> str | None:
    if company := _COMPANY.match(text, start):
        return company[0]
    name = _PROPER_NAME.match(text, start)
    if not name or is_thing(name[0].rstrip(".")) or re.search(r"\d{3}", name[0]):
        return None
    return name[0].rstrip(".'") if name[0].endswith(".") or _AFTER_NAME.match(text, name.end()) else None


def _defined(text: str) -> Iterator[Introduction]:
    previous_end = 0
    for found in _DEFINITION.finditer(text):
        description = text[max(previous_end, found.start() - _DESCRIPTION_CHARACTERS) : found.start()]
        terms, group = _terms(found, description[-40:])
        if terms or group:
            previous_end = found.end()
            if not all(map(is_thing, terms + group)):
                company = _DESCRIBED_COMPANY.search(description.rstrip().rpartition("\n")[2])
                yield Introduction(terms, company[1] if company else None, False, group, found[0])


def _terms(found: re.Match[str], before: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The names of this party alone, and those of a group."""
    if found["bare"]:
        return ((), (found["bare"],)) if _GROUP.search(before) else ((found["bare"],), ())
    wording = found["bracketed"] or found[0]
    shared = None if _WITH_ITS_OWN.search(before + wording) else _GROUP.search(wording)
    cut = shared.start() if shared else 0 if found["quoted"] and _GROUP.search(before) else len(wording)
    terms, group = (tuple(_QUOTED.findall(part)) for part in (wording[:cut], wording[cut:]))
    if any(term.lower().endswith("parties") and is_thing(term) for term in terms):
        return (), terms + group
    if not terms and SPOKEN.issuperset(pronouns := re.split(r",? or |, ", wording)):
        return tuple(pronouns), group
    # British drafting often leaves out the quotation marks: "Acme Ltd (Supplier)", but not "Acme (UK) Ltd".
    is_in_name = re.match(r",? (?!AND\b)[A-Z]", found.string[found.end() : found.end() + 6])
    if not (terms or group) and (bare := _BARE.fullmatch(wording)) and (not is_in_name or is_role(bare[1])):
        terms = tuple(filter(None, bare.groups()))
    return terms, group


def _labelled(text: str) -> Iterator[Introduction]:
    """A cover table or signature block: "Provider: Acme Inc."."""
    for gap in _AFTER_LABEL.finditer(text):
        before = text[max(0, gap.start() - 60) : gap.start()].rstrip("\"’' ").removesuffix(" Name")
        label = before.lower().endswith(_LABELS) and _LABEL.search(before)
        # Two labels in a row head two columns, and the name that follows is not the second one's.
        if not label or is_role(before[: label.start()].rstrip(":").rpartition("\n")[2]):
            continue
        name, is_early = _name_at(text, gap.end()), gap.end() < _LIST_CHARACTERS
        if name and not is_role(name) and (_COMPANY.fullmatch(name) or (is_early and gap[0][0] == ":")):
            yield Introduction((label[1],), name, listed=is_early)


def _meant(opening: str) -> Iterator[Introduction]:
    for found in _MEANING.finditer(opening):
        if company := _COMPANY.match(opening, found.end()):
            yield Introduction(tuple(_QUOTED.findall(found[1])), company[0])


def _signatories(closing: str) -> Iterator[Introduction]:
    for found in _SIGNATORY.finditer(closing):
        if company := _COMPANY.match(closing, found.end()):
            yield Introduction((), company[0])
