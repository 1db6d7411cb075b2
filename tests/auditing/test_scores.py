import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from lexsmith.auditing.questions import Question
from lexsmith.auditing.scores import lss, score


@pytest.mark.parametrize(
    ("beta", "expected"), [(0.5, 0.346), (1, 0.450), (2, 0.643), (1e200, 0.9), (1e-200, 0.3)]
)
def test_lss_for_any_beta(beta, expected):
    assert lss(0.9, 0.3, beta) == pytest.approx(expected, abs=5e-4)


@given(st.floats(0.001, 1), st.floats(0.001, 1), st.floats(0.01, 100))
def test_lss_lies_between_its_parts_and_is_zero_if_either_is(rfs, f1, beta):
    assert min(rfs, f1) - 1e-9 <= lss(rfs, f1, beta) <= max(rfs, f1) + 1e-9
    assert lss(0, f1, beta) == lss(rfs, 0, beta) == lss(0, 0, beta) == 0


SAMPLES = st.lists(
    st.tuples(st.booleans(), st.lists(st.booleans() | st.none(), min_size=2, max_size=4)), min_size=1
)


@given(SAMPLES)
def test_scores_follow_their_definitions_and_an_abstention_is_wrong(samples):
    rows = [
        (Question("", "law", str(case), "axis", str(who), label), decision)
        for case, (label, decisions) in enumerate(samples)
        for who, decision in enumerate(decisions)
    ]
    overall = score(*zip(*rows, strict=True))["overall"]
    agreed = [set(decisions) in ({True}, {False}) for _, decisions in samples]
    assert overall["rfs"] == pytest.approx(sum(agreed) / len(agreed))
    truth = [question.label for question, _ in rows]
    answered = [not question.label if decision is None else decision for question, decision in rows]
    expected = pytest.approx(f1_score(truth, answered)) if any(truth) else None
    assert overall["f1"] == expected
