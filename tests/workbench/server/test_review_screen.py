"""These make the flags that they need, so they hold whatever the built-in models say."""

import zipfile
from pathlib import Path

import pytest
from document_files import paragraph, run, write_docx
from playwright.sync_api import expect
from running_workbench import add_document, answer

EXAMPLE = Path(__file__).parents[3] / "examples" / "services_agreement.md"
SENTENCES = [
    f"The Vendor shall deliver {count} crates on Monday." for count in ("two", "three", "four", "five")
]


@pytest.fixture
def document(client):
    """Two flags, with the topics Upkeep and Delivery, and two fair sentences."""
    document = add_document(client, "\n\n".join(SENTENCES))
    given = [("clearly_unfair", "Upkeep"), ("fair", ""), ("potentially_unfair", "Delivery"), ("fair", "")]
    for sentence, (verdict, topic) in enumerate(given):
        correction = {"verdict": verdict, "topic": topic, "revision": 0}
        answer(client.put(f"/app/documents/{document}/sentences/{sentence}", json=correction))
    return document


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def stored(client, document, sentence):
    return answer(client.get(f"/app/documents/{document}/sentences/{sentence}"))["correction"]


def test_flag_a_missed_sentence_by_keyboard_and_download_it(visit, tmp_path):
    write_docx(path := tmp_path / "Our deal.docx", "".join(paragraph(run(text)) for text in SENTENCES))
    page = visit("documents")
    page.get_by_label("Your side").fill("Vendor")
    page.locator("input[type=file]").first.set_input_files(path)
    page.get_by_role("link", name="Text and flags").click()
    page.locator(".paper").get_by_text(SENTENCES[0]).click()
    press(page, "ArrowRight", "1")
    expect(page.locator(".detail h2")).to_contain_text("Clearly unfair")
    press(page, "q", "Control+a")
    page.keyboard.type("Why 3 crates?")
    press(page, "Shift+Enter")
    page.keyboard.type("Use 2.")
    press(page, "Enter")
    # Typing on after Enter gives no verdict, and a reset is undone.
    page.keyboard.type("or use 3")
    expect(page.locator("#notices")).to_contain_text("looked like typing")
    page.get_by_role("button", name="Reset").click()
    expect(page.locator(".detail h2")).to_contain_text("Fair")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".detail")).to_contain_text("Burdens the Vendor")
    page.route("**/export/docx", lambda route: route.abort(), times=1)
    page.get_by_role("button", name="Download DOCX to send").click()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download DOCX to send").click()
    assert download.value.suggested_filename == "Our deal (reviewed).docx"
    with zipfile.ZipFile(download.value.path()) as archive:
        comments = archive.read("word/comments.xml").decode()
    assert [words in comments for words in ("Why 3 crates?", "Use 2.", "unfair")] == [True, True, False]
    page.reload()
    flag = page.locator(".paper .red", has_text=SENTENCES[1])
    assert flag.evaluate("span => getComputedStyle(span, '::before').content") == '"!"'


def test_filters_decide_where_the_keys_go(visit, document):
    page = visit(f"documents/{document}/text")
    chosen = page.locator(".paper [aria-current]")
    page.get_by_role("checkbox", name="Fair 2").uncheck()
    press(page, "j")
    expect(chosen).to_have_text(SENTENCES[2])
    press(page, "k")
    expect(chosen).to_have_text(SENTENCES[0])
    topic = page.locator(".filters").get_by_label("Topic")
    topic.select_option("Delivery")
    expect(chosen).to_have_text(SENTENCES[2])
    expect(page.get_by_role("checkbox", name="Clearly unfair 0")).to_be_attached()
    expect(page.locator(".tally")).to_contain_text("of 1 flag checked")
    expect(page.locator(".paper .marked")).to_have_text([SENTENCES[2]])
    expect(page.locator(".flags li")).to_have_count(1)
    topic.select_option("")
    topic.press("k")
    expect(chosen).to_have_text(SENTENCES[0])
    expect(topic).to_have_value("")


