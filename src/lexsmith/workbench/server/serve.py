"""`lexsmith.serve`: the workbench in the browser."""

import html
import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from urllib.parse import urlencode

from lexsmith.core.errors import InputError, require_extra
from lexsmith.core.progress import log

_SECONDS_TO_FINISH = 5


def serve(
    workspace: str | Path = "~/.lexsmith/workspace",
    *,
    host: str = "127.0.0.1",
    port: int = 8750,
    token: str | None = None,
    allow_host: str | Sequence[str] = (),
    browser: bool = True,
) -> None:
    """Run the workbench until Ctrl-C. Port 0 is any free one.

    The token defaults to `LEXSMITH_TOKEN`, or else to a new one, which the printed address carries.
    """
    require_extra("web", ("fastapi", "python_multipart", "uvicorn"), "The workbench")
    import uvicorn

    from lexsmith.workbench.server.access import Access
    from lexsmith.workbench.server.app import create_app
    from lexsmith.workbench.workspace import Workspace

    token = token or os.environ.get("LEXSMITH_TOKEN") or None
    access = Access(host, token, [allow_host] if isinstance(allow_host, str) else list(allow_host))
    with (
        _listening(host, port) as listener,
        closing(Workspace(Path(workspace))) as opened,
        ExitStack() as cleanup,
    ):
        # The access log would hold the names of users' files.
        config = uvicorn.Config(
            create_app(opened, access),
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
        shown = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}.get(host, host)
        address = f"http://{f'[{shown}]' if ':' in shown else shown}:{listener.getsockname()[1]}/"
        signed_in = f"{address}?{urlencode({'token': access.token})}"
        # A token of the user's own outlasts this run, so it stays out of logs.
        print(f"The workbench is at {address if token else signed_in}", flush=True)
        log.info("Its workspace is %s. Press Ctrl-C to stop.", opened.folder)
        if browser and _has_desktop():
            _open_browser(signed_in, cleanup.enter_context(opened.scratch()))
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listening(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, OverflowError, TypeError) as error:
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise InputError(
            f"Cannot listen on {host}, port {port} ({reason}). Pass another --port or --host."
        ) from error
    # asyncio does this only for sockets that name their protocol. Without it, each answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _open_browser(address: str, private_folder: Path) -> None:
    """Through a file, since other users of the machine can see a browser's arguments."""
    page, link = private_folder / "open.html", html.escape(address)
    page.touch(mode=0o600)
    markup = f'<meta http-equiv="refresh" content="0;url={link}"><a href="{link}">Open lexsmith</a>'
    page.write_text(markup, encoding="utf-8")
    threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()


def _has_desktop() -> bool:
    """Without one, `webbrowser` would start a text browser in the terminal."""
    return sys.platform in ("win32", "darwin") or bool({"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys())
