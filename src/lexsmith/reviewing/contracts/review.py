"""The contract review job."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from lexsmith.core.document import Document
from lexsmith.core.errors import InputError, did_you_mean
from lexsmith.core.predictions import Classifier
from lexsmith.core.progress import log
from lexsmith.documents.read import read_documents
from lexsmith.prompting.opening import open_classifier, open_named
from lexsmith.reviewing.contracts.findings import ContractReview, Effect, Finding, Party, Review
from lexsmith.reviewing.contracts.judging import BUILT_IN_THRESHOLDS, judge
from lexsmith.reviewing.contracts.lexicon import MAX_PARTIES, is_english
from lexsmith.reviewing.contracts.parties import find_parties, match_party, party_as_written
from lexsmith.reviewing.contracts.presenting import describe, export
from lexsmith.reviewing.contracts.prompted import reworded, verdict_task
from lexsmith.reviewing.contracts.scoring import Scorer
from lexsmith.reviewing.outputs.files import check_destination
from lexsmith.runtime.model import BUILT_IN, SavedModel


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
) -> Review:
    """Review contract files and folders of them, and write the result to `out` if it is given.

    A file that cannot be read is named in `Review.failures` and the others are still reviewed.
    If none can be read, `InputError` is raised.
    """
    paths = [contracts] if isinstance(contracts, str | Path) else list(contracts)
    if out is not None:
        check_destination(Path(out), paths, overwrite)
    classifier = open_classifier(model, task, base_url, encoding=encoding, default_task=verdict_task)
    explainer = open_named(explain_with, base_url) if explain_with else None
    Scorer(classifier, str(model) if isinstance(model, str | Path) else "The model")
    failures: list[str] = []
    reviews = []
    for document in read_documents(paths, failures, encoding):
        if _is_built_in(classifier) and not is_english(document.text):
            failures.append(
                f"{document.file}: not reviewed, as it does not read as English prose. "
                "Translate it, or pass a --model for its language."
            )
        else:
            reviews.append(review_document(document, classifier, party))
    if not reviews:
        raise InputError(" ".join(failures) or "No contract was given. Name a file or a folder.")
    if party is not None:
        _check_party_found(party, reviews)
    if explainer:
        reviews = [reworded(contract, explainer) for contract in reviews]
    result = Review(reviews, failures, all_sentences)
    if out is not None:
        export(result, out, overwrite)
    return result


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


def _check_party_found(name: str, reviews: list[ContractReview]) -> None:
    missing = [contract for contract in reviews if contract.party is None]
    for contract in missing:
        known = "; ".join(map(describe, contract.parties)) or "none"
        aliases = [alias for party in contract.parties for alias in party.aliases]
        message = (
            f'{contract.document.file}: no party is called "{name}". Parties found: {known}.'
            f"{did_you_mean(name, aliases) or ' Give --party as the contract writes it.'}"
        )
        if len(missing) == len(reviews):
            raise InputError(message)
        log.warning("%s", message)
