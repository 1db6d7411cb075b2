"""The page's requests about labelling."""

from dataclasses import asdict
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel, Field

from lexsmith.workbench.server.exchange import (
    LARGEST_INTEGER,
    Id,
    Scratch,
    Space,
    Uploaded,
    download,
    in_turn,
)
from lexsmith.workbench.task_files import FileOptions

router = APIRouter(prefix="/tasks")

Short = Annotated[str, Field(max_length=120)]


class Labels(BaseModel):
    labels: list[Short] = Field([], max_length=1000)


class NewTask(Labels):
    name: Short


class Asking(BaseModel):
    tab: Short
    held: list[Annotated[int, Field(ge=0, le=LARGEST_INTEGER)]] = Field([], max_length=1000)
    containing: Short = ""


class Labelled(BaseModel):
    label: Short | None = None
    skipped: bool = False
    revision: int


@router.get("")
def list_tasks(workspace: Space) -> Any:
    return workspace.tasks.listed()


@router.post("")
def create(workspace: Space, wish: NewTask) -> Any:
    return {"id": workspace.tasks.create(wish.name, wish.labels)}


@router.get("/{task}")
def show(workspace: Space, task: Id) -> Any:
    tasks = workspace.tasks
    described = tasks.describe(task)
    corrections = len(workspace.documents.verdicts_given(described["scheme"]))
    return described | {"files": tasks.files(task), "recent": tasks.recent(task), "corrections": corrections}


@router.post("/{task}/labels")
def add_labels(workspace: Space, task: Id, wish: Labels) -> None:
    workspace.tasks.add_labels(task, wish.labels)


@router.post("/{task}/files")
async def add_file(
    request: Request, workspace: Space, task: Id, upload: Uploaded, options: Annotated[FileOptions, Depends()]
) -> Any:
    notices = await in_turn(request, lambda: workspace.tasks.add_file(task, upload, options))
    workspace.queues.forget(task)
    return {"notices": notices}


@router.post("/{task}/queue")
def upcoming(workspace: Space, task: Id, asking: Asking) -> Any:
    return workspace.queues.upcoming(task, asking.tab, asking.held, asking.containing.strip())


@router.put("/{task}/rows/{row}")
def label(workspace: Space, task: Id, row: Id, labelled: Labelled) -> Any:
    stored = workspace.tasks.label(task, row, labelled.label, labelled.skipped, labelled.revision)
    workspace.queues.refit(task)
    return stored


@router.delete("/{task}/skips")
def restore_skipped(workspace: Space, task: Id) -> None:
    workspace.tasks.restore_skipped(task)


@router.get("/{task}/curve")
async def curve(request: Request, workspace: Space, task: Id) -> Any:
    return asdict(await in_turn(request, lambda: workspace.curve(task)))


@router.get("/{task}/export/{extension}")
def export(workspace: Space, folder: Scratch, task: Id, extension: Literal["csv", "jsonl"]) -> Response:
    workspace.tasks.export(task, out := folder / f"labels.{extension}")
    return download(out, f"{workspace.tasks.header(task)['name']}.{extension}")


@router.delete("/{task}")
def delete(workspace: Space, task: Id) -> None:
    workspace.delete_task(task)
