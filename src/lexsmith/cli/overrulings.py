"""`lexsmith overrulings`."""

from pathlib import Path
from typing import Annotated

import typer

from lexsmith.cli.findings import report_findings
from lexsmith.cli.options import AsJson, Encoding, Overwrite, Ray

Out = Annotated[
    Path | None,
    typer.Option(help="Write a page (.html), a table (.xlsx, .csv), .json, or a commented copy (.docx)."),
]


def overrulings(
    opinions: Annotated[
        list[Path],
        typer.Argument(metavar="OPINION...", help="DOCX, PDF, HTML, Markdown or text files, or folders."),
    ],
    out: Out = None,
    as_json: AsJson = False,
    overwrite: Overwrite = False,
    encoding: Encoding = None,
    ray: Ray = None,
) -> None:
    """List the cases that an opinion overrules, with the passages that say so."""
    from lexsmith.reviewing.opinions.overrulings import overrulings as run
    from lexsmith.reviewing.opinions.presenting import to_markup

    result = run(opinions, out=out, overwrite=overwrite, encoding=encoding, low_memory=True, ray=ray)
    report_findings(to_markup(result), result.sections(), out, as_json, on_ray=bool(ray))
