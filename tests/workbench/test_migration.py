"""An earlier lexsmith wrote each archive. If a stored class changes, it needs a migration."""

import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from lexsmith import InputError
from lexsmith.workbench import database, migration
from lexsmith.workbench.corrections import Correction
from lexsmith.workbench.downloads import comparison, write_review
from lexsmith.workbench.workspace import DATABASE, Workspace

CONTRACT, OPINION, FIRST_FILE, TASK = 1, 2, 4, 1


EVERY_FORMAT = pytest.mark.parametrize("version", [1, 2])


@pytest.fixture
def version():
    return 1


@pytest.fixture
def folder(tmp_path, version):
    with zipfile.ZipFile(Path(__file__).with_name(f"workspace_format_{version}.zip")) as archive:
        archive.extractall(tmp_path / "old")
    return tmp_path / "old"


@pytest.fixture
def old(folder):
    with closing(Workspace(folder)) as opened:
        yield opened


def layout(folder):
    with closing(sqlite3.connect(folder / DATABASE)) as connection:
        names = connection.execute("SELECT type, name FROM sqlite_master").fetchall()
        return {
            name: connection.execute(f"PRAGMA {kind}_info({name})").fetchall() for kind, name in names
        }, connection.execute("PRAGMA user_version").fetchone()


@EVERY_FORMAT
def test_it_gets_the_layout_of_a_new_one_and_opens_again(folder, tmp_path):
    for each in (folder, folder, tmp_path / "new"):
        Workspace(each).close()
    assert layout(folder) == layout(tmp_path / "new")


@EVERY_FORMAT
def test_a_migration_that_fails_changes_nothing(folder, monkeypatch):
    def failing(connection, version, schema):
        migration.migrate(connection, version, f"{schema}SELECT * FROM nothing_at_all;")

    before = layout(folder)
    monkeypatch.setattr(database, "migrate", failing)
    with pytest.raises(InputError, match="cannot be opened"):
        Workspace(folder)
    assert layout(folder) == before


def test_its_documents_keep_their_flags_and_corrections(old, tmp_path):
    listed = {each["name"]: each for each in old.documents.listed()}
    assert {name: (each["flags"], each["unchecked"]) for name, each in listed.items()} == {
        "deal.docx": (3, 1),
        "opinion.txt": (1, 0),
        "wrong model.txt": (0, 0),
    }
    assert [name for name, each in listed.items() if each["doubt"]] == ["wrong model.txt"]
    assert listed["deal.docx"]["side"] == "the Vendor"
    opened = old.documents.open(CONTRACT)
    notes = [opened.annotator.note(n, opened.corrections.get(n, Correction())) for n in range(1, 6)]
    assert [(note.kind.label, note.tags.get("Checked")) for note in notes] == [
        ("Clearly unfair", "Accepted"),
        ("Fair", "Changed"),
        ("Potentially unfair", "Added"),
        ("Key term", None),
        ("Clearly unfair", None),
    ]
    # The last flag favours the user, so its question is not for sending.
    assert [note.to_send for note in notes[1:]] == ["", "Who pays for the paint?", "Why Ohio?", ""]
    assert "terminate" in notes[0].to_send
    for extension in ("docx", "xlsx", "html"):
        write_review(old, CONTRACT, tmp_path / f"out.{extension}")
    assert "Why Ohio?" in (tmp_path / "out.html").read_text(encoding="utf-8")
    old.documents.review_again(CONTRACT, old.models.open("contracts"), "Customer")
    assert old.documents.open(CONTRACT).corrections == opened.corrections


@EVERY_FORMAT
def test_its_contracts_can_be_searched_and_get_their_summary_and_points(old):
    assert old.contracts.search("repaint")[CONTRACT]["sentence"] == 3
    assert old.documents.header(CONTRACT)["is_stale"]
    negotiation = old.contracts.negotiation(CONTRACT)
    assert negotiation.review.summary.governing_law.value == "Ohio"
    assert "Who pays for the paint?" in [point.question for point in negotiation.to_send]
    header = old.documents.header(CONTRACT)
    assert (header["is_stale"], header["checked_with"]) == (False, "supplier")


@pytest.mark.parametrize("version", [1])
def test_an_opinion_of_format_1_gets_its_list_of_cases(old):
    before = old.documents.header(OPINION)
    assert list(old.documents.cases(OPINION).cases) == ["Alder v. Birch, 100 U.S. 1"]
    assert old.documents.header(OPINION) == before


@pytest.mark.parametrize("version", [2])
def test_format_2_keeps_its_versions_corrections_and_rows(old, tmp_path):
    opinion, deal = old.documents.listed()
    assert [deal[name] for name in ("name", "folder", "version", "side")] == [
        "Birch deal",
        "north",
        2,
        "the Vendor",
    ]
    assert (opinion["flags"], deal["flags"], deal["unchecked"]) == (1, 1, 0)
    assert old.documents.open(deal["id"]).corrections[1].verdict == "fair"
    (change,) = comparison(old, CONTRACT, deal["id"], tmp_path).changes
    assert "sixty" in change.new
    assert [old.tasks.describe(TASK)[name] for name in ("rows", "labelled", "counts")] == [21, 12, [6, 6]]


def test_its_task_keeps_its_rows_labels_and_corrections(old):
    task = old.tasks.describe(TASK)
    assert [task[name] for name in ("rows", "labelled", "skipped", "set_aside")] == [70, 63, 1, 13]
    assert dict(zip(task["labels"], task["counts"], strict=True)) == {
        "overruling": 30,
        "other": 33,
        "doubting": 0,
    }
    assert [(file["name"], file["rows"]) for file in old.imports.listed(TASK)] == [
        ("rows.json", 60),
        ("copy.json", 60),
        ("more.txt", 10),
    ]
    # It was given before the third label was added.
    ((correction,), _) = old.plans.corrections(old.tasks.header(TASK))
    assert (correction.row, correction.labels) == (OPINION, {"label": ("overruling",)})
    old.delete_document(FIRST_FILE)
    assert old.tasks.describe(TASK)["labelled"] == 63


def test_its_model_predicts_and_has_its_report(old):
    found = old.models.open("1").classifier.predict(["the panel abrogates the claim today."])
    assert found["label"].decisions() == ["overruling"]
    assert "F1" in old.models.page("1", audit=False).read_text(encoding="utf-8")
