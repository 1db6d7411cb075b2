"""`lexsmith compare`."""

from pathlib import Path
from typing import Annotated

import typer

from lexsmith.cli.findings import report_findings
from lexsmith.cli.options import AsJson, Encoding, Overwrite


def compare(
    old: Annotated[Path, typer.Argument(metavar="OLD", help="A DOCX, PDF, HTML, Markdown or text file.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="A later version, in any of those formats.")],
    party: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Your side, such as Vendor. Changes then favour or burden it."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="Write a page (.html), a table (.xlsx, .csv) or .json.")
    ] = None,
    as_json: AsJson = False,
    overwrite: Overwrite = False,
    encoding: Encoding = None,
) -> None:
    """Show what changed between two versions of a contract, and whom each change helps."""
    from lexsmith.reviewing.contracts.compare.compare import compare as run
    from lexsmith.reviewing.contracts.compare.presenting import to_markup

    result = run(old, new, party=party, out=out, overwrite=overwrite, encoding=encoding)
    report_findings(to_markup(result), result.to_json(), out, as_json, on_ray=False)
