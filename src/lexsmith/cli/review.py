"""`lexsmith review`."""

from pathlib import Path
from typing import Annotated

import typer

from lexsmith.cli.findings import report_findings
from lexsmith.cli.options import AsJson, BaseUrl, Encoding, Overwrite, Ray, TaskFile
from lexsmith.core.errors import InputError


def review(
    contracts: Annotated[
        list[Path],
        typer.Argument(metavar="CONTRACT...", help="DOCX, PDF, HTML, Markdown or text files, or folders."),
    ],
    party: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Your side, such as Vendor. What burdens it comes first."),
    ] = None,
    playbook: Annotated[
        str | None,
        typer.Option(metavar="FILE|NAME", help="Rules to check: a TOML file, or customer, supplier or nda."),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with status 1 if a rule is broken or missing.")
    ] = False,
    redline: Annotated[
        bool, typer.Option("--redline", help="Write our proposals into the .docx as tracked changes.")
    ] = False,
    minor: Annotated[
        bool, typer.Option("--minor", help='Also flag routine vagueness, such as "promptly".')
    ] = False,
    all_sentences: Annotated[bool, typer.Option("--all", help="List fair sentences too.")] = False,
    model: Annotated[
        str, typer.Option(help="A model folder of your own, hf:NAME or openai:NAME.")
    ] = "contracts",
    task: TaskFile = None,
    explain_with: Annotated[
        str | None, typer.Option(metavar="MODEL", help="A language model to word each reason and question.")
    ] = None,
    base_url: BaseUrl = None,
    out: Annotated[
        Path | None,
        typer.Option(
            help="Write a page (.html), a workbook (.xlsx), the questions (.csv), the deadlines (.ics), "
            ".json or a commented copy (.docx)."
        ),
    ] = None,
    internal: Annotated[
        bool,
        typer.Option(
            "--internal", help="Put every flag and its reason in the .docx. Not for the other side."
        ),
    ] = False,
    as_json: AsJson = False,
    overwrite: Overwrite = False,
    encoding: Encoding = None,
    ray: Ray = None,
) -> None:
    """Sum up contracts and flag their unfair sentences, with questions to ask."""
    from lexsmith.reviewing.contracts.presenting import to_markup
    from lexsmith.reviewing.contracts.review import review as run

    result = run(
        contracts,
        party=party,
        playbook=playbook,
        minor=minor,
        all_sentences=all_sentences,
        model=model,
        task=task,
        explain_with=explain_with,
        base_url=base_url,
        out=out,
        internal=internal,
        redline=redline,
        overwrite=overwrite,
        encoding=encoding,
        low_memory=True,
        ray=ray,
    )
    report_findings(to_markup(result), result.sections(), out, as_json, on_ray=bool(ray))
    if strict and not any(contract.checks for contract in result.contracts):
        raise InputError("--strict has no rules to check. Name a playbook with --playbook.")
    if strict and not result.passed:
        raise typer.Exit(1)
