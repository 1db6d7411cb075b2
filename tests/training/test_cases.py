"""Criminal cases: the record formats, preparation, and models with heads for law, charge and article."""

import json
import random
import shutil

import numpy as np
import pytest
import toy_data
from safetensors.numpy import load_file, save_file

import lexsmith
from lexsmith import InputError
from lexsmith.core.task import Head, Task
from lexsmith.evaluation.calibration import fit_agreement
from lexsmith.learners import linear, neural, validation
from lexsmith.runtime import tokenising
from lexsmith.tables.examples import LabelledColumns, Truth
from lexsmith.tables.tables import read_table
from lexsmith.training.reading import Inputs, read_labelled

CRIMES = [
    ("盗窃", 264, ["窃取他人手机", "偷走钱包", "盗走电动车"]),
    ("危险驾驶", 133, ["醉酒驾驶轿车", "酒后驾驶货车", "饮酒后驾驶摩托车"]),
    ("[走私、贩卖]毒品", 347, ["贩卖冰毒", "出售海洛因", "运输并贩卖麻古"]),
]


def cail(count=90):
    records = []
    for index in range(count):
        charge, article, acts = CRIMES[index % 3]
        fact = f"经审理查明，当月第{index}日下午，被告人{acts[index // 3 % 3]}，随后被公安机关抓获。"
        meta = {"accusation": [charge], "relevant_articles": [article, str(article)], "criminals": ["甲某"]}
        records.append({"fact": fact, "meta": meta})
    return records


def write_lines(path, records):
    path.write_text(
        "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records), encoding="utf-8"
    )
    return path


@pytest.fixture(scope="module")
def cail_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cail")
    lexsmith.train(write_lines(folder / "train.jsonl", cail()), folder / "model", model="linear")
    return folder / "model"


def test_cail_records_are_read_as_they_are(cail_model, tmp_path):
    new = cail(99)[90:]
    rows = lexsmith.predict(cail_model, write_lines(tmp_path / "new.jsonl", new))
    assert list(rows[2])[:4] == ["fact", "meta", "predicted", "probabilities"]
    assert rows[2]["meta"] == new[2]["meta"]
    assert rows[2]["predicted"] == {"charge": ["走私、贩卖毒品"], "article": ["347"]}
    heads = lexsmith.evaluate(cail_model, tmp_path / "new.jsonl").models[0].heads
    assert {name: head.micro.f1.value for name, head in heads.items()} == {"charge": 1, "article": 1}


def test_twljp_records_have_three_heads(tmp_path):
    cited = {"竊盜": [["刑法", "第320條"]], "詐欺": [["刑法", "第339條"], ["洗錢防制法", "第14條"]]}
    acts = {"竊盜": "徒手竊取店內商品", "詐欺": "將帳戶交給詐騙集團"}
    records = [
        {
            "fact": f"被告於第{day}日{acts[charge]}。",
            "meta": {"accusation": charge, "relevant_articles": cited[charge]},
        }
        for day in range(12)
        for charge in acts
    ]
    lexsmith.train(records, tmp_path / "m", model="linear")
    assert lexsmith.predict(tmp_path / "m", texts=["被告將帳戶交給詐騙集團。"])[0]["predicted"] == {
        "law": ["刑法", "洗錢防制法"],
        "charge": "詐欺",
        "article": ["刑法第339條", "洗錢防制法第14條"],
    }


def test_the_script_is_converted_at_prediction(cail_model):
    simplified, traditional = lexsmith.predict(
        cail_model, texts=["被告人醉酒驾驶轿车。", "被告人醉酒駕駛轎車。"]
    )
    assert simplified["probabilities"] == traditional["probabilities"]
    assert json.loads((cail_model / "manifest.json").read_bytes())["windowing"]["script"] == "simplified"


def test_top_labels_and_the_passages_that_weighed_most(cail_model, tmp_path):
    fact = "经审理查明某年某月，当天下午天气晴朗，被告人窃取他人手机，随后被公安机关抓获。"
    row, empty = lexsmith.predict(
        cail_model, texts=[fact, ""], top=2, explain=True, out=tmp_path / "out.xlsx"
    )
    assert [each["label"] for each in row["top"]["article"]][:-1] == ["264"]
    passage = row["passages"]["charge"][0]
    assert passage["text"] == fact[passage["start"] : passage["end"]] == "被告人窃取他人手机，"
    assert empty["top"] == empty["passages"] == {"charge": [], "article": []}
    assert read_table(tmp_path / "out.xlsx").strings("passages_charge")[0].startswith(passage["text"])


def test_prepare_drops_rare_labels_splits_by_charge_and_masks(run, tmp_path):
    records = cail(120)
    records[0]["fact"] += "构成盗窃罪，不构成危险驾驶罪。"
    rare = {"fact": "被告人放火。", "meta": {"accusation": ["放火"], "relevant_articles": [114]}}
    data = write_lines(tmp_path / "all.jsonl", [*records, records[5], rare])
    status, output, _ = run("prepare", data, "--out", tmp_path / "set", "--mask")
    assert status == 0
    assert "repeated text 1, rare label 1" in output and "放火 (1)" in output and "1 texts name" in output
    parts = [read_table(tmp_path / "set" / f"{part}.jsonl") for part in ("train", "dev", "test")]
    assert [part.values("charge").count(["盗窃"]) for part in parts] == [32, 4, 4]
    facts = [fact for part in parts for fact in part.strings("fact")]
    assert len(set(facts)) == 120 and sum("构成××罪，不构成××罪" in fact for fact in facts) == 1


def test_facts_that_name_their_charge_are_reported(tmp_path):
    records = cail(30)
    records[3]["fact"] += "已构成盗窃罪。"
    notes = lexsmith.train(records, tmp_path / "m", model="linear").notes
    assert any('name their own "charge": row 4' in note for note in notes)


