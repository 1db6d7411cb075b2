import base64
import io

import pytest
from PIL import Image

from lexsmith.documents.read import read_document
from lexsmith.documents.web.read import read_html


@pytest.fixture
def read(tmp_path):
    def judged(content, suffix=".html"):
        path = tmp_path / f"contract{suffix}"
        path.write_text(content, encoding="utf-8")
        return [s for s in read_document(path).sentences if not s.is_heading and not s.is_lead_in]

    return judged


def test_only_what_a_browser_shows_is_read(read):
    html = (
        "<title>Filing</title><script>var a = 1;</script><p hidden>Old terms apply.</p>"
        "<p>Ven<b>dor</b> is\n<del>always</del> <ins>not</ins>&nbsp;liable &amp; may leave.<!-- no --></p>"
    )
    assert [s.text for s in read(html)] == ["Vendor is not liable & may leave."]


def test_list_numbers(read):
    html = (
        '<h2>Duties</h2><ol start="4"><li><p>Vendor shall not:</p><ol type="a"><li>assign; or</li>'
        "<li>subcontract.</li></ol></li><li>Buyer shall pay.</li></ol>"
    )
    assert [(s.clause, s.heading, s.with_lead_in) for s in read(html)] == [
        ("4(a)", "Duties", "Vendor shall not: assign; or"),
        ("4(b)", "Duties", "Vendor shall not: subcontract."),
        ("5", "Duties", "Buyer shall pay."),
    ]


def test_a_filings_layout_tables_and_page_breaks(read):
    html = (
        "<table><tr><td>&nbsp;</td><td>9.1</td><td>Vendor shall not</td></tr></table>"
        '<p align="center">3</p><hr style="page-break-after: always"><p>be liable. Buyer shall insure.</p>'
    )
    assert [(s.clause, s.page, s.text) for s in read(html)] == [
        ("9.1", 1, "Vendor shall not be liable."),
        ("9.1", 2, "Buyer shall insure."),
    ]


def test_unclosed_tags_nest_deeply(read):
    assert [s.text for s in read("<div>" * 3000 + "Buyer shall pay.")] == ["Buyer shall pay."]


def test_markdown(read):
    markdown = (
        "# Terms\n\n## 2. Limits\n\n**2.1 Cap.** Vendor is *not* liable to\nBuyer "
        "under [the order](order.md).\n\n"
        "Buyer shall not:\n\n- resell; or\n- copy.\n\n| Item | Rule |\n|---|---|\n| Fees | They may rise. |\n"
    )
    sentences = read(markdown, ".md")
    assert [(s.clause, s.heading, s.with_lead_in) for s in sentences[:3]] == [
        ("2.1", "Cap", "Vendor is not liable to Buyer under the order."),
        ("2.1", "Cap", "Buyer shall not: resell; or"),
        ("2.1", "Cap", "Buyer shall not: copy."),
    ]
    assert (sentences[-1].heading, sentences[-1].text) == ("Fees", "They may rise.")


def text_of(tmp_path, html):
    (tmp_path / "page.html").write_text(html, encoding="utf-8")
    return read_document(tmp_path / "page.html").text


@pytest.mark.parametrize(
    ("css", "is_left_out"),
    [
        (".x { text-decoration: line-through }", True),
        ("#n { TEXT-DECORATION-LINE: underline LINE-THROUGH }", True),
        ("div.terms p > span { display: none }", True),
        ("<!-- h1, [lang=en] /* old */ { visibility: hidden } -->", True),
        (".x { font-size: 0 }", True),
        (".x { opacity: 0 }", True),
        (".x { mso-hide: all }", True),
        (".x { position: absolute; left: -9999px }", True),
        ("@media screen and (min-width: 600px) { .x { display: none } }", True),
        (".x { display: none !important } #n { display: inline }", True),
        (".y { display: inline } .x { display: none }", True),
        ("p:unknown { color: red } .x { display: none }", True),
        (".x { display: none } .y { display: inline }", False),
        ("#n { display: inline } .x.y { display: none }", False),
        (".x { text-decoration: line-through } .x.y { text-decoration-line: none }", False),
        ("@media print { .x { display: none } }", False),
        ("@media (max-width: 600px) { .x { display: none } }", False),
        (".other .x, .x:hover, .x::after { display: none }", False),
        ("body { display: none }", False),
        (".x { font-size: 0.5em; opacity: 0.9 }", False),
    ],
)
def test_style_sheets_decide_what_is_read(tmp_path, css, is_left_out):
    html = (
        f'<style>{css}</style><div class="terms"><p>Vendor may <span id="n" class="x y" lang="en">not </span>'
        "leave.</p></div>"
    )
    assert text_of(tmp_path, html) == ("Vendor may leave." if is_left_out else "Vendor may not leave.")


