"""The bodies of the API's requests and answers, from which its description is made."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from lexsmith.reviewing.contracts.contract import Clause, Party
from lexsmith.reviewing.contracts.findings import Finding
from lexsmith.reviewing.contracts.playbooks.rules import Status
from lexsmith.reviewing.opinions.results import OverruledCase, Overruling, ReportedCase

MAX_TEXTS = 10_000
ABOUT_MODEL = "A built-in model, or the id of one trained in the workspace, which needs the token."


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
    model: str = Field("contracts", description=ABOUT_MODEL)
    texts: list[str] = Field(max_length=MAX_TEXTS, description=f"Up to {MAX_TEXTS:,} texts.")


class Prediction(BaseModel):
    text: str
    predicted: dict[str, str | list[str] | None] = Field(description="By head. Null for an empty text.")
    probabilities: dict[str, dict[str, float] | None] = Field(description="By head and label.")
    unfamiliar: bool = Field(
        False, description="Like nothing in training. Only a model that you trained says."
    )


class Predictions(BaseModel):
    predictions: list[Prediction] = Field(description="One for each text, in order.")


@dataclass(frozen=True)
class ListedFinding(Finding):
    """The judgement of one sentence."""

    key_term: bool = False


class PlaybookEntry(BaseModel):
    id: str = Field(description="What `playbook` takes in the other requests.")
    name: str


class Check(BaseModel):
    id: str
    title: str
    status: Status
    answer: str | None = Field(description="For a rule that is a statement: `yes`, `no` or `silent`.")
    detail: str
    evidence: list[dict[str, Any]] = Field(description="Sentences, each with `text`, `start` and `end`.")
    why: str | None
    question: str | None
    proposal: str | None


class OneContract(BaseModel):
    file: str
    parties: list[Party]
    party: str | None
    failures: list[str] = Field(description="Pages that could not be read.")


class Summarised(OneContract):
    summary: dict[str, Any] = Field(description="By field: null, or `value`, `text`, `start` and `end`.")
    points: list[dict[str, Any]] = Field(description="To negotiate, the most pressing first.")


class Checked(OneContract):
    playbook: str
    passed: bool = Field(description="No rule is broken or missing. Some may be unclear.")
    checks: list[Check]


class Compared(BaseModel):
    format: int
    old: str
    new: str
    party: str | None
    summary_changes: list[dict[str, Any]] = Field(description="Each has `field`, `old` and `new`.")
    changes: list[dict[str, Any]] = Field(description="Each has `kind`, `old`, `new`, `favours` and more.")
    flags_raised: list[ListedFinding]
    flags_settled: list[ListedFinding]
    failures: list[str] = Field(description="Pages that could not be read.")


class ReviewedFile(BaseModel):
    file: str
    sentences: int
    parties: list[Party]
    party: str | None
    summary: dict[str, Any]
    points: list[dict[str, Any]]
    playbook: str | None
    checks: list[Check]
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
