"""How the commands that read documents end."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from lexsmith.cli.options import console
from lexsmith.core.errors import UnreadFilesError
from lexsmith.core.progress import log

if TYPE_CHECKING:
    from lexsmith.reviewing.outputs.json_pieces import Sections
    from lexsmith.reviewing.outputs.markup import Markup


def report_findings(
    markup: "Markup", sections: "Sections", out: Path | None, as_json: bool, on_ray: bool
) -> None:
    """Print the findings, then name what could not be read and exit with 2 if there is any."""
    from lexsmith.reviewing.outputs.json_pieces import json_pieces
    from lexsmith.reviewing.outputs.terminal import print_markup

    if on_ray:
        log.info("%s", markup.caveat)
    elif as_json:
        sys.stdout.writelines(json_pieces(sections))
        log.info("%s", markup.caveat)
    else:
        print_markup(markup, console(), counts_only=out is not None)
    if out is not None:
        log.info("Wrote %s", out)
    if markup.failures:
        raise UnreadFilesError(markup.failures, None)
