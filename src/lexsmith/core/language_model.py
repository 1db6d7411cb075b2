"""What a language model can be asked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

JSON_TOKENS = 8192
"""Room for a long structured reply. A model's thoughts get room of their own."""


@dataclass(frozen=True)
class Answer:
    """A model's pick among some choices."""

    choice: str | None
    """None is an abstention."""
    log_probabilities: tuple[float, ...] | None = None
    """One per choice, summed over its spellings. What is left over is the chance of any other reply."""
    reply: str | None = None
    """The text, where one was generated."""
    filtered: bool = False
    """The server's content filter blocked the prompt or the reply."""


@dataclass(frozen=True)
class JsonReply:
    value: Any
    """None unless the reply holds whole JSON. Not every server enforces a schema, so check its shape."""
    text: str
    """The reply, without the model's thoughts."""
    cut_short: bool = False
    """The model ran out of tokens."""
    filtered: bool = False


class LanguageModel(Protocol):
    """Results come in the order of the prompts. A new `repeat` asks again instead of recalling the answer.

    A prompt that does not fit, or that a server cuts, raises `PromptTooLongError`.
    """

    @property
    def name(self) -> str:
        """For reports: holds no key and no address."""

    @property
    def deterministic(self) -> bool:
        """Whether a repeated prompt is known to get the same answer."""

    @property
    def shares_prefixes(self) -> bool:
        """Whether it is known that the words which prompts begin with cost time only once."""

    def generate(self, prompts: Sequence[str], *, max_tokens: int, repeat: int = 0) -> list[str]:
        """The likeliest reply to each prompt, without thoughts. At a temperature, `repeat` is the seed."""

    def generate_json(
        self,
        prompts: Sequence[str],
        schema: Mapping[str, Any],
        *,
        max_tokens: int = JSON_TOKENS,
        repeat: int = 0,
    ) -> list[JsonReply]:
        """A reply under a JSON schema, which is added to each prompt and enforced where a server can."""

    def score(
        self, prompts: Sequence[str], choices: Sequence[str], *, repeat: int = 0
    ) -> list[Answer] | None:
        """Weigh the choices as replies to each prompt. None if the model can only generate."""
