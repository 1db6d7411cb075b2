import json
import random
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
import toy_data
from safetensors.numpy import load_file, save_file

import lexsmith
from lexsmith import InputError
from lexsmith.learners.encoders import encoder_config, load_encoder
from lexsmith.learners.students import SHAPES, Student
from lexsmith.training import saving

HEADS = ["label", "body", "tags"]
NEW = toy_data.unseen_rows()
TEXTS = [row["text"] for row in NEW]


def accuracy(folder, head="label"):
    return lexsmith.evaluate(folder, NEW).models[0].heads[head].accuracy.value


def probabilities(model, texts):
    return np.hstack([answers.probabilities for answers in model.predict(texts).values()])


@pytest.fixture
def pool(tmp_path):
    (tmp_path / "pool.txt").write_text("\n".join(row["text"] for row in toy_data.unseen_rows(150, 120)))
    return tmp_path / "pool.txt"


@pytest.mark.parametrize(
    "options",
    [
        {"model": "linear"},
        {"model": "hybrid", "encoder": "TINY"},
        {"model": "cnn", "epochs": 15},
        {"model": "gru", "epochs": 10, "learning_rate": 0.01},
        {"model": "bilstm", "epochs": 12, "learning_rate": 0.01},
        {"model": "bigru", "epochs": 6, "learning_rate": 0.003},
        {"model": "convbilstm", "epochs": 8, "learning_rate": 0.01},
        {"model": "hf:TINY", "learning_rate": 0.01},
    ],
    ids=lambda options: options["model"],
)
def test_each_model_learns_and_ignores_its_neighbours(tmp_path, tiny_encoder, options):
    options = {
        key: v.replace("TINY", tiny_encoder) if isinstance(v, str) else v for key, v in options.items()
    }
    lexsmith.train(toy_data.rows(), tmp_path / "m", **options)
    assert accuracy(tmp_path / "m") >= 0.9
    model, texts = lexsmith.load(tmp_path / "m"), [TEXTS[0], "today", TEXTS[1] + " today"]
    beside_long = probabilities(model, [*texts, " ".join(TEXTS[:4]), " ".join(TEXTS)])[:3]
    np.testing.assert_allclose(
        np.vstack([probabilities(model, [text]) for text in texts]), beside_long, atol=1e-6
    )


def test_the_large_students_have_the_published_sizes():
    def sizes(name):
        student = Student(SHAPES[name], 10, 2)
        return student.embedding.embedding_dim, [layer.forwards.hidden_size for layer in student.layers]

    assert sizes("bilstm") == (300, [128, 64, 32])
    assert sizes("bigru") == (500, [256, 128, 64])
    assert sizes("convbilstm") == (500, [128, 64])


@pytest.mark.parametrize("model", ["linear", "cnn"])
def test_three_heads_with_missing_labels(tmp_path, model):
    rows = [row | {HEADS[index % 3]: "?"} for index, row in enumerate(toy_data.rows())]
    lexsmith.train(rows, tmp_path / "m", label=HEADS, model=model)
    assert [head.multi_label for head in lexsmith.load(tmp_path / "m").task.heads] == [False, False, True]
    assert min(accuracy(tmp_path / "m", head) for head in HEADS) >= 0.75


def test_three_heads_with_lora_in_a_new_process_without_torch(tmp_path, tiny_encoder, monkeypatch):
    runs, save = [], saving.export
    monkeypatch.setattr(saving, "export", lambda run, *rest: runs.append(run) or save(run, *rest))
    report = lexsmith.train(
        toy_data.rows(), tmp_path / "m", label=HEADS, model=tiny_encoder, lora=True, epochs=3
    )
    chosen = runs[0].chosen
    before = np.hstack([a.probabilities for a in chosen.predict(chosen.validation.final, TEXTS).values()])
    script = (
        "import json, sys, lexsmith; answers = lexsmith.load(sys.argv[1]).predict(sys.argv[2:]).values();"
        "assert 'torch' not in sys.modules; print(json.dumps([a.probabilities.tolist() for a in answers]))"
    )
    output = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "m", *TEXTS], capture_output=True, check=True
    )
    np.testing.assert_allclose(np.hstack(json.loads(output.stdout)), before, atol=1e-5)
    assert json.loads((tmp_path / "m/adapter/adapter_config.json").read_text())["r"] == 8
    assert report.training.details["trained_parameters"] < report.training.details["parameters"] / 5


@pytest.mark.parametrize("model", ["linear", "cnn"])
def test_the_same_seed_gives_the_same_model(tmp_path, model, pool):
    epochs = {"epochs": 2} if model == "cnn" else {}
    for name in "ab":
        lexsmith.train(
            toy_data.rows(), tmp_path / name, model=model, unlabeled=pool, rounds=1, seed=3, **epochs
        )
    assert (tmp_path / "a/manifest.json").read_text() == (tmp_path / "b/manifest.json").read_text()


def test_the_last_sentence_of_a_long_text_counts(toy_model):
    filler = " ".join(row["text"] for row in toy_data.rows() if row["label"] == "other") * 8
    answers = lexsmith.load(toy_model).predict(
        [filler, filler + " the court overrules the earlier case today."]
    )
    assert answers["label"].decisions() == ["other", "overruling"]


@pytest.mark.parametrize("bf16", [False, True])
def test_a_network_learns_from_texts_longer_than_its_window(tmp_path, monkeypatch, bf16):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": bf16})
    rows = [row | {"text": "on the record after a hearing. " * 5 + row["text"]} for row in toy_data.rows()]
    lexsmith.train(rows, tmp_path / "m", model="cnn", max_length=16, epochs=15)
    assert accuracy(tmp_path / "m") >= 0.9


