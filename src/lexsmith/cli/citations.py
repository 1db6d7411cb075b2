"""`lexsmith citations`."""

from pathlib import Path
from typing import Annotated

import typer

from lexsmith.cli.findings import report_findings
from lexsmith.cli.options import AsJson, Encoding, Overwrite
from lexsmith.cli.overrulings import Out


def citations(
    briefs: Annotated[
        list[Path],
        typer.Argument(metavar="BRIEF...", help="DOCX, PDF, HTML, Markdown or text files, or folders."),
    ],
    against: Annotated[
        Path, typer.Option(metavar="TABLE", help="What `overrulings --out` wrote: .csv, .xlsx or .json.")
    ],
    out: Out = None,
    as_json: AsJson = False,
    overwrite: Overwrite = False,
    encoding: Encoding = None,
) -> None:
    """List the cases that a brief cites and that a table of overrulings shows as overruled."""
    from lexsmith.reviewing.opinions.citations import citations as run
    from lexsmith.reviewing.opinions.citations import to_markup

    result = run(briefs, against, out=out, overwrite=overwrite, encoding=encoding)
    report_findings(to_markup(result), result.to_json(), out, as_json, on_ray=False)
