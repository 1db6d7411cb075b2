"""The page's requests about labelling."""

from dataclasses import asdict
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel, Field

from lexsmith.workbench.rows import PAGE_ROWS, State
from lexsmith.workbench.server.exchange import Id, Number, Scratch, Space, Uploaded, download, in_turn
from lexsmith.workbench.task_files import FileOptions, preview

router = APIRouter(prefix="/tasks")

Short = Annotated[str, Field(max_length=120)]
Description = Annotated[str, Field(max_length=1000)]
Options = Annotated[FileOptions, Depends()]


class Labels(BaseModel):
    labels: list[Short] = Field([], max_length=1000)


class NewTask(Labels):
    name: Short
    multi_label: bool = False
    descriptions: dict[Short, Description] = {}


class OneLabel(BaseModel):
    """In the body, since a label may hold a slash."""

    label: Short


class Edited(OneLabel):
    name: Short
    description: Description = ""


class Merged(OneLabel):
    into: Short


class Asking(BaseModel):
    tab: Short
    held: list[Number] = Field([], max_length=1000)
    containing: Short = ""


class Shown(BaseModel):
    rows: list[Number] = Field(max_length=PAGE_ROWS)


class Labelled(BaseModel):
    label: Short | list[Short] | None = None
    skipped: bool = False
    revision: int
    second_look: bool = False


@router.get("")
def list_tasks(workspace: Space) -> Any:
    return workspace.tasks.listed()


@router.post("")
def create(workspace: Space, wish: NewTask) -> Any:
    return {"id": workspace.tasks.create(wish.name, wish.labels, wish.multi_label, wish.descriptions)}


@router.post("/preview")
async def preview_file(request: Request, upload: Uploaded, options: Options) -> Any:
    return await in_turn(request, lambda: preview(upload, options))


@router.get("/{task}")
def show(workspace: Space, task: Id) -> Any:
    corrections, unfit = workspace.plans.corrections(workspace.tasks.header(task))
    return workspace.tasks.describe(task) | {
        "files": workspace.imports.listed(task),
        "recent": workspace.rows.recent(task),
        "has_one_document": workspace.rows.has_one_document(task),
        "corrections": len(corrections),
        "unfit_corrections": unfit,
    }


@router.post("/{task}/labels")
def add_labels(workspace: Space, task: Id, wish: Labels) -> None:
    workspace.tasks.add_labels(task, wish.labels)


@router.post("/{task}/labels/edit")
def edit_label(workspace: Space, task: Id, wish: Edited) -> None:
    if wish.name != wish.label:
        workspace.tasks.rename_label(task, wish.label, wish.name)
    workspace.tasks.describe_label(task, wish.name, wish.description)


@router.post("/{task}/labels/merge")
def merge_label(workspace: Space, task: Id, wish: Merged) -> None:
    workspace.tasks.rename_label(task, wish.label, wish.into, merge=True)


@router.post("/{task}/labels/remove")
def remove_label(workspace: Space, task: Id, wish: OneLabel) -> None:
    workspace.tasks.remove_label(task, wish.label)


@router.post("/{task}/files")
async def add_file(request: Request, workspace: Space, task: Id, upload: Uploaded, options: Options) -> Any:
    notices = await in_turn(request, lambda: workspace.imports.add(task, upload, options))
    workspace.rows_changed(task)
    return {"notices": notices}


@router.post("/{task}/queue")
def upcoming(workspace: Space, task: Id, asking: Asking) -> Any:
    return workspace.queues.upcoming(task, asking.tab, asking.held, asking.containing.strip())


@router.post("/{task}/suggestions")
def suggestions(workspace: Space, task: Id, shown: Shown) -> Any:
    return workspace.advice.suggestions(task, shown.rows)


@router.delete("/{task}/suggestions")
def retry_encoder(workspace: Space, task: Id) -> None:
    workspace.advice.retry(task)


@router.get("/{task}/doubts")
def doubts(workspace: Space, task: Id) -> Any:
    return workspace.advice.second_look(task)


@router.get("/{task}/rows")
def search(
    workspace: Space,
    task: Id,
    words: str = "",
    state: State = "all",
    label: str | None = None,
    page: Annotated[int, Query(ge=0)] = 0,
) -> Any:
    return workspace.rows.search(task, words, state, label or None, page)


@router.put("/{task}/rows/{row}")
def label(workspace: Space, task: Id, row: Id, labelled: Labelled) -> Any:
    stored = workspace.rows.label(task, row, labelled.label, labelled.skipped, labelled.revision)
    if labelled.second_look:
        workspace.rows.confirm(task, row)
    workspace.queues.refit(task)
    return stored


@router.delete("/{task}/skips")
def restore_skipped(workspace: Space, task: Id) -> None:
    workspace.rows.restore_skipped(task)


@router.get("/{task}/curve")
def curve(workspace: Space, task: Id) -> Any:
    return asdict(workspace.curve(task))


@router.get("/{task}/export/{extension}")
def export(workspace: Space, folder: Scratch, task: Id, extension: Literal["csv", "jsonl"]) -> Response:
    header = workspace.rows.export(task, out := folder / f"labels.{extension}")
    return download(out, f"{header.name}.{extension}")


@router.delete("/{task}")
def delete(workspace: Space, task: Id) -> None:
    workspace.delete_task(task)