def test_a_student_network_learns_from_a_teacher(tmp_path, pool):
    options = {"model": "cnn", "teacher": "linear", "rounds": 0, "epochs": 8, "group": ""}
    report = lexsmith.train(toy_data.rows(40), tmp_path / "m", unlabeled=pool, **options)
    assert report.training.rows_by_origin == {"labelled": 32, "pseudo-labelled": 150}
    assert accuracy(tmp_path / "m") >= 0.9


def test_random_labels_get_an_honest_report(tmp_path, tiny_encoder, pool):
    choose = random.Random(0)
    rows = [row | {"label": choose.choice("ab")} for row in toy_data.rows(120)]
    report = lexsmith.train(rows, tmp_path / "m", unlabeled=pool, encoder=tiny_encoder)
    assert report.models[0].heads["label"].accuracy.value < 0.65
    assert np.abs(probabilities(lexsmith.load(tmp_path / "m"), TEXTS) - 0.5).mean() < 0.15


def test_a_label_that_only_names_its_group_is_not_credited(tmp_path):
    rows = [row | {"label": "ab"[toy_data.OBJECTS.index(row["doc"]) % 2]} for row in toy_data.rows()]
    by_row = lexsmith.train(rows, tmp_path / "rows", model="linear", group="")
    by_group = lexsmith.train(rows, tmp_path / "groups", model="linear")
    assert by_row.models[0].heads["label"].accuracy.value == 1
    assert by_group.groups == 6
    assert by_group.models[0].heads["label"].accuracy.value < 0.7


@pytest.mark.parametrize(
    ("column", "value", "is_group"),
    [
        ("Contract ID", lambda row: row["doc"], True),
        ("document", lambda row: row["doc"], True),
        ("contract", lambda row: "the only one", False),
        ("contract", lambda row: row["label"].upper(), False),
        ("doctrine", lambda row: row["doc"], False),
    ],
)
def test_a_column_of_documents_is_the_group_by_itself(tmp_path, column, value, is_group):
    rows = [{"text": row["text"], "label": row["label"], column: value(row)} for row in toy_data.rows()]
    dev = [{"text": row["text"], "label": row["label"]} for row in NEW]
    assert lexsmith.train(rows, tmp_path / "m", model="linear").groups == (6 if is_group else 80)
    assert lexsmith.train(rows, tmp_path / "dev", model="linear", dev=dev).rows == len(NEW)


def test_generated_rows_train_but_never_validate(tmp_path):
    rows = [row | {"origin": "generated" if i >= 30 else ""} for i, row in enumerate(toy_data.rows())]
    report = lexsmith.train(rows, tmp_path / "m", model="linear")
    assert (report.rows, report.training.rows_by_origin) == (30, {"labelled": 30, "generated": 50})


def test_chinese(tmp_path):
    acts = {
        "盗窃": ["窃取手机", "偷走钱包", "盗走电动车"],
        "危险驾驶": ["醉酒驾驶轿车", "酒后驾驶货车", "饮酒后开车"],
    }
    places = ["商场", "车站", "小区", "公路旁"]
    rows = [{"事实": f"被告人在{p}{a}。", "罪名": c} for c in acts for a in acts[c] for p in places]
    lexsmith.train(rows, tmp_path / "m", text="事实", label="罪名", model="linear")
    answers = lexsmith.predict(tmp_path / "m", texts=["他窃取了钱包。", "他醉酒开车。"])
    assert [answer["predicted"]["罪名"] for answer in answers] == ["盗窃", "危险驾驶"]


def test_the_folder_holds_no_training_row_and_no_pickle(tmp_path):
    rows = toy_data.rows()
    rows[0]["label"] = "other"
    report = lexsmith.train(rows, tmp_path / "m", model="linear")
    assert report.models[0].heads["label"].mistakes[0].row == 1
    files = [path for path in (tmp_path / "m").rglob("*") if path.is_file()]
    assert {path.suffix for path in files} == {".json", ".onnx", ".html", ".md", ".npz"}
    assert not any(row["text"].encode() in path.read_bytes() for path in files for row in rows)


def test_a_folder_that_is_not_a_model_is_never_replaced(tmp_path):
    (tmp_path / "thesis.docx").write_text("years of work")
    with pytest.raises(InputError, match="not a model folder"):
        lexsmith.train(toy_data.rows(), tmp_path, model="linear", overwrite=True)


def test_four_rows_are_enough_to_run(tmp_path):
    report = lexsmith.train(toy_data.rows(4), tmp_path / "m", model="linear")
    assert report.rows == 4
    assert any("Under 10 examples" in note for note in report.notes)


@pytest.mark.parametrize("options", [{"model": "hybrid", "encoder": "BASE"}, {"model": "BASE"}])
def test_an_encoder_whose_checkpoint_lacks_tensors_is_refused(tmp_path, tiny_encoder, options):
    base = shutil.copytree(tiny_encoder, tmp_path / "base")
    weights = load_file(base / "model.safetensors")
    del weights["encoder.layer.0.output.dense.weight"]
    save_file(weights, base / "model.safetensors")
    options = {key: value.replace("BASE", str(base)) for key, value in options.items()}
    with pytest.raises(InputError, match=r"lacks .*the encoder's tensor.* encoder\.layer\.0"):
        lexsmith.train(toy_data.rows(), tmp_path / "m", **options)
    assert not (tmp_path / "m").exists()


def test_a_checkpoint_needs_no_pooler(tmp_path, tiny_encoder):
    base = shutil.copytree(tiny_encoder, tmp_path / "base")
    weights = {
        key: value for key, value in load_file(base / "model.safetensors").items() if "pooler" not in key
    }
    save_file(weights, base / "model.safetensors")
    assert load_encoder(str(base), encoder_config(str(base))).num_parameters()
