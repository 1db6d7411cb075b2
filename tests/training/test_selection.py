from types import SimpleNamespace

import numpy as np
import pytest
import toy_data

import lexsmith
from lexsmith.core.predictions import HeadPredictions
from lexsmith.core.task import Head
from lexsmith.tables.examples import Truth
from lexsmith.training import architectures, teaching
from lexsmith.training.selection import smallest_within_noise


def candidate(f1, megabytes, seed, taught=None):
    samples = np.r_[f1, f1 + np.random.default_rng(seed).normal(0, 0.01, 1000)]
    sizes = {"size_bytes": megabytes * 1e6, "pseudo_labelled": taught}
    return SimpleNamespace(macro_f1=samples, expected_f1=samples, merit=f1, **sizes)


def test_a_student_is_kept_unless_it_has_drifted():
    plain = candidate(0.90, 0.1, 0)
    level, drifted = candidate(0.89, 1, 1, taught=True), candidate(0.85, 1, 1, taught=True)
    assert smallest_within_noise([plain, level]) is level
    assert smallest_within_noise([plain, drifted]) is plain


def test_a_large_model_must_lead_by_more_than_noise():
    weak, small = candidate(0.85, 0.1, 0), candidate(0.90, 1, 1)
    close, clear = candidate(0.905, 130, 2), candidate(0.95, 130, 2)
    assert smallest_within_noise([weak, small, close]) is small
    assert smallest_within_noise([weak, small, clear]) is clear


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


@pytest.mark.parametrize(("max_size", "tried"), [(10, ["small-hybrid"]), (5, ["hybrid"]), (200, ["hybrid"])])
def test_auto_tries_the_small_hybrid_where_only_it_fits(tmp_path, monkeypatch, tiny_encoder, max_size, tried):
    for name in ("SMALL_ENCODER", "ENGLISH_ENCODER"):
        monkeypatch.setattr(architectures, name, tiny_encoder)
    rows = toy_data.rows()
    noisy = [row | {"label": "other"} for row in rows[:10]] + rows[10:]
    report = lexsmith.train(noisy, tmp_path / "model", max_size=max_size)
    assert [each.name for each in report.training.tried] == ["linear", "tfidf", *tried]
