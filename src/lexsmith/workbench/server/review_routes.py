"""The page's requests about documents under review.

A document goes out in pieces of text, since a browser counts offsets differently.
"""

import re
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from lexsmith.core.document import Document
from lexsmith.reviewing.outputs.markup import Overview
from lexsmith.workbench.corrections import Annotator, Correction
from lexsmith.workbench.database import ConflictError
from lexsmith.workbench.documents import Opened
from lexsmith.workbench.downloads import write_review
from lexsmith.workbench.playbooks import SUITING
from lexsmith.workbench.server.exchange import (
    LARGEST_INTEGER,
    Id,
    Number,
    Scratch,
    Space,
    Uploaded,
    download,
    in_turn,
)
from lexsmith.workbench.workspace import Workspace

router = APIRouter(prefix="/documents")

Name = Annotated[str, Field(max_length=200)]

_SPACE = re.compile(r"\s+")


class ReviewAgain(BaseModel):
    model: str | None
    """None keeps the present reading."""
    party: Name | None = None
    playbook: str | None = None


class Renamed(BaseModel):
    name: Name


class Placed(BaseModel):
    after: Number | None


class Corrected(BaseModel):
    verdict: Annotated[str, Field(max_length=2000)] | None = None
    topic: Annotated[str, Field(max_length=100)] | None = None
    question: Annotated[str, Field(max_length=4000)] | None = None
    burdens: Name | None = None
    dismissed: bool = False
    revision: int


@router.get("")
def list_documents(workspace: Space) -> Response:
    return JSONResponse(workspace.documents.listed())


@router.post("")
async def add(
    request: Request,
    workspace: Space,
    upload: Uploaded,
    model: str | None = None,
    side: Annotated[str | None, Query(max_length=200)] = None,
    after: Annotated[int | None, Query(ge=1, le=LARGEST_INTEGER)] = None,
    playbook: str | None = None,
) -> Any:
    def added() -> dict[str, Any]:
        documents = workspace.documents
        chosen = workspace.models.open(model) if model else None
        document = documents.add(upload, chosen, (side or "").strip() or None, after, playbook or SUITING)
        documents.remember(side=side, playbook=playbook)
        return documents.header(document)

    return await in_turn(request, added)


@router.get("/{document}")
async def show(request: Request, workspace: Space, document: Id) -> Response:
    def shown() -> Response:
        view = frame(workspace, document) | _text_view(workspace.documents.open(document))
        return JSONResponse(view | {"left_out": workspace.contracts.left_out(document)})

    return await in_turn(request, shown)


@router.get("/{document}/header")
def header(workspace: Space, document: Id) -> Any:
    return workspace.documents.header(document)


@router.get("/{document}/frame")
def show_frame(workspace: Space, document: Id) -> Any:
    return frame(workspace, document)


@router.put("/{document}/name")
def rename(workspace: Space, document: Id, wish: Renamed) -> None:
    workspace.documents.rename(document, wish.name)


@router.put("/{document}/series")
def place(workspace: Space, document: Id, wish: Placed) -> None:
    if wish.after is None:
        workspace.documents.separate(document)
    else:
        workspace.documents.follow(document, wish.after)


@router.put("/{document}/model")
async def review_again(request: Request, workspace: Space, document: Id, wish: ReviewAgain) -> None:
    def reviewed() -> None:
        model = workspace.models.open(wish.model) if wish.model else None
        workspace.documents.review_again(document, model, wish.party, wish.playbook)

    refuse_while_sent(workspace, document)
    await in_turn(request, reviewed)


@router.get("/{document}/sentences/{sentence}")
def show_sentence(workspace: Space, document: Id, sentence: Id) -> Any:
    opened = workspace.documents.open(document)
    return _note_view(opened.annotator, sentence, opened.corrections.get(sentence, Correction()))


@router.put("/{document}/sentences/{sentence}")
def correct(workspace: Space, document: Id, sentence: Id, corrected: Corrected) -> Any:
    stored = workspace.documents.correct(document, sentence, Correction(**corrected.model_dump()))
    return _note_view(workspace.documents.open(document).annotator, sentence, stored)


@router.get("/{document}/export/{extension}")
async def export(
    request: Request,
    workspace: Space,
    folder: Scratch,
    document: Id,
    extension: Literal["docx", "xlsx", "html"],
    internal: bool = False,
) -> Response:
    def exported() -> Response:
        write_review(workspace, document, out := folder / f"review.{extension}", internal)
        found = workspace.documents.header(document)
        is_to_send = extension == "docx" and not internal
        # The name that the user gave it is a note of their own, like any other.
        stem = stem_of(found["file"] if is_to_send else found["name"])
        return download(out, f"{stem} ({'internal' if internal else 'reviewed'}).{extension}")

    return await in_turn(request, exported)


@router.get("/{document}/losses")
def losses(workspace: Space, document: Id, every_version: bool = False) -> Any:
    return workspace.losses(document, every_version)


@router.delete("/{document}")
def delete(workspace: Space, document: Id, every_version: bool = False) -> None:
    workspace.delete_document(document, every_version)


def stem_of(name: str) -> str:
    return re.sub(r"\.[A-Za-z]{2,8}$", "", name)


def refuse_while_sent(workspace: Workspace, document: int) -> None:
    """The server's review would come back for the old side, and undo the change."""
    job = workspace.job.describe() if workspace.job and document in workspace.job.plan.documents else None
    if job and (job["step"], job["state"]) == ("review", "running"):
        raise ConflictError(f"{job['title']} is still running. Wait for it, or cancel it.")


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


def _text_view(opened: Opened) -> dict[str, Any]:
    reviewed, annotator = opened.annotator.reviewed, opened.annotator
    document = reviewed.marked.document
    noted = sorted({*annotator.notes, *opened.corrections})
    return opened.header | {
        "nothing_found": reviewed.markup.nothing_found,
        "kinds": [vars(kind) for kind in reviewed.markup.kinds],
        "verdicts": [{"value": value, **vars(kind)} for value, kind in reviewed.verdicts.items()],
        "paragraphs": _paragraphs(document),
        "notes": [_note_view(annotator, n, opened.corrections.get(n, Correction())) for n in noted],
    }


def _note_view(annotator: Annotator, sentence: int, correction: Correction) -> dict[str, Any]:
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
