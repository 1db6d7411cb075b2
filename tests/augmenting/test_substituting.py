import json
import re
from collections import Counter

import pytest
import rjieba
import toy_data

import lexsmith
from lexsmith.tables.fingerprints import text_id
from lexsmith.tables.table import records
from lexsmith.tables.tables import read_table


def new_rows(result):
    return [row for row in result.rows if row["origin"] != "labelled"]


@pytest.fixture
def augment(masked_model):
    return lambda data, *out, **options: lexsmith.augment(data, *out, masked_model=masked_model, **options)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl"])
def test_the_command_writes_each_row_with_its_variants(run, masked_model, tmp_path, suffix):
    given, out = toy_data.rows(30), tmp_path / f"more{suffix}"
    data = toy_data.write_csv(tmp_path / "rows.csv", given)
    status, printed, _ = run("augment", data, "--out", out, "--masked-model", masked_model, "--json")
    rows = list(records(read_table(out).columns))
    assert status == 0
    assert list(rows[0]) == [*given[0], "origin", "method", "parent"]
    assert [row["text"] for row in rows if row["origin"] == "labelled"] == [row["text"] for row in given]
    assert json.loads(printed)["methods"][0]["kept"] == len(rows) - len(given) > 20
    for row in rows:
        if row["origin"] == "labelled":
            source = row
        else:
            made = {"text": row["text"], "origin": "substituted", "method": "masked"}
            assert row == source | made | {"parent": text_id(source["text"])}


@pytest.mark.parametrize("method", ["masked", "vectors"])
def test_the_law_is_left_intact(augment, method):
    text = (
        "We think: don't  overrule Roe v. Wade, 410 U.S. 113 (1973):\t汉汉 shall not pay [MASK], this idea."
    )
    rows = new_rows(augment([{"text": text}], method=method, variants=8, protect="shall not"))
    pattern = re.escape(text).replace("think", "([a-z]+)").replace("idea", "([a-z]+)")
    assert len(rows) > 1
    for row in rows:
        assert not {"not", "never", "fraud", "shall"} & set(re.fullmatch(pattern, row["text"]).groups())


def test_a_text_longer_than_the_model_is_varied_to_its_end(augment):
    start = "The Supplier shall not, 410 U.S. 113. " * 20
    texts = [
        row["text"]
        for row in new_rows(
            augment([{"text": start + "We think, of this idea, this thing, this story."}], variants=4)
        )
    ]
    assert texts
    assert all(text.startswith(start) for text in texts)


def test_chinese_words_become_other_words(augment):
    case = {"fact": "他随后离开现场", "meta": {"accusation": ["盗窃"]}}
    made = {row["fact"] for seed in range(4) for row in new_rows(augment([case], seed=seed, teacher="none"))}
    assert made
    assert all(text[0] == "他" and all(rjieba.has_word(text[i : i + 2]) for i in (1, 3, 5)) for text in made)


def test_a_seed_repeats_and_another_differs(augment):
    first, again, other = (augment(toy_data.rows(20), seed=seed, teacher="none").rows for seed in (1, 1, 2))
    assert first == again != other


def test_only_rare_labels_are_filled(augment):
    given = [row for index, row in enumerate(toy_data.rows(60)) if row["label"] == "other" or index < 20]
    result = augment(given, method=["masked", "vectors"], fill_to=24, teacher="none")
    assert Counter(row["label"] for row in result.rows) == {"other": 30, "overruling": 24}
    assert [tally.kept for tally in result.tallies] == [7, 7]


def test_a_second_run_varies_only_labelled_rows_and_repeats_nothing(augment):
    first = augment(toy_data.rows(20), teacher="none").rows
    second = augment(first, teacher="none", variants=4)
    assert len({row["text"] for row in second.rows}) == len(second.rows) > len(first)
    assert {row["parent"] for row in new_rows(second)} <= {text_id(row["text"]) for row in toy_data.rows(20)}
    assert second.tallies[0].dropped["repeat"] > 0


def test_a_users_vectors_need_no_model(tmp_path):
    (tmp_path / "glove.txt").write_text("idea 1 0\nnotion 1 0.1\nfraud 1 0.01\nroad 0 1\n")
    result = lexsmith.augment([{"text": "We like the idea."}], vectors=tmp_path / "glove.txt")
    assert [row["text"] for row in new_rows(result)] == ["We like the notion."]


def test_identities_are_swapped_outside_protected_terms():
    rows = [{"text": "He lost his job."}, {"text": "It is for his garden."}]
    result = lexsmith.augment(rows, method="identity", protect="his garden")
    assert [row["text"] for row in new_rows(result)] == ["She lost her job."]
    assert result.tallies[0].dropped == {"protected": 1}


def test_variants_of_dev_rows_do_not_train(augment, tmp_path):
    given = toy_data.rows(60)
    dev, dev_ids = given[:20], {text_id(row["text"]) for row in given[:20]}
    rows = [row for row in augment(given, teacher="none").rows if text_id(row["text"]) not in dev_ids]
    leaking = sum(row["parent"] in dev_ids for row in rows)
    file = toy_data.write_csv(tmp_path / "checked.csv", sorted(rows, key=lambda row: row["text"]))
    lexsmith.train(file, tmp_path / "model", dev=dev, model="linear")
    assert leaking > 0
    assert sum(lexsmith.load(tmp_path / "model").manifest.rows_by_origin.values()) == len(rows) - leaking


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--method", "maskd"], 'Did you mean "masked"'),
        (["--variants", "0"], "--variants 0: give a number from 1 to 50"),
        (["--share", "nan"], "--share nan"),
        (["--method", "masked", "--generator", "hf:x"], "--generator is for --method generate"),
        (["--generator", "openai:x"], "needs the server's address"),
        (["--vectors", "absent.bin"], "no such file"),
        (["--label", "verdict"], 'no column "verdict"'),
        (["--out", "rows.csv", "--overwrite"], "would replace the input"),
        (["--out", "more.pdf"], "the extension picks the format"),
    ],
)
def test_bad_options_are_named(run, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    toy_data.write_csv(tmp_path / "rows.csv", toy_data.rows(10))
    status, _, errors = run("augment", "rows.csv", "--out", "more.csv", *options)
    assert status == 2
    assert message in errors
    assert [file.name for file in tmp_path.iterdir()] == ["rows.csv"]


def test_an_encoder_without_a_masked_head_is_refused(tiny_encoder):
    with pytest.raises(lexsmith.InputError, match="no weights for filling in masked words"):
        lexsmith.augment(toy_data.rows(10), masked_model=tiny_encoder)


def test_the_users_own_method_column_is_not_overwritten(augment):
    with pytest.raises(lexsmith.InputError, match='the name "Method"'):
        augment([{"text": "We like the idea.", "Method": "post"}])
