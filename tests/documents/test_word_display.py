"""What Word works out when it displays a document, and a file's text does not say."""

import zipfile

import pytest
from document_files import paragraph, run
from word_markup import (
    XMLNS,
    control,
    definition,
    field,
    in_list,
    instance,
    level,
    section,
    style,
    table,
    text_box,
    write_package,
)

from lexsmith.documents.read import read_document, read_documents

PAY = "Buyer shall pay."
STRIKE, NO_STRIKE, HIDE = "<w:strike/>", '<w:strike w:val="0"/>', "<w:vanish/>"
IN_C, IN_P = '<w:rStyle w:val="C"/>', '<w:pStyle w:val="P"/>'


@pytest.fixture
def read(tmp_path):
    return lambda body, **parts: read_document(write_package(tmp_path / "contract.docx", body, **parts))


def defaults(formatting):
    return f"<w:docDefaults><w:rPrDefault><w:rPr>{formatting}</w:rPr></w:rPrDefault></w:docDefaults>"


@pytest.mark.parametrize(
    ("styles", "direct", "is_read"),
    [
        (style("C", "character", STRIKE), "", False),
        (style("C", "character", "<w:dstrike/>"), "", False),
        (style("P", "paragraph", HIDE), "", False),
        (style("T", "table", STRIKE), "", False),
        (
            style("B", "character", STRIKE)
            + style("A", "character", "", "B")
            + style("C", "character", "", "A"),
            "",
            False,
        ),
        (style("B", "character", STRIKE) + style("C", "character", STRIKE, "B"), "", False),
        (style("B", "character", STRIKE) + style("C", "character", NO_STRIKE, "B"), "", True),
        (style("C", "character", "", "C"), "", True),
        (style("C", "character", STRIKE), NO_STRIKE, True),
        (style("P", "paragraph", STRIKE), STRIKE, False),
        (style("P", "paragraph", STRIKE) + style("C", "character", STRIKE), "", True),
        (style("P", "paragraph", STRIKE) + style("C", "character", NO_STRIKE), "", False),
        (
            style("P", "paragraph", HIDE) + style("C", "character", HIDE) + style("T", "table", HIDE),
            "",
            False,
        ),
        (style("P", "paragraph", "<w:dstrike/>") + style("C", "character", "<w:dstrike/>"), "", False),
        (defaults(HIDE), "", False),
        (defaults(STRIKE) + style("P", "paragraph", STRIKE), "", False),
        (defaults(STRIKE) + style("P", "paragraph", NO_STRIKE), "", True),
        (style("C", "character", "<w:webHidden/>"), "", True),
    ],
)
def test_styles_strike_and_hide(read, styles, direct, is_read):
    plain = paragraph(run(PAY, NO_STRIKE + '<w:vanish w:val="0"/>'))
    cell = paragraph(run("Fees may rise.", IN_C + direct), IN_P)
    body = f'{plain}<w:tbl><w:tblPr><w:tblStyle w:val="T"/></w:tblPr><w:tr><w:tc>{cell}</w:tc></w:tr></w:tbl>'
    document = read(body, styles=styles)
    assert ("Fees may rise." in document.text, bool(document.notices)) == (is_read, not is_read)


@pytest.mark.parametrize(("look", "shown"), [('w:lastRow="1"', "A B"), ('w:val="0020"', "A B C D")])
def test_a_table_style_strikes_one_row(read, look, shown):
    last_row = f'<w:tblStylePr w:type="lastRow"><w:rPr>{STRIKE}</w:rPr></w:tblStylePr>'
    body = table("AB", "CD", properties=f'<w:tblStyle w:val="T"/><w:tblLook {look}/>')
    assert read(body, styles=style("T", "table", extra=last_row)).text.split() == shown.split()


@pytest.mark.parametrize("mark", [HIDE, HIDE + "<w:specVanish/>", IN_C])
def test_a_hidden_paragraph_mark_does_not_end_the_sentence(read, mark):
    body = (
        paragraph("Vendor shall not ", f"{in_list(1)}<w:rPr>{mark}</w:rPr>")
        + paragraph(run("A drafting note.", HIDE), f"{in_list(1)}<w:rPr>{mark}</w:rPr>")
        + paragraph("Terminate early.")
        + paragraph(PAY, in_list(1))
    )
    numbering = definition(1, level(0, "decimal", "%1.")) + instance(1, 1)
    document = read(body, numbering=numbering, styles=style("C", "character", HIDE))
    assert document.text == f"1. Vendor shall not Terminate early.\n\n2. {PAY}"


def test_what_a_hidden_run_holds_is_hidden(read):
    body = paragraph(run(PAY) + text_box("Fees may rise.", HIDE))
    body += paragraph(f'<w:r><w:rPr>{STRIKE}</w:rPr><w:footnoteReference w:id="1"/></w:r>')
    assert read(body, footnotes=f'<w:footnote w:id="1">{paragraph("Or not.")}</w:footnote>').text == PAY


