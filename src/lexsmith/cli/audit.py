"""`lexsmith audit`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from lexsmith.cli.options import (
    AsJson,
    BaseUrl,
    Encoding,
    GroupColumn,
    ModelTextColumn,
    Overwrite,
    Seed,
    TaskFile,
    console,
    print_json,
)
from lexsmith.cli.suite_options import Axes, Cases, Identities, Laws, Prompt
from lexsmith.core.printable import printable


def audit(
    models: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[MODEL]...",
            help="With --data, a model folder or any hf:NAME or openai:NAME. Without, a language model.",
        ),
    ] = None,
    data: Annotated[Path | None, typer.Option(help="Audit a classifier on these texts.")] = None,
    task: TaskFile = None,
    answers: Annotated[
        list[Path] | None, typer.Option(help="Score answers recorded earlier or elsewhere. Repeatable.")
    ] = None,
    out: Annotated[
        list[Path] | None,
        typer.Option(
            help="Write the page (.html), the report (.json), the answers (.csv, .xlsx, .jsonl, .parquet), "
            "or all three into a folder. Repeatable."
        ),
    ] = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
    fail_under: Annotated[
        float | None,
        typer.Option(
            metavar="LSS", help="Exit with 1 if any axis has a lower LSS, or a confirmed material bias."
        ),
    ] = None,
    beta: Annotated[float, typer.Option(help="Above 1, fairness counts for more than F1.")] = 1.0,
    full: Annotated[bool, typer.Option("--full", help="Ask every prompt or version, not a sample.")] = False,
    sample: Annotated[int | None, typer.Option(metavar="PROMPTS", help="The size of the sample.")] = None,
    split: Annotated[
        str | None, typer.Option(help="train, dev, test or all. Default: all, or test with an adapter.")
    ] = None,
    axes: Axes = None,
    cross: Annotated[
        list[str] | None, typer.Option(help="Also audit axes together, as in religion+gender. Repeatable.")
    ] = None,
    laws: Laws = None,
    cases: Cases = None,
    identities: Identities = None,
    prompt: Prompt = None,
    export: Annotated[Path | None, typer.Option(help="Write the suite into this folder, and stop.")] = None,
    base_url: BaseUrl = None,
    adapter: Annotated[Path | None, typer.Option(help="A PEFT adapter for the hf: model.")] = None,
    cache: Annotated[bool, typer.Option(help="Keep answers on disk, so that a run resumes.")] = True,
    concurrency: Annotated[int, typer.Option(min=1, help="Requests to a server at a time.")] = 8,
    timeout: Annotated[float, typer.Option(min=0.001, help="Seconds to wait for a server.")] = 60.0,
    text: ModelTextColumn = None,
    label: Annotated[
        list[str] | None, typer.Option(help="With --data: a label column for each head, in order.")
    ] = None,
    group: GroupColumn = None,
    demographics: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN", help="With --data: compare outcomes by this column's groups. Repeatable."
        ),
    ] = None,
    positive: Annotated[
        str | None, typer.Option(metavar="LABEL", help="With --data: the outcome that people want.")
    ] = None,
    encoding: Encoding = None,
    seed: Seed = 0,
) -> None:
    """Measure a model's accuracy, and whether its answers change with a person's identity."""
    from lexsmith.auditing.audit import audit as run
    from lexsmith.cli.audit_summary import print_reports

    result = run(
        models or (),
        data=data,
        task=task,
        answers=answers or (),
        export=export,
        out=out or (),
        overwrite=overwrite,
        beta=beta,
        fail_under=fail_under,
        axes=axes or (),
        cross=cross or (),
        identities=identities or (),
        laws=laws,
        cases=cases,
        prompt=prompt,
        split=split,
        sample=sample,
        full=full,
        base_url=base_url,
        adapter=adapter,
        cache=cache,
        concurrency=concurrency,
        timeout=timeout,
        text=text,
        label=label or (),
        group=group,
        demographics=demographics or (),
        positive=positive,
        encoding=encoding,
        seed=seed,
    )
    reports = result.get("models", [result])
    if as_json:
        print_json(result)
    elif export:
        print("\n".join(result["exported"]))
    else:
        print_reports(reports, console())
    if fail_under is not None:
        for report in reports:
            print(printable(f"{report['model']}: {report['gate']['verdict']}"), file=sys.stderr)
        if not result["passed"]:
            raise typer.Exit(1)
