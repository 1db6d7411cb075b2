"""Asking a model about sentences, whatever it calls its heads and labels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexsmith.core.errors import InputError
from lexsmith.core.predictions import Classifier
from lexsmith.core.task import Head
from lexsmith.language_models.prompting.classifier import PromptedClassifier
from lexsmith.reviewing.contracts.findings import TOPICS, VERDICTS, Verdict

_WINDOWS = 10
_OPENING_WORDS = 12


@dataclass(frozen=True)
class Score:
    verdict: Verdict
    probabilities: dict[Verdict, float]
    topic: str | None
    answered: bool = True
    rationale: str | None = None

    @property
    def suspicion(self) -> float:
        """The probability of either unfair verdict."""
        return 1 - self.probabilities["fair"]

    @property
    def unfair_verdict(self) -> Verdict:
        """The model's verdict, or the likelier unfair one if that is fair."""
        return (
            max(VERDICTS[:2], key=self.probabilities.__getitem__) if self.verdict == "fair" else self.verdict
        )


class Scorer:
    def __init__(self, model: Classifier, name: str = "The model") -> None:
        self._model = model
        heads = sorted(model.task.heads, key=lambda head: _canonical(head.name) != "verdict")
        verdicts = next((head for head in heads if _holds_verdicts(head)), None)
        if verdicts is None:
            found = "; ".join(f"{head.name}: {', '.join(head.labels[:6])}" for head in heads)
            raise InputError(
                f"{name} cannot review contracts: its labels are ({found}). "
                "Train it on a column whose labels are fair, potentially_unfair and clearly_unfair."
            )
        self._verdicts = verdicts
        self._topics = next((head for head in heads if _holds_topics(head)), None)

    @property
    def knows_topics(self) -> bool:
        return self._topics is not None

    def score(self, texts: Sequence[str]) -> list[Score]:
        if not texts:
            return []
        predictions = self._model.predict(texts)
        verdicts = predictions[self._verdicts.name]
        topics = predictions[self._topics.name].decisions() if self._topics else [None] * len(texts)
        names = [_canonical(label) for label in self._verdicts.labels]
        scores = []
        rationales = verdicts.rationales or [None] * len(texts)
        answers = zip(verdicts.decisions(), verdicts.probabilities, topics, rationales, strict=True)
        for decision, row, topic, rationale in answers:
            by_name = {"fair": 1.0} if decision is None else dict(zip(names, row.tolist(), strict=True))
            chosen: Verdict = next(
                (verdict for verdict in VERDICTS if verdict == _canonical(str(decision))), "fair"
            )
            known_topic = _canonical(str(topic)) if _canonical(str(topic)) in TOPICS else None
            probabilities = {name: by_name.get(name, 0.0) for name in VERDICTS}
            scores.append(Score(chosen, probabilities, known_topic, decision is not None, rationale))
        return scores

    def telling_words(self, texts: Sequence[str]) -> list[str]:
        """For each text, the run of words without which the model finds it fairest."""
        if isinstance(self._model, PromptedClassifier):
            # That would take twenty more prompts for each flag.
            return [" ".join(text.split()[:_OPENING_WORDS]) for text in texts]
        runs = [_runs(text) for text in texts]
        shortened = [
            text[:start] + text[end:] for text, spans in zip(texts, runs, strict=True) for start, end in spans
        ]
        fairness = iter([score.probabilities["fair"] for score in self.score(shortened)])
        telling = []
        for text, spans in zip(texts, runs, strict=True):
            start, end = spans[int(np.argmax([next(fairness) for _ in spans]))]
            telling.append(text[start:end].strip(' ,;:.()"“”'))
        return telling


def _runs(text: str) -> list[tuple[int, int]]:
    """Runs of a few words that overlap by half, and are longer in a long text to bound the work."""
    spans = [word.span() for word in re.finditer(r"\S+", text)] or [(0, 0)]
    step = max(2, -(-len(spans) // (2 * _WINDOWS)))
    starts = range(0, max(1, len(spans) - step), step)
    return [(spans[first][0], spans[min(first + 2 * step, len(spans)) - 1][1]) for first in starts]


def _canonical(label: str) -> str:
    """`Clearly Unfair`, `clearly-unfair` and `ClearlyUnfair` are one label."""
    letters = re.sub(r"[\W_]", "", label).lower()
    return next((name for name in (*VERDICTS, *TOPICS) if name.replace("_", "") == letters), letters)


def _holds_verdicts(head: Head) -> bool:
    names = {_canonical(label) for label in head.labels}
    return not head.multi_label and "fair" in names and len(names) > 1 and names <= set(VERDICTS)


def _holds_topics(head: Head) -> bool:
    known = any(_canonical(label) in TOPICS for label in head.labels)
    return _canonical(head.name) == "topic" and known and not head.multi_label
