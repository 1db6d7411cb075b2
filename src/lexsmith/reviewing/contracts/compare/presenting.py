"""A comparison in the reader's words, ready for any output."""

import textwrap
from bisect import bisect_left
from collections.abc import Sequence

from lexsmith.core.document import Document, Sentence
from lexsmith.reviewing.contracts.compare.changes import Change, Comparison
from lexsmith.reviewing.contracts.deal.showing import LABELS, shown
from lexsmith.reviewing.contracts.findings import Finding
from lexsmith.reviewing.outputs.markup import (
    Kind,
    MarkedDocument,
    Markup,
    Note,
    Overview,
    Piece,
    Row,
    place_of,
    where_is,
)

_KINDS = {kind: Kind(kind.title(), "amber") for kind in ("changed", "added", "removed", "moved")}


def to_markup(comparison: Comparison) -> Markup:
    old, new = comparison.old.document, comparison.new.document
    facts = {"Compared with": old.file}
    if comparison.new.party:
        facts["Compared for"] = comparison.new.party.name
    notes = [_note(change, comparison) for change in comparison.changes]
    untracked = [
        Row([note.kind.label, _shortened(_words(change)), note.place], change.new_start)
        for change, note in zip(comparison.changes, notes, strict=True)
        if change.tracked is False
    ]
    flags = [
        *(Row(["Raised", *_flag(flag, new)], flag.start) for flag in comparison.flags_raised),
        *(Row(["Settled", *_flag(flag, old)]) for flag in comparison.flags_settled),
    ]
    overviews = [
        Overview("Values that moved", ["What", "Was", "Now"], _moved_values(comparison)),
        Overview("Changes that were not tracked", ["Change", "Words", "Where"], untracked),
        Overview("Flags", ["Flag", "Reason", "Where"], flags),
    ]
    return Markup(
        title="Contract comparison",
        kinds=list(_KINDS.values()),
        documents=[MarkedDocument(new, notes, facts, overviews)],
        failures=comparison.failures,
        nothing_found="No word has changed.",
        caveat="This comparison is an aid, not legal advice.",
    )


def _moved_values(comparison: Comparison) -> list[Row]:
    old, new = dict(comparison.old.summary.entries()), dict(comparison.new.summary.entries())
    return [
        Row(
            [
                LABELS[name],
                *("; ".join(shown(e.value) for e in each[name]) or "not found" for each in (old, new)),
            ],
            new[name][0].sentence.start if new[name] else None,
        )
        for name in comparison.summary_changes
    ]


def _note(change: Change, comparison: Comparison) -> Note:
    old, new, party = comparison.old.document, comparison.new.document, comparison.new.party
    tags = {}
    if change.favours:
        is_against = party and change.favours != party.name
        tags["Effect"] = f"Burdens {party.name}" if party and is_against else f"Favours {change.favours}"
    if change.tracked is False:
        tags["Tracking"] = "Not tracked"
    was = place_of(_sentence_at(old, change.old_start or 0)) if change.old else ""
    now = place_of(_sentence_at(new, change.new_start)) if change.new else ""
    places = [now, was and f"was {was}" if change.kind in ("moved", "removed") else ""]
    # A highlight cannot leave its paragraph.
    ends = [paragraph.end for paragraph in new.paragraphs]
    end = min(change.new_end, ends[min(bisect_left(ends, change.new_start), len(ends) - 1)])
    return Note(
        kind=_KINDS[change.kind],
        start=change.new_start,
        end=end,
        text=change.new or change.old or "",
        place="; ".join(filter(None, places)),
        tags=tags,
        redline=_redline(change),
    )


def _redline(change: Change) -> list[Piece]:
    text, position = change.new or "", 0
    pieces: list[Piece] = []
    for each in change.words:
        space = " " if each.old and not each.new and each.new_start and each.old[0].isalnum() else ""
        pieces += [(text[position : each.new_start] + space, "same"), (each.old, "old"), (each.new, "new")]
        position = each.new_start + len(each.new)
    return [piece for piece in [*pieces, (text[position:], "same")] if piece[0]]


def _words(change: Change) -> str:
    words = (f"{each.old or '…'} → {each.new or '…'}" for each in change.words)
    return "; ".join(words) if change.old and change.new and change.words else change.new or change.old or ""


def _flag(flag: Finding, document: Document) -> Sequence[str]:
    return [flag.reason or "", where_is(_sentence_at(document, flag.start))]


def _sentence_at(document: Document, start: int) -> Sentence:
    return document.sentences[document.position_at(start)]


def _shortened(text: str) -> str:
    return textwrap.shorten(text, 200, placeholder="…")