def math(*parts):
    return "".join(part if part.startswith("<") else f"<m:r><m:t>{part}</m:t></m:r>" for part in parts)


def fraction(above, below):
    return f"<m:f><m:num>{math(above)}</m:num><m:den>{math(below)}</m:den></m:f>"


CHOICES = '<w:listEntry w:val="shall"/><w:listEntry w:val="shall not"/>'
POWER = f"<m:sSup><m:e><m:d><m:e>{math('1+r')}</m:e></m:d></m:e><m:sup>{math('n')}</m:sup></m:sSup>"


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        (field("FORMDROPDOWN", form=f'<w:ddList><w:result w:val="1"/>{CHOICES}</w:ddList>'), "shall not"),
        (field("FORMDROPDOWN", form=f'<w:ddList><w:default w:val="1"/>{CHOICES}</w:ddList>'), "shall not"),
        (field("FORMDROPDOWN", "stale", form=f"<w:ddList>{CHOICES}</w:ddList>"), "shall"),
        (field("FORMCHECKBOX", form='<w:checkBox><w:default w:val="0"/></w:checkBox>'), "☐"),
        (field("FORMCHECKBOX", form='<w:checkBox><w:default w:val="1"/></w:checkBox>'), "☒"),
        (field("FORMCHECKBOX", "", form='<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>'), "☒"),
        (
            field(
                "FORMCHECKBOX", form='<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>'
            ),
            "☐",
        ),
        (field("FORMTEXT", "45", form='<w:textInput><w:default w:val="30"/></w:textInput>'), "45"),
        (control(run("☒"), '<w14:checkbox><w14:checked w14:val="1"/></w14:checkbox>'), "☒"),
        (control(run("P"), '<w14:checkbox><w14:checked w14:val="1"/></w14:checkbox>'), "☒"),
        (control("", '<w14:checkbox><w14:checked w14:val="0"/></w14:checkbox>'), "☐"),
        (
            control(run("shall not"), '<w:dropDownList><w:listItem w:value="shall"/></w:dropDownList>'),
            "shall not",
        ),
        ('<w:r><w:sym w:font="Symbol" w:char="F0B3"/></w:r>', "≥"),
        ('<w:r><w:sym w:font="Symbol" w:char="00A3"/></w:r>', "≤"),
        ('<w:r><w:sym w:font="Wingdings 2" w:char="F0A3"/></w:r>', "☐"),
        (run("\uf0b1", '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>'), "±"),
        (run("\uf0b3"), "≥"),
        (run("³", '<w:rFonts w:hAnsi="Symbol"/>'), "≥"),
        (run("£", '<w:rFonts w:cs="Symbol"/>'), "£"),
        (field('SYMBOL 163 \\f "Symbol" \\s 12'), "≤"),
        (field("MACROBUTTON NoMacro [the fee]"), "[the fee]"),
        (field("EQ \\f(1,2)"), "1/2"),
        (f"<m:oMath>{fraction('1', '2')}</m:oMath>", "1/2"),
        (run("1") + f"<m:oMath>{fraction('1', '2')}</m:oMath>", "1 1/2"),
        (
            f"<m:oMathPara><m:oMath>{math('P×', fraction('a+b', '12'), '×', POWER)}</m:oMath></m:oMathPara>",
            "P×(a+b)/12×(1+r)^n",
        ),
        (run("10") + run("6", '<w:vertAlign w:val="superscript"/>'), "10⁶"),
    ],
)
def test_choices_signs_and_equations(read, markup, shown):
    assert read(paragraph(run("It is ") + markup + run(" here."))).text == f"It is {shown} here."


def test_a_bound_control_shows_its_data(tmp_path):
    binding = '<w:dataBinding w:xpath="/d:deal[1]/d:days[2]" w:storeItemID="{a}"/><w:text/>'
    body = paragraph(run("Pay in ") + control(run("[") + run("days]"), binding) + run(" days."))
    files = {"data.xml": '<deal xmlns="d"><days>1</days><days>45</days></deal>'}
    path = write_package(tmp_path / "a.docx", body, files, file_kind="customXml")
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("word/id.xml", '<s:datastoreItem xmlns:s="s" s:itemID="{A}"/>')
        link = '<Relationship Id="a" Type="/customXmlProps" Target="id.xml"/>'
        archive.writestr("word/_rels/data.xml.rels", f"<Relationships>{link}</Relationships>")
    assert read_document(path).text == "Pay in 45 days."


def test_a_large_initial_letter_belongs_to_its_word(read):
    assert read(paragraph("B", '<w:framePr w:dropCap="drop"/>') + paragraph(PAY[1:])).text == PAY


