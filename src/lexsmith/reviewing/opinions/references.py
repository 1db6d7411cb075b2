"""Case names and reporter citations, as they are written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from lexsmith.reviewing.opinions.prose import Prose

SUPREME_COURT_REPORTER = re.compile(
    r"\d+ (?:U\.S\.|S\. Ct\.|L\. Ed\.|Wall\.|How\.|Pet\.|Wheat\.|Cranch|Dall\.|Black|Otto) "
)

_REACH = 160
_CITATION = re.compile(
    r"(?=\d)(?<![\w§$.-])(?:(?P<volume>\d{1,4}) "
    r"(?P<reporter>[A-Z][A-Za-z.'’]{0,14}(?: ?(?:[A-Z][A-Za-z.'’]{0,14}(?![a-z])|&|\d(?:d|th|st|nd"
    r"|rd)\b\.?)){0,5})"
    r"(?: \((?:\d{1,2} [A-Z][\w. ]{1,10}|[Nn]\. ?[Ss]\.)\))?(?:(?P<at>,? at (?:p+\. )?\*?)|,? "
    r"|(?<=\.))(?P<page>\d{1,8}\b|_{2,}|—+)"
    r"|(?P<neutral>(?:19|20)\d\d-(?:Ohio|NMSC|NMCA)-\d+))"
)
_PIN = (
    r"(?:,? (?:at |and |& )?(?:pp?\. |nn?\. ?|fns?\. |¶+ ?|\*)?(?:\d{1,5}(?: ?[-–—] ?\d{1,5})?(?![\w-]"
    r"| [A-Z])|_{2,}))"
)
_COURT_AND_YEAR = r"(?: ?[(\[][^()\[\]]{0,45}\b(?:1[6-9]|20)\d\d[)\]]| \((?:en banc|per curiam|\d{1,2})\))"
_TAIL = re.compile(rf"(?:{_PIN}|{_COURT_AND_YEAR}){{0,12}}")
_TO_PARALLEL = re.compile(r",? [\[(]?|; (?=\d+ (?:S\. ?Ct|L\. ?Ed))")
_TO_LATER_STEP = re.compile(
    r"\]?,? \(?(?:(?:cert|reh|rev|aff|app|writ|review|disc|trans|perm|pet|lv|modif|vacat)[\w'’.]*,? )"
    r"(?:[a-z][\w'’.]*,? ){0,4}"
)
_TO_CITATION = re.compile(
    r"(?:,? supra)?(?:,? ?\([^()]{0,50}\)){0,2}(?:, (?:[A-Z\d][\w.]+ ){0,4}Nos?\. [^;(),]{1,40})?"
    r"(?:, (?:unreported|(?:Ky|Mo|Fla|Tex|Del|Okl|La)\.[\w. ]{0,10}(?=,)))?[,.]? [\[(]?"
)
_SUPRA = re.compile(rf",? \(?(?:ubi )?(?:supra|ante)\b\)?{_PIN}{{0,4}}")
_NICKNAME = re.compile(
    r"\]?,? [(\[](?:here(?:in)?after,? (?:referred to as )?)?[\"“]?(?P<name>[A-Z][\w'’&-]+"
    r"(?: [A-Z][\w'’&-]*){0,3})[\"”]?[)\]]"
)
_ANCHOR = re.compile(
    r" (?:vs?\.?|V\.(?= [A-Z][a-z])) |(?P<matter>(?:In [Rr]e|Ex [Pp]arte|(?:In the )?(?:Matter"
    r"|Interest) of):? )"
)
_WORD = re.compile(r"(?:[A-Z]|d['’][A-Z]|\d+[A-Z]|\$\d)[\w'’&./,-]*|\d{1,4},?")
_LINKS = frozenset(
    "of the for & ex rel. rel de la del van von der et al. al., ux. ux., vir &c. &c., etc. etc.,".split()
)
_LOOSE_LINKS = frozenset("and in on to at".split())
_SUFFIX = re.compile(
    r"(?:Inc|Ltd|LLC|L\.|N\. ?A|LLP|LP|Jr|Sr|P\.|S\.|Co|Corp|etc|et|Local|AFL|U\.)\b|[A-Z]\."
)
OPENERS = frozenset(
    "In See Cf But And Accord Also Thus Because Since Although Though While When Where Whether Insofar If "
    "Under Following Like Unlike Both Today Accordingly Therefore However Compare Contra As After Before To "
    "That This These Those Whatever Overruling Given Hence Neither Nor Our So Then Until With Without For "
    "From Of On By Even Only Yet Here Now Moreover Indeed Citing Quoting Applying Despite Between Either "
    "Later Finally Id Ibid E.g Court Court's Court’s Circuit's Circuit’s Was Is Does Did Should Nevertheless "
    "Consequently Similarly Likewise Held Unless Once Perhaps Certainly Although Notwithstanding Inasmuch "
    "Contrast Part Parts Footnote Division Syllabus We It Its Whereas Why How What Reading Relying "
    "Upon".split()
)
_CLOSING_ABBREVIATION = re.compile(
    r"(?:\b(?:Cos?|Corp|Inc|Ltd|Bros|Jr|Sr|al|Ry|Assn|Dist|Educ|Ed|Ins|Hosp|Univ|Cty|Bd|Dept|Soc|Auth|Sys)"
    r"|\b[A-Z])\.$"
)


@dataclass
class Reference:
    """One place where a case is named, cited or both. Offsets count in `Prose.text`."""

    start: int
    end: int
    name: str | None = None
    citations: list[str] = field(default_factory=list)
    """In their standard spelling. The first is the main one; the rest are parallel."""
    pin: tuple[str, int] | None = None
    """For a short citation: the volume with its reporter, and a page within the case."""
    nickname: str | None = None


def references(prose: Prose) -> list[Reference]:
    """In order. They do not overlap."""
    text = prose.text
    cited = list(_citations(text))
    found: list[Reference] = []
    upcoming = 0

    def take_citations(before: int) -> None:
        nonlocal upcoming
        while upcoming < len(cited) and cited[upcoming].start < before:
            if not found or cited[upcoming].start >= found[-1].end:
                found.append(cited[upcoming])
            upcoming += 1

    for anchor in _ANCHOR.finditer(text):
        take_citations(anchor.start())
        floor = found[-1].end if found else 0
        if anchor.start() < floor:
            continue
        citation = cited[upcoming] if upcoming < len(cited) else None
        if named := _named(prose, anchor, floor, citation):
            found.append(named)
    take_citations(len(text))
    for reference, following in zip(found, [*found[1:], None], strict=False):
        nickname = _NICKNAME.match(text, reference.end, following.start if following else len(text))
        if nickname:
            reference.nickname, reference.end = nickname["name"], nickname.end()
    return found


def citations_in(text: str) -> list[str]:
    return [citation for reference in _citations(text) for citation in reference.citations]


def after_supra(text: str, position: int) -> int:
    """Past any `, supra, at 12`."""
    supra = _SUPRA.match(text, position)
    return supra.end() if supra else position


def after_pin_cites(text: str, position: int) -> int:
    tail = _TAIL.match(text, position)
    return tail.end() if tail else position


def leads_to_citation(text: str, name_end: int, citation_start: int) -> bool:
    return _TO_CITATION.fullmatch(text, name_end, citation_start) is not None


@cache
def _reporters() -> dict[str, str]:
    """The standard spelling of each reporter, by the letters and digits of any of its spellings."""
    from reporters_db import EDITIONS, VARIATIONS_ONLY

    spellings = {variation: editions[0] for variation, editions in VARIATIONS_ONLY.items()}
    standard = {edition: edition for edition in sorted(EDITIONS, key=lambda name: name.count("."))}
    return {_letters(spelling): edition for spelling, edition in [*spellings.items(), *standard.items()]}


def _letters(reporter: str) -> str:
    return re.sub(r"[\W_]", "", reporter).lower()


def _citations(text: str) -> Iterator[Reference]:
    """Each with its pin cites, year and parallel citations, and steps such as `cert. denied`."""
    last: Reference | None = None
    is_later_step = False
    position = 0
    while match := _CITATION.search(text, position):
        position = match.end()
        reporter = match["neutral"] or _reporters().get(_letters(match["reporter"]))
        if not reporter or match["reporter"] in OPENERS:
            position = match.start() + 1
            continue
        volume, page = f"{match['volume']} {reporter}", match["page"] or ""
        full = (
            [match["neutral"] or f"{volume} {page}"] if not match["at"] and page[:1] not in ("_", "—") else []
        )
        end = after_pin_cites(text, match.end())
        if last and _TO_PARALLEL.fullmatch(text, last.end, match.start()):
            last.citations += [] if is_later_step or last.pin else full
            last.end = end
        elif last and _TO_LATER_STEP.fullmatch(text, last.end, match.start()):
            last.end, is_later_step = end, True
        else:
            if last:
                yield last
            pin = (volume, int(page)) if match["at"] and page.isdecimal() else None
            last, is_later_step = Reference(match.start(), end, None, full, pin), False
        if text[end : end + 1] == "]":
            last.end += 1
    if last:
        yield last


def _named(prose: Prose, anchor: re.Match[str], floor: int, citation: Reference | None) -> Reference | None:
    text = prose.text
    if anchor["matter"]:
        start, first = anchor.start(), anchor[0]
    else:
        party = first_party(prose, anchor.start(), floor)
        if not party:
            return None
        start, first = anchor.start() - len(party), f"{party} v. "
    if citation and (party := _party_before_citation(prose, anchor.end(), citation.start)):
        return Reference(start, citation.end, first + party, citation.citations, citation.pin)
    # In "announced in Marsh v. Dole v. Acme", a period has been misread: the first is no name.
    party = _party_alone(prose, anchor.end())
    if party and not text.startswith(" v. ", anchor.end() + len(party)):
        end = after_supra(text, anchor.end() + len(party))
        return Reference(
            start, after_pin_cites(text, end) if text[end : end + 2] == " (" else end, first + party
        )
    return None


def first_party(prose: Prose, end: int, floor: int) -> str:
    """The name that ends at `end`, read backwards."""
    sentence = prose.sentence_at(end - 1)
    floor = max(floor, end - _REACH, prose.starts[sentence])
    words: list[str] = []
    for word in reversed(prose.text[floor:end].split(" ")):
        bare = word.lstrip("([\"“‘'—-").rpartition("—")[2]
        if not (_WORD.fullmatch(bare) or bare in _LINKS) or bare.rstrip(".,") in OPENERS:
            break
        if words and bare.endswith(("'s", "’s")) and len(words) == 1 and not words[0].endswith("."):
            break
        is_partner = "&" in words[:3] and not bare[0].isdecimal()
        if bare.endswith(",") and words and not (_SUFFIX.match(words[0]) or is_partner):
            break
        words.insert(0, bare)
        if bare != word:
            break
    while words and words[0] in _LINKS:
        del words[0]
    # A number before a name is a page or a footnote's, unless it stands within a sentence: "44 Liquormart".
    is_leading = end - len(" ".join(words)) == prose.starts[sentence]
    if len(words) > 1 and words[0].rstrip(",").isdecimal() and (is_leading or len(words[0]) > 3):
        del words[0]
    return " ".join(words)


def _party_before_citation(prose: Prose, start: int, citation_start: int) -> str:
    """A citation shows where the name ends, so this may hold commas and `and`."""
    if not 0 < citation_start - start < _REACH:
        return ""
    text, end = prose.text, start
    for word in text[start:citation_start].split():
        bare = word.rstrip(",")
        if not (_WORD.fullmatch(word) or bare in _LINKS or bare in _LOOSE_LINKS):
            break
        if bare in OPENERS and end > start and bare != "Court":
            break
        end += len(word) + 1
        name_end = end - 1 - (word != bare)
        if leads_to_citation(text, name_end, citation_start):
            return text[start:name_end]
    return ""


def _party_alone(prose: Prose, start: int) -> str:
    limit = min(start + _REACH, prose.starts[prose.sentence_at(start) + 1] - 1)
    words: list[str] = []
    for word in prose.text[start:limit].split(" "):
        found = _WORD.match(word)
        if words and words[-1].endswith(",") and not _SUFFIX.match(word):
            break
        if words and words[-1].endswith(("'s", "’s")) and not word[:1].isupper():
            break
        if word in _LINKS:
            words.append(word)
            continue
        if not found or (words and word in OPENERS and word != "Court"):
            break
        if word[0].isdecimal() and words and words[-1] not in ("No.", "Local"):
            break
        words.append(found[0])
        if found[0] != word:
            break
    while words and words[-1] in _LINKS:
        words.pop()
    party = re.sub(r"(?:['’]s)?[,'’-]*$|['’]s\.$", "", " ".join(words))
    return party if _CLOSING_ABBREVIATION.search(party) else party.rstrip(".")
