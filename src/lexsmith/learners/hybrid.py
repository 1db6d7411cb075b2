"""Two fits whose scores are added: ridge regression on an encoder's vectors, and the linear fit on n-grams.

Both also learn each label's name and description, as if they were rows. A row with no label for a head
is labelled by the ridge regression, and both fits learn from those guesses too.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from onnx import ModelProto
from scipy.linalg import cho_factor, cho_solve
from scipy.special import expit, softmax

from lexsmith.core.predictions import Flags, Floats, Integers
from lexsmith.core.task import Example, Head, Task
from lexsmith.evaluation.calibration import shift_to_shares
from lexsmith.learners.frozen import MOST_TEXTS_COMPARED, FrozenEncoder
from lexsmith.learners.graphs import sum_of_graphs
from lexsmith.learners.learner import Fitted, Rows
from lexsmith.learners.linear import LinearLearner, LinearModel, halved, within_memory
from lexsmith.runtime.names import Names
from lexsmith.runtime.network import BaseWeights
from lexsmith.runtime.tokens import Windows

_RIDGE = 0.2
_INTERCEPT = 0.1
_STRETCH = 0.5
# These put the scores on about the scale of logits, which is all that a model with no labelled row has.
_VECTOR_SHARE, _NGRAM_SHARE = 5.0, 2.4
_TOKENS_FOR_FULL_SHARE, _TEXTS_MEASURED = 35, 200
_GUESS_WEIGHT, _SURE = 0.07, 0.6
_GUESS_SHARPNESS = 2.5
_TOKENS_PER_BATCH = 20_000
_WORD = re.compile(r"[^\W\d_]{3}|[\u3400-\u9fff]")
_JOINT = re.compile(r"_+|(?<=[a-z])(?=[A-Z])")


@dataclass
class HybridModel(Fitted):
    encoder: FrozenEncoder
    weights: Floats
    ngrams: LinearModel

    def score_batch(self, windows: Windows, batch: Integers) -> Floats:
        by_vector = self.encoder.window_vectors(windows, batch) @ self.weights
        return by_vector + self.ngrams.score_batch(windows, batch)

    def batches(self, windows: Windows) -> list[Integers]:
        self.encoder.read(windows)
        return list(windows.batches(_TOKENS_PER_BATCH))

    def graph(self, base: BaseWeights | None = None) -> ModelProto:
        return sum_of_graphs(self.encoder.graph(self.weights), self.ngrams.graph())

    def weight_bytes(self) -> int:
        return self.encoder.weight_bytes + self.weights.nbytes // 2 + self.ngrams.weight_bytes()


@dataclass
class HybridLearner:
    name: str
    ngrams: LinearLearner
    encoder: FrozenEncoder
    nameless: Mapping[str, str]
    """Texts as the encoder learns them: without people's names, of which the weights would keep a trace."""
    rounds: int = 3
    base_model: str | None = None
    needs_dev: bool = False

    def fit(self, train: Rows, dev: Rows | None = None) -> HybridModel:
        task, is_labelled = self.ngrams.task, train.weights.any(axis=1)
        given, described = train.taken(np.flatnonzero(is_labelled)), described_rows(task)
        sample = within_memory(given, np.ones(len(given.texts), int), MOST_TEXTS_COMPARED, self.ngrams.seed)
        spare = train.taken(np.flatnonzero(~is_labelled)[: MOST_TEXTS_COMPARED - len(sample.texts)])
        rows = sample + spare + described
        is_text = np.arange(len(rows.texts)) < len(rows.texts) - len(described.texts)
        texts = [self.nameless.get(text) or Names([text]).without_people()[0] for text in rows.texts]
        similarities, targets = self.encoder.similarities(texts), rows.targets.astype(np.float32)
        fits = [
            _Ridge(similarities, head, targets[:, span], weights).self_trained(is_text, self.rounds)
            for (head, span), weights in zip(task.spans(), rows.weights.T, strict=True)
        ]
        by_row, bias = (
            _VECTOR_SHARE * np.hstack(part) for part in zip(*(f.evened() for f in fits), strict=True)
        )
        weights = halved(self.encoder.weighted_sum(texts, by_row))

        is_sure = np.stack([fit.is_sure() for fit in fits], axis=1) & (rows.weights == 0) & is_text[:, None]
        guesses = np.hstack([fit.targets for fit in fits]) > 0.5
        guessed = replace(rows, targets=guesses, weights=is_sure * np.float32(_GUESS_WEIGHT))
        ngrams = self.ngrams.fit(given + described + guessed.taken(np.flatnonzero(is_sure.any(axis=1))))
        # Short texts share few n-grams, so there the encoder knows better.
        typical = np.median(self.encoder.reader.windows(rows.texts[:_TEXTS_MEASURED]).lengths)
        share = _NGRAM_SHARE * float(np.clip(typical / _TOKENS_FOR_FULL_SHARE, 0.3, 1))
        ngrams = replace(
            ngrams,
            weights=halved(share * ngrams.weights),
            bias=share * ngrams.bias + bias - _VECTOR_SHARE / 2,
        )
        return HybridModel(task, self.encoder.reader, self.encoder, weights, ngrams, details=ngrams.details)


