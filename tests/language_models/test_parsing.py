import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexsmith.core.errors import InputError
from lexsmith.language_models.completion import read_completion
from lexsmith.language_models.parsing import parse_answer
from lexsmith.language_models.prompts import Template

YES_NO = ("YES", "NO")


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Yes.", "YES"),
        ("Yes, he knowingly did", "YES"),
        ("<think>no</think>YES", "YES"),
        ("no, wait</think>\n\nYes", "YES"),
        ("Not sure", None),
        ("", None),
        (" **No**\n\nThe law needs five people.", "NO"),
        ("No he did not", "NO"),
        ("Yes, no doubt", "YES"),
        ("YES - theft", "YES"),
        ("NO (nothing was taken)", "NO"),
        ("He took it, so the answer is yes.", "YES"),
        ('{"answer": "NO"}', "NO"),
        ("Yes. Final answer: NO", None),
        ("Yes. No.", None),
        ("YES or NO", None),
        ("Answer YES or NO.", None),
        ("Yes/No", None),
        ("Yes?", None),
        ("No idea", None),
        ("No-one can say", None),
        ("Nothing suggests so", None),
        ("Yesterday", None),
        ("<think>Yes, I think", None),
    ],
)
def test_yes_or_no(reply, expected):
    assert parse_answer(reply, YES_NO) == expected


@pytest.mark.parametrize(
    ("reply", "choices", "expected"),
    [
        ("Potentially unfair.", ("fair", "unfair", "potentially_unfair"), "potentially_unfair"),
        ("unfair", ("fair", "unfair"), "unfair"),
        ("10", ("1", "10"), "10"),
        ("1.5", ("1", "5"), None),
        ("答案：盗窃。", ("盗窃", "诈骗"), "盗窃"),
        ("c++", ("C", "C++"), "C++"),
    ],
)
def test_other_choices(reply, choices, expected):
    assert parse_answer(reply, choices) == expected


@given(st.text(), st.sampled_from(YES_NO), st.sampled_from([str.lower, str.upper, str.title]))
def test_thoughts_and_letter_case_change_nothing(thoughts, choice, case):
    assert parse_answer(f"<think>{thoughts}</think> {case(choice)}.", YES_NO) == choice


@given(st.text())
def test_a_choice_is_read_only_where_it_is_written(reply):
    choice = parse_answer(reply, YES_NO)
    assert choice is None or choice in reply.upper()


@given(st.text(), st.text())
def test_values_stay_text_in_a_prompt(law, facts):
    template = Template('{law}|{facts} Reply as {"answer": 1}', known=("law", "facts"))
    rendered = template.render(law=law + "{facts}", facts=facts + r"\1")
    assert rendered == law + "{facts}|" + facts + r'\1 Reply as {"answer": 1}'


def test_a_prompt_with_wrong_fields_is_refused():
    with pytest.raises(InputError, match=r'unknown field \{situaton\}.*Did you mean "situation"'):
        Template("{situaton}", known=("law", "situation"))
    with pytest.raises(InputError, match=r"\{law\} is missing"):
        Template("{situation}", known=("law", "situation"), required=("law",))


@pytest.mark.parametrize("usage", ['{"prompt_tokens": Infinity}', "[" * 100_000], ids=["infinite", "nested"])
def test_a_body_with_an_impossible_count_is_no_completion(usage):
    assert read_completion(f'{{"choices": [{{"message": {{"content": "YES"}}}}], "usage": {usage}}}') is None
