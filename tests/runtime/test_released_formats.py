"""A folder that an earlier release wrote, with the predictions that it gave."""

import json
from pathlib import Path

import pytest
import toy_data

import lexsmith

FORMAT_1 = Path(__file__).parent / "format_1"


def test_a_folder_of_format_1_predicts_as_it_did():
    assert json.loads((FORMAT_1 / "model" / "manifest.json").read_bytes())["format_version"] == 1
    before = json.loads((FORMAT_1 / "predictions.json").read_bytes())
    now = lexsmith.predict(FORMAT_1 / "model", texts=[row["text"] for row in before])
    for old, new in zip(before, now, strict=True):
        assert new["predicted"] == old["predicted"]
        for head, probabilities in old["probabilities"].items():
            assert new["probabilities"][head] == pytest.approx(probabilities, abs=2e-6)


def test_a_folder_of_format_1_is_evaluated_beside_its_baseline():
    report = lexsmith.evaluate(FORMAT_1 / "model", toy_data.unseen_rows())
    assert [model.heads["label"].macro.f1.value for model in report.models[:2]] == [1, 1]
