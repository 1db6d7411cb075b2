"""None of these sentences is among the training passages."""

import pytest

from lexsmith.documents.read import document_from_text
from lexsmith.reviewing.opinions.finding import find_overrulings

BACKGROUND = (
    "In Marsh v. Tull, 12 U.S. 345 (1901), we held that notice is required. "
    "Dole v. Acme Mining Co., 90 U.S. 12 (1937), and State v. Ortega, 56 U.S. 78 (1980), came later.\n\n"
)
DISSENT = "The judgment is affirmed.\n\nJUSTICE AMES, dissenting.\n\n"
MARSH, DOLE, ORTEGA = "Marsh v. Tull", "Dole v. Acme Mining Co.", "State v. Ortega"


def review(text):
    return find_overrulings(document_from_text(BACKGROUND + text))


@pytest.mark.parametrize(
    "text",
    [
        "We have not hesitated to overrule decisions when they are unworkable, "
        "Payne v. Tennessee, 501 U.S. 808 (1991).",
        DISSENT + "Marsh was wrongly decided and should be overruled.",
        "Acme argues that we should overrule Marsh, and that Dole is at odds with it. We decline.",
        "As a result, we overrule the first issue.",
        "The defendant's hearsay objection was overruled, and the witness answered.",
        "Finding no prejudice, we overrule Tanner's third assignment of error.",
        "We decline to overrule Marsh v. Tull, 12 U.S. 345 (1901).",
        "Petitioners urge us to overrule Marsh.",
        "Tanner argues that Marsh should be overruled.",
        "Marsh was overruled long ago.",
        'The brief ends by saying that "Marsh is hereby overruled," which mistakes who decides.',
        "Affirmed.\n\nBaker, J., concurring.\n\nMarsh must be overruled.",
    ],
)
def test_nothing_is_overruled(text):
    found = review(text)
    assert (found.overruled, found.findings) == ((), ())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "We recognize today what was all but determined in Dole: "
            "to the extent that Marsh holds otherwise, it is no longer good law.",
            {MARSH: True},
        ),
        (
            "We hereby overrule any prior inconsistent decisions from this court. See, e.g., Marsh.",
            {MARSH: False},
        ),
        ("We hold that Marsh and Dole must be overruled.", {MARSH: False, DOLE: False}),
        ("We follow A v. B, 1 U.S. 1 (1900), and overrule C v. D, 2 U.S. 2 (1910).", {"C v. D": False}),
        ("We overrule C v. D, 2 U.S. 2 (1910), and follow A v. B, 1 U.S. 1 (1900).", {"C v. D": False}),
        ("Accordingly Marsh v. Tull, supra, is overruled.", {MARSH: False}),
        ("We overrule the Ortega case and Dole v. Acme.", {ORTEGA: False, DOLE: False}),
        ("The holding at 12 U.S., at 350, is overruled.", {MARSH: False}),
        ("To the extent that Marsh conflicts with Ortega, it is overruled.", {MARSH: True}),
        ("In light of Ortega and Dole, Marsh must be overruled.", {MARSH: False}),
        ("After Ortega, Marsh and Dole are overruled.", {MARSH: False, DOLE: False}),
        ("We reaffirm Ortega; Marsh is overruled.", {MARSH: False}),
        ("Marsh, Ortega, and Dole are overruled.", {MARSH: False, ORTEGA: False, DOLE: False}),
        ("We disapprove Ortega, supra, 56 U.S. 78, on this point.", {ORTEGA: True}),
        (
            "Marsh is overruled, and the statute is void to the extent that it requires notice.",
            {MARSH: False},
        ),
        ("We overrule Quill.", {"Quill": False}),
        (
            "Marsh has proved a trap. See Poe v. Ray, 4 U.S. 5 (1950). That decision is overruled.",
            {MARSH: False},
        ),
        ("We overrule those cases.", {DOLE: False, ORTEGA: False}),
        (
            "The following cases are overruled. Poe v. Ray, 4 U.S. 5 (1950); Lee v. Orr, 6 U.S. 7 (1960).",
            {"Poe v. Ray": False, "Lee v. Orr": False},
        ),
        ("The city asks us to overrule Marsh. We agree.", {MARSH: False}),
        ("We overrule Marsh in part.", {MARSH: True}),
        ("We overrule that part of our opinion in Marsh.", {MARSH: True}),
        ("We overrule Marsh, which has become an awkward part of our law.", {MARSH: False}),
        ("Dole is no longer good law.", {DOLE: False}),
    ],
)
def test_the_cases_overruled_and_whether_in_part(text, expected):
    found = review(text)
    assert {case.name: case.in_part for case in found.overruled} == expected
    assert {case.name for finding in found.findings for case in finding.cases} == set(expected)


@pytest.mark.parametrize(
    ("name", "citation"),
    [
        ("State ex rel. Birch v. Cole", "334 F.2d 837"),
        ("Lee County School Dist. No. 1 v. Gardner", "263 F. Supp. 26"),
    ],
)
def test_a_name_with_abbreviations_is_whole(name, citation):
    sentence = f"We overrule {name}, {citation} (1967)."
    found = review(sentence)
    assert [(case.name, case.citation) for case in found.overruled] == [(name, citation)]
    assert [finding.text for finding in found.findings] == [sentence]


def test_a_dissent_is_evidence_of_what_the_court_does():
    (case,) = review(
        DISSENT + "The Court today overrules Marsh, and I would overrule Dole instead."
    ).overruled
    assert (case.name, [passage.voice for passage in case.passages]) == (MARSH, ["dissent"])


def test_the_courts_words_come_first_and_alone_make_a_finding():
    found = review("Marsh is overruled. " + DISSENT + "The majority overrules Marsh without cause.")
    assert [passage.voice for passage in found.overruled[0].passages] == ["majority", "dissent"]
    assert [finding.text for finding in found.findings] == ["Marsh is overruled."]


def test_history_in_a_string_of_citations_stops_at_each_semicolon():
    found = review(
        "See Hale v. Ash, 1 U.S. 1; Poe v. Ray, 2 U.S. 2, overruled by Lee v. Orr, 3 U.S. 3; "
        "Fox v. Elm, 4 U.S. 4, overruled on other grounds, Day v. Oak, 5 U.S. 5; Kim v. Yew, 6 U.S. 6."
    )
    assert {case.name: (case.by.name, case.in_part) for case in found.reported} == {
        "Poe v. Ray": ("Lee v. Orr", False),
        "Fox v. Elm": ("Day v. Oak", True),
    }


def test_no_case_is_invented():
    found = review("All decisions to the contrary are disapproved.")
    assert (found.overruled, [finding.cases for finding in found.findings]) == ((), [()])


@pytest.mark.parametrize(
    ("text", "by", "in_part"),
    [
        (
            "See Marsh v. Tull, 12 U.S. 345, overruled on other grounds by Poe v. Ray, 40 U.S. 5.",
            "Poe v. Ray",
            True,
        ),
        ("See Poe v. Ray, 40 U.S. 5 (1950) (overruling Marsh).", "Poe v. Ray", False),
        ("In Dole we expressly overruled Marsh.", DOLE, False),
        ("We overruled Marsh in Ortega.", ORTEGA, False),
        ("Marsh was overruled long ago.", None, False),
    ],
)
def test_history_is_reported_apart(text, by, in_part):
    found = review(text)
    assert [(case.name, case.by and case.by.name, case.in_part) for case in found.reported] == [
        (MARSH, by, in_part)
    ]
    assert not found.overruled
