"""The TOML file that refines a task."""

import tomllib
from pathlib import Path

from lexsmith.core.decoding import decode
from lexsmith.core.errors import InputError
from lexsmith.data.labels import HeadSettings

_TYPES = {"multi_label": bool, "positive": str, "descriptions": dict}


def read_task_file(path: Path) -> dict[str, HeadSettings]:
    """The settings of each `[heads.COLUMN]` table."""
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    try:
        content = tomllib.loads(decode(path.read_bytes(), str(path)).replace("\r\n", "\n"))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML ({error}).") from error
    heads = content.pop("heads", None)
    if content or not isinstance(heads, dict) or not all(isinstance(head, dict) for head in heads.values()):
        raise InputError(f"{path}: expected only [heads.COLUMN] tables, one for each label column.")
    for name, settings in heads.items():
        for key, value in settings.items():
            if not isinstance(value, _TYPES.get(key, ())):
                raise InputError(
                    f"{path}: cannot use {key} = {value!r} in [heads.{name}]. "
                    "A head takes multi_label (true or false), positive (text) and descriptions (a table)."
                )
    return {name: HeadSettings(**settings) for name, settings in heads.items()}
