from datetime import date

import icalendar
import openpyxl
import pytest
from document_files import paragraph, text_at, write_docx, write_pdf

import lexsmith
from lexsmith.core.files import Destination
from lexsmith.documents.read import document_from_text, read_document
from lexsmith.reviewing.contracts.deal.showing import write_calendar
from lexsmith.reviewing.contracts.deal.summary import summarise
from lexsmith.reviewing.contracts.parties import find_parties

CONTRACT = """MASTER SERVICES AGREEMENT

This Master Services Agreement is made on 12 February 2024 between Quill Ltd ("Supplier") and Marram plc ("Customer").

1. Definitions. "Effective Date" means 1 March 2024.

2. Term. This Agreement begins on the Effective Date and continues for three (3) years. It then renews automatically for successive one-year terms, unless either party gives notice at least ninety (90) days before the end of the current term.

3. Payment. Customer shall pay each invoice within forty-five (45) days of receipt.

4. Liability. Supplier's total liability shall not exceed the fees paid in the twelve months before the claim.

5. Termination. Customer may terminate this Agreement for convenience on 60 days' written notice. Either party may terminate this Agreement if the other fails to cure a material breach within 30 days.

6. Law. This Agreement is governed by the laws of England and Wales.
"""  # noqa: E501
OPENING = (
    'This Agreement is made on March 1, 2024 (the "Effective Date") between Quill Inc. and Marram LLC.\n\n'
)


def summary_of(text):
    document = document_from_text(text)
    return summarise(document, find_parties(document))


def values_of(summary):
    return {name: entry["value"] for name, entry in summary.record().items() if entry}


def test_every_value_is_normalised_and_cites_its_sentence():
    summary = summary_of(CONTRACT)
    values = values_of(summary)
    rights = [values.pop(f"termination_for_{ground}") for ground in ("convenience", "cause")]
    assert sorted(values.pop("parties")) == ["Marram plc", "Quill Ltd"]
    assert values == {
        "title": "MASTER SERVICES AGREEMENT",
        "agreement_date": "2024-02-12",
        "effective_date": "2024-03-01",
        "term": "P3Y",
        "expiration_date": "2027-03-01",
        "renewal_term": "P1Y",
        "renewal_notice": "P90D",
        "notice_deadline": "2026-12-01",
        "payment_period": "P45D",
        "liability_cap": "the fees of 12 months",
        "governing_law": "England and Wales",
    }
    assert [(each["party"], each["notice"]) for (each,) in rights] == [
        ("Customer", "P60D"),
        ("either party", "P30D"),
    ]
    assert all(CONTRACT[each["start"] : each["end"]] == each["text"] for each in summary.record().values())


