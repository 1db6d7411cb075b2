"""The review of one document: a reader makes a `Contract` of it, and each check adds its findings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from lexsmith.core.document import Document
from lexsmith.core.errors import InputError, did_you_mean
from lexsmith.core.files import Source
from lexsmith.core.language_model import LanguageModel
from lexsmith.core.predictions import Classifier
from lexsmith.documents.read import read_sources
from lexsmith.language_models.prompting.opening import open_named
from lexsmith.language_models.prompting.reference import ModelReference
from lexsmith.reviewing.contracts.checks import Check
from lexsmith.reviewing.contracts.checks.key_terms import fair_terms
from lexsmith.reviewing.contracts.checks.not_judged import not_judged
from lexsmith.reviewing.contracts.checks.proofreading import proofread
from lexsmith.reviewing.contracts.checks.unfair_terms import minor_vagueness, unfair_terms
from lexsmith.reviewing.contracts.contract import Contract, Party
from lexsmith.reviewing.contracts.deal.summary import summarise
from lexsmith.reviewing.contracts.findings import ContractReview, Effect, Finding
from lexsmith.reviewing.contracts.large_reader import LargeReader
from lexsmith.reviewing.contracts.negotiating.drafting import Drafter
from lexsmith.reviewing.contracts.negotiating.points import points_to_negotiate
from lexsmith.reviewing.contracts.parties import MAX_PARTIES, find_parties, match_party, party_as_written
from lexsmith.reviewing.contracts.playbooks.asking import model_draft
from lexsmith.reviewing.contracts.playbooks.checking import check_playbook, our_side
from lexsmith.reviewing.contracts.playbooks.nda import is_nda
from lexsmith.reviewing.contracts.playbooks.reading import open_playbook
from lexsmith.reviewing.contracts.playbooks.rules import Playbook
from lexsmith.reviewing.contracts.reader.reader import (
    ContractReader,
    built_in_reader,
    holds_reader,
    reader_of,
)
from lexsmith.reviewing.contracts.rewording import reworded
from lexsmith.reviewing.contracts.sentence_models import SentenceModel
from lexsmith.tables.languages import is_english

_TITLE = re.compile(
    r"(?i)(?<!entire )(?<!of )(?<!of the )(?<!this )\b(?:agreement|contract|addendum|terms of (?:service|use)"
    r"|terms and conditions)$"
)


@dataclass(frozen=True)
class Reviewer:
    """A copy by pickle leaves its models behind, and opens them again on first use."""

    model: ModelReference
    party: str | None = None
    minor: bool = False
    explain_with: str | None = None
    playbook: Playbook | None = None
    drafts: bool = False
    """A language model drafts an edit for each point too, at one call each."""

    def __call__(self, source: Source, failures: list[str]) -> Iterator[ContractReview]:
        for document in read_sources([source], failures):
            if refusal := self.refusal(document):
                failures.append(refusal)
            else:
                yield self.review(document, failures)

    def refusal(self, document: Document) -> str | None:
        if not isinstance(self.judge, ContractReader) or is_english(document.text):
            return None
        return (
            f"{document.file}: not reviewed, as it does not read as English prose. "
            "Translate it, or choose a model for its language."
        )

    def review(self, document: Document, failures: list[str]) -> ContractReview:
        return self.checked(self.contract(document, failures))

    def contract(self, document: Document, failures: list[str], given: Sequence[Party] = ()) -> Contract:
        """The slow half of a review. Parties that are `given` take the place of those that would be found."""
        document = _without_title(document)
        parties = given or find_parties(document)
        own = self.party and (match_party(self.party, parties) or party_as_written(self.party, document))
        if own and own not in parties:
            parties = [*parties[: MAX_PARTIES - 1], own]
        return self.read(document, parties, failures)

    def checked(self, contract: Contract) -> ContractReview:
        document, parties = contract.document, contract.parties
        us = match_party(self.party, parties) if self.party else None
        if self.party is None and self.playbook:
            us = our_side(self.playbook, parties)
        findings = run_checks(contract, self.checks)
        if self.party is not None or us:
            findings = [replace(f, effect=_effect(f, us)) if f.is_flag else f for f in findings]
        summary = summarise(document, parties, contract.clauses)
        result = ContractReview(
            document, parties, findings, us, contract.clauses, summary, proofread(document)
        )
        return self._decided(reworded(result, self.explainer) if self.explainer else result, contract)

    def _decided(self, review: ContractReview, contract: Contract) -> ContractReview:
        """Adds the playbook's checks and the points to negotiate."""
        us, model = review.party, self.judge.model if isinstance(self.judge, LargeReader) else None
        playbook = self.playbook or (
            open_playbook("nda") if is_nda(review.document, review.summary) else None
        )
        checks = check_playbook(playbook, contract, review.summary, us, model) if playbook else []
        points = points_to_negotiate(review.document, review.findings, checks, Drafter(contract, us))
        for at, point in enumerate(points):
            if model and us and self.drafts and not point.rule:
                drafted = model_draft(model, contract, us, point.question, point.sentence)
                points[at] = replace(point, proposal=drafted or point.proposal)
        return replace(review, playbook=playbook.name if playbook else None, checks=checks, points=points)

    def read(self, document: Document, parties: Sequence[Party], failures: list[str]) -> Contract:
        """Clause types always come from the built-in reader, as does whatever another model leaves unsaid."""
        if isinstance(self.judge, ContractReader):
            return self.judge.read(document, parties)
        if isinstance(self.judge, SentenceModel):
            return built_in_reader().read(document, parties, self.judge.judgements(document))
        given = self.judge.judgements(document, parties, failures)
        return built_in_reader().read(document, parties, given, keep_sure=is_english(document.text))

    @property
    def checks(self) -> list[Check]:
        return [unfair_terms, *([minor_vagueness] if self.minor else []), not_judged, fair_terms]

    @cached_property
    def judge(self) -> ContractReader | SentenceModel | LargeReader:
        name = self.model.model
        if self.reads_whole:
            return LargeReader(open_named(str(name), self.model.base_url))
        classifier: Any = self.model.classifier
        if holds_reader(classifier):
            return reader_of(classifier)
        return SentenceModel(classifier, "The model" if classifier is name else str(name))

    @property
    def reads_whole(self) -> bool:
        """A task file describes labels for single sentences, so with one a server is asked about each."""
        return str(self.model.model).startswith("openai:") and self.model.task is None

    @cached_property
    def explainer(self) -> LanguageModel | None:
        return open_named(self.explain_with, self.model.base_url) if self.explain_with else None

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}


