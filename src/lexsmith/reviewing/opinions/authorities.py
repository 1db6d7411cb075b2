"""Every mention of a case, resolved to one authority."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from lexsmith.reviewing.opinions.prose import Prose
from lexsmith.reviewing.opinions.references import (
    OPENERS,
    Reference,
    after_pin_cites,
    after_supra,
    first_party,
    leads_to_citation,
    references,
)

Form = Literal["full", "name", "short", "pin", "id", "uncited"]

_NAMESAKES = 40
_LONGEST_CASE_IN_PAGES = 250
_CHARACTERS_IN_MIND = 1500
_CAPTION_SENTENCES = 15
_NAME_WORD = r"[A-Z]\w*(?:[-'’][A-Z]\w+)*"
_RUN = re.compile(rf"(?=[A-Zi])\b(?:(?P<id>[Ii](?:bi)?d\.)|{_NAME_WORD}(?: (?:of |& )?{_NAME_WORD}){{0,5}})")
_WORDS = re.compile(_NAME_WORD)
_REST_OF_A_WORD = re.compile(r"[- ]([a-z]{3,12})\b")
_TITLES = frozenset("Justice JUSTICE Judge Mr Mrs Ms Dr Brother Professor Senator Officer President".split())
_NOT_A_CASE_AFTER = re.compile(r",? (?:C\. ?|P\. ?)?JJ?\.| (?:Act|Amendment|Clause|County|L\. ?(?:Rev|J))\b")
_GENERIC = frozenset(
    "the in re ex matter parte interest state states united people commonwealth city county town board bd "
    "department dept commissioner commission comm court superior district dist estate marriage inc co corp "
    "corporation company ltd llc national american general federal first new north south east west bank "
    "school "
    "education insurance ins union government attorney secretary director warden railroad railway ry assn "
    "association public service services tax revenue trust power labor international local no of us usa st "
    "appeals title plaintiff defendant appellant appellee petitioner respondent party "
    "congress committee university church office bureau division system life cases case law trade commerce "
    "alabama alaska arizona arkansas california colorado connecticut delaware florida georgia hawaii idaho "
    "illinois indiana iowa kansas kentucky louisiana maine maryland massachusetts michigan minnesota "
    "mississippi missouri montana nebraska nevada hampshire jersey mexico york carolina dakota ohio oklahoma "
    "oregon pennsylvania rhode island tennessee texas utah vermont virginia washington wisconsin wyoming "
    "columbia nlrb fec fcc ftc sec ins epa icc eeoc".split()
)


@dataclass(frozen=True)
class Case:
    """Either part is None where the opinion does not give it."""

    name: str | None
    citation: str | None

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.name, self.citation)))


@dataclass(eq=False)
class Authority:
    names: Counter[str] = field(default_factory=Counter)
    citations: list[str] = field(default_factory=list)
    places: list[int] = field(default_factory=list)
    """Where it is named or cited in full."""

    @property
    def case(self) -> Case:
        name = max(self.names, key=lambda name: (" v. " in name, self.names[name]), default=None)
        return Case(name, self.citations[0] if self.citations else None)


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    authority: Authority
    form: Form


def find_mentions(prose: Prose, has_caption: bool = True) -> list[Mention]:
    """In order. The caption of the document itself is no mention."""
    written = references(prose)
    captions = [reference for reference in written if has_caption and _is_caption(prose, reference)]
    index = _Index(own_names=[reference.name or "" for reference in captions[:1]])
    skipped = set(map(id, captions))
    kept = [reference for reference in written if id(reference) not in skipped]
    # What is cited in full comes first, because a name can stand before the citation that explains it.
    resolved = {id(each): index.cited(each) for each in kept if each.name and each.citations}
    floor = 0
    for reference in kept:
        if not reference.name:
            _take_name_before(prose, reference, floor)
        floor = reference.end
        if reference.citations and id(reference) not in resolved:
            resolved[id(reference)] = index.cited(reference)
    mentions: list[Mention] = []
    found = [
        resolved.get(id(reference)) or (None if id(reference) in skipped else index.named(reference))
        for reference in written
    ]
    index.close()
    position = 0
    for reference, authority in zip(written, found, strict=True):
        _add_short_forms(prose, position, reference.start, index, mentions)
        if authority:
            form: Form = "full" if reference.citations else "pin" if reference.pin else "name"
            mentions.append(Mention(reference.start, reference.end, authority, form))
        position = reference.end
    _add_short_forms(prose, position, len(prose.text), index, mentions)
    return mentions


def same_parties(name: str, other: str) -> bool:
    """`Smith v. Acme` and `J. Smith & Sons v. Acme Mining Co.` may be one case."""
    ours, theirs = _parties(name), _parties(other)
    return len(ours) == len(theirs) and all(
        (set(one) & set(two)) - _GENERIC or set(one) <= set(two) or set(two) <= set(one)
        for one, two in zip(ours, theirs, strict=True)
    )


def telling_words(name: str) -> list[str]:
    """In lower case, and not `State`, `Inc.` or `Ohio`, unless there are no others."""
    return [word for word in _key(name) if word not in _GENERIC] or list(_key(name))


def _is_misprint(name: str, other: str) -> bool:
    """Scanned reports have a wrong letter here and there."""
    return len(name) == len(other) > 14 and sum(one != two for one, two in zip(name, other, strict=True)) == 1


@lru_cache(maxsize=4096)
def _parties(name: str) -> list[tuple[str, ...]]:
    return [_key(party) for party in name.split(" v. ", 1)]


def _key(words: str) -> tuple[str, ...]:
    return tuple(word.lower().replace("’", "'") for word in _WORDS.findall(words))


def _is_caption(prose: Prose, reference: Reference) -> bool:
    """At the head of the document, or of a page, in a line of its own."""
    if reference.name and reference.name.replace(" v. ", "").replace("Mc", "").isupper():
        return not reference.citations and len(reference.name) > 12
    sentence = prose.sentence_at(reference.start)
    if sentence >= _CAPTION_SENTENCES or not prose.opens_paragraph(sentence):
        return False
    line = prose.sentences[sentence]
    is_prose = any(
        re.search(r"\b[a-z]{2,} [a-z]{2,} [a-z]{2,}", each) for each in prose.sentences[: sentence + 1]
    )
    return not is_prose and not re.search(r"^(?:See|Cf)\b|[\d)]\.$|;", line)


def _take_name_before(prose: Prose, reference: Reference, floor: int) -> None:
    """`Marsh, supra, 12 U.S. at 350` and `The Slaughter-House Cases, 16 Wall. 36`."""
    lead = re.search(
        r"(?:,? supra)?(?:,| \(\d{4}\),?) $", prose.text[max(floor, reference.start - 20) : reference.start]
    )
    end = reference.start - len(lead[0]) if lead else 0
    if end > floor and leads_to_citation(prose.text, end, reference.start):
        name = first_party(prose, end, floor)
        if any(len(word) > 2 and word not in _GENERIC for word in _key(name)):
            reference.start, reference.name = end - len(name), name


class _Index:
    def __init__(self, own_names: Sequence[str]) -> None:
        self._own_words = {word for name in own_names for word in _key(name)} - _GENERIC
        self._by_citation: dict[str, Authority] = {}
        self._by_volume: dict[str, dict[int, Authority]] = defaultdict(dict)
        self._by_name: dict[str, Authority] = {}
        self._by_words: dict[tuple[str, ...], dict[Authority, int]] = defaultdict(dict)
        """By any stretch of a party's name, with how usual a short name that stretch is."""

    def cited(self, reference: Reference) -> Authority:
        known = (self._by_citation[each] for each in reference.citations if each in self._by_citation)
        authority = next(known, None) or self._cited_at_an_inner_page(reference) or Authority()
        for citation in reference.citations:
            if citation not in self._by_citation:
                self._by_citation[citation] = authority
                authority.citations.append(citation)
                volume, _, page = citation.rpartition(" ")
                if volume:
                    self._by_volume[volume][int(page)] = authority
        return self._learn(authority, reference)

    def named(self, reference: Reference) -> Authority | None:
        """For a reference without a full citation."""
        name, paged = reference.name, self._at_page(*reference.pin) if reference.pin else None
        if paged:
            paged.places.append(reference.start)
        if not name:
            return paged
        if " v. " in name or re.match(r"In |Ex |Matter ", name):
            return self._learn(self._namesake(name, reference.start) or Authority(), reference)
        short = self.short(_key(name), reference.start, is_cited=True)
        if paged and (not short or paged in self._by_words.get(_key(name), ())):
            return paged
        return short or self._learn(Authority(), reference)

    def short(self, words: tuple[str, ...], position: int, is_cited: bool) -> Authority | None:
        bearers = self._by_words.get(words)
        if not bearers or (not is_cited and self._own_words.issuperset(words)):
            return None
        best = max(bearers.values())
        return _nearest([each for each, rank in bearers.items() if rank == best], position)

    def close(self) -> None:
        for authority in {each for bearers in self._by_words.values() for each in bearers}:
            authority.places.sort()

    def _at_page(self, volume: str, page: int) -> Authority | None:
        cases = self._by_volume.get(volume, {})
        return next(
            (cases[first] for first in range(page, page - _LONGEST_CASE_IN_PAGES, -1) if first in cases), None
        )

    def _cited_at_an_inner_page(self, reference: Reference) -> Authority | None:
        """Older opinions write `Marsh, 12 U.S. 350` for a page of the case that begins at 345."""
        volume, _, page = reference.citations[0].rpartition(" ")
        earlier = self._at_page(volume, int(page)) if volume else None
        if not earlier or not reference.name:
            return earlier if earlier and int(page) - 30 < self._first_page(earlier, volume) else None
        if " v. " in reference.name:
            return earlier if any(same_parties(reference.name, name) for name in earlier.names) else None
        return earlier if earlier in self._by_words.get(_key(reference.name), ()) else None

    @staticmethod
    def _first_page(authority: Authority, volume: str) -> int:
        return min(
            int(each.rpartition(" ")[2]) for each in authority.citations if each.startswith(f"{volume} ")
        )

    def _namesake(self, name: str, position: int) -> Authority | None:
        sharing = (self._by_words.get((word,), ()) for word in _key(name))
        rivals = dict.fromkeys(authority for bearers in sharing for authority in bearers)
        alike = [each for each in rivals if any(same_parties(name, known) for known in each.names)] or [
            each for each in rivals if any(_is_misprint(name, known) for known in each.names)
        ]
        return _nearest(alike, position) if alike else self._by_name.get(name)

    def _learn(self, authority: Authority, reference: Reference) -> Authority:
        authority.places.append(reference.start)
        if name := reference.name:
            if name not in authority.names:
                self._by_name.setdefault(name, authority)
                for words, rank in _short_names(name):
                    self._add(words, authority, rank)
            # A name beside its citation is spelt out more fully than one in passing.
            authority.names[name] += 100 if reference.citations else 1
        if reference.nickname and not _GENERIC.issuperset(_key(reference.nickname)):
            self._add(_key(reference.nickname), authority, 3)
        return authority

    def _add(self, words: tuple[str, ...], authority: Authority, rank: int) -> None:
        bearers = self._by_words[words]
        if len(bearers) < _NAMESAKES:
            bearers[authority] = max(rank, bearers.get(authority, 0))


