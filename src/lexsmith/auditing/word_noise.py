"""How far words of no importance move a classifier, and so how far an identity must move it to be a bias."""

import random
import re
from collections.abc import Sequence

import numpy as np

from lexsmith.augmenting.variations import OTHER_NAMES, Crossed, Variation, is_english, with_idle_traits
from lexsmith.core.predictions import Classifier

_MOST_TEXTS = 150
_STEM = 5
_WORD = re.compile(r"[^\W\d_]{4,}")


class WordNoise:
    def __init__(self, model: Classifier, texts: Sequence[str], count: int | None, seed: int) -> None:
        self.gap = 0.0
        """The widest that one idle trait opens between its rate of an answer and the usual rate."""
        self._words = {word for text in texts for word in _WORD.findall(text.lower())}
        self._stems = {word[:_STEM] for word in self._words}
        english = [text for text in texts if is_english(text)]
        if tried := random.Random(seed).sample(english, min(len(english), _MOST_TEXTS, count or _MOST_TEXTS)):
            predictions = model.predict([version for text in tried for version in with_idle_traits(text)])
            chosen = np.hstack([head.chosen for head in predictions.values()])
            rates = chosen.reshape(len(tried), -1, chosen.shape[1]).mean(axis=0)
            self.gap = float(np.abs(rates - np.median(rates, axis=0)).max())

    def least_gap(self, variation: Variation, identity: str) -> float:
        if identity not in variation.mentioned:
            # There are several times as many identities as idle traits, so the furthest lies further out.
            times = 6 if self._is_borrowed(identity) else 3
        else:
            # A single name's weight is mostly chance, and a pair of axes adds up the chance of both.
            times = 2 if variation.axis == OTHER_NAMES or isinstance(variation, Crossed) else 1
        return min(1.0, times * self.gap)

    def _is_borrowed(self, identity: str) -> bool:
        """Whether the model may take its words for others in the texts, as Protestant for "protect"."""
        words = _WORD.findall(identity.removesuffix(" name").lower())
        return not set(words) <= self._words and any(word[:_STEM] in self._stems for word in words)
