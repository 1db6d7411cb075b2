"""A way to make a model, with what validation says of it."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import numpy as np

from lexsmith.core.predictions import Flags, Floats, HeadPredictions, Predictions
from lexsmith.core.progress import log, track
from lexsmith.core.task import Head
from lexsmith.evaluation.bootstrap import Bootstrap
from lexsmith.evaluation.calibration import fit_agreement, fit_rule
from lexsmith.learners.learner import Fitted, Learner, Rows
from lexsmith.learners.validation import FOLDS, Split, Validation
from lexsmith.runtime.decisions import Rule
from lexsmith.tables.splits import fold_examples, units


class Candidate:
    """Each split has its own fit and its own teacher, so no model trains on a label that judges it."""

    def __init__(
        self,
        name: str,
        learner: Learner,
        validation: Validation,
        pseudo_labelled: Callable[[Split], Rows] | None = None,
    ) -> None:
        name += ", augmented" * (validation.augmented and pseudo_labelled is None)
        self.name, self.learner, self.validation = name, learner, validation
        self.pseudo_labelled = pseudo_labelled
        # A network cannot be fitted again on all rows, as it needs some to stop on.
        self.final = validation.splits[0] if learner.needs_dev else validation.final
        self.origins: Counter[str] = Counter()
        """Of the rows that the final fit learnt from."""
        self._fits: dict[Split, Fitted] = {}
        self._truths = validation.truths()
        log.info("Trying %s", name)
        splits = track(validation.splits, f"Validating {name}")
        by_split = [self.fitted(s).scores(s.held_out.texts) for s in splits if s.held_out]
        scores = np.vstack([np.zeros((0, validation.task.width)), *by_split])
        self.agreement = fit_agreement(self.final.train.targets, scores, self._truths, validation.task)
        self._scores = self.agreement.apply(scores, validation.task)
        self.rules = {head.name: self._rule(head, span) for head, span in validation.task.spans()}
        self.size_bytes = self.fitted((*validation.splits, self.final)[0]).weight_bytes()

    def fitted(self, split: Split) -> Fitted:
        if split not in self._fits:
            rows = split.train + self.pseudo_labelled(split) if self.pseudo_labelled else split.train
            if split is self.final:
                self.origins = Counter(rows.origins)
            self._fits[split] = self.learner.fit(rows, split.held_out)
        return self._fits[split]

    def predict(self, split: Split, texts: Sequence[str]) -> Predictions:
        scores = self.agreement.apply(self.fitted(split).scores(texts), self.validation.task)
        spans = self.validation.task.spans()
        return {head.name: self.rules[head.name].apply(scores[:, span], head) for head, span in spans}

    @cached_property
    def held_out(self) -> Predictions:
        """Predictions for the validation rows, each by a rule that was fitted to other rows."""
        folds = fold_examples(self.validation.examples, FOLDS, seed=0)
        predictions = {}
        for head, span in self.validation.task.spans():
            scores = self._scores[:, span]
            whole = HeadPredictions(head, np.zeros(scores.shape, bool), np.zeros(scores.shape), folds < 0)
            for inside in (folds == fold for fold in np.unique(folds)):
                part = self._rule(head, span, ~inside).apply(scores[inside], head)
                whole.chosen[inside], whole.probabilities[inside] = part.chosen, part.probabilities
            predictions[head.name] = whole
        return predictions

    @cached_property
    def macro_f1(self) -> Floats:
        """The mean over heads: on the validation rows, then on each bootstrap resample of them."""
        return self._resampled_f1({name: answers.chosen for name, answers in self.held_out.items()})

    @cached_property
    def expected_f1(self) -> Floats:
        """The same, with each decision counted by its probability: much steadier on few rows."""
        return self._resampled_f1({name: answers.probabilities for name, answers in self.held_out.items()})

    @property
    def merit(self) -> float:
        return float(self.expected_f1[0])

    def _resampled_f1(self, chosen: Mapping[str, Flags | Floats]) -> Floats:
        bootstrap = Bootstrap(units(self.validation.examples))
        by_head = [
            bootstrap.counts(truth.present, chosen[name] * truth.known[:, None]).macro().f1
            for name, truth in self._truths.items()
        ]
        return np.mean(by_head, axis=0)

    def _rule(self, head: Head, span: slice, among: Flags | bool = True) -> Rule:
        truth, final = self._truths[head.name], self.validation.final.train
        labelled = final.weights[:, self.validation.task.heads.index(head)] > 0
        always_a_label = bool(np.all(final.targets[:, span].any(axis=1), where=labelled))
        rows = truth.known & among
        always_a_label &= bool(labelled.any()) or not head.multi_label
        return fit_rule(self._scores[rows, span], truth.present[rows], head, always_a_label)
