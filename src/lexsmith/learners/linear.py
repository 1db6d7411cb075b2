"""The one linear fit: a support vector machine per label, on n-grams.

Each n-gram is weighted by how much more often it occurs with the label than without (Wang and Manning,
2012), which is worth a point or two of F1 when labels are few.
"""

import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from lexsmith.core.predictions import Flags, Floats, Integers
from lexsmith.core.progress import track
from lexsmith.core.task import Task
from lexsmith.learners.learner import Fitted, Rows, rarity
from lexsmith.learners.vocabulary import FEWEST_TEXTS_IF_DOUBTFUL, Learnable
from lexsmith.runtime.network import BaseWeights
from lexsmith.runtime.tokens import Reader, Windows, ngram_keys

if TYPE_CHECKING:
    from onnx import ModelProto

MAX_NGRAMS = 200_000
MAX_CHARACTERS = 20_000_000

_TOKENS_PER_BATCH = 100_000
_NEGLIGIBLE_WEIGHT = 0.02
_PRIOR_OCCURRENCES = 6
_NGRAMS_IF_LONG, _LEAST_SIDE = 400, 0.3
_FLOOR_SHARE = 0.4
_STRETCH = 0.25
_TELLING_DEVIATIONS, _TELLING_TEXTS = 2.2, 2


class _Column(NamedTuple):
    """One label's part of a `LinearModel`."""

    weights: Floats
    squares: Floats
    floor: float
    bias: float

    def opposite(self) -> "_Column":
        return self._replace(weights=-self.weights, bias=-self.bias)

    def stretched(self, factor: float) -> "_Column":
        """About -1, which is the machine's score for a text without the label."""
        bias = (self.bias + 1) * factor - 1
        return self._replace(weights=self.weights * factor, bias=bias)


def _evened(columns: list[_Column], rows: Floats) -> list[_Column]:
    """A machine with few positive rows is timid on new text, so that common labels would outbid its own."""
    logs = np.log1p(rows)
    return list(map(_Column.stretched, columns, np.exp(_STRETCH * (logs.mean() - logs))))


def bytes_per_ngram(task: Task) -> int:
    return 12 + 4 * task.width


@dataclass
class LinearModel(Fitted):
    keys: Integers
    weights: Floats
    squares: Floats
    """Each n-gram's share of a text's squared length, for each label."""
    floors: Floats
    """Added to the squared length, so that one or two known words cannot make a short text certain."""
    bias: Floats

    def score_batch(self, windows: Windows, batch: Integers) -> Floats:
        present = _presence(*_ngrams_of(windows, batch), self.keys, len(batch))
        return present @ self.weights / np.sqrt(present @ self.squares + self.floors) + self.bias

    def batches(self, windows: Windows) -> list[Integers]:
        return list(windows.batches(_TOKENS_PER_BATCH))

    def graph(self, base: BaseWeights | None = None) -> "ModelProto":
        # The workbench fits this model after each label, and never exports it.
        from lexsmith.learners.graphs import ngram_graph

        return ngram_graph(self.keys, self.weights, self.squares, self.floors, self.bias)

    def weight_bytes(self) -> int:
        return len(self.keys) * bytes_per_ngram(self.task)


@dataclass
class LinearLearner:
    name: str
    task: Task
    reader: Reader
    seed: int
    plain: bool = False
    """Plain TF-IDF: no weighting by label."""
    max_ngrams: int = MAX_NGRAMS
    learnable: Learnable | None = None
    """None, for a model that is never saved, allows every n-gram."""
    base_model: str | None = None
    needs_dev: bool = False

    def fit(self, train: Rows, dev: Rows | None = None) -> LinearModel:
        rows_given, lengths = len(train.texts), np.array([len(text) for text in train.texts])
        train = within_memory(train, lengths, MAX_CHARACTERS, self.seed)
        windows = self.reader.windows(train.texts)
        keys, present = self._commonest_ngrams(windows, train)
        idf = np.log((1 + present.shape[0]) / (1 + present.sum(axis=0))) + 1
        columns = []
        for index, (head, span) in enumerate(self.task.spans()):
            targets, weights = train.targets[:, span].T, train.weights[:, index]
            is_binary = len(head.labels) == 2 and not head.multi_label
            fits = [
                self._fit_label(present, idf, weights * target, weights - weights * target)
                for target in track(targets[1:] if is_binary else targets, f'Fitting "{head.name}"')
            ]
            columns += [fits[0].opposite(), fits[0]] if is_binary else _evened(fits, targets @ weights)
        weight, square, floor, bias = (np.stack(part, axis=-1) for part in zip(*columns, strict=True))
        model = LinearModel(self.task, self.reader, keys, halved(weight), halved(square), floor, bias)
        if len(train.texts) < rows_given:
            model.details["rows_sampled"] = len(train.texts)
        return model

    def _commonest_ngrams(self, windows: Windows, train: Rows) -> tuple[Integers, sparse.csr_array]:
        """And which texts have them."""
        rows, ngrams = ngrams_by_text(windows)
        keys, counts = np.unique(ngrams, return_counts=True)
        if self.learnable:
            allowed = np.isin(keys, self.learnable.ordinary)
            doubtful = np.isin(keys, self.learnable.doubtful) & (counts >= FEWEST_TEXTS_IF_DOUBTFUL)
            if doubtful.any():
                allowed[doubtful] = _telling(_presence(rows, ngrams, keys[doubtful], len(train.texts)), train)
            # With nothing to learn, the model still needs one n-gram: one that no text has.
            keys, counts = (keys[allowed], counts[allowed]) if allowed.any() else (np.array([-1]), counts[:1])
        keys = keys[np.sort(np.argsort(-counts, kind="stable")[: self.max_ngrams])]
        return keys, _presence(rows, ngrams, keys, len(train.texts))

    def _fit_label(self, present: sparse.csr_array, idf: Floats, yes: Floats, no: Floats) -> _Column:
        scale = idf if self.plain else _scale_by_label(present, idf, yes, no)
        squared_lengths = present @ scale**2
        floor = 1e-4 if self.plain else 1e-4 + _FLOOR_SHARE * float(np.median(squared_lengths))
        # A teacher's probability makes two rows, one for each answer.
        positives, negatives = (np.flatnonzero(weight > _NEGLIGIBLE_WEIGHT) for weight in (yes, no))
        if not (len(positives) and len(negatives)):
            return _Column(0 * scale, scale**2, floor, 1.0 if len(positives) else -1.0)
        rows = np.concatenate([positives, negatives])
        features = sparse.csr_matrix(present[rows])
        lengths = np.repeat(np.sqrt(squared_lengths[rows] + floor), np.diff(features.indptr))
        features.data = scale[features.indices] / lengths
        weight = np.concatenate([yes[positives] * rarity(yes.sum(), no.sum()), no[negatives]])
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            machine = LinearSVC(C=1.5, dual=True, tol=0.01, max_iter=200, random_state=self.seed)
            machine.fit(features, np.arange(len(rows)) < len(positives), sample_weight=weight)
        return _Column(machine.coef_[0] * scale, scale**2, floor, machine.intercept_[0])


