"""Finding the parties to a contract, and their mentions."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lexsmith.core.document import Document
from lexsmith.reviewing.contracts.findings import Party
from lexsmith.reviewing.contracts.lexicon import (
    FIRST_PARTY_LETTER,
    MAX_PARTIES,
    PARTY_LETTERS,
    knowledge,
    words,
)

_PREAMBLE_CHARACTERS = 20_000
_ALL_ROLES = ("suppliers", "principals", "customers")
_WORD = r"(?:[a-z]?[A-Z0-9][\w&.’'-]{0,30})"
_NAME = rf"{_WORD}(?: (?:& |of )?{_WORD}){{0,6}}"
_SUBJECT = re.compile(rf"(?<![\w’'])(?:(?:Bank|University|City) of )?(?:{_WORD} ){{0,3}}(?:{_WORD}|we|you)$")
_BRACKETS = re.compile(r"\(([^()]{2,400})\)")
_QUOTED = re.compile(r"(?:[\"“]|(?<!\w)[‘']) ?(?:the )?([^\"“”]{1,40}?)[,. ]{0,2}(?:[\"”]|[’'](?!\w))")
_BARE = re.compile(
    rf"(?:hereinafter,? )?(?:referred to as |called )?(?:the )?(?=[A-Z]\w)({_NAME})(?:, as ({_NAME}))?"
)
_COMPANY_ABBREVIATIONS = "Inc|Ltd|LLC|Corp|GmbH"


def find_parties(document: Document) -> list[Party]:
    """Whoever the contract introduces, or gives rights and duties by name. The likeliest come first."""
    text = "\n".join(sentence.plain for sentence in document.sentences)
    activity = _count_subjects(text, "acts")
    persons = _count_subjects(text, "acts_as_person")
    preamble = text[:_PREAMBLE_CHARACTERS]
    weights: dict[Party, float] = {}
    for party in (*_defined_names(preamble), *_undefined_names(text, activity)):
        taken = {alias.casefold() for known in weights for alias in known.aliases}
        weight = _weight(party, _score(party, activity), _score(party, persons))
        if weight and party.name.casefold() not in taken:
            weights[party] = weight
    ranked = sorted(weights, key=lambda party: -weights[party])
    others = [party for party in ranked[2:] if weights[party] >= max(6, weights[ranked[0]] / 8)]
    parties = _with_pronouns(ranked[:2] + others, activity, text)
    return [_with_article(party, text) for party in parties[:MAX_PARTIES]]


def match_party(name: str, parties: Sequence[Party]) -> Party | None:
    """The party that a user means by `name`: any alias, or some words of its legal name."""
    wanted = _comparable(name)
    exact = (party for party in parties if wanted in map(_comparable, (party.name, *party.aliases)))
    partial = [
        party for party in parties if any(f" {wanted} " in f" {_comparable(a)} " for a in party.aliases)
    ]
    return next(exact, partial[0] if len(partial) == 1 else None)


def party_as_written(name: str, document: Document) -> Party | None:
    """A party that the user knows of and `find_parties` missed, provided that the text has such a name."""
    text = "\n".join(sentence.plain for sentence in document.sentences if not sentence.is_heading)
    found = re.search(rf"(?<!\w)(?=(?-i:[A-Z])){re.escape(name.strip())}(?!\w)", text, re.IGNORECASE)
    if not found or not found[0] or not _could_be_party(found[0]):
        return None
    return _with_article(Party(found[0], (found[0],)), text)


class Mentions:
    """Overwrites each mention of a party with that party's letter."""

    def __init__(self, parties: Sequence[Party]) -> None:
        self.parties = parties
        self._letters = {
            spelling: chr(FIRST_PARTY_LETTER + index)
            for index, party in reversed(list(enumerate(parties)))
            for alias in party.aliases
            for spelling in (alias, alias.upper(), alias.title(), alias[0].upper() + alias[1:])
            if spelling != "US"
        }
        spellings = sorted(self._letters, key=len, reverse=True)
        self._pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, spellings)) or '(?!)'})(?!\w)")

    def mask(self, text: str) -> str:
        text = re.sub(PARTY_LETTERS, "?", text)
        return self._pattern.sub(lambda mention: self._letters[mention[0]] * len(mention[0]), text)

    def within(self, masked: str) -> list[Party]:
        letters = dict.fromkeys(re.findall(PARTY_LETTERS, masked))
        return [self.parties[ord(letter) - FIRST_PARTY_LETTER] for letter in letters]


def _roles(*groups: str) -> list[str]:
    return [role for group in groups for role in knowledge("language")["parties"][group]]


def _count_subjects(text: str, verbs: str) -> Counter[str]:
    """How often each name is the subject of one of these verbs."""
    roles = re.compile(rf"\b(?:{'|'.join(_roles(*_ALL_ROLES))})$", re.IGNORECASE)
    company_form = re.compile(rf" (?:{_COMPANY_ABBREVIATIONS})\.?$")
    subjects: Counter[str] = Counter()
    for verb in words("language", "parties", verbs).finditer(text):
        before = text[max(0, verb.start() - 70) : verb.start()].rstrip(" ")
        if subject := _SUBJECT.search(before) or roles.search(before):
            # The run of capitalised words may have begun in a heading.
            name = company_form.sub("", subject[0]).split(". ")[-1]
            subjects[words("language", "parties", "openers").split(name)[-1].strip()] += 1
    return subjects


def _score(party: Party, activity: Counter[str]) -> int:
    aliases = {alias.casefold() for alias in party.aliases}
    return sum(times for name, times in activity.items() if name.casefold() in aliases)


