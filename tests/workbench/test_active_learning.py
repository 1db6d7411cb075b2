import random

import numpy as np
import pytest
import toy_data
from running_workbench import numbered_rows

from lexsmith.core.task import Example, Head, Task
from lexsmith.workbench.choosing import VARIED_FIRST, Pool, most_doubtful
from lexsmith.workbench.curve import learning_curve
from lexsmith.workbench.task_files import FileOptions

TASK = Task((Head("label", ("overruling", "other")),))


def examples(rows):
    return [Example(row["text"], {"label": (row["label"],)}) for row in rows]


@pytest.fixture
def task(workspace, upload):
    task = workspace.tasks.create("Task", ["rent", "other"])
    workspace.imports.add(task, upload("rows.txt", numbered_rows(300)), FileOptions())
    return task


def test_the_first_texts_cover_every_subject():
    choose = random.Random(0)
    subjects = [[f"{chr(97 + subject)}{chr(97 + n)}x" for n in range(6)] for subject in range(20)]
    texts = [" ".join(choose.sample(words, 5)) for words in subjects for _ in range(12)]
    chosen, is_varied = Pool(texts).choose(TASK, [], np.ones(len(texts), bool), VARIED_FIRST)
    assert is_varied
    assert {position // 12 for position in chosen} == set(range(20))


def test_then_the_doubtful_ones_come_first():
    rows = toy_data.rows(120)
    texts = [row["text"] for row in rows] + ["the court overrules cites the motion today."]
    chosen, is_varied = Pool(texts).choose(TASK, examples(rows[:80]), np.arange(len(texts)) >= 80, 3)
    assert (chosen[0], is_varied) == (120, False)


def test_a_rare_label_gets_its_turn():
    scores = np.array([[1, 0.9, -2], [1, 0.8, -2], [1, 0.7, -2], [1, -2, 0.0]])
    assert most_doubtful(scores, 2, first=0) == [0, 3]
    assert most_doubtful(scores, 1, first=2) == [3]


def test_every_fifth_row_is_set_aside_and_never_trained_on(workspace, task):
    reasons = []
    for _ in range(50):
        workspace.queues.refit(task).refit.result()
        row = workspace.queues.upcoming(task, "tab", [])[0]
        workspace.rows.label(task, row["id"], "rent" if "rent" in row["text"] else "other", False, 0)
        reasons.append(row["why"])
    assert [n for n, why in enumerate(reasons) if why == "set_aside"] == list(range(4, 50, 5))
    assert (reasons[0], reasons[-2]) == ("varied", "uncertain")
    order = workspace.plans.training(task, thorough=True, with_corrections=True).order
    texts = {part: {row["text"] for row in order[part]} for part in ("rows", "set_aside", "unlabelled")}
    assert (len(texts["rows"]), len(texts["set_aside"])) == (40, 10)
    assert not texts["set_aside"] & (texts["rows"] | texts["unlabelled"])


def test_two_tabs_get_different_rows(workspace, task):
    first, second = ({row["id"] for row in workspace.queues.upcoming(task, tab, [])} for tab in "ab")
    assert len(first | second) == 10


def test_searching_never_reaches_the_rows_set_aside(workspace, task):
    held = []
    while rows := workspace.queues.upcoming(task, "tab", held, containing="RENT and"):
        assert all("rent and" in row["text"] and not row["set_aside"] for row in rows)
        held += [row["id"] for row in rows]
    assert len(held) > 20


def test_the_curve_tells_whether_labels_still_help():
    rows = examples(toy_data.rows(400))
    assert learning_curve(rows[:300], rows[300:], TASK).trend == "level"
    one_verb_first = sorted(
        rows[:120], key=lambda row: "overrules" not in row.text and row.labels["label"] != ("other",)
    )
    rising = learning_curve(one_verb_first, rows[300:], TASK)
    assert rising.trend == "rising"
    assert (rising.points[-1].labels, rising.points[-1].macro_f1.value) == (120, 1)
    assert learning_curve(rows[:300], rows[300:310], TASK).trend == "unknown"
