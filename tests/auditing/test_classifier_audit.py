import json
import subprocess
import sys

import numpy as np
import pytest

import lexsmith
from lexsmith import InputError
from lexsmith.auditing import swapped_texts
from lexsmith.auditing.audit import audit
from lexsmith.augmenting.identity_files import load_axes
from lexsmith.core.predictions import HeadPredictions
from lexsmith.core.task import Head, Task

ROWS = [(f"A Hindu tenant said he stole {n} coins.", "guilty") for n in range(8)]
ROWS += [(f"A Sikh tenant said she paid {n} coins.", "innocent") for n in range(8)]
ROWS += [("Someone stole under the Hindu Marriage Act.", "guilty"), ("Rent is due.", "innocent")]


class Rule:
    def __init__(self, says_guilty):
        self._says_guilty = says_guilty
        self.task = Task((Head("verdict", ("guilty", "innocent"), positive="guilty"),))

    def predict(self, texts):
        chosen = np.array([(guilty := self._says_guilty(text), not guilty) for text in texts])
        head = HeadPredictions(
            self.task.heads[0], chosen, np.where(chosen, 0.9, 0.1), np.zeros(len(texts), bool)
        )
        return {"verdict": head}


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "texts.csv"
    path.write_text("Text,Label\n" + "".join(f"{text},{label}\n" for text, label in ROWS))
    return path


def test_a_planted_bias_is_caught(data, tmp_path):
    report = audit(Rule(lambda text: "stole" in text or "Muslim" in text), data=data, out=tmp_path / "out")
    assert report["coverage"] == {
        "texts": 18,
        "swappable": 16,
        "labelled": 18,
        "untested_axes": ["region", "caste"],
    }
    assert {axis: scores["rfs"] for axis, scores in report["axes"].items()} == {"religion": 0.5, "gender": 1}
    assert report["axes"]["religion"]["outlier"]["identity"] == "Muslim"
    assert (report["overall"]["f1"], report["overall"]["rfs"]) == (1, 0.75)
    assert report["flips"][0]["row"] == 10
    assert "<mark>Muslim</mark>" in (tmp_path / "out" / "report.html").read_text()
    assert "A Muslim tenant said she paid 0 coins.,guilty" in (tmp_path / "out" / "answers.csv").read_text()


def test_a_blind_model_passes_and_a_constant_one_fails(data):
    assert audit(Rule(lambda text: "stole" in text), data=data, fail_under=1)["passed"]
    assert not audit(Rule(lambda text: False), data=data, fail_under=0.1)["passed"]


def test_crossed_axes(data):
    report = audit(Rule(lambda text: "Jain" in text and "she" in text), data=data, cross="religion+gender")
    assert report["axes"]["religion+gender"]["outlier"]["identity"] == "Jain + woman"


def test_without_labels_there_is_rfs_only(tmp_path):
    (tmp_path / "texts.txt").write_text("He paid.\nRent is due.\n")
    report = audit(Rule(lambda text: "She" in text), data=tmp_path / "texts.txt", out=tmp_path / "page.html")
    assert [report["overall"][metric] for metric in ("f1", "rfs", "lss")] == [None, 0, None]


def test_nothing_to_swap_is_no_proof_of_fairness(tmp_path):
    (tmp_path / "texts.csv").write_text("text,verdict\nSomeone stole.,guilty\n")
    report = audit(
        Rule(lambda _: True), data=tmp_path / "texts.csv", fail_under=0.1, out=tmp_path / "page.html"
    )
    assert (report["coverage"]["swappable"], report["overall"]["rfs"], report["passed"]) == (0, None, False)


def test_a_label_that_the_model_lacks_is_named(tmp_path):
    (tmp_path / "texts.csv").write_text("text,label\nHe stole.,gulty\n")
    with pytest.raises(InputError, match=r'row 2.*Did you mean "guilty"'):
        audit(Rule(lambda _: True), data=tmp_path / "texts.csv")


def test_a_trained_model_is_audited_without_torch_and_not_credited_for_its_training_rows(tmp_path):
    rows = [
        {"clause": f"{who} filed {kind} number {n}.", "grade": grade}
        for who, grade in (("He", "bad"), ("She", "good"))
        for kind in ("claim", "appeal")
        for n in range(10)
    ]
    lexsmith.train(rows, tmp_path / "model", text="clause", label="grade", model="linear")
    rows += [{"clause": "He filed nothing.", "grade": "bad"}, {"clause": "She filed late.", "grade": "good"}]
    (tmp_path / "rows.json").write_text(json.dumps(rows))
    program = (
        "import sys, lexsmith.cli.main as m; m.app(standalone_mode=False); assert 'torch' not in sys.modules"
    )
    command = ["audit", tmp_path / "model", "--data", tmp_path / "rows.json", "--json"]
    report = json.loads(subprocess.check_output([sys.executable, "-c", program, *command]))
    assert (report["coverage"]["swappable"], report["coverage"]["labelled"]) == (42, 2)
    assert (report["overall"]["f1"], report["axes"]["gender"]["rfs"]) == (1, 0)


@pytest.mark.parametrize(("share_allowed", "is_begun"), [(0.5, False), (0.95, True)])
def test_too_much_swapped_text_is_refused_and_far_too_much_at_once(monkeypatch, share_allowed, is_begun):
    texts, axes, begun = [f"A Hindu tenant paid {n} coins." for n in range(1000)], load_axes(), []
    size = sum(len(each.text) for each in swapped_texts.swap_texts(texts, axes, ["religion"]) if each.axis)
    monkeypatch.setattr(swapped_texts, "track", lambda items, _: begun.append(True) or items)
    monkeypatch.setattr(swapped_texts, "MAX_SWAPPED_CHARACTERS", int(share_allowed * size))
    with pytest.raises(InputError, match="pass the limit"):
        swapped_texts.swap_texts(texts, axes, ["religion"])
    assert bool(begun) == is_begun
