"""`lexsmith overrulings`."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from lexsmith.batch.mapping import map_inputs
from lexsmith.core.document import Document
from lexsmith.core.files import Destination, Source
from lexsmith.documents.read import find_sources, read_sources
from lexsmith.reviewing.gathering import gathered
from lexsmith.reviewing.opinions.finding import find_overrulings
from lexsmith.reviewing.opinions.presenting import to_markup
from lexsmith.reviewing.opinions.results import OpinionReview, Overruling, Overrulings, as_record
from lexsmith.reviewing.opinions.treatment import WEIGHTS
from lexsmith.reviewing.outputs.files import check_destination, write_findings
from lexsmith.tables.texts import Paths, as_paths


def overrulings(
    opinions: Paths,
    *,
    out: str | Path | None = None,
    overwrite: bool = False,
    encoding: str | None = None,
    low_memory: bool = False,
    ray: str | None = None,
) -> Overrulings:
    """List the cases that opinions overrule. Files that cannot be read are in the result's `failures`.

    With `low_memory` the results wait in a temporary file, and a document without any keeps only its name,
    unless `out` is a page or a Word copy. With `ray` the findings are only in `out`, a folder.
    """
    sources, destination = find_sources(as_paths(opinions), encoding), Destination.of(out, overwrite)
    if ray:
        return Overrulings((), tuple(_into_parts(sources, destination, ray)))
    if destination:
        check_destination(destination, sources)
    shows_text = destination and destination.path.suffix.lower() in (".html", ".docx")
    work = _without_idle_text if low_memory and not shows_text else _whole
    failures: list[str] = []
    reviews = gathered(map_inputs(work, sources, failures, activity="Reading"), failures, low_memory)
    result = Overrulings(reviews, tuple(failures))
    if destination:
        write_findings(to_markup(result), result.sections(), destination)
    return result


def _whole(source: Source, failures: list[str]) -> Iterator[OpinionReview]:
    return map(find_overrulings, read_sources([source], failures))


def _without_idle_text(source: Source, failures: list[str]) -> Iterator[OpinionReview]:
    for review in _whole(source, failures):
        yield (
            review
            if review.quotations
            else replace(review, document=Document(review.document.file, "", (), ()))
        )


def _rows(source: Source, failures: list[str]) -> Iterator[dict[str, Any]]:
    return (as_record(found) for review in _whole(source, failures) for found in review.findings)


def _into_parts(sources: Sequence[Source], out: Destination | None, ray: str) -> list[str]:
    from lexsmith.batch.folder import map_to_parts
    from lexsmith.tables.formats.parquet import schema_of_fields

    encodings = sorted({source.encoding or "" for source in sources})
    settings = repr((hashlib.sha256(WEIGHTS.read_bytes()).hexdigest(), encodings))
    return map_to_parts(_rows, sources, out, schema=schema_of_fields(Overruling), settings=settings, ray=ray)
