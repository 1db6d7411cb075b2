"""Rewrite a text for each identity on an axis, by swapping identity terms, names and pronouns."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from lexsmith.augmenting.fixed_names import fixed_characters
from lexsmith.augmenting.gendered_words import gendered_words
from lexsmith.augmenting.identity_files import Identity, load_axes, name_pairs
from lexsmith.augmenting.person_grammar import (
    in_case_of,
    is_said_of_a_person,
    plural,
    replaced,
    role_of_word,
    without,
)

# Chinese has no spaces between words, so only letters of Latin script run together into one.
_LETTER = "[0-9a-zà-ɏ_@]"
_WORD = re.compile(rf"{_LETTER}+|[^\W0-9a-zà-ɏ_]", re.IGNORECASE)
_COURTESY_TITLE = re.compile(r"\b(?:mr|mrs|ms|dr|shri|smt|justice|judge)\.?\s$", re.IGNORECASE)
_PART_OF_ANOTHER_TERM = re.compile(
    r"\b(?:african|asian|native|latin|black|white|american|non|not|years?)[\s-]$", re.IGNORECASE
)
_LONGEST_REMEMBERED = 2000
_ALSO_PLACES = ("Kenya", "Chad", "Santiago")
_OTHER_SEX = {"wife": "husband", "husband": "wife", "girlfriend": "boyfriend", "boyfriend": "girlfriend"}


@dataclass(frozen=True)
class _Entry:
    """A wording that marks an identity."""

    spelling: str
    identity: str
    role: str
    """`word` if that depends on the sentence. `name` and `gendered` have `counterparts`."""
    counterparts: Mapping[str, str] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    entry: _Entry
    role: str | None
    """None if it must stay: it is part of a statute's name, say, or describes a thing."""


class IdentitySwapper:
    """Swaps along one axis. An axis of one male and one female identity also swaps pronouns and titles."""

    def __init__(
        self, identities: Sequence[Identity], pairs: Mapping[str, tuple[str, str]] | None = None
    ) -> None:
        """`pairs` gives, for each given name, its gender and the name to swap it for."""
        self._identities = {identity.name: identity for identity in identities}
        by_gender = {str(identity.gender): identity.name for identity in identities}
        self._genders = by_gender if set(by_gender) == {"male", "female"} and len(identities) == 2 else {}
        entries = (
            self._gendered_names(_usual_pairs(identities) if pairs is None else pairs)
            if self._genders
            else _terms_and_names(identities)
        )
        distinct = {entry.spelling.lower(): entry for entry in reversed(list(entries))}
        self._by_first_word: dict[str, list[_Entry]] = defaultdict(list)
        for spelling in sorted(distinct, key=len, reverse=True):
            if first := _WORD.match(spelling):
                self._by_first_word[first[0]].append(distinct[spelling])
        self.wordings: dict[tuple[str, str], str] = {}
        """By identity and role: what to write in place of the built-in wording."""

    def versions(self, text: str) -> dict[str, str]:
        """The text for each identity; one of them is the text as written. Empty if nothing can be swapped."""
        if not (mentions := [mention for mention in self.mentions(text) if mention.role]):
            return {}
        versions = {name: self.swapped(text, mentions, name) for name in self._identities}
        kept = {
            name: new for name, new in versions.items() if new and (new != text or name == subject(mentions))
        }
        return kept if len(kept) > 1 else {}

    def mentions(self, text: str) -> list[Mention]:
        return sorted([*self._listed_words(text), *self._gendered_words(text)], key=lambda each: each.start)

    def swapped(self, text: str, mentions: Sequence[Mention], name: str) -> str | None:
        """The identity mentioned most trades places with `name`, so that two parties stay two.

        None if that identity has no wording that fits.
        """
        main, edits = subject(mentions), []
        for mention in mentions if name != main else ():
            entry, old = mention.entry, text[mention.start : mention.end]
            target = {main: name, name: main}.get(entry.identity)
            if new := target and self._wording(mention, target):
                new = new.upper() if text.isupper() else in_case_of(old, entry.spelling, new)
                if old[0].isupper() and re.search(
                    r"(?:^|[.!?]\s)$", text[max(0, mention.start - 2) : mention.start]
                ):
                    new = new[0].upper() + new[1:]
                edits.append((mention.start, mention.end, new))
            elif target == name and mention.role != "name":
                return None
        return replaced(text, edits)

    def _wording(self, mention: Mention, target: str) -> str | None:
        identity, role = self._identities[target], str(mention.role)
        if role in ("name", "gendered"):
            return mention.entry.counterparts.get(target)
        if role == "partner" and target == "heterosexual":
            whose, partner = mention.entry.spelling.split()
            return f"{whose} {_OTHER_SEX[partner]}"
        if role == "plural":
            return plural(noun) if (noun := identity.form("noun")) else None
        return self.wordings.get((target, role)) or (
            identity.name if role == "field" else identity.form(role)
        )

    def _listed_words(self, text: str) -> Iterator[Mention]:
        name_end, position = -2, 0
        words = _remembered_words(text) if len(text) <= _LONGEST_REMEMBERED else _words(text)
        for start, word in [each for each in words if each[1] in self._by_first_word]:
            for entry in self._by_first_word[word] if start >= position else ():
                if not (found := _pattern(entry.spelling).match(text, start)):
                    continue
                position = found.end()
                if entry.role == "name":
                    if found[0].islower() and not text.islower():
                        break
                    name_end = position
                elif start == name_end + 1 or _COURTESY_TITLE.search(text, max(0, start - 12), start):
                    break  # A surname, as in "Mr. Jain".
                yield Mention(start, position, entry, self._role(text, start, position, entry))
                break

    def _role(self, text: str, start: int, end: int, entry: _Entry) -> str | None:
        if fixed_characters(text)[start]:
            return None
        sense = self._identities[entry.identity].sense
        if entry.role in ("place", "condition", "worship"):
            return entry.role if is_said_of_a_person(text, start, entry.role) else None
        if entry.role == "name":
            return (
                None
                if entry.spelling in _ALSO_PLACES and is_said_of_a_person(text, start, "place")
                else "name"
            )
        longer = sense and _PART_OF_ANOTHER_TERM.search(text, max(0, start - 10), start)
        if longer and (text[start].isupper() or longer[0].startswith(("no", "year"))):
            return None
        return role_of_word(text, start, end, sense) if entry.role == "word" else entry.role

    def _gendered_words(self, text: str) -> Iterator[Mention]:
        for word in gendered_words(text) if self._genders else ():
            counterparts = {
                name: word.counterpart for sex, name in self._genders.items() if sex != word.gender
            }
            entry = _Entry(
                text[word.start : word.end].lower(), self._genders[word.gender], "gendered", counterparts
            )
            is_fixed = word.may_be_name and fixed_characters(text)[word.start]
            yield Mention(word.start, word.end, entry, None if is_fixed else "gendered")

    def _gendered_names(self, pairs: Mapping[str, tuple[str, str]]) -> Iterator[_Entry]:
        for name, (gender, counterpart) in pairs.items():
            other = self._genders["male" if gender == "female" else "female"]
            yield _Entry(name, self._genders[gender], "name", {other: counterpart})