def described_rows(task: Task) -> Rows:
    """A row for each description, and for each name that is a word, unlike `1` or `B`."""
    examples = [
        Example(text, {head.name: (label,)})
        for head in task.heads
        for label in head.labels
        for text in (_JOINT.sub(" ", label), head.descriptions.get(label, ""))
        if _WORD.search(text)
    ]
    return Rows.of(examples, task)


@dataclass(frozen=True)
class _Ridge:
    """One head's regression, solved for a coefficient for each row, as rows are fewer than dimensions."""

    similarities: Floats
    head: Head
    targets: Floats
    weights: Floats

    def self_trained(self, is_text: Flags, rounds: int) -> "_Ridge":
        """With guesses for the unlabelled texts. They keep the labels' shares, or one would take all."""
        unlabelled, ridge, shares = (self.weights == 0) & is_text, self, None
        weights = np.where(unlabelled, np.float32(_GUESS_WEIGHT), self.weights)
        for _ in range(rounds * unlabelled.any()):
            by_row, bias = ridge.solved()
            scores = (self.similarities @ by_row + bias)[unlabelled]
            sharpness = _GUESS_SHARPNESS / ((scores - scores.mean(axis=0)).std() + 1e-6)
            if shares is None:
                shares = self._shares(scores, sharpness, self.weights[is_text].any())
            targets = self.targets.copy()
            shift = shift_to_shares(sharpness * scores, shares, self.head.multi_label)
            targets[unlabelled] = self._guesses(sharpness * scores + shift)
            ridge = replace(self, targets=targets, weights=weights)
        return ridge

    def is_sure(self) -> Flags:
        if self.head.multi_label:
            return (self.weights > 0) & (np.maximum(self.targets, 1 - self.targets).min(axis=1) > _SURE)
        return self.targets.max(axis=1) > _SURE

    def evened(self) -> tuple[Floats, Floats]:
        """`solved`. Labels that share a head's rows cannot each be balanced, so the rare ones are stretched.

        Their scores would otherwise stay near 0, even where the order of the texts is right.
        """
        by_row, bias = self.solved()
        if not self.head.multi_label:
            return by_row, bias
        with_it = self.weights @ self.targets + 1
        logs = np.log(with_it * (1 - with_it / (self.weights.sum() + 2)))
        stretch = np.exp(_STRETCH * (logs.mean() - logs))
        return by_row * stretch, bias * stretch

    def solved(self) -> tuple[Floats, Floats]:
        """Coefficients and biases."""
        known, system, mean = self._system()
        by_row = np.zeros_like(self.targets)
        by_row[known] = cho_solve(cho_factor(system.T, overwrite_a=True), self.targets[known] - mean)
        return by_row, mean + _INTERCEPT * by_row.sum(axis=0)

    def _system(self) -> tuple[Integers, Floats, Floats]:
        """Each label of a single-label head weighs the same in all."""
        known = np.flatnonzero(self.weights)
        targets, weights = self.targets[known], self.weights[known]
        if not self.head.multi_label:
            balanced = weights * (targets @ (1 / (weights @ targets + 1e-6)))
            weights = balanced * weights.sum() / balanced.sum()
        system = self.similarities[np.ix_(known, known)] + np.float32(_INTERCEPT)
        system[np.diag_indices_from(system)] += _RIDGE / weights
        return known, system, weights @ targets / max(weights.sum(), 1e-6)

    def _shares(self, scores: Floats, sharpness: float, has_rows: bool | np.bool_) -> Floats:
        """Of the labels among unlabelled texts, which may differ from those among the labelled ones."""
        known, system, mean = self._system()
        targets, inverse = self.targets[known], np.linalg.inv(system)
        if not has_rows:
            return targets.mean(axis=0)
        left_out = targets - inverse @ (targets - mean) / inverse.diagonal()[:, None]
        shift = shift_to_shares(sharpness * left_out, targets.mean(axis=0), self.head.multi_label)
        return self._guesses(sharpness * scores + shift).mean(axis=0)

    def _guesses(self, logits: Floats) -> Floats:
        return expit(logits) if self.head.multi_label else softmax(logits, axis=1)
