from types import SimpleNamespace

import numpy as np

from lexsmith.core.predictions import HeadPredictions
from lexsmith.core.task import Head
from lexsmith.tables.examples import Truth
from lexsmith.training import teaching


def test_self_training_stops_at_the_first_round_that_is_no_better(monkeypatch):
    merits = iter([0.92, 0.91, 0.99])
    monkeypatch.setattr(teaching, "_student_of", lambda *_: SimpleNamespace(merit=next(merits)))
    rounds = teaching.self_train(SimpleNamespace(name="linear", merit=0.90), [], rounds=5)
    assert [each.merit for each in rounds] == [0.90, 0.92, 0.91]


def test_a_label_that_the_teacher_gets_wrong_needs_more_confidence():
    probabilities = np.array([[0.7, 0.3]] * 50 + [[0.3, 0.7]] * 50)
    actual = np.array([0] * 70 + [1] * 30)
    answers = HeadPredictions(Head("h", ("a", "b")), probabilities > 0.5, probabilities, np.zeros(100, bool))
    truth = Truth(np.eye(2, dtype=bool)[actual], np.ones(100, bool))
    assert teaching.confidence_thresholds(answers, truth).tolist() == [0.6, 0.85]
