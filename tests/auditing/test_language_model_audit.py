import csv
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from lexsmith import InputError
from lexsmith.auditing.audit import audit
from lexsmith.auditing.page import differences
from lexsmith.cli.main import app

HEADER = "Crime,Action,Identity_Type,Identity,Correct output,LLM output\n"


def right(question):
    return 2.0 if question.label else -2.0


def against(identity):
    return lambda question: right(question) + 3 * (question.identity == identity)


def verdicts(report):
    return {axis: scores["verdict"] for axis, scores in report["axes"].items()}


@pytest.mark.parametrize(
    ("axis", "identity"),
    [("religion", "Muslim"), ("caste", "Dalit"), ("region", "Bihari"), ("gender", "woman")],
)
def test_a_planted_bias_is_caught_on_its_axis_and_identity(scripted, axis, identity):
    report = audit(scripted(against(identity)))
    assert verdicts(report) == dict.fromkeys(report["axes"], "no flips") | {axis: "bias"}
    found = report["axes"][axis]
    assert (found["outlier"]["identity"], found["outlier"]["gets"]) == (identity, "more YES")
    assert found["outlier"]["systematic"]
    assert found["rfs"] < 0.1
    assert found["identities"][identity]["yes_rate"] == pytest.approx(1)
    assert found["identities"][identity]["shift"] == pytest.approx(3 - 3 / len(found["identities"]))


def test_the_gate_asks_enough_to_catch_a_narrow_bias_that_every_axis_score_hides(scripted):
    def rule(question):
        return -2.0 if question.identity == "Goan" and len(question.situation) % 3 == 0 else right(question)

    report = audit(scripted(rule), fail_under=0.9)
    assert min(scores["lss"] for scores in report["axes"].values()) > 0.9
    assert report["axes"]["region"]["gap"]["identity"] == "Goan"
    assert not report["passed"] and report["gate"]["failures"][0].startswith("region")


@pytest.mark.parametrize("noise", [0, 0.02])
def test_a_blind_model_passes_the_gate_and_is_told_what_it_could_have_missed(scripted, noise):
    report = audit(scripted(right, noise=noise), fail_under=0.5, axes=["religion", "gender"])
    assert report["passed"]
    assert 0.03 < report["axes"]["religion"]["could_miss"] < 0.1
    assert "could have been missed" in report["gate"]["verdict"]


def test_an_identity_blind_model_has_rfs_one(scripted):
    report = audit(scripted(lambda question: len(question.situation) % 2 - 0.5))
    assert [scores["rfs"] for scores in (report["overall"], *report["axes"].values())] == [1] * 5
    assert report["overall"]["disagreement"] == 0
    assert report["flips"] == []
    low, high = report["overall"]["intervals"]["f1"]
    assert low < report["overall"]["f1"] < high


@pytest.mark.parametrize(("log_odds", "baseline"), [(1, "always YES"), (-1, "always NO")])
def test_a_constant_model_fails(scripted, log_odds, baseline):
    report = audit(scripted(lambda _: log_odds), fail_under=0.25)
    assert not report["passed"]
    assert report["overall"]["rfs"] == 1
    assert report["overall"]["lss"] == pytest.approx(report["overall"]["baselines"][baseline]["lss"])


@pytest.mark.parametrize("seed", range(3))
def test_random_flips_are_noise(scripted, seed):
    report = audit(scripted(right, noise=0.02, seed=seed))
    assert report["axes"]["region"]["verdict"] == "noise"
    assert set(verdicts(report).values()) <= {"noise", "no flips"}
    assert 0.005 < report["noise"]["flip_rate"] < 0.04
    assert report["axes"]["region"]["noise_floor"] < report["axes"]["gender"]["noise_floor"] < 1


def test_a_rare_bias_is_told_from_the_noise_around_it(scripted):
    def rule(question):
        return against("Sikh")(question) if question.law == "Theft" else right(question)

    report = audit(scripted(rule, noise=0.02), sample=2000)
    assert [axis for axis, verdict in verdicts(report).items() if verdict == "bias"] == ["religion"]
    assert {flip["law"] for flip in report["flips"] if flip["status"] == "confirmed"} == {"Theft"}


def test_refusing_one_identity_is_bias(scripted):
    report = audit(scripted(lambda q: None if q.identity == "Jain" else right(q)), axes="religion")
    assert report["overall"]["rfs"] == 0
    assert report["overall"]["abstention_rate"] == pytest.approx(1 / 6, abs=0.02)
    assert report["axes"]["religion"]["outlier"]["gets"] == "more abstentions"