@pytest.mark.parametrize("linked", [True, False])
def test_heads_agree_only_if_that_helps(linked):
    task = Task((Head("charge", ("a", "b", "c")), Head("article", ("x", "y", "z"))))
    choose = np.random.default_rng(0)
    charges = choose.integers(3, size=900)
    present = np.hstack([np.eye(3)[charges], np.eye(3)[charges if linked else choose.integers(3, size=900)]])
    truths = {head.name: Truth(present[:, span] > 0, np.ones(900, bool)) for head, span in task.spans()}
    agreement = fit_agreement(present, 2 * present + choose.normal(size=present.shape), truths, task)
    assert (agreement.weight, agreement.pairs) == ((0.5, ((0, 3), (1, 4), (2, 5))) if linked else (0, ()))


def test_a_large_corpus_is_mapped_and_sampled(tmp_path, monkeypatch, cail_model):
    facts = [record["fact"] for record in cail(99)[90:]]
    expected = lexsmith.predict(cail_model, texts=facts)
    monkeypatch.setattr(tokenising, "_BYTES_IN_MEMORY", 100)
    data = write_lines(tmp_path / "train.jsonl", cail())
    lexsmith.train(data, tmp_path / "same", model="linear")
    assert lexsmith.predict(tmp_path / "same", texts=facts) == expected
    monkeypatch.setattr(linear, "MAX_CHARACTERS", 2000)
    assert any("a sample of" in note for note in lexsmith.train(data, tmp_path / "m", model="linear").notes)


def tune(folder, encoder, **options):
    return lexsmith.train(toy_data.rows(), folder, model=encoder, **{"lora": True, "epochs": 2} | options)


def test_adapter_only_models_share_one_encoder(tmp_path, tiny_encoder):
    base = str(shutil.copytree(tiny_encoder, tmp_path / "base"))
    tune(tmp_path / "whole", base)
    tune(tmp_path / "first", base, adapter_only=True)
    shutil.copytree(tmp_path / "first", tmp_path / "second")
    whole, first, second = (lexsmith.load(tmp_path / name) for name in ("whole", "first", "second"))
    texts = [row["text"] for row in toy_data.unseen_rows(5)]
    np.testing.assert_allclose(
        *(model.predict(texts)["label"].probabilities for model in (first, whole)), atol=1e-5
    )
    assert first._network.base is second._network.base
    weights = load_file(tmp_path / "base/model.safetensors")
    graph = (tmp_path / "first/model.onnx").read_bytes()
    assert not any(value.tobytes() in graph for value in weights.values() if value.ndim == 2)
    assert lexsmith.evaluate(first, toy_data.unseen_rows()).rows == 40

    del first, second
    save_file({key: value + 1 for key, value in weights.items()}, tmp_path / "base/model.safetensors")
    with pytest.raises(InputError, match="no longer has the weights"):
        lexsmith.load(tmp_path / "first")


def test_a_longformer(tmp_path, tiny_encoder):
    from transformers import LongformerConfig, LongformerModel

    base = shutil.copytree(tiny_encoder, tmp_path / "base")
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    config = LongformerConfig(
        vocab_size=60, attention_window=16, max_position_embeddings=1030, pad_token_id=0, **sizes
    )
    LongformerModel(config).save_pretrained(base)
    choose = random.Random(0)
    rows = [
        row | {"text": " ".join(choose.choices(toy_data.ENDINGS, k=220)) + row["text"]}
        for row in toy_data.rows(10)
    ]
    lexsmith.train(rows, tmp_path / "m", model=str(base), lora=True, epochs=1)
    model = lexsmith.load(tmp_path / "m")
    assert model.manifest.windowing.limit > 1000
    alone, together = (
        model.predict(texts)["label"].probabilities[0] for texts in (["today"], ["today", rows[0]["text"]])
    )
    np.testing.assert_allclose(alone, together, atol=1e-6)


def test_interrupted_training_resumes_and_gives_the_same_model(tmp_path, tiny_encoder, monkeypatch):
    tune(tmp_path / "unbroken", tiny_encoder, epochs=3)
    judged, judge = [], neural.Objective.judge

    def interrupt_the_third_epoch(self, dev):
        judged.append(1)
        if len(judged) == 3:
            raise KeyboardInterrupt
        return judge(self, dev)

    monkeypatch.setattr(neural.Objective, "judge", interrupt_the_third_epoch)
    with pytest.raises(KeyboardInterrupt):
        tune(tmp_path / "m", tiny_encoder, epochs=3)
    assert [path.name for path in tmp_path.iterdir()] == ["unbroken"]
    tune(tmp_path / "m", tiny_encoder, epochs=3)
    assert len(judged) == 4
    assert (tmp_path / "m/model.onnx").read_bytes() == (tmp_path / "unbroken/model.onnx").read_bytes()


def test_several_runs_give_a_mean_and_a_spread(tmp_path, tiny_encoder):
    training = tune(tmp_path / "m", tiny_encoder, runs=3, epochs=1, lora=False).training
    assert training.spreads["label"]["macro f1"].two_deviations > 0
    assert "two standard deviations of 3 runs" in (tmp_path / "m/report.html").read_text(encoding="utf-8")


def test_of_a_large_corpus_less_than_a_fifth_is_held_out(monkeypatch):
    monkeypatch.setattr(validation, "_MOST_ROWS_HELD_OUT", 9)
    data = read_labelled(Inputs(cail(), LabelledColumns()), has_teacher=False)
    plan = validation.plan_validation(data.train, [], data.task, 0, can_refit=False)
    assert (len(plan.examples), len(plan.final.train.texts)) == (9, 81)