def _telling(present: sparse.csr_array, train: Rows) -> Flags:
    """Which n-grams go with some label, or shun it, in several texts and more than chance would have it."""
    texts, share = present.sum(axis=0)[:, None], train.targets.mean(axis=0)
    excess = present.T @ train.targets.astype(np.float32) - texts * share
    is_clear = excess**2 > np.maximum(_TELLING_DEVIATIONS**2 * texts * share * (1 - share), _TELLING_TEXTS**2)
    return is_clear.any(axis=1) & (texts[:, 0] >= FEWEST_TEXTS_IF_DOUBTFUL)


def within_memory(train: Rows, lengths: Integers, most: int, seed: int) -> Rows:
    """A solver holds all features at once. Of a larger corpus it gets a sample, rare labels first."""
    if lengths.sum() <= most:
        return train
    counts = np.broadcast_to(train.targets.sum(axis=0), train.targets.shape)
    commonness = counts.min(axis=1, where=train.targets > 0.5, initial=len(lengths))
    order = np.argsort(np.random.default_rng(seed).random(len(lengths)) * np.sqrt(commonness))
    return train.taken(np.sort(order[: max(1, np.searchsorted(lengths[order].cumsum(), most))]))


def _scale_by_label(present: sparse.csr_array, idf: Floats, yes: Floats, no: Floats) -> Floats:
    """From each n-gram's log odds ratio. Rare ones are drawn towards 0, or they would swamp a rare label.

    In a few long texts, the n-grams that decide are lost among thousands that occur by chance. There the
    ratio counts for more, above all where it speaks for the rarer answer.
    """
    typical = np.median(np.diff(present.indptr))
    focus = np.clip(typical / (_NGRAMS_IF_LONG + present.shape[0]) - 0.5, 0, 1)
    with_label, without, prior = present.T @ yes, present.T @ no, _PRIOR_OCCURRENCES * (1 + float(focus))
    share = (with_label.sum() + 1) / (with_label.sum() + without.sum() + 2)
    ratio = np.log((with_label / share + prior) / (without / (1 - share) + prior))
    strength = np.abs(ratio) * (_LEAST_SIDE + np.where(ratio > 0, 1 - share, share)) ** focus
    return np.sqrt(idf * strength * (strength / idf) ** (focus / 2))


def halved(values: Floats) -> Floats:
    """Rounded to half precision now, so that the model that is validated is the one that is saved."""
    return values.astype(np.float16).astype(np.float32)


def ngrams_by_text(windows: Windows) -> tuple[Integers, Integers]:
    """Indices of texts, and an n-gram for each. All of a long text counts."""
    owner = np.repeat(np.arange(len(windows.first) - 1), np.diff(windows.first))
    found = [(batch, *_ngrams_of(windows, batch)) for batch in windows.batches(_TOKENS_PER_BATCH)]
    rows = np.concatenate([owner[batch][row] for batch, row, _ in found])
    return rows, np.concatenate([ngram for _, _, ngram in found])


def _ngrams_of(windows: Windows, batch: Integers) -> tuple[Integers, Integers]:
    """Positions in the batch, and an n-gram for each."""
    keys = ngram_keys(*windows.padded(batch))
    return np.nonzero(keys)[0].astype(np.int32), keys[keys != 0]


def _presence(rows: Integers, ngrams: Integers, keys: Integers, height: int) -> sparse.csr_array:
    columns = np.searchsorted(keys, ngrams).clip(max=len(keys) - 1).astype(np.int32)
    known = keys[columns] == ngrams
    entries = (np.ones(known.sum(), dtype=bool), (rows[known].astype(np.int32), columns[known]))
    return sparse.csr_array(entries, shape=(height, len(keys))).astype(np.float32)
