"""Options and output that several commands share."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from rich.console import Console

Encoding = Annotated[str | None, typer.Option(help="Encoding of text files. Default: detected.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace --out if it exists.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of the summary.")]
Seed = Annotated[int, typer.Option(min=0, max=2**31 - 1, help="The same seed gives the same result.")]
TextColumn = Annotated[str, typer.Option("--text", help="The column that holds the text.")]
ModelTextColumn = Annotated[
    str | None, typer.Option("--text", help="The column that holds the text. Default: as in training.")
]
BaseRates = Annotated[
    list[str] | None,
    typer.Option("--base-rate", help="How common a label is in this data: 0.02, or LABEL=0.02. Repeatable."),
]
LabelColumns = Annotated[
    list[str] | None, typer.Option("--label", help="A label column. Repeatable. Default: label.")
]
MultiLabelColumns = Annotated[
    list[str] | None,
    typer.Option("--multi-label", help="A label column whose cells list several labels. Repeatable."),
]
Protect = Annotated[
    list[str] | None,
    typer.Option(help="A term that augmenting never changes, or a file of them. Repeatable."),
]
Generator = Annotated[
    str | None, typer.Option(help="The model that writes rows on instruction: hf:NAME or openai:NAME.")
]
TaskFile = Annotated[
    Path | None,
    typer.Option("--task", help="A TOML file that describes the labels, and how to prompt for them."),
]
BaseUrl = Annotated[str | None, typer.Option(help="The server of an openai: model. Your text is sent to it.")]
Ray = Annotated[
    str | None,
    typer.Option(
        metavar="[ADDRESS]",
        help="Write --out as a folder of Parquet parts, here or on the Ray cluster at HOST:PORT.",
    ),
]
GroupColumn = Annotated[
    str | None, typer.Option("--group", help="A column, such as the contract, whose rows belong together.")
]


def console() -> "Console":
    """Standard output, on which users' text is never read as markup."""
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False)


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2, allow_nan=False))
