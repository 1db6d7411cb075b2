"""`lexsmith train`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from lexsmith.cli.options import (
    AsJson,
    BaseUrl,
    Encoding,
    Generator,
    GroupColumn,
    LabelColumns,
    MultiLabelColumns,
    Overwrite,
    Protect,
    Seed,
    TaskFile,
    TextColumn,
)
from lexsmith.core.progress import log

_MODELS = (
    "auto, linear, tfidf, hybrid, deep-hybrid, small-hybrid, cnn, gru, bilstm, bigru, convbilstm, "
    "hf:NAME or hf:auto."
)


def train(
    data: Annotated[
        Path | None,
        typer.Argument(
            help="Labelled rows: CSV, TSV, XLSX, JSON, JSON Lines or Parquet. "
            "Without them, the descriptions in --task are learnt."
        ),
    ] = None,
    *,
    out: Annotated[Path, Option(help="The model folder to write.")],
    unlabeled: Annotated[
        list[Path] | None, Option(help="A table, document or folder of text without labels. Repeatable.")
    ] = None,
    dev: Annotated[Path | None, Option(help="Labelled rows to choose on. Default: cross-validation.")] = None,
    text: TextColumn = "text",
    label: LabelColumns = None,
    multi_label: MultiLabelColumns = None,
    group: GroupColumn = None,
    positive: Annotated[str | None, Option(help="The label that is looked for. Default: inferred.")] = None,
    task: TaskFile = None,
    min_count: Annotated[int, Option(min=1, help="Refuse a label with fewer rows: a likely typo.")] = 2,
    model: Annotated[str, Option(help=_MODELS)] = "auto",
    effort: Annotated[
        str, Option(help="normal, or thorough: up to ten minutes, for a larger and more accurate model.")
    ] = "normal",
    teacher: Annotated[
        str | None,
        Option(help="A model to train first, or a language model to ask, for --model to learn from."),
    ] = None,
    encoder: Annotated[
        str | None, Option(help="The frozen encoder of auto and hybrid: a name or folder.")
    ] = None,
    lora: Annotated[bool, Option("--lora", help="Tune an encoder with LoRA rather than fully.")] = False,
    rounds: Annotated[int, Option(min=0, help="The most rounds of self-training.")] = 3,
    epochs: Annotated[int | None, Option(help="The most epochs for a network.")] = None,
    learning_rate: Annotated[float | None, Option(help="For a network.")] = None,
    max_length: Annotated[int | None, Option(help="Read texts of more tokens than this in windows.")] = None,
    max_size: Annotated[float | None, Option(help="The largest model folder to accept, in MB.")] = None,
    script: Annotated[
        str | None, Option(help="For Chinese: simplified (the default), traditional or keep.")
    ] = None,
    adapter_only: Annotated[
        bool, Option("--adapter-only", help="With --lora: leave the encoder out of the folder.")
    ] = False,
    augment: Annotated[
        list[str] | None, Option(help="Add rows made by this method of `augment`. Repeatable.")
    ] = None,
    protect: Protect = None,
    generator: Generator = None,
    base_url: BaseUrl = None,
    search: Annotated[
        bool, Option("--search", help="Tune a network's learning rate and layer sizes.")
    ] = False,
    search_minutes: Annotated[float, Option(help="The time for --search.")] = 5,
    runs: Annotated[int, Option(min=1, help="Repeat with this many seeds, and report the spread.")] = 1,
    seed: Seed = 0,
    label_errors: Annotated[
        Path | None,
        Option(help="Write the rows to this table, likely label errors first, to fix and train on."),
    ] = None,
    encoding: Encoding = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Train a classifier, and report how good it is."""
    options = dict(locals())
    from lexsmith.cli.reports import print_report
    from lexsmith.learners.processes import process_index
    from lexsmith.runtime.model import REPORT_PAGE
    from lexsmith.training.train import train

    del options["as_json"]
    report = train(**{name: value for name, value in options.items() if value is not None})
    if process_index() == 0:
        print_report(report, as_json)
    log.info("Saved the model in %s. Its report is %s", out, out / REPORT_PAGE)
    if label_errors:
        log.info(
            "Likely label errors: %d. They head %s. Fix it, and train on it.",
            len(report.label_errors),
            label_errors,
        )
    elif report.label_errors:
        log.info(
            "Likely label errors: %d. For a table to fix, pass --label-errors FILE.", len(report.label_errors)
        )
