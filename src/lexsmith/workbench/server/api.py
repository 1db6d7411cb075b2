"""The HTTP API for users' own systems. It stores nothing, and answers as the commands do."""

import json
import shutil
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, File, Query, Request, Response, UploadFile
from fastapi.responses import JSONResponse

from lexsmith.core.errors import InputError
from lexsmith.core.files import Destination
from lexsmith.documents.limits import MB
from lexsmith.predicting.predict import predict as predict_texts
from lexsmith.reviewing.contracts.compare.compare import compare as compare_files
from lexsmith.reviewing.contracts.findings import Review
from lexsmith.reviewing.contracts.negotiating.redline import write_redline
from lexsmith.reviewing.contracts.playbooks.reading import BUILT_IN
from lexsmith.reviewing.contracts.playbooks.rules import Playbook
from lexsmith.reviewing.contracts.reviewer import party_not_found, review_document
from lexsmith.runtime.tokenising import well_formed
from lexsmith.workbench.database import NotFoundError
from lexsmith.workbench.models import Model
from lexsmith.workbench.reviews import opinion_review
from lexsmith.workbench.schemes import BUILT_IN_SCHEMES
from lexsmith.workbench.server.access import UPLOAD_BYTES, token_needed
from lexsmith.workbench.server.exchange import Scratch, Space, Uploaded, download, in_turn
from lexsmith.workbench.server.shapes import (
    ABOUT_MODEL,
    Checked,
    Compared,
    ContractFindings,
    ModelEntry,
    OneContract,
    OpinionFindings,
    PlaybookEntry,
    Predictions,
    Problem,
    Summarised,
    Texts,
)
from lexsmith.workbench.uploads import Upload

