"""The cases that the sentences of an opinion name, in full or in short."""

import logging
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from eyecite import get_citations
from eyecite.models import FullCaseCitation, ShortCaseCitation

from lexsmith.documents.headings import is_title

# eyecite reports parallel citations as warnings, which Python would print.
logging.getLogger("eyecite").addHandler(logging.NullHandler())

_LONGEST_SENTENCE = 5000
_WORD = r"(?:[A-Z][\w'’&.-]{0,30}|\d[A-Z]\w{0,20})"
_LINK = r"(?:,? (?:ex rel\.|of the|of|for|&|de|la|del|van|von|et al\.)){0,2} "
_PARTY = rf"{_WORD}(?:{_LINK}{_WORD}|, (?:Inc|Ltd|LLC|L\.L\.C|N\.A|L\.P|LLP|Jr|P\.C)\b\.?){{0,9}}"
_NAME = re.compile(
    rf"\b(?:(?:In re|Ex [Pp]arte|(?:In the )?Matter of) {_PARTY}|{_PARTY} (?:vs?\.|v) {_PARTY})"
)
_NOT_OF_A_NAME = re.compile(
    r"(?:(?:In(?! re | the Matter)|See|Cf\.|But|And|Accord|Also|Thus|Because|Since|Although|While"
    r"|When|Where|Insofar"
    r"|If|Under|Following|Like|Unlike|Both|Today|Accordingly|Therefore|However|Compare|Contra|As"
    r"|After|Before|To"
    r"|That|Whatever|Overruling|Given|Hence|Neither|Our|So|Parts? [IVX\d-]+ of|(?:Section|Footnote"
    r"|Division) of"
    r"|(?:Supreme )?Court['’]s) |^of )+"
)
_ABBREVIATED = re.compile(
    r"(?:\b(?:Co|Corp|Inc|Ltd|Bros|Jr|al|Ry|Assn|Dist|Educ|Ed|Ins|Hosp|Univ|Cty)|\b[A-Z])\.$"
)
# Between a name and its citation: the rest of a long name, "supra", a court and a year.
_TO_CITATION = re.compile(
    rf"(?P<rest>(?:,? (?:and |the |of )?{_WORD}){{0,5}}?)(?:,? supra)?,?"
    rf"(?: ?\([^()]{{0,40}}\),?)?(?: No\. [\w-]+,)? ?"
)
_PARALLEL = re.compile(r"[\d\s,\[\]n.–-]{0,24}")
_CAPITALISED = re.compile(r"\b[A-Z][\w-]+(?:['’][A-Z]\w+)?")
_GENERIC_WORDS = (
    "The In Ex Matter Parte State States United People Commonwealth City County Town Board Department Dept "
    "Commissioner Commission Court Superior District Estate Marriage Inc Co Corp Corporation Company Ltd LLC "
    "National American General Federal First New North South East West Bank School Education Insurance Ins "
    "Alabama Alaska Arizona Arkansas California Colorado Connecticut Delaware Florida Georgia Hawaii Idaho "
    "Illinois Indiana Iowa Kansas Kentucky Louisiana Maine Maryland Massachusetts Michigan Minnesota "
    "Mississippi Missouri Montana Nebraska Nevada Hampshire Jersey Mexico York Carolina Dakota Ohio Oklahoma "
    "Oregon Pennsylvania Rhode Island Tennessee Texas Utah Vermont Virginia Washington Wisconsin Wyoming"
)
_GENERIC = frozenset(_GENERIC_WORDS.split())


@dataclass(frozen=True)
class Case:
    """Either part is None where the opinion does not give it."""

    name: str | None
    citation: str | None


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    case: Case


