"""Which candidates a run tries, and which it keeps."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, cast

from lexsmith.core.errors import InputError
from lexsmith.core.predictions import Floats
from lexsmith.core.progress import log
from lexsmith.core.task import Example
from lexsmith.learners.candidates import Candidate
from lexsmith.learners.learner import Learner, Rows
from lexsmith.learners.processes import on_main
from lexsmith.learners.validation import Split, Validation
from lexsmith.tables.languages import is_chinese
from lexsmith.training.architectures import Architectures
from lexsmith.training.settings import HYBRIDS
from lexsmith.training.teaching import distil, self_train, soft_labelled, with_variants

if TYPE_CHECKING:
    from lexsmith.learners.neural import NeuralLearner

# What `auto` lets the encoder read: for each of the two, about four minutes on two cores.
_LABELLED_BYTES = 2_000_000
_UNLABELLED_BYTES = 2_000_000
_GPU_FACTOR = 30
_MUCH_SMALLER = 10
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

    def fit_finalists(self) -> list[Candidate]:
        """The candidates to choose among. Their teachers and earlier rounds are in `tried`."""
        settings = self.architectures.settings
        if settings.model == "auto":
            return self._automatic()
        if settings.augment:
            self.validation = self._augmented(self._supervised("linear"))
        if settings.teacher is None:
            return [self._self_trained(self._supervised(settings.model))]
        if not self.pool:
            raise InputError(
                "--teacher needs text to teach on that is not labelled already. Pass --unlabeled."
            )
        return [self._distilled(settings.model, self._self_trained(self._supervised(settings.teacher)))]

    def _automatic(self) -> list[Candidate]:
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
        if settings.augment:
            plan = self._augmented(teacher)
            augmented = self._tried(Candidate("linear", self.architectures.learner("linear"), plan))
            if beyond_noise(augmented.expected_f1 - linear.expected_f1):
                finalists.append(augmented)
        if settings.search:
            finalists.append(self._distilled("cnn", teacher) if self.pool else self._supervised("cnn"))
        return [each for each in finalists if each.size_bytes <= max_bytes or each is linear]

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
        log.info("%s", note)
        self.notes.append(note)


def smallest_within_noise(candidates: Sequence[Candidate]) -> Candidate:
    """The best of the small models, unless the best of all beats it by more than chance would.

    On new text a student nearly matches its teacher, and beats the models that had no teacher. So it is
    preferred to those unless it has clearly drifted, and gives way only to clearly better decisions.
    """
    least = min(candidate.size_bytes for candidate in candidates)
    small = [c for c in candidates if c.size_bytes <= max(least * _MUCH_SMALLER, 10**7)]
    students = [candidate for candidate in small if candidate.pseudo_labelled]
    best, best_small, student = (
        max(g, key=lambda c: c.merit) for g in (candidates, small, students or small)
    )
    if not students or beyond_noise(best_small.expected_f1 - student.expected_f1):
        return best if beyond_noise(best.expected_f1 - best_small.expected_f1, 0.5) else best_small
    return best if beyond_noise(best.macro_f1 - student.macro_f1) else student


def beyond_noise(lead: Floats, standard_errors: float = 2) -> bool:
    return bool(lead[0] > standard_errors * lead[1:].std())


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
