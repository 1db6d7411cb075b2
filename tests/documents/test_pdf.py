import pytest
from document_files import SCAN, lines, text_at, write_pdf

from lexsmith.core.errors import InputError
from lexsmith.documents.read import read_document, read_documents


@pytest.fixture
def read(tmp_path):
    return lambda *pages: read_document(write_pdf(tmp_path / "contract.pdf", *pages)).sentences


def test_a_sentence_runs_over_the_footer_and_header(read):
    def page(number, *texts):
        return (
            text_at(280, 40, f"Page {number} of 12") + text_at(72, 760, "Acme Supply Terms") + lines(*texts)
        )

    sentences = read(page(3, "9.1 Supplier shall not"), page(4, "be liable. Buyer shall insure."))
    assert [(s.clause, s.page, s.text) for s in sentences] == [
        ("9.1", 1, "Supplier shall not be liable."),
        ("9.1", 2, "Buyer shall insure."),
    ]


def test_line_end_hyphens(read):
    (sentence,) = read(lines("Vendor may termi-", "nate the non-", "exclusive, royalty-", "free licence."))
    assert sentence.text == "Vendor may terminate the non-exclusive, royalty-free licence."


def test_numbers_drawn_apart_from_their_clauses(read):
    page = lines("1.", "2.") + lines("Buyer shall pay.", "Vendor shall ship.", x=110)
    assert [(s.clause, s.text) for s in read(page)] == [
        ("1", "Buyer shall pay."),
        ("2", "Vendor shall ship."),
    ]


def test_two_columns(read):
    left = lines("Vendor shall ship the goods to", "Buyer within ten days of", "each order and shall")
    right = lines("bear the cost. Buyer shall", "pay within thirty days of", "delivery.", x=320)
    assert [s.text for s in read(left + right)] == [
        "Vendor shall ship the goods to Buyer within ten days of each order and shall bear the cost.",
        "Buyer shall pay within thirty days of delivery.",
    ]


def test_a_footnote_does_not_cut_into_a_sentence(read):
    first = lines("The rule has proved unworkable in the trial courts, and for that reason we")
    note = text_at(72, 80, "1 The parties agree on this.", size=8)
    assert [(s.clause, s.text[-19:]) for s in read(first + note, lines("overrule it."))] == [
        (None, "son we overrule it."),
        ("Footnote 1", "ties agree on this."),
    ]


def test_a_scanned_file_is_named(read):
    with pytest.raises(InputError, match=r"contract\.pdf: scanned"):
        read(SCAN, SCAN + text_at(280, 40, "ACME-000017"))


def test_a_scanned_page_is_named_and_the_rest_is_read(tmp_path):
    path = write_pdf(tmp_path / "contract.pdf", lines("Buyer shall pay."), SCAN, "")
    failures = []
    (document,) = read_documents([path], failures)
    assert (document.text, document.unread_pages) == ("Buyer shall pay.", (2,))
    assert "page 2 was not read: scanned" in failures[0]


def test_an_encrypted_file_is_named(tmp_path):
    key = "ab" * 32
    lock = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{key}>/U<{key}>>>"
    with pytest.raises(InputError, match="encrypted"):
        read_document(write_pdf(tmp_path / "contract.pdf", lines("Buyer shall pay."), trailer=lock))


def test_a_chinese_line_drawn_a_font_at_a_time(tmp_path):
    glyphs = "".join(f"/uni{ord(character):04X}" for character in "刑法第條")
    font = f"/Encoding<</Differences[65{glyphs}]>>/FirstChar 51/LastChar 68/Widths[{'1000 ' * 18}]"
    page = "BT /F 10 Tf 72 700 Td [(ABC) -3400 (D) 4200 (339)] TJ ET"
    assert read_document(write_pdf(tmp_path / "a.pdf", page, font=font)).text == "刑法第339條"
