"""From a name on the command line to a language model."""

from pathlib import Path

from lexsmith.core.errors import InputError
from lexsmith.core.language_model import LanguageModel
from lexsmith.language_models.cache import Backend, CachedModel, cache_file
from lexsmith.language_models.in_process import InProcess
from lexsmith.language_models.source import ADAPTER_CONFIG, Source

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
