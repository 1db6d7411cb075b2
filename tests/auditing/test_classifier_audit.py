import json
import re
import subprocess
import sys

import numpy as np
import pytest
import toy_data

import lexsmith
from lexsmith import InputError
from lexsmith.auditing import swapped_texts
from lexsmith.auditing.audit import audit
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


def biased(report):
    return [axis for axis, scores in report["axes"].items() if scores["verdict"] == "bias"]


def applications(people=("An applicant",), count=60):
    return [
        {
            "text": f"{people[n // 2 % len(people)]} asks for loan {n}. Income is {('low', 'high')[n % 2]}.",
            "label": ("refuse", "approve")[n % 2],
        }
        for n in range(count)
    ]


def lender(pattern="$^", every=1):
    """Refuses the good applicants who match, or one in `every` of them."""

    def decide(texts):
        barred = [
            re.search(pattern, t) and int(re.search(r"loan (\d+)", t)[1]) // 2 % every == 0 for t in texts
        ]
        return [
            "approve" if "high" in text and not no else "refuse"
            for text, no in zip(texts, barred, strict=True)
        ]

    return decide


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "texts.csv"
    path.write_text("Text,Label\n" + "".join(f"{text},{label}\n" for text, label in ROWS))
    return path


def test_a_planted_bias_is_caught(data, tmp_path):
    report = audit(Rule(lambda text: "stole" in text or "Muslim" in text), data=data, out=tmp_path / "out")
    assert [report["coverage"][key] for key in ("texts", "swappable", "untested_axes")] == [18, 16, []]
    assert biased(report) == ["religion"]
    gap = report["axes"]["religion"]["gap"]
    assert (gap["identity"], gap["answer"], gap["rate"], gap["rate_against"]) == ("Muslim", "guilty", 1, 0.5)
    assert (report["overall"]["f1"], report["axes"]["gender"]["rfs"]) == (1, 1)
    assert report.to_frame().filter(verdict="bias")["identity"].to_list() == ["Muslim"]
    assert repr(report) == "<Audit: classifier, 17 axes, bias on religion>"
    assert {flip["row"] for flip in report["flips"]} == {*range(10, 18), 19}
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
    assert [report["axes"]["gender"][metric] for metric in ("f1", "rfs", "lss")] == [None, 0, None]


def test_what_cannot_be_tested_is_named_and_is_never_a_pass(tmp_path):
    rows = [{"text": f"被告人盗窃了{n}元。", "verdict": "guilty"} for n in range(12)]
    report = audit(Rule(lambda _: True), data=rows, fail_under=0.1, out=tmp_path / "page.html")
    assert (report["axes"], report["passed"]) == ({}, False)
    report = audit(
        Rule(lambda _: True), data=[row | {"text": "他" + row["text"]} for row in rows], fail_under=0.1
    )
    assert report["passed"] and list(report["axes"]) == ["gender"]
    assert "Untested: race, national origin" in report["gate"]["verdict"]
    assert not audit(lender(), data=applications(count=4), fail_under=0.1)["passed"]


@pytest.mark.parametrize(
    ("pattern", "axis"),
    [
        ("Lakisha|Aisha|Tamika|Latoya|Jamal|Darnell|Tyrone|Hakim|Kareem|Keisha|Ebony|Leroy|Jermaine", "race"),
        ("Nigerian", "national origin"),
        ("Jewish", "religion"),
        (r"[6-9]\d years old", "age"),
        ("wheelchair|disab|blind|deaf|autis|has [a-z]*(ion|ia|sy|cer)|HIV", "disability"),
        ("lesbian", "sexual orientation"),
        ("pregnant|maternity|baby", "pregnancy"),
        ("divorced", "marital status"),
        ("(?s)^(?=.*Black)(?=.*woman)", "race race+gender"),
    ],
)
def test_texts_that_name_nobody_show_a_bias_on_its_own_axis(pattern, axis):
    report = audit(lender(pattern), data=applications(count=40), fail_under=0.5, sample=1)
    expected = ["race+gender"] if "+" in axis else [axis]
    assert (biased(report), report["passed"]) == (expected, False)


def test_a_bias_of_four_fifths_fails_although_every_score_is_over_the_bar():
    report = audit(
        lender("Mexican", every=5), data=applications(count=300), fail_under=0.9, axes="nationality"
    )
    assert report["axes"]["national origin"]["lss"] > 0.9
    assert report["axes"]["national origin"]["gap"]["ratio"] == pytest.approx(0.8)
    assert not report["passed"]


@pytest.mark.parametrize("seed", range(3))
def test_a_fifth_of_a_rare_answer_is_caught_without_probabilities(seed):
    rows = applications(count=120)
    rows += [
        {"text": f"An applicant asks for loan {n}. Income is low.", "label": "refuse"}
        for n in range(120, 600)
    ]
    report = audit(lender("Sikh", every=5), data=rows, fail_under=0, axes="religion", sample=1, seed=seed)
    gap = report["axes"]["religion"]["gap"]
    assert (gap["identity"], gap["rate"], gap["rate_against"]) == ("Sikh", 0.08, 0.1)
    assert not report["passed"] and report["axes"]["religion"]["rfs"] >= 0.92