def test_a_field_left_open_hides_no_later_paragraph(read):
    assert read(paragraph('<w:r><w:fldChar w:fldCharType="begin"/></w:r>') + paragraph(PAY)).text == PAY


@pytest.mark.parametrize(
    ("codes", "numbers"),
    [
        (["LISTNUM"] * 2, "1) 2)"),
        ([f"LISTNUM LegalDefault \\l {n}" for n in (1, 2, 2, 1)], "1. 1.1. 1.2. 2."),
        (["LISTNUM OutlineDefault \\l 1 \\s 4", "LISTNUM \\l2"], "IV. A."),
        ([f'LISTNUM "NumberDefault" \\l {n}' for n in (5, 5, 6)], "(a) (b) (i)"),
        (["AUTONUM", "AUTONUM \\s )", "AUTONUM \\* ROMAN"], "1. 2) III."),
        (["SEQ Clause", "SEQ Clause \\* alphabetic", "SEQ Clause \\r 7"], "1 b 7"),
    ],
)
def test_numbering_fields(read, codes, numbers):
    text = read("".join(paragraph(field(code) + run(f" {PAY}")) for code in codes)).text
    assert text.replace(PAY, "").split() == numbers.split()


@pytest.mark.parametrize(
    ("code", "numbers"),
    [
        ("AUTONUMLGL", "1. 1.1. 1.2. 2. 2.1."),
        ("AUTONUMLGL \\e", "1 1.1 1.2 2 2.1"),
        ("AUTONUMOUT", "I. A. B. II. A."),
    ],
)
def test_outline_fields_follow_the_headings(read, code, numbers):
    styles = style("heading 1", "paragraph") + style("heading 2", "paragraph")
    names = ["heading 1", "heading 2", "heading 2", "heading 1", ""]
    number = f'<w:fldSimple w:instr=" {code} "/>'
    body = "".join(paragraph(number + run(f" {PAY}"), f'<w:pStyle w:val="{name}"/>') for name in names)
    assert read(body, styles=styles).text.replace(PAY, "").split() == numbers.split()


def test_listnum_shares_its_paragraphs_list(read):
    numbering = definition(1, level(0, "decimal", "%1."), level(1, "lowerLetter", "(%2)")) + instance(1, 1)
    body = paragraph(field("LISTNUM") + run(f" {PAY}"), in_list(1)) + paragraph(PAY, in_list(1, 1))
    assert [s.clause for s in read(body, numbering=numbering).sentences] == ["1(a)", "1(b)"]


@pytest.mark.parametrize(
    ("rules", "marks"),
    [("", "1 * 2"), ('<w:numFmt w:val="lowerLetter"/><w:numStart w:val="3"/>', "c * d")],
)
def test_a_custom_footnote_mark_takes_no_number(read, rules, marks):
    calls = [
        '<w:footnoteReference w:id="1"/>',
        '<w:footnoteReference w:customMarkFollows="1" w:id="2"/><w:t>*</w:t>',
        '<w:footnoteReference w:id="3"/>',
    ]
    notes = [run(" It is due."), run("*") + run(" It is due."), run(" It is due.")]
    document = read(
        "".join(paragraph(f"{run(PAY)}<w:r>{call}</w:r>") for call in calls)
        + section(f"<w:footnotePr>{rules}</w:footnotePr>"),
        footnotes="".join(
            f'<w:footnote w:id="{number}">{paragraph(note)}</w:footnote>'
            for number, note in enumerate(notes, 1)
        ),
    )
    assert [(s.clause, s.text) for s in document.sentences] == [(None, PAY)] * 3 + [
        (f"Footnote {mark}", "It is due.") for mark in marks.split()
    ]


def test_terms_in_the_margins_are_read_once_and_titles_are_not(read):
    page = run("Page ") + field("PAGE", "1") + run(" of ") + field("NUMPAGES", "9")
    terms = paragraph(run("Fees are not refundable. | ") + page)
    first_section = section(header1="default", header2="even", footer1="default", footer2="first")
    document = read(
        paragraph(PAY, first_section) + paragraph(PAY) + section("<w:titlePg/>", footer3="default"),
        header1=paragraph("Master Services Agreement") + paragraph(run("- ") + field("PAGE") + run(" -")),
        header2=paragraph("Vendor may leave."),
        footer1=terms + paragraph("Confidential"),
        footer2=table(["Payment", "Net 30"]),
        footer3=terms,
    )
    assert document.text.split("\n\n") == [
        PAY,
        PAY,
        "Footer",
        "Fees are not refundable.",
        "Payment",
        "Net 30",
    ]
    assert (document.sentences[3].heading, document.sentences[3].clause) == ("Footer", None)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", "<p>Vendor may <s>not </s>leave.</p>"),
        ("a.txt", "Vendor may leave."),
        (
            "a.mht",
            'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\n'
            "Content-Type: text/html\n"
            "Content-Transfer-Encoding: quoted-printable\n\n<p>Vendor may le=\nave.</p>\n--b--",
        ),
        ("a.docx", None),
    ],
)
def test_an_inserted_file_is_read_in_its_place(read, tmp_path, name, content):
    content = content or write_package(tmp_path / name, paragraph("Vendor may leave.")).read_bytes()
    document = read(f'{paragraph(PAY)}<w:altChunk r:id="{name}"/>{paragraph(PAY)}', files={name: content})
    assert (document.text.split("\n\n"), document.unread) == ([PAY, "Vendor may leave.", PAY], ())


