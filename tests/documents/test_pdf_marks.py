"""What is struck out, hidden or added on top of a PDF page."""

import pytest
from document_files import SCAN, lines, text_at, write_pdf

from lexsmith.documents.read import read_document

LETTER = 6.6
BEFORE, AFTER = (
    text_at(72, 700, "Buyer may", font="M"),
    text_at(72 + 14 * LETTER, 700, "terminate.", font="M"),
)
LEFT, RIGHT = 72 + 10 * LETTER, 72 + 13 * LETTER
NOT = text_at(LEFT, 700, "not", font="M")
WHOLE = text_at(72, 700, "Buyer may not terminate.", font="M")
AROUND_NOT = f"{LEFT - 1} 696 {RIGHT - LEFT + 2} 14 re f "
FORM = "/NeedAppearances true/DA(/Helv 0 Tf 0 g)"


@pytest.fixture
def read(tmp_path):
    return lambda *pages, **options: read_document(write_pdf(tmp_path / "a.pdf", *pages, **options))


@pytest.mark.parametrize(
    ("drawn", "annotation"),
    [
        (f"{LEFT} 703 {RIGHT - LEFT} 0.6 re f", None),
        (f"1 0 0 RG {LEFT} 703 m {RIGHT + LETTER} 703 l S", None),
        (f"{LEFT} 702 m {RIGHT} 702 l {LEFT} 704.5 m {RIGHT} 704.5 l S", None),
        (f"{LEFT} 703 m {RIGHT} 703 l 72 100 m 500 100 l S", None),
        (f"0.1 0 0 0.1 0 0 cm {10 * LEFT} 7030 {10 * (RIGHT - LEFT)} 6 re f", None),
        (
            "",
            f"/Subtype/StrikeOut/Rect[0 0 600 750]/QuadPoints[{LEFT} 710 {RIGHT} 710 {LEFT} 697 {RIGHT} 697]",
        ),
        ("", f"/Subtype/Line/Rect[{LEFT - 2} 700 {RIGHT + 2} 706]/L[{LEFT} 703 {RIGHT} 703]"),
    ],
)
def test_struck_words_are_left_out(read, drawn, annotation):
    document = read(WHOLE + drawn, annotations=[annotation] if annotation else [])
    assert (document.text, document.notices) == (
        "Buyer may terminate.",
        ("has struck-out text, which was left out.",),
    )


@pytest.mark.parametrize(
    "page",
    [
        WHOLE + f"1 0 0 rg {LEFT} 698.5 {RIGHT - LEFT} 0.6 re f",
        WHOLE + "40 703 m 570 703 l S",
        f"1 1 0 rg {AROUND_NOT} 0 g {WHOLE}",
        f"{WHOLE} /Marker gs 1 1 0 rg {AROUND_NOT}",
        f"60 690 300 25 re f 1 g {WHOLE}",
        f"{WHOLE} 0 0 5 5 re W n 1 g 0 0 612 792 re f",
        f"0.7 g {WHOLE}",
    ],
    ids=["underline", "rule", "shading", "marker", "white on black", "clipped patch", "grey"],
)
def test_other_marks_take_nothing_away(read, page):
    document = read(page)
    assert (document.text, document.notices) == ("Buyer may not terminate.", ())


def test_part_of_a_word_and_whole_lines_are_struck(read):
    page = lines(
        "Buyer shall pay within 3060 days, and",
        "shall bear all the costs of collection",
        "and of suit.",
        font="M",
    )
    strikes = [(23, 25, 723), (32, 37, 723), (0, 38, 709), (0, 11, 695)]
    page += "".join(f"{72 + LETTER * start} {y} m {72 + LETTER * end} {y} l S " for start, end, y in strikes)
    assert read(page).text == "Buyer shall pay within 60 days."


@pytest.mark.parametrize(
    "hidden",
    [
        f"q 1 g {NOT} Q",
        f"q 0 0 0 0 k {NOT} Q",
        f"q /Clear gs {NOT} Q",
        f"q 3 Tr {NOT} Q",
        f"{NOT} q 1 g {AROUND_NOT} Q",
        f"{AROUND_NOT} {NOT}",
        text_at(LEFT, 700, "not", size=0.5),
        text_at(-500, 700, "not"),
    ],
    ids=["white", "no ink", "clear", "unpainted", "whited out", "black on black", "tiny", "off the page"],
)
def test_words_that_cannot_be_seen_are_left_out(read, hidden):
    document = read(f"{BEFORE} {hidden} {AFTER}")
    assert document.text == "Buyer may terminate."
    assert "cannot be seen" in document.notices[0]


@pytest.mark.parametrize("page", ["/Rotate 90", "/CropBox[50 300 500 760]/Rotate 180"])
def test_a_correction_typed_over_white_out(read, page):
    corrected = f"{WHOLE} 1 g {AROUND_NOT} 0 g {text_at(LEFT, 700, 'now', font='M')}"
    assert read(corrected, page=page).text == "Buyer may now terminate."


