import csv
import json

import docx
import pytest

import lexsmith
from lexsmith.documents.read import document_from_text
from lexsmith.reviewing.opinions.finding import find_overrulings

OPINION = (
    "Doe v. City of Elm, 99 Mass. 1 (2020)\n\n"
    "In Marsh v. Tull, 135 *355 Mass. 147 (1883), we held that notice must be written. "
    "The trial court overruled the objection. That decision of ours has aged badly.\n\n"
    "Marsh has proved unworkable. That decision is overruled. The judgment is reversed.\n"
)


@pytest.fixture
def find(tmp_path):
    def findings(text):
        path = tmp_path / "opinion.txt"
        path.write_text(text, encoding="utf-8")
        return lexsmith.overrulings(path).findings

    return findings


def test_that_decision_is_followed_back_through_a_star_page(find):
    (found,) = find(OPINION)
    assert OPINION[found.start : found.end] == found.text == "That decision is overruled."
    assert [(case.name, case.citation) for case in found.cases] == [("Marsh v. Tull", "135 Mass. 147")]


@pytest.mark.parametrize(
    "sentence",
    [
        "The defendant's hearsay objection was overruled, and the witness answered.",
        "Finding no prejudice, we overrule Tanner's third assignment of error.",
        "We decline to overrule Marsh v. Tull, 12 U.S. 345 (1901).",
        "Petitioners urge us to overrule Marsh.",
        "Tanner argues that Marsh should be overruled.",
        "See Marsh v. Tull, 12 U.S. 345 (1901), overruled on other grounds by Poe v. Ray, 40 U.S. 5 (1950).",
    ],
)
def test_lookalikes_do_not_fool_the_sentence_model(sentence):
    assert lexsmith.load("overruling").predict([sentence])["label"].decisions() == ["other"]


def test_json_is_printed_though_one_file_is_unreadable(run, tmp_path):
    (tmp_path / "a.pdf").write_bytes(b"cut short")
    (tmp_path / "b.txt").write_text(OPINION)
    status, printed, errors = run("overrulings", tmp_path, "--json")
    assert list(json.loads(printed)) == ["overruled", "reported", "findings", "failures"]
    (case,), _, (found,), _ = json.loads(printed).values()
    assert set(case) >= {"file", "name", "citation", "in_part", "confidence", "passages"}
    assert set(found) == {"file", "text", "start", "end", "confidence", "cases", "page"}
    assert found["cases"] == [{"name": "Marsh v. Tull", "citation": "135 Mass. 147"}]
    assert status == 2 and "a.pdf: damaged" in errors


def test_the_cases_come_first_in_the_summary_and_a_commented_copy(run, tmp_path):
    opinion = docx.Document()
    opinion.add_paragraph(OPINION)
    opinion.save(tmp_path / "opinion.docx")
    _, printed, _ = run("overrulings", tmp_path / "opinion.docx", "--out", tmp_path / "copy.docx")
    listing, comment = docx.Document(tmp_path / "copy.docx").comments
    assert listing.text.startswith("Overruled\nMarsh v. Tull · 135 Mass. 147 · whole")
    assert "Marsh v. Tull, 135 Mass. 147" in comment.text
    assert printed.index("135 Mass. 147") < printed.index("1 overruling")


def test_a_table_has_one_row_for_a_case_however_often_it_is_overruled(tmp_path):
    history = "See Lee v. Ray, 12 U.S. 345 (1901), overruled by Poe v. Hale, 40 U.S. 5 (1950)."
    (tmp_path / "a.txt").write_text(f"{OPINION} Because we overrule Marsh, we remand. {history}")
    (tmp_path / "b.txt").write_text("All earlier decisions to the contrary are overruled.")
    result = lexsmith.overrulings(tmp_path, out=tmp_path / "table.csv")
    rows = csv.DictReader((tmp_path / "table.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [(row["Finding"], row["Name"], row["Overruled by"]) for row in rows] == [
        ("Overruled", "Marsh v. Tull", ""),
        ("Reported as overruled", "Lee v. Ray", "Poe v. Hale, 40 U.S. 5"),
        ("Overruling", "", ""),
    ]
    assert repr(result) == "<Overrulings: 2 opinions, 1 case overruled>"
    assert result.to_frame()["citation"].to_list() == ["135 Mass. 147"]


def test_a_model_of_the_users_own_decides_which_sentences_overrule(toy_model):
    model = lexsmith.load(toy_model)
    for sentence in (
        "The court overrules Marsh v. Tull, 12 U.S. 345.",
        "The panel rejects Marsh v. Tull, 12 U.S. 345.",
    ):
        is_chosen = model.predict([sentence])["label"].decisions() == ["overruling"]
        found = find_overrulings(document_from_text(sentence), model)
        assert [case.citation for case in found.overruled] == ["12 U.S. 345"] * is_chosen


@pytest.mark.parametrize(
    ("file", "citation"),
    [
        ("brown_v_board.txt", "163 U.S. 537"),
        ("gideon_v_wainwright.txt", "316 U.S. 455"),
        ("mapp_v_ohio.txt", "338 U.S. 25"),
    ],
)
def test_landmark_overrulings(shared_data, file, citation):
    overruled = lexsmith.overrulings(shared_data / "opinions" / file).overruled
    assert [case.citation for case in overruled] == [citation]
