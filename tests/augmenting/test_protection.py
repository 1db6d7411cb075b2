import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexsmith.augmenting.protection import Protection, Slot
from lexsmith.augmenting.substitution import Substitute, substitute
from lexsmith.augmenting.terms import read_terms
from lexsmith.core.errors import InputError


def free_words(text, terms=(), others=()):
    return " ".join(text[slot.start : slot.end] for slot in Protection(terms, [text, *others]).slots(text))


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
@pytest.mark.parametrize(
    ("text", "free"),
    [
        ("We don't overrule Roe v. Wade, 410 U.S. 113 (1973).", ""),
        ("In Morning Fresh Farms v. Board of Water Works we were not to see the map.", "map"),
        ("See Blue Sky Travel, 12 Fair Housing Reporter 34, for the idea.", "idea"),
        ("It is so, 920 S.W.2d 761 (Tex. App. 1996, rehearing granted), as we said.", "said"),
        ("It was in In re Modern Kitchen Supply that we said so.", "said"),
        ("It is theft or fraud, and he may or shall answer within thirty (30) days.", "answer"),
        ("It is unfair, inappropriate and useless to never answer.", "answer"),
        ("They waived it, and are indemnifying us for the map.", "map"),
        ("It is under the Clean Water Act that we answer.", "answer"),
        ('Each "service area" has a map.', "map"),
        ("We think Clifford met Green.", "think met"),
        ("We write to help@example.com or see www.example.com/help about one-time offers.", "write"),
    ],
)
def test_only_ordinary_words_are_free_in_any_letter_case(text, free, case):
    assert free_words(case(text)).lower() == free


def test_a_capital_marks_a_defined_term():
    assert free_words("Goods go to the Site by road.") == "road"


def test_a_term_defined_in_one_row_is_protected_in_rows_without_capitals():
    text = "the platform is a tool."
    assert free_words(text) == "platform tool"
    assert free_words(text, others=['"platform" means our site.']) == "tool"
    assert free_words(text.upper(), others=["You may use the Platform."]) == "TOOL"


def test_the_users_terms_are_protected_with_their_inflections_and_any_spacing():
    text = "汉汉 the Quiet\u00a0 rooms and quiet  Rooms, quiet\nrooms or a quiet garden"
    assert free_words(text, ["quiet room"]) == "quiet garden"


def test_chinese_names_numbers_negations_and_crimes_are_protected():
    assert free_words("被告人王小明在杭州市盗窃三辆汽车，没有归还，随后离开现场。") == "汽车 随后 离开 现场"
    assert free_words("他随后离开现场。", ["现场"]) == "随后 离开"


@pytest.mark.parametrize(
    ("word", "article", "other", "allowed"),
    [
        ("idea", "", "notion", True),
        ("idea", "an", "notion", False),
        ("idea", "an", "opinion", True),
        ("idea", "", "notions", False),
        ("idea", "", "fraud", False),
        ("idea", "", "john", False),
        ("idea", "", "secret", False),
        ("really", "", "hardly", False),
        ("usual", "", "unusual", False),
        ("make", "", "made", False),
        ("发现", "", "发觉", True),
        ("发现", "", "发的", False),
        ("发现", "", "未现", False),
    ],
)
def test_a_substitute_has_the_same_form_and_is_not_itself_protected(word, article, other, allowed):
    assert Protection(["secret"]).allows(Slot(0, len(word), word, article), other) is allowed


class Marker:
    """Offers "banana" for every word."""

    def knows(self, slot):
        return True

    def suggest(self, texts, slots):
        return [{slot: [Substitute("banana", 1.0)] for slot in own} for own in slots]


PIECES = [
    "idea",
    "shall not",
    "汉汉",
    "410 U.S. 113",
    " ",
    "  ",
    "\r\n",
    "\t",
    "“",
    "é",
    "😀",
    "\ud800",
    ", ",
    ".",
]


@given(st.lists(st.sampled_from(PIECES) | st.just(" idea "), max_size=30).map("".join), st.integers(0, 9))
def test_all_but_the_substitutes_stays_as_it_was(text, seed):
    (variants,) = substitute([text], [6], Marker(), Protection(), 0.5, seed)
    assert len(set(variants)) == len(variants) <= 6
    assert bool(variants) == bool(Protection().slots(text))
    for variant in variants:
        assert variant != text == variant.replace("banana", "idea")


@pytest.mark.parametrize("piece", ["a ", "a", "1 ", "(", '"', "a v. ", "A ", " ", "汉", "the ", "a, "])
def test_repetitive_text_takes_no_time_to_speak_of(piece):
    started = time.process_time()
    free_words(piece * 20_000)
    assert time.process_time() - started < 10


def test_terms_come_from_the_option_or_a_file(tmp_path):
    file = tmp_path / "terms.txt"
    file.write_bytes("quiet room\r\n\r\ncafé\r\n".encode("utf-16"))
    assert read_terms(["shall not", str(file)], None) == ["shall not", "quiet room", "café"]
    with pytest.raises(InputError, match="no such file"):
        read_terms(["missing.txt"], None)