_PLAYBOOK = "`customer`, `supplier`, `nda`, or the id or name of one of your own, which needs the token."
_DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_FILE_AS_BODY = {
    "requestBody": {
        "required": True,
        "description": f"The file itself, up to {UPLOAD_BYTES // MB} MB.",
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


ModelName = Annotated[str, Query(description=ABOUT_MODEL)]
PartyName = Annotated[str | None, Query(max_length=200, description="Your side, such as Vendor.")]
PlaybookName = Annotated[str | None, Query(max_length=200, description=_PLAYBOOK)]


def _opened(request: Request, model: str) -> Model:
    if request.state.is_guest and model not in BUILT_IN_SCHEMES:
        if model.isdecimal():
            raise token_needed()
        raise NotFoundError(
            f'There is no model "{model[:60]}". The models are {", ".join(BUILT_IN_SCHEMES)}.'
        )
    return request.app.state.workspace.models.open(model)


def _playbook(request: Request, name: str) -> Playbook:
    playbooks = request.app.state.workspace.playbooks
    if request.state.is_guest and name.lower() not in BUILT_IN:
        raise token_needed()
    listed = playbooks.listed()
    for each in listed:
        if name.casefold() in (each["id"], each["name"].casefold()):
            return playbooks.open(each["id"])[1]
    known = ", ".join(each["name"] for each in listed)
    raise NotFoundError(f'There is no playbook "{name[:60]}". The playbooks are {known}.')


def _reviewed(
    request: Request, upload: Upload, model: str, party: str | None, playbook: str | None, minor: bool = False
) -> Review:
    rules, classifier = playbook and _playbook(request, playbook), _opened(request, model).classifier
    document, failures = upload.document()
    contract = review_document(document, classifier, party, minor, rules or None)
    if party is not None and contract.party is None:
        raise InputError(party_not_found(party, contract))
    return Review([contract], failures)


def _part_of(review: Review, answer: type[OneContract]) -> Response:
    whole = review.to_json()
    known = whole["documents"][0] | {"failures": whole["failures"], "passed": review.passed}
    return JSONResponse({name: known[name] for name in answer.model_fields})


def _on_a_file(name: str, summary: str, **more: Any) -> Any:
    return router.post(f"/{name}", operation_id=name, summary=summary, openapi_extra=_FILE_AS_BODY, **more)


router = APIRouter(responses={"4XX": {"model": Problem, "description": "The request was refused."}})


@router.get("/models", operation_id="models", response_model=list[ModelEntry], summary="List the models")
def models(request: Request, workspace: Space) -> Any:
    """The built-in models and, with the token, those trained in this workspace."""
    return [model for model in workspace.models.listed() if model["built_in"] or not request.state.is_guest]


@router.get(
    "/playbooks", operation_id="playbooks", response_model=list[PlaybookEntry], summary="List the playbooks"
)
def playbooks(request: Request, workspace: Space) -> Any:
    """The built-in playbooks and, with the token, those written in this workspace."""
    return [each for each in workspace.playbooks.listed() if each["built_in"] or not request.state.is_guest]


@router.post("/predict", operation_id="predict", response_model=Predictions, summary="Classify texts")
async def predict(request: Request, asked: Texts) -> Response:
    """A record for each text, as `lexsmith predict` gives it."""

    def predicted() -> Response:
        classifier, texts = _opened(request, asked.model).classifier, list(map(well_formed, asked.texts))
        return JSONResponse(
            {"predictions": predict_texts(classifier, texts=texts, text="text") if texts else []}
        )

    return await in_turn(request, predicted)


@_on_a_file("review", "Review a contract", response_model=ContractFindings)
async def review(
    request: Request,
    upload: Uploaded,
    model: ModelName = "contracts",
    party: PartyName = None,
    playbook: PlaybookName = None,
    all_sentences: Annotated[bool, Query(alias="all", description="List fair sentences too.")] = False,
    minor: Annotated[bool, Query(description="Also flag routine vagueness.")] = False,
) -> Response:
    """What `lexsmith review --json` prints, for DOCX, PDF, HTML, Markdown or text. The file is not kept."""

    def reviewed() -> Response:
        found = _reviewed(request, upload, model, party, playbook, minor)
        return JSONResponse(replace(found, all_sentences=all_sentences).to_json())

    return await in_turn(request, reviewed)


@_on_a_file("summary", "Summarise a contract", response_model=Summarised)
async def summary(
    request: Request,
    upload: Uploaded,
    model: ModelName = "contracts",
    party: PartyName = None,
    playbook: PlaybookName = None,
) -> Response:
    """The deal at a glance, and the points to negotiate."""
    return await in_turn(
        request, lambda: _part_of(_reviewed(request, upload, model, party, playbook), Summarised)
    )


@_on_a_file("playbook", "Check a contract against a playbook", response_model=Checked)
async def check(
    request: Request,
    upload: Uploaded,
    playbook: Annotated[str, Query(min_length=1, max_length=200, description=_PLAYBOOK)],
    model: ModelName = "contracts",
    party: PartyName = None,
) -> Response:
    """Each rule is met, broken, missing or unclear. Without `party`, the playbook's roles give your side."""
    return await in_turn(
        request, lambda: _part_of(_reviewed(request, upload, model, party, playbook), Checked)
    )


@_on_a_file(
    "redline",
    "Write a redline",
    response_class=Response,
    responses={200: {"description": "The Word file, with tracked changes.", "content": {_DOCX: {}}}},
)
async def redline(
    request: Request,
    upload: Uploaded,
    model: ModelName = "contracts",
    party: PartyName = None,
    playbook: PlaybookName = None,
) -> Response:
    """What `lexsmith review --redline` writes. It needs a DOCX file, and your side."""

    def written() -> Response:
        if upload.path.suffix != ".docx":
            raise InputError(
                f"{upload.name}: a redline goes into a Word file. Send one, with name=FILE.docx."
            )
        (contract,) = _reviewed(request, upload, model, party, playbook).contracts
        if contract.party is None:
            found = contract.parties_described or "none"
            raise InputError(f"A redline speaks for one side. Name yours as party. Parties found: {found}.")
        out, document = (
            upload.path.with_name("redline.docx"),
            replace(contract.document, file=str(upload.path)),
        )
        with upload.named_in_errors():
            write_redline(replace(contract, document=document), Destination(out))
        return download(out, f"{upload.name[: -len('.docx')]} (redline).docx", _DOCX)

    return await in_turn(request, written)


@router.post("/compare", operation_id="compare", response_model=Compared, summary="Compare two versions")
async def compare(
    request: Request,
    folder: Scratch,
    old: Annotated[UploadFile, File(description="The earlier version. Its name gives the format.")],
    new: Annotated[UploadFile, File(description="The later one, in any format.")],
    party: PartyName = None,
) -> Response:
    """What `lexsmith compare --json` prints. The two files come as a form, and are not kept."""

    def compared() -> Response:
        uploads = []
        for name, file in {"old": old, "new": new}.items():
            (folder / name).mkdir()
            uploads.append(upload := Upload.into(folder / name, file.filename or f"{name}.txt"))
            with upload.path.open("wb") as copy:
                shutil.copyfileobj(file.file, copy)
        with uploads[0].named_in_errors(), uploads[1].named_in_errors():
            text = json.dumps(compare_files(uploads[0].path, uploads[1].path, party=party).to_json())
        for each in uploads:
            text = text.replace(json.dumps(str(each.path))[1:-1], json.dumps(each.name)[1:-1])
        return Response(text, media_type="application/json")

    return await in_turn(request, compared)


@_on_a_file("overrulings", "Find overrulings in an opinion", response_model=OpinionFindings)
async def overrulings(
    request: Request,
    upload: Uploaded,
    model: ModelName = "overruling",
) -> Response:
    """What `lexsmith overrulings --json` prints. The file is not kept."""

    def reviewed() -> Response:
        return JSONResponse(opinion_review(_opened(request, model), *upload.document()).to_json())

    return await in_turn(request, reviewed)
