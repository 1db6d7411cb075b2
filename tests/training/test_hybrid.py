import json
import shutil
import subprocess
import sys

import numpy as np
import onnx
import pytest
import toy_data
from safetensors.numpy import load_file, save_file

import lexsmith
from lexsmith.core.errors import InputError
from lexsmith.core.task import Example, Head, Task
from lexsmith.learners import published
from lexsmith.learners.hybrid import described_rows
from lexsmith.learners.learner import Rows
from lexsmith.training import architectures
from lexsmith.training.settings import Settings

NEW = toy_data.unseen_rows()
POOL = [{"text": row["text"]} for row in toy_data.unseen_rows(150, 120)]
NOISY = [row | {"label": "other"} for row in toy_data.rows()[:4]] + toy_data.rows()[4:]
DESCRIPTIONS = {label: " ".join(verbs) for label, verbs in toy_data.VERBS.items()}


@pytest.fixture(scope="module")
def knowing_encoder(tmp_path_factory, tiny_encoder):
    """It knows which verbs mean the same, as a pretrained one would."""
    folder = shutil.copytree(tiny_encoder, tmp_path_factory.mktemp("knowing") / "encoder")
    tensors, tokenizer = load_file(folder / "model.safetensors"), published.published(str(folder)).tokenizer
    words = tensors["embeddings.word_embeddings.weight"]
    for verbs in toy_data.VERBS.values():
        words[[tokenizer.token_to_id(verb) for verb in verbs]] = words[tokenizer.token_to_id(verbs[0])]
    tensors["embeddings.position_embeddings.weight"] *= 0.01
    save_file(tensors, folder / "model.safetensors")
    return str(folder)


@pytest.fixture(autouse=True)
def default_encoder(monkeypatch, knowing_encoder):
    monkeypatch.setattr(architectures, "SMALL_ENCODER", knowing_encoder)


@pytest.fixture
def task_file(tmp_path):
    lines = [f'{label} = "{text}"' for label, text in DESCRIPTIONS.items()]
    (tmp_path / "task.toml").write_text("\n".join(["[heads.label.descriptions]", *lines]))
    return tmp_path / "task.toml"


def accuracy(folder, head="label"):
    return lexsmith.evaluate(folder, NEW).models[0].heads[head].accuracy.value


def saved(report):
    return next(each.name for each in report.training.tried if each.chosen)


def test_default_training_needs_no_torch(tmp_path, tiny_encoder):
    files = [toy_data.write_csv(tmp_path / f"{n}.csv", rows) for n, rows in enumerate((NOISY, POOL))]
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['transformers', 'peft', 'onnxscript', 'accelerate']));"
        "import lexsmith; rows, pool, out, encoder = sys.argv[1:];"
        "lexsmith.train(rows, out, unlabeled=pool, encoder=encoder); assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, *files, tmp_path / "m", tiny_encoder], check=True)
    manifest = lexsmith.load(tmp_path / "m").manifest
    assert (manifest.architecture, manifest.rows_by_origin["pseudo-labelled"]) == ("hybrid", len(POOL))
    assert accuracy(tmp_path / "m") >= 0.9


def test_three_heads_with_missing_labels(tmp_path):
    heads = ["label", "body", "tags"]
    rows = [row | {heads[index % 3]: "?"} for index, row in enumerate(toy_data.rows())]
    lexsmith.train(rows, tmp_path / "m", label=heads, model="hybrid", unlabeled=POOL, group="")
    assert min(accuracy(tmp_path / "m", head) for head in heads) >= 0.75


def test_a_model_too_large_to_save_teaches_a_linear_one(tmp_path, monkeypatch):
    monkeypatch.setattr("lexsmith.training.selection._OTHER_BYTES", 970_000)
    assert saved(lexsmith.train(NOISY, tmp_path / "a", unlabeled=POOL, max_size=1)).startswith("linear, dist")
    assert saved(lexsmith.train(NOISY, tmp_path / "b", max_size=1)) == "small-hybrid"
    monkeypatch.setattr("lexsmith.training.selection._OTHER_BYTES", 995_000)
    assert saved(lexsmith.train(NOISY, tmp_path / "c", max_size=1)) in ("linear", "tfidf")


def test_descriptions_alone_train_a_model_whose_report_measures_nothing(tmp_path, task_file, run):
    pool = toy_data.write_csv(tmp_path / "pool.csv", POOL)
    status, printed, _ = run("train", "--task", task_file, "--unlabeled", pool, "--out", tmp_path / "m")
    assert status == 0 and accuracy(tmp_path / "m") >= 0.85
    for shown in (printed, *((tmp_path / "m" / name).read_text() for name in ("report.html", "README.md"))):
        assert "Nothing was measured" in shown and "F1" not in shown
    assert json.loads((tmp_path / "m/report.json").read_text())["models"][0]["heads"] == {}
    with pytest.raises(InputError, match="no labelled rows"):
        lexsmith.predict(tmp_path / "m", texts=["the court cites the claim"], precision=0.9)


def test_descriptions_alone_are_measured_on_dev_rows(tmp_path, task_file):
    report = lexsmith.train(POOL, tmp_path / "m", task=task_file, dev=NEW)
    assert report.rows == len(NEW) and report.models[0].heads["label"].accuracy.value >= 0.85


