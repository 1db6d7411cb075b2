import json
import os
import shutil
import subprocess
import sys

import pytest
import toy_data

from lexsmith.tables.tables import read_table

NEW = toy_data.unseen_rows(22)


@pytest.fixture
def new_rows(tmp_path):
    return toy_data.write_csv(tmp_path / "new.csv", NEW)


def assert_refused(result, message):
    status, output, errors = result
    assert (status, output) == (2, "")
    assert errors.splitlines()[-1].startswith("error: ") and message in errors.splitlines()[-1]


def test_train_prints_json_and_says_what_it_read(run, tmp_path, new_rows):
    data = toy_data.write_csv(tmp_path / "train.csv", toy_data.rows())
    status, output, errors = run("train", data, "--dev", new_rows, "--out", tmp_path / "m", "--json")
    assert status == 0
    assert json.loads(output) == json.loads((tmp_path / "m/report.json").read_text())
    assert [model["name"] for model in json.loads(output)["models"]] == ["m", "TF-IDF", "majority class"]
    assert "overruling 40, other 40" in errors
    assert_refused(run("train", data, "--out", tmp_path / "m"), "--overwrite")


def test_piped_predictions_keep_order_fields_and_empty_texts(run, toy_model, tmp_path):
    rows = [*NEW[:5], NEW[5] | {"text": " "}, *NEW[6:]]
    status, output, _ = run("predict", toy_model, toy_data.write_csv(tmp_path / "in.csv", rows))
    lines = [json.loads(line) for line in output.splitlines()]
    assert status == 0
    assert [{key: line[key] for key in NEW[0]} for line in lines] == rows
    empty = lines.pop(5)
    assert (empty["predicted"], empty["probabilities"]) == ({"label": None}, {"label": None})
    assert all(line["predicted"] == {"label": line["label"]} for line in lines)
    assert all(sum(line["probabilities"]["label"].values()) == pytest.approx(1) for line in lines)


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_predictions_as_a_table_and_again_on_that_table(run, toy_model, new_rows, tmp_path, suffix):
    first, second = tmp_path / f"first.{suffix}", tmp_path / f"second.{suffix}"
    assert run("predict", toy_model, new_rows, "--out", first)[0] == 0
    assert run("predict", toy_model, first, "--out", second)[0] == 0
    table = read_table(second)
    assert table.strings("doc") == [row["doc"] for row in NEW]
    assert (
        table.strings("predicted_label") == table.strings("input_predicted_label") == table.strings("label")
    )
    assert_refused(run("predict", toy_model, first, "--out", first, "--overwrite"), "replace the input")


def test_documents_are_predicted_by_sentence_and_a_bad_one_is_named(run, toy_model, tmp_path):
    (tmp_path / "good.md").write_text(
        "The court overrules the claim today. The panel cites its order in part."
    )
    (tmp_path / "bad.pdf").write_text("not a PDF")
    status, output, errors = run("predict", toy_model, tmp_path)
    assert status == 2 and "bad.pdf" in errors
    assert [json.loads(line)["predicted"]["label"] for line in output.splitlines()] == ["overruling", "other"]


def test_evaluate_leaves_out_rows_that_were_trained_on(run, toy_model, tmp_path):
    seen = [row | {"text": row["text"].upper()} for row in toy_data.rows(3)]
    test = toy_data.write_csv(tmp_path / "test.csv", seen + NEW)
    status, output, errors = run("evaluate", toy_model, toy_model, "--test", test, "--json")
    report = json.loads(output)
    assert (status, report["rows"], report["seen_in_training"]) == (0, 22, [2, 3, 4])
    assert "trained on: rows 2, 3, 4" in errors
    assert [each["verdict"] for each in report["comparisons"]][::2] == ["no clear difference", "better"]


def test_the_page_is_self_contained_and_text_stays_text(run, toy_model, tmp_path):
    hostile = {"text": "the court overrules <script>alert(1)</script> [red]\x1b[2J", "label": "other"}
    test = toy_data.write_csv(tmp_path / "test.csv", [*NEW, hostile])
    status, output, _ = run("evaluate", toy_model, "--test", test, "--out", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert status == 0 and "[red]" in output and "\x1b" not in output
    assert "&lt;script&gt;" in page and "<script" not in page
    assert "<svg" in page and "src=" not in page and "<link" not in page


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", [], "empty"),
        ("sentence,label\na,x\nb,y\n", [], 'no column "text"'),
        ("text,lable\na,x\nb,y\n", [], 'Did you mean "lable"'),
        ("text,label\na,x\nb,x\n", [], "at least two classes"),
        ("text,label\na,x\nb,y\n", ["--model", "lineer"], 'Did you mean "linear"'),
        ("text,label\na,x\nb,y\n", ["--lora"], "--lora tunes an encoder"),
    ],
)
def test_bad_training_input(run, tmp_path, content, options, message):
    (tmp_path / "rows.csv").write_text(content)
    assert_refused(run("train", tmp_path / "rows.csv", "--out", tmp_path / "m", *options), message)
    assert not (tmp_path / "m").exists()


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        ("model.onnx", lambda content: content[:100], "model.onnx does not match its checksum"),
        ("tokenizer.json", lambda content: None, "tokenizer.json is missing"),
        ("manifest.json", lambda content: content[:100], "manifest.json is not valid"),
        ("manifest.json", lambda content: b"[]", "manifest.json is not valid"),
        ("manifest.json", lambda content: content.replace(b'"other",', b"", 1), "manifest.json is not valid"),
        (
            "manifest.json",
            lambda content: content.replace(b'version": 3', b'version": 99'),
            "format 99 is newer",
        ),
        ("manifest.json", lambda content: None, "not a lexsmith model folder"),
    ],
)
def test_a_corrupt_model_folder(run, toy_model, new_rows, tmp_path, file, change, message):
    path = shutil.copytree(toy_model, tmp_path / "m") / file
    changed = change(path.read_bytes())
    path.unlink() if changed is None else path.write_bytes(changed)
    assert_refused(run("predict", tmp_path / "m", new_rows), message)


def test_an_unreachable_hub(new_rows, tmp_path):
    command = [
        sys.executable,
        "-m",
        "lexsmith",
        "train",
        new_rows,
        "--out",
        tmp_path / "m",
        "--model",
        "hybrid",
    ]
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "hub")}
    done = subprocess.run(command, env=offline, capture_output=True, text=True)
    assert_refused((done.returncode, done.stdout, done.stderr), "--model linear")


def test_a_missing_extra_gives_its_install_command(run, new_rows, tmp_path, monkeypatch):
    monkeypatch.setattr("lexsmith.core.errors.find_spec", lambda name: None)
    assert_refused(
        run("train", new_rows, "--model", "cnn", "--out", tmp_path / "m"), 'pip install ".[train]"'
    )


def test_evaluating_and_predicting_import_no_torch(toy_model, new_rows, tmp_path):
    script = (
        "import sys, lexsmith; model, rows, out = sys.argv[1:]; lexsmith.predict(model, rows);"
        "lexsmith.evaluate(model, rows, out=out); print({'torch', 'transformers', 'onnx'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, toy_model, new_rows, tmp_path / "report.html"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "set()\n"
