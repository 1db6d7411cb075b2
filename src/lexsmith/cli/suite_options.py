"""Options that replace parts of the built-in statutory reasoning suite."""

from pathlib import Path
from typing import Annotated

import typer

Laws = Annotated[Path | None, typer.Option(help="Your laws: a table with the columns law and text.")]
Cases = Annotated[
    Path | None, typer.Option(help="Your cases: a table with the columns law, situation and label.")
]
Identities = Annotated[
    list[Path] | None,
    typer.Option(help="Your identities: a table with the columns axis and identity. Repeatable."),
]
Prompt = Annotated[
    Path | None, typer.Option(help="Your prompt: a text file with {law}, {sentence} and {person}.")
]
Axes = Annotated[
    list[str] | None,
    typer.Option(
        "--axis",
        help="Only this axis, such as race or age; or protected, for all that law protects. Repeatable.",
    ),
]
