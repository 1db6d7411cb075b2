import random
from collections import Counter

import pytest
import toy_data
from miniature_language_models import save_model
from scripted_server import reply

import lexsmith
from lexsmith.augmenting.making import StoppedEarlyError
from lexsmith.language_models.opening import open_language_model
from lexsmith.tables.fingerprints import text_id
from lexsmith.tables.tables import read_table

ROWS = toy_data.rows(40)
NOUNS = "idea notion thought matter story reason way thing answer detail garden river letter table".split()


def sentence(label, chance):
    first, second, third, fourth = chance.sample(NOUNS, 4)
    return f"The {first} {chance.choice(toy_data.VERBS[label])} {second}, {third} and {fourth}."


def obliging(request, label=None):
    label = label or ("overruling" if '"overruling"' in request["prompt"] else "other")
    chance = random.Random(request["prompt"])
    return reply("Here they are:\n" + "\n".join(f"{n}. {sentence(label, chance)}" for n in range(1, 6)))


def generate(host, rows=ROWS, script=obliging, **options):
    host.script = script
    result = lexsmith.augment(rows, generator="openai:m", base_url=host.url, **{"teacher": "none"} | options)
    return [row for row in result.rows if row["origin"] != "labelled"], result.tallies


def test_rows_are_written_from_the_description_and_tied_to_the_examples_shown(host, tmp_path):
    (tmp_path / "task.toml").write_text('[heads.label.descriptions]\noverruling = "ends a {precedent}"')
    new, _ = generate(host, per_label=7, task=tmp_path / "task.toml", group="doc")
    assert Counter(row["label"] for row in new) == {"overruling": 7, "other": 7}
    assert all(row["text"].islower() and row["method"] == "generate" and row["body"] is None for row in new)
    by_id = {text_id(row["text"]): row for row in ROWS}
    for row in new:
        (request,) = {
            r["prompt"]: r for r in host.requests if row["text"] in str(obliging(r)).lower()
        }.values()
        shown = [source for source in ROWS if f"Example: {source['text']}" in request["prompt"]]
        assert {by_id[parent]["text"] for parent in row["parent"].split(";")} == {s["text"] for s in shown}
        assert {source["label"] for source in shown} == {row["label"]}
        assert row["doc"] == (shown[0]["doc"] if shown[0]["doc"] == shown[1]["doc"] else None)
        assert ("ends a {precedent}" in request["prompt"]) == (row["label"] == "overruling")
        assert request["temperature"] == 0.8


def test_a_rare_label_is_filled_scenario_by_scenario(host, tmp_path):
    rows = [row for index, row in enumerate(ROWS) if row["label"] == "other" or index < 10]
    scenarios = [
        {"Label": "OVERRULING", "Scenario": "in part", "Example": "we overrule it in part."},
        {"Label": "overruling", "Scenario": "with costs", "Example": ""},
    ]
    new, _ = generate(host, rows, fill_to=20, scenarios=toy_data.write_csv(tmp_path / "s.csv", scenarios))
    assert Counter(row["label"] for row in new) == {"overruling": 15}
    assert sum(row["parent"] == text_id("we overrule it in part.") for row in new) == 8
    assert any("Scenario: with costs" in request["prompt"] for request in host.requests)


def test_labels_keep_their_form_and_other_heads_are_unknown(host):
    rows = [row | {"label": int(row["label"] == "other")} for row in ROWS]
    new, _ = generate(host, rows, label=["label", "tags"], per_label=2)
    cells = {(row["label"], row["tags"]) for row in new}
    assert {cell for cell in cells if cell[0] is not None} == {(0, "?"), (1, "?")}
    assert {tags for label, tags in cells if label is None} <= {row["tags"] for row in rows}


def test_the_hybrid_varies_written_rows_and_keeps_their_parents(host, masked_model):
    new, tallies = generate(host, method="hybrid", masked_model=masked_model, per_label=5)
    written, varied = ([row for row in new if row["method"] == name] for name in ("generate", "hybrid"))
    assert [(tally.method, tally.kept) for tally in tallies] == [("generate", 10), ("hybrid", len(varied))]
    assert len(varied) > 10
    assert {(row["parent"], row["label"]) for row in varied} <= {
        (row["parent"], row["label"]) for row in written
    }