@pytest.mark.parametrize(
    ("clause", "expected"),
    [
        ("This Agreement shall remain in effect until June 30, 2026.", {"expiration_date": "2026-06-30"}),
        (
            "This Agreement expires on the fifth anniversary of the Effective Date.",
            {"expiration_date": "2029-03-01"},
        ),
        (
            "The term of this Agreement is two years from the Launch Date.",
            {"term": "P2Y", "expiration_date": None},
        ),
        (
            "The term of this Agreement runs until the end of February 2028.",
            {"expiration_date": "2028-02-29"},
        ),
        ("The term of this Agreement is [***] years.", {"term": None, "expiration_date": None}),
        ("This Agreement continues until terminated.", {"term": "indefinite", "expiration_date": None}),
        ("These duties survive for five years after termination of this Agreement.", {"term": None}),
        ("The term of this Agreement is one year. It shall not renew automatically.", {"renewal_term": None}),
        (
            "The initial term is 24 months. This Agreement will automatically renew for periods of the same "
            "length unless notice is given not more than six months nor "
            "less than three months before expiry.",
            {"renewal_term": "P24M", "renewal_notice": "P3M", "notice_deadline": "2025-12-01"},
        ),
        (
            '"Initial Term" means 36 months from the Effective Date.\n\n"Renewal Term" means 12 months.\n\n'
            "This Agreement shall automatically extend for a Renewal "
            "Term, unless a party gives written notice "
            "not later than 60 days before the end of the Initial Term.",
            {"expiration_date": "2027-03-01", "renewal_term": "P12M", "renewal_notice": "P60D"},
        ),
        (
            "This agreement shall commence on the Effective Date and "
            "shall continue, unless terminated earlier "
            "in accordance with clause 12, for an initial period of two years (Initial Term) and thereafter "
            "for successive periods of 12 months, unless either party gives to the other not less than three "
            "months' written notice to terminate.",
            {"expiration_date": "2026-03-01", "renewal_term": "P12M", "renewal_notice": "P3M"},
        ),
        (
            "Subscriptions last for one year. Your subscription will "
            "renew for another year unless you tell us "
            "at least 30 days before it ends.",
            {"renewal_term": "P1Y", "renewal_notice": "P30D"},
        ),
        ("The expiration date of this Agreement is May 31, 2026.", {"expiration_date": "2026-05-31"}),
        (
            'The term of this Agreement is two years. "Start Date" means the day on which the plant opens.',
            {"term": "P2Y", "expiration_date": None},
        ),
        ("Marram must query an invoice before payment is due, or within 30 days.", {"payment_period": None}),
        ("Payment terms are 2% 10 days, net 75.", {"payment_period": "P75D"}),
        ("If an invoice is not paid within 5 days, a late charge is due.", {"payment_period": None}),
        ("Within 30 days of a month for which fees are payable, Quill invoices.", {"payment_period": None}),
        ("Quill is organised under the laws of Delaware.", {"governing_law": None}),
        ("Delaware law governs this Agreement.", {"governing_law": "Delaware"}),
        (
            "Chosen State: Iowa\n\nThe law of the Chosen State governs this Agreement.",
            {"governing_law": "Iowa"},
        ),
        ("Fees are collected by direct debit 14 days after the invoice.", {"payment_period": "P14D"}),
        ("Quill has no right to terminate for convenience.", {"termination_for_convenience": None}),
        (
            "This Agreement continues for five years and thereafter until terminated by either party on "
            "six months' notice.",
            {"term": "P5Y", "termination_for_convenience": None},
        ),
        (
            "Quill's total liability is limited to the greater of the Cap Amount and the fees paid.",
            {"liability_cap": None},
        ),
        ("Ohio law applies.", {"governing_law": "Ohio"}),
        ("The laws of India shall apply.", {"governing_law": "India"}),
        ("Disputes go to the courts of Ontario, whose law governs.", {"governing_law": "Ontario"}),
        ("Marram shall tell Quill if California law applies to the data.", {"governing_law": None}),
        (
            "This Agreement shall continue for four years and thereafter for successive one-year periods.",
            {"term": "P4Y", "renewal_term": "P1Y"},
        ),
        ("First term: 12 months", {"term": "P12M"}),
        ("Project Period: 1 May 2024 to 30 April 2027", {"expiration_date": "2027-04-30"}),
        ("This Licence runs for two years from the Effective Date.", {"expiration_date": "2026-03-01"}),
        (
            'The "Commencement Date" is the day of handover, estimated to be June 1, 2024.\n\n'
            "The term of this Lease is five years from the Commencement Date.",
            {"term": "P5Y", "expiration_date": None},
        ),
        (
            "Marram shall pay all invoices, and one not queried within seven days of its date is agreed.",
            {"payment_period": None},
        ),
        ("A fee is payable for each hire within 18 months of an invoice.", {"payment_period": None}),
        ("Quill's total liability shall not exceed Rs. 50,000.", {"liability_cap": "INR 50,000"}),
        (
            "Neither party may terminate this Agreement for convenience.",
            {"termination_for_convenience": None},
        ),
    ],
)
def test_what_a_clause_gives(clause, expected):
    values = values_of(summary_of(OPENING + clause))
    assert {name: values.get(name) for name in expected} == expected


