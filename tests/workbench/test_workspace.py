import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest
from running_workbench import numbered_rows

from lexsmith import InputError
from lexsmith.workbench.corrections import Correction
from lexsmith.workbench.database import SCHEMA_VERSION, NotFoundError
from lexsmith.workbench.jobs import RESULT
from lexsmith.workbench.task_files import FileOptions
from lexsmith.workbench.workspace import DATABASE, Workspace


def holds(workspace, word):
    return any(word.encode() in path.read_bytes() for path in workspace.folder.rglob("*") if path.is_file())


def add_model(workspace, task, sources, secret):
    with workspace.scratch() as folder:
        (folder / RESULT).mkdir()
        (folder / RESULT / "report.html").write_text(secret)
        return workspace.models.add(folder / RESULT, "Model", "task-1", task, "", sources)


def test_only_its_owner_can_read_it(tmp_path):
    (tmp_path / "open").mkdir(mode=0o755)
    with closing(Workspace(tmp_path / "open")) as workspace:
        workspace.tasks.create("Task", ["a", "b"])
        paths = [workspace.folder, *workspace.folder.iterdir()]
        assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in paths} == {0}


def test_a_newer_schema_is_refused_and_left_alone(tmp_path):
    Workspace(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / DATABASE)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (SCHEMA_VERSION,)
        connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION + 1}")
    before = (tmp_path / DATABASE).read_bytes()
    with pytest.raises(InputError, match=f"format {SCHEMA_VERSION + 1} is newer"):
        Workspace(tmp_path)
    assert (tmp_path / DATABASE).read_bytes() == before


def test_a_folder_of_other_files_is_not_taken_over(tmp_path):
    (tmp_path / "models" / "mine").mkdir(parents=True)
    with pytest.raises(InputError, match="holds other files"):
        Workspace(tmp_path)
    assert (tmp_path / "models" / "mine").exists()


def test_a_damaged_database_is_named(tmp_path):
    (tmp_path / DATABASE).write_text("not a database " * 100)
    with pytest.raises(InputError, match="cannot be opened"):
        Workspace(tmp_path)


def test_a_workspace_has_one_server(workspace):
    with pytest.raises(InputError, match="in use by another"):
        Workspace(workspace.folder)


def test_deleting_a_document_leaves_no_trace(workspace, upload):
    model = workspace.models.open("contracts")
    kept = workspace.documents.add(upload("kept.txt", "The Vendor shall deliver the pears."), model)
    text = " ".join(f"The Vendor shall send zanzibar report {n} to the Customer." for n in range(300))
    document = workspace.documents.add(upload("zanzibar.txt", text), model)
    for sentence in range(0, 300, 3):
        workspace.documents.correct(document, sentence, Correction("fair", question="Why zanzibar? " * 9))
    learnt, other = add_model(workspace, None, [document], "zanzibar"), add_model(workspace, None, [kept], "")
    with workspace.scratch() as folder:
        (folder / "audit.html").write_text("zanzibar")
        workspace.models.add_audit(other, folder / "audit.html", [kept, document])
    assert holds(workspace, "zanzibar")

    workspace.delete_document(document)

    assert not holds(workspace, "zanzibar")
    assert holds(workspace, "pears")
    assert not workspace.models.describe(other)["audited"]
    for gone in (lambda: workspace.documents.open(document), lambda: workspace.models.describe(learnt)):
        with pytest.raises(NotFoundError):
            gone()


def test_deleting_a_file_undoes_just_what_it_did(workspace, upload):
    task = workspace.tasks.create("Task", ["a", "b", "c"])

    def add(rows, **options):
        workspace.imports.add(task, upload("rows.csv", "text,label\n" + rows), FileOptions(**options))
        return workspace.imports.listed(task)[-1]["id"]

    def labels():
        return {row["text"]: row["label"] for row in workspace.rows.search(task)["rows"]}

    first = add("one,a\ntwo,a\nthree,\nfour,\n")
    (row,) = workspace.rows.search(task, "three")["rows"]
    workspace.rows.label(task, row["id"], "c", False, row["revision"])
    wrong = add("one,b\nthree,b\nfour,b\nzanzibar,b\n", replace=True)
    losses = {"rows": 1, "labelled": 1, "own": 0, "cleared": 1, "restored": 2, "models": []}
    assert workspace.losses(wrong) == losses
    workspace.delete_document(wrong)
    assert labels() == {"one": "a", "two": "a", "three": "c", "four": None}
    assert not holds(workspace, "zanzibar")

    add("one,a\ntwo,a\nthree,\nfour,\n", replace=True)
    assert not any(workspace.losses(first).values())
    workspace.delete_document(first)
    assert labels() == {"one": "a", "two": "a", "three": "c", "four": None}


def test_deleting_a_model_cancels_its_audit(workspace, upload):
    workspace.documents.add(upload("a.txt", "The Vendor shall pay Mr. Gray."))
    with workspace.scratch() as folder:
        (folder / RESULT).mkdir()
        model = workspace.models.add(folder / RESULT, "Model", "contracts", None, "", [])
    job = workspace.start(lambda: workspace.plans.auditing(model))
    workspace.delete_model(model)
    assert (job.state, workspace.job) == ("cancelled", None)


def test_a_worker_leaves_standard_input_free_and_still_ends_with_the_server():
    """A read that waits on standard input itself would hang the import of SciPy on Windows."""
    script = (
        "import sys, time; from lexsmith.workbench.worker import end_with_the_server; "
        "end_with_the_server(); print(repr(sys.stdin.read()), flush=True); time.sleep(100)"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as child:
        assert child.stdout.readline().strip() == b"''"
        child.stdin.close()
        assert child.wait(60) == 1


def test_deleting_a_task_removes_its_rows_and_models(workspace, upload):
    task = workspace.tasks.create("Task", ["a", "b"])
    workspace.imports.add(task, upload("rows.txt", numbered_rows(200)), FileOptions())
    add_model(workspace, task, [], "Clause 7")
    workspace.delete_task(task)
    assert workspace.tasks.listed() == []
    assert not holds(workspace, "Clause 7")


def test_what_a_crash_left_behind_is_swept(tmp_path):
    Workspace(tmp_path).close()
    for leftover in ("scratch/upload", "models/9"):
        (tmp_path / leftover).mkdir()
        (tmp_path / leftover / "file").write_text("zanzibar")
    with closing(Workspace(tmp_path)) as workspace:
        assert not holds(workspace, "zanzibar")