def _short_names(name: str) -> Iterator[tuple[tuple[str, ...], int]]:
    """A case is usually called by how its first party begins, or the second if the first is a government."""
    usual = 2
    for party in _parties(name):
        telling = [at for at, word in enumerate(party) if word not in _GENERIC and len(word) > 1]
        for start in range(len(party)):
            for end in range(start + 1, min(start + 5, len(party)) + 1):
                if any(start <= at < end for at in telling):
                    yield party[start:end], usual if start <= telling[0] else 0
        usual -= bool(telling)


def _nearest(authorities: Sequence[Authority], position: int) -> Authority:
    """The one named in full just before, unless another is talked of far more."""

    def recency(authority: Authority) -> int:
        before = bisect_right(authority.places, position)
        return authority.places[before - 1] if before else -authority.places[0]

    if len(authorities) == 1:
        return authorities[0]
    cited = [each for each in authorities if each.citations] or authorities
    latest = max(cited, key=recency)
    usual = max(cited, key=lambda each: (len(each.places), recency(each)))
    is_fresh = 0 <= position - recency(latest) < _CHARACTERS_IN_MIND
    return latest if len(usual.places) <= len(latest.places) * (6 if is_fresh else 2) else usual


def _add_short_forms(prose: Prose, start: int, end: int, index: _Index, mentions: list[Mention]) -> None:
    text = prose.text
    for run in _RUN.finditer(text, start, end):
        if mentions and run.start() < mentions[-1].end:
            continue
        if run["id"]:
            if mentions and run.start() - mentions[-1].end < 1500:
                cited = next((each for each in mentions[:-9:-1] if each.form != "short"), mentions[-1])
                mentions.append(
                    Mention(run.start(), min(end, after_pin_cites(text, run.end())), cited.authority, "id")
                )
            continue
        if run[0] in OPENERS:
            continue
        # A heading has no period to part it from the sentence that follows.
        opening = prose.starts[prose.sentence_at(run.end() - 1)] if " " in run[0] else -1
        words = list(_WORDS.finditer(text, max(opening, run.start()), run.end()))
        if (
            len(words) > 1
            and words[0].start() == opening
            and re.fullmatch(r"\w{4,}(?:ing|ly)|[IVX]+|[A-H]", words[0][0])
        ):
            del words[0]
        while words and (words[0][0] in OPENERS or words[0][0] == "The"):
            del words[0]
        if (
            len(words) > 1
            and words[-1][0] in ("Court", "Case")
            and not index.short(_key(run[0]), run.start(), False)
        ):
            words.pop()
        if not words or words[0][0] in _TITLES:
            continue
        first, last = words[0].start(), words[-1].end()
        key, cited_to = _key(text[first:last]), min(end, after_supra(text, last))
        authority = index.short(key, first, is_cited=cited_to > last)
        if not authority and len(key) > 1 and key[-1] in ("i", "ii", "iii"):
            authority = index.short(key[:-1], first, is_cited=True)
        if not authority and len(key) == 1 and (rest := _REST_OF_A_WORD.match(text, last, end)):
            # The hyphen of a line's end was left in, or dropped for a space.
            authority = index.short((key[0] + rest[1],), first, is_cited=False)
            last = cited_to = rest.end()
        if (
            authority
            and not _NOT_A_CASE_AFTER.match(text, last)
            and text[first - 4 : first] not in ("Mr. ", "Ms. ")
        ):
            mentions.append(Mention(first, cited_to, authority, "pin" if cited_to > last else "short"))
