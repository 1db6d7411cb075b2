"""Correct a model by adding to it, so that it keeps what it knew without its training data.

The offset has a weight for each n-gram of the corrected sentences, names apart. It is fitted so that these
get the person's verdict while the other sentences of the workspace keep their probabilities.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax

from lexsmith.core.predictions import Floats
from lexsmith.core.task import Head
from lexsmith.learners.linear import LinearModel, ngrams_by_text
from lexsmith.learners.vocabulary import Learnable
from lexsmith.runtime.model import SavedModel
from lexsmith.runtime.names import Names
from lexsmith.runtime.tokens import Reader

_CORRECTION_WEIGHT = 30.0
_CERTAINTY = 0.9
_PENALTY = 0.05


def fit_offset(
    base: SavedModel, reader: Reader, head: Head, corrected: dict[str, str], others: Sequence[str]
) -> LinearModel:
    """Scores to add to those of `base`. `corrected` maps texts to labels of `head`."""
    texts = [*corrected, *others]
    before = np.maximum(base.predict(texts)[head.name].probabilities, 1e-9)
    targets, weights = before.copy(), np.ones((len(texts), 1))
    for row, label in enumerate(corrected.values()):
        wanted = np.array(head.labels) == label
        # A verdict that was merely confirmed is not made less certain.
        lift = max(0.0, _CERTAINTY - before[row, wanted][0]) / max(1e-9, 1 - before[row, wanted][0])
        targets[row], weights[row] = (1 - lift) * before[row] + lift * wanted, _CORRECTION_WEIGHT

    rows, ngrams = ngrams_by_text(reader.windows(texts))
    keys = np.intersect1d(ngrams[rows < len(corrected)], Learnable.of(Names(texts), reader).ordinary)
    known = np.isin(ngrams, keys)
    entries = (np.ones(known.sum(), bool), (rows[known], np.searchsorted(keys, ngrams[known])))
    present = sparse.csr_array(entries, shape=(len(texts), len(keys))).astype(float)
    # Rare n-grams are the cheapest to move, as they reach the fewest other sentences.
    rarity = np.log((1 + len(texts)) / present.sum(axis=0)) ** 2
    rarity /= np.sqrt((present[: len(corrected)] @ rarity**2).mean())
    features = present @ sparse.diags_array(rarity)

    def cost(flat: Floats) -> tuple[float, Floats]:
        logs = log_softmax(np.log(before) + features @ flat.reshape(len(keys), -1), axis=1)
        slope = features.T @ (weights * (np.exp(logs) - targets))
        return -(weights * targets * logs).sum() + _PENALTY * flat @ flat / 2, slope.ravel() + _PENALTY * flat

    found = minimize(cost, np.zeros(len(keys) * len(head.labels)), jac=True, method="L-BFGS-B").x
    offsets = np.zeros((len(keys), base.task.width), np.float32)
    span = next(span for each, span in base.task.spans() if each.name == head.name)
    offsets[:, span] = found.reshape(len(keys), -1) * rarity[:, None] / base.manifest.rules[head.name].scale
    # With no squares and a floor of one, the sum is not divided by the text's length.
    level = np.zeros(base.task.width)
    return LinearModel(base.task, reader, keys, offsets, np.zeros_like(offsets), level + 1, level)
