"""Overrulings in the reader's words, ready for any output."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from lexsmith.core.document import Sentence
from lexsmith.reviewing.gathering import viewed
from lexsmith.reviewing.opinions.authorities import Case
from lexsmith.reviewing.opinions.results import OpinionReview, OverruledCase, Overrulings, Quotation
from lexsmith.reviewing.outputs.markup import Kind, MarkedDocument, Markup, Note, Overview, Row, place_of

OVERRULED, REPORTED = "Overruled", "Reported as overruled"
IN_PART = "in part"

_OVERRULING = Kind("Overruling", "red", plural="Overrulings")
_HISTORY = Kind("Earlier overruling", "blue", plural="Earlier overrulings")
_COLUMNS = ("Name", "Citation", "Extent")


def to_markup(result: Overrulings) -> Markup:
    return Markup(
        title="Overrulings",
        kinds=[_OVERRULING, _HISTORY],
        documents=viewed(_marked, result.opinions),
        failures=result.failures,
        nothing_found="No sentence was found that overrules a precedent.",
        caveat="This list is an aid, not legal advice or a citator.",
        overviews_are_the_table=True,
    )


def place_in_opinion(sentence: Sentence) -> str:
    # The nearest heading of an opinion is often its caption, or another judge's name.
    return place_of(replace(sentence, heading=None))


def _marked(review: OpinionReview) -> MarkedDocument:
    overruled = [_row(review, case, f"{case.confidence:.2f}", "") for case in review.overruled]
    reported = [_row(review, case, str(case.by or ""), str(case.by or "")) for case in review.reported]
    overviews = [
        Overview(OVERRULED, (*_COLUMNS, "Confidence"), overruled, "No overruled case is named."),
        Overview(REPORTED, (*_COLUMNS, "Overruled by"), reported),
    ]
    return MarkedDocument(review.document, list(_notes(review)), overviews=overviews)


def _row(review: OpinionReview, case: OverruledCase, last_cell: str, by: str) -> Row:
    quotation = review.quotations[case.passages[0].start]
    details: dict[str, str | float] = {
        "Confidence": round(case.confidence, 2),
        "Overruled by": by,
        "Sentence": quotation.sentence.plain,
        "Voice": quotation.voice,
        "Place": place_in_opinion(quotation.sentence),
        "Parallel citations": "; ".join(case.parallel),
    }
    cells = case.name or "", case.citation or "", IN_PART if case.in_part else "whole", last_cell
    return Row(cells, quotation.sentence.start, details)


def _notes(review: OpinionReview) -> Iterator[Note]:
    extents = {Case(each.name, each.citation): f" ({IN_PART})" * each.in_part for each in review.overruled}
    for found in review.findings:
        cases = "; ".join(f"{case}{extents[case]}" for case in found.cases) or "no case is named here"
        yield _note(_OVERRULING, review.quotations[found.start], {"Overruled": cases}, found.confidence)
    history: dict[int, list[str]] = {}
    for each in review.reported:
        told = f"{Case(each.name, each.citation)}{f' ({IN_PART})' * each.in_part}"
        history.setdefault(each.passages[0].start, []).append(f"{told}, by {each.by}" if each.by else told)
    for start in sorted(history.keys() - {found.start for found in review.findings}):
        yield _note(_HISTORY, review.quotations[start], {"Reported": "; ".join(history[start])}, None)


def _note(kind: Kind, quotation: Quotation, remarks: Mapping[str, str], confidence: float | None) -> Note:
    sentence = quotation.sentence
    return Note(
        kind,
        sentence.start,
        sentence.end,
        sentence.plain,
        place_in_opinion(sentence),
        tags={"Voice": quotation.voice.capitalize()},
        remarks=remarks,
        emphasis=quotation.emphasis,
        confidence=confidence,
        lead_in=sentence.lead_in or "",
    )
