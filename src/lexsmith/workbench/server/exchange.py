"""What the routes share: the workspace, files coming in and going out, and turns at heavy work."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, TypeVar
from urllib.parse import quote

from anyio import to_thread
from fastapi import Depends, Query, Request, Response
from fastapi import Path as InPath
from pydantic import Field

from lexsmith.core.errors import InputError
from lexsmith.workbench.database import ConflictError
from lexsmith.workbench.uploads import Upload
from lexsmith.workbench.workspace import Workspace

T = TypeVar("T")

LARGEST_INTEGER = 2**53
Id = Annotated[int, InPath(ge=0, le=LARGEST_INTEGER)]
Number = Annotated[int, Field(ge=0, le=LARGEST_INTEGER)]
Name = Annotated[str, Field(max_length=200)]


async def _workspace(request: Request) -> Workspace:
    return request.app.state.workspace


Space = Annotated[Workspace, Depends(_workspace)]


def _scratch(workspace: Space) -> Iterator[Path]:
    with workspace.scratch() as folder:
        yield folder


Scratch = Annotated[Path, Depends(_scratch, scope="function")]


async def _upload(
    request: Request,
    folder: Scratch,
    name: Annotated[
        str, Query(description="The file's name. Its extension gives the format.")
    ] = "document.txt",
) -> Upload:
    """The body is the file itself. It goes to disk as it comes, so waiting requests cost no memory."""
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        raise InputError("Send the file itself as the body, not as a form: curl --data-binary @FILE.")
    upload = Upload.into(folder, name)
    with upload.path.open("wb") as file:
        async for chunk in request.stream():
            file.write(chunk)
    return upload


Uploaded = Annotated[Upload, Depends(_upload)]


async def in_turn(request: Request, work: Callable[[], T]) -> T:
    """Few documents are read at once, which bounds memory and leaves threads free for labelling."""
    return await to_thread.run_sync(work, limiter=request.app.state.turns)


def download(file: Path, name: str, media_type: str = "application/octet-stream") -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    headers = {"Content-Disposition": disposition}
    return Response(file.read_bytes(), media_type=media_type, headers=headers)


def stem_of(name: str) -> str:
    return re.sub(r"\.[A-Za-z]{2,8}$", "", name)


def refuse_while_sent(workspace: Workspace, document: int) -> None:
    """The server's review would come back for the old side, and undo the change."""
    job = workspace.job.describe() if workspace.job and document in workspace.job.plan.documents else None
    if job and (job["step"], job["state"]) == ("review", "running"):
        raise ConflictError(f"{job['title']} is still running. Wait for it, or cancel it.")
