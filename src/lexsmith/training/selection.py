"""Which candidates a run tries, and which it keeps."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, takewhile
from typing import TYPE_CHECKING, cast

from lexsmith.core.errors import InputError
from lexsmith.core.predictions import Floats
from lexsmith.core.progress import log
from lexsmith.core.task import Example
from lexsmith.learners.candidates import Candidate
from lexsmith.learners.hybrid import HybridLearner
from lexsmith.learners.learner import Learner, Rows
from lexsmith.learners.processes import on_main
from lexsmith.learners.published import UnavailableEncoderError
from lexsmith.learners.validation import Split, Validation, apart_from
from lexsmith.training.architectures import Architectures
from lexsmith.training.settings import HYBRIDS
from lexsmith.training.teaching import distil, self_train, soft_labelled, with_variants

if TYPE_CHECKING:
    from lexsmith.learners.neural import NeuralLearner

# What `auto` lets the encoder read. Each megabyte takes about twenty seconds on one core.
_LABELLED_BYTES = 2_000_000
_UNLABELLED_BYTES, _UNLABELLED_TEXTS = 400_000, 2000
_TAUGHT_BYTES = 2_000_000
_FEW_ROWS = 1000
_VARIANTS = 4
# The reports, and the baseline's tokenizer and manifest.
_OTHER_BYTES = 250_000


@dataclass
class Selection:
    architectures: Architectures
    validation: Validation
    train: Sequence[Example]
    pool: Sequence[Example]
    tried: list[Candidate] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def choose(self) -> Candidate:
        """The model to save. Its rivals, teachers and earlier rounds are in `tried`."""
        settings = self.architectures.settings
        if settings.model == "auto":
            return self._automatic() if self.train else self._from_descriptions()
        if settings.augment:
            self.validation = self._augmented(self._supervised("linear"))
        if settings.teacher is None:
            return self._with_pool(settings.model)
        if not self.pool:
            raise InputError(
                "--teacher needs text to teach on that is not labelled already. Pass --unlabeled."
            )
        return self._distilled(settings.model, self._with_pool(settings.teacher))

    def _automatic(self) -> Candidate:
        """The hybrid is nearly always the better, which few rows can seldom show. So it must be disproved."""
        settings = self.architectures.settings
        linear = max(map(self._supervised, ("linear", "tfidf")), key=lambda candidate: candidate.merit)
        has_room = self.pool or linear.macro_f1[0] < 1
        teacher, rival = self._with_encoder(2 * linear.size_bytes) if has_room else (None, None)
        if rival is None:
            best = self._self_trained(linear)
        else:
            doubt = 2 if len(self.validation.examples) < _FEW_ROWS and self._reads_whole(rival) else 0
            best = linear if beyond_noise(linear.expected_f1 - rival.expected_f1, doubt) else rival
        others = []
        if settings.augment:
            plan = self._augmented(teacher or linear)
            others.append(self._tried(Candidate("linear", self.architectures.learner("linear"), plan)))
        if settings.search:
            others.append(self._distilled("cnn", teacher or best) if self.pool else self._supervised("cnn"))
        for other in others:
            if beyond_noise(other.expected_f1 - best.expected_f1) and self._fits(other.size_bytes):
                best = other
        return best

    def _from_descriptions(self) -> Candidate:
        learner = self._hybrid_learner("hybrid")
        fits = self._fits(learner.encoder.weight_bytes)
        return self._hybrid(learner if fits else self._hybrid_learner("small-hybrid"))

    def _with_encoder(self, beside: int) -> tuple[Candidate | None, Candidate | None]:
        """The hybrid, and the best model that owes something to an encoder and is small enough to save."""
        if self._labelled_bytes() > _LABELLED_BYTES:
            self._note("With this much text, the encoder was not tried. To try it, pass --model hybrid.")
            return None, None
        try:
            learner = self._hybrid_learner("hybrid")
        except UnavailableEncoderError as error:
            if self.architectures.settings.encoder:
                raise
            self._note(f"{error} Without the encoder, the model is likely to be less accurate.")
            return None, None
        if not self._fits(learner.encoder.weight_bytes + beside):
            if self.pool:
                teacher = self._hybrid(learner)
                self.pool = self._first_of_pool(_TAUGHT_BYTES)
                return teacher, self._distilled("linear", teacher)
            learner = self._hybrid_learner("small-hybrid")
            if not self._fits(learner.encoder.weight_bytes + beside):
                return None, None
        hybrid = self._hybrid(learner)
        if len(self._read_pool) < len(self.pool) and learner.rounds:
            self._note(f"The encoder read a random {len(self._read_pool):,} of the unlabelled texts.")
        return hybrid, hybrid if self._fits(hybrid.size_bytes + beside // 2) else None

    def _fits(self, size: float) -> bool:
        return size + _OTHER_BYTES <= (self.architectures.settings.max_size or math.inf) * 1e6

    def _reads_whole(self, candidate: Candidate) -> bool:
        """An encoder sees a long text window by window, where the linear model sees all of it."""
        texts = [example.text for example in self.validation.examples]
        windows = candidate.fitted(self.validation.splits[0]).reader.windows(texts)
        return len(windows.lengths) < 2 * len(texts)

    def _with_pool(self, name: str) -> Candidate:
        if name in HYBRIDS:
            return self._hybrid(self._hybrid_learner(name))
        return self._self_trained(self._supervised(name))

    def _hybrid_learner(self, name: str) -> HybridLearner:
        spare = [example.text for example in self._read_pool]
        return self.architectures.hybrid(name, [*self.validation.final.train.texts, *spare])

    def _hybrid(self, learner: HybridLearner) -> Candidate:
        """It labels the pool by itself."""
        pool = self._read_pool * bool(learner.rounds)

        def unlabelled(split: Split) -> Rows:
            own = apart_from(split.held_out_examples, pool)
            return Rows.of([Example(e.text, origin="pseudo-labelled") for e in own], self.validation.task)

        return self._tried(Candidate(learner.name, learner, self.validation, unlabelled if pool else None))

    @cached_property
    def _read_pool(self) -> list[Example]:
        return self._first_of_pool(_UNLABELLED_BYTES)[:_UNLABELLED_TEXTS]

    def _first_of_pool(self, most_bytes: int) -> list[Example]:
        totals = accumulate(_size(example.text) for example in self.pool)
        return list(self.pool[: sum(1 for _ in takewhile(lambda total: total <= most_bytes, totals))])

    def _labelled_bytes(self) -> int:
        texts = {*self.validation.final.train.texts, *(example.text for example in self.validation.examples)}
        return sum(map(_size, texts))

    def _augmented(self, judge: Candidate) -> Validation:
        from lexsmith.augmenting.making import make_examples
        from lexsmith.augmenting.options import Options

        settings = self.architectures.settings
        options = Options(
            variants=_VARIANTS,
            protect=settings.protect,
            generator=settings.generator,
            base_url=settings.base_url,
        )
        labelled = [example for example in self.train if example.origin == "labelled"]
        variants, _ = on_main(
            lambda: make_examples(labelled, self.validation.task, settings.augment, options, settings.seed)
        )
        # The models that follow must be able to learn the words that variants bring.
        texts = [*self.architectures.texts, *(variant.text for variant in variants)]
        self.architectures = replace(self.architectures, texts=texts)
        return with_variants(judge, variants)

    def _supervised(self, name: str) -> Candidate:
        learner = self._learner(name, lambda split: split.train)
        return self._tried(Candidate(learner.name, learner, self.validation))

    def _self_trained(self, first: Candidate) -> Candidate:
        rounds = self_train(first, self.pool, self.architectures.settings.rounds if self.pool else 0)
        self.tried += rounds[1:]
        return max(rounds, key=lambda candidate: candidate.merit)

    def _distilled(self, name: str, teacher: Candidate) -> Candidate:
        student = self._learner(name, lambda split: split.train + soft_labelled(teacher, split, self.pool))
        return self._tried(distil(teacher, student, self.pool))

    def _learner(self, name: str, rows_of: Callable[[Split], Rows]) -> Learner:
        """Tuned on the first split if a search is asked for. A teacher is not."""
        settings = self.architectures.settings
        learner = self._hybrid_learner(name) if name in HYBRIDS else self.architectures.learner(name)
        if not (settings.search and learner.needs_dev) or name == settings.teacher:
            return learner
        from lexsmith.learners.searching import search

        split = self.validation.splits[0]
        tuned, note = search(
            cast("NeuralLearner", learner), rows_of(split), split.held_out, settings.search_minutes
        )
        self._note(note)
        return tuned

    def _tried(self, candidate: Candidate) -> Candidate:
        self.tried.append(candidate)
        return candidate

    def _note(self, note: str) -> None:
        log.warning("%s", note)
        self.notes.append(note)


def beyond_noise(lead: Floats, standard_errors: float = 2) -> bool:
    return bool(lead[0] > standard_errors * lead[1:].std())


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
