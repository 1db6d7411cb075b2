import csv
import json
from pathlib import Path

import numpy as np
import polars
import pytest
import toy_data

import lexsmith
from lexsmith import InputError
from lexsmith.core.task import Head, Task
from lexsmith.evaluation.calibration import fit_rule
from lexsmith.runtime.decisions import are_right, rules_at, shortfalls

USUAL, ODD = "the court overrules that ruling today.", "zzzz"
SKEWED = Head("h", ("other", "a", "b"), background="other")


def noisy(head, rows, seed, shares=(0.8, 0.1, 0.1)):
    """Scores that point to the truth, though not always."""
    draw = np.random.default_rng(seed)
    truth = (
        draw.random((rows, 3)) < 0.2
        if head.multi_label
        else np.eye(3, dtype=bool)[draw.choice(3, rows, p=shares)]
    )
    return (3 if head.multi_label else 2) * truth + draw.normal(size=truth.shape), truth


@pytest.mark.parametrize("head", [SKEWED, Head("h", ("a", "b", "c"), multi_label=True)])
def test_the_precision_holds_on_new_rows_for_notable_answers_too(head):
    rule = fit_rule(*noisy(head, 3000, 0), head, always_a_label=not head.multi_label)
    scores, truth = noisy(head, 20_000, 1)
    whole = rule.apply(scores, head)
    kept = rule.held_back(whole, 0.95)
    right, answered = are_right(kept.chosen, truth), ~kept.abstained
    assert are_right(whole.chosen, truth).mean() < 0.95 <= right[answered].mean()
    assert answered.mean() > 0.3
    assert right[kept.chosen[:, 1:].any(axis=1)].mean() > 0.93
    assert (kept.probabilities == whole.probabilities).all()


def test_the_precision_holds_at_another_base_rate():
    rule = fit_rule(*noisy(SKEWED, 3000, 0, (0.34, 0.33, 0.33)), SKEWED, True)
    shifted = rules_at({"a": 0.05, "b": 0.05}, {"h": rule}, Task((SKEWED,)))["h"]
    scores, truth = noisy(SKEWED, 40_000, 1, (0.9, 0.05, 0.05))
    chosen = shifted.held_back(shifted.apply(scores, SKEWED), 0.9).chosen
    assert are_right(chosen, truth)[chosen[:, 1:].any(axis=1)].mean() > 0.9


def test_twenty_rows_without_a_mistake_do_not_show_95_percent():
    head = Head("h", ("a", "b"))
    truth = np.eye(2, dtype=bool)[np.arange(20) % 2]
    rule = fit_rule(truth * 9.0, truth, head, True)
    answers = rule.apply(truth * 9.0, head)
    assert rule.held_back(answers, 0.95).abstained.all() and not rule.held_back(answers, 0.85).abstained.any()
    (notice,) = shortfalls({"h": rule}, Task((head,)), 0.95)
    assert "no answer is given. Ask for 0.89 or less" in notice


def test_the_command_abstains_keeps_the_probabilities_and_says_what_is_left(toy_model, run, tmp_path):
    (path := tmp_path / "texts.txt").write_text(f"{USUAL}\n{ODD}\n")
    status, out, err = run("predict", toy_model, path, "--precision", 0.9)
    usual, odd = map(json.loads, out.splitlines())
    assert (status, usual["predicted"], odd["predicted"]) == (0, {"label": "overruling"}, {"label": None})
    assert sum(odd["probabilities"]["label"].values()) == pytest.approx(1)
    assert 'Answered "label" for 1 of 2 rows' in err
    assert "do not support a precision of 0.999" in run("predict", toy_model, path, "--precision", 0.999)[2]
    assert "For 95%, give 0.95" in run("predict", toy_model, path, "--precision", 95)[2]


def test_reports_show_the_share_that_is_left(toy_model):
    rows = [*toy_data.unseen_rows(19), {"text": ODD, "label": "other"}]
    report = lexsmith.evaluate(toy_model, rows)
    at_80 = report.models[0].heads["label"].at_precision[0]
    assert (at_80.asked, at_80.answered, at_80.right) == (0.8, 0.95, 1)
    assert any("1 row(s) are like nothing" in note for note in report.notes)
    assert "only at a given precision" in (toy_model / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    "model", ["overruling", *sorted(Path(__file__).parents[1].glob("runtime/format_[12]/**/model"))]
)
def test_an_older_model_says_what_it_lacks(model):
    assert "unfamiliar" not in lexsmith.predict(model, texts=[{"text": ODD, "fact": ODD}])[0]
    with pytest.raises(InputError, match="leave out --precision"):
        lexsmith.predict(model, texts=[USUAL], precision=0.9)


def test_unfamiliar_text_is_marked_in_every_output(toy_model, tmp_path):
    texts = [
        USUAL,
        "the court overrules that verdict today.",
        ODD,
        "zzzz, 12.",
        "Der Mieter zahlt die Miete bar.",
        "",
    ]
    rows = lexsmith.predict(toy_model, texts=texts, out=tmp_path / "out.csv")
    expected = [False, False, True, True, True, False]
    assert [row["unfamiliar"] for row in rows] == list(rows.to_frame()["unfamiliar"]) == expected
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [json.loads(row["unfamiliar"]) for row in csv.DictReader(file)] == expected
    assert lexsmith.load(toy_model).predict([])["label"].unfamiliar.tolist() == []


def test_a_name_from_training_is_as_unfamiliar_as_any_other(tmp_path):
    rows = [row | {"text": f"Mr Quillfeather Vostrikov: {row['text']}"} for row in toy_data.rows()]
    lexsmith.train(rows, tmp_path / "model", model="linear")
    assert lexsmith.predict(tmp_path / "model", texts=["Quillfeather Vostrikov"])[0]["unfamiliar"]


@pytest.mark.parametrize("as_lists", [False, True])
def test_the_estimator_abstains_only_when_asked(as_lists):
    rows = toy_data.rows()
    labels = [[row["label"]] if as_lists else row["label"] for row in rows]
    classifier = lexsmith.TextClassifier(model="linear").fit([row["text"] for row in rows], labels)
    sure = ["overruling"] if as_lists else "overruling"
    assert list(classifier.predict([USUAL, ODD], precision=0.9)) == [sure, None]
    assert classifier.predict([ODD])[0] is not None
    assert classifier.unfamiliar([USUAL, ODD]).tolist() == [False, True]


def test_a_spreadsheet_tells_no_answer_from_no_label(tmp_path):
    rows = [row | {"tags": "timing" * ("timing" in row["tags"])} for row in toy_data.rows()]
    model = tmp_path / "model"
    lexsmith.train(rows, model, model="linear", multi_label="tags")
    table = toy_data.write_csv(
        tmp_path / "in.csv", [{"text": "the court cites the claim on the record."}, {"text": ODD}]
    )
    lexsmith.predict(model, table, precision=0.8, out=tmp_path / "parts", ray="local")
    parts = polars.read_parquet(tmp_path / "parts")
    assert parts["abstained_tags"].to_list() == parts["unfamiliar"].to_list() == [False, True]
