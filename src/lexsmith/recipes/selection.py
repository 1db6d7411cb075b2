"""Which candidates a run tries, and which it keeps."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from lexsmith.core.errors import InputError
from lexsmith.core.progress import log
from lexsmith.core.task import Example
from lexsmith.recipes.architectures import Architectures
from lexsmith.recipes.candidates import Candidate, smallest_within_noise
from lexsmith.recipes.teaching import distil, self_train
from lexsmith.recipes.validation import Validation

# What `auto` lets the encoder read: for each of the two, about four minutes on two cores.
_LABELLED_BYTES = 2_000_000
_UNLABELLED_BYTES = 2_000_000
_GPU_FACTOR = 30
_SMALLEST_HYBRID_MB = 20


@dataclass
class Selection:
    architectures: Architectures
    validation: Validation
    pool: Sequence[Example]
    tried: list[Candidate] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def choose(self) -> Candidate:
        settings = self.architectures.settings
        if settings.model == "auto":
            return self._automatic()
        if settings.teacher is None:
            return self._self_trained(self._supervised(settings.model))
        if not self.pool:
            raise InputError(
                "--teacher needs text to teach on that is not labelled already. Pass --unlabeled."
            )
        return self._distilled(settings.model, self._self_trained(self._supervised(settings.teacher)))

    def _automatic(self) -> Candidate:
        linear = max(map(self._supervised, ("linear", "tfidf")), key=lambda candidate: candidate.merit)
        max_bytes = (self.architectures.settings.max_size or float("inf")) * 1e6
        cannot_be_beaten = linear.macro_f1[0] == 1 or max_bytes < _SMALLEST_HYBRID_MB * 1e6
        if cannot_be_beaten and not self.pool:
            return linear
        if not self._fit_within_budget():
            return self._self_trained(linear)
        hybrid = self._self_trained(self._supervised("hybrid"))
        finalists = [linear, hybrid] if hybrid.size_bytes <= max_bytes else [linear]
        if self.pool:
            finalists.append(self._distilled("linear", hybrid))
        return smallest_within_noise(finalists)

    def _fit_within_budget(self) -> bool:
        """Whether the encoder can read the labelled rows in reasonable time. The pool is cut to fit."""
        from lexsmith.training.loop import best_device

        factor = 1 if best_device().type == "cpu" else _GPU_FACTOR
        texts = {*self.validation.final.train.texts, *(example.text for example in self.validation.examples)}
        if sum(map(_size, texts)) > factor * _LABELLED_BYTES:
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
        learner = self.architectures.learner(name)
        self.tried.append(Candidate(learner.name, learner, self.validation))
        return self.tried[-1]

    def _self_trained(self, first: Candidate) -> Candidate:
        rounds = self_train(first, self.pool, self.architectures.settings.rounds if self.pool else 0)
        self.tried += rounds[1:]
        return max(rounds, key=lambda candidate: candidate.merit)

    def _distilled(self, name: str, teacher: Candidate) -> Candidate:
        self.tried.append(distil(teacher, self.architectures.learner(name), self.pool))
        return self.tried[-1]

    def _note(self, note: str) -> None:
        log.info("%s", note)
        self.notes.append(note)


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
