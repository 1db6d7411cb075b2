"""The result of a comparison, as plain data."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from lexsmith.core.results import Result, counted
from lexsmith.reviewing.contracts.compare.words import Kind, WordChange
from lexsmith.reviewing.contracts.findings import JSON_FORMAT, ContractReview, Finding


@dataclass(frozen=True)
class Change:
    kind: Kind
    old: str | None
    """The sentences on one line. None for what was added."""
    new: str | None
    favours: str | None
    """A party's name, or None where that is not clear."""
    words: Sequence[WordChange]
    tracked: bool | None
    """False if some of it was made without tracking. None unless the new version has tracked changes."""
    old_clause: str | None
    new_clause: str | None
    old_start: int | None
    old_end: int | None
    new_start: int
    """Offsets in each document's text. What was removed has an empty span where it stood."""
    new_end: int

    def record(self) -> dict[str, Any]:
        return {**vars(self), "words": [{"old": each.old, "new": each.new} for each in self.words]}


@dataclass(frozen=True)
class Comparison(Result):
    old: ContractReview
    new: ContractReview
    changes: Sequence[Change]
    """In the new version's order."""
    flags_raised: Sequence[Finding]
    flags_settled: Sequence[Finding]
    """These are findings on the old version."""
    summary_changes: Sequence[str]
    """The names of the summary's fields whose values moved."""
    failures: Sequence[str] = ()
    """A message for each part that could not be read."""

    def to_json(self) -> dict[str, Any]:
        old, new = self.old.summary.record(), self.new.summary.record()
        return {
            "format": JSON_FORMAT,
            "old": self.old.document.file,
            "new": self.new.document.file,
            "party": self.new.party and self.new.party.name,
            "summary_changes": [
                {"field": name, "old": old[name], "new": new[name]} for name in self.summary_changes
            ],
            "changes": [change.record() for change in self.changes],
            "flags_raised": [flag.record() for flag in self.flags_raised],
            "flags_settled": [flag.record() for flag in self.flags_settled],
            "failures": list(self.failures),
        }

    def _headline(self) -> str:
        return f"{self.new.document.file}, {counted(len(self.changes), 'change')}"

    def _rows(self) -> Iterable[Mapping[str, Any]]:
        return (change.record() for change in self.changes)

    def _column_names(self) -> Sequence[str]:
        return [field.name for field in fields(Change)]
