"""Changing a task's labels, finding its rows, and what training is then given."""

import json

import pytest
from running_workbench import numbered_rows

from lexsmith import InputError
from lexsmith.workbench.corrections import Correction
from lexsmith.workbench.task_files import FileOptions

OPINION = "We overrule Alder v. Birch, 100 U.S. 1 (1880). The judgment is reversed."


@pytest.fixture
def make(workspace, upload):
    def make(rows, labels=(), multi_label=False):
        task = workspace.tasks.create("Task", labels, multi_label)
        workspace.imports.add(task, upload("rows.json", json.dumps(rows)), FileOptions(new_labels=True))
        return task

    return make


def table(*labels, count=40):
    texts = numbered_rows(count).split("\n")
    return [{"text": text, "label": labels[n % len(labels)]} for n, text in enumerate(texts)]


def counts(workspace, task):
    described = workspace.tasks.describe(task)
    return dict(zip(described["labels"], described["counts"], strict=True))


def order(workspace, task):
    return workspace.plans.training(task, thorough=False, with_corrections=True).order


def test_every_row_can_be_found_and_changed(workspace, make):
    task = make([*table("fees", "law", None, count=120), {"text": "Société générale", "label": "feez"}])
    rows = workspace.rows
    pages = [rows.search(task, page=page)["rows"] for page in range(3)]
    assert len({row["id"] for page in pages for row in page}) == 121
    assert [rows.search(task, state=state)["total"] for state in ("imported", "unlabelled", "own")] == [
        81,
        40,
        0,
    ]
    assert rows.search(task, state="set_aside")["total"] > 0
    with pytest.raises(InputError, match='at least 2 rows labelled "feez"'):
        order(workspace, task)
    (row,) = rows.search(task, "SOCIÉTÉ", label="Feez")["rows"]
    assert rows.label(task, row["id"], "FEES", False, row["revision"])["label"] == "fees"
    assert {each["label"] for each in order(workspace, task)["rows"]} == {"fees", "law"}


def test_labels_can_be_renamed_merged_described_and_removed(workspace, make, upload):
    task, tasks = make(table("fees", "feez", "law", "junk")), workspace.tasks
    tasks.describe_label(task, "LAW", "Whose law governs")
    with pytest.raises(InputError, match="use Merge"):
        tasks.rename_label(task, "feez", "Fees")
    tasks.rename_label(task, "feez", "Fees", merge=True)
    tasks.rename_label(task, "law", "Law/venue")
    tasks.remove_label(task, "junk")
    assert counts(workspace, task) == {"fees": 20, "Law/venue": 10}
    assert tasks.header(task).descriptions == {"Law/venue": "Whose law governs"}
    # What the first file said follows the labels, for when a later one is deleted.
    workspace.imports.add(task, upload("all.json", json.dumps(table("fees"))), FileOptions(replace=True))
    workspace.delete_document(workspace.imports.listed(task)[1]["id"])
    assert (counts(workspace, task), tasks.describe(task)["rows"]) == ({"fees": 20, "Law/venue": 10}, 40)


@pytest.mark.parametrize("extension", ["csv", "jsonl"])
def test_a_row_can_have_several_labels_or_none(workspace, make, upload, tmp_path, extension):
    task = make(table(["fees", "law"], ["fees"], [], None, "Law; term", count=100), ["fees", "law"], True)
    assert counts(workspace, task) == {"fees": 40, "law": 40, "term": 20}
    assert workspace.rows.search(task, label="law")["total"] == 40
    assert {each["label"] for each in order(workspace, task)["rows"]} == {
        ("fees", "law"),
        ("fees",),
        (),
        ("law", "term"),
    }
    workspace.queues.refit(task).refit.result()
    assert workspace.queues.upcoming(task, "tab", [])[0]["why"] == "uncertain"
    assert workspace.curve(task).points

    workspace.tasks.rename_label(task, "term", "law", merge=True)
    workspace.rows.export(task, out := tmp_path / f"labels.{extension}")
    copy = workspace.tasks.create("Copy", ["fees", "law"], multi_label=True)
    workspace.imports.add(copy, upload(out.name, out.read_bytes()), FileOptions())
    assert (counts(workspace, copy), workspace.tasks.describe(copy)["labelled"]) == (
        {"fees": 40, "law": 40},
        80,
    )


