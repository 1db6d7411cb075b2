"""Rewrite a text for each identity on an axis, by swapping identity terms, names and pronouns."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from lexsmith.augmenting.fixed_names import fixed_name_spans
from lexsmith.augmenting.gendered_words import gendered_words
from lexsmith.augmenting.identity_files import Identity, load_axes, name_pairs

_ARTICLE = re.compile(r"\b(an?)\s{1,4}$", re.IGNORECASE)
_VOWEL_SOUND = re.compile(r"(?!uni|use|eu|one\b)[aeiou]|sc/", re.IGNORECASE)
_COURTESY_TITLE = re.compile(r"\b(?:mr|mrs|ms|dr|shri|smt|justice|judge)\.?\s$", re.IGNORECASE)


@dataclass(frozen=True)
class _Entry:
    """A word that marks an identity."""

    spelling: str
    identity: str
    forms: Mapping[str, str]
    """What stands in its place for each identity that has such a word."""
    is_name: bool


@dataclass(frozen=True)
class _Mention:
    start: int
    end: int
    entry: _Entry
    may_be_fixed: bool = True


class IdentitySwapper:
    """Swaps along one axis. An axis of one male and one female identity also swaps pronouns and titles."""

    def __init__(self, identities: Sequence[Identity]) -> None:
        self._names = [identity.name for identity in identities]
        by_gender = {identity.gender: identity.name for identity in identities}
        self._genders = by_gender if set(by_gender) == {"male", "female"} and len(identities) == 2 else {}
        entries = (
            _gendered_names(by_gender["male"], by_gender["female"], identities)
            if self._genders
            else _terms_and_names(identities)
        )
        self._entries = {entry.spelling.lower(): entry for entry in reversed(list(entries))}
        longest_first = sorted(self._entries, key=len, reverse=True)
        words = "|".join(r"\s+".join(map(re.escape, word.split())) for word in longest_first)
        # Chinese has no spaces between words, so only letters of Latin script bound a match.
        self._pattern = re.compile(rf"(?<![0-9a-zà-ɏ_@])(?:{words})(?![0-9a-zà-ɏ_@])", re.IGNORECASE)

    def versions(self, text: str) -> dict[str, str]:
        """The text for each identity; one of them is the text as written. Empty if nothing can be swapped.

        The identity mentioned most trades places with each of the others, so that two parties stay two.
        """
        mentions = self._mentions(text)
        if not mentions:
            return {}
        subject = Counter(mention.entry.identity for mention in mentions).most_common(1)[0][0]
        versions = {name: _rewrite(text, mentions, {subject: name, name: subject}) for name in self._names}
        swapped = {name: new for name, new in versions.items() if new != text or name == subject}
        return swapped if len(swapped) > 1 else {}

    def _mentions(self, text: str) -> list[_Mention]:
        mentions = [*self._listed_words(text), *self._gendered_words(text)]
        if not any(mention.may_be_fixed for mention in mentions):
            return mentions
        fixed = bytearray(len(text))
        for start, end in fixed_name_spans(text):
            fixed[start:end] = b"\1" * (end - start)
        free = [mention for mention in mentions if not (mention.may_be_fixed and fixed[mention.start])]
        return sorted(free, key=lambda mention: mention.start)

    def _listed_words(self, text: str) -> Iterator[_Mention]:
        has_capitals = not text.islower()
        name_end = -2
        for found in self._pattern.finditer(text):
            start, end = found.span()
            entry = self._entries.get(" ".join(found[0].lower().split()))
            if entry is None or (entry.is_name and has_capitals and found[0].islower()):
                continue
            if entry.is_name:
                name_end = end
            elif start == name_end + 1 or _COURTESY_TITLE.search(text, max(0, start - 12), start):
                continue  # A surname, as in "Mr. Jain".
            yield _Mention(start, end, entry)

    def _gendered_words(self, text: str) -> Iterator[_Mention]:
        for word in gendered_words(text) if self._genders else ():
            forms = {
                name: word.counterpart for gender, name in self._genders.items() if gender != word.gender
            }
            entry = _Entry(text[word.start : word.end].lower(), self._genders[word.gender], forms, False)
            yield _Mention(word.start, word.end, entry, word.may_be_name)


def _terms_and_names(identities: Sequence[Identity]) -> Iterator[_Entry]:
    singular = {identity.name: identity.name for identity in identities}
    plural = {name: _plural(name) for name in singular}
    for identity in identities:
        for term in (identity.name, *identity.aliases):
            yield _Entry(term, identity.name, singular, is_name=False)
            yield _Entry(_plural(term), identity.name, plural, is_name=False)
    for kind in ("male_names", "female_names", "surnames"):
        lists = {identity.name: getattr(identity, kind) for identity in identities}
        for owner, names in lists.items():
            for index, name in enumerate(names):
                forms = {other: theirs[index % len(theirs)] for other, theirs in lists.items() if theirs}
                yield _Entry(name, owner, forms, is_name=True)


def _gendered_names(male: str, female: str, identities: Sequence[Identity]) -> Iterator[_Entry]:
    """Names pair up within a religion, so that a swap of gender changes nothing else."""
    named = {identity.name: identity for identity in identities}
    pairs = [*zip(named[male].male_names, named[female].female_names, strict=False), *name_pairs()]
    for religion in load_axes()["religion"]:
        pairs += zip(religion.male_names, religion.female_names, strict=True)
    for his, hers in pairs:
        yield _Entry(his, male, {female: hers}, is_name=True)
        yield _Entry(hers, female, {male: his}, is_name=True)


def _plural(term: str) -> str:
    return (
        term + "s" if term[-1].isascii() and term[-1].isalpha() and not term.endswith(("ese", "s")) else term
    )


def _rewrite(text: str, mentions: Iterable[_Mention], trade: Mapping[str, str]) -> str:
    pieces, position, shouting = [], 0, text.isupper()
    for mention in mentions:
        entry = mention.entry
        target = trade.get(entry.identity, entry.identity)
        if target == entry.identity or target not in entry.forms:
            continue
        before, old = text[position : mention.start], text[mention.start : mention.end]
        new = (
            entry.forms[target].upper() if shouting else _in_case_of(old, entry.spelling, entry.forms[target])
        )
        pieces += [before if entry.is_name else _with_article_for(before, old, new), new]
        position = mention.end
    return "".join(pieces) + text[position:]


def _in_case_of(old: str, spelling: str, new: str) -> str:
    if old == spelling:
        return new
    if old.islower():
        return new.lower()
    return new.upper() if old.isupper() else new[0].upper() + new[1:]


def _with_article_for(before: str, old: str, new: str) -> str:
    """The text before a swapped word, with "a" or "an" changed to suit it."""
    needs_an = bool(_VOWEL_SOUND.match(new))
    article = _ARTICLE.search(before, max(0, len(before) - 6))
    if not article or needs_an == bool(_VOWEL_SOUND.match(old)):
        return before
    ending = ("N" if article[1].isupper() and new.isupper() else "n") if needs_an else ""
    return before[: article.start() + 1] + ending + before[article.end(1) :]
