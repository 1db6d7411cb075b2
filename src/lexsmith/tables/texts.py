"""Unlabelled input: tables, lines of text, documents and folders of documents, as tables of texts."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from lexsmith.core.document import Document
from lexsmith.tables.table import Table
from lexsmith.tables.table_file import TableFile
from lexsmith.tables.tables import TABLE_SUFFIXES, open_table

Paths = str | Path | Iterable[str | Path]
TextSource = TableFile | list[Path]
"""A table, or documents."""

SENTENCE_COLUMNS = {
    "file": str,
    "page": int,
    "clause": str,
    "heading": str,
    "start": int,
    "end": int,
    "lead_in": str,
}


def as_paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | Path) else [Path(path) for path in paths]


def open_texts(
    paths: Iterable[Path], text: str, encoding: str | None = None, sentences: bool = False
) -> list[TextSource]:
    """A `.txt` file has a row for each line, unless it is found in a folder or `sentences` is set."""
    suffixes = set(TABLE_SUFFIXES) - ({".txt"} if sentences else set())
    sources: list[TextSource] = []
    for are_tables, files in groupby(paths, key=lambda path: path.suffix.lower() in suffixes):
        if are_tables:
            for file in files:
                sources.append(table := open_table(file, encoding, (text,)))
                table.empty().column(text)
        else:
            from lexsmith.documents.read import find_documents

            sources.append([document for file in files for document in find_documents([file])])
    return sources


def read_texts(
    sources: Iterable[TextSource], text: str, failures: list[str], encoding: str | None = None
) -> Iterator[Table]:
    """Small tables with a column `text`. A document has a row for each sentence, or a line in `failures`."""
    for source in sources:
        if isinstance(source, TableFile):
            yield from source.parts()
        else:
            from lexsmith.documents.read import read_each

            yield from (_sentence_table(each, text) for each in read_each(source, failures, encoding))


def _sentence_table(document: Document, text: str) -> Table:
    sentences = document.sentences
    columns: dict[str, Sequence[Any]] = {
        name: [document.file if name == "file" else getattr(sentence, name) for sentence in sentences]
        for name in SENTENCE_COLUMNS
    }
    columns[text] = [sentence.text for sentence in sentences]
    rows = list(range(1, len(sentences) + 1))
    return Table(document.file, columns, rows, [sentence.with_lead_in for sentence in sentences])
