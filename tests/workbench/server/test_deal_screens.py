"""A negotiation in the browser. Its points come from rules that bound a value, not from flags."""

import json
import threading
import zipfile

import pytest
from document_files import paragraph, write_docx
from playwright.sync_api import expect
from running_workbench import add_document, answer
from scripted_server import reply, scripted_host

TERMS = [
    "This Agreement is made on 1 March 2020 between Alder Ltd (“Vendor”) and Birch Inc. (“Customer”).",
    "Customer shall pay each invoice within ninety (90) days.",
    "Vendor shall repaint the gazebo each spring.",
]
KEY = "sk-zanzibar-0123456789"


@pytest.fixture
def contract(client, tmp_path, request):
    content = write_docx(tmp_path / "a.docx", "".join(map(paragraph, TERMS))).read_bytes()
    return add_document(client, content, f"{request.node.name}.docx", side="Vendor")


def button(within, name):
    return within.get_by_role("button", name=name)


def test_from_the_summary_to_a_redline_and_its_answer(visit, contract, tmp_path):
    page = visit(f"documents/{contract}")
    expect(page.get_by_role("region", name="The deal at a glance")).to_contain_text("1 March 2020")
    point = page.locator(".point", has_text="Broken rule").filter(has_text="invoice")
    expect(point.locator("del")).to_contain_text(["ninety"])
    button(point, "Accept wording").click()
    button(point, "Undo").click()
    button(point, "Edit").click()
    page.get_by_label("The sentence as it should read").fill(TERMS[1].replace("ninety (90)", "<b>ten</b>"))
    page.get_by_label("Comment to them").fill("We are a small firm.")
    button(page, "Save and accept").click()
    page.get_by_role("link", name="Preview 1 request").click()
    expect(page.locator(".marked-up ins")).to_have_text(["<b>ten</b>"])
    expect(page.locator(".marked-up .comment")).to_contain_text(["We are a small firm."])
    with page.expect_download() as download:
        button(page, "Download the redline").click()
    download.value.save_as(answered := tmp_path / download.value.suggested_filename)
    with zipfile.ZipFile(answered) as archive:
        assert b"small firm" in archive.read("word/comments.xml")

    page.locator("input[type=file]").set_input_files(answered)
    expect(page.get_by_role("heading", name="1 change since version 1")).to_be_visible()
    with page.expect_download() as download:
        button(page, "Download HTML").click()
    assert "ninety" in download.value.path().read_text(encoding="utf-8")
    page.locator(".changes a").click()
    expect(page.locator(".paper [aria-current]")).to_contain_text("<b>ten</b>")


def test_correct_the_parties_and_undo_it(visit, contract):
    page = visit(f"documents/{contract}")
    button(page, "Correct the parties").click()
    vendor = page.get_by_role("group", name="Vendor")
    for label, name in {"Called": "Alder Group", "Also called": "Vendor"}.items():
        vendor.get_by_label(label, exact=True).fill(name)
    button(page, "Save and review").click()
    expect(page.locator(".glance")).to_contain_text("Alder Group (Alder Ltd) You")
    button(page.locator(".point", has_text="ninety"), "Accept wording").click()
    button(page, "Correct the parties").click()
    button(page, "Undo my corrections").click()
    expect(page.locator(".glance")).to_contain_text("Vendor (Alder Ltd) You")
    expect(page.get_by_role("link", name="Preview 1 request")).to_be_visible()


def test_make_a_rule_from_a_sentence_and_edit_its_playbook(visit, contract):
    page = visit(f"documents/{contract}/text?sentence=2")
    button(page, "Make a rule").click()
    page.get_by_label("Its name").fill("House rules")
    page.get_by_label("Name of the rule").fill("No painting")
    page.get_by_label("Kind of rule").select_option("forbid_like")
    button(page, "Add the rule").click()
    expect(page.locator("#notices")).to_contain_text("In this contract it is broken")

    page.goto("/#/playbooks")
    page.get_by_role("link", name="House rules").click()
    button(page.get_by_role("row", name="Time to pay"), "Edit").click()
    (limit := page.get_by_role("textbox", name="At most")).fill("soon")
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("needs a number and its unit")
    limit.fill("120 days")
    button(page, "Save").click()
    button(page, "Remove No painting").click()
    button(page, "Undo").click()
    expect(page.get_by_role("row", name="No painting")).to_be_visible()
    with page.expect_download() as download:
        button(page, "Download TOML").click()
    page.goto("/#/playbooks")
    download.value.save_as(file := download.value.path().with_suffix(".toml"))
    page.locator("input[accept='.toml']").set_input_files(file)
    expect(page.locator("h1")).to_have_text("House rules (2)")

    page.goto(f"/#/documents/{contract}")
    expect(page.locator(".rule", has_text="No painting")).to_contain_text("broken")
    expect(page.locator(".rules-met")).to_contain_text("The contract says: 90 days.")