def _weight(party: Party, times_subject: int, times_person: int) -> float:
    """Things are subjects too ("Biomass shall contain"), so a name with no sign of a person counts little."""
    if party.legal_name and (times_subject or _is_role(party.name) or _abbreviates(party)):
        return 4 * times_subject + 3
    if (times_person or _is_role(party.name)) and not party.name.islower():
        return times_subject + 0.5
    return min(times_subject, 9) / 20 if times_subject > 1 or _is_role(party.name) else 0


def _abbreviates(party: Party) -> bool:
    return party.name != party.legal_name and party.name.casefold() in (party.legal_name or "").casefold()


def supplies(party: Party) -> bool:
    return any(alias.title() in _roles("suppliers") for alias in party.aliases)


def _is_role(name: str) -> bool:
    return name.title() in _roles(*_ALL_ROLES)


def _could_be_party(name: str) -> bool:
    never = words("language", "parties", "never")
    return _is_role(name) or (name[:1].isalpha() and not never.fullmatch(name.split()[-1].strip(".")))


def _defined_names(preamble: str) -> Iterator[Party]:
    """Names introduced as in: Acme Inc., a Delaware corporation ("Acme" or "we")."""
    pronouns = _roles("we", "you")
    roles = words("language", "parties", "if_introduced")
    previous_end = 0
    for brackets in _BRACKETS.finditer(preamble):
        description = preamble[max(previous_end, brackets.start() - 400) : brackets.start()]
        own = re.split(r"\b(?:together|collectively|each)\b(?<!^.)", brackets[1])[0] or brackets[1]
        terms = [term for term in _QUOTED.findall(own) if term.strip()]
        # British drafting often leaves out the quotation marks: Acme Ltd (Supplier).
        bare = _BARE.fullmatch(own)
        legal_name = _legal_name(description) if terms or bare else None
        if bare and legal_name and (_is_role(bare[1]) or bare[1] in legal_name):
            terms = list(filter(None, bare.groups()))
        if not terms:
            continue
        previous_end = brackets.end()
        names = [term for term in terms if _could_be_party(term) or (legal_name and roles.search(term))]
        spoken = [term.lower() for term in terms if term.lower() in pronouns]
        if names or (spoken and legal_name):
            aliases = (*names, *([legal_name] if legal_name else []), *spoken)
            yield Party(aliases[0], tuple(dict.fromkeys(aliases)), legal_name)


def _legal_name(description: str) -> str | None:
    """The name that opens a party's description: a company's, or any that follows "between" or "and"."""
    *before, description = re.split(r"(?i)\b(?:between|among|amongst|exhibit [\d.]+)\b:?", description)
    forms = knowledge("language")["parties"]["company_forms"]
    opening = r"\W*(?:(?i:and)\W+)?" if before else r"(?:(?s:.){0,200}?[,;]\s|\W*)(?i:and)\W+"
    company = rf"(?=[a-z]?[A-Z])({_NAME},? (?=[A-Z])(?i:{forms})\b\.?(?:,? (?i:ltd|inc|llc)\b\.?)?)"
    name = (
        re.match(opening + company, description)
        or re.match(rf"{opening}(?=[A-Z])({_NAME})(?:,|\n| of | ?$)", description)
        or re.search(rf"{company}(?:,?\s(?:an?|incorporated|registered|whose) |\s?$)", description)
    )
    return re.sub(r"^(?i:and|for|by) ", "", name[1]) if name else None


def _undefined_names(text: str, activity: Counter[str]) -> Iterator[Party]:
    # A clause in capitals does not change how a name is spelt.
    for name in sorted((name for name, _ in activity.most_common(40)), key=str.isupper):
        if _could_be_party(name):
            yield Party(name, (name,))
    # In a short extract the second party may only ever be an object.
    roles = "|".join(_roles(*_ALL_ROLES))
    mentioned = Counter(re.findall(rf"\b(?:{roles}|{roles.upper()})\b(?! [A-Z][a-z])", text))
    for name, _ in mentioned.most_common():
        yield Party(name.title(), (name.title(),))


def _with_pronouns(parties: list[Party], activity: Counter[str], text: str) -> list[Party]:
    """Give "we" and "you" to the parties that they stand for, or make them parties of their own."""
    spoken = len(re.findall(r"(?i)\b(?:we|our|you|your)\b", text))
    if spoken <= sum(_score(party, activity) for party in parties) / 3 and not any(
        {"we", "you"} & set(party.aliases) for party in parties
    ):
        return parties
    sides: list[Party] = []
    for side in ("we", "you"):
        pronouns = _roles(side)
        free = [party for party in parties if not {"we", "you"} & set(party.aliases) and party not in sides]
        likely = [
            party
            for party in free
            if (party.name.title() in _roles("customers")) == (side == "you")
            and not party.name.islower()
            and _score(party, activity)
            and (party.legal_name or _is_role(party.name) or party is parties[0])
        ]
        owner = next((party for party in parties if side in party.aliases), likely[0] if likely else None)
        parties = [party for party in parties if party is not owner]
        owner = owner or Party(f"the “{side}” side", ())
        sides.append(replace(owner, aliases=tuple(dict.fromkeys((*owner.aliases, *pronouns)))))
    return sides + [party for party in parties if party.legal_name]


def _with_article(party: Party, text: str) -> Party:
    before = re.findall(rf"(?i)(\bthe [\"“]?)?\b{re.escape(party.name)}\b", text[: 5 * _PREAMBLE_CHARACTERS])
    return replace(party, name=f"the {party.name}") if 2 * sum(map(bool, before)) > len(before) else party


def _comparable(name: str) -> str:
    return " ".join(re.findall(r"\w+", name.casefold())).removeprefix("the ")
