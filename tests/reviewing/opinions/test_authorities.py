import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexsmith.documents.read import document_from_text
from lexsmith.reviewing.opinions.authorities import find_mentions
from lexsmith.reviewing.opinions.finding import find_overrulings
from lexsmith.reviewing.opinions.prose import Prose

MARSH = "Marsh v. Tull, 12 U.S. 345"


def cases(text):
    return [str(mention.authority.case) for mention in find_mentions(Prose(document_from_text(text)))]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Marsh v. Tull, 12 U. S. 345, 350-351, and n. 4 (1901)", MARSH),
        ("Marsh v. Tull, 12 *355 U.S. 345", MARSH),
        ("Marsh v. Tull, 12 U.S. 345, 9 S. Ct. 10, cert. denied, 3 U.S. 4", MARSH),
        ("Marsh v. Tull, 12 U.S. (1 Wall.) 345", MARSH),
        ("In re Lund (1978) 83 Cal.App.3d 736, 740 [148 Cal.Rptr. 1]", "In re Lund, 83 Cal. App. 3d 736"),
        (
            "Hale & Sons, Inc. v. Board of Ed., 90 F. 2d 12 (CA2 1937)",
            "Hale & Sons, Inc. v. Board of Ed., 90 F.2d 12",
        ),
        ("United States v. Arnold, Pike & Co., 8 U.S. 9", "United States v. Arnold, Pike & Co., 8 U.S. 9"),
        (
            "Orr v. Orr (May 3, 1993), Warren App. No. CA92-09, unreported, 1993 WL 137",
            "Orr v. Orr, 1993 WL 137",
        ),
        ("Orr v. Children's Home, 245 Ga. 480 (265 SE2d 779) (1980)", "Orr v. Children's Home, 245 Ga. 480"),
        ("State v. Orr, 2010-Ohio-504, ¶ 5", "State v. Orr, 2010-Ohio-504"),
        ("Orr v. St. Louis Mfg. Co., 7 So.2d 8 (Fla. 1st DCA 1942)", "Orr v. St. Louis Mfg. Co., 7 So. 2d 8"),
        ("Grain Elevator Cases, 16 Wall. 36", "Grain Elevator Cases, 16 Wall. 36"),
        ("Orr v. Vance", "Orr v. Vance"),
    ],
)
def test_a_reference_is_read_whole(written, expected):
    assert cases(f"The rule was first stated in {written}, and it has been followed.") == [expected]


@pytest.mark.parametrize(
    "again",
    [
        "Marsh",
        "Marsh, supra, at 350",
        "12 U.S., at 350",
        "Id., at 350",
        "Marsh v. Tull, supra",
        "Tull",
        "Notice Case",
    ],
)
def test_a_short_form_leads_to_the_full_citation(again):
    assert cases(f"We so held in {MARSH} (1901) (Notice Case). {again} says the same.") == [MARSH, MARSH]


def test_a_page_tells_namesakes_apart():
    text = "We so held in State v. Orr, 5 P.2d 10, and again in Orr v. Lee, 8 P.2d 20. See Orr, 5 P.2d at 12."
    assert cases(text)[-1] == "State v. Orr, 5 P.2d 10"


def test_judges_and_the_parties_to_this_case_are_not_precedents():
    text = f"Tull v. City of Elm\n\nWe so held in {MARSH}. Justice Marsh dissented. Tull now appeals."
    assert cases(text) == [MARSH]


def test_two_names_are_not_spliced():
    assert cases("We so held in Marsh v. Dole v. Acme, 90 U.S. 12.") == ["Dole v. Acme, 90 U.S. 12"]


PIECES = (
    "We overrule|is overruled|overruled by|Marsh|v.|In re|Tull,|12 U.S. 345|at "
    "350|Id.|supra|(|)|“|”|;|.|and|\n\n"
    "|*12|[3]|NOTES|Syllabus|JUSTICE AMES, dissenting.|no longer|that case|İ|²|٣|&|Co.|ex rel."
)


@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=40).map(" ".join))
@settings(derandomize=True, max_examples=300, deadline=None)
def test_offsets_hold_for_any_text(text):
    found = find_overrulings(document_from_text(text))
    passages = [passage for case in (*found.overruled, *found.reported) for passage in case.passages]
    assert all(text[each.start : each.end] == each.text for each in (*passages, *found.findings))
    named = {(case.name, case.citation) for finding in found.findings for case in finding.cases}
    assert named == {(case.name, case.citation) for case in found.overruled}
