"""The summary for a reader: as a small table, as a spreadsheet's row, and as a calendar."""

import hashlib
import textwrap
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, timedelta
from itertools import count
from typing import Any

from lexsmith.core.files import Destination
from lexsmith.core.printable import printable
from lexsmith.core.progress import log
from lexsmith.reviewing.contracts.deal.renewal import Renewal
from lexsmith.reviewing.contracts.deal.statements import Entry
from lexsmith.reviewing.contracts.deal.summary import Summary
from lexsmith.reviewing.contracts.deal.termination import Right
from lexsmith.reviewing.contracts.values.dates import in_words
from lexsmith.reviewing.contracts.values.periods import Period
from lexsmith.reviewing.outputs.markup import Overview, Row, where_is

LABELS = {
    "title": "Title",
    "parties": "Parties",
    "agreement_date": "Dated",
    "effective_date": "Starts",
    "term": "Term",
    "expiration_date": "Ends",
    "renewal_term": "Renewal",
    "renewal_notice": "Renewal notice",
    "notice_deadline": "Last day for notice",
    "payment_period": "Time to pay",
    "liability_cap": "Liability cap",
    "termination_for_convenience": "May end it at will",
    "termination_for_cause": "May end it for breach",
    "governing_law": "Governing law",
}
_REMINDER = timedelta(days=-30)


def shown(value: Any) -> str:
    match value:
        case date():
            return in_words(value)
        case tuple():
            return "; ".join(value)
        case Renewal(length, automatic):
            how_long = f"for {length}" if isinstance(length, Period) else "indefinitely"
            return f"{how_long}, {'automatically' if automatic else 'if chosen or agreed'}"
        case Right(party, notice):
            return f"{party}, after {notice}" if notice else party
        case Period(count=0):
            return "at once"
    return str(value)


def glance(summary: Summary) -> Overview:
    rows, unknown, line = [], [], {}
    for name, entries in summary.entries():
        label = LABELS[name]
        # Dates in this form sort rightly in a spreadsheet.
        line[label] = "; ".join(
            str(e.value) if isinstance(e.value, date) else shown(e.value) for e in entries
        )
        if name == "parties":
            continue  # They stand under the file's name.
        unknown += [] if entries else [label.lower()]
        for entry in entries:
            value = shown(entry.value) + (entry.note and f" ({entry.note})")
            rows.append(Row([label, value, where_is(entry.sentence)], entry.sentence.start))
    if unknown:
        rows.append(Row(["Not found", ", ".join(unknown), ""]))
    return Overview("Summary", ["What", "Value", "Where"], rows, as_one_row=line)


def write_calendar(
    summaries: Iterable[tuple[str, Summary]], out: Destination, today: date | None = None
) -> None:
    """All-day events, for files by name. Each keeps its identity, so a second import does not double it."""
    from icalendar import Alarm, Calendar, Event

    calendar = Calendar(prodid="-//lexsmith//review//EN", version="2.0")
    for name, summary in summaries:
        deadlines = list(deadlines_of(summary, today or date.today()))
        if not deadlines:
            log.info("%s: no end date was found, so it is not in the calendar.", name)
        for what, entry in deadlines:
            title = printable(f"{what}: {name}")
            about = [shown(each.value) for each in (summary.title, summary.parties) if each]
            quoted = f"{where_is(entry.sentence)}: “{textwrap.shorten(entry.sentence.plain, 800)}”"
            is_later = entry not in (summary.expiration_date, summary.notice_deadline)
            identity = repr((name, about, what, is_later and entry.value))
            event = Event()
            event.add("uid", f"{hashlib.sha256(identity.encode()).hexdigest()[:32]}@lexsmith")
            event.add("dtstamp", datetime.now(UTC))
            event.add("dtstart", entry.value)
            event.add("summary", title)
            event.add("description", "\n".join(map(printable, filter(None, [*about, entry.note, quoted]))))
            alarm = Alarm()
            for key, value in (("action", "DISPLAY"), ("description", title), ("trigger", _REMINDER)):
                alarm.add(key, value)
            event.add_component(alarm)
            calendar.add_component(event)
    with out.writing() as scratch:
        scratch.write_bytes(calendar.to_ical())


def deadlines_of(summary: Summary, today: date) -> Iterator[tuple[str, Entry[date]]]:
    """Those of the first term. If they have passed and the contract renews itself, the next ones too."""
    end, deadline, renews, notice = (
        summary.expiration_date,
        summary.notice_deadline,
        summary.renewal_term,
        summary.renewal_notice,
    )
    if not end:
        return
    length = renews.value.length if renews and renews.value.automatic else None
    yield "Renews automatically" if length else "Term ends", end
    if deadline:
        yield "Last day for notice", deadline
    if not (renews and isinstance(length, Period) and length.days >= 1 and (deadline or end).value < today):
        return
    for renewals in count(1):
        next_end = length.after(end.value, renewals)
        last_day = next_end and (notice.value.after(next_end, -1) if notice else next_end)
        if not (next_end and last_day):
            return
        if last_day >= today:
            note = "if it has renewed each time so far"
            yield "Renews automatically", Entry(next_end, renews.sentence, note)
            if notice:
                yield "Last day for notice", Entry(last_day, notice.sentence, note)
            return
