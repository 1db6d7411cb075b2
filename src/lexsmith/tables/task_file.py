"""The TOML file that refines a task, and says how to put it to a language model."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lexsmith.core.errors import InputError
from lexsmith.core.files import Source
from lexsmith.tables.labels import HeadSettings

_HEAD_KEYS = {"multi_label": bool, "positive": str, "descriptions": dict}
_PROMPT_KEYS = {"examples": str, "dev": str, "text": str, "shots": int, "reasoning": bool}
_TYPE_NAMES = {bool: "true or false", str: "text", dict: "a table", int: "a whole number"}


@dataclass(frozen=True)
class PromptSettings:
    examples: Source | None = None
    dev: Source | None = None
    text: str = "text"
    shots: int | None = None
    """None chooses the number on dev."""
    reasoning: bool = False


@dataclass(frozen=True)
class TaskFile:
    heads: Mapping[str, HeadSettings]
    prompt: PromptSettings


def read_task_file(file: Source) -> TaskFile:
    """The encoding of `file` is for the tables that it names. Its own is detected."""
    path = file.path
    try:
        content = tomllib.loads(Source(path).text())
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML ({error}).") from error
    _check(content, {"heads": dict, "prompt": dict}, path, "the file")
    heads, prompt = content.get("heads", {}), content.get("prompt", {})
    _check(heads, dict.fromkeys(heads, dict), path, "[heads]")
    for name, head in heads.items():
        _check(head, _HEAD_KEYS, path, f"[heads.{name}]")
        described = head.get("descriptions", {})
        _check(described, dict.fromkeys(described, str), path, f"[heads.{name}.descriptions]")
    _check(prompt, _PROMPT_KEYS, path, "[prompt]")
    if prompt.get("shots", 0) < 0:
        raise InputError(f"{path}: shots must be 0 or more.")
    files = {
        key: Source(path.parent / prompt[key], file.encoding) for key in ("examples", "dev") if key in prompt
    }
    return TaskFile(
        {name: HeadSettings(**head) for name, head in heads.items()}, PromptSettings(**prompt | files)
    )


def _check(table: Mapping[str, Any], types: Mapping[str, type], path: Path, place: str) -> None:
    for key, value in table.items():
        if type(value) is not types.get(key):
            takes = ", ".join(f"{name} ({_TYPE_NAMES[kind]})" for name, kind in types.items())
            raise InputError(f"{path}: cannot use {key} = {str(value)[:40]} in {place}, which takes {takes}.")
