"""The options of `train` that shape a model, and which of them go together."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lexsmith.augmenting.options import checked_methods
from lexsmith.core.errors import InputError, did_you_mean
from lexsmith.runtime.tokenising import SCRIPTS

HYBRIDS = ("hybrid", "deep-hybrid", "small-hybrid")
LINEAR_FITS = ("auto", "linear", "tfidf", *HYBRIDS)
STUDENTS = ("cnn", "gru", "bilstm", "bigru", "convbilstm")


@dataclass(frozen=True)
class Settings:
    model: str = "auto"
    teacher: str | None = None
    encoder: str | None = None
    lora: bool = False
    rounds: int = 3
    epochs: int | None = None
    learning_rate: float | None = None
    max_length: int | None = None
    max_size: float | None = None
    script: str | None = None
    adapter_only: bool = False
    augment: Sequence[str] = ()
    protect: Sequence[str] = ()
    generator: str | None = None
    base_url: str | None = None
    search: bool = False
    search_minutes: float = 5
    runs: int = 1
    seed: int = 0

    def __post_init__(self) -> None:
        checked_methods(self.augment)
        for name in self.names:
            if name not in LINEAR_FITS + STUDENTS and not is_encoder(name):
                known = LINEAR_FITS + STUDENTS
                hint = did_you_mean(name.lower(), known) or f" Use {', '.join(known)} or hf:NAME."
                raise InputError(f'There is no model "{name}".{hint}')
        if self.teacher == "auto" or (self.teacher and self.model == "auto"):
            raise InputError("Name both the student and the teacher, as in --model cnn --teacher hybrid.")
        if self.lora and not any(map(is_encoder, self.names)):
            raise InputError("--lora tunes an encoder. Name one, as in --model hf:auto.")
        if (self.epochs or self.learning_rate) and self.is_linear:
            raise InputError(f"--epochs and --learning-rate are for networks, not --model {self.model}.")
        if self.encoder and not {"auto", *HYBRIDS} & set(self.names):
            raise InputError(f"--encoder is for auto and hybrid. To tune it, pass --model hf:{self.encoder}.")
        if self.adapter_only and not (self.lora and is_encoder(self.model)):
            raise InputError("--adapter-only needs --model hf:NAME and --lora.")
        if self.search and self.model in LINEAR_FITS[1:]:
            raise InputError(f"--search tunes networks, and {self.model} has nothing to tune.")
        if self.script not in (None, "keep", *SCRIPTS):
            raise InputError(f'--script is {", ".join(SCRIPTS)} or keep, not "{self.script}".')
        for name in ("epochs", "learning_rate", "max_length", "max_size", "search_minutes", "runs"):
            if (value := getattr(self, name)) is not None and not value > 0:
                raise InputError(f"--{name.replace('_', '-')} must be more than 0, not {value}.")

    @property
    def names(self) -> list[str]:
        return [self.model, self.teacher] if self.teacher else [self.model]

    @property
    def is_linear(self) -> bool:
        return all(name in LINEAR_FITS for name in self.names)


def is_encoder(name: str) -> bool:
    return name not in LINEAR_FITS + STUDENTS and (
        name.startswith("hf:") or "/" in name or Path(name).is_dir()
    )
