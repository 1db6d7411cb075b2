import csv
import json

import docx
import pytest

import lexsmith
from lexsmith.reviewing.opinions.citations import citations

OPINION = (
    "The court below relied on Marsh v. Tull, 135 Mass. 147, 2 N.E. 30 (1883). We overrule Marsh.\n\n"
    "We follow Orr v. Vance, 310 Mass. 52 (1941). "
    "See also Lee v. Ray, 12 U.S. 345 (1901), overruled in part by Poe v. Hale, 40 U.S. 5 (1950).\n"
)
BRIEF = (
    "Notice at the door is enough. Marsh v. Tull, 135 Mass. 147, 150 (1883). Marsh is controlling.\n\n"
    "See Orr v. Vance, 310 Mass. 52 (1941); Lee v. Ray, 12 U. S. 345 (1901); Poe v. Hale, 40 U.S. 5 (1950).\n"
)


@pytest.fixture
def files(tmp_path):
    (tmp_path / "opinion.txt").write_text(OPINION)
    (tmp_path / "brief.txt").write_text(BRIEF)
    return tmp_path


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "json"])
def test_a_brief_is_checked_against_the_table_with_its_history(run, files, suffix):
    run("overrulings", files / "opinion.txt", "--out", table := files / f"table.{suffix}")
    status, printed, _ = run("citations", files / "brief.txt", "--against", table, "--json")
    marsh, lee = json.loads(printed)["overruled"]
    assert (status, marsh["citation"], marsh["in_part"], lee["name"], lee["in_part"]) == (
        (0, "135 Mass. 147", False, "Lee v. Ray", True)
    )
    assert [BRIEF[each["start"] : each["end"]] for each in marsh["cited_at"]][-1] == "Marsh is controlling."
    assert marsh["overrulings"][0]["passage"] == "We overrule Marsh."
    assert (lee["overrulings"][0]["reported"], lee["overrulings"][0]["by"]) == (
        True,
        "Poe v. Hale, 40 U.S. 5",
    )


@pytest.mark.parametrize(
    ("cited", "matched_by"),
    [
        ("Marsh v. Tull, 2 N.E. 30 (Mass. 1883)", ["citation"]),
        ("135 Mass. 147", ["citation"]),
        ("Marsh v. Tull", ["name"]),
        ("Lee v. Ray, 9 S. Ct. 10 (1901)", ["name"]),
        ("Marsh v. Tull, 200 Mass. 1 (1908)", []),
        ("Marsh v. Tull, 7 F.3d 1 (1st Cir. 1993)", []),
        ("Marsh v. Acme", []),
    ],
)
def test_what_counts_as_the_same_case(files, cited, matched_by):
    (files / "brief.txt").write_text(f"The rule is stated in {cited}, and it governs.")
    found = citations(files / "brief.txt", lexsmith.overrulings(files / "opinion.txt"))
    assert [case.matched_by for case in found.overruled] == matched_by


def test_every_output_says_what_the_check_knows(run, files):
    brief = docx.Document()
    brief.add_paragraph(BRIEF.split("\n")[0])
    brief.save(files / "brief.docx")
    lexsmith.overrulings(files / "opinion.txt", out=files / "table.csv")
    for suffix in ("docx", "html", "csv"):
        _, printed, _ = run(
            "citations",
            files / "brief.docx",
            "--against",
            files / "table.csv",
            "--out",
            files / f"o.{suffix}",
        )
    comments = [comment.text for comment in docx.Document(files / "o.docx").comments]
    (row,) = csv.DictReader((files / "o.csv").read_text(encoding="utf-8-sig").splitlines())
    assert sum("We overrule Marsh." in comment for comment in comments) == 2
    assert (row["Name"], row["Passage"]) == ("Marsh v. Tull", "We overrule Marsh.")
    for text in (printed, comments[0], (files / "o.html").read_text(encoding="utf-8"), row["Caveat"]):
        assert "knows only the opinions" in text


def test_opinions_that_overrule_nothing_make_a_table_that_finds_nothing(files):
    (files / "opinion.txt").write_text("The judgment is affirmed.")
    lexsmith.overrulings(files / "opinion.txt", out=files / "table.csv")
    assert (
        repr(citations(files / "brief.txt", files / "table.csv"))
        == "<Citations: 1 brief, 0 overruled cases cited>"
    )


@pytest.mark.parametrize(("name", "content"), [("other.csv", "text,label\na,b\n"), ("other.json", "[1]")])
def test_another_table_is_refused_with_the_remedy(run, files, name, content):
    (files / name).write_text(content)
    status, _, errors = run("citations", files / "brief.txt", "--against", files / name)
    assert status == 2 and "lexsmith overrulings OPINIONS --out table.csv" in errors


def test_the_table_is_never_overwritten(files):
    lexsmith.overrulings(files / "opinion.txt", out=(table := files / "table.csv"))
    before = table.read_bytes()
    with pytest.raises(lexsmith.InputError):
        citations(files / "brief.txt", table, out=table, overwrite=True)
    assert table.read_bytes() == before
