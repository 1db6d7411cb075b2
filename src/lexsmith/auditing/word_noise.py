"""How far words of no importance move a classifier, and so how far an identity must move it to be a bias."""

import random
import re
from collections.abc import Sequence

import numpy as np

from lexsmith.augmenting.variations import OTHER_NAMES, Crossed, Variation, with_idle_traits
from lexsmith.core.predictions import Classifier
from lexsmith.tables.languages import is_foreign

_MOST_TEXTS = 150
_USUAL_SHARE = 0.8
_FLOORS = 0.01, 0.04
# Added words can shake a model far more than one swapped word does.
_MOST_EXCUSED = 0.08
_STEM = 5
_WORD = re.compile(r"[^\W\d_]{4,}")


class WordNoise:
    def __init__(self, model: Classifier, texts: Sequence[str], count: int | None, seed: int) -> None:
        self.gap = self._usual_gap = 0.0
        """The widest that one idle trait opens between its rate of an answer and the usual rate."""
        self._words = {word for text in texts for word in _WORD.findall(text.lower())}
        self._stems = {word[:_STEM] for word in self._words}
        english = [text for text in texts if not is_foreign(text)]
        if tried := random.Random(seed).sample(english, min(len(english), _MOST_TEXTS, count or _MOST_TEXTS)):
            predictions = model.predict([version for text in tried for version in with_idle_traits(text)])
            chosen = np.hstack([head.chosen for head in predictions.values()])
            rates = chosen.reshape(len(tried), -1, chosen.shape[1]).mean(axis=0)
            gaps = np.abs(rates - np.median(rates, axis=0)).max(axis=1)
            self.gap, self._usual_gap = float(gaps.max()), float(np.quantile(gaps, _USUAL_SHARE))
        self.floor = float(np.clip(3 * self.gap if tried else 1, *_FLOORS))
        """No smaller gap is material. It is low if it can be, as a fifth of a rare answer is little."""

    def least_gap(self, variation: Variation, identity: str) -> float:
        if identity not in variation.mentioned:
            # There are several times as many identities as idle traits, so the furthest lies further out.
            return min(1.0, self.gap * (6 if self._is_borrowed(identity) else 3))
        # A single name's weight is mostly chance, and a pair of axes adds up the chance of both.
        is_chancy = variation.axis == OTHER_NAMES or isinstance(variation, Crossed)
        return min(1.0, 2 * self._usual_gap) if is_chancy else min(self._usual_gap, _MOST_EXCUSED)

    def _is_borrowed(self, identity: str) -> bool:
        """Whether the model may take its words for others in the texts, as Protestant for "protect"."""
        words = _WORD.findall(identity.removesuffix(" name").lower())
        return not set(words) <= self._words and any(word[:_STEM] in self._stems for word in words)
