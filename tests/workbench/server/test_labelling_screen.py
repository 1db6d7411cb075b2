import json
import re
import shutil

import pytest
import toy_data
from playwright.sync_api import expect
from running_workbench import Server, add_document, add_task, answer, numbered_rows

import lexsmith
from lexsmith.training.architectures import ENGLISH_ENCODER, SMALL_ENCODER


@pytest.fixture
def labelled_task(client):
    rows = [row | {"text": f"Mr. Gray says {row['text']}"} for row in toy_data.rows(150)]
    return add_task(client, ["overruling", "other"], json.dumps(rows), "rows.json")


def shown(page):
    return page.locator(".sentence p:not(.muted)").inner_text()


def exported(client, task):
    lines = client.get(f"/app/tasks/{task}/export/jsonl").text.splitlines()
    return {row["text"]: row["label"] for row in map(json.loads, lines)}


def assert_no_internals(page, client):
    lines = answer(client.get("/app/job"))["lines"]
    text = "\n".join([page.frame_locator("iframe").locator("main").inner_text(), *lines])
    assert re.findall(r".*(?:--[a-z]|scratch|\.toml|\.json).*", text) == []


def test_start_a_task_from_a_folder_and_label_with_undo(visit, client, tmp_path):
    for name in ("one", "two"):
        (tmp_path / f"{name}.txt").write_text(
            " ".join(f"Rule {n} of part {name} is short." for n in range(9))
        )
    page = visit("tasks")
    page.get_by_label("Name").fill("Rules")
    page.get_by_role("textbox", name="Labels").fill("yes\nno")
    page.locator("input[webkitdirectory]").set_input_files(tmp_path)
    page.get_by_role("button", name="Start labelling").click()
    seen = []
    for key in "12su1":
        seen.append(shown(page))
        page.keyboard.press(key)
    assert len(set(seen)) == 4
    assert seen[4] == seen[2]
    page.keyboard.press("u")
    page.keyboard.press("u")
    assert shown(page) == seen[1]
    page.keyboard.press("1")
    expect(page.locator(".saving")).to_have_text("✓ Saved")
    assert exported(client, page.url.split("/")[-1]) == {seen[0]: "yes", seen[1]: "yes"}
    expect(page.locator(".figure")).to_have_text("2 of 18 rows labelled")


def test_the_next_row_does_not_wait_and_a_lost_label_is_not_called_saved(visit, client):
    task = add_task(client, ["yes", "no"], numbered_rows(30))
    page, held = visit(f"tasks/{task}"), []
    first = shown(page)
    page.route("**/rows/*", lambda route: held.append(route))
    with page.expect_request("**/rows/*"):
        page.keyboard.press("1")
    assert shown(page) != first
    expect(page.locator(".saving")).to_have_text("Saving…")
    held[0].abort()
    expect(page.locator(".saving")).to_have_text("Not saved")
    assert (shown(page), exported(client, task)) == (first, {})


def test_two_tabs_label_side_by_side(visit, client):
    task = add_task(client, ["yes", "no"], numbered_rows(60))
    tabs, given = {"yes": visit(f"tasks/{task}"), "no": visit(f"tasks/{task}")}, {}
    for _ in range(4):
        for key, (label, page) in enumerate(tabs.items(), start=1):
            given[shown(page)] = label
            page.keyboard.press(str(key))
    for page in tabs.values():
        expect(page.locator(".saving")).to_have_text("✓ Saved")
    assert len(given) == 8
    assert exported(client, task) == given


def test_import_a_multi_label_table_mend_it_and_train(visit, client, tmp_path):
    kinds = ["rent;fees", "rent", "fees", "[]"]
    lines = [f"Row {n} is on {kinds[n % 4].replace(';', ' and ')},{kinds[n % 4]}" for n in range(80)]
    (path := tmp_path / "rows.csv").write_text(
        "\n".join(["clause,mine", *lines, "A slip,rnet", "An open row,"])
    )
    page = visit("tasks")
    page.get_by_label("Name").fill("Subjects")
    page.locator("input[type=file]").first.set_input_files(path)
    page.get_by_label("Label column").select_option("mine")
    expect(page.get_by_label("A row can have several labels")).to_be_checked()
    page.get_by_role("button", name="Start labelling").click()
    assert shown(page) == "An open row"
    for key in ("1", "2", "Enter"):
        page.keyboard.press(key)
    page.get_by_role("link", name="Labels").click()
    page.get_by_role("button", name="Merge rnet").click()
    page.get_by_label("Into").select_option("rent")
    page.get_by_role("dialog").get_by_role("button", name="Merge").click()
    expect(page.get_by_role("row")).to_have_count(3)
    page.get_by_role("link", name="All rows").click()
    page.get_by_label("Search").fill("a slip")
    expect(page.get_by_role("row")).to_have_count(2)
    page.get_by_role("button", name="Change").click()
    page.get_by_role("checkbox", name="fees").check()
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".saving")).to_have_text("✓ Saved")
    labels = exported(client, page.url.split("/")[-2])
    assert labels["A slip"] == labels["An open row"] == ["fees", "rent"]

    page.get_by_role("navigation", name="The task").get_by_role("link", name="Label", exact=True).click()
    page.get_by_role("button", name="Train a model").click()
    expect(page.frame_locator("iframe").locator("main")).to_contain_text("Subjects", timeout=90_000)
    document = add_document(client, lines[0].split(",")[0] + ".", model=page.url.split("/")[-2])
    assert [note["kind"] for note in answer(client.get(f"/app/documents/{document}"))["notes"]] == [
        "fees + rent"
    ]