@pytest.mark.parametrize(
    ("html", "shown"),
    [
        ('<style>b{display:none}</style>It is <b style="display:inline">not</b> due.', "It is not due."),
        ('<p style="visibility:hidden">Old. <b style="visibility:visible">It is due.</b>', "It is due."),
        ('It is <s><b style="text-decoration:none">not</b></s> due.', "It is due."),
        ('It is <div style="display:inline">Due</div> Now.', "It is Due Now."),
        ("It <select><option>is<option selected>is not</select> due.", "It is not due."),
        ("It <select><option>is<option>is not</select> due.", "It is due."),
        ('Pay <input value="$5"><input type="hidden" value="x"> now.', "Pay $5 now."),
        ('<input type="checkbox">Monthly <input type="radio" checked>Yearly', "☐ Monthly ☒ Yearly"),
        ('<b aria-controls="a"></b><div id="a" hidden>It is due.</div><div hidden>No.</div>', "It is due."),
        ('<style>.collapse{display:none}</style><div class="collapse">It is due.</div>', "It is due."),
        ("<textarea>Pay now.</textarea>", "Pay now."),
        ('Uptime is <font face="Symbol">&#179;</font> 99%.', "Uptime is ≥ 99%."),
        ("<style>i{font-family:'Symbol'}</style>It is <i>&#163; </i>5.", "It is ≤ 5."),
        ("Pay 1<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>% now.", "Pay 1 1/2% now."),
        ("Pay 10<sup>6</sup> now.", "Pay 10⁶ now."),
        ('<style>b::before{content:"not "}</style>It is <b>due</b>.', "It is not due."),
    ],
)
def test_signs_controls_and_inheritance(tmp_path, html, shown):
    assert text_of(tmp_path, html) == shown


@pytest.mark.parametrize(
    ("css", "numbers"),
    [
        ("ol ol { list-style: lower-alpha inside }", ["1.", "a.", "b.", "2."]),
        ("ol { list-style-type: trad-chinese-formal }", ["壹、", "壹、", "貳、", "貳、"]),
        (
            "ol { counter-reset: n } li { display: block }"
            'li:before { counter-increment: n; content: counters(n, ".") " " }',
            ["1", "1.1", "1.2", "2"],
        ),
        (
            'ol ol > ::marker { content: "(" counter(list-item, lower-roman) ")" }',
            ["1.", "(i)", "(ii)", "2."],
        ),
    ],
)
def test_numbers_from_a_style_sheet(tmp_path, css, numbers):
    html = f"<style>{css}</style><ol><li>It is due.<ol><li>It is due.<li>It is due.</ol><li>It is due.</ol>"
    assert [line.split()[0] for line in text_of(tmp_path, html).split("\n\n")] == numbers


def test_a_struck_item_keeps_its_place_in_the_count(read):
    assert [s.clause for s in read('<ol><li style="text-decoration:line-through">Old.<li>It is due.')] == [
        "2"
    ]


def test_style_sheets_are_read_only_from_the_pages_folder(tmp_path):
    (tmp_path / "saved" / "my files").mkdir(parents=True)
    (tmp_path / "saved" / "my files" / "a.css").write_text('@import "b.css"; @import "a.css";')
    (tmp_path / "saved" / "my files" / "b.css").write_text("b { display: none }")
    (tmp_path / "outside.css").write_text("i { display: none }")
    links = '<link rel="stylesheet" href="my%20files/a.css?v=2"><link rel="stylesheet" href="../outside.css">'
    html = f"{links}It is <b>not</b> <i>now</i> due."
    assert read_html(html, folder=tmp_path / "saved").text == "It is now due."


def test_a_picture_of_a_page_is_named_as_unread(tmp_path):
    scan = io.BytesIO()
    Image.new("1", (850, 1100)).save(scan, "PNG")
    (tmp_path / "scan.png").write_bytes(scan.getvalue())
    inline = f"data:image/png;base64,{base64.b64encode(scan.getvalue()).decode()}"
    for markup, is_unread in [
        ('<img src="scan.png">', True),
        (f'<img src="{inline}" style="width:100%">', True),
        ('<embed src="terms.pdf">', True),
        ('<img src="scan.png" width="80">', False),
    ]:
        unread = read_html(f"<p>It is due.</p>{markup}", folder=tmp_path).unread
        assert ['after "It is due."' in each for each in unread] == [True] * is_unread


@pytest.mark.parametrize(
    "rules",
    [
        "b { color: white }",
        "p { background: #036 } b { color: rgb(0, 51, 102) }",
        ":root { --paper: #FFF; --ink: var(--paper) } b { color: var(--ink) }",
        "p { --shown: none } b { display: var(--shown) }",
        "b { text-decoration: var(--unset, line-through) }",
        "p { b { display: none } }",
        "div, p { & > b { @media screen { text-decoration: line-through } } }",
    ],
)
def test_colours_variables_and_nested_rules_hide_words(rules):
    reading = read_html(f'<style>{rules}</style><img src="logo.png"><p>Vendor may <b>not</b> leave.</p>')
    assert (reading.text, len(reading.notices)) == ("Vendor may leave.", 1)


@pytest.mark.parametrize(
    "before",
    [
        '<div style="background: navy">',
        '<div style="background: url(sky.png) no-repeat">',
        '<div style="background-color: white; background-image: linear-gradient(navy, blue)">',
        '<div style="background: var(--unset)">',
        '<table><tr><td bgcolor="#000080">',
        '<link rel="stylesheet" href="absent.css">',
        '<img src="banner.png">',
        "<style>p::before { background: navy }</style>",
    ],
)
def test_white_words_that_may_stand_on_something_dark_are_read(before):
    white = '<p><font color="white">Buyer shall pay.</font></p>'
    assert (read_html(before + white).text, read_html(white).text) == ("Buyer shall pay.", "")