@pytest.mark.parametrize(
    ("words", "day"),
    [
        ("will terminate at 11:59 p.m. Eastern Time on June 30, 2027", "2027-06-30"),
        ("shall expire on the earlier of completion and December 31, 2026", "2026-12-31"),
        ("shall extend from the Effective Date to December 31, 2026", "2026-12-31"),
        ("shall continue through December 2026", "2026-12-31"),
        ("shall end on the day before the third anniversary of the Effective Date", "2027-02-28"),
        (
            "ends on the last day of the twelfth full calendar month following the Effective Date",
            "2025-03-31",
        ),
        ("shall continue for one (1) year and six (6) months", "2025-09-01"),
        ("is for a renewable term of two years", "2026-03-01"),
        ("shall commence on April 1, 2024. The initial term shall be two years", "2026-04-01"),
        ("has a term of three years. The term shall expire on July 22, 2027", "2027-07-22"),
        ("runs from and including 25 March 2024 to and including 24 March 2029", "2029-03-24"),
        ("shall continue for two years, after which either party may terminate it", "2026-03-01"),
        ("shall remain in force for two years, and Section 4 shall survive", "2026-03-01"),
        ("shall end on the earlier of 30 days after a sale and two years from the date hereof", "2026-03-01"),
        ("shall continue for one year from its date", "2025-03-01"),
        ("shall cease to have effect on 31 December 2026", "2026-12-31"),
        ("binds Marram, whose duties continue for five years after this Agreement ends", None),
        ("shall end on the 60th day following a notice from either party", None),
    ],
)
def test_the_last_day_however_it_is_put(words, day):
    assert values_of(summary_of(f"{OPENING}2. Term. This Agreement {words}.")).get("expiration_date") == day


@pytest.mark.parametrize(
    "words",
    [
        "renews annually unless a party cancels within 60 days of the anniversary",
        "renews annually unless a party gives no less than 60 days and no more than 180 days written notice",
        "shall automatically continue for additional one-year periods until a party gives 60 days notice",
    ],
)
def test_the_notice_however_it_is_put(words):
    text = f"{OPENING}2. Term. The term is one year. This Agreement {words}."
    assert values_of(summary_of(text))["renewal_notice"] == "P60D"


PLAIN = 'This agreement is between Quill Ltd ("we") and Marram Pte. Ltd. ("you").\n\n'


@pytest.mark.parametrize(
    ("clause", "at_will", "for_breach"),
    [
        (
            "Either of us can end it if the other breaks it and does not put it right within 14 days.",
            [],
            [("either party", "P14D")],
        ),
        (
            "You may terminate if we fail to cure a material breach within 20 days.",
            [],
            [("Marram Pte. Ltd.", "P20D")],
        ),
        (
            "We may terminate for a breach not cured within 30 days, or for convenience on 5 days' notice.",
            [("Quill Ltd", "P5D")],
            [("Quill Ltd", "P30D")],
        ),
        ("You may end this lease on the Break Date by giving nine months' notice.", [], []),
    ],
)
def test_who_may_end_it_in_plain_drafting(clause, at_will, for_breach):
    values = values_of(summary_of(PLAIN + clause))
    rights = (values.get(f"termination_for_{ground}", []) for ground in ("convenience", "cause"))
    assert [[(each["party"], each["notice"]) for each in held] for held in rights] == [at_will, for_breach]


@pytest.mark.parametrize(
    ("subject", "note"),
    [("Our total liability", "for Quill Ltd"), ("The total liability of each of us", "for both sides")],
)
def test_a_cap_may_be_ours_or_both_of_ours(subject, note):
    assert summary_of(f"{PLAIN}{subject} is limited to £500.").liability_cap.note == note