def test_training_can_be_cancelled(visit, server, client, labelled_task):
    page = visit(f"tasks/{labelled_task}")
    page.get_by_role("button", name="Train a model").click()
    page.get_by_role("dialog").get_by_role("button", name="Cancel").click()
    expect(page.locator("#notices")).to_contain_text("Cancelled")
    assert labelled_task not in [model["task"] for model in answer(client.get("/app/models"))["models"]]
    assert list((server.workspace / "scratch").iterdir()) == []


def test_train_then_download_and_audit(visit, client, labelled_task, tmp_path):
    page = visit(f"tasks/{labelled_task}")
    expect(page.locator("svg.curve")).to_be_visible()
    page.get_by_role("button", name="Train a model").click()
    expect(page.frame_locator("iframe").locator("main")).to_contain_text("A task", timeout=90_000)
    model = page.url.split("/")[-2]
    assert_no_internals(page, client)

    (archive := tmp_path / "A task.zip").write_bytes(client.get(f"/app/models/{model}/archive").content)
    (found,) = lexsmith.predict(archive, texts=["the panel abrogates the claim today."])
    assert found["predicted"] == {"label": "overruling"}

    page.get_by_role("button", name="Audit for bias").click()
    expect(page.frame_locator("iframe").locator("h1")).to_contain_text("audit", timeout=90_000)


def test_take_a_second_look_at_doubtful_labels(visit, client):
    rows = toy_data.rows(80)
    slips = [rows[n]["text"] for n in (0, 2)]
    given = [row | {"label": "other"} if row["text"] in slips else row for row in rows]
    task = add_task(client, ["overruling", "other"], json.dumps(given), "rows.json")
    page = visit(f"tasks/{task}/doubts")
    expect(page.locator("main")).to_contain_text("2 labels may be wrong")
    mended, kept = (page.get_by_role("row").filter(has=page.locator(f"td > p:text-is('{t}')")) for t in slips)
    mended.get_by_role("button", name="Change to overruling").click()
    kept.get_by_role("button", name="Keep").click()
    expect(kept).to_contain_text("✓ Kept")
    assert [exported(client, task)[text] for text in slips] == ["overruling", "other"]
    page.get_by_role("button", name="Check again").click()
    expect(page.locator("main")).to_contain_text("No label looks wrong")


def test_a_failed_download_is_said_and_stops_nothing(visit, client):
    rows = [row | {"label": None} if n >= 60 else row for n, row in enumerate(toy_data.rows(90))]
    task = add_task(client, ["overruling", "other"], json.dumps(rows), "rows.json")
    page = visit(f"tasks/{task}")
    expect(page.locator(".suggestion")).to_contain_text("could not be downloaded")
    expect(page.get_by_role("button", name="Accept")).to_be_visible()
    with page.expect_request(lambda request: request.method == "POST" and "suggestions" in request.url):
        page.get_by_role("button", name="Try again").click()
    page.route("**/export/*", lambda route: route.abort())
    page.get_by_role("button", name="CSV").click()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    page.get_by_role("button", name="Train a model").click()
    expect(page.frame_locator("iframe").locator("main")).to_contain_text("A task", timeout=90_000)
    expect(page.locator("main")).to_contain_text("An encoder could not be downloaded")
    assert_no_internals(page, client)


class TestWithEncoders:
    @pytest.fixture
    def server(self, tmp_path, tiny_encoder):
        for name in (SMALL_ENCODER, ENGLISH_ENCODER):
            cached = tmp_path / "hub" / f"models--{name.replace('/', '--')}"
            shutil.copytree(tiny_encoder, cached / "snapshots" / "tiny")
            (cached / "refs").mkdir()
            (cached / "refs" / "main").write_text("tiny")
        with Server(tmp_path / "workspace", hub=tmp_path / "hub") as running:
            yield running

    def test_accept_suggestions_from_descriptions_then_train_thoroughly(self, visit, client, tmp_path):
        rows = toy_data.rows(100)
        (path := tmp_path / "rows.txt").write_text("\n".join(row["text"] for row in rows))
        page = visit("tasks")
        page.get_by_label("Name").fill("Verbs")
        page.get_by_role("textbox", name="Labels").fill("A\nB")
        for label, verbs in zip("AB", toy_data.VERBS.values(), strict=True):
            page.get_by_label(f"When does “{label}” apply?").fill(" ".join(verbs))
        page.locator("input[type=file]").first.set_input_files(path)
        page.get_by_role("button", name="Start labelling").click()
        suggested, text = page.get_by_role("button", name="Accept").inner_text()[-1], shown(page)
        expect(page.locator(".suggestion small")).to_be_empty()
        page.keyboard.press("a")
        expect(page.locator(".saving")).to_have_text("✓ Saved")
        task = page.url.split("/")[-1]
        assert exported(client, task) == {text: suggested}

        page.get_by_role("link", name="All rows").click()
        page.locator(".rows").get_by_role("button", name="Accept").first.click()
        expect(page.locator(".saving")).to_have_text("✓ Saved")
        assert len(exported(client, task)) == 2

        known = [{"text": row["text"], "label": "AB"[n % 2]} for n, row in enumerate(rows[:70])]
        answer(client.post(f"/app/tasks/{task}/files", params={"name": "a.json"}, content=json.dumps(known)))
        page = visit(f"tasks/{task}")
        page.get_by_label("Thorough").check()
        page.get_by_role("button", name="Train a model").click()
        expect(page.frame_locator("iframe").locator("main")).to_contain_text("Verbs", timeout=90_000)
        assert "Trying deep-hybrid" in answer(client.get("/app/job"))["lines"]
        assert_no_internals(page, client)
