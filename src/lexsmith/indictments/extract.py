"""Taiwanese indictments in, TWLJP records out."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from lexsmith.batch.mapping import map_inputs
from lexsmith.core.errors import InputError, UnreadFilesError
from lexsmith.core.files import Destination, Source
from lexsmith.core.progress import log
from lexsmith.core.results import Result, counted
from lexsmith.documents.read import find_sources, read_sources
from lexsmith.indictments.parsing import Indictment, parse_indictment
from lexsmith.indictments.sections import find_indictments
from lexsmith.indictments.text import compact
from lexsmith.tables.texts import Paths, as_paths
from lexsmith.tables.writers import check_table_output, write_table

Record = dict[str, Any]


class Records(Result, list[Record]):
    """A list of TWLJP records. Its data frame is the flat table."""

    def _headline(self) -> str:
        return counted(len(self), "indictment")

    def _rows(self) -> Iterable[Record]:
        return map(_row, self)


def extract(
    indictments: Paths,
    out: str | Path | None = None,
    *,
    general_articles: bool = False,
    encoding: str | None = None,
    overwrite: bool = False,
) -> Records:
    """A TWLJP record for each indictment in the files and folders, in order.

    If some cannot be parsed, the rest are written and `UnreadFilesError` carries them as its `result`.
    """
    sources = find_sources(as_paths(indictments), encoding)
    if not sources:
        raise InputError("No indictments were given. Name at least one file or folder.")
    if destination := Destination.of(out, overwrite):
        check_table_output(destination, sources)
    namesakes = Counter(source.path.name for source in sources)
    failures: list[str] = []
    job = partial(_indictments_in, general_articles=general_articles)
    records = Records(
        _record(indictment, path.name if namesakes[path.name] == 1 else str(path))
        for path, indictment in map_inputs(job, sources, failures, activity="Extracting")
    )
    if destination and records:
        _write(records, destination)
    if failures:
        raise UnreadFilesError(failures, records)
    return records


def _indictments_in(
    source: Source, failures: list[str], *, general_articles: bool
) -> Iterator[tuple[Path, Indictment]]:
    document = next(read_sources([source], failures), None)
    if document is None or document.unread:
        # Already among the failures. The missing part may hold facts or a second charge.
        return
    text = compact(document.text)
    try:
        spans = find_indictments(text)
    except InputError as error:
        failures.append(f"{source}: {error}")
        return
    if len(spans) > 1:
        log.info("%s: holds %d indictments.", source, len(spans))
    for position, span in enumerate(spans, start=1):
        try:
            yield source.path, parse_indictment(text, span, general_articles)
        except InputError as error:
            which = f", indictment {position}" if len(spans) > 1 else ""
            failures.append(f"{source}{which}: {error}")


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


def _write(records: list[Record], out: Destination) -> None:
    if out.path.suffix.lower() not in (".json", ".jsonl"):
        records = [_row(record) for record in records]
    write_table({key: [record[key] for record in records] for key in records[0]}, out)


def _row(record: Record) -> Record:
    meta = record["meta"]
    return {
        "file": record["file"],
        "criminals": "; ".join(meta["criminals"]),
        "accusation": meta["accusation"],
        "relevant_articles": "; ".join(meta["relevant_articles_org"]),
        "fact": record["fact"],
    }
