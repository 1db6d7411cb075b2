"""Overrulings in the reader's words, ready for any output."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from lexsmith.core.document import Document, Sentence
from lexsmith.core.spool import mapped
from lexsmith.reviewing.opinions.cues import find_cues
from lexsmith.reviewing.opinions.finding import Overruling, Overrulings
from lexsmith.reviewing.opinions.mentions import Case
from lexsmith.reviewing.outputs.markup import Kind, MarkedDocument, Markup, Note, place_of

_OVERRULING = Kind("Overruling", "red", plural="Overrulings")


def to_markup(result: Overrulings) -> Markup:
    by_file: dict[str, list[Overruling]] = {}
    for found in result.findings:
        by_file.setdefault(found.file, []).append(found)
    return Markup(
        title="Overrulings",
        kinds=[_OVERRULING],
        documents=mapped(
            lambda document: _marked(document, by_file.get(document.file, [])), result.documents
        ),
        failures=result.failures,
        nothing_found="No sentence was found that overrules a precedent.",
        caveat="This list is an aid, not legal advice or a citator.",
    )


def _marked(document: Document, findings: Sequence[Overruling]) -> MarkedDocument:
    sentences = {sentence.start: sentence for sentence in document.sentences}
    cases = dict.fromkeys(case for found in findings for case in found.cases)
    facts = {"Overruled": _listed(cases)} if cases else {}
    return MarkedDocument(document, [_note(found, sentences[found.start]) for found in findings], facts)


def _note(found: Overruling, sentence: Sentence) -> Note:
    return Note(
        _OVERRULING,
        found.start,
        found.end,
        sentence.plain,
        # The nearest heading of an opinion is often its caption, or another judge's name.
        place_of(replace(sentence, heading=None)),
        remarks={"Overruled": _listed(found.cases) or "no case is named here"},
        emphasis=[(found.start + cue.start, found.start + cue.end) for cue in find_cues(found.text)],
        confidence=found.confidence,
        lead_in=sentence.lead_in or "",
    )


def _listed(cases: Iterable[Case]) -> str:
    return "; ".join(", ".join(filter(None, (case.name, case.citation))) for case in cases)
