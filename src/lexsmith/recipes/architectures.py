"""From the names that `--model` and `--teacher` take to learners."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from lexsmith.core.errors import InputError, did_you_mean
from lexsmith.core.task import Task
from lexsmith.runtime.tokens import Reader
from lexsmith.training.export import checked_graph
from lexsmith.training.learner import Learner
from lexsmith.training.linear import MAX_NGRAMS, LinearLearner, bytes_per_ngram
from lexsmith.training.vocabulary import word_reader

if TYPE_CHECKING:
    import torch

LINEAR_FITS = ("auto", "linear", "tfidf", "hybrid")
STUDENTS = ("cnn", "gru", "bilstm", "bigru", "convbilstm")

ENGLISH_ENCODER = "sentence-transformers/all-mpnet-base-v2"
CHINESE_ENCODER = "google-bert/bert-base-chinese"

_HAN = re.compile(r"[\u3400-\u9fff]")
_BASELINE_NGRAMS = 30_000
# Shares of --max-size; the tokenizers and reports take the rest.
_MODEL_SHARE, _BASELINE_SHARE = 0.7, 0.12


@dataclass(frozen=True)
class Settings:
    """The options of `train` that shape a model."""

    model: str = "auto"
    teacher: str | None = None
    encoder: str | None = None
    lora: bool = False
    rounds: int = 3
    epochs: int | None = None
    learning_rate: float | None = None
    max_length: int | None = None
    max_size: float | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        for name in self.names:
            if name not in LINEAR_FITS + STUDENTS and not is_encoder(name):
                known = LINEAR_FITS + STUDENTS
                hint = did_you_mean(name.lower(), known) or f" Use {', '.join(known)} or hf:NAME."
                raise InputError(f'There is no model "{name}".{hint}')
        if self.teacher == "auto" or (self.teacher and self.model == "auto"):
            raise InputError("Name both the student and the teacher, as in --model cnn --teacher hybrid.")
        if self.lora and not any(map(is_encoder, self.names)):
            raise InputError("--lora tunes an encoder. Name one, as in --model hf:FacebookAI/roberta-base.")
        if (self.epochs or self.learning_rate) and self.is_linear:
            raise InputError(f"--epochs and --learning-rate are for networks, not --model {self.model}.")
        if self.encoder and not {"auto", "hybrid"} & set(self.names):
            raise InputError(f"--encoder is for auto and hybrid. To tune it, pass --model hf:{self.encoder}.")
        for name in ("epochs", "learning_rate", "max_length", "max_size"):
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


def is_chinese(texts: Sequence[str]) -> bool:
    sample = "".join(text[:200] for text in texts[:: 1 + len(texts) // 500])
    return len(_HAN.findall(sample)) > 0.2 * len(sample)


@dataclass
class Architectures:
    """Makes the learners of one run. `texts` are those they may see: training rows and the pool."""

    task: Task
    texts: Sequence[str]
    settings: Settings

    def learner(self, name: str) -> Learner:
        if name in ("linear", "tfidf"):
            plain, ngrams = name == "tfidf", self._ngrams_within(_MODEL_SHARE, MAX_NGRAMS)
            return LinearLearner(
                name, self.task, self._words, self.settings.seed, plain=plain, max_ngrams=ngrams
            )
        if name == "hybrid":
            return self._hybrid()
        return self._student(name) if name in STUDENTS else self._tuned_encoder(name.removeprefix("hf:"))

    def baseline(self) -> Learner:
        ngrams = self._ngrams_within(_BASELINE_SHARE, _BASELINE_NGRAMS)
        return LinearLearner(
            "TF-IDF", self.task, self._words, self.settings.seed, plain=True, max_ngrams=ngrams
        )

    @cached_property
    def _words(self) -> Reader:
        return word_reader(self.texts, max_length=self.settings.max_length)

    def _ngrams_within(self, share: float, most: int) -> int:
        if self.settings.max_size is None:
            return most
        return max(1, min(most, int(share * self.settings.max_size * 1e6 / bytes_per_ngram(self.task))))

    def _hybrid(self) -> Learner:
        from lexsmith.training.frozen import FrozenEncoder

        default = CHINESE_ENCODER if is_chinese(self.texts) else ENGLISH_ENCODER
        name = (self.settings.encoder or default).removeprefix("hf:")
        encoder = FrozenEncoder(name, self.texts, self.settings.max_length)
        return LinearLearner(
            "hybrid", self.task, encoder.reader, self.settings.seed, encoder, base_model=name
        )

    def _student(self, name: str) -> Learner:
        from lexsmith.training.neural import NeuralLearner
        from lexsmith.training.students import SHAPES, Student

        # Tokens seen once become the unknown token, which thereby gets trained.
        reader = word_reader(self.texts, min_count=2, max_length=self.settings.max_length)
        shape, settings = SHAPES[name], self.settings
        return NeuralLearner(
            name,
            self.task,
            reader,
            settings.seed,
            build=lambda: Student(shape, reader.tokenizer.get_vocab_size(), self.task.width),
            learning_rate=settings.learning_rate or (3e-3 if shape.max_over_tokens else 1e-3),
            batch_size=32 if len(self.texts) > 500 else 16,
            epochs=settings.epochs,
        )

    def _tuned_encoder(self, name: str) -> Learner:
        from lexsmith.training.encoders import EncoderClassifier, encoder_config, encoder_reader, load_encoder
        from lexsmith.training.lora import with_lora
        from lexsmith.training.neural import NeuralLearner

        config, settings = encoder_config(name), self.settings

        def build() -> "torch.nn.Module":
            encoder = load_encoder(name, config)
            return EncoderClassifier(with_lora(encoder) if settings.lora else encoder, self.task.width)

        # Narrow encoders need larger steps.
        full_rate = 4e-5 * 768 / max(config.hidden_size, 128)
        learner = NeuralLearner(
            f"hf:{name}" + " with LoRA" * settings.lora,
            self.task,
            encoder_reader(name, config, self.texts, settings.max_length),
            settings.seed,
            build,
            learning_rate=settings.learning_rate or (1.5e-3 if settings.lora else full_rate),
            batch_size=16,
            epochs=settings.epochs,
            base_model=name,
        )
        if settings.model.removeprefix("hf:") == name:
            # An encoder that ONNX cannot express is refused now, rather than after hours of training.
            checked_graph(learner.untrained(), self.texts)
        return learner