def test_the_text_layer_of_a_scan_is_read(read):
    document = read(f"{SCAN} 3 Tr {WHOLE}")
    assert (document.text, document.ocr_pages, document.unread) == ("Buyer may not terminate.", (1,), ())


def test_balloons_of_a_printed_comparison_are_left_out(read):
    balloons = lines("Deleted: not", "Commented [AB1]: We cannot", "accept this.", x=450, top=700)
    assert read(BEFORE + AFTER + balloons).text == "Buyer may terminate."


@pytest.mark.parametrize(
    ("annotation", "form", "value"),
    [
        ("/Subtype/Widget/FT/Tx/T(a)/V(120)", FORM, "120"),
        ("/Subtype/Widget/FT/Tx/T(a)/V(120)", "", "120"),
        ("/Subtype/Widget/FT/Tx/T(a)/V<FEFF226500330030>", FORM, "≥30"),
        ("/Subtype/Widget/FT/Ch/Ff 131072/T(a)/V(b)/Opt[[(a)(ten)][(b)(sixty)]]", FORM, "sixty"),
        ("/Subtype/FreeText/Contents(120)", "", "120"),
        ("/Subtype/FreeText/RC(<body><p>120</p></body>)", "", "120"),
        ("/Subtype/Widget/FT/Tx/T(a)/V(120)/F 2", FORM, "______"),
        ("/Subtype/Widget/FT/Tx/T(a)", FORM, "______"),
        ("/Subtype/Text/Contents(Ask for more.)", "", "______"),
    ],
)
def test_a_filled_blank_is_read_in_its_sentence(read, annotation, form, value):
    page = lines("Buyer shall pay within ______ days of", "the invoice.", font="M")
    document = read(page, annotations=[f"{annotation}/Rect[224 717 263 731]"], form=form)
    assert document.text == f"Buyer shall pay within {value} days of the invoice."


def test_checkboxes_and_a_field_of_several_lines(read):
    box = "/Subtype/Widget/FT/Btn/AP<</N<</Yes 4 0 R>>>>"
    annotations = [
        f"{box}/T(a)/V/Yes/AS/Yes/Rect[72 718 82 728]",
        f"{box}/T(b)/V/Off/AS/Off/Rect[72 704 82 714]",
        r"/Subtype/Widget/FT/Tx/Ff 4096/T(c)/V(Buyer may cancel at\rany time.)/Rect[72 600 500 680]",
    ]
    page = lines("It renews.", "It expires.", x=90)
    assert read(page, annotations=annotations, form=FORM).text.split("\n\n") == [
        "☒ It renews.",
        "☐ It expires.",
        "Buyer may cancel at any time.",
    ]


def test_words_replaced_and_inserted_by_annotation(read):
    annotations = [
        f"/Subtype/StrikeOut/Rect[{LEFT} 697 {RIGHT} 710]",
        f"/Subtype/Caret/Contents(always)/Rect[{RIGHT - 3} 697 {RIGHT + 3} 703]",
    ]
    assert read(WHOLE, annotations=annotations).text == "Buyer may always terminate."


@pytest.mark.parametrize("font", ["S", "F"])
def test_signs_in_the_symbol_font(read, font):
    """Word maps them to the private use area."""
    private = "/BaseFont/SymbolMT/Encoding<</Differences[163/uniF0A3 179/uniF0B3]>>"
    page = text_at(72, 700, "Uptime is", font="M") + text_at(138, 700, "\xb399", font=font)
    page += text_at(72, 686, "and loss is", font="M") + text_at(152, 686, "\xa31.", font=font)
    assert read(page, font=private).text == "Uptime is ≥99 and loss is ≤1."


def test_words_pasted_as_a_stamp(read):
    content = "BT /F 11 Tf 2 3 Td (120) Tj ET"
    fonts = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    # The stamp's appearance is a stream, which is smuggled in as a second annotation.
    appearance = f"/Subtype/Form/BBox[0 0 39 14]{fonts}/Length {len(content)}>>stream\n{content}\nendstream %"
    annotations = ["/Subtype/Stamp/Rect[224 717 263 731]/AP<</N 6 0 R>>", appearance]
    page = lines("Buyer shall pay within ______ days.", font="M")
    assert read(page, annotations=annotations).text == "Buyer shall pay within 120 days."


def test_a_note_typed_in_the_margin_does_not_cut_into_the_line(read):
    line = "Buyer shall pay the fees, the costs and the taxes that are due, and"
    note = "/Subtype/FreeText/Contents(Vendor may raise the fees.)/Rect[480 703 600 717]"
    assert [s.text for s in read(lines(line, line, line, "no more."), annotations=[note]).sentences] == [
        f"{line} {line} {line} no more.",
        "Vendor may raise the fees.",
    ]
