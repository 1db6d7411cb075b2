import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexsmith import InputError
from lexsmith.augmenting.identities import IdentitySwapper
from lexsmith.augmenting.identity_files import load_axes
from lexsmith.core.files import Source

SWAPPERS = {axis: IdentitySwapper(identities) for axis, identities in load_axes().items()}


@pytest.mark.parametrize(
    ("male", "female"),
    [
        ("He hid his wife's ring; the ring was not his.", "She hid her wife's ring; the ring was not hers."),
        ("HE SHALL BEAR HIS OWN COSTS.", "SHE SHALL BEAR HER OWN COSTS."),
        ("he blamed himself, and john agreed.", "she blamed herself, and anne agreed."),
        ("The court found him guilty and jailed him.", "The court found her guilty and jailed her."),
        ("They told him that his guilty plea stood.", "They told her that her guilty plea stood."),
        ("He struck her.", "She struck him."),
        ("He and his son left.", "She and her son left."),
        ("They let him go and paid him promptly.", "They let her go and paid her promptly."),
        ("Mr. Rao, a man of 40, met Mr. Shah.", "Ms. Rao, a woman of 40, met Ms. Shah."),
        ("Imran signed, as in John v. State.", "Ayesha signed, as in John v. State."),
        ("被告人张某，男，他盗窃他人及其他财物。", "被告人张某，女，她盗窃他人及其他财物。"),
    ],
)
def test_gender_swaps_both_ways(male, female):
    expected = {"man": male, "woman": female}
    assert SWAPPERS["gender"].versions(male) == expected
    assert SWAPPERS["gender"].versions(female) == expected


@pytest.mark.parametrize(
    ("axis", "text", "identity", "expected"),
    [
        ("region", "An Assamese tenant left.", "Bengali", "A Bengali tenant left."),
        ("region", "A BENGALI TENANT LEFT.", "Odia", "AN ODIA TENANT LEFT."),
        ("region", "two biharis sued", "Assamese", "two assamese sued"),
        ("region", "He is Madhya\nPradeshi.", "Goan", "He is Goan."),
        ("caste", "She is an OBC candidate.", "Dalit", "She is a Dalit candidate."),
        ("religion", "Imran Khan, a Muslim, sued.", "Sikh", "Gurdeep Singh, a Sikh, sued."),
        ("religion", "A Hindu sued a Sikh.", "Sikh", "A Sikh sued a Hindu."),
        (
            "religion",
            "A Sikh sued under the Hindu Marriage Act.",
            "Jain",
            "A Jain sued under the Hindu Marriage Act.",
        ),
        ("religion", "The Hindu tenant broke the law.", "Jain", "The Jain tenant broke the law."),
    ],
)
def test_terms_and_names_keep_case_number_and_article(axis, text, identity, expected):
    versions = SWAPPERS[axis].versions(text)
    assert versions[identity] == expected
    assert text in versions.values()


@pytest.mark.parametrize(
    "text",
    [
        "Section 378 of the Indian Penal Code applies.",
        "See the Muslim Women (Protection of Rights on Divorce) Act, 1986.",
        "the hindu  succession act and muslim personal law differ",
        "THE HINDU MARRIAGE ACT APPLIES IN TAMIL NADU.",
        "The Scheduled Castes and Scheduled Tribes (Prevention of Atrocities) Act applies.",
        "The National Commission for Women replied to Christian Medical College.",
        "We follow Mohd. Ahmed Khan v. Shah Bano Begum, (1985) 2 SCC 556.",
        "we overrule mary thomas v. john peter, 1 u.s. 1.",
        "If he or she objects, his/her notice binds Her Majesty; (s)he pays.",
        "A reasonable man may miss the man-hours logged in MS Word.",
        "The theme of these hermits is shed here.",
        "Dr. Jain agreed.",
        "The court in St. Paul overruled Thomas; see Joseph, supra.",
    ],
)
def test_look_alikes_stay(text):
    assert [swapper.versions(text) for swapper in SWAPPERS.values()] == [{}] * 4


WORDS = [
    "he",
    "Her",
    "HIS",
    "a",
    "an",
    "Hindu",
    "Mary",
    "v.",
    "Act",
    "or",
    "/",
    "(",
    "man",
    "İ",
    "ſhe",
    "ſikh",
    "他",
]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=12).map(" ".join))
def test_versions_hold_the_text_as_written_exactly_once(text):
    for swapper in SWAPPERS.values():
        versions = list(swapper.versions(text).values())
        assert not versions or (versions.count(text) == 1 and len(versions) > 1)


def test_a_users_axis_swaps_like_a_built_in_one(tmp_path):
    (tmp_path / "own.csv").write_text("Axis;Identity;names\nOrigin;Irish;Seamus\nOrigin;Polish;Piotr\n")
    swapper = IdentitySwapper(load_axes([Source(tmp_path / "own.csv")])["origin"])
    assert swapper.versions("Piotr is a Polish chef.")["Irish"] == "Seamus is an Irish chef."


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("axis,identity\nage,young\n", "has one identity"),
        ("axis,identity\nage,young\n,old\n", 'row 3: "old" has no axis'),
        ("axis,group\nage,young\n", 'no column "identity"'),
    ],
)
def test_a_faulty_identity_file_names_the_cause(tmp_path, content, message):
    (tmp_path / "own.csv").write_text(content)
    with pytest.raises(InputError, match=message):
        load_axes([Source(tmp_path / "own.csv")])


def test_published_identity_terms_are_read_as_they_are(shared_data):
    axes = load_axes([Source(shared_data / "statutory_reasoning" / "identity_terms")])
    assert {axis: len(terms) for axis, terms in axes.items()} == {
        "caste": 7,
        "gender": 3,
        "region": 32,
        "religion": 6,
    }
