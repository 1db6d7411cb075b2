"""A document under review, as the page is sent it.

Its text goes out in pieces, since a browser counts offsets differently.
"""

import re
from typing import Any

from lexsmith.core.document import Document
from lexsmith.reviewing.outputs.markup import Overview
from lexsmith.workbench.corrections import Annotator, Correction
from lexsmith.workbench.documents import Opened
from lexsmith.workbench.workspace import Workspace

_SPACE = re.compile(r"\s+")


def frame(workspace: Workspace, document: int) -> dict[str, Any]:
    """What each of a document's screens shows at its top."""
    opened = workspace.documents.open(document)
    reviewed, annotator = opened.annotator.reviewed, opened.annotator
    others = [" ".join([f"{note.kind.label}.", *note.remarks.values()]) for note in annotator.other_notes]
    notices = [f"{opened.header['file']}: {notice}" for notice in reviewed.marked.document.notices]
    return opened.header | {
        "versions": workspace.documents.versions(document),
        "facts": reviewed.marked.facts,
        "notices": [*reviewed.markup.failures, *notices, *others],
        "caveat": reviewed.markup.caveat,
        "sides": [
            {"name": name, "legal_name": reviewed.legal_names.get(name), "effect": annotator.effect(name)}
            for name in reviewed.parties
        ],
        "party": reviewed.party,
    }


def overview_view(overview: Overview, document: Document) -> dict[str, Any]:
    rows = [
        {"cells": row.cells, "sentence": row.start and document.position_at(row.start)}
        for row in overview.rows
    ]
    return vars(overview) | {"rows": rows}


def text_view(opened: Opened) -> dict[str, Any]:
    reviewed, annotator = opened.annotator.reviewed, opened.annotator
    document = reviewed.marked.document
    noted = sorted({*annotator.notes, *opened.corrections})
    return opened.header | {
        "nothing_found": reviewed.markup.nothing_found,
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
        "to_send": note.to_send,
        "confidence": note.confidence,
        "correction": vars(correction),
    }


def _paragraphs(document: Document) -> list[dict[str, Any]]:
    """A piece is a string, or a sentence as its position and its text."""
    paragraphs = []
    for paragraph in document.paragraphs:
        pieces: list[str | tuple[int, str]] = []
        position = paragraph.start
        for index in document.positions_in(paragraph.start, paragraph.end):
            sentence = document.sentences[index]
            pieces += [_SPACE.sub(" ", document.text[position : sentence.start]), (index, sentence.plain)]
            position = sentence.end
        pieces.append(_SPACE.sub(" ", document.text[position : paragraph.end]))
        layout = {name: getattr(paragraph, name) for name in ("kind", "depth", "page", "cell")}
        paragraphs.append(layout | {"pieces": [piece for piece in pieces if piece]})
    return paragraphs