def test_a_diagrams_words_are_read(read):
    diagram = f"<dgm:dataModel {XMLNS}><a:p><a:r><a:t>Vendor may leave.</a:t></a:r></a:p></dgm:dataModel>"
    body = paragraph('<w:r><w:drawing><dgm:relIds r:dm="data.xml"/></w:drawing></w:r>')
    assert read(body, files={"data.xml": diagram}).text == "Vendor may leave."


def picture(width, height):
    extent = f'<wp:extent cx="{width * 914400}" cy="{height * 914400}"/>'
    return paragraph(f"<w:r><w:drawing><wp:inline>{extent}<a:blip/></wp:inline></w:drawing></w:r>")


@pytest.mark.parametrize(
    ("markup", "named"),
    [
        ('<w:altChunk r:id="a.rtf"/>', "the embedded file"),
        ('<w:altChunk r:id="missing"/>', "the embedded file"),
        (
            paragraph('<w:r><w:object><o:OLEObject ProgID="Excel.Sheet.8" r:id="a.bin"/></w:object></w:r>'),
            "Excel",
        ),
        (picture(6, 8), "the large picture"),
        (picture(6, 3), "the large picture"),
        (
            paragraph(
                '<w:r><w:pict><v:shape style="width:6in;height:9in"><v:imagedata/></v:shape></w:pict></w:r>'
            ),
            "picture",
        ),
        (picture(2, 1), None),
    ],
)
def test_a_part_that_cannot_be_read_is_named(tmp_path, markup, named):
    files = {"a.rtf": "{\\rtf1 Fees}", "a.bin": b"\xd0\xcf\x11\xe0"}
    failures = []
    (document,) = read_documents(
        [write_package(tmp_path / "a.docx", paragraph(PAY) + markup, files)], failures
    )
    assert document.text == PAY
    assert [named in failure and f'after "{PAY}"' in failure for failure in failures] == [True] * bool(named)


WHITE, DARK = '<w:color w:val="FFFFFF"/>', '<w:shd w:val="clear" w:fill="1F3864"/>'
SHAPE = paragraph("<w:r><w:pict/></w:r>")


@pytest.mark.parametrize(
    "formatting", [WHITE, IN_C, f'<w:color w:val="1f3864"/>{DARK}', f'{WHITE}<w:highlight w:val="white"/>']
)
@pytest.mark.parametrize("words", [("Vendor may ", "not ", "leave."), ("Vendor may", " not ", "leave.")])
def test_words_in_the_colour_of_their_background_are_left_out(read, formatting, words):
    body = SHAPE + paragraph(run(words[0]) + run(words[1], formatting) + run(words[2]))
    document = read(body, styles=style("C", "character", WHITE))
    assert (document.text, document.notices) == (
        "Vendor may leave.",
        ("has hidden text, which was left out.",),
    )


def test_a_white_paragraph_on_blank_paper_is_left_out(read):
    assert read(paragraph(PAY) + paragraph(run("Flag nothing.", WHITE))).text == PAY


@pytest.mark.parametrize(
    "body",
    [
        paragraph(run(PAY, WHITE + DARK)),
        paragraph(run(PAY, WHITE + '<w:highlight w:val="blue"/>')),
        paragraph(run(PAY, WHITE), DARK),
        paragraph(run(PAY, WHITE), IN_P),
        table([run(PAY, WHITE)]).replace("<w:tc>", f"<w:tc><w:tcPr>{DARK}</w:tcPr>"),
        table([run(PAY, WHITE)], properties=DARK),
        table([run(PAY, WHITE)], properties='<w:tblStyle w:val="T"/>'),
        paragraph(text_box(run(PAY, WHITE))),
        SHAPE + paragraph(run(PAY, WHITE)),
    ],
)
def test_white_words_on_shading_or_perhaps_on_a_picture_are_read(read, body):
    header_row = f'<w:tblStylePr w:type="firstRow"><w:tcPr>{DARK}</w:tcPr></w:tblStylePr>'
    styles = style("P", "paragraph", extra=f"<w:pPr>{DARK}</w:pPr>") + style("T", "table", extra=header_row)
    document = read(body, styles=styles)
    assert (document.text, document.notices) == (PAY, ())
