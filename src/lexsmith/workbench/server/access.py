"""Who may talk to the server: what every request passes before a route sees it."""

import hmac
import ipaddress
import re
import secrets
import socket
from collections.abc import Sequence

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lexsmith.core.errors import InputError
from lexsmith.documents.limits import MB

SHORTEST_TOKEN = 16
UPLOAD_BYTES = 50 * MB
JSON_BYTES = 5 * MB
SESSION_PATH = "/app/session"

_HOST = re.compile(r"(?:\[(?P<address>[0-9a-f:.]+)\]|(?P<name>[a-z0-9_.-]+))(?::\d{1,5})?")
_API_UPLOADS = ("review", "summary", "playbook", "redline", "compare", "overrulings")
_UPLOAD_PATHS = (
    "/app/documents",
    "/files",
    "/preview",
    "/briefs",
    *(f"/api/v1/{name}" for name in _API_UPLOADS),
)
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


class Access:
    def __init__(self, host: str = "127.0.0.1", token: str | None = None, other_names: Sequence[str] = ()):
        if token is None and (other_names or not _is_loopback(host)):
            option = f"--allow-host {other_names[0]}" if other_names else f'--host "{host}"'
            raise InputError(
                f"{option} opens the workspace to other machines, so it needs a token. "
                f"Set LEXSMITH_TOKEN to a secret of {SHORTEST_TOKEN} characters or more."
            )
        if token is not None and not re.fullmatch(rf"[!-~]{{{SHORTEST_TOKEN},}}", token):
            raise InputError(f"The token needs {SHORTEST_TOKEN} or more ASCII characters, and no spaces.")
        self._host, self._other_names = host, other_names
        self.token = token or secrets.token_hex(24)
        self.admits_guests = token is None
        """Unless the user set a token, the API's built-in models need none: they know nothing private."""
        self._sessions: set[str] = set()

    def knows_host(self, header: str) -> bool:
        """A page that makes its own name point here (DNS rebinding) still sends that name."""
        found = _HOST.fullmatch(header.lower())
        if found is None:
            return False
        name = found["address"] or found["name"]
        if _is_loopback(name) or name in map(str.lower, self._other_names):
            return True
        own_names = (self._host.lower(), socket.gethostname().lower())
        return not _is_loopback(self._host) and (_address(name) is not None or name in own_names)

    def is_token(self, offered: str) -> bool:
        return hmac.compare_digest(offered.encode(errors="replace"), self.token.encode())

    def admits(self, request: Request) -> bool:
        scheme, _, offered = request.headers.get("authorization", "").partition(" ")
        is_bearer = scheme.lower() == "bearer" and self.is_token(offered.strip())
        return is_bearer or request.cookies.get(_cookie_name(request)) in self._sessions

    def sign_in(self, request: Request, response: Response) -> None:
        """The browser gets a session in place of the token. It ends with the server."""
        self.sign_out(request)
        self._sessions.add(session := secrets.token_urlsafe())
        is_secure = request.headers.get("origin", "").startswith("https:")
        response.set_cookie(
            _cookie_name(request), session, httponly=True, samesite="strict", secure=is_secure
        )

    def sign_out(self, request: Request) -> None:
        self._sessions.discard(request.cookies.get(_cookie_name(request), ""))


def token_needed() -> HTTPException:
    return HTTPException(
        401, "Send the token, as Authorization: Bearer TOKEN.", {"WWW-Authenticate": "Bearer"}
    )


class Guard:
    """Refuses what `Access` does not admit or is too large, and sets the headers of every response."""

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
        request.state.is_guest = not self._access.admits(request)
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
        is_api = path.startswith("/api/") or path == "/openapi.json"
        is_open = is_page or path == SESSION_PATH or (is_api and self._access.admits_guests)
        return token_needed() if request.state.is_guest and not is_open else None


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def _cookie_name(request: Request) -> str:
    """Browsers share cookies between ports, so two workbenches on one machine need two names."""
    return f"lexsmith_{request.url.port or 0}"
