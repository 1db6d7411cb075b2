"""Which parts of a text weighed most in a prediction."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexsmith.core.predictions import Classifier, Floats, Predictions
from lexsmith.core.progress import track

_MOST_PASSAGES = 16
_SHORTEST_PASSAGE = 8
_SHOWN = 3
_TEXTS_AT_ONCE = 64
_PAUSE = re.compile(r"[。！？；，：\n]+[”」』）]*|[.!?;,:]+[\"”)]*\s+")


@dataclass(frozen=True)
class Passage:
    text: str
    start: int
    end: int
    weight: float
    """How far the log-odds of the predicted labels fall without it."""


def weighty_passages(
    model: Classifier, texts: Sequence[str], predictions: Predictions
) -> dict[str, list[list[Passage]]]:
    """By head and text. Each passage is left out in turn, and the text is predicted again."""
    found: dict[str, list[list[Passage]]] = {name: [] for name in predictions}
    for first in track(range(0, len(texts), _TEXTS_AT_ONCE), "Weighing passages"):
        spans = {i: _spans(texts[i]) for i in range(first, min(first + _TEXTS_AT_ONCE, len(texts)))}
        without = model.predict([texts[i][:start] + texts[i][end:] for i in spans for start, end in spans[i]])
        for name, whole in predictions.items():
            rows = iter(_log_odds(without[name].probabilities))
            for i, own in spans.items():
                falls = [(_log_odds(whole.probabilities[i]) - next(rows))[whole.chosen[i]].sum() for _ in own]
                passages = [
                    Passage(texts[i][start:end], start, end, round(float(fall), 3))
                    for (start, end), fall in zip(own, falls, strict=True)
                    if fall > 0
                ]
                found[name].append(sorted(passages, key=lambda passage: -passage.weight)[:_SHOWN])
    return found


def _spans(text: str) -> list[tuple[int, int]]:
    """Clauses, joined up in a long text to bound the work; in a single clause, runs of words."""
    shortest = max(_SHORTEST_PASSAGE, len(text) // _MOST_PASSAGES)
    for boundary in (_PAUSE, re.compile(r"\s+")):
        cuts = [0]
        for pause in boundary.finditer(text):
            if pause.end() - cuts[-1] >= shortest and text[pause.end() : pause.end() + 1].strip():
                cuts.append(pause.end())
        if len(cuts) > 1:
            return list(zip(cuts, [*cuts[1:], len(text)], strict=True))
    return []


def _log_odds(probabilities: Floats) -> Floats:
    bounded = probabilities.clip(1e-12, 1 - 1e-12)
    return np.log(bounded) - np.log1p(-bounded)