def test_a_label_that_no_row_has_is_learnt_from_its_description(tmp_path, task_file):
    task_file.write_text(task_file.read_text() + '\nhearing = "after a hearing on the record"')
    rows = [row for row in toy_data.rows() if "hearing" not in row["text"] and "record" not in row["text"]]
    lexsmith.train(rows, tmp_path / "m", model="hybrid", task=task_file)
    texts = ["a hearing after the record", "the court overrules the claim today."]
    assert lexsmith.load(tmp_path / "m").predict(texts)["label"].decisions() == ["hearing", "overruling"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"task": None, "unlabeled": POOL}, "--task file that describes"),
        ({}, "Pass --unlabeled"),
        ({"unlabeled": POOL, "model": "linear"}, "Only the hybrids"),
    ],
)
def test_what_descriptions_alone_need(tmp_path, task_file, options, message):
    with pytest.raises(InputError, match=message):
        lexsmith.train(out=tmp_path / "m", **{"task": task_file} | options)


def test_only_names_that_are_words_are_learnt():
    head = Head("h", ("1", "B", "governing_law", "dataRetention", "盗窃"), descriptions={"1": "Fees"})
    assert described_rows(Task((head,))).texts == ["Fees", "governing law", "data Retention", "盗窃"]


def test_unlabelled_text_need_not_have_the_labels_in_the_same_shares():
    task = Task((Head("label", ("other", "overruling")),))
    examples = [Example(row["text"], {"label": (row["label"],)}) for row in toy_data.rows(40)]
    others = [row["text"] for row in toy_data.unseen_rows(300, 40) if row["label"] == "other"]
    rows = Rows.of([*examples, *map(Example, others)], task)
    model = architectures.Architectures(task, rows.texts, Settings()).hybrid("hybrid", rows.texts).fit(rows)
    assert model.scores(others).argmax(axis=1).mean() < 0.05


def test_without_a_connection_auto_says_so_and_saves_a_linear_model(tmp_path, monkeypatch):
    monkeypatch.setattr(architectures, "SMALL_ENCODER", "nobody/never-downloaded")
    monkeypatch.setattr(published, "must_use_cache", lambda _: True)
    report = lexsmith.train(NOISY, tmp_path / "m")
    assert saved(report) in ("linear", "tfidf") and "cannot be reached" in " ".join(report.notes)
    for options in ({"model": "hybrid"}, {"encoder": "nobody/never-downloaded"}):
        with pytest.raises(InputError, match="cannot be reached"):
            lexsmith.train(NOISY, tmp_path / "named", **options)


@pytest.mark.parametrize(
    ("text", "is_foreign"),
    [
        ("Der Mieter darf die Wohnung nicht untervermieten.", True),
        ("Zahlung erfolgt innerhalb von 30 Tagen nach Zugang.", True),
        ("La société peut résilier à tout moment, sans préavis.", True),
        ("Se prohíbe subarrendar la vivienda sin permiso por escrito.", True),
        ("The tenant shall not sublet the flat in Los Angeles.", False),
        ("force majeure; de minimis; bona fide purchaser", False),
    ],
)
def test_the_language_chooses_the_encoder(monkeypatch, tmp_path, tiny_encoder, text, is_foreign):
    (tmp_path / "multilingual").symlink_to(tiny_encoder)
    monkeypatch.setattr(architectures, "_located", str)
    monkeypatch.setattr(architectures, "MULTILINGUAL_ENCODER", str(tmp_path / "multilingual"))
    task, texts = Task((Head("label", ("a", "b")),)), [text] * 10
    learner = architectures.Architectures(task, texts, Settings()).hybrid("hybrid", texts)
    assert learner.base_model.endswith("multilingual") == is_foreign


def test_the_saved_model_gives_the_same_answers_in_any_batch(tmp_path):
    lexsmith.train(NOISY, tmp_path / "m", model="hybrid")
    model, texts = lexsmith.load(tmp_path / "m"), [row["text"] * (1 + n % 12) for n, row in enumerate(NEW)]
    alone = np.vstack([model.predict([text])["label"].probabilities for text in texts])
    assert np.array_equal(model.predict(texts)["label"].probabilities, alone)


def test_thorough_also_tries_the_deep_encoder(tmp_path, monkeypatch, knowing_encoder):
    monkeypatch.setattr(architectures, "ENGLISH_ENCODER", knowing_encoder)
    report = lexsmith.train(NOISY, tmp_path / "m", effort="thorough")
    assert [each.name for each in report.training.tried] == ["linear", "tfidf", "hybrid", "deep-hybrid"]
    assert saved(report) == "deep-hybrid"
    with pytest.raises(InputError, match="normal or thorough"):
        lexsmith.train(NOISY, tmp_path / "other", effort="hard")


def test_the_weights_are_the_same_whoever_is_named(tmp_path):
    """The encoder knows these words, so here they stand for the pieces of a name."""
    for name in ("Costs", "Hearing"):
        rows = [row | {"text": f"Mr {name}: {row['text']}"} for row in NOISY[:5]] + NOISY[5:]
        lexsmith.train(rows, tmp_path / name, model="hybrid")
    first, second = (onnx.load(tmp_path / name / "model.onnx").graph for name in ("Costs", "Hearing"))
    of_encoder = [[each for each in g.initializer if each.name.startswith("first/")] for g in (first, second)]
    assert of_encoder[0] and of_encoder[0] == of_encoder[1]


def test_on_long_texts_the_hybrid_must_prove_itself(tmp_path):
    assert saved(lexsmith.train(NOISY, tmp_path / "short")) == "hybrid"
    rows = [row | {"text": "on the record after a hearing. " * 15 + row["text"]} for row in NOISY]
    report = lexsmith.train(rows, tmp_path / "long")
    assert report.training.tried[-1].name == "hybrid" != saved(report)
