import textwrap

import pytest
from document_files import lines, text_at, write_pdf
from hypothesis import given, settings
from hypothesis import strategies as st

from lexsmith.documents.read import document_from_text, read_document

TERMS = [
    "Customer may terminate at any time.",
    "Vendor is liable for delay.",
    "All fees are non-refundable.",
    "Customer reserves the right to cancel this order at any time without notice.",
    "Vendor owns all work product.",
    "No refunds after 30 days.",
    "Prices exclude VAT.",
    "Buyer pays for omitted items.",
    "Licensee indemnifies Licensor.",
    "Liability cap: USD 100",
    "Vendor shall deliver on Page 1 of 3",
    "Vendor shall comply with Phase 2",
]
TITLES = ["Special Condition {}", "Order Form {}", "Phase {}", "Amendment No. {}", "Acme Terms", "{}. Fees"]
PAGES = st.tuples(
    st.sampled_from(TITLES),
    st.sampled_from(["", "{}", "Page {} of 9", "- {} -", "Confidential"]),
    st.lists(st.sampled_from(TERMS), max_size=3, unique=True),
    st.lists(st.lists(st.sampled_from(TERMS), max_size=2), min_size=2, max_size=7),
)


def laid_out(title, footer, repeated, own):
    return [([title.format(n), *terms, *repeated], footer.format(n)) for n, terms in enumerate(own, 1)]


def assert_every_term_is_judged(document, pages):
    judged = " ".join(sentence.plain for sentence in document.sentences if not sentence.is_heading)
    assert [term for body, _ in pages for term in body[1:] if term not in judged] == []


@settings(derandomize=True, deadline=None, max_examples=150)
@given(PAGES, st.sampled_from(["\n", "\n\n"]), st.sampled_from(["\f", "\n\n", "\n" * 6]))
def test_no_right_or_duty_disappears_from_a_text(layout, line_end, page_end):
    pages = laid_out(*layout)
    text = page_end.join(line_end.join([*body, footer]) for body, footer in pages)
    assert_every_term_is_judged(document_from_text(text), pages)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(PAGES, st.sampled_from([765, 720, 140]))
def test_no_right_or_duty_disappears_from_a_pdf(tmp_path_factory, layout, top):
    pages = laid_out(*layout)
    drawn = [
        lines(*(line for term in body for line in (*textwrap.wrap(term, 60), "")), top=top)
        + text_at(300, 8, footer)
        for body, footer in pages
    ]
    path = write_pdf(tmp_path_factory.getbasetemp() / "repeats.pdf", lines("It is agreed."), *drawn)
    assert_every_term_is_judged(read_document(path), pages)


@pytest.mark.parametrize("leader", [" ", " ........ "])
def test_a_table_of_contents_opens_no_clause(leader):
    entries = ["1. Fees", "2. Tenant May Not Assign", "3. Term and renewal", "4. Notices", "5. Law"]
    contents = "".join(f"{entry}{leader}{page}\n\n" for page, entry in enumerate(entries, 2))
    sentences = document_from_text(f"{contents}1. Fees\n\nBuyer shall pay.").sentences
    assert [(s.clause, s.text) for s in sentences if not s.is_heading] == [("1", "Buyer shall pay.")]


def test_a_figure_on_a_line_of_its_own_is_no_page_number():
    assert "within 30 days" in document_from_text("Buyer shall pay within\n\n30\n\ndays.").sentences[0].plain


def test_line_numbers_in_a_text():
    text = (
        "1  Vendor shall provide the Services for a term of three years, at the\n"
        "2  sites that are listed in the schedule. Customer may terminate this\n"
        "3  Agreement at any time, for any reason and without notice, and shall\n"
        "4  owe nothing further.\n"
    )
    assert [s.plain[-37:] for s in document_from_text(text).sentences] == [
        "ites that are listed in the schedule.",
        "otice, and shall owe nothing further.",
    ]
