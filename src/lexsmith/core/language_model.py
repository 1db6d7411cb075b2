"""What a language model can be asked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Answer:
    """A model's pick among some choices."""

    choice: str | None
    """None is an abstention."""
    log_probabilities: tuple[float, ...] | None = None
    """One per choice, summed over its spellings. What is left over is the chance of any other reply."""
    reply: str | None = None
    """The text, where one was generated."""


class LanguageModel(Protocol):
    """Results come in the order of the prompts. A new `repeat` asks again instead of recalling the answer."""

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
        """The most likely reply to each prompt; at a temperature, a random one with `repeat` as its seed."""

    def score(
        self, prompts: Sequence[str], choices: Sequence[str], *, repeat: int = 0
    ) -> list[Answer] | None:
        """Weigh the choices as replies to each prompt. None if the model can only generate."""
