"""`lexsmith serve`."""

from pathlib import Path
from typing import Annotated

from typer import Option


def serve(
    workspace: Annotated[
        Path, Option(metavar="DIR", help="The folder that keeps documents, labels and models.")
    ] = Path("~/.lexsmith/workspace"),
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8750,
    host: Annotated[
        str, Option(help="The address to listen on. Any but loopback needs your own token.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None,
        Option(
            help="Your own secret, in place of a new one. Prefer LEXSMITH_TOKEN, which others cannot see."
        ),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Another name for this server, such as a proxy's. Repeatable."),
    ] = None,
    browser: Annotated[bool, Option(help="Open the page in a browser.")] = True,
) -> None:
    """Open the workbench: review, correct, label and train in the browser."""
    from lexsmith.workbench.server.serve import serve

    serve(workspace, host=host, port=port, token=token, allow_host=allow_host or (), browser=browser)
