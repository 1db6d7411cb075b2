import json
import threading
import time

import pytest
import toy_data

from lexsmith.learners.hybrid import HybridModel
from lexsmith.training import architectures
from lexsmith.workbench.adviser import Adviser
from lexsmith.workbench.task_files import FileOptions

DESCRIPTIONS = {"A": "overrules disapproves abrogates", "B": "cites reviews describes"}


@pytest.fixture
def make(workspace, upload):
    def make(rows, labels=("A", "B"), multi_label=False, descriptions=None):
        task = workspace.tasks.create("Task", labels, multi_label, descriptions)
        workspace.imports.add(task, upload("rows.json", json.dumps(rows)), FileOptions(document=""))
        return task

    return make


def texts(count):
    return [{"text": row["text"]} for row in toy_data.rows(count)]


def suggested(workspace, task):
    """For the first page of rows."""
    rows = [row["id"] for row in workspace.rows.search(task)["rows"]]
    while (found := workspace.advice.suggestions(task, rows))["is_preparing"]:
        time.sleep(0.01)
    by_row = workspace.rows.texts(task, rows)
    return {by_row[row]: labels for row, labels in found["labels"].items()}


def doubted(workspace, task):
    while (found := workspace.advice.second_look(task))["state"] == "checking":
        time.sleep(0.01)
    return found


def test_suggestions_follow_the_descriptions_and_the_labels_names(workspace, make):
    task = make(texts(40))
    assert suggested(workspace, task) == {}
    for label, description in DESCRIPTIONS.items():
        workspace.tasks.describe_label(task, label, description)
    workspace.tasks.rename_label(task, "B", "C")
    assert suggested(workspace, task) == {row["text"]: ["AC"[n % 2]] for n, row in enumerate(texts(40))}


def test_the_encoder_suggests_where_it_can_be_had(workspace, make, tiny_encoder, monkeypatch):
    monkeypatch.setattr(architectures, "SMALL_ENCODER", tiny_encoder)
    task, rows = make(texts(60), descriptions=DESCRIPTIONS), [row["text"] for row in texts(60)]
    suggester = Adviser(rows).suggester(workspace.tasks.header(task).task, [])
    assert isinstance(suggester.model, HybridModel)
    assert {label for (label,) in suggester.suggest([*rows, "a text that it has not read"])} == {"A", "B"}


def test_a_slow_download_holds_up_no_request_and_a_failed_one_can_be_retried(
    workspace, make, tiny_encoder, monkeypatch
):
    arrived, hybrid = threading.Event(), architectures.Architectures.hybrid
    monkeypatch.setattr(
        architectures.Architectures, "hybrid", lambda *given: arrived.wait() and hybrid(*given)
    )
    task = make(texts(40), descriptions=DESCRIPTIONS)
    rows = [row["id"] for row in workspace.queues.upcoming(task, "tab", [])]
    assert workspace.advice.suggestions(task, rows)["is_preparing"]
    workspace.rows.label(task, rows[0], "A", False, 0)
    arrived.set()
    assert suggested(workspace, task)
    assert workspace.advice.suggestions(task, rows)["lacks_encoder"]
    monkeypatch.setattr(architectures, "SMALL_ENCODER", tiny_encoder)
    workspace.advice.retry(task)
    assert suggested(workspace, task)
    assert not workspace.advice.suggestions(task, rows)["lacks_encoder"]


def test_several_labels_are_suggested_and_doubted(workspace, make):
    rows = [{"text": row["text"], "label": row["tags"].split(";")} for row in toy_data.rows(200)]
    slip = next(row for row in rows if row["label"] == ["paper", "timing"])
    given = [row | {"label": ["plea"]} if row is slip else row for row in rows]
    task = make(given, ("paper", "plea", "timing"), multi_label=True)
    found = suggested(workspace, task)
    assert sum(row["label"] == found.get(row["text"]) for row in rows) >= 48
    first = doubted(workspace, task)["rows"][0]
    assert (first["text"], first["label"], first["suggested"]) == (slip["text"], ["plea"], slip["label"])


def test_a_confirmed_label_is_doubted_again_only_when_it_changes(workspace, make):
    rows = [row | {"label": "AB"[n % 2 or not n]} for n, row in enumerate(texts(80))]
    assert doubted(workspace, make(rows[:10]))["state"] == "too_few"
    task = make(rows, ("A", "B", "unused"))
    (row,) = doubted(workspace, task)["rows"]
    assert (row["text"], row["label"], row["suggested"]) == (rows[0]["text"], "B", "A")
    workspace.rows.confirm(task, row["id"])
    assert doubted(workspace, task)["total"] == 0
    for label in "AB":
        row = workspace.rows.label(task, row["id"], label, False, row["revision"])
    assert doubted(workspace, task)["total"] == 1
