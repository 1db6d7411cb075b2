"""A stand-in for the contracts model, so that tests of the review do not depend on its weights."""

import numpy as np

from lexsmith.core.predictions import HeadPredictions
from lexsmith.core.task import Head, Task
from lexsmith.documents.read import document_from_text
from lexsmith.reviewing.contracts.concerns import concerns
from lexsmith.reviewing.contracts.contract import VERDICTS
from lexsmith.reviewing.contracts.reviewer import review_document

CLEARLY, POTENTIALLY, FAIR = VERDICTS


class ScriptedModel:
    """Gives a text the verdict and topic of the first phrase that it holds. Other texts are fair."""

    task = Task((Head("verdict", VERDICTS), Head("topic", (*concerns(), "none"))))

    def __init__(self, answers, certainty=1.0):
        self.certainty = certainty
        self.answers = answers

    def predict(self, texts):
        answers = [
            next((answer for phrase, answer in self.answers.items() if phrase in text), (FAIR, "none"))
            for text in texts
        ]
        predictions = {}
        for position, head in enumerate(self.task.heads):
            chosen = np.array([[label == answer[position] for label in head.labels] for answer in answers])
            # What doubt there is goes to the last label, `fair` or `none`.
            probabilities = chosen * self.certainty
            probabilities[:, -1] += 1 - self.certainty
            predictions[head.name] = HeadPredictions(head, chosen, probabilities, np.zeros(len(texts), bool))
        return predictions


def suspect_everything(text, verdict, topic, party=None):
    """The findings of a model that flags every sentence."""
    return review_document(document_from_text(text), ScriptedModel({"": (verdict, topic)}), party).findings
