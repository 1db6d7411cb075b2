"""The errors that a user can act on."""

from collections.abc import Sequence
from difflib import get_close_matches
from importlib.util import find_spec
from typing import Any


class InputError(Exception):
    """Bad input. The message is one line that names the value and the remedy; commands exit with 2."""


class DivergedError(InputError):
    """The loss is no longer a number."""


class PromptTooLongError(InputError):
    """A prompt does not fit in a language model's context."""


class UnreadFilesError(InputError):
    """Some files could not be read. The rest were done, and `result` holds what they gave."""

    def __init__(self, failures: Sequence[str], result: Any) -> None:
        super().__init__(" ".join(failures))
        self.failures, self.result = list(failures), result


def require_extra(extra: str, modules: Sequence[str], purpose: str) -> None:
    """Stop with the install command unless the extra's modules are present."""
    if missing := [name for name in modules if find_spec(name) is None]:
        raise InputError(
            f"{purpose} needs the {extra} extra ({', '.join(missing)} not installed). "
            f'In the lexsmith checkout, run: pip install ".[{extra}]"'
        )


def require_train_extra(purpose: str) -> None:
    require_extra("train", ("torch", "transformers", "peft", "onnxscript"), purpose)


def did_you_mean(value: str, known: Sequence[str]) -> str:
    """A suggestion with a leading space, to end a message with, or nothing."""
    close = get_close_matches(value, known, n=1, cutoff=0.75)
    return f' Did you mean "{close[0]}"?' if close else ""


def first_line(error: BaseException) -> str:
    """A library's error, short enough for a one-line message."""
    lines = str(error).strip().splitlines()
    return lines[0][:200] if lines else type(error).__name__