def test_choose_a_side_accept_under_a_filter_and_add_a_version(visit, client, tmp_path):
    """This needs only that two sentences of the example burden the vendor."""
    page = visit("documents")
    page.get_by_label("Your side").fill("")
    page.locator("input[type=file]").first.set_input_files(EXAMPLE)
    page.get_by_role("dialog").get_by_label("Your side").select_option("Vendor")
    page.get_by_role("dialog").get_by_role("button", name="Review").click()
    expect(page.locator(".tab-row")).to_contain_text("Reviewed for: Vendor")
    page.get_by_role("link", name="Text and flags").click()
    party = page.locator(".filters").get_by_label("Party")
    party.select_option("Burdens you")
    page.get_by_label("Unchecked only").check()
    count = page.locator(".flags li").count()
    expect(page.locator(".detail")).to_contain_text("Burdens Vendor")
    page.get_by_role("button", name="Accept").dblclick()
    expect(page.locator(".tally")).to_contain_text(f"1 of {count} flags checked")

    (revised := tmp_path / "theirs.md").write_bytes(EXAMPLE.read_bytes() + b"\n\nThis copy is signed.\n")
    page.locator("input[type=file]").set_input_files(revised)
    expect(page.get_by_label("Version", exact=True).locator(":checked")).to_contain_text("Version 2")
    expect(page.locator(".changes ins")).to_have_text(["This copy is signed."])
    page.get_by_role("link", name="Text and flags").click()
    expect(party).to_have_value("Burdens you")
    expect(page.locator(".tally")).to_contain_text(f"1 of {count} flags checked")
    assert answer(client.get("/app/settings"))["side"] == "Northfold Systems Ltd"


def test_two_tabs_lose_nothing(visit, client, document):
    first, second = visit(f"documents/{document}/text"), visit(f"documents/{document}/text")
    second.get_by_label("Question").fill("Typed in the second tab?")
    press(first, "2")
    expect(first.locator(".saving")).to_have_text("✓ Saved")
    press(second, "Enter")
    expect(second.get_by_role("alert")).to_contain_text("changed in another tab")
    expect(second.locator(".detail h2")).to_contain_text("Potentially unfair")
    expect(second.get_by_label("Question")).to_be_focused()
    press(second, "Enter")
    expect(second.locator(".saving")).to_have_text("✓ Saved")
    both = stored(client, document, 0)
    assert (both["verdict"], both["question"]) == ("potentially_unfair", "Typed in the second tab?")


def test_text_is_never_markup_and_deleting_removes_it(visit, client):
    text = "The 𝒱endor shall <img src=x onerror=alert(1)> pay. The <b>Customer</b> shall wait."
    page = visit("documents")
    dropped = page.evaluate_handle(
        "text => { const d = new DataTransfer(); d.items.add(new File([text], '<i>x.txt')); return d }",
        text,
    )
    page.dispatch_event(".drop", "drop", {"dataTransfer": dropped})
    expect(page.locator("h1")).to_have_text("<i>x.txt")
    page.goto(f"{page.url.removesuffix('/new')}/text?sentence=0")
    expect(page.locator(".paper")).to_have_text(text)
    expect(page.locator("main img, main i, .paper b")).to_have_count(0)
    page.goto("/#/documents")
    page.reload()
    page.get_by_label("Search").fill("onerror")
    expect(page.locator(".hit")).to_contain_text("<img src=x onerror=alert(1)>")
    expect(page.locator("main img, main i")).to_have_count(0)
    page.get_by_role("button", name="Delete <i>x.txt").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_role("link", name="<i>x.txt")).to_have_count(0)
    assert "<i>x.txt" not in [each["name"] for each in answer(client.get("/app/documents"))]


def test_an_unreadable_file_is_named(visit):
    page = visit("documents")
    file = {"name": "scan.pdf", "mimeType": "application/pdf", "buffer": b"no PDF"}
    page.locator("input[type=file]").first.set_input_files(file)
    expect(page.get_by_role("alert")).to_contain_text("scan.pdf: ")


def test_corrections_train_a_model_that_reviews(visit, client, document):
    page = visit("models")
    page.get_by_role("region", name="Contracts").get_by_role("button", name="Train on them").click()
    expect(page.frame_locator("iframe").locator("h1")).to_contain_text("corrected", timeout=90_000)
    page.get_by_role("button", name="Use for review").click()
    expect(page.get_by_label("Review with").locator(":checked")).to_contain_text("Contracts (corrected)")
    asked = {"model": page.get_by_label("Review with").input_value(), "texts": SENTENCES[:1]}
    (found,) = answer(client.post("/api/v1/predict", json=asked))["predictions"]
    assert found["predicted"]["verdict"] == "clearly_unfair"
