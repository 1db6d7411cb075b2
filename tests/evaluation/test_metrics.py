import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn import calibration, metrics

from lexsmith.core.predictions import HeadPredictions
from lexsmith.core.task import Example, Head
from lexsmith.evaluation.bootstrap import Bootstrap, estimate
from lexsmith.evaluation.calibration import fit_rule
from lexsmith.evaluation.measuring import Entrant, calibration_curve, measure

LABELS = ("a", "b", "c", "d")


def report_on(truth, *choices, multi_label=False):
    head = Head("h", LABELS, multi_label)
    examples = [Example(f"t{i}", {"h": tuple(np.array(LABELS)[row])}, row=i) for i, row in enumerate(truth)]
    entrants = [
        Entrant(f"m{i}", {"h": HeadPredictions(head, chosen, chosen * 1.0, np.zeros(len(truth), bool))})
        for i, chosen in enumerate(choices)
    ]
    return measure(entrants, examples, "test", [], quote=True)


def values(measures):
    return [measures.precision.value, measures.recall.value, measures.f1.value]


def assert_agrees(scores, actual, predicted, present):
    def expected(**options):
        return metrics.precision_recall_fscore_support(actual, predicted, zero_division=0, **options)[:3]

    assert scores.accuracy.value == pytest.approx(metrics.accuracy_score(actual, predicted))
    assert values(scores.micro) == pytest.approx(expected(average="micro"))
    assert values(scores.macro) == pytest.approx(expected(average="macro", labels=present))
    ours = np.array([values(each) for each in scores.labels.values()]).T
    np.testing.assert_allclose(ours, expected(labels=range(4)))


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=25))
def test_single_label_metrics_agree_with_scikit_learn(pairs):
    actual, predicted = np.array(pairs).T
    scores = report_on(np.eye(4, dtype=bool)[actual], np.eye(4, dtype=bool)[predicted]).models[0].heads["h"]
    assert_agrees(scores, actual, predicted, None)
    assert scores.confusion == metrics.confusion_matrix(actual, predicted, labels=range(4)).tolist()


@given(st.lists(st.lists(st.booleans(), min_size=8, max_size=8), min_size=2, max_size=20).filter(np.any))
def test_multi_label_metrics_agree_with_scikit_learn(rows):
    actual, predicted = np.hsplit(np.array(rows), 2)
    scores = report_on(actual, predicted, multi_label=True).models[0].heads["h"]
    assert_agrees(scores, actual, predicted, np.flatnonzero((actual | predicted).any(axis=0)))


@given(st.lists(st.tuples(st.booleans(), st.floats(0, 1)), min_size=1, max_size=40))
def test_the_calibration_curve_agrees_with_scikit_learn(pairs):
    actual, stated = map(np.array, zip(*pairs, strict=True))
    observed, claimed = calibration.calibration_curve(actual, stated, n_bins=10, pos_label=True)
    curve = calibration_curve(actual, stated)
    assert (curve.x, curve.y) == (pytest.approx(claimed), pytest.approx(observed))


def test_rows_of_one_group_give_a_wider_interval():
    right = np.repeat(np.arange(20) % 2, 20)[:, None]
    by_row, by_group = (
        estimate(Bootstrap(g).sums(right)[:, 0] / 400) for g in (range(400), np.arange(400) // 20)
    )
    assert by_row.value == by_group.value == 0.5
    assert by_row.high - by_row.low == pytest.approx(2 * 1.96 * 0.5 / 20, rel=0.1)
    assert by_group.high - by_group.low > 3 * (by_row.high - by_row.low)


def test_the_comparison_is_paired():
    actual = np.arange(400) % 4
    first, second = (np.where(np.arange(400) < wrong, (actual + 1) % 4, actual) for wrong in (100, 110))
    truth, *choices = (np.eye(4, dtype=bool)[labels] for labels in (actual, first, second, first))
    report = report_on(truth, *choices)
    assert report.models[0].heads["h"].macro.f1.low < report.models[1].heads["h"].macro.f1.value
    assert [each.verdict for each in report.comparisons] == ["better", "no clear difference"]
    assert report.comparisons[1].p_value == 1


def test_calibration_undoes_overconfidence():
    random = np.random.default_rng(0)
    logits = random.normal(size=(16000, 4)) * 2
    truth = random.multinomial(1, softmax(logits, axis=1)).astype(bool)
    head, distorted = Head("h", LABELS), 5 * logits + [4, 0, 0, -4]
    probabilities = fit_rule(distorted, truth, head, True).probabilities(distorted, head)
    assert np.abs(probabilities - softmax(logits, axis=1)).mean() < 0.01


def test_a_poor_model_still_gives_a_rare_label_about_as_often_as_it_occurs():
    random, head = np.random.default_rng(0), Head("h", LABELS, multi_label=True)
    truth = random.random((5150, 4)) < 0.03
    scores = 0.7 * truth + random.normal(size=truth.shape)
    given = fit_rule(scores[:150], truth[:150], head, False).apply(scores[150:], head).chosen
    assert 0.01 < given.mean() < 0.09
