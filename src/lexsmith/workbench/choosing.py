"""Active learning: which texts are worth a person's time."""

import warnings
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import pairwise_distances_argmin
from sklearn.preprocessing import normalize

from lexsmith.core.predictions import Flags, Floats, Integers
from lexsmith.core.task import Example, Task
from lexsmith.learners.hybrid import described_rows
from lexsmith.learners.learner import Rows
from lexsmith.learners.linear import LinearLearner, LinearModel
from lexsmith.learners.vocabulary import word_reader
from lexsmith.runtime.stems import stems
from lexsmith.runtime.tokens import Reader
from lexsmith.workbench.tasks import HEAD

VARIED_FIRST = 30
"""How many labels are given before the model has a say."""

_TEXTS_CLUSTERED = 4000
_DIMENSIONS = 64


def fit_quick(examples: Sequence[Example], reader: Reader, task: Task) -> LinearModel | None:
    """The linear model of `train`, which here learns the descriptions too. None until two rows differ."""
    if len({example.labels[HEAD] for example in examples}) < 2:
        return None
    return LinearLearner("quick", task, reader, seed=0).fit(Rows.of(examples, task) + described_rows(task))


def decided(scores: Floats, multi_label: bool) -> Flags:
    return scores > 0 if multi_label else np.eye(scores.shape[1], dtype=bool)[scores.argmax(axis=1)]


class Pool:
    """Texts that could be labelled, in random order. An encoder would choose no better among them."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        self._reader = word_reader(texts)
        self._windows = self._reader.windows(texts)

    def choose(
        self, task: Task, labelled: Sequence[Example], is_open: Flags, count: int
    ) -> tuple[list[int], bool]:
        """The positions of the open texts to label next, and whether they are merely varied."""
        model = fit_quick(labelled, self._reader, task) if len(labelled) >= VARIED_FIRST else None
        if model is None:
            return self._varied[is_open[self._varied]][:count].tolist(), True
        candidates = np.flatnonzero(is_open)
        scores = model.scores_of(self._windows)[candidates]
        doubtful = most_doubtful(scores, count, len(labelled), task.heads[0].multi_label)
        return candidates[doubtful].tolist(), False

    @cached_property
    def _varied(self) -> Integers:
        """The most typical text of each cluster, and then all others."""
        sample = [stems(text) for text in self._texts[:_TEXTS_CLUSTERED]]
        typical: list[int] = []
        if len(sample) > VARIED_FIRST and len(set().union(*sample)) > _DIMENSIONS:
            counts = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(sample)
            reducer = TruncatedSVD(min(_DIMENSIONS, *counts.shape), random_state=0)
            vectors = normalize(reducer.fit_transform(counts))
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", ConvergenceWarning)
                clusters = KMeans(VARIED_FIRST, n_init=1, max_iter=20, random_state=0).fit(vectors)
            typical = pairwise_distances_argmin(clusters.cluster_centers_, vectors).tolist()
        return np.array(list(dict.fromkeys([*typical, *range(len(self._texts))])))


def most_doubtful(scores: Floats, count: int, first: int, multi_label: bool = False) -> list[int]:
    """Labels take turns, each with the text nearest its border, so that a rare one is not crowded out.

    The turns start at label `first`, as the ranking may be replaced before each has had one.
    """
    if multi_label:
        margins = np.abs(scores)
    else:
        ranked = np.sort(scores, axis=1)
        best, second = ranked[:, -1:], ranked[:, -2:-1]
        margins = np.where(scores == best, best - second, best - scores)
    nearest = np.roll(np.argsort(margins, axis=0, kind="stable")[:count], -first, axis=1)
    return list(dict.fromkeys(nearest.ravel().tolist()))[:count]
