"""Taiwanese indictments in, TWLJP records out."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from lexsmith.core.document import Document
from lexsmith.core.errors import InputError, UnreadFilesError
from lexsmith.core.progress import log
from lexsmith.documents.read import find_documents, read_documents
from lexsmith.indictments.parsing import Indictment, parse_indictment
from lexsmith.indictments.sections import find_indictments
from lexsmith.indictments.text import compact
from lexsmith.tables.writers import check_table_output, write_table

Record = dict[str, Any]


def extract(
    indictments: str | Path | Iterable[str | Path],
    out: str | Path | None = None,
    *,
    general_articles: bool = False,
    encoding: str | None = None,
    overwrite: bool = False,
) -> list[Record]:
    """A TWLJP record for each indictment in the files and folders, in order.

    If some cannot be parsed, the rest are written and `UnreadFilesError` carries them as its `result`.
    """
    files = find_documents([indictments] if isinstance(indictments, str | Path) else indictments)
    if not files:
        raise InputError("No indictments were given. Name at least one file or folder.")
    if out is not None:
        check_table_output(Path(out), overwrite, files)
    namesakes = Counter(file.name for file in files)
    failures: list[str] = []
    records = []
    for document in read_documents(files, failures, encoding):
        name = Path(document.file).name
        for indictment in _parse(document, general_articles, failures):
            records.append(_record(indictment, name if namesakes[name] == 1 else document.file))
    if out is not None and records:
        _write(records, Path(out), overwrite)
    if failures:
        raise UnreadFilesError(failures, records)
    return records


def _parse(document: Document, general_articles: bool, failures: list[str]) -> Iterator[Indictment]:
    if document.unread_pages:
        # Already among the failures. The missing page may hold facts or a second charge.
        return
    text = compact(document.text)
    try:
        spans = find_indictments(text)
    except InputError as error:
        failures.append(f"{document.file}: {error}")
        return
    if len(spans) > 1:
        log.info("%s: holds %d indictments.", document.file, len(spans))
    for position, span in enumerate(spans, start=1):
        try:
            yield parse_indictment(text, span, general_articles)
        except InputError as error:
            which = f", indictment {position}" if len(spans) > 1 else ""
            failures.append(f"{document.file}{which}: {error}")


def _record(indictment: Indictment, file: str) -> Record:
    articles = [[article.law, article.name] for article in indictment.articles]
    return {
        "fact": indictment.facts,
        "file": file,
        "meta": {
            "relevant_articles": articles,
            "#_relevant_articles": len(articles),
            "relevant_articles_org": ["".join(article) for article in articles],
            "accusation": indictment.charge,
            "criminals": list(indictment.defendants),
            "#_criminals": len(indictment.defendants),
            # An indictment passes no sentence, so TWLJP leaves these empty.
            "term_of_imprisonment": dict.fromkeys(("death_penalty", "imprisonment", "life_imprisonment")),
        },
    }


def _write(records: list[Record], out: Path, overwrite: bool) -> None:
    if out.suffix.lower() not in (".json", ".jsonl"):
        records = [_row(record) for record in records]
    write_table({key: [record[key] for record in records] for key in records[0]}, out, overwrite)


def _row(record: Record) -> Record:
    meta = record["meta"]
    return {
        "file": record["file"],
        "criminals": "; ".join(meta["criminals"]),
        "accusation": meta["accusation"],
        "relevant_articles": "; ".join(meta["relevant_articles_org"]),
        "fact": record["fact"],
    }
