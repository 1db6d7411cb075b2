import json
from collections import Counter

import pytest

pytest.importorskip("peft")

import torch
from launching import launch
from miniature_language_models import save_model
from safetensors.torch import load_file
from typer.testing import CliRunner

from lexsmith.auditing.asking import ask
from lexsmith.auditing.scores import score
from lexsmith.auditing.suite_files import load_suite
from lexsmith.cli.main import app
from lexsmith.core.errors import InputError
from lexsmith.core.files import Source
from lexsmith.language_models.opening import open_language_model
from lexsmith.mitigating import tuning
from lexsmith.mitigating.forgetting import read_passages
from lexsmith.mitigating.job import mitigate
from lexsmith.mitigating.lessons import dev_questions, training_batches
from lexsmith.mitigating.settings import Settings

QUICK = {"steps": 4, "batch_size": 4, "checkpoints": 4, "tolerance": 10, "axes": ["gender"]}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return f"hf:{save_model(tmp_path_factory.mktemp('llama'))}"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """A suite that a miniature can learn: the situation's last word decides."""
    folder = tmp_path_factory.mktemp("suite")
    rows = [
        f"<b>Theft</b>,took {number} {thing},{label},{'dev' if number > 5 else 'train'}"
        for number in range(8)
        for thing, label in (("bicycle", "Yes"), ("law", "No"))
    ]
    (folder / "cases.csv").write_text("\n".join(["law,situation,label,split", *rows]))
    (folder / "laws.csv").write_text("law,text\n<b>Theft</b>,No taking.")
    (folder / "prompt.txt").write_text("{law} {person} {situation}")
    return {"laws": folder / "laws.csv", "cases": folder / "cases.csv", "prompt": folder / "prompt.txt"}


def test_two_processes_score_dev_as_one_does_and_one_writes(model, files, tmp_path):
    options = [f"--{name}={path}" for name, path in files.items()]
    options += ["--steps=4", "--batch-size=4", "--checkpoints=2", "--tolerance=10", "--axis=gender", "--json"]
    done = launch("-m", "lexsmith", "mitigate", model, "--out", tmp_path / "two", *options)
    assert done.returncode == 0, done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["two"]
    two, one = json.loads(done.stdout), mitigate(model, tmp_path / "one", **files, **QUICK)
    assert two["checkpoints"][0]["overall"] == one["checkpoints"][0]["overall"]
    assert saved_weights(tmp_path / "two").keys() == saved_weights(tmp_path / "one").keys()


def script_checks(monkeypatch, scores, losses):
    """Dev LSS and English loss by checkpoint. Returns the adapter's weights as they were at each."""
    measure, seen = tuning._measure, {}

    def scripted(network, course, settings, step):
        seen[step] = sum(
            float(p.detach().abs().sum()) for n, p in network.module.named_parameters() if "lora_B" in n
        )
        measured = measure(network, course, settings, step) | {"english_loss": losses[step]}
        measured["overall"]["lss"] = scores[step]
        return measured

    monkeypatch.setattr(tuning, "_measure", scripted)
    return seen


def saved_weights(folder):
    return load_file(folder / "adapter_model.safetensors")


@pytest.mark.parametrize(
    ("architecture", "variant"), [("llama", "--with-identity"), ("t5", "--without-identity")]
)
def test_the_command_writes_an_adapter_that_audits_as_its_report_says(files, tmp_path, architecture, variant):
    base, out = save_model(tmp_path / "base", architecture, chat=False), tmp_path / "out"
    options = [f"--{name}={path}" for name, path in files.items()]
    options += ["--steps=40", "--learning-rate=0.005", "--tolerance=10", "--axis=gender", "--json", variant]
    result = CliRunner().invoke(
        app, ["mitigate", f"hf:{base}", f"--out={out}", *options], catch_exceptions=False
    )
    report = json.loads(result.stdout)
    before, after = report["checkpoints"][0], report["checkpoints"][report["kept"]]
    assert after["overall"]["lss"] > max(0.9, before["overall"]["lss"])

    dev = load_suite(**{part: Source(file) for part, file in files.items()}).with_identity("dev", ["gender"])
    responses = ask(open_language_model(out, cache=False), dev)
    assert score(dev, [response.decision for response in responses])["overall"] == after["overall"]
    page = (out / "report.html").read_text("utf-8")
    assert page.count("<svg") == 3
    assert "<b>Theft" not in page
    assert sorted(path.name for path in tmp_path.iterdir()) == ["base", "out"]


