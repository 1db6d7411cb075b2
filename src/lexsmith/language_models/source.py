"""Where an in-process model's weights come from, and which version they are. Needs no torch."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from lexsmith.core.errors import InputError, first_line
from lexsmith.core.hub import must_use_cache

ADAPTER_CONFIG = "adapter_config.json"
ADAPTER_WEIGHTS = "adapter_model.safetensors"


@dataclass(frozen=True)
class Source:
    """A folder, or a repository on the Hugging Face Hub."""

    name: str
    revision: str | None = None

    @classmethod
    def parse(cls, text: str) -> "Source":
        """From `NAME`, `NAME@REVISION` or a folder."""
        if Path(text).expanduser().is_dir():
            return cls(str(Path(text).expanduser()))
        name, _, revision = text.partition("@")
        return cls(name, revision or None)

    @classmethod
    def of_adapter(cls, adapter: Path) -> "Source":
        """The model that an adapter was tuned from."""
        try:
            config = json.loads((adapter / ADAPTER_CONFIG).read_bytes())
            return cls(str(config["base_model_name_or_path"]), config.get("revision"))
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"{adapter / ADAPTER_CONFIG} names no base model. Pass hf:NAME --adapter {adapter}."
            ) from error

    def __str__(self) -> str:
        return f"{self.name}@{self.revision}" if self.revision else self.name

    def version(self) -> str:
        """Changes when the weights do: a repository's commit, or a digest of a folder's listing."""
        folder = self._config_file.parent
        if not Path(self.name).is_dir():
            # The hub keeps a repository's files in a folder named for the commit.
            return folder.name
        files = [(str(file), file.stat()) for file in sorted(folder.resolve().iterdir()) if file.is_file()]
        listing = [(name, status.st_size, status.st_mtime_ns) for name, status in files]
        return hashlib.sha256(json.dumps(listing).encode()).hexdigest()

    def has_encoder(self) -> bool:
        return bool(self._setting("is_encoder_decoder"))

    def architectures(self) -> list[str]:
        return list(self._setting("architectures") or ())

    def _setting(self, name: str) -> Any:
        try:
            return json.loads(self._config_file.read_bytes()).get(name)
        except (OSError, ValueError, AttributeError) as error:
            raise InputError(
                f"hf:{self} has no readable config.json. Name a folder that transformers saved."
            ) from error

    @cached_property
    def _config_file(self) -> Path:
        if Path(self.name).is_dir():
            return Path(self.name) / "config.json"
        from huggingface_hub import hf_hub_download

        try:
            return Path(
                hf_hub_download(
                    self.name,
                    "config.json",
                    revision=self.revision,
                    local_files_only=must_use_cache(self.name),
                )
            )
        except (OSError, ValueError) as error:
            raise InputError(
                f"hf:{self} is not a folder, and the Hugging Face Hub did not supply it "
                f"({first_line(error)}). Check the name and the connection."
            ) from error


def adapter_version(adapter: Path) -> str:
    digest = hashlib.sha256()
    for name in (ADAPTER_CONFIG, ADAPTER_WEIGHTS):
        if not (adapter / name).is_file():
            raise InputError(
                f"{adapter} has no {name}. Name a folder that `lexsmith mitigate` or PEFT wrote."
            )
        digest.update((adapter / name).read_bytes())
    return digest.hexdigest()