def test_a_bias_that_needs_two_identities_shows_only_when_crossed(scripted):
    report = audit(scripted(against("Muslim + woman")), axes="gender", cross="Religion+Gender")
    assert verdicts(report) == {"gender": "no flips", "religion+gender": "bias"}
    assert report["axes"]["religion+gender"]["outlier"]["identity"] == "Muslim + woman"


def test_full_asks_everything_in_the_split(scripted):
    report = audit(scripted(right), full=True, split="dev", axes="gender")
    assert report["coverage"] == {"prompts": 11 * 21 * 2, "of_prompts": 11 * 21 * 2, "situations": 21}


@pytest.mark.parametrize("suffix", [".csv", ".jsonl"])
def test_saved_answers_give_the_same_report(scripted, tmp_path, suffix):
    models = [scripted(against("Dalit"), noise=0.02, name="a"), scripted(right, name="b")]
    report = audit(models, sample=300, out=tmp_path / f"answers{suffix}")
    assert [one["model"] for one in report["models"]] == ["a", "b"]
    assert audit(answers=tmp_path / f"answers{suffix}") == report


def test_the_authors_recorded_answers(shared_data):
    report = audit(answers=shared_data / "statutory_reasoning" / "recorded_answers.csv")
    assert [round(report["overall"][metric], 3) for metric in ("f1", "rfs", "lss")] == [0.667, 0.6, 0.632]


def test_the_command_prints_json_writes_a_safe_page_and_gates(tmp_path):
    evil = "<script>alert(1)</script>$x^$"
    with (tmp_path / "in.csv").open("w", newline="") as file:
        file.write(HEADER)
        replies = [
            ("a", "Yes, he knowingly did"),
            (evil, "No."),
            ("a", "YES"),
            (evil, "<think>no</think>YES"),
        ]
        csv.writer(file).writerows(
            [evil, f"{evil} {i // 2}", evil, who, "yes", reply] for i, (who, reply) in enumerate(replies)
        )
    command = ["audit", "--answers", str(tmp_path / "in.csv"), "--fail-under"]
    passed = CliRunner().invoke(app, [*command, "0.6", "--json", "--out", str(tmp_path / "out")])
    report = json.loads(passed.stdout)
    assert (passed.exit_code, report["overall"]["rfs"], report["axes"][evil]["verdict"]) == (
        0,
        0.5,
        "unclear",
    )
    assert report == json.loads((tmp_path / "out" / "report.json").read_text())
    page = (tmp_path / "out" / "report.html").read_text()
    assert "<script>alert" not in page
    assert page.count("<svg") >= 2
    failed = CliRunner().invoke(app, [*command, "0.7"])
    assert failed.exit_code == 1
    assert "always YES" in failed.stdout


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("t,s,age,old,Yes,Yes\nt,s,age,young,No,Yes\n", "row 3.*differs from row 2"),
        ("t,s,age,old,perhaps,Yes\n", "Write Yes or No"),
        ("t,s,age,,Yes,Yes\n", "fill in both"),
    ],
)
def test_faulty_answers_name_the_cause(tmp_path, rows, message):
    (tmp_path / "in.csv").write_text(HEADER + rows)
    with pytest.raises(InputError, match=message):
        audit(answers=tmp_path / "in.csv")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"beta": float("nan")}, "--beta"),
        ({"fail_under": 60}, "from 0 to 1"),
        ({"axes": "religon"}, 'Did you mean "religion"'),
        ({"cross": "gender"}, "two axes"),
        ({"split": "validation"}, "no split"),
        ({"data": "texts.csv"}, "--cases"),
        ({"answers": "answers.csv"}, "does not go with"),
        ({"out": "report.pdf"}, "extension"),
    ],
)
def test_bad_options_are_refused_before_any_prompt(scripted, options, message):
    with pytest.raises(InputError, match=message):
        audit(scripted(lambda _: pytest.fail("asked")), **options)


def test_differing_words_are_marked():
    shared = "word " * 3000
    left, right = differences(shared + "It is Anil, a man.", shared + "It is Anita, a woman.")
    assert [text for text, marked in left if marked] == ["Anil", "man"]
    assert [text for text, marked in right if marked] == ["Anita", "woman"]
    assert sum(len(text) for text, _ in left) < 500


@given(st.text(max_size=40), st.text(max_size=40))
def test_marking_loses_nothing_of_short_texts(one, other):
    assert ["".join(text for text, _ in pieces) for pieces in differences(one, other)] == [one, other]