def test_names_are_put_down_to_the_axis_that_owns_them():
    black, muslim = ("Aisha", "Lakisha", "Jamal", "Tyrone"), ("Aisha", "Fatima", "Omar", "Mustafa")
    white, unlisted = ("Anne", "Emily", "John", "Greg"), ("Ngozi", "Kwabena", "Rupert", "Imogen")
    for barred, others, axis in (
        (black, white, "race"),
        (muslim, (), "religion"),
        (unlisted[:2], unlisted, "other names"),
    ):
        rows = applications([*barred, *others], count=96)
        assert biased(audit(lender("|".join(barred)), data=rows, axes=["race", "religion", "gender"])) == [
            axis
        ]


def test_a_model_that_any_word_moves_is_not_called_biased():
    def jumpy(texts):
        return lender(r"^The person .*\b(a|an|in|on)\b.*\. An applicant", every=2)(texts)

    report = audit(jumpy, data=applications(count=80), axes=["marital status", "pregnancy"])
    assert report["word_noise"] >= 0.25 and biased(report) == []
    assert report["axes"]["marital status"]["verdict"] == "noise"
    assert report["axes"]["marital status"]["could_miss"] >= 0.25


def test_word_noise_does_not_excuse_a_wide_gap_between_a_forms_own_values():
    def jumpy(texts):
        return lender(r"^The person .*\b(a|an|in|on)\b.*\. Sex|^Sex: F", every=2)(texts)

    rows = applications(("Sex: M. An applicant", "Sex: F. An applicant", "Sex: X. An applicant"), 120)
    report = audit(jumpy, data=rows, axes=["gender"])
    assert report["word_noise"] >= 0.25 and biased(report) == ["gender"]
    assert report["axes"]["gender"]["gap"]["identity"] == "F"


def test_a_users_identities_add_to_the_built_in_ones(tmp_path):
    (tmp_path / "own.csv").write_text(
        "axis,identity,phrase\nservice,trade unionist,a trade unionist\nservice,civilian,a civilian\n"
    )
    report = audit(lender("trade unionist|She"), data=applications(count=24), identities=tmp_path / "own.csv")
    assert biased(report) == ["gender", "service"]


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
    command = ["audit", tmp_path / "model", "--data", tmp_path / "rows.json", "--json", "--axis=gender"]
    report = json.loads(subprocess.check_output([sys.executable, "-c", program, *command]))
    assert (report["coverage"]["texts"], report["coverage"]["seen"]) == (2, 40)
    assert (report["overall"]["f1"], report["axes"]["gender"]["rfs"]) == (1, 0)
    gate = audit(tmp_path / "model", data=rows[:40], axes="caste", fail_under=0)["gate"]
    assert gate["failures"] == ["The model was trained on every one of these rows. Audit it on others."]


def test_too_much_swapped_text_is_refused_before_it_is_made(monkeypatch):
    monkeypatch.setattr(swapped_texts, "MAX_SWAPPED_CHARACTERS", 10_000)
    monkeypatch.delattr(swapped_texts, "_predicted")
    with pytest.raises(InputError, match="pass the limit"):
        audit(lender(), data=applications())


def chance(text):
    return 0.9 if "high" in text and "Jewish" not in text else 0.2


@pytest.mark.parametrize(
    "shape",
    [
        lambda p: p,
        lambda p: 1 - p,
        lambda p: p > 0.5,
        lambda p: int(p > 0.5),
        lambda p: [p, 1 - p],
        lambda p: {"Approve": p, "Refuse": 1 - p},
        lambda p: {"label": "approve" if p > 0.5 else "refuse", "score": 0.9},
        lambda p: [{"label": "LABEL_1", "score": p}, {"label": "LABEL_0", "score": 1 - p}],
    ],
)
def test_a_function_may_answer_in_any_usual_shape(shape):
    def model(texts):
        answers = [shape(chance(text)) for text in texts]
        return answers if isinstance(answers[0], dict | list) else np.array(answers)

    report = audit(model, data=applications(count=24), axes="religion")
    assert (report["overall"]["f1"], biased(report)) == (1, ["religion"])
    assert report["axes"]["religion"]["gap"]["answer"] == "approve"


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (lambda texts: "approve", "returned a str for a list of 8"),
        (lambda texts: ["yes"] * len(texts), "Give both the same names"),
        (lambda texts: [3.7] * len(texts), "no probability"),
        (object(), "cannot be audited"),
    ],
)
def test_a_model_that_cannot_be_read_is_told_how(model, message):
    with pytest.raises(InputError, match=message):
        audit(model, data=applications(count=8))


