"""The one prompt renderer."""

import re
from collections.abc import Sequence

from lexsmith.core.errors import InputError, did_you_mean

_FIELD = re.compile(r"\{(\w+)\}")


class Template:
    """A prompt with `{name}` fields. Other braces, and braces in the values, are plain text."""

    def __init__(
        self, text: str, known: Sequence[str], required: Sequence[str] = (), source: str = "the prompt"
    ) -> None:
        self.text = text
        self.fields = frozenset(_FIELD.findall(text))
        listed = ", ".join(f"{{{name}}}" for name in known)
        if unknown := sorted(self.fields - set(known)):
            raise InputError(
                f"{source}: unknown field {{{unknown[0]}}}. The fields are {listed}."
                + did_you_mean(unknown[0], known)
            )
        if missing := [name for name in required if name not in self.fields]:
            raise InputError(
                f"{source}: the field {{{missing[0]}}} is missing. Add it where its text belongs."
            )

    def render(self, **values: str) -> str:
        return _FIELD.sub(lambda field: values[field[1]], self.text)
