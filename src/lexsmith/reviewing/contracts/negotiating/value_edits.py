"""A sentence with another period or law in it, written as the contract writes such things."""

import re

from lexsmith.core.document import Sentence
from lexsmith.documents.numerals import spelt
from lexsmith.reviewing.contracts.deal.notices import notice_period
from lexsmith.reviewing.contracts.deal.statements import Statement
from lexsmith.reviewing.contracts.playbooks.rules import Proposal, Rule
from lexsmith.reviewing.contracts.values.money_terms import liability_cap, payment_period
from lexsmith.reviewing.contracts.values.numbers import find_numbers, plain_number
from lexsmith.reviewing.contracts.values.periods import Period, find_periods
from lexsmith.reviewing.contracts.values.places import country_of, find_places


def with_value(sentence: Sentence, rule: Rule) -> Proposal | None:
    """Only where the sentence has just one place for the value."""
    text, wanted = sentence.text, rule.propose or rule.at_least or rule.at_most
    if rule.one_of:
        places = [place for place in find_places(text) if place.value != "United States"]
        states = {rule.one_of[0], *(place.value or "" for place in places)}
        # "The State of" fits only another state, and courts that are named would have to move too.
        is_swap = len(places) == 1 and {country_of(state) for state in states} == {"United States"}
        if not is_swap or "United States" in states or re.search(r"(?i)commonwealth|court|venue", text):
            return None
        start, end, new = places[0].start, places[0].end, rule.one_of[0]
    else:
        periods = find_periods(text)
        if rule.value == "payment_period":
            # A value in a table has its words in the row's label.
            periods = [found] if (found := payment_period(text)) else periods
        elif rule.value == "renewal_notice":
            found = notice_period(Statement(sentence, text, text.lower(), ""))
            # Moving one end of "between 90 and 120 days before" could close the window.
            is_window = re.search(r"(?i)(?:more|earlier|sooner) than|between", text)
            periods = [found] if found and not is_window else []
        elif rule.value == "liability_cap":
            cap = liability_cap(text)
            periods = (
                periods if cap and cap.value and cap.value.times_fees == 1 and not cap.value.amount else []
            )
        # "The first five days of the month" is no period that can be stretched.
        if (
            len(periods) != 1
            or not isinstance(wanted, Period)
            or text.endswith("first ", 0, periods[0].start)
        ):
            return None
        start, end = periods[0].start, periods[0].end
        if not (new := in_the_same_style(text[start:end], wanted)):
            return None
    edited = text[:start] + (new.upper() if text.isupper() else new) + text[end:]
    comment = f"Can this notice period be {wanted}?" if rule.value == "renewal_notice" else ""
    return Proposal(edited, sentence.start, sentence.end, comment=comment)


def in_the_same_style(old: str, period: Period) -> str:
    """`ten (10) days` becomes `thirty (30) days`, and `a six-month period` stays an adjective."""
    number = next(iter(find_numbers(old)), None)
    if not number or period.count != int(period.count):
        return ""
    figures, unit = plain_number(period.count), old[number.end :]
    words = spelt(int(period.count)) if number.in_words is not None and period.count < 100 else ""
    words = words.title() if old[0].isupper() else words
    both = f"{figures} ({words})" if old[0].isdigit() else f"{words} ({figures})"
    count = both if words and number.in_figures is not None else words or figures
    if not unit.strip():
        return count if period.unit == "day" and not period.business else ""
    is_plural = period.count != 1 and (unit.lower().endswith("s") or number.value == 1)
    new_unit = f"{'business ' * period.business}{period.unit}{'s' * is_plural}"
    if not period.business and re.fullmatch(rf"(?i)[ -](?:calendar )?{new_unit}", unit):
        return count + unit
    return f"{count}{'-' if unit[0] == '-' else ' '}{new_unit}"