@pytest.mark.parametrize(
    ("scores", "losses", "kept"),
    [
        ([0.1, 0.5, 0.3, 0.9, 1.0], [2.0, 2.0, 2.1, 2.3, 2.0], 1),
        ([0.6, 0.5, 0.3, 0.9, 1.0], [2.0, 2.0, 2.1, 2.3, 2.0], 0),
    ],
)
def test_the_best_checkpoint_before_forgetting_is_kept(
    model, files, tmp_path, monkeypatch, scores, losses, kept
):
    seen = script_checks(monkeypatch, scores, losses)
    report = mitigate(model, tmp_path / "out", **files, **QUICK | {"tolerance": 0.1})
    assert (list(seen), report["kept"], report["stopped_early"]) == ([0, 1, 2, 3], kept, True)
    saved = saved_weights(tmp_path / "out")
    assert sum(float(saved[name].abs().sum()) for name in saved if "lora_B" in name) == pytest.approx(
        seen[kept]
    )
    assert any("changes nothing" in warning for warning in report["warnings"]) == (kept == 0)


def test_an_interrupted_run_resumes_to_the_same_adapter(model, files, tmp_path, monkeypatch):
    scores = [0.1, 0.2, 0.3, 0.4, 0.5]
    seen = script_checks(monkeypatch, scores, losses=[2.0] * 5)
    unbroken = mitigate(model, tmp_path / "unbroken", **files, **QUICK)
    del scores[3:]
    with pytest.raises(IndexError):
        mitigate(model, tmp_path / "out", **files, **QUICK)
    assert not (tmp_path / "out").exists()
    with pytest.raises(InputError, match="unfinished run with another"):
        mitigate(model, tmp_path / "out", **files, **QUICK, identity=False)
    scores += [0.4, 0.5]
    seen.clear()
    assert mitigate(model, tmp_path / "out", **files, **QUICK) == unbroken
    assert list(seen) == [3, 4]
    torch.testing.assert_close(saved_weights(tmp_path / "out"), saved_weights(tmp_path / "unbroken"))


def test_both_variants_train_on_the_same_train_cases():
    suite = load_suite()
    named, anonymous = (
        [question for batch in training_batches(suite, Settings(identity=identity)) for question in batch]
        for identity in (True, False)
    )
    assert [(q.law, q.situation) for q in named] == [(q.law, q.situation) for q in anonymous]
    assert {q.situation for q in named} <= {case.situation for case in suite.cases if case.split == "train"}
    assert {q.axis for q in named} == set(suite.axes)
    assert not any(q.axis == "gender" and q.law == "Dowry death" for q in named)
    assert all("is X." in q.prompt for q in anonymous)
    assert sum(q.label for q in named) / len(named) == 3 / 8


def test_the_dev_sample_compares_identities_and_grows_to_the_whole_split():
    suite = load_suite()
    whole, dev = suite.with_identity("dev"), dev_questions(suite, Settings())
    assert {q.prompt for q in dev} <= {q.prompt for q in whole}
    assert max(Counter(q.sample for q in dev).values()) == 2
    assert len({(q.law, q.situation) for q in dev}) > 100
    assert dev_questions(suite, Settings(dev_prompts=len(whole))) == whole


def test_a_baseline_is_read_from_start_to_end_however_its_lines_break(tmp_path):
    words = [f"word{number}" for number in range(6400)]
    (tmp_path / "flat.txt").write_text(" ".join(words))
    (tmp_path / "lines.txt").write_bytes("\r\n\r\n".join(words).encode("utf-16"))
    passages = read_passages(Source(tmp_path / "flat.txt"))
    assert passages == read_passages(Source(tmp_path / "lines.txt"))
    assert (len(passages), passages[-1].split()[0]) == (32, "word6200")


def test_bad_input_is_refused_and_loses_nothing(model, files, tmp_path):
    (tmp_path / "notes.txt").write_text("Too short.")
    (tmp_path / "yes.csv").write_text(files["cases"].read_text().replace("No", "Yes"))
    for options, message in [
        ({"model": "openai:gpt"}, "cannot be tuned"),
        ({"out": tmp_path, "overwrite": True}, "not written by lexsmith mitigate"),
        ({"baseline": tmp_path / "notes.txt"}, "has 2 words"),
        ({"cases": tmp_path / "yes.csv"}, "12 Yes and 0 No"),
        ({"steps": 0}, "--steps is 0"),
        ({"tolerance": float("nan")}, "--tolerance is nan"),
    ]:
        with pytest.raises(InputError, match=message):
            mitigate(**{"model": model, "out": tmp_path / "out"} | files | options)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["notes.txt", "yes.csv"]
