"""The values that say what the deal is, each with its sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from datetime import date
from typing import Any

from lexsmith.core.document import Document
from lexsmith.reviewing.contracts.contract import Clause, Party
from lexsmith.reviewing.contracts.deal.named_dates import Dates
from lexsmith.reviewing.contracts.deal.provisions import caps_of, law_of, payments_of
from lexsmith.reviewing.contracts.deal.renewal import Renewal, renewal
from lexsmith.reviewing.contracts.deal.statements import Entry, Statement, statements_of
from lexsmith.reviewing.contracts.deal.term import Length, first_term, term_statement
from lexsmith.reviewing.contracts.deal.termination import Right, termination_rights
from lexsmith.reviewing.contracts.deal.title import title_of
from lexsmith.reviewing.contracts.playbooks.holders import Holders
from lexsmith.reviewing.contracts.values.dates import in_words
from lexsmith.reviewing.contracts.values.money_terms import Cap
from lexsmith.reviewing.contracts.values.periods import Period


@dataclass(frozen=True)
class Summary:
    """What the contract does not state, or leaves blank, is None."""

    title: Entry[str] | None = None
    parties: Entry[tuple[str, ...]] | None = None
    agreement_date: Entry[date] | None = None
    effective_date: Entry[date] | None = None
    term: Entry[Length] | None = None
    expiration_date: Entry[date] | None = None
    """The end of the first term."""
    renewal_term: Entry[Renewal] | None = None
    renewal_notice: Entry[Period] | None = None
    notice_deadline: Entry[date] | None = None
    """The last day to give that notice in the first term."""
    payment_period: Entry[Period] | None = None
    liability_cap: Entry[Cap] | None = None
    termination_for_convenience: Sequence[Entry[Right]] = ()
    termination_for_cause: Sequence[Entry[Right]] = ()
    governing_law: Entry[str] | None = None

    def entries(self) -> Iterator[tuple[str, Sequence[Entry[Any]]]]:
        """Every field by name, with none, one or several entries."""
        for field in fields(self):
            held = getattr(self, field.name)
            yield field.name, [held] if isinstance(held, Entry) else held or []

    def record(self) -> dict[str, Any]:
        return {name: _record(entries) if entries else None for name, entries in self.entries()}


def summarise(document: Document, parties: Sequence[Party] = (), clauses: Sequence[Clause] = ()) -> Summary:
    statements = statements_of(document, clauses)
    dates = Dates(statements, document.text)
    on_term = term_statement(statements, dates)
    effective = dates.effective(on_term)
    term, expiration = first_term(on_term, dates, effective)
    renews, notice = renewal(
        statements, term, has_end=bool(expiration or (term and term.value != "indefinite"))
    )
    at_will, for_cause = termination_rights(statements, parties)
    return Summary(
        title=title_of(statements),
        parties=_parties(statements, parties),
        agreement_date=dates.agreed,
        effective_date=effective,
        term=term,
        expiration_date=expiration,
        renewal_term=renews,
        renewal_notice=notice,
        notice_deadline=_deadline(expiration, notice),
        payment_period=next(payments_of(statements), None),
        liability_cap=_with_its_holder(next(caps_of(statements), None), parties),
        termination_for_convenience=at_will,
        termination_for_cause=for_cause,
        governing_law=law_of(statements),
    )


def _parties(statements: Sequence[Statement], parties: Sequence[Party]) -> Entry[tuple[str, ...]] | None:
    """Cites the first sentence that names most of them."""
    if not (parties and statements):
        return None
    names = [(party.legal_name or next(iter(party.aliases), party.name)).lower() for party in parties]
    naming = max(statements[:300], key=lambda each: sum(name in each.lower for name in names))
    return Entry(tuple(party.legal_name or party.name for party in parties), naming.sentence)


def _with_its_holder(cap: Entry[Cap] | None, parties: Sequence[Party]) -> Entry[Cap] | None:
    capped = Holders(parties).gaining(cap.sentence.with_lead_in, "cap_on_liability") if cap else ()
    if not (cap and capped and len(parties) > 1):
        return cap
    return replace(cap, note=f"for {next(iter(capped)).name if len(capped) == 1 else 'both sides'}")


def _deadline(expiration: Entry[date] | None, notice: Entry[Period] | None) -> Entry[date] | None:
    if not (expiration and notice and (day := notice.value.after(expiration.value, -1))):
        return None
    note = f"{notice.value} before {in_words(expiration.value)}"
    return Entry(day, notice.sentence, note + ", not counting holidays" * notice.value.business)


def _record(entries: Sequence[Entry[Any]]) -> dict[str, Any]:
    value, more = entries[0].value, dict[str, Any]()
    if isinstance(value, Right):
        value = [
            {"party": each.value.party, "notice": _plain(each.value.notice), **_cited(each)}
            for each in entries
        ]
    elif isinstance(value, Renewal):
        more["automatic"] = value.automatic
        value = value.length
    elif isinstance(value, Cap):
        more = {
            "amount": value.amount and value.amount.amount,
            "currency": value.amount and value.amount.currency,
            "months_of_fees": value.months_of_fees,
        }
    if isinstance(value, Period) and value.business:
        more["business_days"] = True
    return {"value": _plain(value), **_cited(entries[0]), "note": entries[0].note or None, **more}


def _cited(entry: Entry[Any]) -> dict[str, Any]:
    return {"text": entry.sentence.text, "start": entry.sentence.start, "end": entry.sentence.end}


def _plain(value: Any) -> Any:
    if isinstance(value, Period):
        return value.iso
    if isinstance(value, date | Cap):
        return str(value)
    return list(value) if isinstance(value, tuple) else value