def test_sort_and_search_the_table(visit, client):
    for name, year in {"Gazebo A": 2031, "Gazebo B": 2029, "Gazebo C": None}.items():
        opening = TERMS[0].replace("on 1 March 2020", f"on 1 May {year}" if year else "")
        add_document(client, f"{opening} Vendor shall oil the pergola.", f"{name}.txt")
    page = visit("documents")
    page.get_by_label("Search").fill("oil pergol")
    expect(page.locator(".hit mark")).to_have_text(["oil", "pergola"] * 3)
    for order in "BAC", "ABC":
        button(page, "Starts").click()
        expect(page.locator(".portfolio .name")).to_have_text([f"Gazebo {each}.txt" for each in order])
    page.locator(".hit a").first.click()
    expect(page.locator(".paper [aria-current]")).to_contain_text("pergola")
    page.go_back()
    expect(page.get_by_label("Search")).to_have_value("oil pergol")
    assert client.get("/app/deals/calendar").text.startswith("BEGIN:VCALENDAR")


def test_name_a_server_and_review_with_it(visit, server, client, contract):
    flag = {"sentence": 3, "verdict": "clearly_unfair", "topic": "other", "burdens": "Vendor"}
    flag |= {"reason": "Paint is dear, and Vendor must buy it every year.", "serious": True, "confidence": 90}
    seen = threading.Event()

    def script(request):
        if request["key"] != f"Bearer {KEY}":
            return 401, {"error": f"{request['key']} is wrong"}
        if '"flags"' in request["prompt"]:
            seen.wait(60)
            return reply(json.dumps({"flags": [flag]}))
        drafted = "Vendor shall repaint the gazebo each decade." if TERMS[2] in request["prompt"] else ""
        return reply(json.dumps({"text": drafted}))

    with scripted_host() as host:
        host.script = script
        page = visit("server")
        page.get_by_role("textbox", name="Address").first.fill(host.url)
        page.get_by_role("textbox", name="Model").fill("large")
        for key, said in ("sk-zanzibar-wrong", "answered 401. Check the key."), (KEY, "large answers"):
            page.get_by_label("Key").fill(key)
            button(page, "Save and test").click()
            expect(page.locator("#notices")).to_contain_text(said, timeout=60_000)
        expect(page.get_by_label("Key")).to_have_value("")
        assert "zanzibar" not in page.content()

        page.goto(f"/#/documents/{contract}")
        button(page, "Review with large").click()
        expect(page.get_by_role("dialog")).to_contain_text(host.url)
        assert (
            client.post(f"/app/documents/{contract}/server-review", json={"address": "other"}).status_code
            == 409
        )
        assert not [request for request in host.requests if "gazebo" in request["prompt"]]
        button(page, "Send and review").click()
        expect(page.get_by_role("dialog")).to_contain_text("reading the contract", timeout=60_000)
        assert client.put(f"/app/documents/{contract}/model", json={"model": None}).status_code == 409
        seen.set()
        point = page.locator(".point", has_text="Paint is dear")
        expect(point.locator("ins")).to_have_text("decade", timeout=60_000)

        # Another playbook keeps the server's work, and neither that nor a new version sends anything.
        sent = len(host.requests)
        button(page, "Side and playbook").click()
        page.get_by_role("combobox", name="Playbook", exact=True).select_option("none")
        button(page.get_by_role("dialog"), "Review").click()
        expect(page.get_by_text("No rules were checked")).to_be_visible()
        expect(point.locator("ins")).to_have_text("decade")
        add_document(client, "\n\n".join(TERMS), after=contract)
        assert len(host.requests) == sent

    for path in ("settings", "job", f"documents/{contract}/deal", f"documents/{contract}/export/html"):
        assert "zanzibar" not in client.get(f"/app/{path}").text
    answer(client.put("/app/server", json={"address": f"{host.url}/other", "model": "large"}))
    assert answer(client.get("/app/settings"))["server"]["has_key"] is False
    answer(client.delete("/app/server"))
    assert not [
        file for file in server.workspace.rglob("*") if file.is_file() and KEY.encode() in file.read_bytes()
    ]
