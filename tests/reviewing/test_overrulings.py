import json
import subprocess
import sys

import docx
import pytest

import lexsmith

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


def command(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "lexsmith", "overrulings", *map(str, arguments)],
        capture_output=True,
        text=True,
    )


def test_that_decision_is_followed_back_through_a_star_page(find):
    (found,) = find(OPINION)
    assert OPINION[found.start : found.end] == found.text == "That decision is overruled."
    assert [(case.name, case.citation) for case in found.cases] == [("Marsh v. Tull", "135 Mass. 147")]


@pytest.mark.parametrize(
    "sentence",
    [
        "We follow A v. B, 1 U.S. 1 (1900), and overrule C v. D, 2 U.S. 2 (1910).",
        "To the extent C v. D, 2 U.S. 2 (1910), requires written notice, we disapprove it.",
        "C v. D, 2 U.S. 2 (1910), is no longer good law.",
        "The city asks us to overrule C v. D, 2 U.S. 2 (1910). We agree.",
    ],
)
def test_overrulings_are_found(find, sentence):
    (found,) = find(sentence)
    assert [case.citation for case in found.cases] == ["2 U.S. 2"]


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
def test_lookalikes_fool_neither_the_job_nor_the_model(find, sentence):
    assert not find(sentence)
    assert lexsmith.load("overruling").predict([sentence])["label"].decisions() == ["other"]


def test_json_is_printed_though_one_file_is_unreadable(tmp_path):
    (tmp_path / "a.pdf").write_bytes(b"cut short")
    (tmp_path / "b.txt").write_text(OPINION)
    done = command(tmp_path, "--json")
    (found,) = json.loads(done.stdout)["findings"]
    assert set(found) >= {"file", "text", "start", "end", "confidence"}
    assert found["cases"] == [{"name": "Marsh v. Tull", "citation": "135 Mass. 147"}]
    assert done.returncode == 2
    assert "a.pdf: damaged" in done.stderr


def test_the_summary_and_a_commented_copy(tmp_path):
    opinion = docx.Document()
    opinion.add_paragraph(OPINION)
    opinion.save(tmp_path / "opinion.docx")
    done = command(tmp_path / "opinion.docx", "--out", tmp_path / "copy.docx")
    (comment,) = docx.Document(tmp_path / "copy.docx").comments
    assert "Marsh v. Tull, 135 Mass. 147" in comment.text
    assert "Marsh v. Tull, 135 Mass. 147" in done.stdout


@pytest.mark.parametrize(
    ("file", "citation"),
    [
        ("brown_v_board.txt", "163 U.S. 537"),
        ("gideon_v_wainwright.txt", "316 U.S. 455"),
        ("mapp_v_ohio.txt", "338 U.S. 25"),
    ],
)
def test_landmark_overrulings(shared_data, file, citation):
    findings = lexsmith.overrulings(shared_data / "opinions" / file).findings
    assert citation in {case.citation for found in findings for case in found.cases}
