from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexsmith.reviewing.contracts.values.dates import find_dates, puts_day_first
from lexsmith.reviewing.contracts.values.money_terms import liability_cap, payment_period
from lexsmith.reviewing.contracts.values.numbers import find_numbers
from lexsmith.reviewing.contracts.values.periods import Period, find_periods
from lexsmith.reviewing.contracts.values.places import law_named
from lexsmith.reviewing.contracts.values.sums import find_sums

seeded = settings(max_examples=60, derandomize=True, deadline=None)


def shown(found):
    return [each.value and str(each.value) for each in found]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("one hundred and eighty (180)", [180]),
        ("Two Million, Five Hundred Thousand", [2_500_000]),
        ("two one-year terms", [2, 1]),
        ("between one and two", [1, 2]),
        ("30 (thirty)", [30]),
        ("one and one-half", [1.5]),
        ("thirty (60)", [None]),
        ("1.000.000 or 1,250.50", [1_000_000, 1250.5]),
    ],
)
def test_numbers(text, values):
    assert [number.value for number in find_numbers(text)] == values


@pytest.mark.parametrize(
    ("text", "periods"),
    [
        ("NINETY (90) CALENDAR DAYS", ["90 days"]),
        ("two (2) five-year terms", ["5 years"]),
        ("ten Business Days", ["10 business days"]),
        ("for a further year", ["1 year"]),
        ("4% a year in the 2024 calendar year", []),
        ("[***] days or thirty (60) days", [None, None]),
    ],
)
def test_periods(text, periods):
    assert shown(find_periods(text)) == periods


def test_periods_are_counted_on_the_calendar():
    assert Period(6, "month").after(date(2025, 8, 31), -1) == date(2025, 2, 28)
    assert Period(1.5, "year").after(date(2024, 1, 15)) == date(2025, 7, 15)
    assert Period(5, "day", business=True).after(date(2025, 1, 6), -1) == date(2024, 12, 30)
    assert Period(999, "year").after(date(2024, 1, 1), 20) is None
    assert [each.iso for each in (Period(90, "day"), Period(24, "hour"))] == ["P90D", "PT24H"]


@seeded
@given(
    st.dates(date(1950, 1, 1), date(2099, 12, 31)),
    st.sampled_from(
        [
            "{0:%B} {0.day}, {0:%Y}",
            "{0.day} {0:%b %Y}",
            "the {0.day}th day of {0:%B, %Y}",
            "{0}",
            "{0:%d.%m.%Y}",
        ]
    ),
)
def test_a_date_is_read_back_from_any_spelling(day, spelling):
    assert [each.value for each in find_dates(f"It ends on {spelling.format(day)}.", day_first=True)] == [day]


@pytest.mark.parametrize(
    "text", ["01/02/2024", "30 February 2024", "March __, 2024", "the ___ day of May, 2024"]
)
def test_a_date_that_cannot_be_known_has_no_value(text):
    assert [each.value for each in find_dates(text)] == [None]


def test_a_document_shows_its_convention_for_dates():
    assert puts_day_first("01/02/2024 and 25/12/2024") is True
    assert puts_day_first("01/02/2024 and March 3, 2024") is False
    assert puts_day_first("01/02/2024, 25/12/2024 and 12/25/2024") is None
    assert puts_day_first("01/02/2024") is None


@pytest.mark.parametrize(
    ("text", "sums"),
    [
        ("Fifty Thousand Dollars ($50,000.00)", ["$50,000"]),
        ("£1.5m, US$ 2 million or 250.000 EUR", ["GBP 1,500,000", "USD 2,000,000", "EUR 250,000"]),
        ("five thousand dollars ($50,000) or $[***]", [None, None]),
        ("50 pounds of flour in 30 days", []),
    ],
)
def test_sums(text, sums):
    assert shown(find_sums(text)) == sums


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("GOVERNED BY THE LAWS OF THE STATE OF NEW YORK WITHOUT REGARD TO CONFLICTS", "New York"),
        ("the laws of the United States and the Commonwealth of Virginia", "Virginia"),
        ("is governed by English law", "England"),
        ("the law of England and Wales", "England and Wales"),
        ("the laws of the People’s Republic of China", "China"),
        ("the laws of the Republic of Ghana", "Ghana"),
        ("a company organised under the laws of Delaware", None),
        ("the laws of the State of [insert]", None),
    ],
)
def test_laws(text, place):
    found = law_named(text)
    assert (found and found.value) == place


@pytest.mark.parametrize(
    ("text", "period"),
    [
        ("Customer shall pay each invoice within forty-five (45) days of receipt.", "45 days"),
        ("Terms are Net 60.", "60 days"),
        ("Within 14 days of an invoice, the Client must pay it.", "14 days"),
        ("Invoices are due upon receipt.", "0 days"),
        ("Supplier shall submit invoices within 10 days of delivery.", None),
        ("Payments more than 30 days past due bear interest.", None),
    ],
)
def test_payment_periods(text, period):
    found = payment_period(text)
    assert (found and str(found.value)) == period


@pytest.mark.parametrize(
    ("text", "cap"),
    [
        (
            "Its liability shall not exceed the fees paid in the twelve (12) months before.",
            "the fees of 12 months",
        ),
        ("Our total liability is limited to £50,000.", "GBP 50,000"),
        (
            "Liability is capped at the greater of $1m and 150% of the annual Charges.",
            "the greater of $1,000,000 and 1.5 × the fees of 1 year",
        ),
        ("It is liable for costs, including but not limited to legal fees.", None),
        ("It shall hold liability insurance in excess of $1,000,000.", None),
    ],
)
def test_caps(text, cap):
    found = liability_cap(text)
    assert (found and str(found.value)) == cap


@seeded
@given(
    st.lists(
        st.sampled_from(
            "one hundred 30 ( ) days $ May 2024 / , [*] liability exceed fees pay net ſix İ".split()
        ),
        max_size=14,
    )
)
def test_any_text_gives_spans_within_it(words):
    text = " ".join(words)
    single = (law_named(text), payment_period(text), liability_cap(text))
    for found in (*find_periods(text), *find_dates(text), *find_sums(text), *filter(None, single)):
        assert 0 <= found.start < found.end <= len(text)
