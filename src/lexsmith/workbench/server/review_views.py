"""A reviewed document as the page takes it: in pieces of text, since a browser counts offsets differently."""

import re
from bisect import bisect_left
from typing import Any

from lexsmith.core.document import Document
from lexsmith.workbench.corrections import Annotator, Correction
from lexsmith.workbench.documents import Opened

_SPACE = re.compile(r"\s+")


def document_view(opened: Opened) -> dict[str, Any]:
    reviewed, annotator = opened.annotator.reviewed, opened.annotator
    document = reviewed.marked.document
    noted = sorted({*annotator.notes, *opened.corrections})
    return opened.header | {
        "facts": reviewed.marked.facts,
        "notices": [*reviewed.markup.failures, *document.notices],
        "caveat": reviewed.markup.caveat,
        "nothing_found": reviewed.markup.nothing_found,
        "parties": reviewed.parties,
        "party": reviewed.party,
        "kinds": [vars(kind) for kind in reviewed.markup.kinds],
        "verdicts": [{"value": value, **vars(kind)} for value, kind in reviewed.verdicts.items()],
        "paragraphs": _paragraphs(document),
        "notes": [note_view(annotator, n, opened.corrections.get(n, Correction())) for n in noted],
    }


def note_view(annotator: Annotator, sentence: int, correction: Correction) -> dict[str, Any]:
    note, suggested = annotator.note(sentence, correction), annotator.suggested(sentence)
    return {
        "sentence": sentence,
        "verdict": correction.verdict or suggested,
        "suggested": suggested,
        "kind": note.kind.label,
        "tone": note.kind.tone,
        "place": note.place,
        "lead_in": note.lead_in,
        "pieces": annotator.reviewed.marked.stressed(note, note.text),
        "tags": note.tags,
        "remarks": note.remarks,
        "confidence": note.confidence,
        "correction": vars(correction),
    }


def _paragraphs(document: Document) -> list[dict[str, Any]]:
    """A piece is a string, or a sentence as its position and its text."""
    starts = [sentence.start for sentence in document.sentences]
    paragraphs = []
    for paragraph in document.paragraphs:
        pieces: list[str | tuple[int, str]] = []
        position = paragraph.start
        for index in range(bisect_left(starts, paragraph.start), bisect_left(starts, paragraph.end)):
            sentence = document.sentences[index]
            pieces += [_SPACE.sub(" ", document.text[position : sentence.start]), (index, sentence.plain)]
            position = sentence.end
        pieces.append(_SPACE.sub(" ", document.text[position : paragraph.end]))
        layout = {name: getattr(paragraph, name) for name in ("kind", "depth", "page", "cell")}
        paragraphs.append(layout | {"pieces": [piece for piece in pieces if piece]})
    return paragraphs
