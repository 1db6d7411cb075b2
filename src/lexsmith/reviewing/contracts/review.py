"""The contract review job."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from lexsmith.batch.job import document_sources, parts_folder
from lexsmith.core.document import Document
from lexsmith.core.errors import InputError, did_you_mean
from lexsmith.core.language_model import LanguageModel
from lexsmith.core.predictions import Classifier
from lexsmith.core.progress import log, track
from lexsmith.core.spool import Spool
from lexsmith.documents.read import find_documents, read_each
from lexsmith.language_models.prompting.opening import open_named
from lexsmith.language_models.prompting.reference import ModelReference
from lexsmith.reviewing.contracts.findings import ContractReview, Effect, Finding, Party, Review
from lexsmith.reviewing.contracts.judging import BUILT_IN_THRESHOLDS, judge
from lexsmith.reviewing.contracts.lexicon import MAX_PARTIES, is_english
from lexsmith.reviewing.contracts.parties import find_parties, match_party, party_as_written
from lexsmith.reviewing.contracts.presenting import describe, export
from lexsmith.reviewing.contracts.prompted import reworded, verdict_task
from lexsmith.reviewing.contracts.scoring import Scorer
from lexsmith.reviewing.outputs.files import check_destination
from lexsmith.runtime.model import BUILT_IN, SavedModel
from lexsmith.tables.table import Columns
from lexsmith.tables.texts import as_paths


def review(
    contracts: str | Path | Iterable[str | Path],
    *,
    party: str | None = None,
    all_sentences: bool = False,
    model: str | Path | Classifier = "contracts",
    task: str | Path | None = None,
    explain_with: str | None = None,
    base_url: str | None = None,
    out: str | Path | None = None,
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
    files = find_documents(as_paths(contracts))
    if ray:
        parts_folder(out)
    elif out is not None:
        check_destination(Path(out), files, overwrite)
    reference = ModelReference(model, task, base_url, encoding=encoding, default_task=verdict_task)
    reviewer = Reviewer(reference, party, all_sentences, explain_with)
    explainer = reviewer.explainer
    Scorer(reference.classifier, str(model) if isinstance(model, str | Path) else "The model")
    if ray:
        return Review([], _on_ray(reviewer, files, parts_folder(out), ray, overwrite), all_sentences)
    failures: list[str] = []
    keep: Any = Spool if low_memory else list
    reviews = keep(reviewer.reviews(track(files, "Reviewing"), failures))
    if not reviews:
        raise InputError(" ".join(failures) or "No contract was given. Name a file or a folder.")
    if party is not None:
        _check_party_found(party, reviews)
    if explainer:
        reviews = keep(reworded(contract, explainer) for contract in reviews)
    result = Review(reviews, failures, all_sentences)
    if out is not None:
        export(result, out, overwrite)
    return result


@dataclass(frozen=True)
class Reviewer:
    model: ModelReference
    party: str | None
    all_sentences: bool
    explain_with: str | None

    @cached_property
    def explainer(self) -> LanguageModel | None:
        return open_named(self.explain_with, self.model.base_url) if self.explain_with else None

    def reviews(self, files: Iterable[Path], failures: list[str]) -> Iterator[ContractReview]:
        for document in read_each(files, failures, self.model.encoding):
            if _is_built_in(self.model.classifier) and not is_english(document.text):
                failures.append(
                    f"{document.file}: not reviewed, as it does not read as English prose. "
                    "Translate it, or pass a --model for its language."
                )
            else:
                yield review_document(document, self.model.classifier, self.party)

    def results(self, piece: Sequence[Path], failures: list[str]) -> Columns:
        """For a cluster: a row for each finding, and for each sentence that was not judged."""
        rows = []
        for contract in self.reviews(piece, failures):
            if self.party is not None and contract.party is None:
                log.warning("%s", _party_not_found(self.party, contract))
            if self.explainer:
                contract = reworded(contract, self.explainer)
            listed = contract.listed(self.all_sentences) + ([] if self.all_sentences else contract.not_judged)
            rows += [finding.record() for finding in listed]
        return {name: [row[name] for row in rows] for name in (*Finding.__dataclass_fields__, "key_term")}


def _on_ray(reviewer: Reviewer, files: Sequence[Path], out: Path, address: str, overwrite: bool) -> list[str]:
    import polars

    from lexsmith.batch.running import run_on_ray
    from lexsmith.tables.formats.parquet import schema_of_fields

    schema = schema_of_fields(Finding) | {"key_term": polars.Boolean}
    settings = repr((reviewer.model.version, reviewer.party, reviewer.all_sentences, reviewer.explain_with))
    # A fresh copy has not opened the explainer, which cannot cross to a worker.
    return run_on_ray(replace(reviewer), settings, document_sources(files), schema, out, address, overwrite)


def review_document(document: Document, model: Classifier, party: str | None = None) -> ContractReview:
    """Review one document that is already in memory. The result's `party` is None if it has no such party."""
    parties = find_parties(document)
    own = None if party is None else match_party(party, parties) or party_as_written(party, document)
    if own and own not in parties:
        parties = [*parties[: MAX_PARTIES - 1], own]
    findings = judge(document, model, parties, BUILT_IN_THRESHOLDS if _is_built_in(model) else None)
    if party is not None:
        findings = [replace(f, effect=_effect(f, own)) if f.is_flag else f for f in findings]
    return ContractReview(document, parties, findings, own)


def _is_built_in(model: Classifier) -> bool:
    """Or derived from it, and so sharing its language and calibration."""
    return isinstance(model, SavedModel) and (
        model.folder == BUILT_IN / "contracts" or model.manifest.base_model == "contracts"
    )


def _effect(flag: Finding, party: Party | None) -> Effect:
    if party and party.name in (flag.burdens, flag.favours):
        return "burdens" if flag.burdens == party.name else "favours"
    return "unclear"


def _check_party_found(name: str, reviews: Sequence[ContractReview]) -> None:
    messages = [_party_not_found(name, contract) for contract in reviews if contract.party is None]
    if len(messages) == len(reviews):
        raise InputError(messages[0])
    for message in messages:
        log.warning("%s", message)


def _party_not_found(name: str, contract: ContractReview) -> str:
    known = "; ".join(map(describe, contract.parties)) or "none"
    aliases = [alias for party in contract.parties for alias in party.aliases]
    return (
        f'{contract.document.file}: no party is called "{name}". Parties found: {known}.'
        f"{did_you_mean(name, aliases) or ' Give --party as the contract writes it.'}"
    )
