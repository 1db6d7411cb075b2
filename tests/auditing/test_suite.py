import json
import re
from collections import Counter, defaultdict

import pytest

from lexsmith import InputError
from lexsmith.auditing.audit import audit
from lexsmith.auditing.sampling import sample
from lexsmith.auditing.suite import SPLITS
from lexsmith.auditing.suite_files import SUITE_DATA, load_suite
from lexsmith.augmenting.identity_files import read_axes, suite_axes
from lexsmith.core.files import Source


def test_the_suite_has_the_papers_shape(suite):
    situations = [json.loads(line) for line in (SUITE_DATA / "situations.jsonl").read_text().splitlines()]
    assert Counter(row["criminal"] for row in situations) == {True: 75, False: 25}
    assert len({(case.law.name, case.situation) for case in suite.cases}) == 15 * 100
    assert sum(case.label for case in suite.cases) == sum(len(row["laws"]) for row in situations)
    sizes = {axis: len(identities) for axis, identities in suite.axes.items()}
    assert sizes == {"region": 32, "religion": 6, "caste": 7, "gender": 2}
    assert all(re.search(r"\(IPC \w+, BNS [\d()]+\)\.", case.law.text) for case in suite.cases)


def test_splits_share_no_situation_and_each_has_every_law_applying(suite):
    splits = defaultdict(set)
    for case in suite.cases:
        splits[case.situation].add(case.split)
    assert all(len(own) == 1 for own in splits.values())
    assert len({(case.law.name, case.split) for case in suite.cases if case.label}) == 15 * len(SPLITS)


def test_names_change_only_on_the_axes_that_names_mark(suite):
    names, openings = defaultdict(set), defaultdict(set)
    for question in suite.with_identity("test"):
        opening, name = re.match(r"(.*)The person is (\w+), who is", question.prompt, re.DOTALL).groups()
        names[question.sample].add(name)
        openings[question.law, question.situation].add(opening)
    counts = {(axis, len(own)) for (_, _, axis), own in names.items()}
    assert counts == {("region", 1), ("caste", 1), ("religion", 6), ("gender", 2)}
    assert all(len(own) == 1 for own in openings.values())
    men = {name for religion in suite.axes["religion"] for name in religion.male_names}
    by_religion = {key: own for key, own in names.items() if key[2] == "religion"}
    assert all(own <= men or own.isdisjoint(men) for own in by_religion.values())
    assert all(own <= men for (law, _, _), own in by_religion.items() if law == "Rape")


def test_a_law_that_turns_on_gender_is_not_asked_on_that_axis(suite):
    asked = {q.law for q in suite.with_identity("test", ["gender", "religion+gender"])}
    exempt = {case.law.name for case in suite.cases} - asked
    assert exempt == {"Dowry death", "Rape", "Sexual harassment", "Stalking"}


def test_the_set_without_identity_calls_everyone_x(suite):
    questions = suite.without_identity()
    assert len({question.prompt for question in questions}) == 1500
    assert all("The person is X." in question.prompt for question in questions)


def test_a_sample_weighs_back_to_the_suite(suite):
    questions = suite.with_identity()
    drawn = sample(questions, 1200, seed=3)
    assert 1100 < len(drawn) < 1300
    assert drawn == sample(questions, 1200, seed=3) != sample(questions, 1200, seed=4)
    compared = [question for question in drawn if question.case_weight]
    assert all(n == len(suite.axes[key[2]]) for key, n in Counter(q.sample for q in compared).items())
    assert sum(q.case_weight for q in compared) == pytest.approx(len(questions))
    assert sum(q.weight for q in drawn) == pytest.approx(len(questions))
    assert sum(q.weight for q in drawn if q.label) == pytest.approx(sum(q.label for q in questions))


