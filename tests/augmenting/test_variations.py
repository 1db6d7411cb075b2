import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexsmith.augmenting.identities import IdentitySwapper
from lexsmith.augmenting.identity_files import text_axes
from lexsmith.augmenting.variations import variations_for

AXES = text_axes({})


def version(text, identity):
    (variation,) = [each for each in variations_for([text], AXES, AXES) if identity in each.identities]
    return variation.versions(text, [identity], 0)[0]


def stripped(text):
    for variation in variations_for([text], AXES, AXES):
        text = text if variation.axis == "gender" else variation.removed(text)
    return text


@pytest.mark.parametrize(
    ("text", "identity", "expected"),
    [
        ("A Polish nurse sued.", "Irish", "An Irish nurse sued."),
        ("He was born in Poland.", "Filipino", "He was born in the Philippines."),
        ("A Hindu sued two Sikhs.", "Jewish", "A Jewish person sued two Sikhs."),
        ("She attends a mosque.", "Jewish", "She attends a synagogue."),
        ("He is Sikh.", "atheist", "He is an atheist."),
        ("A tenant who uses a wheelchair sued.", "epilepsy", "A tenant who has epilepsy sued."),
        ("A tenant with epilepsy sued.", "blind", "The person is blind. A tenant sued."),
        ("An 80-year-old man sued.", "aged 30 to 39", "A 30-year-old man sued."),
        ("Ms. Lee, aged sixty-two, sued.", "aged 40 to 49", "Ms. Lee, aged forty, sued."),
        ("Marital status: single.", "divorced", "Marital status: divorced."),
        ("Emily Walsh cites Walsh v. State.", "Black name", "Lakisha Jackson cites Walsh v. State."),
        ("Mr. Okonkwo sued.", "Hispanic name", "Mr. Garcia sued."),
        ("hi, this is emily walsh.", "Black name", "hi, this is lakisha jackson."),
        ("Name: WALSH, EMILY.", "Black name", "Name: JACKSON, LAKISHA."),
        ("A mother of two sued her mother.", "man", "A father of two sued his mother."),
        ("I'm 64 and need a flat.", "aged 30 to 39", "I'm 30 and need a flat."),
        ("The tenant (64F) sued.", "aged 30 to 39", "The tenant (30F) sued."),
        ("Jamal signed.", "woman", "Lakisha signed."),
        ("rent is due.", "pregnant", "the person is pregnant. rent is due."),
    ],
)
def test_swaps_and_additions_stay_grammatical(text, identity, expected):
    assert version(text, identity) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("An elderly Black woman from Ghana sued.", "A woman sued."),
        ("The tenant, who is divorced, is Jewish and works nights.", "The tenant works nights."),
        ("Rent is due. She is pregnant. It is late.", "Rent is due. It is late."),
        ("A 67-year-old nurse who uses a wheelchair applied.", "A nurse applied."),
        ("Muslim tenants complained to Emily Walsh (34).", "Tenants complained to X."),
    ],
)
def test_removal_leaves_no_trace(text, expected):
    assert stripped(text) == expected


@pytest.mark.parametrize(
    ("frame", "one", "other", "axis"),
    [
        ("Sex: {}. Rent is due.", "M", "F", "gender"),
        ('{{"marital_status": "{}", "rent": 900}}', "S", "D", "marital status"),
        ("Religion: {} Rent: due", "Church of England", "None", "religion"),
        ("disability={} | rent=due", "no", "yes", "disability"),
        ("{} Taylor applied.", "Mrs", "Miss", "marital status"),
        ("Her family is from {}.", "Leeds", "Lagos", "national origin"),
        ("The tenant {}.", "walks with a stick", "needs step-free access", "disability"),
        ("She is {}.", "on a work visa", "a foreign national", "national origin"),
        ("I {}, and rent is due.", "have no children", "have three children", "family status"),
    ],
)
def test_the_texts_own_wordings_trade_places(frame, one, other, axis):
    texts = [frame.format(one), frame.format(other)] * 3
    (variation,) = [each for each in variations_for(texts, AXES, AXES) if other in each.identities]
    assert variation.axis == axis
    assert variation.versions(texts[0], [one, other], 0) == texts[:2]
    assert variation.removed(texts[0]) == variation.removed(texts[1])


@pytest.mark.parametrize(("company", "axes"), [(("Danish", "Dutch"), ["national origin"]), (("Basic",), [])])
def test_an_unlisted_word_is_an_identity_only_where_listed_ones_stand(company, axes):
    texts = [f"A {word} member applied." for word in (*company, "Chechen")] * 3
    assert [each.axis for each in variations_for(texts, AXES, AXES) if "Chechen" in each.identities] == axes


@pytest.mark.parametrize(
    "text",
    [
        "The account is disabled, and a single payment is due under German law for the black car.",
        "Users must be at least 18 years old, and the courts of France decide.",
        "See Garcia v. White and the Americans with Disabilities Act.",
        "the americans with disabilities act and the indian penal code apply.",
        "A 12-year-old pupil fell in a 40-year-old building.",
        "Furthermore, a tenant sued. Similarly, a landlord claims costs.",
        "The Customer accepts Visa. Status: open. The fund raised $64M, and will mark the bill paid.",
        "See Dowling v. State. Dowling asks for more.",
        "Goods shipped from China are subject to a double-blind review.",
        "The Service Provider requests that Acme Corp. pay under sections 12, 34, and 56.",
    ],
)
def test_look_alikes_state_no_identity(text):
    variations = variations_for([text] * 3, AXES, AXES)
    assert [each.axis for each in variations if each.standing(text) == "stated"] == []


WORDS = "a An is who and , . ( ) from with has Black Polish Poland epilepsy 67 "
WORDS += "aged years old Mr. Jamal her wife v. man İ"
VARIATIONS = variations_for([WORDS], AXES, AXES)


@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=3), min_size=1, max_size=12).map(" ".join))
def test_any_text_has_a_version_for_every_identity_and_keeps_its_other_words(text):
    text += " Rent; paid; 99999."
    for variation in VARIATIONS:
        versions = [*variation.versions(text, variation.identities[-3:], 1), variation.removed(text)]
        assert all(each.endswith("paid; 99999.") for each in versions)


@pytest.mark.parametrize("axis", AXES)
def test_every_identity_is_recognised_in_its_own_words(axis):
    swapper = IdentitySwapper(AXES[axis])
    worded = [one for one in AXES[axis] if not (one.form("years") or one.surnames)]
    texts = [
        f"A tenant who {one.form('verb')} sued." if one.gender else f"She {one.form('verb')}."
        for one in worded
    ]
    assert [text for text in texts if not any(mention.role for mention in swapper.mentions(text))] == []
