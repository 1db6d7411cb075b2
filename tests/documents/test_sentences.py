import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexsmith.documents.read import document_from_text


def plain(text):
    return [sentence.plain for sentence in document_from_text(text).sentences]


@pytest.mark.parametrize(
    "sentences",
    [
        ["The court followed 123 F. Supp. 2d 456 on this point.", "It was right to do so."],
        ["Fees are due under Sec. 4.2 of the order.", "Late fees accrue monthly."],
        ["We read Acme Corp. v. Doe narrowly.", "So did the court below."],
        ["The seller is Acme, Inc. (the “Seller”), of St. Louis.", "It sells anvils."],
        ["Notices go to Acme, Inc.", "The buyer may change its address."],
        ["Payment is due at 5 p.m. Eastern Time on Jan. 5, 2024.", "Interest is 1.5% a month."],
        ["“It rained.", "The roof leaked.", "Nobody came.”"],
        ["He said “stop.”", "She did not."],
        ["The rule is settled.[4]", "We apply it."],
        ["The rule is settled.4", "We apply it."],
        ["The duty is “to act . . . with care.”", "It was breached."],
        ["Fees are listed in Exhibit A.", "Customer shall pay them."],
        ["This ends on the last day of the Term.", "Customer shall then return the goods."],
        ["Dr. Lee and Mr. J. Ortiz signed under 15 U.S.C. § 1125.", "Did they read it?", "They did."],
        ["Vendor may end this at will.", "Customer may not."],
    ],
)
def test_english_sentences(sentences):
    assert plain(" ".join(sentences)) == sentences


def test_chinese_closing_quote_stays_with_its_sentence():
    assert plain("“这是对的。”他说。真的吗？真的！") == ["“这是对的。”", "他说。", "真的吗？", "真的！"]


def test_wrapped_lines_are_one_sentence_with_the_files_offsets():
    text = (
        "Supplier shall deliver the goods to the warehouse named by\r\n"
        "Customer within ten days, and may not suspend or termi-\r\n"
        "nate the non-\r\nexclusive licence.\r\n"
    )
    (sentence,) = document_from_text(text).sentences
    assert sentence.text == text.strip()
    assert sentence.plain.endswith(
        "by Customer within ten days, and may not suspend or terminate the non-exclusive licence."
    )


def test_a_footer_inside_a_sentence_is_not_read():
    document = document_from_text("Supplier shall not\n\nPage 3 of 12\n\fbe liable. It may leave.")
    assert [(s.plain, s.page) for s in document.sentences] == [
        ("Supplier shall not be liable.", 1),
        ("It may leave.", 2),
    ]


def test_a_clause_repeated_on_every_page_is_not_a_footer():
    page = "Acme Confidential\nVendor may terminate at any time.\n"
    assert plain("\f".join([page] * 5)) == ["Vendor may terminate at any time."] * 5


PIECES = [
    "Vendor", "shall", "not", "pay", "U.S.", "1.", "1.1", "(a)", "(b)", "(i)", "A.", "Article II",
    "Term", "•", "Page 2", "3", ".", ":", ";", "-", "“", "”", "。", "甲方", "[1]",
    " ", " ", " ", "\n", "\n\n", "\f", "\xa0", "\xad",
]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join) | st.text())
def test_sentences_are_ordered_spans_inside_paragraphs(text):
    document = document_from_text(text)
    assert document.text == text
    position = 0
    for sentence in document.sentences:
        assert position <= sentence.start < sentence.end
        assert text[sentence.start : sentence.end] == sentence.text == sentence.text.strip()
        assert any(p.start <= sentence.start and sentence.end <= p.end for p in document.paragraphs)
        position = sentence.end


@given(st.lists(st.sampled_from([*PIECES, " indemnify "]), max_size=60).map("".join))
def test_no_word_is_lost(text):
    text = text.replace("\f", "").replace("Page 2", "").replace("3", "").replace("\n\n", "\n")
    found = "".join(sentence.text for sentence in document_from_text(text).sentences)
    assert found.count("shall") == text.count("shall")