def run_checks(contract: Contract, checks: Sequence[Check]) -> list[Finding]:
    """A sentence keeps the finding of the first check that speaks of it. Those on the whole come last."""
    on_sentences: dict[int, Finding] = {}
    on_whole = []
    for check in checks:
        for finding in check(contract):
            if finding.text:
                on_sentences.setdefault(finding.start, finding)
            else:
                on_whole.append(finding)
    return [on_sentences[start] for start in sorted(on_sentences)] + on_whole


def review_document(
    document: Document,
    model: Classifier,
    party: str | None = None,
    minor: bool = False,
    playbook: Playbook | None = None,
) -> ContractReview:
    """Review one document that is already in memory. The result's `party` is None if it has no such party."""
    reviewer = Reviewer(ModelReference(model), party, minor, playbook=playbook)
    if refusal := reviewer.refusal(document):
        raise InputError(refusal)
    return reviewer.review(document, [])


def party_not_found(name: str, contract: ContractReview) -> str:
    known = contract.parties_described or "none"
    aliases = [alias for party in contract.parties for alias in party.aliases]
    return (
        f'{contract.document.file}: no party is called "{name}". Parties found: {known}.'
        f"{did_you_mean(name, aliases) or ' Give the name as the contract writes it.'}"
    )


def _without_title(document: Document) -> Document:
    """The document's title, as a heading, does not help to find or to judge a clause."""
    first = next((sentence.heading for sentence in document.sentences if sentence.heading), "")
    if not _TITLE.search(first):
        return document
    sentences = (
        replace(each, heading=None) if each.heading == first else each for each in document.sentences
    )
    return replace(document, sentences=tuple(sentences))


def _effect(flag: Finding, party: Party | None) -> Effect:
    if party and party.name in (flag.burdens, flag.favours):
        return "burdens" if flag.burdens == party.name else "favours"
    return "unclear"
