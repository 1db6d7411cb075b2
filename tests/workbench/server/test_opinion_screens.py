import zipfile

import pytest
from document_files import paragraph, write_docx
from playwright.sync_api import expect
from running_workbench import add_document, answer

OPINION = (
    "We overrule Hazel v. Ivy, 101 U.S. 1 (1880), and Juniper v. Larch, 202 U.S. 2 (1905). "
    "We follow Maple v. Oak, 303 U.S. 3 (1937). The judgment is reversed."
)
BRIEF = [
    "We rely on Hazel v. Ivy, 101 U.S. 1 (1880).",
    "See also Juniper v. Larch, 202 U.S. 2 (1905).",
    "The <b>rule</b> comes from Maple v. Oak, 303 U.S. 3 (1937).",
]


@pytest.fixture
def opinion(client):
    document = add_document(client, OPINION, "Pine v. Quince.txt")
    yield document
    answer(client.delete(f"/app/documents/{document}"))


def button(within, name):
    return within.get_by_role("button", name=name)


def test_edit_the_cases_and_check_a_brief_against_them(visit, opinion, tmp_path):
    page = visit(f"documents/{opinion}")
    tally, dialog = page.locator(".cases h2").first, page.get_by_role("dialog")
    expect(tally).to_have_text("It overrules 2 cases")
    button(page, "Remove Juniper").click()
    expect(tally).to_have_text("It overrules 1 case")
    button(page, "Undo").click()
    button(page, "Remove Hazel").click()
    expect(button(page, "Restore Hazel")).to_be_focused()
    button(page, "Correct Juniper").click()
    dialog.get_by_label("Only in part").check()
    button(dialog, "Save").click()
    button(page, "Add a case").click()
    button(dialog, "Save").click()
    expect(dialog.get_by_role("alert")).to_contain_text("name, or a citation")
    dialog.get_by_label("Cases that the opinion cites").select_option(label="Maple v. Oak, 303 U.S. 3")
    button(dialog, "Save").click()
    expect(page.locator(".cases .tag")).to_have_text(["In part", "✓ Corrected", "✓ Added"])
    with page.expect_download() as download:
        button(page, "Download HTML").click()
    assert "<td>Hazel" not in (html := download.value.path().read_text("utf-8")) and "Added" in html

    page.get_by_role("link", name="Check a brief").click()
    page.wait_for_selector(".brief")
    write_docx(
        path := tmp_path / "Our brief.docx", "".join(paragraph(text.replace("<", "&lt;")) for text in BRIEF)
    )
    page.locator("input[type=file]").first.set_input_files(path)
    expect(page.locator(".cases h3")).to_have_text(
        ["Juniper v. Larch, 202 U.S. 2", "Maple v. Oak, 303 U.S. 3"]
    )
    expect(page.locator(".cases .tag")).to_have_text(["Overruled in part", "Overruled"])
    expect(page.locator(".cases")).to_contain_text("<b>rule</b>")
    with page.expect_download() as download:
        button(page, "Download Commented DOCX").click()
    assert download.value.suggested_filename == "Our brief (citations).docx"
    with zipfile.ZipFile(download.value.path()) as archive:
        assert "(in Pine v. Quince.txt)" in archive.read("word/comments.xml").decode()

    page.get_by_role("link", name="Pine v. Quince").first.click()
    button(page, "Restore Hazel").click()
    expect(tally).to_have_text("It overrules 3 cases")
    page.go_back()
    expect(page.locator(".cases h3")).to_have_count(3)


def test_a_verdict_on_a_sentence_reaches_its_cases(visit, opinion):
    page = visit(f"documents/{opinion}")
    page.get_by_role("link", name="Show in the text").first.click()
    expect(page.locator(".paper [aria-current]")).to_contain_text("We overrule")
    page.keyboard.press("2")
    expect(page.locator(".choice[aria-pressed=true]")).to_contain_text("Not overruling")
    page.get_by_role("link", name="Overruled cases").click()
    expect(page.get_by_role("heading", name="No overruled case is listed")).to_be_visible()
