"""Findings as indented JSON, written without holding it whole."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from lexsmith.core.lazy import Lazy

Sections = Mapping[str, Any]
"""A JSON object whose long arrays are `Lazy`."""


def json_value(sections: Sections) -> dict[str, Any]:
    return {name: list(value) if isinstance(value, Lazy) else value for name, value in sections.items()}


def json_pieces(sections: Sections) -> Iterator[str]:
    for position, (name, value) in enumerate(sections.items()):
        yield f"{',' if position else '{'}\n  {json.dumps(name)}: "
        if isinstance(value, Lazy):
            opening = "["
            for item in value:
                yield f"{opening}\n    {_indented(item, 4)}"
                opening = ","
            yield "\n  ]" if opening == "," else "[]"
        else:
            yield _indented(value, 2)
    yield "\n}\n"


def _indented(value: Any, spaces: int) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2, allow_nan=False).replace("\n", "\n" + " " * spaces)
