import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import toy_data
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MultiLabelBinarizer
from sklearn.utils import estimator_checks

import lexsmith
from lexsmith import InputError
from lexsmith.training.classifier import TextClassifier

ROWS, NEW = pd.DataFrame(toy_data.rows(), index=range(500, 580)), pd.DataFrame(toy_data.unseen_rows())


@pytest.fixture(autouse=True)
def no_plots(monkeypatch):
    """Drawing the report's curves takes most of a small fit."""
    monkeypatch.setattr("lexsmith.evaluation.rendering._curves_plot", lambda *_: None)


def linear(**options):
    return TextClassifier(model="linear", **options)


@pytest.mark.parametrize(
    "classes", [("other", "overruling"), (10, 2), (False, True), ("yes", "Yes "), ("?", "a;b")]
)
def test_labels_come_back_as_they_were_given(classes):
    given, wanted = (
        each["label"].map(dict(zip(("other", "overruling"), classes, strict=True))) for each in (ROWS, NEW)
    )
    model = linear().fit(ROWS["text"], given)
    assert model.classes_.tolist() == sorted(classes)
    found = model.predict(NEW["text"])
    assert found.tolist() == wanted.tolist() and type(found.tolist()[0]) is type(classes[0])
    assert (model.classes_[model.predict_proba(NEW["text"]).argmax(axis=1)] == found).all()


def test_it_is_the_same_run_as_train_and_needs_no_folder(tmp_path, monkeypatch, toy_model):
    monkeypatch.chdir(tmp_path)
    model = pickle.loads(pickle.dumps(linear().fit(ROWS["text"].tolist(), ROWS["label"].to_numpy())))
    assert list(tmp_path.iterdir()) == []
    expected = lexsmith.load(toy_model).predict(NEW["text"].tolist())["label"].probabilities
    assert np.array_equal(model.predict_proba(NEW[["text"]]), expected)
    model.save("saved")
    assert (tmp_path / "saved/manifest.json").read_bytes() == (toy_model / "manifest.json").read_bytes()
    assert lexsmith.evaluate([model, "saved"], NEW).to_frame()["macro_f1"][:2].to_list() == [1, 1]
    with pytest.raises(InputError, match="already exists"):
        model.save("saved")


def test_in_a_pipeline_a_cross_validation_and_a_search():
    pipeline = make_pipeline(FunctionTransformer(lambda frame: frame["text"]), linear())
    scores = cross_val_score(
        pipeline, ROWS, ROWS["label"], groups=ROWS["doc"], cv=GroupKFold(2), scoring="roc_auc"
    )
    assert scores.min() > 0.9
    search = GridSearchCV(TextClassifier(), {"model": ["linear", "tfidf"]}, cv=2, error_score="raise")
    assert search.fit(ROWS["text"], ROWS["label"], groups=None).score(NEW["text"], NEW["label"]) == 1
    assert is_classifier(search) and not hasattr(clone(search.best_estimator_), "classes_")


def test_several_labels_as_lists_or_as_a_matrix():
    given, wanted = (each["tags"].str.split(";") for each in (ROWS, NEW))
    assert linear().fit(ROWS["text"], given).score(NEW["text"], wanted) > 0.9
    binarizer = MultiLabelBinarizer(classes=["never", "paper", "plea", "timing"])
    model = linear().fit(ROWS["text"], binarizer.fit_transform(given))
    assert model.score(NEW["text"], binarizer.transform(wanted)) > 0.9
    assert not model.predict_proba(NEW["text"])[:, 0].any()


def test_unlabelled_texts_and_groups_reach_the_run():
    texts = pl.Series(ROWS["text"].tolist())
    report = linear().fit(texts, ROWS["label"], unlabeled=NEW["text"].tolist(), groups=ROWS["doc"]).report_
    assert report.groups == 6 and "self-trained" in report.training.tried[1].name


def test_an_empty_text_gets_the_commoner_label():
    model = linear().fit(ROWS["text"], ROWS["body"] == "bench")
    assert model.predict(["", None]).tolist() == [False, False] and len(model.predict([])) == 0
    assert model.predict_proba([""]).sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [
        ("one text", ["a"], "not str"),
        (ROWS, ROWS["label"], "Pass one column"),
        (np.ones((4, 1)), [0, 1, 0, 1], "must be strings"),
        (["a", "b"], [0, 1, 1], "2 texts, 3 labels"),
        (["a", "b", "c"], [0, None, 1], "unlabeled="),
        (["a", "b"], [0.5, 1.5], "continuous"),
        (["a", "b"], [1, 1], "two classes"),
    ],
)
def test_bad_input(texts, labels, message):
    with pytest.raises(InputError, match=message):
        (model := linear()).fit(texts, labels)
    with pytest.raises(NotFittedError):
        model.predict(["a"])


@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_estimator_tags_renamed",
        "check_valid_tag_types",
        "check_no_attributes_set_in_init",
        "check_do_not_raise_errors_in_init_or_set_params",
        "check_parameters_default_constructible",
        "check_get_params_invariance",
        "check_set_params",
        "check_mixin_order",
        "check_estimators_unfitted",
    ],
)
def test_the_checks_of_scikit_learn_that_need_no_numeric_features(check):
    getattr(estimator_checks, check)("TextClassifier", linear())


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_every_command_takes_a_frame_and_gives_a_result_that_shows_itself(tmp_path, frame):
    rows, new = frame(toy_data.rows(120)[:80]), frame(toy_data.unseen_rows())
    gendered = frame([row | {"text": f"He says {row['text']}"} for row in toy_data.rows(10)])
    results = {
        "<Report: m, macro F1 1.000 on 40 rows>": lexsmith.train(
            rows, tmp_path / "m", dev=new, unlabeled=gendered, model="linear"
        ),
        "<Preparation: 80 of 80 rows kept>": lexsmith.prepare(rows, tmp_path / "parts"),
        "<Augmented: 20 rows, 10 of them new>": lexsmith.augment(gendered, method="identity"),
    }
    assert list(results) == list(map(repr, results.values()))
    assert [len(result.to_frame()) for result in results.values()] == [3, 3, 20]
    assert all("<table>" in result._repr_html_() for result in results.values())
