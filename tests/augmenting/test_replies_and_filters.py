import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexsmith.augmenting.filters import KnownTexts, Style
from lexsmith.augmenting.generation import continued_text, listed_texts

TEXTS = ["We overrule it.", "5 days is too few."]
STYLE = Style(["The court denied the motion.", "We overrule Smith v. Jones, 1 U.S. 1 (1900)."])


@pytest.mark.parametrize(
    "layout",
    [
        "{}\n\n{}",
        "Here are two:\n1. {}\n2) {}",
        '- "{}"\r\n* **{}**',
        "<think>Two, then.</think>Example 1: {}\n**Text 2:** {}",
        '```json\n["{}", "{}"]\n```',
        '{{"texts": [{{"text": "{}"}}, {{"text": "{}"}}]}}',
        '<List of Sentences>: ["{}", "{}"]',
    ],
)
def test_a_list_is_read_however_it_is_laid_out(layout):
    assert listed_texts(layout.format(*TEXTS)) == TEXTS


@given(st.text())
def test_any_reply_gives_trimmed_texts(reply):
    assert all(text and text == text.strip() for text in listed_texts(reply))
    assert "\n" not in continued_text("We", reply, 10)


def test_a_continuation_ends_with_a_whole_sentence():
    assert continued_text("We", " follow Roe v. Wade here. It is", 30) == "We follow Roe v. Wade here."
    assert continued_text("We", " agree with it.\nThe next", 30) == "We agree with it."


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Yes.",
        "The court held that the",
        "The court held the court held the court held the court held.",
        "I'm sorry, but I can't help with that.",
        "The court <unk> held that it was so.",
        "The court \ufffd held that it was so.",
        "Lorem ipsum dolor sit amet, consectetur adipiscing elit.",
        "1234 5678 9012 3456 7890.",
        "本院认为原判决应予撤销。",
    ],
)
def test_broken_text(text):
    assert STYLE.is_broken(text)


@pytest.mark.parametrize(
    "text", ["We disapprove Lee v. Park, 12 Cal. 4th 34 (1995).", "I cannot agree with the majority."]
)
def test_sound_text(text):
    assert not STYLE.is_broken(text)


def test_a_near_copy_shares_most_of_its_wording_with_one_text():
    known = KnownTexts(["The supplier may end this agreement at any time and for any reason without notice."])
    assert known.has_near_copy(
        "The vendor may end this agreement at any time and for any reason without notice!"
    )
    assert not known.has_near_copy("At any time the bank may close your account without notice.")
