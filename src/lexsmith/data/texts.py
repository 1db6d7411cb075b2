"""Unlabelled input: tables, lines of text, documents and folders of documents, as tables of texts."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from lexsmith.core.document import Document
from lexsmith.data.table import Table
from lexsmith.data.tables import TABLE_SUFFIXES, read_table, table_from_records

Paths = str | Path | Iterable[str | Path]


def as_paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | Path) else [Path(path) for path in paths]


def read_texts(
    paths: Iterable[Path],
    text: str,
    failures: list[str],
    encoding: str | None = None,
    sentences: bool = False,
) -> Iterator[Table]:
    """A table for each file, with a column `text`. A document has a row for each sentence.

    A `.txt` file has a row for each line, unless it is found in a folder or `sentences` is set.
    Documents that cannot be read are added to `failures`.
    """
    for path in paths:
        suffix = path.suffix.lower()
        if suffix in TABLE_SUFFIXES and not (sentences and suffix == ".txt"):
            table = read_table(path, encoding, (text,))
            table.column(text)
            yield table
        else:
            from lexsmith.documents.read import read_documents

            yield from (
                _sentence_table(document, text) for document in read_documents([path], failures, encoding)
            )


def _sentence_table(document: Document, text: str) -> Table:
    records = (
        {
            "file": document.file,
            "page": sentence.page,
            "clause": sentence.clause,
            "heading": sentence.heading,
            "start": sentence.start,
            "end": sentence.end,
            "lead_in": sentence.lead_in,
            text: sentence.text,
        }
        for sentence in document.sentences
    )
    table = table_from_records(document.file, enumerate(records, start=1))
    return Table(table.name, table.columns, table.rows, [s.with_lead_in for s in document.sentences])
