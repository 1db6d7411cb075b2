"""`lexsmith evaluate`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from lexsmith.cli.options import (
    AsJson,
    BaseRates,
    BaseUrl,
    Encoding,
    GroupColumn,
    ModelTextColumn,
    Overwrite,
    TaskFile,
)
from lexsmith.core.progress import log


def evaluate(
    models: Annotated[
        list[str], typer.Argument(help="Model folders, built-in models, hf:NAME or openai:NAME.")
    ],
    test: Annotated[Path, Option(help="Labelled rows that the models have not seen.")],
    out: Annotated[Path | None, Option(help="Also write the report, as .html or .json.")] = None,
    text: ModelTextColumn = None,
    label: Annotated[list[str] | None, Option(help="A label column. Default: as in training.")] = None,
    group: GroupColumn = None,
    base_rate: BaseRates = None,
    task: TaskFile = None,
    base_url: BaseUrl = None,
    encoding: Encoding = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Measure models on labelled rows, beside baselines and each other."""
    options = dict(locals())
    from lexsmith.cli.reports import print_report
    from lexsmith.evaluation.evaluate import evaluate
    from lexsmith.runtime.decisions import parse_base_rates

    del options["as_json"]
    options.update(label=label or (), base_rate=parse_base_rates(base_rate))
    report = evaluate(**options)
    for note in report.notes if as_json else ():
        log.warning("%s", note)
    print_report(report, as_json)
    if out:
        log.info("Wrote %s", out)
