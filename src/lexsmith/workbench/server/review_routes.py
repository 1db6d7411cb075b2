"""The page's requests about documents under review."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from lexsmith.workbench.corrections import Correction
from lexsmith.workbench.server.exchange import Id, Scratch, Space, Uploaded, download, in_turn
from lexsmith.workbench.server.review_views import document_view, note_view

router = APIRouter(prefix="/documents")


class ReviewAgain(BaseModel):
    model: str
    party: Annotated[str, Field(max_length=200)] | None = None


class Corrected(BaseModel):
    verdict: Annotated[str, Field(max_length=100)] | None = None
    topic: Annotated[str, Field(max_length=100)] | None = None
    question: Annotated[str, Field(max_length=4000)] | None = None
    revision: int


@router.get("")
def list_documents(workspace: Space) -> Any:
    return workspace.documents.listed()


@router.post("")
async def add(request: Request, workspace: Space, upload: Uploaded, model: str = "contracts") -> Any:
    return {
        "id": await in_turn(request, lambda: workspace.documents.add(upload, workspace.models.open(model)))
    }


@router.get("/{document}")
async def show(request: Request, workspace: Space, document: Id) -> Response:
    return await in_turn(request, lambda: JSONResponse(document_view(workspace.documents.open(document))))


@router.get("/{document}/header")
def header(workspace: Space, document: Id) -> Any:
    return workspace.documents.header(document)


@router.put("/{document}/model")
async def review_again(request: Request, workspace: Space, document: Id, wish: ReviewAgain) -> None:
    documents, models = workspace.documents, workspace.models
    await in_turn(request, lambda: documents.review_again(document, models.open(wish.model), wish.party))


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
) -> Response:
    def exported() -> Response:
        workspace.documents.export(document, out := folder / f"review.{extension}")
        name = workspace.documents.header(document)["name"]
        return download(out, f"{name.rpartition('.')[0] or name} (reviewed).{extension}")

    return await in_turn(request, exported)


@router.get("/{document}/models")
def models_trained_on(workspace: Space, document: Id) -> Any:
    return workspace.models.trained_on(document)


@router.delete("/{document}")
def delete(workspace: Space, document: Id) -> None:
    workspace.delete_document(document)
