"""The `hf:` back end."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from lexsmith.core.errors import require_train_extra
from lexsmith.core.language_model import Answer
from lexsmith.language_models.source import Source, adapter_version

if TYPE_CHECKING:
    from lexsmith.language_models.network import Network


class InProcess:
    """Loads the weights on first need, so that a run answered from the cache starts at once."""

    def __init__(self, source: Source, adapter: Path | None = None, temperature: float = 0.0) -> None:
        require_train_extra("An hf: model")
        self._source = source
        self._adapter = adapter
        self.name = f"hf:{source}" + (f" + {adapter.resolve().name}" if adapter else "")
        self.version = f"{adapter_version(adapter) if adapter else ''} {source.name} {source.version()}"
        self.version += f" at {temperature}" if temperature else ""
        self.deterministic = not temperature
        self._temperature = temperature
        self.shares_prefixes = not source.has_encoder()

    @cached_property
    def _network(self) -> "Network":
        from lexsmith.language_models.loading import load_network

        return load_network(self._source, self._adapter)

    def generate_each(self, prompts: Sequence[str], max_tokens: int, seed: int) -> Iterator[tuple[int, str]]:
        if self._temperature:
            return self._network.sample(prompts, max_tokens, self._temperature, seed)
        return self._network.generate(prompts, max_tokens)

    def score_each(self, prompts: Sequence[str], choices: Sequence[str]) -> Iterator[tuple[int, Answer]]:
        return self._network.score(prompts, choices)
