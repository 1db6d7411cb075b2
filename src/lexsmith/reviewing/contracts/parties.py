"""Who the parties to a contract are: whoever it introduces, or gives rights and duties by name."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from lexsmith.core.document import Document
from lexsmith.reviewing.contracts.actors import Acts, actors
from lexsmith.reviewing.contracts.contract import Party
from lexsmith.reviewing.contracts.introductions import introductions
from lexsmith.reviewing.contracts.party_names import (
    BLANK,
    COMMON_FIRST_WORDS,
    COMPANY,
    CONFIDING_ROLES,
    ROLES,
    SPOKEN,
    any_of,
    comparable,
    could_be_party,
    is_role,
    is_thing,
    without_form,
    words,
)
from lexsmith.reviewing.contracts.sides import ESTABLISHED, EXTRACT_CHARACTERS, Side, sides_of
from lexsmith.reviewing.contracts.speakers import unnamed_speaker, with_speakers

MAX_PARTIES = 6

_TITLE_CHARACTERS = 300
_SAMPLE_CHARACTERS = 15_000
_BUSY = 8
"""So many rights and duties are a party's."""

_CONFIDING = any_of(CONFIDING_ROLES)
_MUTUAL = re.compile(
    r"mutual (?:non|confid|nda)|(?:each|either) party (?:may|will|wishes to) disclose"
    r"|disclos\w+ (?:\w+ ){0,4}to (?:each other|one another|the other\b)"
    rf"|(?:each|either|both|a|one|other|the) part(?:y|ies)\b[^.\n]{{0,90}}"
    rf'(?:["(]|as (?:an? |the )?){_CONFIDING}'
    rf'|{_CONFIDING}" (?:and|or|and/or) (?:the |a )?"{_CONFIDING}'
    rf'|{_CONFIDING}"? (?:shall )?(?:means?|refers to|is) (?:a|the|any|each|either) party'
)
_OTHER_PARTY = re.compile(r"(?i)\b(?:each|either|neither|other) party\b")
_OWNER_OR_OBJECT = re.compile(
    r"\b[a-z]+ ([A-Z]\w+)[’']s\b|\b(?:indemnify|notify|reimburse|sue) ([A-Z]\w+)\b(?! [A-Z])"
)
_ROLE = re.compile(
    rf"(?i)\b(?<!any )(?<!\ba )(?<!\ban )(the )?({any_of(ROLES)})\b([’']s)?(?!(?-i: [A-Z][a-z]+\b)|-)"
)
_COMPANY = re.compile(COMPANY)


def find_parties(document: Document) -> list[Party]:
    """The two sides of the deal come first. Affiliates that stand on one side are one party."""
    text = re.sub("[“”ʺ„]|''", '"', "\n".join(sentence.plain for sentence in document.sentences))
    sample = text[:_SAMPLE_CHARACTERS].lower()
    is_mutual = ("disclos" in sample or "recipient" in sample) and bool(_MUTUAL.search(sample))
    introduced = introductions(text)
    acting = actors(
        text, (term for each in introduced for term in (*each.terms, *each.group, each.legal_name or ""))
    )
    sides = sides_of(introduced, acting, is_mutual)
    if not is_mutual:
        sides = _with_confiders(sides, acting, text)
    if len(sides) < 2:
        sides += _mentioned_roles(sides, text)
    _give_busy_role(sides)
    sides = sides[:2] + [side for side in sides[2:] if _is_further_party(side, sides[1])]
    sides = with_speakers(sides, text)[:MAX_PARTIES]
    parties: list[Party] = []
    for party in (_as_party(side, sides, text) for side in sides):
        taken = {alias for each in parties for alias in each.aliases}
        parties.append(replace(party, aliases=tuple(alias for alias in party.aliases if alias not in taken)))
    is_template = len(sides) == 1 and sides[0].listed and BLANK.search(text, 0, EXTRACT_CHARACTERS)
    return [*parties, Party("the counterparty", ())] if is_template else parties


def match_party(name: str, parties: Sequence[Party]) -> Party | None:
    """The party that a user means by `name`: any alias, or some words of its legal name."""
    wanted = comparable(name)
    spellings = (wanted, wanted.removesuffix("s"), f"{wanted}s")
    exact = (
        p for spelling in spellings for p in parties if spelling in map(comparable, (p.name, *p.aliases))
    )
    partial = [
        party for party in parties if any(f" {wanted} " in f" {comparable(a)} " for a in party.aliases)
    ]
    return next(exact, partial[0] if len(partial) == 1 else None)


def party_as_written(name: str, document: Document) -> Party | None:
    """A party that the user knows of and `find_parties` missed, provided that the text has such a name."""
    text = "\n".join(sentence.plain for sentence in document.sentences if not sentence.is_heading)
    found = re.search(rf"(?<!\w)(?=(?-i:[A-Z])){re.escape(name.strip())}(?!\w)", text, re.IGNORECASE)
    if not found or is_thing(found[0]):
        return None
    return _as_party(Side([found[0]]), [], text)


def _is_further_party(side: Side, second: Side) -> bool:
    if side.listed:
        return side.acts.personal >= 2 or bool(side.entry and side.terms and side.legal_names)
    if not second.terms:
        # In "each company will", the word is both parties'.
        return bool(side.acts.personal) and is_role(side.names[0]) and not side.names[0].islower()
    least = _BUSY if second.listed else 1
    return side.acts.personal >= max(least, 0.65 * second.acts.personal)


