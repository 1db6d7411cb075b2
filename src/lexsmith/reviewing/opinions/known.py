"""The table that `overrulings` writes, read back to look cases up in it."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from lexsmith.core.errors import InputError
from lexsmith.core.files import Source
from lexsmith.core.progress import log
from lexsmith.reviewing.opinions.authorities import Authority, Case, same_parties, telling_words
from lexsmith.reviewing.opinions.presenting import IN_PART, REPORTED
from lexsmith.reviewing.opinions.references import SUPREME_COURT_REPORTER, citations_in
from lexsmith.reviewing.opinions.results import Overrulings
from lexsmith.reviewing.outputs.sheets import NOT_READ
from lexsmith.tables.table import cell_text, column_key, records
from lexsmith.tables.tables import EmptyTableError, TableLike, read_table

MatchedBy = Literal["citation", "name"]

_REGIONAL_REPORTER = re.compile(r"\d+ (?:[NS]\.[EW]\.|[AP]\.(?:\dd)? |So\.|Cal\. Rptr\.|N\.Y\.S\.)")
_FEDERAL_REPORTER = re.compile(r"\d+ F\.")
_REMEDY = "Make the table with: lexsmith overrulings OPINIONS --out table.csv"


@dataclass(frozen=True)
class Entry:
    """What one opinion says of an overruled case."""

    file: str
    name: str | None
    citation: str | None
    in_part: bool
    reported: bool
    """The opinion tells of an earlier overruling, and does not make it."""
    by: str | None
    passage: str


class KnownOverrulings:
    def __init__(self, table: Overrulings | TableLike) -> None:
        self._by_citation: dict[str, list[Entry]] = defaultdict(list)
        self._by_word: dict[str, list[tuple[Entry, list[str]]]] = defaultdict(list)
        for entry, parallel in _entries(table):
            citations = citations_in(entry.citation or "") + citations_in(parallel)
            for citation in citations:
                self._by_citation[citation].append(entry)
            for word in telling_words(entry.name or ""):
                self._by_word[word].append((entry, citations))

    def about(self, authority: Authority) -> tuple[list[Entry], MatchedBy]:
        cited = [entry for citation in authority.citations for entry in self._by_citation.get(citation, ())]
        if cited:
            return list(dict.fromkeys(cited)), "citation"
        name = authority.case.name or ""
        named = [
            entry
            for word in telling_words(name)
            for entry, citations in self._by_word.get(word, ())
            if same_parties(name, entry.name or "")
            and all(_may_be_one(ours, theirs) for ours in authority.citations for theirs in citations)
        ]
        return list(dict.fromkeys(named)), "name"


def _may_be_one(citation: str, other: str) -> bool:
    """Whether two citations that differ can be of one case: in parallel reporters, or to a page within it."""
    (volume, _, page), (other_volume, _, other_page) = citation.rpartition(" "), other.rpartition(" ")
    if volume and volume == other_volume:
        return 0 < int(page) - int(other_page) < 100
    if volume.partition(" ")[2] == other_volume.partition(" ")[2]:
        return False
    if " WL " in citation + other or " LEXIS " in citation + other:
        return True
    if any(map(SUPREME_COURT_REPORTER.match, (citation, other))):
        return all(map(SUPREME_COURT_REPORTER.match, (citation, other)))
    is_federal = any(map(_FEDERAL_REPORTER.match, (citation, other)))
    return not is_federal and bool(_REGIONAL_REPORTER.match(citation)) != bool(
        _REGIONAL_REPORTER.match(other)
    )


def _entries(table: Overrulings | TableLike) -> Iterator[tuple[Entry, str]]:
    """Each with its parallel citations."""
    if isinstance(table, Overrulings):
        return _from_json(table.to_json())
    if not (isinstance(table, Source) and table.path.suffix.lower() == ".json"):
        return _from_rows(table)
    try:
        return iter(list(_from_json(json.loads(table.text()))))
    except (KeyError, IndexError, TypeError, ValueError) as error:
        raise InputError(f"{table}: not the JSON that `overrulings` writes. {_REMEDY}") from error


def _from_json(found: Mapping[str, Any]) -> Iterator[tuple[Entry, str]]:
    for section in ("overruled", "reported"):
        for case in found[section]:
            by = str(Case(**case["by"])) if case.get("by") else None
            passage = " ".join(str(case["passages"][0]["text"]).split())
            name, citation = (cell_text(case[key]) or None for key in ("name", "citation"))
            entry = Entry(
                str(case["file"]), name, citation, bool(case["in_part"]), section == "reported", by, passage
            )
            yield entry, "; ".join(case["parallel"])
    _warn_of_unread(len(found["failures"]))


def _from_rows(source: TableLike) -> Iterator[tuple[Entry, str]]:
    try:
        table = read_table(source, wanted=("name", "citation"), name="against")
    except EmptyTableError:
        log.warning("The table lists no overruled case, so nothing can be found in it.")
        return
    if not (table.find("name") and table.find("citation")):
        listed = ", ".join(table.columns)
        raise InputError(
            f'{table.name}: needs the columns "Name" and "Citation", and has {listed}. {_REMEDY}'
        )
    unread = 0
    for record in records(table.columns):
        row = defaultdict(
            str, {column_key(key): " ".join(cell_text(cell).split()) for key, cell in record.items()}
        )
        unread += row["finding"] == NOT_READ
        if row["name"] or row["citation"]:
            in_part = row["extent"].lower() == IN_PART or row["in_part"].lower() == "true"
            is_reported = row["finding"].lower() == REPORTED.lower()
            name, citation, by = row["name"] or None, row["citation"] or None, row["overruled_by"] or None
            passage = row["sentence"] or row["passage"]
            yield (
                Entry(row["file"], name, citation, in_part, is_reported, by, passage),
                row["parallel_citations"],
            )
    _warn_of_unread(unread)


def _warn_of_unread(count: int) -> None:
    if count:
        log.warning("The table is incomplete: %s of its files or pages could not be read.", f"{count:,}")
