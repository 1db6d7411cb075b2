"""Unlabelled input: tables, lines of text, documents and folders of documents, as tables of texts."""

from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from lexsmith.core.document import Document
from lexsmith.core.files import Source
from lexsmith.tables.table import Table
from lexsmith.tables.table_file import TableFile
from lexsmith.tables.tables import TABLE_SUFFIXES, TableLike, open_table, table_source

Paths = str | Path | Iterable[str | Path]
TextSource = TableFile | Source
"""A table, or a document."""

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


def as_sources(paths: Paths, encoding: str | None) -> list[Source]:
    return [Source(path, encoding) for path in as_paths(paths)]


def text_inputs(given: Paths | TableLike, encoding: str | None = None) -> list[TableLike]:
    """What a public function passes on: a `Source` for each of some paths, or one table that is in memory."""
    if isinstance(given, Iterator):
        given = list(given)
    if isinstance(given, list | tuple | set) and all(isinstance(g, str | PathLike | Source) for g in given):
        return [table_source(each, encoding) for each in given]
    return [table_source(given, encoding)]


def open_texts(inputs: Iterable[TableLike], text: str, sentences: bool = False) -> list[TextSource]:
    """A `.txt` file has a row for each line, unless it is found in a folder or `sentences` is set."""
    suffixes = set(TABLE_SUFFIXES) - ({".txt"} if sentences else set())
    sources: list[TextSource] = []
    for each in map(table_source, inputs):
        if isinstance(each, Source) and each.path.suffix.lower() not in suffixes:
            from lexsmith.documents.read import find_sources

            sources += find_sources([each.path], each.encoding)
        else:
            sources.append(table := open_table(each, wanted=(text,), name="texts"))
            table.first_row().column(text)
    return sources


def read_texts(sources: Iterable[TextSource], text: str, failures: list[str]) -> Iterator[Table]:
    """Small tables with a column `text`. A document has a row for each sentence, or a line in `failures`."""
    for source in sources:
        if isinstance(source, TableFile):
            yield from source.parts()
        else:
            from lexsmith.documents.read import read_sources

            yield from (_sentence_table(each, text) for each in read_sources([source], failures))


def _sentence_table(document: Document, text: str) -> Table:
    sentences = document.sentences
    columns: dict[str, Sequence[Any]] = {
        name: [document.file if name == "file" else getattr(sentence, name) for sentence in sentences]
        for name in SENTENCE_COLUMNS
    }
    columns[text] = [sentence.text for sentence in sentences]
    rows = list(range(1, len(sentences) + 1))
    return Table(document.file, columns, rows, [sentence.with_lead_in for sentence in sentences])
