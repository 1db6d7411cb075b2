"""`lexsmith augment`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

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
    print_json,
)
from lexsmith.cli.suite_options import Identities
from lexsmith.core.progress import log

if TYPE_CHECKING:
    from lexsmith.augmenting.harvest import Tally

_METHODS = "masked (the default), vectors, identity, generate, continue or hybrid. Repeatable."


def augment(
    data: Annotated[Path, typer.Argument(help="Labelled rows: CSV, TSV, XLSX, JSON, JSON Lines or Parquet.")],
    out: Annotated[Path, Option(help="The given rows and the new ones. The extension picks the format.")],
    method: Annotated[list[str] | None, Option(help=_METHODS)] = None,
    variants: Annotated[int, Option(help="New rows for each row, by each method that substitutes.")] = 2,
    share: Annotated[float, Option(help="The most of a text's words that a variant replaces.")] = 0.15,
    per_label: Annotated[int, Option(help="Rows for a language model to write for each label.")] = 25,
    fill_to: Annotated[
        int | None, Option(help="Add rows only to labels with fewer than this, until they have as many.")
    ] = None,
    protect: Protect = None,
    masked_model: Annotated[
        str | None, Option(help="A BERT, RoBERTa or DistilBERT: a name or folder. Default: by language.")
    ] = None,
    vectors: Annotated[
        Path | None, Option(help="A word2vec or GloVe file. Default: the masked model's own vectors.")
    ] = None,
    identities: Identities = None,
    generator: Generator = None,
    continuer: Annotated[str | None, Option(help="The model that continues text. Default: GPT-2.")] = None,
    scenarios: Annotated[
        Path | None, Option(help="What to write about: a table with the columns label and scenario.")
    ] = None,
    shots: Annotated[int, Option(help="Labelled rows to show in each prompt.")] = 2,
    temperature: Annotated[float, Option(help="Higher gives more varied text, and more junk.")] = 0.8,
    teacher: Annotated[
        str, Option(help="Drop rows whose label this model doubts: linear, none, or any MODEL.")
    ] = "linear",
    base_url: BaseUrl = None,
    cache: Annotated[bool, Option(help="Keep replies on disk, so that a run resumes.")] = True,
    concurrency: Annotated[int, Option(min=1, help="Requests to a server at a time.")] = 8,
    timeout: Annotated[float, Option(min=0.001, help="Seconds to wait for a server.")] = 60.0,
    text: TextColumn = "text",
    label: LabelColumns = None,
    multi_label: MultiLabelColumns = None,
    group: GroupColumn = None,
    task: TaskFile = None,
    seed: Seed = 0,
    encoding: Encoding = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Make more labelled rows, leaving negations, citations and terms of art as they are."""
    options = dict(locals())
    from lexsmith.augmenting.augment import augment
    from lexsmith.augmenting.making import StoppedEarlyError

    del options["as_json"]
    try:
        result = augment(**{name: value for name, value in options.items() if value is not None})
    except StoppedEarlyError as error:
        if error.examples and not as_json:
            _print_tallies(error.tallies)
        raise
    summary = result.summary()
    if as_json:
        print_json(summary)
    else:
        _print_tallies(result.tallies)
    log.info("Wrote %s rows, %s of them new, to %s", f"{summary['rows']:,}", f"{summary['new_rows']:,}", out)


def _print_tallies(tallies: "list[Tally]") -> None:
    from lexsmith.cli.reports import print_grid
    from lexsmith.evaluation.tabulating import Grid

    rows = [
        [
            tally.method,
            tally.reasons(),
            f"{sum(tally.dropped.values()):,}",
            f"{tally.kept:,}",
            f"{tally.seconds:.1f}",
        ]
        for tally in tallies
    ]
    print_grid(
        Grid("New rows", ["Method", "Why dropped", "Dropped", "Kept", "Seconds"], rows, text_columns=2)
    )
    for tally in tallies:
        if tally.unchanged:
            log.info(
                "%s: found nothing that it may change in %s of the rows.",
                tally.method,
                f"{tally.unchanged:,}",
            )
