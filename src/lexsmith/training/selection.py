"""Which candidates a run tries, and which it keeps."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, cast

import numpy as np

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

# On one core, the small encoder reads a megabyte in about 20 seconds, and the deep one in 150.
_LABELLED_BYTES = {"normal": 2_000_000, "thorough": 12_000_000}
_UNLABELLED_BYTES = 400_000
_UNLABELLED_TEXTS, _UNLABELLED_CHARACTERS = 2000, 20_000
_DEEP_BYTES = 2_000_000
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
        """Each larger model is nearly always better, which few rows can seldom show. It must be disproved."""
        settings = self.architectures.settings
        linear = max(map(self._supervised, ("linear", "tfidf")), key=lambda candidate: candidate.merit)
        best, teacher = linear, None
        for kind in self._hybrids_in_time() if self.pool or linear.macro_f1[0] < 1 else ():
            own, rival = self._with_encoder(kind, 2 * linear.size_bytes)
            teacher = own or teacher
            if own and rival and not beyond_noise(best.expected_f1 - rival.expected_f1, self._doubt(own)):
                best = rival
        if teacher is None:
            best = self._self_trained(linear)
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
        for kind in [*self._hybrids_in_time()[::-1], "small-hybrid"]:
            if self._fits((learner := self._hybrid_learner(kind)).encoder.weight_bytes):
                break
        return self._hybrid(learner)

    def _hybrids_in_time(self) -> list[str]:
        effort, size = self.architectures.settings.effort, self._labelled_bytes()
        if size > _LABELLED_BYTES[effort]:
            remedy = "--effort thorough" if size <= _LABELLED_BYTES["thorough"] else "--model hybrid"
            self._note(f"With this much text, the encoder was not tried. To try it, pass {remedy}.")
            return []
        has_time = effort == "thorough" and size <= _DEEP_BYTES
        return ["hybrid", *["deep-hybrid"] * (has_time and self.architectures.has_deeper_encoder)]

    def _with_encoder(self, kind: str, beside: int) -> tuple[Candidate | None, Candidate | None]:
        """That hybrid, and what can be saved of it: itself, or else a smaller model."""
        try:
            learner = self._hybrid_learner(kind)
        except UnavailableEncoderError as error:
            if self.architectures.settings.encoder:
                raise
            self._note(f"{error} Without the encoder, the model is likely to be less accurate.")
            return None, None
        if not self._fits(learner.encoder.weight_bytes + beside):
            if kind == "hybrid" and self.pool:
                teacher = self._hybrid(learner)
                self.pool = _first(self.pool, _TAUGHT_BYTES) or self.read_pool
                return teacher, self._distilled("linear", teacher)
            return self._with_encoder("small-hybrid", beside) if kind == "hybrid" else (None, None)
        hybrid = self._hybrid(learner)
        return hybrid, hybrid if self._fits(hybrid.size_bytes + beside // 2) else None

    def _fits(self, size: float) -> bool:
        return size + _OTHER_BYTES <= (self.architectures.settings.max_size or math.inf) * 1e6

    def _doubt(self, hybrid: Candidate) -> float:
        """In standard errors. On long texts, which it sees in parts and `linear` whole, it is in doubt."""
        texts = [example.text for example in self.validation.examples]
        reader = hybrid.fitted(self.validation.splits[0]).reader
        if len(reader.windows(texts).lengths) >= 2 * len(texts):
            return -2
        return 2 if len(texts) < _FEW_ROWS else 0

    def _with_pool(self, name: str) -> Candidate:
        if name in HYBRIDS:
            return self._hybrid(self._hybrid_learner(name))
        return self._self_trained(self._supervised(name))

    def _hybrid_learner(self, name: str) -> HybridLearner:
        spare = [example.text for example in self.read_pool]
        return self.architectures.hybrid(name, [*self.validation.final.train.texts, *spare])

    def _hybrid(self, learner: HybridLearner) -> Candidate:
        """It labels the pool by itself."""
        pool = self.read_pool * bool(learner.rounds)
        if 0 < len(pool) < len(self.pool):
            self.notes.append(f"{learner.name} learnt from a random {len(pool):,} of the unlabelled texts.")

        def unlabelled(split: Split) -> Rows:
            own = apart_from(split.held_out_examples, pool)
            return Rows.of([Example(e.text, origin="pseudo-labelled") for e in own], self.validation.task)

        return self._tried(Candidate(learner.name, learner, self.validation, unlabelled if pool else None))

    @cached_property
    def read_pool(self) -> list[Example]:
        """As much of the pool as an encoder has time for."""
        openings = [replace(e, text=e.text[:_UNLABELLED_CHARACTERS]) for e in self.pool[:_UNLABELLED_TEXTS]]
        return _first(openings, _UNLABELLED_BYTES)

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


def _first(examples: Sequence[Example], most_bytes: int) -> list[Example]:
    totals = np.cumsum([_size(example.text) for example in examples])
    return list(examples[: int((totals <= most_bytes).sum())])


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
