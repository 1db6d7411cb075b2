import pytest

from lexsmith.documents.read import read_document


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