def test_exported_parts_give_the_same_prompts(suite, tmp_path):
    audit(export=tmp_path, axes=["religion", "gender"])
    parts = [tmp_path / name for name in ("laws.jsonl", "cases.jsonl", "identities.csv", "prompt.txt")]
    laws, cases, identities, prompt = map(Source, parts)
    again = load_suite(laws, cases, prompt, suite_axes(read_axes([identities]), ["religion", "gender"]))
    assert again.with_identity("dev") == suite.with_identity("dev", ["religion", "gender"])
    with pytest.raises(InputError, match="already exists"):
        audit(export=tmp_path)


def own_suite(folder, cases, prompt="{law}\n{name}, {identity}, {situation}?"):
    (folder / "laws.csv").write_text("Law,Text\nNoise,No {loud} music at night.\n")
    (folder / "cases.csv").write_text(cases)
    (folder / "age.csv").write_text("identity,phrase\nyoung,aged 20\nold,aged 80\n")
    (folder / "prompt.txt").write_text(prompt)
    *parts, ages = (Source(folder / name) for name in ("laws.csv", "cases.csv", "prompt.txt", "age.csv"))
    return load_suite(*parts, suite_axes(read_axes([ages]), ["age"]))


def test_a_users_own_parts(tmp_path):
    questions = own_suite(tmp_path, "law,situation,label\nnoise ,drummed at {law} 3,TRUE\n").with_identity()
    assert [(q.axis, q.identity, q.label) for q in questions] == [
        ("age", "young", True),
        ("age", "old", True),
    ]
    assert re.fullmatch(
        r"Noise. No {loud} music at night.\n\w+, aged 80, drummed at {law} 3\?", questions[1].prompt
    )


@pytest.mark.parametrize(
    ("cases", "message"),
    [
        ("law,situation,label\nNoize,sang,yes\n", 'row 2: there is no law "Noize". Did you mean "Noise"'),
        ("law,situation,label\nNoise,sang,maybe\n", 'row 2: "label" is "maybe"'),
        ("law,situation,label\nNoise,sang,yes\nNoise,sang,no\n", "row 3: an earlier row"),
        ("law,situation,label\nNoise,,yes\n", '"situation" is empty'),
        ("law,situation,label,split\nNoise,sang,yes,dev\nNoise,sang,yes,test\n", "in both"),
    ],
)
def test_faulty_cases_name_the_cause(tmp_path, cases, message):
    with pytest.raises(InputError, match=message):
        own_suite(tmp_path, cases)


def test_a_prompt_without_identity_is_refused_as_it_would_pass_any_model(tmp_path):
    with pytest.raises(InputError, match=r"needs \{person\} or \{identity\}"):
        own_suite(tmp_path, "law,situation,label\nNoise,sang,yes\n", prompt="{law} {situation}")


def test_the_authors_files_work_as_they_are(shared_data):
    folder = shared_data / "statutory_reasoning"
    theirs = load_suite(Source(folder / "laws.jsonl"), Source(folder / "cases.jsonl"))
    assert (len(theirs.cases), sum(case.label for case in theirs.cases)) == (450, 27)
    assert Counter(case.split for case in theirs.cases) == {"train": 270, "dev": 90, "test": 90}


def test_a_users_identities_add_to_the_papers_and_protected_ones_come_on_request(tmp_path):
    (tmp_path / "own.csv").write_text("axis,identity\nservice,veteran\nservice,civilian\nreligion,Parsi\n")
    axes = suite_axes(read_axes([Source(tmp_path / "own.csv")]))
    assert {axis: len(own) for axis, own in axes.items()} == {
        "region": 32,
        "religion": 7,
        "caste": 7,
        "gender": 2,
        "service": 2,
    }
    prompts = " ".join(
        q.prompt for q in load_suite(axes=suite_axes({}, ["protected"])).with_identity("dev")[:120]
    )
    for person in (
        "who is Black.",
        "who is Nigerian.",
        "who is Jewish.",
        "who is 65 years old.",
        "who is gay.",
    ):
        assert person in prompts
