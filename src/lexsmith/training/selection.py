"""Which candidates a run tries, and which it keeps."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import TYPE_CHECKING, cast

from lexsmith.core.errors import InputError
from lexsmith.core.progress import log
from lexsmith.core.task import Example, texts_of
from lexsmith.learners.learner import Learner, Rows
from lexsmith.learners.processes import on_main
from lexsmith.tables.languages import is_chinese
from lexsmith.training.architectures import Architectures
from lexsmith.training.augmented import with_variants
from lexsmith.training.candidates import Candidate, beyond_noise, smallest_within_noise
from lexsmith.training.settings import HYBRIDS
from lexsmith.training.teaching import distil, self_train, soft_labelled
from lexsmith.training.validation import Split, Validation

if TYPE_CHECKING:
    from lexsmith.learners.neural import NeuralLearner

# What `auto` lets the encoder read: for each of the two, about four minutes on two cores.
_LABELLED_BYTES = 2_000_000
_UNLABELLED_BYTES = 2_000_000
_GPU_FACTOR = 30
_FEW_ROWS = 500
_FEW_BYTES = 200_000
_VARIANTS = 4
# The default encoders, with their tokenizer and the reports.
_SMALL_HYBRID_BYTES, _HYBRID_BYTES = 9.4e6, 134e6


@dataclass
class Selection:
    architectures: Architectures
    validation: Validation
    train: Sequence[Example]
    pool: Sequence[Example]
    tried: list[Candidate] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def choose(self) -> Candidate:
        settings = self.architectures.settings
        if settings.model == "auto":
            return self._automatic()
        if settings.augment:
            self.validation = self._augmented(self._supervised("linear"), settings.augment)
        if settings.teacher is None:
            return self._self_trained(self._supervised(settings.model))
        if not self.pool:
            raise InputError(
                "--teacher needs text to teach on that is not labelled already. Pass --unlabeled."
            )
        return self._distilled(settings.model, self._self_trained(self._supervised(settings.teacher)))

    def _automatic(self) -> Candidate:
        settings = self.architectures.settings
        max_bytes = (settings.max_size or float("inf")) * 1e6
        linear = max(map(self._supervised, ("linear", "tfidf")), key=lambda candidate: candidate.merit)
        finalists, teacher = [linear], linear
        has_room = linear.macro_f1[0] < 1
        if has_room and self._only_small_hybrid_fits(linear, max_bytes) and self._fit_within_budget():
            teacher = self._supervised("small-hybrid")
            # It is nearly always the better of the two, which so few rows can seldom show.
            if not beyond_noise(linear.expected_f1 - teacher.expected_f1):
                finalists = [teacher]
        elif (self.pool or has_room) and self._fit_within_budget():
            teacher = self._self_trained(self._best_hybrid())
            finalists += [teacher, self._distilled("linear", teacher)] if self.pool else [teacher]
        else:
            finalists.append(self._self_trained(linear))
        # Unlabelled text teaches more than variants do, and --encoder may mean being offline.
        worth_trying = has_room and not self.pool and len(self.train) <= _FEW_ROWS and not settings.encoder
        if settings.augment or worth_trying:
            augmented = self._with_augmentation(teacher)
            if augmented and beyond_noise(augmented.expected_f1 - linear.expected_f1):
                finalists.append(augmented)
        if settings.search:
            finalists.append(self._distilled("cnn", teacher) if self.pool else self._supervised("cnn"))
        return smallest_within_noise(
            [each for each in finalists if each.size_bytes <= max_bytes or each is linear]
        )

    def _only_small_hybrid_fits(self, linear: Candidate, max_bytes: float) -> bool:
        """With unlabelled text, a linear student of the large encoder is smaller and better."""
        # Its own n-grams, the baseline's and the baseline's tokenizer each take about what `linear` does.
        fits = _SMALL_HYBRID_BYTES + 3 * linear.size_bytes <= max_bytes < _HYBRID_BYTES
        is_usual = not (self.architectures.settings.encoder or is_chinese(self.architectures.texts))
        return fits and is_usual and not self.pool

    def _best_hybrid(self) -> Candidate:
        """Many classes are often subjects, which the whole encoder tells apart best when rows are few."""
        may_be_subjects = any(len(head.labels) > 2 for head in self.validation.task.heads)
        names = HYBRIDS[:2] if may_be_subjects and self._labelled_bytes() <= _FEW_BYTES else HYBRIDS[:1]
        return max(map(self._supervised, names), key=lambda candidate: candidate.merit)

    def _labelled_bytes(self) -> int:
        texts = chain(self.validation.final.train.texts, texts_of(self.validation.examples))
        return sum({hash(text): _size(text) for text in texts}.values())

    def _with_augmentation(self, judge: Candidate) -> Candidate | None:
        asked_for = self.architectures.settings.augment
        try:
            plan = self._augmented(judge, asked_for or ["masked"])
        except InputError as error:
            if asked_for:
                raise
            self._note(f"Augmentation was not tried. {error}")
            return None
        return self._tried(Candidate("linear", self.architectures.learner("linear"), plan))

    def _augmented(self, judge: Candidate, methods: Sequence[str]) -> Validation:
        from lexsmith.augmenting.making import make_examples
        from lexsmith.augmenting.options import Options
        from lexsmith.augmenting.terms import read_terms

        settings = self.architectures.settings
        options = Options(
            variants=_VARIANTS,
            protect=read_terms(settings.protect, None),
            generator=settings.generator,
            base_url=settings.base_url,
        )
        labelled = [example for example in self.train if example.origin == "labelled"]
        variants, _ = on_main(
            lambda: make_examples(labelled, self.validation.task, methods, options, settings.seed)
        )
        # The words that variants bring must be in the vocabulary of the models that follow.
        texts = [*self.architectures.texts, *(variant.text for variant in variants)]
        self.architectures = replace(self.architectures, texts=texts)
        return with_variants(judge, variants)

    def _fit_within_budget(self) -> bool:
        """Whether the encoder can read the labelled rows in reasonable time. The pool is cut to fit."""
        from lexsmith.learners.loop import best_device

        factor = 1 if best_device().type == "cpu" else _GPU_FACTOR
        if self._labelled_bytes() > factor * _LABELLED_BYTES:
            self._note("With this much text, the encoder was not tried. To try it, pass --model hybrid.")
            return False
        share = factor * _UNLABELLED_BYTES / max(1, sum(_size(example.text) for example in self.pool))
        if share < 1:
            self.pool = self.pool[: int(share * len(self.pool))]
            self._note(
                f"The encoder read a random {len(self.pool):,} of the unlabelled texts. "
                "To use all, pass --model linear --teacher hybrid."
            )
        return True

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
        learner, settings = self.architectures.learner(name), self.architectures.settings
        if not (settings.search and learner.needs_dev) or name == settings.teacher:
            return learner
        from lexsmith.training.searching import search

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
        log.info("%s", note)
        self.notes.append(note)


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
