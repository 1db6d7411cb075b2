import pytest

from lexsmith.documents.read import document_from_text
from lexsmith.reviewing.contracts.checks.proofreading import proofread

CONTRACT = """1. Services

1.1 Supplier shall provide the services in Schedule A.

1.2 {}

2. Payment

2.1 Customer shall pay the fees, subject to Section 1.1.

By: ______________

Name: ______________

Schedule A

Hosting and support.
"""


@pytest.mark.parametrize(
    ("sentence", "kind", "words"),
    [
        ("Either party may end it under Section 7.4.", "reference", "Section 7.4"),
        ("Sections 2.1 and 2.2 survive.", "reference", "Section 2.2"),
        ("Notices follow clause 19 of this Agreement.", "reference", "clause 19"),
        ("The fees are in Schedule C.", "reference", "Schedule C"),
        ("See Section Error! Reference source not found. for the fees.", "reference", "lost"),
        ("The fee is $________ per month, and is paid in advance.", "blank", "$____"),
        ("Work starts on [insert date].", "blank", "[insert date]"),
        ("The cap is [●].", "blank", "[●]"),
        ("Give the other Party thirty (60) days to cure.", "figures", "thirty (60)"),
        ("The fee is Five Thousand Dollars ($50,000).", "figures", "5000 and the figures 50000"),
        ("Interest is two percent (3%) a year.", "figures", "two percent (3%)"),
    ],
)
def test_slips(sentence, kind, words):
    (slip,) = proofread(document_from_text(CONTRACT.format(sentence)))
    assert (slip.kind, slip.sentence.clause) == (kind, "1.2") and words in slip.message


@pytest.mark.parametrize(
    "sentence",
    [
        "Section 2 and Section 2.1(a) survive.",
        "Rights arise under Section 9.3 of the Purchase Agreement and Article 28 GDPR.",
        "It complies with Bankruptcy Code Section 65.",
        "The fee is [***] per month.",
        "Pay one hundred and eighty (180) days later, with one-half of one percent (0.5%) interest.",
        "It renews for two (2) one-year terms, at one and one-half percent (1.5%) more.",
        "The SCCs are completed as follows:\n\n(a) the brackets in Clause 13 are removed.",
        "Pay Two Million Five Hundred Thousand Dollars ($2,500,000.00).",
    ],
)
def test_what_is_no_slip(sentence):
    assert proofread(document_from_text(CONTRACT.format(sentence))) == []


@pytest.mark.parametrize(
    ("more", "file", "count"),
    [
        ("2.3 Fees are net of tax.", "deal.pdf", 0),
        ("2.3 Fees are net of tax.", "deal.docx", 1),
        ("[***]", "deal.docx", 0),
        ("This Section 2.2 survives.", "deal.docx", 0),
    ],
)
def test_a_number_may_have_been_lost_or_redacted(more, file, count):
    text = CONTRACT.format("See Section 2.2.").replace("By:", f"{more}\n\nBy:")
    assert len(proofread(document_from_text(text, file))) == count


def test_a_lease_may_lack_its_own_schedule():
    (slip,) = proofread(
        document_from_text(CONTRACT.format("The rules in Schedule C are part of this Lease."))
    )
    assert slip.message == "Refers to Schedule C, which is not attached."


def test_an_amendment_may_refer_to_clauses_that_it_does_not_have():
    assert proofread(document_from_text(CONTRACT.format("Section 7.4 is hereby amended."))) == []
