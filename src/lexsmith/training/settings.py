"""The options of `train` that shape a model, and which of them go together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from lexsmith.augmenting.options import checked_methods
from lexsmith.augmenting.terms import read_terms
from lexsmith.core.errors import InputError, did_you_mean, require_train_extra
from lexsmith.language_models.prompting.opening import is_prompted
from lexsmith.learners.processes import process_count
from lexsmith.runtime.tokenising import SCRIPTS
from lexsmith.tables.examples import as_list

HYBRIDS = ("hybrid", "deep-hybrid", "small-hybrid")
LINEAR_FITS = ("auto", "linear", "tfidf", *HYBRIDS)
STUDENTS = ("cnn", "gru", "bilstm", "bigru", "convbilstm")


@dataclass(frozen=True)
class Settings:
    model: str = "auto"
    effort: str = "normal"
    teacher: str | None = None
    language_model: str | None = None
    """A teacher that is asked about the unlabelled texts, rather than trained."""
    min_count: int = 2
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

    @classmethod
    def among(cls, options: Mapping[str, Any]) -> "Settings":
        """From the keywords of `train` or the parameters of `TextClassifier`."""
        own = {each.name: options[each.name] for each in fields(cls) if each.name in options}
        if _is_language_model(own.get("teacher")):
            own["language_model"] = own.pop("teacher")
        terms = read_terms(as_list(own["protect"]), options.get("encoding"))
        own.update(augment=as_list(own["augment"]), protect=terms)
        return cls(**own)

    def __post_init__(self) -> None:
        checked_methods(self.augment)
        for name in self.names:
            if name not in LINEAR_FITS + STUDENTS and not is_encoder(name):
                known = LINEAR_FITS + STUDENTS
                hint = did_you_mean(name.lower(), known) or f" Use {', '.join(known)} or hf:NAME."
                raise InputError(f'There is no model "{name}".{hint}')
        if self.effort not in ("normal", "thorough"):
            raise InputError(f'--effort is normal or thorough, not "{self.effort}".')
        if self.effort == "thorough" and self.model != "auto":
            raise InputError(f"--effort widens the choice of --model auto. Leave out --model {self.model}.")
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
        if self.search and process_count() > 1:
            raise InputError(
                "--search runs against the clock, so it needs one process. Run it without accelerate."
            )
        if self.search or not self.is_linear:
            require_train_extra("Training a network")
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


def _is_language_model(teacher: str | None) -> bool:
    """`hf:NAME` may also be an encoder, which is tuned rather than asked."""
    if teacher is None or not is_prompted(teacher):
        return False
    if not teacher.startswith("hf:"):
        return True
    require_train_extra("An hf: model")
    from lexsmith.learners.encoders import writes_text

    return writes_text(teacher.removeprefix("hf:"))
