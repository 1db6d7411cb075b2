"""The linear model, which reads every sentence and picks out those that are worth the encoder's time."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from lexsmith.core.predictions import Floats
from lexsmith.reviewing.contracts.reader.passages import Passage

FLAG = "flag"
VAGUE = "vague"

_WORD = re.compile(r"[^\W\d_]+|\d+|[%$]")
_TRIGGER_WORDS = 8
_WORD_COST = 0.15


def terms_of(passage: Passage) -> set[str]:
    """Words and pairs of words, and the heading's words."""
    words = _WORD.findall(passage.body.lower())
    heading = (f"#{word}" for word in _WORD.findall(passage.heading.lower()))
    return {*words, *map(" ".join, pairwise(words)), *heading}


@dataclass(frozen=True)
class Screen:
    """Support vector machines on TF-IDF, with a column for each label."""

    labels: Sequence[str]
    terms: Sequence[str]
    rarities: Floats
    weights: Floats
    biases: Floats

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {term: row for row, term in enumerate(self.terms)}

    def weigh(self, texts: Sequence[set[str]]) -> Floats:
        """Each text is given as the set of its terms."""
        logits = np.zeros((len(texts), len(self.labels)))
        for index, terms in enumerate(texts):
            # In a fixed order, so that the sum does not depend on how strings are hashed.
            if rows := sorted(self._rows[term] for term in terms if term in self._rows):
                values = self.rarities[rows]
                logits[index] = values @ self.weights[rows] / np.linalg.norm(values)
        return logits + self.biases

    def telling_words(self, text: str, label: str) -> tuple[str, ...]:
        """The run of words that weighs most towards `label`, if any does."""
        column, found = self.labels.index(label), list(_WORD.finditer(text))
        words = [word[0].lower() for word in found]

        def weight(term: str) -> float:
            row = self._rows.get(term)
            return 0.0 if row is None else float(self.rarities[row] * self.weights[row, column])

        singles = np.array([*map(weight, words)])
        pairs = np.array([0.0, *(weight(" ".join(pair)) for pair in pairwise(words))])
        cost = _WORD_COST * max(singles.max(initial=0), pairs.max())
        best, span = 0.0, None
        for first in range(len(words)):
            total = -pairs[first]
            for last in range(first, min(first + _TRIGGER_WORDS, len(words))):
                total += singles[last] + pairs[last] - cost
                if total > best and last > first:
                    best, span = total, (found[first].start(), found[last].end())
        return (text[span[0] : span[1]],) if span else ()

    def to_bytes(self) -> bytes:
        steps = np.abs(self.weights).max(axis=0) / 127
        content = io.BytesIO()
        np.savez_compressed(
            content,
            labels=np.array(self.labels),
            terms=np.frombuffer("\n".join(self.terms).encode(), np.uint8),
            rarities=self.rarities.astype(np.float16),
            levels=np.round(self.weights / steps).astype(np.int8),
            steps=steps.astype(np.float32),
            biases=self.biases,
        )
        return content.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Screen":
        with np.load(io.BytesIO(content)) as stored:
            return cls(
                stored["labels"].tolist(),
                stored["terms"].tobytes().decode().split("\n"),
                stored["rarities"].astype(np.float32),
                stored["levels"] * stored["steps"],
                stored["biases"],
            )
