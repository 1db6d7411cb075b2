"""`lexsmith citations`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lexsmith.batch.mapping import map_inputs
from lexsmith.core.document import Document, Sentence
from lexsmith.core.files import Destination, Source
from lexsmith.core.results import Result, counted
from lexsmith.documents.read import find_sources, read_sources
from lexsmith.reviewing.gathering import gathered
from lexsmith.reviewing.opinions.authorities import Authority, Case, Mention, find_mentions
from lexsmith.reviewing.opinions.known import Entry, KnownOverrulings, MatchedBy
from lexsmith.reviewing.opinions.presenting import IN_PART, place_in_opinion
from lexsmith.reviewing.opinions.prose import Prose
from lexsmith.reviewing.opinions.results import Overrulings, as_record
from lexsmith.reviewing.outputs.files import check_destination, write_findings
from lexsmith.reviewing.outputs.markup import Kind, MarkedDocument, Markup, Note, Overview, Row
from lexsmith.tables.tables import TableLike, files_among, table_source
from lexsmith.tables.texts import Paths, as_paths

CAVEAT = (
    "This check knows only the opinions from which the table was made. It is not a citator: "
    "a case that is not listed here may still have been overruled."
)

_CITES = Kind("Citation of an overruled case", "red", plural="Citations of overruled cases")
_BY_NAME = "Matched by name alone: check that it is the same case."


@dataclass(frozen=True)
class Place:
    """A sentence of the brief."""

    text: str
    start: int
    end: int
    page: int | None


@dataclass(frozen=True)
class CitedCase:
    """A case that the brief in `file` cites, and that the table shows as overruled."""

    file: str
    name: str | None
    citation: str | None
    in_part: bool
    matched_by: MatchedBy
    cited_at: tuple[Place, ...]
    overrulings: tuple[Entry, ...]


@dataclass(frozen=True)
class CheckedBrief:
    document: Document
    cases_cited: int
    overruled: tuple[CitedCase, ...]
    sentences: Mapping[int, tuple[Sentence, list[tuple[int, int]]]]
    """By the start of each place: its sentence, and where in it the cases are named."""


@dataclass(frozen=True)
class Citations(Result):
    briefs: Sequence[CheckedBrief]
    failures: tuple[str, ...] = ()
    """A message for each file, or scanned page, that could not be read."""

    @property
    def overruled(self) -> tuple[CitedCase, ...]:
        return tuple(case for brief in self.briefs for case in brief.overruled)

    def to_json(self) -> dict[str, Any]:
        return {
            "overruled": list(map(as_record, self.overruled)),
            "documents": [
                {"file": each.document.file, "cases_cited": each.cases_cited} for each in self.briefs
            ],
            "caveat": CAVEAT,
            "failures": list(self.failures),
        }

    def _headline(self) -> str:
        return f"{counted(len(self.briefs), 'brief')}, {counted(len(self.overruled), 'overruled case')} cited"

    def _column_names(self) -> Sequence[str]:
        return "file", "name", "citation", "in_part", "matched_by", "opinion", "passage"

    def _rows(self) -> Iterator[Mapping[str, Any]]:
        for case in self.overruled:
            entry = case.overrulings[0]
            values = (
                case.file,
                case.name,
                case.citation,
                case.in_part,
                case.matched_by,
                entry.file,
                entry.passage,
            )
            yield dict(zip(self._column_names(), values, strict=True))


def citations(
    briefs: Paths,
    against: Overrulings | TableLike,
    *,
    out: str | Path | None = None,
    overwrite: bool = False,
    encoding: str | None = None,
) -> Citations:
    """List the cases that briefs cite and that a table shows as overruled.

    `against` is the table or the result of `overrulings`, and only its opinions are known.
    `encoding` is that of the briefs.
    """
    sources, destination = find_sources(as_paths(briefs), encoding), Destination.of(out, overwrite)
    table = against if isinstance(against, Overrulings) else table_source(against)
    if destination:
        check_destination(destination, sources)
        destination.check([] if isinstance(table, Overrulings) else files_among(table))
    failures: list[str] = []
    checked = map_inputs(_Checker(KnownOverrulings(table)), sources, failures, activity="Checking")
    result = Citations(gathered(checked, failures), tuple(failures))
    if destination:
        write_findings(to_markup(result), result.to_json(), destination)
    return result


@dataclass(frozen=True)
class _Checker:
    known: KnownOverrulings

    def __call__(self, source: Source, failures: list[str]) -> Iterator[CheckedBrief]:
        return (check_brief(self.known, document) for document in read_sources([source], failures))


def check_brief(known: KnownOverrulings, document: Document) -> CheckedBrief:
    prose = Prose(document)
    mentions: dict[Authority, list[Mention]] = defaultdict(list)
    # A brief may open with its table of authorities, whose lines look like captions.
    for mention in find_mentions(prose, has_caption=False):
        mentions[mention.authority].append(mention)
    overruled: list[CitedCase] = []
    sentences: dict[int, tuple[Sentence, list[tuple[int, int]]]] = {}
    for authority, found in mentions.items():
        entries, matched_by = known.about(authority)
        if not entries:
            continue
        places: dict[Place, None] = {}
        for mention in found:
            sentence = prose.originals[prose.sentence_at(mention.start)]
            places[Place(sentence.text, sentence.start, sentence.end, sentence.page)] = None
            span = prose.in_document(mention.start, mention.end)
            sentences.setdefault(sentence.start, (sentence, []))[1].append(span)
        entries.sort(key=lambda entry: (entry.in_part, entry.reported))
        name, citation = (
            authority.case.name or entries[0].name,
            authority.case.citation or entries[0].citation,
        )
        in_part = entries[0].in_part
        overruled.append(
            CitedCase(document.file, name, citation, in_part, matched_by, tuple(places), tuple(entries))
        )
    return CheckedBrief(document, len(mentions), tuple(overruled), sentences)


def to_markup(result: Citations) -> Markup:
    return Markup(
        title="Citation check",
        kinds=[_CITES],
        documents=[_marked(brief) for brief in result.briefs],
        failures=result.failures,
        nothing_found="No sentence cites a case that the table shows as overruled.",
        caveat=CAVEAT,
        overviews_are_the_table=True,
    )


def _marked(brief: CheckedBrief) -> MarkedDocument:
    rows, cited = [], defaultdict(list)
    for case in brief.overruled:
        entry, first = case.overrulings[0], brief.sentences[case.cited_at[0].start][0]
        details = {
            "Passage": entry.passage,
            "Matched by": case.matched_by,
            "Sentence": first.plain,
            "Place": place_in_opinion(first),
            "Caveat": CAVEAT,
        }
        cells = case.name or "", case.citation or "", IN_PART if case.in_part else "whole", _source(entry)
        rows.append(Row(cells, first.start, details))
        for place in case.cited_at:
            cited[place.start].append(case)
    notes = [_note(*brief.sentences[start], cited[start]) for start in sorted(cited)]
    columns = "Name", "Citation", "Extent", "Source"
    overview = Overview("Cited and overruled", columns, rows, "None of the cases is in the table.")
    return MarkedDocument(brief.document, notes, {"Cases cited": f"{brief.cases_cited:,}"}, [overview])


def _note(sentence: Sentence, emphasis: Sequence[tuple[int, int]], cases: Sequence[CitedCase]) -> Note:
    remarks = {}
    for number, case in enumerate(cases, start=1):
        entry, nth = case.overrulings[0], f" {number}" * (len(cases) > 1)
        told = (
            f"{Case(case.name, case.citation)} is overruled{f' {IN_PART}' * case.in_part} ({_source(entry)})."
        )
        remarks[f"Case{nth}"] = f"{told} {_BY_NAME}" if case.matched_by == "name" else told
        remarks |= {f"Passage{nth}": f"“{entry.passage}”"} if entry.passage else {}
    stressed = [span for span in emphasis if span != (sentence.start, sentence.end)]
    place = place_in_opinion(sentence)
    return Note(
        _CITES, sentence.start, sentence.end, sentence.plain, place, remarks=remarks, emphasis=stressed
    )


def _source(entry: Entry) -> str:
    opinion = f"{'as reported ' * entry.reported}in {Path(entry.file).name or 'the table'}"
    return f"by {entry.by}, {opinion}" if entry.by else opinion
