"""How the commands that read documents end."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from lexsmith.cli.options import console, print_json
from lexsmith.core.progress import log

if TYPE_CHECKING:
    from lexsmith.reviewing.outputs.markup import Markup


def report_findings(markup: "Markup", json_value: Any, out: Path | None, as_json: bool) -> None:
    """Print the findings, then name what could not be read and exit with 2 if there is any."""
    from lexsmith.reviewing.outputs.terminal import print_markup

    if as_json:
        print_json(json_value)
        log.info("%s", markup.caveat)
    else:
        print_markup(markup, console(), counts_only=out is not None)
    if out is not None:
        log.info("Wrote %s", out)
    for failure in markup.failures:
        print(f"error: {failure}", file=sys.stderr)
    if markup.failures:
        raise typer.Exit(2)
