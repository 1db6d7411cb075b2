"""A user's own classifier, or a prompted one, which judges each sentence alone."""

import re

from lexsmith.core.document import Document
from lexsmith.core.errors import InputError
from lexsmith.core.predictions import Classifier
from lexsmith.core.task import Head, Task
from lexsmith.reviewing.contracts.concerns import concerns
from lexsmith.reviewing.contracts.contract import VERDICTS, Judgement

_MEANINGS = {
    "fair": "It is no right or duty, or binds both parties alike, or is an ordinary term.",
    "potentially_unfair": "It is ambiguous or open-ended enough to be used against a party, or is a trap.",
    "clearly_unfair": "It imposes a significant imbalance: one party alone may end or change the contract, "
    "or escapes or shifts liability.",
}


def verdict_task() -> Task:
    return Task((Head("verdict", tuple(_MEANINGS), descriptions=_MEANINGS, background="fair"),))


class SentenceModel:
    """Finds the verdicts and topics among a model's heads, whatever it calls them."""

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
        self._topics = next((h for h in heads if _canonical(h.name) == "topic" and not h.multi_label), None)

    def judgements(self, document: Document) -> dict[int, Judgement]:
        """By sentence. A lead-in is judged with each of its items."""
        sentences = document.sentences
        asked = [index for index, each in enumerate(sentences) if not (each.is_heading or each.is_lead_in)]
        judgements = dict.fromkeys(range(len(sentences)), Judgement())
        if not asked:
            return judgements
        predictions = self._model.predict([sentences[index].with_lead_in for index in asked])
        verdicts = predictions[self._verdicts.name]
        fair = [_canonical(label) for label in self._verdicts.labels].index("fair")
        topics = predictions[self._topics.name].decisions() if self._topics else [None] * len(asked)
        for row, (index, decision) in enumerate(zip(asked, verdicts.decisions(), strict=True)):
            topic = _canonical(str(topics[row]))
            judgements[index] = Judgement(
                verdict=next((each for each in VERDICTS if each == _canonical(str(decision))), None),
                suspicion=None if decision is None else 1 - float(verdicts.probabilities[row, fair]),
                topic=topic if topic in concerns() else None,
                rationale=verdicts.rationales[row] if verdicts.rationales else None,
            )
        return judgements


def _canonical(label: str) -> str:
    """`Clearly Unfair`, `clearly-unfair` and `ClearlyUnfair` are one label."""
    letters = re.sub(r"[\W_]", "", label).lower()
    return next((name for name in (*VERDICTS, *concerns()) if name.replace("_", "") == letters), letters)


def _holds_verdicts(head: Head) -> bool:
    names = {_canonical(label) for label in head.labels}
    return not head.multi_label and "fair" in names and len(names) > 1 and names <= set(VERDICTS)
