"""The HTTP API for users' own systems. It stores nothing, and answers as the commands do."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field

from lexsmith.core.errors import InputError
from lexsmith.documents.limits import MB
from lexsmith.predicting.predict import predict as predict_texts
from lexsmith.reviewing.contracts.contract import Clause, Party
from lexsmith.reviewing.contracts.findings import Finding
from lexsmith.reviewing.contracts.reviewer import party_not_found
from lexsmith.reviewing.opinions.results import OverruledCase, Overruling, ReportedCase
from lexsmith.runtime.tokenising import well_formed
from lexsmith.workbench.database import NotFoundError
from lexsmith.workbench.models import Model
from lexsmith.workbench.reviews import contract_review, opinion_review
from lexsmith.workbench.schemes import BUILT_IN_SCHEMES
from lexsmith.workbench.server.access import UPLOAD_BYTES, token_needed
from lexsmith.workbench.server.exchange import Space, Uploaded, in_turn

MAX_TEXTS = 10_000

_MODEL = "A built-in model, or the id of one trained in the workspace, which needs the token."
_FILE_AS_BODY = {
    "requestBody": {
        "required": True,
        "description": f"The DOCX, PDF, HTML, Markdown or text file itself, up to {UPLOAD_BYTES // MB} MB.",
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


class Problem(BaseModel):
    error: str = Field(description="One line: what is wrong, and the remedy.")


class ModelEntry(BaseModel):
    id: str = Field(description="What `model` takes in the other requests.")
    name: str
    summary: str


class Texts(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        json_schema_extra={
            "examples": [{"model": "contracts", "texts": ["Customer may change the fees at any time."]}]
        },
    )
    model: str = Field("contracts", description=_MODEL)
    texts: list[str] = Field(max_length=MAX_TEXTS, description=f"Up to {MAX_TEXTS:,} texts.")


class Prediction(BaseModel):
    text: str
    predicted: dict[str, str | list[str] | None] = Field(description="By head. Null for an empty text.")
    probabilities: dict[str, dict[str, float] | None] = Field(description="By head and label.")


class Predictions(BaseModel):
    predictions: list[Prediction] = Field(description="One for each text, in order.")


@dataclass(frozen=True)
class ListedFinding(Finding):
    """The judgement of one sentence."""

    key_term: bool = False


class ReviewedFile(BaseModel):
    file: str
    sentences: int
    parties: list[Party]
    party: str | None
    summary: dict[str, Any]
    points: list[dict[str, Any]]
    playbook: str | None
    checks: list[dict[str, Any]]
    proofreading: list[dict[str, Any]]
    clauses: list[Clause]
    notices: list[str]


class ContractFindings(BaseModel):
    format: int
    findings: list[ListedFinding] = Field(description="Flags, worst first, and then key terms.")
    not_judged: list[Finding] = Field(description="Redacted sentences.")
    documents: list[ReviewedFile]
    failures: list[str] = Field(
        description="Pages that could not be read. If there are any, the review is partial."
    )


class OpinionFindings(BaseModel):
    overruled: list[OverruledCase]
    reported: list[ReportedCase] = Field(description="Earlier overrulings that the opinion tells of.")
    findings: list[Overruling]
    failures: list[str] = Field(description="Pages that could not be read.")


def _opened(request: Request, model: str) -> Model:
    if request.state.is_guest and model not in BUILT_IN_SCHEMES:
        if model.isdecimal():
            raise token_needed()
        raise NotFoundError(
            f'There is no model "{model[:60]}". The models are {", ".join(BUILT_IN_SCHEMES)}.'
        )
    return request.app.state.workspace.models.open(model)


router = APIRouter(responses={"4XX": {"model": Problem, "description": "The request was refused."}})


@router.get("/models", operation_id="models", response_model=list[ModelEntry], summary="List the models")
def models(request: Request, workspace: Space) -> Any:
    """The built-in models and, with the token, those trained in this workspace."""
    return [model for model in workspace.models.listed() if model["built_in"] or not request.state.is_guest]


@router.post("/predict", operation_id="predict", response_model=Predictions, summary="Classify texts")
async def predict(request: Request, asked: Texts) -> Response:
    """A record for each text, as `lexsmith predict` gives it."""

    def predicted() -> Response:
        classifier, texts = _opened(request, asked.model).classifier, list(map(well_formed, asked.texts))
        return JSONResponse(
            {"predictions": predict_texts(classifier, texts=texts, text="text") if texts else []}
        )

    return await in_turn(request, predicted)


@router.post(
    "/review",
    operation_id="review",
    response_model=ContractFindings,
    summary="Review a contract",
    openapi_extra=_FILE_AS_BODY,
)
async def review(
    request: Request,
    upload: Uploaded,
    model: Annotated[str, Query(description=_MODEL)] = "contracts",
    party: Annotated[str | None, Query(max_length=200, description="Your side, such as Vendor.")] = None,
    all_sentences: Annotated[bool, Query(alias="all", description="List fair sentences too.")] = False,
    minor: Annotated[bool, Query(description="Also flag routine vagueness.")] = False,
) -> Response:
    """What `lexsmith review --json` prints. The file is not kept."""

    def reviewed() -> Response:
        found = contract_review(_opened(request, model), *upload.document(), party, all_sentences, minor)
        (contract,) = found.contracts
        if party is not None and contract.party is None:
            raise InputError(party_not_found(party, contract))
        return JSONResponse(found.to_json())

    return await in_turn(request, reviewed)


@router.post(
    "/overrulings",
    operation_id="overrulings",
    response_model=OpinionFindings,
    summary="Find overrulings in an opinion",
    openapi_extra=_FILE_AS_BODY,
)
async def overrulings(
    request: Request,
    upload: Uploaded,
    model: Annotated[str, Query(description=_MODEL)] = "overruling",
) -> Response:
    """What `lexsmith overrulings --json` prints. The file is not kept."""

    def reviewed() -> Response:
        return JSONResponse(opinion_review(_opened(request, model), *upload.document()).to_json())

    return await in_turn(request, reviewed)
