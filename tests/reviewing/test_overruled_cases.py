import pytest

from lexsmith.reviewing.opinions.cues import find_cues
from lexsmith.reviewing.opinions.mentions import CaseIndex
from lexsmith.reviewing.opinions.targets import overruled_cases

BACKGROUND = [
    "In Marsh v. Tull, 12 U.S. 345 (1901), we held that notice is required.",
    "But State v. Ortega, 56 Cal.3d 78 (1980), and Hale v. Acme Mining Co., "
    "90 F.2d 12 (2d Cir. 1937), disagreed.",
]
MARSH = ("Marsh v. Tull", "12 U.S. 345")
ORTEGA = ("State v. Ortega", "56 Cal. 3d 78")
HALE = ("Hale v. Acme Mining Co.", "90 F.2d 12")


def cases(*sentences):
    texts = [*BACKGROUND, *sentences]
    (position,) = [position for position, text in enumerate(texts) if find_cues(text)]
    found = overruled_cases(texts, CaseIndex(texts), position, find_cues(texts[position]))
    return [(case.name, case.citation) for case in found]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            "We follow A v. B, 1 U.S. 1 (1900), and overrule C v. D, 2 U.S. 2 (1910).",
            [("C v. D", "2 U.S. 2")],
        ),
        (
            "We overrule C v. D, 2 U.S. 2 (1910), and follow A v. B, 1 U.S. 1 (1900).",
            [("C v. D", "2 U.S. 2")],
        ),
        ("We overrule Marsh.", [MARSH]),
        ("Accordingly Marsh v. Tull, supra, is overruled.", [MARSH]),
        ("We overrule the Ortega case and Hale v. Acme.", [ORTEGA, HALE]),
        ("The holding at 12 U.S., at 350, is overruled.", [MARSH]),
        ("To the extent that Marsh conflicts with Ortega, it is overruled.", [MARSH]),
        ("We overrule Marsh insofar as it conflicts with Hale.", [MARSH]),
        ("In light of Ortega and Hale, Marsh must be overruled.", [MARSH]),
        ("We decline to overrule Ortega, but we overrule Hale.", [HALE]),
        ("We reaffirm Ortega; Marsh is overruled.", [MARSH]),
        ("Marsh cannot be reconciled with Hale, and we overrule it.", [MARSH]),
        ("Hale relied on Marsh, which we overrule today.", [MARSH]),
        ("Ortega is sound, and Marsh is overruled.", [MARSH]),
        ("Marsh, Ortega, and Hale are overruled.", [MARSH, ORTEGA, HALE]),
        ("We disapprove Ortega, supra, 56 Cal.3d 78, on this point.", [ORTEGA]),
        ("We overrule Marsh, as Ortega foretold.", [MARSH]),
        ("We overrule Quill.", [("Quill", None)]),
        ("We disapprove In re Lund (1978) 83 Cal.App.3d 736, 740.", [("In re Lund", "83 Cal. App. 3d 736")]),
        (
            "We overrule Day v. Board of Regents, 7 U.S. 8, 9 S. Ct. 10, cert. denied, 3 U.S. 4.",
            [("Day v. Board of Regents", "7 U.S. 8")],
        ),
    ],
)
def test_only_the_overruled_cases_are_given(sentence, expected):
    assert cases(sentence) == expected


def test_that_decision_points_back_past_supporting_citations():
    earlier = ["Marsh has proved unworkable.", "See Poe v. Ray, 4 U.S. 5 (1950)."]
    assert cases(*earlier, "That decision is overruled.") == [MARSH]


def test_those_cases_points_back_to_several():
    assert cases("We overrule those cases.") == [ORTEGA, HALE]


def test_the_following_cases_point_forward():
    listed = ["Poe v. Ray, 4 U.S. 5 (1950); Lee v. Orr, 6 U.S. 7 (1960).", "Hale is sound."]
    assert cases("The following cases are overruled.", *listed) == [
        ("Poe v. Ray", "4 U.S. 5"),
        ("Lee v. Orr", "6 U.S. 7"),
    ]


def test_no_case_is_invented():
    assert cases("Earlier statements to the contrary are disapproved.") == []


@pytest.mark.parametrize(
    "sentence",
    [
        "We do not overrule Marsh.",
        "Marsh v. Tull, 12 U.S. 345, overruled on other grounds by Poe v. Ray, 4 U.S. 5.",
        "In Poe we expressly overruled Marsh.",
        "Marsh was overruled long ago.",
        "See Poe v. Ray, 4 U.S. 5 (overruling Marsh).",
    ],
)
def test_denials_and_history_are_no_cues(sentence):
    assert find_cues(sentence) == []
