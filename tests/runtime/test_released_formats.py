"""Folders that earlier releases wrote, with the predictions that they gave."""

import json
import pickle
import shutil
from pathlib import Path

import pytest
import toy_data

import lexsmith

HERE = Path(__file__).parent
RELEASED = {"format_1": 1, "format_2/linear": 2, "format_2/cnn": 2}


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_folder_predicts_as_it_did(name):
    manifest = json.loads((HERE / name / "model" / "manifest.json").read_bytes())
    assert manifest["format_version"] == RELEASED[name]
    before = json.loads((HERE / name / "predictions.json").read_bytes())
    now = lexsmith.predict(HERE / name / "model", texts=[row["text"] for row in before])
    for old, new in zip(before, now, strict=True):
        assert new["predicted"] == old["predicted"]
        for head, probabilities in old["probabilities"].items():
            assert new["probabilities"][head] == pytest.approx(probabilities, abs=2e-6)


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_folder_knows_its_rows_and_is_evaluated_beside_its_baseline(name):
    report = lexsmith.evaluate(HERE / name / "model", toy_data.rows(2) + toy_data.unseen_rows())
    assert report.seen_in_training == [1, 2]
    assert [model.heads["label"].macro.f1.value for model in report.models[:2]] == [1, 1]


@pytest.mark.parametrize("top_folder", [True, False])
def test_a_zipped_folder_opens_as_it_is(tmp_path, toy_model, top_folder):
    where = (toy_model.parent, toy_model.name) if top_folder else (toy_model,)
    archive = shutil.make_archive(str(tmp_path / "model"), "zip", *where)
    texts = [row["text"] for row in toy_data.unseen_rows()]
    model = pickle.loads(pickle.dumps(lexsmith.load(archive)))
    assert lexsmith.predict(model, texts=texts) == lexsmith.predict(toy_model, texts=texts)
    report = lexsmith.evaluate(archive, toy_data.rows(90))
    assert (report.rows, report.models[1].name) == (10, "TF-IDF")


def test_a_file_that_is_no_archive_of_a_model(tmp_path):
    (tmp_path / "notes.zip").write_text("notes")
    with pytest.raises(lexsmith.InputError, match="nor a ZIP archive"):
        lexsmith.load(tmp_path / "notes.zip")
    (tmp_path / "empty").mkdir()
    with pytest.raises(lexsmith.InputError, match="has no manifest"):
        lexsmith.load(shutil.make_archive(str(tmp_path / "empty"), "zip", tmp_path / "empty"))