@pytest.mark.parametrize("words", ["continues from year to year", "rolls over for another 12 months"])
def test_a_renewal_in_the_present_tense_is_automatic(words):
    summary = summary_of(f"{PLAIN}1. Term. This agreement runs for two years and then {words}.")
    assert summary.renewal_term.value.automatic


@pytest.mark.parametrize(
    "words", ["Start Date: 1 June 2026", "Prices are those in our list dated 1 June 2026."]
)
def test_another_date_on_the_cover_does_not_date_the_contract(words):
    assert summary_of(PLAIN + words).agreement_date is None


def test_a_cap_says_whose_it_is():
    assert summary_of(CONTRACT).liability_cap.note == "for Supplier"
    assert (
        summary_of(CONTRACT.replace("Supplier's total", "Each party's")).liability_cap.note
        == "for both sides"
    )


@pytest.mark.parametrize(
    "words",
    [
        "The engagement continues until 1 May 2025 unless terminated by Customer giving 60 days' notice.",
        "Customer may bring this Agreement to an end at any time on 60 days' notice.",
    ],
)
def test_a_right_to_leave_in_british_drafting(words):
    text = CONTRACT.replace(
        "Customer may terminate this Agreement for convenience on 60 days' written notice.", words
    )
    (right,) = summary_of(text).termination_for_convenience
    assert (right.value.party, right.value.notice.iso) == ("Customer", "P60D")


@pytest.mark.parametrize("suffix", ["docx", "pdf"])
def test_an_order_form_in_a_table_reads_alike_in_word_and_in_print(tmp_path, suffix):
    rows = {
        "Order Date": "12 March 2026",
        "Start Date": "1 April 2026",
        "Initial Term": "1 Year",
        "Renewal Period": "6 months",
        "Liability Cap": "$10,000",
        "Special terms": "Fees are not refundable.",
    }
    if suffix == "pdf":
        cells = (
            text_at(72, 600 - 14 * at, label) + text_at(300, 600 - 14 * at, value)
            for at, (label, value) in enumerate(rows.items())
        )
        path = write_pdf(tmp_path / "order.pdf", "".join(cells))
    else:
        cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows.items())
        path = write_docx(
            tmp_path / "order.docx", f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"
        )
    document = read_document(path)
    assert {each.heading: each.text for each in document.sentences} == rows
    values = values_of(summarise(document))
    assert [values[name] for name in ("expiration_date", "renewal_term", "liability_cap")] == [
        "2027-04-01",
        "P6M",
        "$10,000",
    ]


@pytest.mark.parametrize(
    "rows",
    [
        [["Start Date", "Order Date", "Term"], ["1 April 2026", "12 March 2026", "1 Year"]],
        [["Start Date", "1 April 2026", "Order Date", "12 March 2026"], ["Fees", "$5", "Term", "1 Year"]],
    ],
)
def test_a_label_may_head_a_column_or_stand_in_mid_row(tmp_path, rows):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    body = f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"
    values = values_of(summarise(read_document(write_docx(tmp_path / "order.docx", body))))
    assert (values["agreement_date"], values["expiration_date"]) == ("2026-03-12", "2027-04-01")


def test_a_label_may_head_a_column_in_print(tmp_path):
    rows = [
        ["Annual fee", "Start date", "Initial term", "Governing law"],
        ["$5", "2026-04-01", "one year", "Ohio"],
    ]
    cells = (
        text_at(72 + 120 * x, 600 - 20 * y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row)
    )
    document = read_document(write_pdf(tmp_path / "order.pdf", "".join(cells)))
    assert [each.text for each in document.sentences] == [*rows[0], *rows[1]]
    values = values_of(summarise(document))
    assert (values["expiration_date"], values["governing_law"]) == ("2027-04-01", "Ohio")


def test_an_ambiguous_date_is_null_until_the_contract_shows_its_convention():
    text = "This Agreement is dated 01/02/2024."
    assert summary_of(text).agreement_date is None
    assert summary_of(f"{text} Delivery is due on 25/03/2024.").agreement_date.value == date(2024, 2, 1)