class CaseIndex:
    """Resolves `Smith`, `Smith, supra` and `12 U.S. at 345` to the case cited in full, nearest before."""

    def __init__(self, sentences: Sequence[str]) -> None:
        self._sentences = sentences
        self._written = [list(_written_mentions(text[:_LONGEST_SENTENCE])) for text in sentences]
        self._own_parties: set[str] = set()
        if sentences and is_title(sentences[0].replace(" v. ", " ")):
            # The caption: this case's own parties are people in the text, not precedents.
            self._own_parties = set(_CAPITALISED.findall(sentences[0]))
            self._written[0] = []
        self._known: dict[str, list[tuple[int, Case]]] = defaultdict(list)
        for position, mentions in enumerate(self._written):
            for mention in mentions:
                if mention.case.name and mention.case.citation and " at " not in mention.case.citation:
                    self._learn(position, mention.case)
        cited = set(self._known)
        for position, mentions in enumerate(self._written):
            for mention in mentions:
                if mention.case.name and self._in_full(position, mention.case).citation is None:
                    self._learn(position, Case(mention.case.name, None), unless=cited)

    def mentions(self, position: int) -> list[Mention]:
        """In order of appearance."""
        text = self._sentences[position][:_LONGEST_SENTENCE]
        written = [
            replace(found, case=self._in_full(position, found.case)) for found in self._written[position]
        ]
        short: list[Mention] = []
        for word in _CAPITALISED.finditer(text):
            case = self._nearest(word[0], position)
            if not case or any(found.start <= word.start() < found.end for found in written):
                continue
            if short and word.start() - short[-1].end == 1 and word[0] in (short[-1].case.name or ""):
                short[-1] = replace(short[-1], end=word.end())
            else:
                short.append(Mention(word.start(), word.end(), case))
        merged: list[Mention] = []
        for found in sorted(written + short, key=lambda mention: mention.start):
            # In "Smith, supra, 12 Cal.3d 345", the citation says which Smith.
            if merged and found in written and merged[-1] in short and _cites(text, merged[-1].end, found):
                named = merged.pop()
                case = found.case if found.case.name else Case(named.case.name, found.case.citation)
                found = Mention(named.start, found.end, case if case.citation else named.case)
            merged.append(found)
        return merged

    def _learn(self, position: int, case: Case, unless: frozenset[str] | set[str] = frozenset()) -> None:
        name = case.name or ""
        keys = {name, *_short_names(name)}
        if case.citation:
            keys |= {case.citation, case.citation.rpartition(" ")[0]}
        for key in keys - unless - self._own_parties:
            self._known[key].append((position, case))

    def _nearest(self, key: str | None, position: int) -> Case | None:
        places = self._known.get(key or "")
        if not places:
            return None
        return places[max(0, bisect_right(places, position, key=lambda place: place[0]) - 1)][1]

    def _in_full(self, position: int, case: Case) -> Case:
        if case.citation and " at " in case.citation:
            return self._nearest(case.citation.partition(" at ")[0], position) or Case(case.name, None)
        if case.name and case.citation:
            return case
        if found := self._nearest(case.name or case.citation, position):
            return found
        # "Smith v. Acme" for "Smith v. Acme Mining Co."
        for key in _short_names(case.name or ""):
            found = self._nearest(key, position)
            if found and set(_CAPITALISED.findall(case.name or "")) <= set(
                _CAPITALISED.findall(found.name or "")
            ):
                return found
        return case


def _cites(text: str, name_end: int, citation: Mention) -> bool:
    gap = text[name_end : citation.start]
    return (
        text[citation.start].isdecimal()
        and re.fullmatch(r"(?:,? supra)?,? (?:\(\d{4}\),? )?", gap) is not None
    )


def _short_names(name: str) -> list[str]:
    """The first and the last distinctive word of each party."""
    names = []
    for party in re.split(r" v\. ", name):
        words = [word for word in _CAPITALISED.findall(party) if word not in _GENERIC]
        names += words[:1] + (words[1:] if len(words) == 2 else [])
    return names


def _written_mentions(text: str) -> Iterator[Mention]:
    """Names and citations as they stand. eyecite's spans are reliable, its party names less so."""
    found = [*_names(text)]
    citations = [*_citations(text)]
    found = [name for name in found if not any(cited.start <= name.start < cited.end for cited in citations)]
    pending: Mention | None = None
    for mention in sorted(found + citations, key=lambda mention: mention.start):
        if pending and mention.case.citation:
            gap = text[pending.end : mention.start]
            if pending.case.citation and _PARALLEL.fullmatch(re.sub(r" at \d+", "", gap)):
                pending = replace(pending, end=mention.end)
                continue
            if not pending.case.citation and (link := _TO_CITATION.fullmatch(gap)):
                rest = "" if "." in link["rest"] and link["rest"].startswith(",") else link["rest"]
                pending = Mention(
                    pending.start, mention.end, Case(f"{pending.case.name}{rest}", mention.case.citation)
                )
                continue
        if pending:
            yield pending
        pending = mention
    if pending:
        yield pending


def _names(text: str) -> Iterator[Mention]:
    for match in _NAME.finditer(text) if re.search(r" vs?\.? |In re |Ex [Pp]arte |Matter of ", text) else ():
        preamble = _NOT_OF_A_NAME.match(match[0])
        name = match[0][preamble.end() if preamble else 0 :]
        start = match.end() - len(name)
        name = re.sub(r"['’]s\.?$", "", name)
        if match.end() == len(text) and not _ABBREVIATED.search(name):
            name = name.rstrip(".")
        if not name.startswith("v"):
            yield Mention(start, start + len(name), Case(re.sub(r" vs?\.? ", " v. ", name, count=1), None))


def _citations(text: str) -> Iterator[Mention]:
    for citation in get_citations(text) if re.search(r"\d", text) else ():
        if isinstance(citation, FullCaseCitation | ShortCaseCitation):
            start, end = citation.span()
            written = citation.corrected_citation()
            if isinstance(citation, ShortCaseCitation):
                volume, page = citation.groups.get("volume"), citation.groups["page"]
                written = f"{volume} {citation.corrected_reporter()} at {page}"
            yield Mention(start, end, Case(None, written))
