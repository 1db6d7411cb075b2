"""The application: the page, its routes, the API, and how errors are answered."""

import mimetypes
import sqlite3
from pathlib import Path
from typing import Annotated, Any

from anyio import CapacityLimiter
from fastapi import Body, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse, RedirectResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from lexsmith.core.errors import InputError, first_line
from lexsmith.runtime.tokenising import well_formed
from lexsmith.workbench.database import ConflictError, NotFoundError
from lexsmith.workbench.server import (
    api,
    deal_routes,
    model_routes,
    opinion_routes,
    playbook_routes,
    review_routes,
    task_routes,
)
from lexsmith.workbench.server.access import SESSION_PATH, UPLOAD_BYTES, Access, Guard
from lexsmith.workbench.workspace import Workspace

_STATIC = Path(__file__).parents[1] / "static"
_HEAVY_AT_ONCE = 2


def create_app(workspace: Workspace, access: Access) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from another host.
    app = FastAPI(
        title="lexsmith",
        version="1",
        description="Classify texts and review documents from your own systems. Nothing sent is stored.",
        docs_url=None,
        redoc_url=None,
        # Otherwise OpenTelemetry settings in the environment could export errors that quote users' text.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.workspace, app.state.turns = workspace, CapacityLimiter(_HEAVY_AT_ONCE)
    # This only describes the token; the guard checks it.
    described = [] if access.admits_guests else [Depends(HTTPBearer(auto_error=False))]
    app.include_router(api.router, prefix="/api/v1", dependencies=described)
    for routes in (review_routes, deal_routes, opinion_routes, playbook_routes, task_routes, model_routes):
        app.include_router(routes.router, prefix="/app", include_in_schema=False)
    # Windows can list scripts as plain text, which a browser refuses to run.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.get("/", include_in_schema=False)
    def page(request: Request, token: str | None = None) -> Response:
        if token is None:
            return FileResponse(_STATIC / "index.html")
        # The token leaves the address bar at once.
        response = RedirectResponse("/", 303)
        if access.is_token(token):
            access.sign_in(request, response)
        return response

    @app.get("/docs", include_in_schema=False)
    def api_page() -> Response:
        return RedirectResponse("/#/api")

    @app.get("/app/settings", include_in_schema=False)
    def settings() -> Any:
        server = workspace.language_server.describe()
        return {"upload_bytes": UPLOAD_BYTES, "server": server, **workspace.documents.usual()}

    @app.post(SESSION_PATH, include_in_schema=False)
    def sign_in(request: Request, response: Response, token: Annotated[str, Body(embed=True)]) -> None:
        if not access.is_token(token):
            raise HTTPException(403, "That is not the token.")
        access.sign_in(request, response)

    @app.delete(SESSION_PATH, include_in_schema=False)
    def sign_out(request: Request) -> None:
        access.sign_out(request)

    expected = (
        InputError,
        HTTPException,
        RequestValidationError,
        ClientDisconnect,
        sqlite3.OperationalError,
        OSError,
    )
    for kind in (*expected, Exception):
        app.add_exception_handler(kind, _answer_error)
    app.add_middleware(Guard, access=access)
    return app


async def _answer_error(_: Request, error: Exception) -> Response:
    match error:
        case InputError():
            status = (
                404 if isinstance(error, NotFoundError) else 409 if isinstance(error, ConflictError) else 400
            )
            message = str(error)
        case HTTPException():
            status, message = error.status_code, error.detail
        case RequestValidationError():
            first = error.errors()[0]
            status, message = 422, f"{'.'.join(map(str, first['loc']))}: {first['msg']}."
            if first["loc"] == ("body",):
                message += " Send a JSON object, with Content-Type: application/json."
        case ClientDisconnect():
            status, message = 400, "The upload was cut short."
        case sqlite3.OperationalError() | OSError():
            status, message = 507, f"The workspace could not be used ({first_line(error)}). Is the disk full?"
        case _:
            status, message = 500, "lexsmith failed. The terminal that runs lexsmith serve shows why."
    return JSONResponse({"error": well_formed(message)}, status)
