"""`lexsmith predict`."""

import gc
import sys
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from lexsmith.cli.options import (
    BaseRates,
    BaseUrl,
    Encoding,
    ModelTextColumn,
    Overwrite,
    Ray,
    TaskFile,
    console,
)
from lexsmith.core.errors import UnreadFilesError
from lexsmith.core.printable import printable
from lexsmith.core.progress import log

_ROWS_SHOWN = 40


def predict(
    model: Annotated[str, typer.Argument(help="A model folder, a built-in model, hf:NAME or openai:NAME.")],
    paths: Annotated[list[Path], typer.Argument(help="Tables, lines of text, documents or folders.")],
    out: Annotated[Path | None, Option(help="A .csv, .tsv, .xlsx, .json, .jsonl or .parquet file.")] = None,
    text: ModelTextColumn = None,
    sentences: Annotated[
        bool, Option("--sentences", help="Read .txt files as documents rather than a row a line.")
    ] = False,
    top: Annotated[int, Option(min=0, help="Also list this many likeliest labels of each head.")] = 0,
    explain: Annotated[bool, Option("--explain", help="Also give the passages that weighed most.")] = False,
    precision: Annotated[
        float | None, Option(help="Abstain where needed, so that this share of the answers is right: 0.95.")
    ] = None,
    base_rate: BaseRates = None,
    task: TaskFile = None,
    base_url: BaseUrl = None,
    encoding: Encoding = None,
    overwrite: Overwrite = False,
    ray: Ray = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON Lines, as when piped.")] = False,
) -> None:
    """Label texts with a model."""
    # Rows hold no cycles, and searching them for some every 700 objects takes a tenth of the time.
    gc.set_threshold(50_000)
    from lexsmith.core.files import Destination, Source
    from lexsmith.language_models.prompting.reference import ModelReference
    from lexsmith.predicting.predict import start
    from lexsmith.runtime.decisions import parse_base_rates
    from lexsmith.tables.table import records
    from lexsmith.tables.texts import text_inputs

    reference = ModelReference(model, Source.of(task, encoding), base_url, parse_base_rates(base_rate))
    inputs, destination = text_inputs(paths, encoding), Destination.of(out, overwrite)
    run = start(reference, inputs, destination, ray, text, sentences, top, explain, precision)
    if destination:
        run.write(destination)
        log.info("Wrote %s to %s", "the parts" if ray else f"{run.rows:,} rows", out)
    elif as_json or top or explain or not sys.stdout.isatty():
        sys.stdout.writelines(map(bytes.decode, run.lines(".jsonl")))
    else:
        rows = (row for part in run.parts() for row in records(part.nested))
        _print_table(list(islice(rows, _ROWS_SHOWN)), run.predictor.text)
        if left := sum(1 for _ in rows):
            log.info("%s more rows. Pass --out or --json for all of them.", f"{left:,}")
    if run.failures:
        raise UnreadFilesError(run.failures, [])


def _print_table(rows: list[dict[str, Any]], text: str) -> None:
    from rich.table import Column, Table

    from lexsmith.tables.table import cell_text, column_key

    if not rows:
        return
    name = next(key for key in rows[0] if column_key(key) in (column_key(text), "fact", "data"))
    table = Table(*rows[0]["predicted"], Column(name, ratio=1), box=None, expand=True)
    for row in rows:
        answers = []
        for head, decision in row["predicted"].items():
            labels = [decision] if isinstance(decision, str) else decision or []
            weights = row["probabilities"][head]
            answer = "; ".join(f"{label} {weights[label]:.2f}" if weights else label for label in labels)
            if row.get("unfamiliar") is True:
                answer = f"unfamiliar ({answer})" if answer else "unfamiliar"
            answers.append(answer or ("no answer" if decision is None else ""))
        table.add_row(*map(printable, [*answers, cell_text(row[name])[:300]]))
    console().print(table)
