"""What every request passes before a route sees it, and the headers of every response."""

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lexsmith.documents.limits import MB
from lexsmith.workbench.server.access import Access

UPLOAD_BYTES = 50 * MB
JSON_BYTES = 5 * MB
SESSION_PATH = "/app/session"

_UPLOAD_PATHS = ("/app/documents", "/files", "/api/v1/review", "/api/v1/overrulings")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def cookie_name(request: Request) -> str:
    """Browsers share cookies between ports, so two workbenches on one machine need two names."""
    return f"lexsmith_{request.url.port or 0}"


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        limit = UPLOAD_BYTES if scope["path"].endswith(_UPLOAD_PATHS) else JSON_BYTES
        too_large = HTTPException(413, f"Too large: the limit is {limit // MB} MB. Split it.")
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise too_large
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request = Request(scope)
        length = request.headers.get("content-length", "")
        refusal = self._refusal(request) or (
            too_large if length.isdecimal() and int(length) > limit else None
        )
        answer = (
            JSONResponse({"error": refusal.detail}, refusal.status_code, refusal.headers) if refusal else None
        )
        return await (answer or self._app)(scope, receive_within_limit, send_with_headers)

    def _refusal(self, request: Request) -> HTTPException | None:
        headers, path = request.headers, request.scope["path"]
        host = headers.get("host", "")
        if not self._access.knows_host(host):
            return HTTPException(403, "This host name is not the server's. To add one, pass --allow-host.")
        is_page = path in ("/", "/docs") or path.startswith("/static/")
        is_foreign = headers.get("origin", f"http://{host}") not in (f"http://{host}", f"https://{host}")
        # A link from elsewhere may open the page, which holds no data of its own.
        if is_foreign or (headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_page):
            return HTTPException(403, "Requests from other sites are refused.")
        credentials = headers.get("authorization", ""), request.cookies.get(cookie_name(request), "")
        if not (is_page or path == SESSION_PATH or self._access.admits(*credentials)):
            return HTTPException(
                401, "Send the token, as Authorization: Bearer TOKEN.", {"WWW-Authenticate": "Bearer"}
            )
        return None