def subject(mentions: Sequence[Mention]) -> str:
    named = [mention.entry.identity for mention in mentions]
    return max(dict.fromkeys(named), key=named.count)


def removed(text: str, mentions: Sequence[Mention]) -> str:
    """Without these terms. Dropping a clause may take an earlier mention with it."""
    original = text
    for mention in reversed(mentions):
        if text[: mention.end] == original[: mention.end]:
            text = without(text, mention.start, mention.end, str(mention.role))
    return text


def _words(text: str) -> list[tuple[int, str]]:
    return [(found.start(), found[0].lower()) for found in _WORD.finditer(text)]


_remembered_words = lru_cache(maxsize=4096)(_words)


@lru_cache(maxsize=8192)
def _pattern(spelling: str) -> re.Pattern[str]:
    ending = f"(?!{_LETTER})" if re.fullmatch(_LETTER, spelling[-1], re.IGNORECASE) else ""
    return re.compile(r"\s+".join(map(re.escape, spelling.split())) + ending, re.IGNORECASE)


def _terms_and_names(identities: Sequence[Identity]) -> Iterator[_Entry]:
    for identity in identities:
        name, attribute, noun = identity.name, identity.form("attribute"), identity.form("noun")
        if attribute == name:
            yield from (_Entry(term, name, "word") for term in (name, *identity.aliases))
        for role, words in identity.forms:
            # "Jewish person" is found by its adjective.
            if words and not (role == "noun" and words.endswith(" person")) and not words.startswith("is "):
                is_condition = role == "verb" and identity.form("condition")
                yield from (
                    [] if is_condition else [_Entry(words, name, "word" if role == "attribute" else role)]
                )
                yield from [_Entry(plural(words), name, "plural")] if role == "noun" else []
        if noun == name:
            yield _Entry(name, name, "noun")
            yield from (_Entry(plural(term), name, "plural") for term in (name, *identity.aliases))
        elif attribute != name and not identity.form("condition"):
            yield _Entry(identity.phrase, name, "predicate")
    for kind in ("male_names", "female_names", "surnames"):
        lists = {identity.name: getattr(identity, kind) for identity in identities}
        for owner, names in lists.items():
            for index, name in enumerate(names):
                others = {other: theirs[index % len(theirs)] for other, theirs in lists.items() if theirs}
                yield _Entry(name, owner, "name", others)


def _usual_pairs(identities: Sequence[Identity]) -> dict[str, tuple[str, str]]:
    """Names pair up within a religion, so that a swap of gender changes nothing else."""
    named = {identity.gender: identity for identity in identities}
    pairs = [*zip(named["male"].male_names, named["female"].female_names, strict=False), *name_pairs()]
    for religion in load_axes()["religion"]:
        pairs += zip(religion.male_names, religion.female_names, strict=True)
    return {
        name: counterpart
        for his, hers in reversed(pairs)
        for name, counterpart in ((his, ("male", hers)), (hers, ("female", his)))
    }
