from dataclasses import replace

import pytest
from python_calamine import CalamineWorkbook

from lexsmith.core.errors import InputError
from lexsmith.workbench.cases import ListedCase
from lexsmith.workbench.corrections import Correction
from lexsmith.workbench.database import ConflictError
from lexsmith.workbench.downloads import write_review

SENTENCES = [
    "We overrule Alder v. Birch, 100 U.S. 1 (1880), and Cedar v. Dogwood, 200 U.S. 2 (1905).",
    "We follow Elm v. Fir, 300 U.S. 3 (1937).",
    "The judgment is reversed.",
]
ALDER, CEDAR = "Alder v. Birch, 100 U.S. 1", "Cedar v. Dogwood, 200 U.S. 2"
ELM = ListedCase("Elm v. Fir", "300 U.S. 3; 57 S. Ct. 9", sentence=1)


@pytest.fixture
def opinion(workspace, upload):
    return workspace.documents.add(upload("opinion.txt", " ".join(SENTENCES)))


def change(workspace, opinion, key, **fields):
    before = workspace.documents.cases(opinion).cases[key]
    workspace.documents.edit_case(opinion, key, before, replace(before, **fields))


def listed(workspace, opinion):
    return [row.cells[:3] for row in workspace.documents.cases(opinion).reviewed.marked.overviews[0].rows]


def test_the_downloads_and_the_flags_follow_each_edit(workspace, opinion, tmp_path):
    change(workspace, opinion, ALDER, removed=True)
    change(workspace, opinion, CEDAR, name="=Cedar v. Hazel", in_part=True)
    workspace.documents.edit_case(opinion, "new", None, ELM)

    write_review(workspace, opinion, out := tmp_path / "review.xlsx")
    book = CalamineWorkbook.from_path(out)
    header, *rows = book.get_sheet_by_name("Overruled", load_merged_cells=False).to_python()
    columns = [header.index(name) for name in ("Name", "Extent", "Parallel citations", "Checked")]
    assert [[row[n] for n in columns] for row in rows] == [
        ["=Cedar v. Hazel", "in part", "", "Corrected"],
        ["Elm v. Fir", "whole", "57 S. Ct. 9", "Added"],
    ]
    header, *rows = book.get_sheet_by_name("Findings", load_merged_cells=False).to_python()
    named = [row[header.index("Overruled")] for row in rows]
    assert named == ["=Cedar v. Hazel, 200 U.S. 2 (in part)", "Elm v. Fir, 300 U.S. 3"]
    assert workspace.documents.header(opinion)["flags"] == 2
    change(workspace, opinion, CEDAR, removed=True)
    assert workspace.documents.header(opinion)["flags"] == 1


def test_undoing_every_edit_gives_back_the_review(workspace, opinion):
    before = workspace.documents.open(opinion).annotator.reviewed
    change(workspace, opinion, ALDER, removed=True)
    workspace.documents.edit_case(opinion, "new", None, ELM)
    workspace.documents.edit_case(opinion, "new", ELM, None)
    change(workspace, opinion, ALDER, removed=False)
    assert workspace.documents.open(opinion).annotator.reviewed == before


def test_a_rejected_sentence_takes_its_cases_and_a_flagged_one_asks_for_one(workspace, opinion):
    workspace.documents.correct(opinion, 0, Correction("other"))
    workspace.documents.correct(opinion, 1, Correction("overruling"))
    assert (listed(workspace, opinion), workspace.documents.cases(opinion).unnamed()) == ([], [1])
    workspace.documents.edit_case(opinion, "new", None, ELM)
    assert workspace.documents.cases(opinion).unnamed() == []


def test_edits_outlast_another_review_and_reach_the_next_version(workspace, opinion, upload):
    change(workspace, opinion, ALDER, removed=True)
    workspace.documents.edit_case(opinion, "new", None, ELM)
    for model in ("contracts", "overruling"):
        workspace.documents.review_again(opinion, workspace.models.open(model), None)
    later = workspace.documents.add(
        upload("b.txt", " ".join(["We granted review.", *SENTENCES])), after=opinion
    )
    for document in (opinion, later):
        assert [cells[0] for cells in listed(workspace, document)] == ["Cedar v. Dogwood", "Elm v. Fir"]
    assert workspace.documents.cases(later).cases["new"].sentence == 2


@pytest.mark.parametrize(
    ("key", "after", "error", "message"),
    [
        (ALDER, ELM, ConflictError, "another tab"),
        ("new", ListedCase(" ", "soon"), InputError, "name, or a citation"),
        ("new", ListedCase("alder  v. birch", "100 U.S. 1"), InputError, "on the list already"),
        ("new", replace(ELM, sentence=9), InputError, "no sentence 9"),
    ],
)
def test_a_bad_edit_is_refused(workspace, opinion, key, after, error, message):
    with pytest.raises(error, match=message):
        workspace.documents.edit_case(opinion, key, None, after)
    assert len(listed(workspace, opinion)) == 2
