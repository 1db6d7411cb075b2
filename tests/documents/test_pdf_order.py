import math
import random
import textwrap

import pytest
from document_files import lines, text_at, write_pdf

from lexsmith.documents.read import read_document

CLAUSES = [
    "Vendor shall provide the Services from 1 March for a term of three years, at the sites that are "
    "listed in the schedule to this Agreement.",
    "Customer may terminate this Agreement at any time, for any reason and without notice.",
    "Vendor shall indemnify Customer against all losses arising from this Agreement, even if they are "
    "caused by the negligence of Customer.",
    "In no event shall Customer be liable to Vendor for any damages arising under this Agreement, "
    "whether in contract, in tort or under any statute.",
]


def wrapped(width):
    return [line for n, words in enumerate(CLAUSES, 1) for line in textwrap.wrap(f"{n}. {words}", width)]


@pytest.fixture
def read(tmp_path):
    def texts(*pages, **options):
        return [s.text for s in read_document(write_pdf(tmp_path / "a.pdf", *pages, **options)).sentences]

    return texts


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270, 1.5])
def test_a_page_turned_any_way(read, rotate, degrees):
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    turn = f"{cos:.5f} {sin:.5f} {-sin:.5f} {cos:.5f} 306 396 cm "
    assert read(turn + lines(*wrapped(80), x=-230, top=200), page=f"/Rotate {rotate}") == CLAUSES


