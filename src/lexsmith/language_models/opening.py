"""From a name on the command line to a language model."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexsmith.core.errors import InputError, require_train_extra
from lexsmith.core.language_model import LanguageModel
from lexsmith.language_models.cache import Backend, CachedModel, Result, cache_file
from lexsmith.language_models.source import ADAPTER_CONFIG, Source, adapter_version

if TYPE_CHECKING:
    from lexsmith.language_models.network import Network

DEFAULT_MODEL = "hf:google/flan-t5-base"


def names_language_model(spec: str | Path) -> bool:
    return str(spec).startswith(("hf:", "openai:")) or (Path(spec) / ADAPTER_CONFIG).is_file()


def open_language_model(
    spec: str | Path,
    base_url: str | None = None,
    adapter: str | Path | None = None,
    cache: bool = True,
    concurrency: int = 8,
    timeout: float = 60.0,
    temperature: float = 0.0,
) -> LanguageModel:
    """Open `hf:NAME`, `openai:NAME` at `base_url`, or an adapter's folder on the model it was tuned from."""
    scheme, _, name = str(spec).partition(":")
    backend: Backend
    if scheme == "openai" and name:
        if adapter:
            raise InputError(
                "--adapter needs an hf: model. Load the adapter in the server, and name it there."
            )
        from lexsmith.language_models.server import Server

        backend = Server(name, base_url, concurrency, timeout, temperature)
    elif base_url:
        raise InputError(f"--base-url is for openai:NAME, and {spec} runs in process. Drop one of them.")
    elif scheme == "hf" and name:
        backend = InProcess(Source.parse(name), Path(adapter) if adapter else None, temperature)
    elif (Path(spec) / ADAPTER_CONFIG).is_file() and not adapter:
        backend = InProcess(Source.of_adapter(Path(spec)), Path(spec), temperature)
    else:
        raise InputError(
            f'"{spec}" names no language model. Write hf:NAME or openai:NAME, as in {DEFAULT_MODEL}.'
        )
    return CachedModel(backend, cache_file() if cache else None)


class InProcess:
    """The `hf:` back end. It loads the weights on first need, so a run from the cache starts at once."""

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
        from lexsmith.language_models.loading import load_network, speed_up_products

        return speed_up_products(load_network(self._source, self._adapter))

    def generate_each(
        self, prompts: Sequence[str], max_tokens: int, seed: int, schema: Mapping[str, Any] | None = None
    ) -> Iterator[tuple[int, Result]]:
        """The schema is not enforced: the model only reads it in the prompt."""
        return self._network.generate(prompts, max_tokens, self._temperature, seed)

    def score_each(self, prompts: Sequence[str], choices: Sequence[str]) -> Iterator[tuple[int, Result]]:
        for index, answer in self._network.score(prompts, choices):
            yield index, Result(choice=answer.choice, log_probabilities=answer.log_probabilities)
