import random

import pytest
from document_files import lines, text_at, write_pdf

from lexsmith.core.errors import InputError
from lexsmith.documents.read import read_document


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


FOOTERS = ["All fees are non-refundable.", "Buyer may not resell the goods", "Late fee: 5%"]


@pytest.mark.parametrize("footer", FOOTERS)
def test_terms_in_a_footer_are_read_once(read, footer):
    pages = [["Supplier shall not"], ["be liable. Buyer shall insure."], ["Buyer shall pay."]]
    sentences = read(*(lines(*page) + text_at(72, 40, footer) for page in pages))
    assert [s.text for s in sentences] == [
        "Supplier shall not be liable.",
        "Buyer shall insure.",
        "Buyer shall pay.",
        footer,
    ]


def test_order_forms_keep_the_terms_that_they_repeat(read):
    def form(n):
        return [f"Order Form {n}", f"Annual fee: USD {n},000", "Governing law: Ohio", FOOTERS[0]]

    sentences = read(*(lines(*form(n)) + text_at(300, 40, str(n)) for n in (1, 2, 3, 4)))
    assert [s.text for s in sentences] == [line for n in (1, 2, 3, 4) for line in form(n)]


def test_a_figure_at_the_foot_of_a_page_is_no_page_number(read):
    assert "90" in " ".join(s.text for s in read(lines("Days of notice:", "90"), lines("Buyer shall pay.")))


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


@pytest.mark.parametrize("seed", range(40))
def test_every_word_of_a_jumbled_page_is_read_once(tmp_path, seed):
    chance = random.Random(seed)
    cells = chance.sample([(x, y) for x in range(60, 560, 50) for y in range(120, 680, 7)], 60)
    words = ["".join(chance.choices("bcdefg", k=5)) for _ in cells]
    page = "".join(
        text_at(*cell, word, chance.choice([6, 9, 11])) for cell, word in zip(cells, words, strict=True)
    )
    assert sorted(read_document(write_pdf(tmp_path / "a.pdf", page)).text.split()) == sorted(words)