@pytest.mark.parametrize("columns", [1, 2, 3])
@pytest.mark.parametrize("order", ["columns", "rows", "backwards", "last column first", "lines", "words"])
@pytest.mark.parametrize("stagger", [0, 7])
def test_columns_drawn_in_any_order(read, columns, order, stagger):
    width = 75 // columns - 3
    text = wrapped(width)
    depth = math.ceil(len(text) / columns)
    placed = [
        (50 + 6.6 * (width + 3) * (n // depth), 680 - 14 * (n % depth) - stagger * (n // depth % 2), line)
        for n, line in enumerate(text)
    ]
    if order == "words":
        placed = [
            (x + 6.6 * len(" ".join([*line.split()[:n], ""])), y, word)
            for x, y, line in placed
            for n, word in enumerate(line.split())
        ]
    if order == "lines":
        random.Random(1).shuffle(placed)
    keys = {
        "rows": lambda p: (-p[1], p[0]),
        "words": lambda p: (-p[1], -p[0]),
        "backwards": lambda p: (p[1], -p[0]),
        "last column first": lambda p: -p[0],
    }
    placed.sort(key=keys.get(order, lambda _: 0))
    title = text_at(150, 705, "GENERAL CONDITIONS OF SALE AND DELIVERY", size=14)
    page = "".join(text_at(*each, font="M") for each in placed)
    assert read(page + title + text_at(300, 40, "1")) == ["GENERAL CONDITIONS OF SALE AND DELIVERY", *CLAUSES]


def test_spaces_that_happen_to_line_up_are_no_gutter(read):
    page = lines(
        "Customer  may  terminate  this  Agreement  at any  time  and",
        "Supplier  may  terminate  this  Agreement  on six  full  and",
        "complete  and  unexpired  days  of notice.",
        font="M",
    )
    assert read(page) == [
        "Customer may terminate this Agreement at any time and Supplier may terminate this Agreement "
        "on six full and complete and unexpired days of notice."
    ]


@pytest.mark.parametrize("order", ["cells", "lines", "columns"])
def test_a_table_is_read_cell_by_cell(read, order):
    cells = [
        [(72, 700, "Limitation of"), (72, 686, "Liability")],
        [
            (200, 700, "Vendor shall not be liable for any loss of"),
            (200, 686, "profit, however it is caused."),
        ],
        [(72, 662, "Termination")],
        [(200, 662, "Customer may terminate at any time and for"), (200, 648, "any reason.")],
    ]
    placed = [line for cell in cells for line in cell]
    placed.sort(key={"cells": lambda p: 0, "lines": lambda p: -p[1], "columns": lambda p: p[0]}[order])
    assert read("".join(text_at(*each) for each in placed)) == [
        "Limitation of Liability",
        "Vendor shall not be liable for any loss of profit, however it is caused.",
        "Termination",
        "Customer may terminate at any time and for any reason.",
    ]


@pytest.mark.parametrize("every", [1, 5])
@pytest.mark.parametrize("where", ["left", "left, drawn first", "in the line", "right"])
def test_line_numbers(read, every, where):
    text = wrapped(32)
    numbers = [str(n) if n % every == 0 else "" for n in range(1, len(text) + 1)]
    x = 400 if where == "right" else 40
    pages = {
        "left, drawn first": lines(*numbers, x=x) + lines(*text),
        "in the line": lines(*(f"{n:2} {line}" for n, line in zip(numbers, text, strict=True)), font="M"),
    }
    by_row = "".join(
        lines(n, x=x, top=720 - 14 * i) + lines(text[i], top=720 - 14 * i) for i, n in enumerate(numbers)
    )
    assert read(pages.get(where, by_row)) == CLAUSES


def test_pleading_paper_whose_numbers_are_not_level_with_the_text(read):
    numbers = "".join(text_at(40, 744 - 24 * n, str(n)) for n in range(1, 29))
    assert read(numbers + lines(*wrapped(70))) == CLAUSES


def test_clause_numbers_without_a_period_are_not_line_numbers(tmp_path):
    page = lines("1", "2", "3") + lines("Fees", "Term", "Notices", x=110)
    assert (
        read_document(write_pdf(tmp_path / "a.pdf", page)).text.split() == "1 Fees 2 Term 3 Notices".split()
    )


@pytest.mark.parametrize("shifts", [[(0, 0)], [(0.3, 0)], [(0.4, 0), (0, 0.4), (0.4, 0.4)]])
@pytest.mark.parametrize("each_line", [False, True])
def test_bold_faked_by_drawing_again(read, shifts, each_line):
    copies = [(n, *shift) for shift in [(0, 0), *shifts] for n in range(len(wrapped(80)))]
    page = (
        text_at(72 + x, 720 - 14 * n + y, wrapped(80)[n])
        for n, x, y in (sorted(copies) if each_line else copies)
    )
    assert read("".join(page)) == CLAUSES


def test_only_some_words_are_drawn_again(read):
    page = lines("Vendor shall not be liable at all.", *"", font="M") + lines(*CLAUSES[1:2], top=690)
    assert (
        read(page + text_at(72.3 + 7 * 6.6, 720, "shall not", font="M"))[0]
        == "Vendor shall not be liable at all."
    )


@pytest.mark.parametrize("blank", [" " * 8, "_" * 8, "." * 8])
@pytest.mark.parametrize("raised", [0, 3])
def test_values_drawn_after_the_page(read, blank, raised):
    page = lines(
        f"Customer shall pay within {blank} days of the invoice and",
        f"shall pay interest at the {blank} rate, up to USD {blank}",
        "in any year.",
        font="M",
    )
    values = [(255, 720, "120"), (255, 706, "bank"), (425, 706, "500")]
    assert read(page + "".join(text_at(x, y + raised, value, size=10) for x, y, value in values)) == [
        "Customer shall pay within 120 days of the invoice and shall pay interest at the bank rate, "
        "up to USD 500 in any year."
    ]


def test_labels_drawn_before_their_values(read):
    page = lines("Annual fee:", "Governing law:", "Notice period:") + lines(
        "USD 500", "Delaware", "none", x=200
    )
    assert read(page) == ["Annual fee: USD 500", "Governing law: Delaware", "Notice period: none"]


@pytest.mark.parametrize(
    "stamp",
    [
        text_at(150, 560, "DRAFT", size=70, turn="0.7 0.7 -0.7 0.7"),
        text_at(150, 660, "DRAFT", size=70),
        text_at(30, 600, "Envelope ID: 1234", turn="0 1 -1 0"),
    ],
)
def test_a_stamp_does_not_cut_into_the_text(read, stamp):
    assert read(stamp + lines(*wrapped(80))) == CLAUSES


def test_terms_printed_sideways_are_read(read):
    sideways = text_at(560, 200, "All fees are non-refundable.", turn="0 1 -1 0")
    assert read(sideways + lines(*wrapped(80))) == [*CLAUSES, "All fees are non-refundable."]


def test_the_letters_of_a_ligature_are_not_taken_for_copies(read):
    page = lines("It shall be speci\xaeed and ful\xaelled in the of\xaece.")
    assert read(page) == ["It shall be specified and fulfilled in the office."]


def test_letters_that_are_spaced_out_stay_one_word(read):
    placed = (text_at(72 + 8.5 * n, 700, letter, font="M") for n, letter in enumerate("BUYER SHALL PAY."))
    spaced = (
        "BT /M 11 Tf 72 700 Td [" + "-170".join(f"({letter})" for letter in "BUYER SHALL PAY.") + "] TJ ET"
    )
    assert read(spaced) == ["BUYER SHALL PAY."]
    assert read("".join(placed)) == ["BUYER SHALL PAY."]