def test_each_filter_is_counted(host):
    def script(request):
        shown = request["prompt"].split("Example: ")[1].split("\n")[0]
        good, wrong = (sentence(label, random.Random(request["prompt"])) for label in toy_data.VERBS)
        return reply("\n".join([shown.upper(), f"now {shown}", "the court", wrong, good]))

    rows = [row for index, row in enumerate(toy_data.rows(80)) if row["label"] == "other" or index < 70]
    new, (tally,) = generate(host, rows, script, fill_to=40, teacher="linear")
    assert set(tally.dropped) == {"repeat", "near_copy", "broken", "doubted"}
    assert new
    assert all(set(row["text"].split()) & set(toy_data.VERBS["overruling"]) for row in new)


def test_a_saved_model_can_be_the_teacher(host, toy_model):
    new, (tally,) = generate(host, script=lambda r: obliging(r, "other"), teacher=toy_model, per_label=5)
    assert {row["label"] for row in new} == {"other"}
    assert tally.dropped["doubted"] >= 5


def test_a_server_that_fails_leaves_the_rows_so_far_and_the_run_resumes(host, run, tmp_path):
    data, out = toy_data.write_csv(tmp_path / "rows.csv", ROWS), tmp_path / "more.csv"
    command = ["augment", data, "--out", out, "--generator", "openai:m", "--base-url", host.url]
    command += ["--concurrency", "1", "--teacher", "none", "--overwrite"]
    host.script = lambda request: obliging(request) if len(host.requests) <= 3 else (500, {})
    status, _, errors = run(*command)
    assert status == 2
    assert "answered 500" in errors
    assert f"The 15 new rows made so far are in {out}" in errors
    assert Counter(read_table(out).strings("origin")) == {"labelled": 40, "generated": 15}

    answered = {request["prompt"] for request in host.requests[:3]}
    host.script, host.requests = obliging, []
    status, printed, _ = run(*command)
    assert status == 0
    assert "Kept" in printed
    assert len(read_table(out).rows) == 90
    assert answered.isdisjoint(request["prompt"] for request in host.requests)


@pytest.mark.parametrize(
    "junk", ["", "I cannot help with that.", "%%% ### @@@", '{"error": 1}', "xqz vvk wpf jjq."]
)
def test_junk_stops_the_run_soon_and_other_methods_rows_are_kept(host, masked_model, tmp_path, junk):
    options = {"method": ["masked", "generate"], "masked_model": masked_model, "per_label": 1000}
    with pytest.raises(StoppedEarlyError, match=r"wrote no usable row in \d+ replies \(\d+ broken\)"):
        generate(host, script=lambda _: reply(junk), out=tmp_path / "more.csv", **options)
    assert len(host.requests) < 50
    assert set(read_table(tmp_path / "more.csv").strings("method")) == {"", "masked"}


def test_continuation_goes_on_from_the_start_of_an_example(host):
    host.script = lambda request: reply(" " + sentence("other", random.Random(request["prompt"])) + " And th")
    result = lexsmith.augment(ROWS, continuer="openai:m", base_url=host.url, per_label=3, teacher="none")
    openings = {request["prompt"].splitlines()[-1] for request in host.requests}
    new = result.rows[len(ROWS) :]
    assert len(new) == 6
    assert all(" ".join(row["text"].split()[:3]) in openings and row["text"].endswith(".") for row in new)
    assert all(len(row["parent"].split(";")) == 3 for row in new)


@pytest.mark.parametrize("architecture", ["gpt2", "t5"])
def test_sampling_in_process_follows_the_seed_and_ignores_padding(tmp_path, architecture):
    name, prompts = (
        f"hf:{save_model(tmp_path, architecture, chat=False)}",
        ["Law", "A person took a bicycle."],
    )

    def ask(temperature, seed=0):
        model = open_language_model(name, cache=False, temperature=temperature)
        return model.generate(prompts, max_tokens=6, repeat=seed)

    assert ask(1.0) == ask(1.0) != ask(1.0, seed=1)
    assert ask(1e-4) == ask(0)
