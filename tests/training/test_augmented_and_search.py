import random

import pytest
import toy_data

import lexsmith
from lexsmith.core.task import Example
from lexsmith.learners import searching
from lexsmith.tables.fingerprints import text_id


def variant_of(row):
    return row | {"text": row["text"] + " again", "origin": "substituted", "parent": text_id(row["text"])}


def memorable_rows():
    """Only a row's own variant gives its label away."""
    choose = random.Random(0)
    return [{"text": f"{index} {index + 500}", "label": choose.choice("ab")} for index in range(100)]


def test_variants_stay_on_their_parents_side_of_a_split(tmp_path):
    rows = memorable_rows()
    report = lexsmith.train([*rows, *map(variant_of, rows)], tmp_path / "m", model="linear")
    assert report.training.rows_by_origin == {"labelled": 100, "substituted": 100}
    assert report.models[0].heads["label"].accuracy.value < 0.7


def test_variants_of_a_dev_row_never_reach_training(tmp_path):
    dev = toy_data.unseen_rows(10)
    report = lexsmith.train(
        [*toy_data.rows(), *map(variant_of, dev)], tmp_path / "m", dev=dev, model="linear"
    )
    assert report.training.rows_by_origin == {"labelled": 80}


def augmenter(monkeypatch, make):
    def make_examples(examples, *_):
        return [Example(*make(e), origin="substituted", parents=(text_id(e.text),)) for e in examples], []

    monkeypatch.setattr("lexsmith.augmenting.making.make_examples", make_examples)


def test_train_augment_does_not_flatter_validation(tmp_path, monkeypatch):
    augmenter(monkeypatch, lambda example: (example.text + " again", example.labels))
    report = lexsmith.train(memorable_rows(), tmp_path / "m", model="linear", augment="masked")
    assert [tried.name for tried in report.training.tried if tried.chosen] == ["linear, augmented"]
    assert report.training.rows_by_origin["substituted"] > 50
    assert report.models[0].heads["label"].accuracy.value < 0.7


def test_variants_whose_label_is_doubted_are_dropped(tmp_path, monkeypatch):
    augmenter(monkeypatch, lambda example: (example.text + " again", {"label": ("other",)}))
    report = lexsmith.train(toy_data.rows(), tmp_path / "m", model="linear", augment="masked")
    assert report.training.rows_by_origin == {"labelled": 80, "substituted": 40}


def test_auto_keeps_augmentation_that_helps(tmp_path, monkeypatch, tiny_encoder):
    words = {"a": "alpha", "b": "beta"}
    augmenter(monkeypatch, lambda e: (f"{words[e.labels['label'][0]]} {e.text}", e.labels))
    dev = [
        {"text": f"{words[label]} x{'y' * index}", "label": label} for index in range(20) for label in "ab"
    ]
    options = {"dev": dev, "augment": "masked", "encoder": tiny_encoder}
    report = lexsmith.train(memorable_rows(), tmp_path / "m", **options)
    assert [tried.name for tried in report.training.tried if tried.chosen] == ["linear, augmented"]


def test_search_keeps_the_trial_that_beats_a_bad_start(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(searching, "_MOST_TRIALS", 5)
    caplog.set_level("INFO", "lexsmith")
    options = {"model": "cnn", "epochs": 3, "learning_rate": 5e-4}
    notes = lexsmith.train(toy_data.rows(), tmp_path / "m", search=True, **options).notes
    trials = [record.args for record in caplog.records if record.msg.startswith("Trial")]
    number, settings, _ = max(trials, key=lambda trial: trial[2])
    assert number > 1 and f"The best of 5 trials for cnn: {settings}." in notes


def test_search_keeps_to_its_budget(tmp_path):
    report = lexsmith.train(
        toy_data.rows(), tmp_path / "m", model="cnn", epochs=2, search=True, search_minutes=1e-9
    )
    assert any(note.startswith("The best of 1 trials") for note in report.notes)


def test_search_needs_a_network(tmp_path):
    with pytest.raises(lexsmith.InputError, match="nothing to tune"):
        lexsmith.train(toy_data.rows(), tmp_path / "m", model="linear", search=True)
