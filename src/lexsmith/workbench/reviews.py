"""Review a document with a model of any scheme, by the functions that the commands use."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

from lexsmith.core.document import Document
from lexsmith.core.errors import InputError
from lexsmith.language_models.prompting.reference import ModelReference
from lexsmith.reviewing.contracts import presenting
from lexsmith.reviewing.contracts.contract import VERDICTS, Party
from lexsmith.reviewing.contracts.findings import Review
from lexsmith.reviewing.contracts.reviewer import Reviewer
from lexsmith.reviewing.opinions.finding import find_overrulings
from lexsmith.reviewing.opinions.presenting import to_markup as opinion_markup
from lexsmith.reviewing.opinions.results import Overrulings
from lexsmith.reviewing.outputs.markup import Kind, MarkedDocument, Markup, Note, place_of
from lexsmith.runtime.model import SavedModel
from lexsmith.workbench.deals import Brief, Deal, read_deal
from lexsmith.workbench.models import Model
from lexsmith.workbench.schemes import CONTRACTS, NO_LABEL, NOT_OVERRULING, OVERRULING
from lexsmith.workbench.tasks import joined, split


@dataclass(frozen=True)
class Reviewed:
    """One document with the model's notes. This is what the workspace stores."""

    markup: Markup
    verdicts: dict[str, Kind]
    """What a person can say of a sentence."""
    parties: Sequence[str] = field(default_factory=list)
    party: str | None = None
    legal_names: dict[str, str] = field(default_factory=dict)
    """By the name in `parties`, where the contract gives one."""
    deal: Deal | None = None
    """Of a contract that has just been read. It is stored apart."""

    @property
    def marked(self) -> MarkedDocument:
        return self.markup.documents[0]


def review_with(model: Model, document: Document, failures: Sequence[str], brief: Brief) -> Reviewed:
    """The result's `party` is None if the document has no such party."""
    if model.scheme == CONTRACTS:
        if refusal := (reviewer := reviewer_of(model)).refusal(document):
            raise InputError(refusal)
        return of_deal(read_deal(reviewer, document, brief), failures)
    if model.scheme == OVERRULING:
        markup = opinion_markup(opinion_review(model, document, failures))
        # A download lists sentences, since those are what a person marks and corrects.
        markup = replace(markup, overviews_are_the_table=False)
        return Reviewed(
            markup, {OVERRULING: markup.kinds[0], NOT_OVERRULING: Kind("Not overruling", "plain")}
        )
    return _by_label(model.classifier, document, failures)


def reviewer_of(model: Model) -> Reviewer:
    return Reviewer(ModelReference(model.classifier))


def of_deal(deal: Deal, failures: Sequence[str]) -> Reviewed:
    review = deal.review
    markup = presenting.to_markup(Review([review], failures))
    # The deal has the overviews, which follow the user's decisions.
    markup = replace(markup, documents=[replace(markup.documents[0], overviews=())])
    by_tone = {kind.tone: kind for kind in markup.kinds}
    kinds = by_tone["red"], by_tone["amber"], by_tone["plain"]
    verdicts: dict[str, Kind] = dict(zip(VERDICTS, kinds, strict=True))
    names, party = [each.name for each in review.parties], review.party.name if review.party else None
    return Reviewed(markup, verdicts, names, party, legal_names_of(review.parties), deal)


def legal_names_of(parties: Sequence[Party]) -> dict[str, str]:
    return {each.name: each.legal_name for each in parties if each.legal_name}


def opinion_review(model: Model, document: Document, failures: Sequence[str]) -> Overrulings:
    if model.scheme != OVERRULING:
        raise InputError(f'"{model.name}" cannot find overrulings: it needs two labels, one "{OVERRULING}".')
    return Overrulings([find_overrulings(document, model.classifier)], tuple(failures))


def _by_label(classifier: SavedModel, document: Document, failures: Sequence[str]) -> Reviewed:
    """For a task's own labels: mark every sentence that does not have the background label."""
    sentences = [each for each in document.sentences if not (each.is_heading or each.is_lead_in)]
    (head,) = classifier.task.heads
    background = NO_LABEL if head.multi_label else head.background
    kinds = {label: Kind(label, "amber") for label in head.labels if label != background}
    if background:
        kinds[background] = Kind("No label" if head.multi_label else background, "plain")
    notes = []
    if sentences:
        answers = classifier.predict([sentence.with_lead_in for sentence in sentences])[head.name]
        for sentence, chosen, row in zip(sentences, answers.chosen, answers.probabilities, strict=True):
            verdict = joined(compress(head.labels, chosen))
            if verdict and verdict != background:
                notes.append(
                    Note(
                        kinds.setdefault(verdict, Kind(" + ".join(split(verdict)), "amber")),
                        sentence.start,
                        sentence.end,
                        sentence.plain,
                        place_of(sentence),
                        confidence=round(float(row[chosen].min()), 4),
                        lead_in=sentence.lead_in or "",
                    )
                )
    marked = MarkedDocument(document, notes)
    nothing_found = "No sentence was given a label of note."
    return Reviewed(Markup("Review", list(kinds.values()), [marked], failures, nothing_found), kinds)
