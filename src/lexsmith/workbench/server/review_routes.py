"""The page's requests about documents under review."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from lexsmith.workbench.corrections import Correction
from lexsmith.workbench.downloads import write_review
from lexsmith.workbench.playbooks import SUITING
from lexsmith.workbench.server.exchange import (
    LARGEST_INTEGER,
    Id,
    Name,
    Number,
    Scratch,
    Space,
    Uploaded,
    download,
    in_turn,
    refuse_while_sent,
    stem_of,
)
from lexsmith.workbench.server.views import frame, note_view, text_view

router = APIRouter(prefix="/documents")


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
        view = frame(workspace, document) | text_view(workspace.documents.open(document))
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
    return note_view(opened.annotator, sentence, opened.corrections.get(sentence, Correction()))


@router.put("/{document}/sentences/{sentence}")
def correct(workspace: Space, document: Id, sentence: Id, corrected: Corrected) -> Any:
    stored = workspace.documents.correct(document, sentence, Correction(**corrected.model_dump()))
    return note_view(workspace.documents.open(document).annotator, sentence, stored)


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
