"""The page's requests about models, and the jobs that make and audit them."""

import shutil
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from lexsmith.core.files import Destination
from lexsmith.tables.writers import write_table
from lexsmith.workbench import audits
from lexsmith.workbench.schemes import BUILT_IN_SCHEMES
from lexsmith.workbench.server.exchange import Id, Scratch, Space, download

router = APIRouter()

BuiltIn = Literal["contracts", "overruling"]

# Reports carry their own styles, so they get a policy of their own, and an origin that can reach nothing.
_REPORT_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:; "
    "frame-ancestors 'self'; sandbox allow-scripts"
)


class Training(BaseModel):
    thorough: bool = False
    with_corrections: bool = True


@router.get("/models")
def list_models(workspace: Space) -> Any:
    corrections = {scheme: len(workspace.documents.verdicts_given([scheme])) for scheme in BUILT_IN_SCHEMES}
    return {"models": workspace.models.listed(), "corrections": corrections}


@router.get("/models/{model}/pages/{page}")
def show_page(workspace: Space, model: str, page: Literal["report", "audit"]) -> Response:
    content = workspace.models.page(model, audit=page == "audit").read_bytes()
    return HTMLResponse(content, headers={"Content-Security-Policy": _REPORT_POLICY})


@router.get("/models/{model}/archive")
def archive(workspace: Space, folder: Scratch, model: str) -> Response:
    source = workspace.models.folder(model)
    zipped = shutil.make_archive(str(folder / "model"), "zip", source.parent, source.name)
    return download(Path(zipped), f"{workspace.models.describe(model)['name']}.zip")


@router.delete("/models/{model}")
def delete(workspace: Space, model: str) -> None:
    workspace.delete_model(model)


@router.get("/corrections/{base}/export/{extension}")
def export_corrections(
    workspace: Space, folder: Scratch, base: BuiltIn, extension: Literal["csv", "jsonl"]
) -> Response:
    rows = workspace.documents.verdicts_given([base])
    names = {"text": "text", "label": "verdict", "file": "name"}
    out = folder / f"corrections.{extension}"
    write_table({column: [row[name] for row in rows] for column, name in names.items()}, Destination(out))
    return download(out, f"{base} corrections.{extension}")


@router.post("/corrections/{base}/training")
def train_corrected(workspace: Space, base: BuiltIn) -> Any:
    return workspace.start(lambda: workspace.plans.correcting(base)).describe()


@router.post("/tasks/{task}/training")
def train(workspace: Space, task: Id, wish: Training) -> Any:
    return workspace.start(
        lambda: workspace.plans.training(task, wish.thorough, wish.with_corrections)
    ).describe()


@router.post("/models/{model}/audit")
def audit(workspace: Space, model: str) -> Any:
    return workspace.start(lambda: workspace.plans.auditing(model)).describe()


@router.get("/models/{model}/audit")
def show_outcome(workspace: Space, model: str, bar: Annotated[float, Query(ge=0, le=1)]) -> Any:
    return audits.outcome(workspace.models, model, bar)


@router.post("/models/{model}/repair")
def repair(workspace: Space, model: str) -> Any:
    return workspace.start(lambda: audits.repairing(workspace.plans, model)).describe()


@router.get("/job")
def show_job(workspace: Space) -> Any:
    return job.describe() if (job := workspace.job) else None


@router.delete("/job")
def cancel(workspace: Space) -> Any:
    if job := workspace.job:
        job.cancel()
    return show_job(workspace)
