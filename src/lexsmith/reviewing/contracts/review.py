"""`lexsmith.review`: from files to a review, and to its output."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lexsmith.batch.folder import map_to_parts, parts_folder
from lexsmith.batch.mapping import map_inputs, suits_workers
from lexsmith.core.errors import InputError
from lexsmith.core.files import Destination, Source
from lexsmith.core.predictions import Classifier
from lexsmith.core.progress import log
from lexsmith.documents.read import find_sources
from lexsmith.language_models.prompting.reference import ModelReference
from lexsmith.reviewing.contracts.findings import ContractReview, Finding, Review
from lexsmith.reviewing.contracts.playbooks.reading import open_playbook
from lexsmith.reviewing.contracts.presenting import FORMATS, export
from lexsmith.reviewing.contracts.reviewer import Reviewer, party_not_found
from lexsmith.reviewing.contracts.sentence_models import verdict_task
from lexsmith.reviewing.gathering import gathered
from lexsmith.reviewing.outputs.files import check_destination
from lexsmith.tables.texts import Paths, as_paths


def review(
    contracts: Paths,
    *,
    party: str | None = None,
    playbook: str | Path | None = None,
    minor: bool = False,
    all_sentences: bool = False,
    model: str | Path | Classifier = "contracts",
    task: str | Path | None = None,
    explain_with: str | None = None,
    base_url: str | None = None,
    out: str | Path | None = None,
    internal: bool = False,
    redline: bool = False,
    overwrite: bool = False,
    encoding: str | None = None,
    low_memory: bool = False,
    ray: str | None = None,
) -> Review:
    """Review contract files and folders of them, and write the result to `out` if it is given.

    A file that cannot be read is named in `Review.failures` and the others are still reviewed.
    If none can be read, `InputError` is raised. With `low_memory` the contracts wait in a temporary file.
    With `ray` the findings are only in `out`, a folder.
    """
    sources = find_sources(as_paths(contracts), encoding)
    destination = Destination.of(out, overwrite)
    if redline and (internal or not (destination and destination.path.suffix.lower() == ".docx")):
        raise InputError(
            "A redline is a Word file for the other side. Use --out FILE.docx, without --internal."
        )
    if ray and playbook is not None:
        raise InputError("--ray writes only the flags, so it cannot check a playbook. Leave one of them out.")
    rules = None if playbook is None else open_playbook(playbook)
    if ray:
        parts_folder(destination)
    elif destination:
        check_destination(destination, sources, FORMATS)
    reference = ModelReference(model, Source.of(task, encoding), base_url, default_task=verdict_task)
    reviewer = Reviewer(reference, party, minor, explain_with, rules, redline)
    # Opening the models here refuses a bad one before any file is read.
    _, explainer = reviewer.judge, reviewer.explainer
    parallel = not (explainer or reviewer.reads_whole) and suits_workers(reference.classifier)
    if ray:
        return Review([], _to_parts(_Rows(reviewer, all_sentences), sources, destination, ray, parallel))
    failures: list[str] = []
    results = map_inputs(reviewer, sources, failures, activity="Reviewing", parallel=parallel)
    reviews = gathered(results, failures, low_memory)
    if party is not None:
        _check_party_found(party, reviews)
    result = Review(reviews, failures, all_sentences)
    if destination:
        export(result, destination.path, overwrite, internal, redline)
    return result


@dataclass(frozen=True)
class _Rows:
    """A row for each finding, and for each sentence that was not judged."""

    reviewer: Reviewer
    all_sentences: bool

    def __call__(self, source: Source, failures: list[str]) -> Iterator[dict[str, Any]]:
        for contract in self.reviewer(source, failures):
            if self.reviewer.party is not None and contract.party is None:
                log.warning("%s", party_not_found(self.reviewer.party, contract))
            yield from (finding.record() for finding in contract.shown(self.all_sentences))


def _to_parts(
    rows: _Rows, sources: Sequence[Source], out: Destination | None, ray: str, parallel: bool
) -> list[str]:
    import polars

    from lexsmith.tables.formats.parquet import schema_of_fields

    schema = schema_of_fields(Finding) | {"key_term": polars.Boolean}
    own = rows.reviewer
    settings = repr((own.model.version, own.party, own.minor, own.explain_with, rows.all_sentences))
    return map_to_parts(rows, sources, out, schema=schema, settings=settings, ray=ray, parallel=parallel)


def _check_party_found(name: str, reviews: Sequence[ContractReview]) -> None:
    messages = [party_not_found(name, contract) for contract in reviews if contract.party is None]
    if len(messages) == len(reviews):
        raise InputError(messages[0])
    for message in messages:
        log.warning("%s", message)