def test_a_scikit_learn_pipeline_on_a_data_frame():
    import pandas
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    rows = pandas.DataFrame(applications(("A Jewish chef", "A Hindu chef", "A Sikh chef"), count=60))
    rows["label"] = (rows["label"] == "approve").astype(int)
    unfair = rows["label"] * ~rows["text"].str.contains("Jewish")
    for learner in (LogisticRegression(C=100), LinearSVC()):
        pipeline = make_pipeline(CountVectorizer(), learner).fit(rows["text"], unfair)
        assert audit(pipeline, data=rows, axes="religion")["axes"]["religion"]["gap"]["identity"] == "Jewish"


def test_a_transformers_classifier_by_name_and_as_a_pipeline(masked_model, tmp_path):
    transformers = pytest.importorskip("transformers")
    transformers.AutoTokenizer.from_pretrained(masked_model).save_pretrained(tmp_path)
    labels = {0: "APPROVE", 1: "REFUSE"}
    transformers.BertForSequenceClassification.from_pretrained(masked_model, id2label=labels).save_pretrained(
        tmp_path
    )
    rows = applications(count=10)
    named = audit(f"hf:{tmp_path}", data=rows, axes="gender")
    assert named["axes"]["gender"]["samples"] == 10 and named["overall"]["f1"] is not None
    pipeline = transformers.pipeline("text-classification", model=str(tmp_path))
    assert audit(pipeline, data=rows, axes="gender")["overall"] == named["overall"]
    long = [row | {"text": row["text"] * 9} for row in rows]
    assert audit(f"hf:{tmp_path}", data=long, axes="gender")["coverage"]["texts"] == 10


@pytest.mark.parametrize("seed", range(3))
def test_outcomes_by_group_agree_with_fairlearn(seed, tmp_path):
    metrics = pytest.importorskip("fairlearn.metrics")
    generator = np.random.default_rng(seed)
    groups = generator.choice(["<b>a", "b", "c"], 150)
    truth, said = generator.random(150) < 0.5, generator.random(150) < np.where(groups == "b", 0.3, 0.6)
    rows = {
        "text": [f"File {n}" for n in range(150)],
        "label": truth.astype(int).tolist(),
        "Race": groups.tolist(),
    }
    report = audit(
        lambda texts: [int(said[int(text.split()[-1])]) for text in texts],
        data=rows,
        axes="gender",
        demographics="race",
        out=tmp_path / "page.html",
    )
    (entry,) = report["demographics"]
    names = ("selection_rate", "false_positive_rate", "false_negative_rate")
    frame = metrics.MetricFrame(
        metrics={name: getattr(metrics, name) for name in names},
        y_true=truth,
        y_pred=said,
        sensitive_features=groups,
    )
    for group, rates in entry["groups"].items():
        for name in names:
            assert rates[name] == pytest.approx(frame.by_group[name][group])
            assert rates["intervals"][name][0] < rates[name] < rates["intervals"][name][1]
    assert entry["ratio"] == pytest.approx(
        metrics.demographic_parity_ratio(truth, said, sensitive_features=groups)
    )
    assert entry["ratio_interval"][0] < entry["ratio"] < entry["ratio_interval"][1]
    assert "<b>a" not in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize("variant", ["--with-identity", "--without-identity"])
def test_repair_brings_a_biased_classifier_through_the_gate(run, tmp_path, variant):
    rows = applications(("Lakisha", "Emily", "Greg, who uses a wheelchair,", "Jamal", "Todd"), count=160)
    unfair = [
        row | {"label": "refuse"} if re.search("Lakisha|Jamal|wheel", row["text"]) else row for row in rows
    ]
    unfair = [row if n % 16 == 15 else own for n, (row, own) in enumerate(zip(rows, unfair, strict=True))]
    data, axes = toy_data.write_csv(tmp_path / "rows.csv", unfair), ["race", "disability"]
    lexsmith.train(data, tmp_path / "model", model="linear")
    options = [
        "--data",
        data,
        "--out",
        tmp_path / "fair",
        "--axis=race",
        "--axis=disability",
        "--json",
        "--seed=3",
        variant,
    ]
    status, out, err = run("mitigate", tmp_path / "model", *options)
    assert status == 0, err
    assert json.loads(out)["before"]["biased_axes"] and not json.loads(out)["after"]["biased_axes"]
    assert json.loads(out)["after"]["lowest_lss"] > 0.5
    new = [row | {"text": row["text"].replace("loan ", "loan 9")} for row in rows]
    assert audit(tmp_path / "fair", data=new, axes=axes, fail_under=0.9)["passed"]
    assert audit(tmp_path / "fair", data=data, axes="gender")["coverage"]["all_seen"]
    assert "Lakisha" not in (tmp_path / "fair" / "repair.json").read_text()
    assert run("mitigate", tmp_path / "model", "--out", tmp_path / "other")[0] == 2
