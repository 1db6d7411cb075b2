"""Review a document with a model of any scheme, by the functions that the commands use."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from lexsmith.core.document import Document
from lexsmith.core.errors import InputError
from lexsmith.reviewing.contracts import presenting
from lexsmith.reviewing.contracts.findings import VERDICTS, Review
from lexsmith.reviewing.contracts.lexicon import is_english
from lexsmith.reviewing.contracts.review import review_document
from lexsmith.reviewing.opinions.finding import Overrulings, find_overrulings
from lexsmith.reviewing.opinions.presenting import to_markup as opinion_markup
from lexsmith.reviewing.outputs.markup import Kind, MarkedDocument, Markup, Note, place_of
from lexsmith.runtime.model import SavedModel
from lexsmith.workbench.models import Model
from lexsmith.workbench.schemes import CONTRACTS, NOT_OVERRULING, OVERRULING


@dataclass(frozen=True)
class Reviewed:
    """One document with the model's notes. This is what the workspace stores."""

    markup: Markup
    verdicts: dict[str, Kind]
    """What a person can say of a sentence."""
    parties: Sequence[str] = field(default_factory=list)
    party: str | None = None

    @property
    def marked(self) -> MarkedDocument:
        return self.markup.documents[0]


def review_with(model: Model, document: Document, failures: Sequence[str], party: str | None) -> Reviewed:
    if model.scheme == CONTRACTS:
        review = contract_review(model, document, failures, party)
        markup, (contract,) = presenting.to_markup(review), review.contracts
        by_tone = {kind.tone: kind for kind in markup.kinds}
        kinds = by_tone["red"], by_tone["amber"], by_tone["plain"]
        verdicts: dict[str, Kind] = dict(zip(VERDICTS, kinds, strict=True))
        names = [each.name for each in contract.parties]
        return Reviewed(markup, verdicts, names, contract.party.name if contract.party else None)
    if model.scheme == OVERRULING:
        markup = opinion_markup(opinion_review(model, document, failures))
        # The list of all overruled cases would go stale with the first correction.
        markup = replace(markup, documents=[replace(markup.documents[0], facts={})])
        return Reviewed(
            markup, {OVERRULING: markup.kinds[0], NOT_OVERRULING: Kind("Not overruling", "plain")}
        )
    return _by_label(model.classifier, document, failures)


def contract_review(
    model: Model, document: Document, failures: Sequence[str], party: str | None, all_sentences: bool = False
) -> Review:
    if model.task is None and not is_english(document.text):
        raise InputError(
            f"{document.file}: not reviewed, as it does not read as English prose. "
            "Translate it, or choose a model trained on its language."
        )
    contract = review_document(document, model.classifier, party)
    if party is not None and contract.party is None:
        known = "; ".join(map(presenting.describe, contract.parties)) or "none"
        raise InputError(f'{document.file}: no party is called "{party}". Parties found: {known}.')
    return Review([contract], failures, all_sentences)


def opinion_review(model: Model, document: Document, failures: Sequence[str]) -> Overrulings:
    if model.scheme != OVERRULING:
        raise InputError(f'"{model.name}" cannot find overrulings: it needs two labels, one "{OVERRULING}".')
    found = find_overrulings(document, model.classifier)
    return Overrulings(tuple(found), (document,), tuple(failures))


def _by_label(classifier: SavedModel, document: Document, failures: Sequence[str]) -> Reviewed:
    """For a task's own labels: mark every sentence that does not have the background label."""
    sentences = [each for each in document.sentences if not (each.is_heading or each.is_lead_in)]
    (head,) = classifier.task.heads
    kinds = {label: Kind(label, "plain" if label == head.background else "amber") for label in head.labels}
    kinds = dict(sorted(kinds.items(), key=lambda entry: not entry[1].is_flag))
    notes = []
    if sentences:
        answers = classifier.predict([sentence.with_lead_in for sentence in sentences])[head.name]
        notes = [
            Note(
                kinds[str(label)],
                sentence.start,
                sentence.end,
                sentence.plain,
                place_of(sentence),
                confidence=round(float(row[head.labels.index(str(label))]), 4),
                lead_in=sentence.lead_in or "",
            )
            for sentence, label, row in zip(
                sentences, answers.decisions(), answers.probabilities, strict=True
            )
            if label not in (None, head.background)
        ]
    return Reviewed(
        Markup("Review", list(kinds.values()), [MarkedDocument(document, notes)], failures), kinds
    )
