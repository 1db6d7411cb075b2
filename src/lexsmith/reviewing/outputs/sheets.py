"""Findings as the tables of a spreadsheet. Rows are made afresh for each pass, so that none is held."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, starmap
from typing import Any

from lexsmith.reviewing.outputs.markup import MarkedDocument, Markup, Note, Overview, with_marks

NOT_READ = "Not read"

_ROWS_AT_ONCE = 1000

Parts = Iterator[dict[str, list[Any]]]


def main_table(markup: Markup) -> Parts:
    """It ends with a row for each unread file, lest the list be taken for complete."""
    unread = [{"Finding": NOT_READ, "Sentence": failure} for failure in markup.failures]
    if markup.overviews_are_the_table:
        shown = (
            column for marked in markup.documents[:1] for each in marked.overviews for column in each.columns
        )
        header = _header(["File", "Finding", *shown], chain(_rows_of_all_overviews(markup), unread))
        return _in_parts(header, chain(_rows_of_all_overviews(markup), unread))
    tags = _header([], (note.tags for _, note in _listed_notes(markup)))
    remarks = _header([], (note.remarks for _, note in _listed_notes(markup)))
    header = ["File", "Place", "Finding", *tags, "Sentence", *remarks, "Confidence"]
    return _in_parts(header, chain(starmap(_note_row, _listed_notes(markup)), unread))


def overview_tables(markup: Markup) -> dict[str, Parts]:
    """By title, each over all documents, unless they are the main table already."""
    if markup.overviews_are_the_table:
        return {}
    titles = dict.fromkeys(
        each.title for marked in markup.documents for each in marked.overviews if each.rows
    )

    def rows(title: str) -> Iterator[dict[str, Any]]:
        for name, marked in _named(markup):
            yield from (row for each in marked.overviews if each.title == title for row in _rows(name, each))

    def table(title: str, unread: Sequence[Mapping[str, str]]) -> Parts:
        return _in_parts(_header([], chain(rows(title), unread)), chain(rows(title), unread))

    # The first sheet must not look complete if it is not.
    unread = [{NOT_READ: failure} for failure in markup.failures]
    return {title: table(title, [] if position else unread) for position, title in enumerate(titles)}


def _named(markup: Markup) -> Iterator[tuple[str, MarkedDocument]]:
    return zip(markup.names(), markup.documents, strict=True)


def _listed_notes(markup: Markup) -> Iterator[tuple[str, Note]]:
    for name, marked in _named(markup):
        yield from ((name, note) for note in marked.notes if note.kind.is_flag or markup.every_sentence)


def _rows_of_all_overviews(markup: Markup) -> Iterator[dict[str, Any]]:
    for name, marked in _named(markup):
        for overview in marked.overviews:
            yield from ({**row, "Finding": overview.title} for row in _rows(name, overview))
        if not any(overview.rows for overview in marked.overviews[:1]):
            # What is flagged without a row to stand for it, such as an overruling that names no case.
            flags = (_note_row(name, note) for note in marked.notes if note.kind.is_flag)
            yield from ({key: row[key] for key in ("File", "Finding", "Sentence", "Place")} for row in flags)


def _rows(file: str, overview: Overview) -> Iterator[dict[str, Any]]:
    if overview.as_one_row:
        yield {"File": file, **overview.as_one_row}
        return
    for row in overview.rows:
        yield {"File": file, **dict(zip(overview.columns, row.cells, strict=True)), **row.details}


def _note_row(file: str, note: Note) -> dict[str, Any]:
    sentence = f"{note.lead_in} … {note.text}" if note.lead_in else note.text
    return {
        "File": file,
        "Place": note.place,
        "Finding": note.kind.label,
        **note.tags,
        "Sentence": "".join(map(with_marks, note.redline)) or sentence,
        **note.remarks,
        "Confidence": None if note.confidence is None else round(note.confidence, 2),
    }


def _header(first: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> list[str]:
    return list(dict.fromkeys(first) | {name: None for row in rows for name in row})


def _in_parts(header: Sequence[str], rows: Iterator[Mapping[str, Any]]) -> Parts:
    while True:
        part = list(islice(rows, _ROWS_AT_ONCE))
        yield {name: [row.get(name) for row in part] for name in header}
        if len(part) < _ROWS_AT_ONCE:
            break
