"""From the names that `--model` and `--teacher` take to learners."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from lexsmith.core.task import Task
from lexsmith.learners.frozen import FrozenEncoder
from lexsmith.learners.hybrid import HybridLearner, described_rows
from lexsmith.learners.learner import Learner
from lexsmith.learners.linear import MAX_NGRAMS, LinearLearner, bytes_per_ngram
from lexsmith.learners.vocabulary import Learnable, sample, student_reader, word_reader
from lexsmith.runtime.names import Names
from lexsmith.runtime.network import base_weights
from lexsmith.runtime.tokens import Reader
from lexsmith.tables.languages import is_chinese, is_mostly_foreign
from lexsmith.training.settings import STUDENTS, Settings

if TYPE_CHECKING:
    import torch

SMALL_ENCODER = "Xenova/all-MiniLM-L6-v2"
ENGLISH_ENCODER = "sentence-transformers/all-mpnet-base-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CHINESE_ENCODER = "google-bert/bert-base-chinese"

_BASELINE_NGRAMS = 30_000
_KNOWN_TO_EXPORT = ("bert", "distilbert", "mpnet", "roberta", "xlm-roberta")
_ROWS_WORTH_RESUMING = 5000
# Shares of --max-size; the tokenizers and reports take the rest.
_MODEL_SHARE, _BASELINE_SHARE = 0.7, 0.12
_HYBRID_NGRAM_BYTES = 2_000_000


def _located(encoder: str) -> str:
    """A folder is recorded in full, since an adapter must find it again from anywhere."""
    name = encoder.removeprefix("hf:")
    return str(Path(name).resolve()) if Path(name).is_dir() else name


@dataclass
class Architectures:
    """Makes the learners of one run. `texts` are those they may see: training rows and the pool."""

    task: Task
    texts: Sequence[str]
    settings: Settings
    checkpoints: Path | None = None

    def learner(self, name: str) -> Learner:
        is_saved = name == self.settings.model
        if name in ("linear", "tfidf"):
            return self._linear(name, name == "tfidf", self._ngrams_within(_MODEL_SHARE, MAX_NGRAMS))
        if name == "hf:auto":
            name = self._encoder_by_language or ENGLISH_ENCODER
        return self._student(name) if name in STUDENTS else self._tuned_encoder(_located(name), is_saved)

    def baseline(self) -> Learner:
        return self._linear("TF-IDF", True, self._ngrams_within(_BASELINE_SHARE, _BASELINE_NGRAMS))

    def hybrid(self, kind: str, read: Sequence[str]) -> HybridLearner:
        """`read` are the texts that it will be fitted to."""
        settings, described = self.settings, described_rows(self.task).texts
        usual = self._encoder_by_language or (ENGLISH_ENCODER if kind == "deep-hybrid" else SMALL_ENCODER)
        name, is_small = _located(settings.encoder or usual), kind == "small-hybrid"
        half = is_small or (kind == "hybrid" and name == CHINESE_ENCODER)
        names = Names([*read, *described])
        nameless = dict(zip(read, names.without_people(), strict=False)) | {text: text for text in described}
        texts = [nameless[text] for text in read]
        encoder = FrozenEncoder(name, texts, described, settings.max_length, self._script, half, is_small)
        learnable = Learnable.of(names, encoder.reader)
        most = self._ngrams_within(_BASELINE_SHARE / 4, _HYBRID_NGRAM_BYTES // bytes_per_ngram(self.task))
        ngrams = LinearLearner(kind, self.task, encoder.reader, settings.seed, False, most, learnable)
        return HybridLearner(kind, ngrams, encoder, nameless, settings.rounds, name)

    @property
    def has_deeper_encoder(self) -> bool:
        return not self.settings.encoder and self._encoder_by_language in (None, CHINESE_ENCODER)

    @cached_property
    def _encoder_by_language(self) -> str | None:
        if is_chinese(self.texts):
            return CHINESE_ENCODER
        return MULTILINGUAL_ENCODER if is_mostly_foreign(self.texts) else None

    @cached_property
    def _script(self) -> str | None:
        """Chinese goes to one script, so that a model trained on either reads both."""
        if self.settings.script is None:
            return "simplified" if is_chinese(self.texts) else None
        return None if self.settings.script == "keep" else self.settings.script

    @cached_property
    def _words(self) -> Reader:
        return word_reader(self.texts, self.settings.max_length, self._script)

    @cached_property
    def names(self) -> Names:
        return Names(sample(self.texts))

    @cached_property
    def _learnable(self) -> Learnable:
        return Learnable.of(self.names, self._words)

    def _linear(self, name: str, plain: bool, ngrams: int) -> Learner:
        seed = self.settings.seed
        return LinearLearner(name, self.task, self._words, seed, plain, ngrams, self._learnable)

    def _ngrams_within(self, share: float, most: int) -> int:
        if self.settings.max_size is None:
            return most
        return max(1, min(most, int(share * self.settings.max_size * 1e6 / bytes_per_ngram(self.task))))

    def _student(self, name: str) -> Learner:
        from lexsmith.learners.neural import NeuralLearner
        from lexsmith.learners.students import SHAPES, StudentBuilder

        reader = student_reader(self._words, self.names)
        shape, settings = SHAPES[name], self.settings
        return NeuralLearner(
            name,
            self.task,
            reader,
            settings.seed,
            build=StudentBuilder(shape, reader.tokenizer.get_vocab_size(), self.task.width),
            learning_rate=settings.learning_rate or (3e-3 if shape.max_over_tokens else 1e-3),
            batch_size=32 if len(self.texts) > 500 else 16,
            epochs=settings.epochs,
            checkpoints=self.checkpoints if len(self.texts) > _ROWS_WORTH_RESUMING else None,
        )

    def _tuned_encoder(self, name: str, is_saved: bool) -> Learner:
        from lexsmith.learners.encoders import EncoderClassifier, encoder_config, encoder_reader, load_encoder
        from lexsmith.learners.lora import with_lora
        from lexsmith.learners.neural import NeuralLearner

        config, settings = encoder_config(name), self.settings

        def build() -> "torch.nn.Module":
            encoder = load_encoder(name, config)
            return EncoderClassifier(
                with_lora(encoder, dropout=0.0) if settings.lora else encoder, self.task.width
            )

        # Narrow encoders need larger steps.
        full_rate = 4e-5 * 768 / max(config.hidden_size, 128)
        learner = NeuralLearner(
            f"hf:{name}" + " with LoRA" * settings.lora,
            self.task,
            encoder_reader(name, config, self.texts, settings.max_length, self._script),
            settings.seed,
            build,
            learning_rate=settings.learning_rate or (1.5e-3 if settings.lora else full_rate),
            batch_size=16,
            epochs=settings.epochs,
            base_model=name,
            checkpoints=self.checkpoints,
        )
        # An encoder that cannot be saved is refused now, rather than after hours of training.
        base = base_weights(name) if is_saved and settings.adapter_only else None
        if is_saved and config.model_type not in _KNOWN_TO_EXPORT:
            learner.untrained().checked_graph(self.texts, base)
        return learner
