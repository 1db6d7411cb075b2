import pytest

from lexsmith.documents.read import document_from_text


def judged(text):
    return [s for s in document_from_text(text).sentences if not s.is_heading and not s.is_lead_in]


@pytest.mark.parametrize("gap", [" ", "\n", "\n\n"])
def test_each_item_is_read_with_its_lead_in(gap):
    text = gap.join(["4.1 Supplier shall not:", "(a) assign this Agreement; or", "(b) subcontract."])
    assert [(s.clause, s.with_lead_in) for s in judged(text + "\n\nCustomer may do both.")] == [
        ("4.1(a)", "Supplier shall not: assign this Agreement; or"),
        ("4.1(b)", "Supplier shall not: subcontract."),
        ("4.1", "Customer may do both."),
    ]


def test_nested_items_carry_both_lead_ins():
    text = (
        "1. Vendor may:\n(a) suspend if:\n(i) fees are late; or\n(ii) it wishes; and\n"
        "(b) audit.\n2. Fees are due."
    )
    assert [(s.clause, s.with_lead_in) for s in judged(text)] == [
        ("1(a)(i)", "Vendor may: suspend if: fees are late; or"),
        ("1(a)(ii)", "Vendor may: suspend if: it wishes; and"),
        ("1(b)", "Vendor may: audit."),
        ("2", "Fees are due."),
    ]


def test_the_letter_i_continues_a_lettered_list():
    text = "3. Tenant shall not:\n" + "\n".join(f"({letter}) keep pets;" for letter in "abcdefghij")
    assert [(s.clause, s.lead_in) for s in judged(text)[-3:]] == [
        (f"3({letter})", "Tenant shall not:") for letter in "hij"
    ]


def test_the_preamble_is_no_lead_in():
    sentences = judged("The parties agree as follows:\n\n1. Vendor shall deliver.\n\n2. Buyer shall pay.")
    assert [(s.clause, s.lead_in) for s in sentences] == [(None, None), ("1", None), ("2", None)]


def test_clauses_and_headings():
    text = (
        "ARTICLE III\n\nTERM AND TERMINATION\n\nThis Article survives.\n\n"
        "Section 3.1 Term. This Agreement lasts a year.\n\n"
        "3.2 Termination\n\n(a) Vendor may terminate.\n\nSection 5 shall survive.\n\n"
        "EXHIBIT A\n\nFees are $5."
    )
    assert [(s.clause, s.heading, s.plain) for s in judged(text)] == [
        ("ARTICLE III", "TERM AND TERMINATION", "This Article survives."),
        ("Section 3.1", "Term", "This Agreement lasts a year."),
        ("3.2(a)", "Termination", "Vendor may terminate."),
        ("3.2(a)", "Termination", "Section 5 shall survive."),
        ("EXHIBIT A", None, "Fees are $5."),
    ]


def test_clauses_are_found_where_line_breaks_were_lost():
    text = "1. Fees. Buyer shall pay. 2. Term. This lasts a year. 2.1 Vendor may renew it."
    assert [(s.clause, s.heading) for s in judged(text)] == [("1", "Fees"), ("2", "Term"), ("2.1", "Term")]


@pytest.mark.parametrize(
    "text",
    [
        "ALL FEES ARE NON-REFUNDABLE.",
        "7. Vendor owns everything.",
        "Governing Law: Delaware",
        "2.5 million units ship.",
    ],
)
def test_a_short_statement_is_not_a_heading(text):
    assert [s.plain for s in judged(text)] == [text.removeprefix("7. ")]


def test_a_table_of_contents_opens_no_clause():
    text = (
        "1. Fees 2\n2. Term 3\n3. Notices 4\n\nThis Agreement is made today.\n\n1. Fees\n\nBuyer shall pay."
    )
    assert [(s.clause, s.plain) for s in judged(text)] == [
        (None, "This Agreement is made today."),
        ("1", "Buyer shall pay."),
    ]


def test_chinese_clauses():
    text = "第三条 保密\n乙方不得：\n（一）泄露资料；\n（二）转让合同。\n第四条 甲方可以随时解除本合同。"
    assert [(s.clause, s.heading, s.with_lead_in) for s in judged(text)] == [
        ("第三条（一）", "保密", "乙方不得： 泄露资料；"),
        ("第三条（二）", "保密", "乙方不得： 转让合同。"),
        ("第四条", None, "甲方可以随时解除本合同。"),
    ]


def test_formal_chinese_numerals_stand_above_plain_ones():
    text = "壹、總則\n一、甲方應付款。\n二、乙方應交貨。\n貳、違約\n一、甲方應賠償。\n甲、乙雙方應保密。"
    sentences = [s for s in document_from_text(text).sentences if not s.is_heading]
    assert [(s.clause, s.text) for s in sentences] == [
        ("壹(一)", "甲方應付款。"),
        ("壹(二)", "乙方應交貨。"),
        ("貳(一)", "甲方應賠償。"),
        ("貳(一)", "甲、乙雙方應保密。"),
    ]