def test_the_last_signature_dates_a_contract_that_says_so():
    text = (
        'This Agreement takes effect on the date of the last signature below (the "Effective Date").\n\n'
        "Signature: A. Quill\n\nDate: 3 May 2024\n\nSignature: B. Marram\n\nDate: 7 May 2024"
    )
    assert summary_of(text).effective_date.value == date(2024, 5, 7)


def test_a_cover_page_is_read_by_its_labels_and_ticked_boxes(tmp_path):
    rows = [
        (["Effective Date"], ["( ) Date of last signature", "( x ) January 15, 2025"]),
        (["Subscription Period"], ["2 years"]),
        (["Auto-renewal"], ["( x ) Non-Renewal Notice Date: At least 45 days before the end of the period"]),
        (["Payment Terms"], ["Net 30"]),
        (["General Cap Amount"], ["☐ $5,000", "☒ 2x the Fees paid in the 12 month period before the claim"]),
        (["Governing Law"], ["Delaware"]),
    ]
    cells = ("".join(f"<w:tc>{''.join(map(paragraph, cell))}</w:tc>" for cell in row) for row in rows)
    body = paragraph("Order Form") + f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"
    assert values_of(summarise(read_document(write_docx(tmp_path / "order.docx", body)))) == {
        "title": "Order Form",
        "agreement_date": "2025-01-15",
        "effective_date": "2025-01-15",
        "term": "P2Y",
        "expiration_date": "2027-01-15",
        "renewal_notice": "P45D",
        "notice_deadline": "2026-12-01",
        "payment_period": "P30D",
        "liability_cap": "2 × the fees of 12 months",
        "governing_law": "Delaware",
    }


def test_a_folder_gives_a_row_for_each_contract_and_a_calendar(tmp_path):
    folder = tmp_path / "contracts"
    folder.mkdir()
    (folder / "a.txt").write_text(CONTRACT)
    (folder / "b.txt").write_text(OPENING + "This Agreement is governed by the laws of Ohio.")
    review = lexsmith.review(folder, out=tmp_path / "deals.xlsx")
    header, *rows = openpyxl.load_workbook(tmp_path / "deals.xlsx").worksheets[0].values
    assert [(row[0], row[header.index("Ends")]) for row in rows] == [("a.txt", "2027-03-01"), ("b.txt", None)]
    assert review.to_json()["documents"][1]["summary"]["governing_law"]["value"] == "Ohio"
    lexsmith.review(folder, out=tmp_path / "dates.ics")
    events = icalendar.Calendar.from_ical((tmp_path / "dates.ics").read_bytes()).events
    assert {event.start for event in events} >= {date(2027, 3, 1), date(2026, 12, 1)}


def test_a_later_renewal_does_not_replace_the_first_in_a_calendar(tmp_path):
    term = "The term of this Agreement is one year. It renews automatically for successive one-year terms."
    out = Destination(tmp_path / "dates.ics")
    write_calendar([("a.txt", summary_of(OPENING + term))], out, today=date(2026, 6, 1))
    events = icalendar.Calendar.from_ical(out.path.read_bytes()).events
    assert [event.start for event in events] == [date(2025, 3, 1), date(2027, 3, 1)]
    assert events[0]["uid"] != events[1]["uid"]


def test_the_calendar_has_the_next_deadline_once_the_first_has_passed(tmp_path):
    name = "a;b,\nEND:VEVENT.txt"
    write_calendar(
        [(name, summary_of(CONTRACT))], Destination(tmp_path / "dates.ics"), today=date(2028, 6, 1)
    )
    events = icalendar.Calendar.from_ical((tmp_path / "dates.ics").read_bytes()).events
    assert [event.start for event in events[2:]] == [date(2029, 3, 1), date(2028, 12, 1)]
    assert len({event["uid"] for event in events}) == 4
    assert events[1]["summary"] == "Last day for notice: a;b, END:VEVENT.txt"
