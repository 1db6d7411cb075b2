"""Write the commands' part of docs/reference.md from the code: python -m scripts.write_reference"""

import inspect
from pathlib import Path
from typing import Any

import typer

import lexsmith
from lexsmith.cli.main import app

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
MARKER = "<!-- The rest is written by scripts/write_reference.py. -->\n"
GUIDES = {
    "train": "training",
    "predict": "training",
    "evaluate": "training",
    "prepare": "judgment",
    "citations": "overrulings",
    "serve": "workbench",
}


def reference() -> str:
    commands: Any = typer.main.get_command(app)
    sections = (section(name, command) for name, command in commands.commands.items())
    return PAGE.read_text(encoding="utf-8").partition(MARKER)[0] + MARKER + "".join(sections)


def section(name: str, command: Any) -> str:
    rows = "".join(
        f"| {spelling(option)} | {default(option)} | {(option.help or '').replace('|', '/')} |\n"
        for option in command.params
    )
    return (
        f"\n## `lexsmith {name}`\n\n{command.help} See [the guide]({GUIDES.get(name, name)}.md).\n\n"
        f"| | default | |\n|---|---|---|\n{rows}\n`lexsmith.{name}{signature(name)}`\n"
    )


def spelling(option: Any) -> str:
    if option.param_type_name == "argument":
        return f"`{option.name.upper()}{'...' if option.nargs == -1 else ''}`"
    return ", ".join(f"`{flag}`" for flag in (*option.opts, *option.secondary_opts))


def default(option: Any) -> str:
    if option.required:
        return "required"
    return "" if option.default is None or isinstance(option.default, bool) else f"`{option.default}`"


def signature(name: str) -> inspect.Signature:
    parameters = inspect.signature(getattr(lexsmith, name)).parameters.values()
    return inspect.Signature([each.replace(annotation=each.empty) for each in parameters])


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
