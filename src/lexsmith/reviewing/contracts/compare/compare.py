"""`lexsmith.compare`: from two files to what changed, and to its output."""

import zipfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from lexsmith.core.document import Document
from lexsmith.core.errors import InputError
from lexsmith.core.files import Destination, Source
from lexsmith.core.predictions import HeadPredictions, Predictions
from lexsmith.documents.read import read_sources
from lexsmith.language_models.prompting.reference import ModelReference
from lexsmith.reviewing.contracts.compare.alignment import differences
from lexsmith.reviewing.contracts.compare.changes import Change, Comparison
from lexsmith.reviewing.contracts.compare.presenting import to_markup
from lexsmith.reviewing.contracts.compare.sides import Sides, shift_of
from lexsmith.reviewing.contracts.compare.words import Pair, words_of
from lexsmith.reviewing.contracts.deal.statements import Entry
from lexsmith.reviewing.contracts.findings import ContractReview, Finding
from lexsmith.reviewing.contracts.reviewer import Reviewer, party_not_found
from lexsmith.reviewing.outputs.files import check_destination, write_findings
from lexsmith.runtime.model import BUILT_IN, SavedModel

FORMATS = (".html", ".xlsx", ".csv", ".json")


def compare(
    old: str | Path,
    new: str | Path,
    *,
    party: str | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    encoding: str | None = None,
) -> Comparison:
    """What changed between two versions of a contract, which may be in different formats.

    A part of either that cannot be read is named in `Comparison.failures`.
    """
    sources = [Source(Path(file), encoding) for file in (old, new)]
    destination = Destination.of(out, overwrite)
    if destination:
        check_destination(destination, sources, FORMATS)
    failures: list[str] = []
    if folder := next((each for each in sources if each.path.is_dir()), None):
        raise InputError(f"{folder}: is a folder. Name two files, the old version and the new.")
    documents = list(read_sources(sources, failures))
    if len(documents) < 2:
        raise InputError(" ".join(failures))
    reviewer = Reviewer(ModelReference(_Remembering(BUILT_IN / "contracts")), party)
    # Changes are found in any language. Only what they mean needs English.
    was, now = (
        ContractReview(each, [], [Finding.on(each, at) for at in range(len(each.sentences))])
        if reviewer.refusal(each)
        else reviewer.review(each, failures)
        for each in documents
    )
    if party is not None and now.party is None:
        raise InputError(party_not_found(party, now))
    comparison = compare_reviews(was, now, failures)
    if destination:
        write_findings(to_markup(comparison), comparison.to_json(), destination)
    return comparison


class _Remembering(SavedModel):
    """Most sentences stand in both versions, and are read once."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._answers: dict[str, tuple[Predictions, int]] = {}

    def predict(self, texts: Sequence[str]) -> Predictions:  # type: ignore[override]
        unseen = [text for text in dict.fromkeys(texts) if text not in self._answers]
        fresh = super().predict(unseen)
        self._answers |= {text: (fresh, row) for row, text in enumerate(unseen)}
        rows = [self._answers[text] for text in texts]

        def gathered(name: str) -> HeadPredictions:
            parts = ("chosen", "probabilities", "abstained")
            arrays = {
                part: np.array([getattr(made[name], part)[row] for made, row in rows]) for part in parts
            }
            return replace(fresh[name], **arrays)  # type: ignore[arg-type]

        return {name: gathered(name) for name in fresh} if rows else fresh


def compare_reviews(old: ContractReview, new: ContractReview, failures: Sequence[str]) -> Comparison:
    """A DOCX that the documents' `file` names is opened, to tell which changes were tracked."""
    pairs, sides = differences(old.document, new.document), Sides(old, new)
    untracked = _untracked(old.document, new.document)
    changes, raised, settled = [], list[Finding](), list[Finding]()
    for pair in pairs:
        was, now = [old.findings[at] for at in pair.old], [new.findings[at] for at in pair.new]
        old_flags, new_flags = ([each for each in side if each.is_flag] for side in (was, now))
        if pair.words and (not (was and now) or shift_of(was, now)):
            raised += [] if old_flags else new_flags
            settled += [] if new_flags else old_flags
        place = new.findings[pair.follows].end if pair.follows >= 0 else 0
        change = Change(
            kind=pair.kind,
            old=_text(old.document, pair.old),
            new=_text(new.document, pair.new),
            favours=sides.favoured(was, now) if pair.words else None,
            words=pair.words,
            tracked=None if untracked is None else not (_marks(pair, new.document) & untracked),
            old_clause=was[0].clause if was else None,
            new_clause=now[0].clause if now else None,
            old_start=was[0].start if was else None,
            old_end=was[-1].end if was else None,
            new_start=now[0].start if now else place,
            new_end=now[-1].end if now else place,
        )
        changes.append(change)
    # Two formats of one text may be summed up a little differently.
    moved = _moved_values(old, new) if changes else []
    return Comparison(old, new, changes, raised, settled, moved, failures)


def _text(document: Document, indices: Sequence[int]) -> str | None:
    return " ".join(document.sentences[at].plain for at in indices) or None


def _moved_values(old: ContractReview, new: ContractReview) -> list[str]:
    return [
        name
        for (name, was), (_, now) in zip(old.summary.entries(), new.summary.entries(), strict=True)
        if _values(was) != _values(now)
    ]


def _values(entries: Sequence[Entry[object]]) -> set[object]:
    values = (entry.value for entry in entries)
    return {
        frozenset(each) if isinstance(each, tuple) else each.casefold() if isinstance(each, str) else each
        for each in values
    }


def _untracked(old: Document, new: Document) -> set[object] | None:
    """Marks of what differs from the old version even when every tracked change is rejected."""
    base = _before_changes(new)
    if base is None:
        return None
    pairs = differences(old, base)
    # Changes that were pending in the old version are rejected too, and are nobody's secret.
    if old_base := _before_changes(old):
        beneath = differences(old_base, base)
        left = {(each.old, each.new) for pair in beneath for each in pair.words}
        touched = {at for pair in beneath for at in pair.new}
        pairs = [
            pair
            for pair in pairs
            if touched.intersection(pair.new)
            or left.intersection((each.old, each.new) for each in pair.words)
        ]
    return {mark for pair in pairs for mark in _marks(pair, base)}


def _marks(pair: Pair, later: Document) -> set[object]:
    """What two comparisons with one old version share if they show the same change."""
    if pair.old:
        return set(pair.old)
    sentences = [words_of(later.sentences[at].plain) for at in pair.new]
    return {tuple(end) for words in sentences for end in (words[:8], words[-8:])}


def _before_changes(document: Document) -> Document | None:
    if not zipfile.is_zipfile(document.file):
        return None
    from lexsmith.documents.tracked_changes import read_before_changes

    return read_before_changes(Path(document.file))