def _give_busy_role(sides: list[Side]) -> None:
    """An undefined role stands for the party that is hardly named, or for the one across from its partner."""
    listed = [side for side in sides[:3] if side.listed]
    role = next((side for side in sides[:3] if not side.listed and is_role(side.names[0])), None)
    if len(listed) != 2 or not role or role.acts.personal < _BUSY:
        return
    for side, other in (listed, listed[::-1]):
        is_partner = other.answers_to(role.names[0].removesuffix("ee") + "or")
        if not any(map(is_role, side.terms)) and (is_partner or 4 * side.acts.personal < role.acts.personal):
            side.absorb(role)
            sides.remove(role)
            return


def _with_confiders(sides: list[Side], acting: Mapping[str, Acts], text: str) -> list[Side]:
    """A one-way NDA may call a side nothing but "the Recipient"."""
    established = [side for side in sides if side.weight >= ESTABLISHED][:2]
    is_extract = len(text) < EXTRACT_CHARACTERS
    missing = []
    for role in (words("recipients"), words("disclosers")):
        used = Counter(re.findall(rf"(?i)\b{any_of(role)}\b", text[:_SAMPLE_CHARACTERS]))
        if not any(side.answers_to(name) for side in sides for name in role):
            for name, times in used.most_common(1):
                is_signer = not sides and f"({name})" in text
                if times > 2 or name in acting or is_signer or (is_extract and not name.islower()):
                    missing.append(Side([name], acts=acting.get(name, Acts())))
    # A contract that speaks of "the other party" binds both alike.
    if len(sides) > 1 and len(_OTHER_PARTY.findall(text, 0, _SAMPLE_CHARACTERS)) > 2:
        return sides
    if len(established) < 2:
        return [*established, *missing, *sides[len(established) :]]
    without_role = [side for side in established if not any(map(side.answers_to, CONFIDING_ROLES))]
    if len(missing) == len(without_role) == 1 and re.search(
        "(?i)disclos|confidential", text[:_TITLE_CHARACTERS]
    ):
        without_role[0].absorb(missing[0])
    return sides


def _mentioned_roles(sides: Sequence[Side], text: str) -> list[Side]:
    """In a short extract, a party may only ever be an object or an owner."""
    is_extract = len(text) < EXTRACT_CHARACTERS
    mentions = Counter(
        role
        for article, role, possessive in _ROLE.findall(text[:_SAMPLE_CHARACTERS])
        if not role.islower()
        or (is_extract and (article or possessive or any(s.names[0].islower() for s in sides)))
    )
    if is_extract:
        mentions.update(filter(could_be_party, map("".join, _OWNER_OR_OBJECT.findall(text))))
    found: list[Side] = []
    for role, times in mentions.most_common():
        is_known = any(f" {role.lower()} " in f" {comparable(n)} " for s in (*sides, *found) for n in s.names)
        if not is_known and (is_extract or times > 2):
            found.append(Side([role]))
    return found


def _as_party(side: Side, sides: Sequence[Side], text: str) -> Party:
    others = [other for other in sides if other is not side]
    terms = [_unshouted(term) for term in side.terms if term.lower() not in SPOKEN]
    legal_name = next((name for name in side.legal_names if not is_role(name)), None) or _legal_name(
        terms, text
    )
    # A label such as "Provider:" may stand only in a cover table and over a signature.
    uses = {term: text.count(term) + text.count(term.upper()) * (not term.isupper()) for term in terms}
    terms.sort(key=lambda term: uses[term] <= 2 and 5 * uses[term] < max(uses.values()))
    short = [
        each
        for name in side.legal_names
        for each in _short_forms(name, text, has_term=bool(terms))
        if not any(comparable(each) in comparable(taken) for other in others for taken in other.names)
    ]
    spoken = [term if term == "I" else term.lower() for term in side.terms if term.lower() in SPOKEN]
    names = [*terms, *side.legal_names, *filter(None, [legal_name]), *short]
    aliases = tuple(dict.fromkeys((*names, *spoken)))
    if not names:
        return Party(unnamed_speaker(side, text), aliases)
    return Party(_in_prose(names[0], text[:_SAMPLE_CHARACTERS]), aliases, legal_name)


def _short_forms(legal_name: str, text: str, has_term: bool) -> list[str]:
    """What else the text calls Acme Tools Inc.: "Acme Tools", or "Acme" if it is given no short name."""
    bare, first = without_form(legal_name), legal_name.split()[0]
    forms = [bare] if text.count(bare) > text.count(legal_name) else []
    is_distinct = first.isalpha() and first.lower() not in COMMON_FIRST_WORDS and first.lower() not in text
    stands_alone = re.search(rf"\b{re.escape(first)}(?:[’']s\b| (?!of |and |for |de )[a-z])", text)
    return [*forms, first] if is_distinct and stands_alone and first != bare and not has_term else forms


def _legal_name(terms: Sequence[str], text: str) -> str | None:
    """The full name of a party that is never introduced, which may stand only in the signature block."""
    if not terms or is_role(terms[0]) or terms[0].lower() in CONFIDING_ROLES:
        return None
    companies = (
        _COMPANY.match(text, mention.start()) for mention in re.finditer(rf"{re.escape(terms[0])}\b", text)
    )
    return next(
        (found[0] for found in companies if found and not re.search("(?i) and |company$", found[0])), None
    )


def _unshouted(term: str) -> str:
    return term.title() if term.isupper() and (is_role(term) or term.lower() in CONFIDING_ROLES) else term


def _in_prose(name: str, text: str) -> str:
    """With "the" if the contract mostly gives it one."""
    mentions = re.findall(rf'(?i)(\bthe "?)?(?<![\w-]){re.escape(name)}(?!\w)', text)
    takes_article = 2 * sum(map(bool, mentions)) > len(mentions) or (name.islower() and is_role(name))
    return f"the {name}" if takes_article else name
