"""What the default model of `train` makes of a task's rows: a label for new ones, and doubts about others."""

import threading
from collections.abc import Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from lexsmith.core.task import Example, Task
from lexsmith.evaluation.label_errors import LabelDoubt, rank_label_errors
from lexsmith.learners.candidates import Candidate
from lexsmith.learners.frozen import FrozenEncoder
from lexsmith.learners.hybrid import HybridLearner, described_rows
from lexsmith.learners.learner import Fitted, Learner, Rows
from lexsmith.learners.linear import LinearLearner
from lexsmith.learners.published import UnavailableEncoderError
from lexsmith.learners.validation import plan_validation
from lexsmith.learners.vocabulary import word_reader
from lexsmith.training.architectures import Architectures
from lexsmith.training.settings import Settings
from lexsmith.workbench.choosing import decided
from lexsmith.workbench.tasks import HEAD

SAMPLE_ROWS = 300
FEW_LABELS = 30

_NAME = "the quick model"
_CHARACTERS_READ = 3000
_SAMPLE_CHARACTERS = 150_000
# Beyond these, a fit with the encoder is too slow to repeat as labels come in.
_MOST_ROWS_ENCODED, _MOST_CHARACTERS_ENCODED = 2000, 1_000_000
_TEXTS_BETWEEN_STOPS = 50


@dataclass(frozen=True)
class Suggester:
    model: Fitted
    always_a_label: bool

    def suggest(self, texts: Sequence[str]) -> list[list[str]]:
        (head,), scores = self.model.task.heads, self.model.scores([t[:_CHARACTERS_READ] for t in texts])
        chosen = decided(scores, head.multi_label) | (decided(scores, False) & self.always_a_label)
        return [list(compress(head.labels, own)) for own in chosen]


class Adviser:
    """It keeps the encoder's vector of each text that it has read. `sample` is a random one of the rows."""

    def __init__(self, sample: Sequence[str]) -> None:
        texts = [text[:_CHARACTERS_READ] for text in sample[:SAMPLE_ROWS]]
        self._sample = texts[: np.searchsorted(np.cumsum(list(map(len, texts))), _SAMPLE_CHARACTERS)]
        self._words = word_reader(self._sample)
        self._encoder: FrozenEncoder | None = None
        self._reading = threading.Lock()
        self.lacks_encoder = False
        self.is_stopped = False

    def suggester(self, task: Task, labelled: Sequence[Example], encoded: bool = True) -> Suggester | None:
        """None until names, descriptions or rows tell two labels apart."""
        rows = Rows.of(labelled := _openings(labelled), task)
        known = rows + described_rows(task)
        if len(np.unique(known.targets, axis=0)) < 2:
            return None
        learner = self.learner(task, labelled if encoded else None)
        if isinstance(learner, LinearLearner):
            rows = known
        elif len(labelled) < FEW_LABELS:
            rows += Rows.of([Example(text) for text in self._sample if text not in rows.texts], task)
        return Suggester(learner.fit(rows, None), all(each.labels[HEAD] for each in labelled))

    def doubts(self, task: Task, labelled: Sequence[Example]) -> list[LabelDoubt] | None:
        """The likely errors, each judged by a fit that lacks its row. None if labels are too few."""
        if len(labelled) < FEW_LABELS or len({each.labels[HEAD] for each in labelled}) < 2:
            return None
        labelled = _openings(labelled)
        validation = plan_validation(labelled, [], task, seed=0, can_refit=True, every_fold=True)
        judge = Candidate(_NAME, self.learner(task, labelled), validation)
        return [each for each in rank_label_errors(validation.examples, judge.held_out) if each.likely]

    def learner(self, task: Task, labelled: Sequence[Example] | None) -> Learner:
        """The hybrid, once the encoder has read `labelled`. Where it cannot, the linear fit."""
        linear, texts = (
            LinearLearner(_NAME, task, self._words, seed=0),
            [each.text for each in labelled or ()],
        )
        is_small = len(texts) <= _MOST_ROWS_ENCODED and sum(map(len, texts)) <= _MOST_CHARACTERS_ENCODED
        if labelled is None or not is_small or not (encoder := self._having_read(task, texts)):
            return linear
        # This model is never saved, so it may learn people's names.
        as_written = {text: text for text in (*texts, *self._sample)}
        return HybridLearner(_NAME, replace(linear, reader=encoder.reader), encoder, as_written)

    def _having_read(self, task: Task, texts: Sequence[str]) -> FrozenEncoder | None:
        with self._reading:
            if not (self._encoder or self.lacks_encoder):
                try:
                    usual = Architectures(task, self._sample, Settings()).hybrid("hybrid", self._sample)
                    self._encoder = usual.encoder
                except UnavailableEncoderError:
                    self.lacks_encoder = True
            if encoder := self._encoder:
                texts = [*self._sample, *texts]
                for start in range(0, len(texts), _TEXTS_BETWEEN_STOPS):
                    if self.is_stopped:
                        raise CancelledError
                    encoder.read(encoder.reader.windows(texts[start:][:_TEXTS_BETWEEN_STOPS]))
            return encoder


def _openings(examples: Sequence[Example]) -> list[Example]:
    """Without their documents too, since a row's neighbours show how such text is labelled."""
    return [Example(each.text[:_CHARACTERS_READ], each.labels, row=each.row) for each in examples]