def test_corrections_keep_training_through_any_change_of_labels(workspace, make, upload):
    task = make(table("Overruling", "no"))
    document = workspace.documents.add(upload("opinion.txt", OPINION))
    for sentence, verdict in enumerate(("overruling", "other")):
        workspace.documents.correct(document, sentence, Correction(verdict))

    def taught():
        return [row["label"] for row in order(workspace, task)["rows"] if row["text"] in OPINION]

    assert taught() == ["Overruling", "no"]
    workspace.tasks.add_labels(task, ["doubting"])
    assert taught() == ["Overruling", "no"]
    workspace.tasks.rename_label(task, "overruling", "yes")
    assert taught() == ["yes", "no"]
    workspace.tasks.remove_label(task, "no")
    assert workspace.plans.corrections(workspace.tasks.header(task))[1] == 1


def test_a_correction_of_a_row_set_aside_trains_and_leaves_the_measure(workspace, make, upload):
    task = make(table("overruling", "other"))
    row = workspace.rows.examples(task, set_aside=True)[0]
    verdict = "other" if row.labels["label"] == ("overruling",) else "overruling"
    document = workspace.documents.add(upload("a.txt", row.text), workspace.models.open("overruling"))
    workspace.documents.correct(document, 0, Correction(verdict))
    given = order(workspace, task)
    assert [each["label"] for each in given["rows"] if each["text"] == row.text] == [verdict]
    assert row.text not in [each["text"] for each in given["set_aside"]]


def test_rows_of_one_document_stay_on_one_side(workspace, upload):
    task, texts = workspace.tasks.create("Task", ["a", "b"]), numbered_rows(300).split("\n")

    def add(number):
        file = upload(f"{number}.md", "\n\n".join(texts[30 * number :][:30]))
        workspace.imports.add(task, file, FileOptions())
        rows = [row for page in range(6) for row in workspace.rows.search(task, page=page)["rows"]]
        return {(row["origin"], row["set_aside"]) for row in rows}

    assert add(0) == {("0.md", 0), ("0.md", 1)}
    assert workspace.rows.has_one_document(task)
    for row in workspace.rows.search(task)["rows"][:10]:
        workspace.rows.label(task, row["id"], "a", False, 0)
    assert add(1) == {("0.md", 0), ("1.md", 1)}
    sides = [add(number) for number in range(2, 10)][-1]
    assert (len(sides), sum(side for _, side in sides)) == (10, 2)
    (row,) = workspace.rows.search(task, texts[31])["rows"]
    assert (row["before"], row["after"]) == (texts[30:31], texts[32:34])


def test_a_table_names_its_documents_and_a_rare_label_is_not_spared(workspace, make):
    rows = [row | {"Contract": f"c{n // 10}"} for n, row in enumerate(table("a", "b", count=200))]
    task = make(rows, ["a", "b", "rare"])

    def sides():
        given = order(workspace, task)
        return [{each["document"] for each in given[part]} for part in ("rows", "set_aside")]

    train, aside = sides()
    assert (len(train), len(aside), train & aside) == (16, 4, set())
    found = workspace.rows.search(task, state="set_aside")["rows"]
    for row in [row for row in found if row["origin"] == found[0]["origin"]][:2]:
        workspace.rows.label(task, row["id"], "rare", False, row["revision"])
    assert sides() == [train | {found[0]["origin"]}, aside - {found[0]["origin"]}]


def test_a_correction_takes_its_whole_document_into_training(workspace, make, upload):
    rows = table("overruling", "other", count=200)
    task = make([row | {"document": f"in/{n // 10}.txt"} for n, row in enumerate(rows)])
    before = {each["document"] for each in order(workspace, task)["set_aside"]}
    reviewed = upload(min(before).removeprefix("in/"), OPINION)
    workspace.documents.correct(workspace.documents.add(reviewed), 0, Correction("overruling"))
    assert {each["document"] for each in order(workspace, task)["set_aside"]} == before - {min(before)}


@pytest.mark.parametrize("documents", ["aaabbb", "ababab"])
def test_a_tables_rows_are_context_only_if_each_documents_stand_together(workspace, make, documents):
    rows = [row | {"document": name} for row, name in zip(table("a", "b", count=6), documents, strict=True)]
    found = workspace.rows.search(make(rows), rows[2]["text"])["rows"][0]
    expected = [row["text"] for row in rows[:2]] if documents == "aaabbb" else []
    assert (found["before"], found["after"]) == (expected, [])
