"""The cases that an opinion overrules, with a person's edits laid over those that the model found."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from lexsmith.core.errors import InputError
from lexsmith.core.printable import printable
from lexsmith.reviewing.opinions.authorities import Case
from lexsmith.reviewing.opinions.presenting import IN_PART, place_in_opinion
from lexsmith.reviewing.opinions.references import citations_in
from lexsmith.reviewing.outputs.markup import Note, Row
from lexsmith.workbench.corrections import Annotator, Correction
from lexsmith.workbench.database import ConflictError
from lexsmith.workbench.reviews import Reviewed
from lexsmith.workbench.schemes import NOT_OVERRULING, OVERRULING

_AFTER_THE_CASE = re.compile(rf" \({IN_PART}\).*|, by .*")


@dataclass(frozen=True)
class ListedCase:
    name: str = ""
    citation: str = ""
    """With any parallel citations after it, between semicolons."""
    in_part: bool = False
    reported: bool = False
    """The opinion tells of an earlier overruling, and does not make it."""
    by: str = ""
    sentence: int | None = None
    removed: bool = False

    def __str__(self) -> str:
        return str(Case(self.name, self.citation.partition("; ")[0]))

    def tidied(self) -> "ListedCase":
        citation = "; ".join(filter(None, map(printable, self.citation.split(";"))))
        by = printable(self.by) if self.reported else ""
        return replace(self, name=printable(self.name), citation=citation, by=by)


class CaseList:
    """`edits` are by key. That of a found case is its name and citation, which outlast a new review."""

    def __init__(
        self, as_found: Annotator, corrections: Mapping[int, Correction], edits: Mapping[str, ListedCase]
    ) -> None:
        self._as_found, self._corrections, self.edits = as_found, corrections, edits
        self.found: dict[str, ListedCase] = {}
        self._rows: dict[str, Row] = {}
        position = {sentence.start: n for n, sentence in enumerate(as_found.sentences)}
        for reported, overview in enumerate(as_found.reviewed.marked.overviews):
            for row in overview.rows:
                name, citation, extent, _ = row.cells
                cited = "; ".join(filter(None, (citation, str(row.details["Parallel citations"]))))
                by, sentence = str(row.details["Overruled by"]), position.get(row.start or 0)
                case = ListedCase(name, cited, extent == IN_PART, bool(reported), by, sentence).tidied()
                self.found[str(case)], self._rows[str(case)] = case, row
        self.cases = self.found | dict(edits)
        self._named_in: dict[str, set[int]] = {}
        for sentence, note in as_found.notes.items():
            for named in "; ".join(note.remarks.values()).split("; "):
                self._named_in.setdefault(_AFTER_THE_CASE.sub("", named), set()).add(sentence)

    def edited(self, key: str, before: ListedCase | None, after: ListedCase | None) -> dict[str, ListedCase]:
        """The edits with one more. None stands for a case that has not been added."""
        if before != self.cases.get(key):
            raise ConflictError("This case was changed in another tab. Check it, then try again.")
        if after is None or (after := after.tidied()) == self.found.get(key):
            return {other: case for other, case in self.edits.items() if other != key}
        if not (after.name or citations_in(after.citation) or after.removed):
            raise InputError("Give the case's name, or a citation such as 316 U.S. 455.")
        if after.sentence is not None:
            self._as_found.sentence(after.sentence)
        others = (str(case) for other, case in self.cases.items() if other != key and self._stands(other))
        if not after.removed and str(after).casefold() in map(str.casefold, others):
            raise InputError(f"{after} is on the list already.")
        return {**self.edits, key: after}

    def is_dismissed(self, key: str) -> bool:
        """Whether the person has rejected every sentence that the case rests on."""
        case = self.cases[key]
        given = [
            self._corrections.get(n, Correction())
            for n in {case.sentence, *self._sentences(key)}
            if n is not None
        ]
        return case.sentence is not None and all(
            each.dismissed if case.reported else each.verdict == NOT_OVERRULING for each in given
        )

    def unnamed(self) -> list[int]:
        """The sentences that are flagged as overruling, but on which no listed case rests."""
        named = {
            n
            for key, case in self.cases.items()
            if not case.removed
            for n in (case.sentence, *self._sentences(key))
        }
        annotator, corrections = Annotator(self.reviewed), self._corrections
        return [
            n
            for n in sorted({*annotator.notes, *corrections}.difference(named))
            if (corrections.get(n, Correction()).verdict or annotator.suggested(n)) == OVERRULING
        ]

    def row(self, key: str) -> Row:
        case, found = self.cases[key], self.found.get(key)
        if case == found:
            return self._rows[key]
        start, details = None, dict[str, str | float]()
        if found and case.sentence == found.sentence:
            start, details = self._rows[key].start, {**self._rows[key].details, "Confidence": ""}
        elif case.sentence is not None:
            sentence = self._as_found.sentences[case.sentence]
            start, details = sentence.start, {"Sentence": sentence.plain, "Place": place_in_opinion(sentence)}
        citation, _, parallel = case.citation.partition("; ")
        checked = "Corrected" if found else "Added"
        details |= {"Overruled by": case.by, "Parallel citations": parallel, "Checked": checked}
        last = case.by if case.reported else checked
        return Row((case.name, citation, IN_PART if case.in_part else "whole", last), start, details)

    @cached_property
    def reviewed(self) -> Reviewed:
        """The review with the list as it stands, and with the notes that name an edited case written anew."""
        reviewed, marked = self._as_found.reviewed, self._as_found.reviewed.marked
        standing = list(filter(self._stands, self.cases))
        overviews = [
            replace(
                overview, rows=[self.row(key) for key in standing if self.cases[key].reported == reported]
            )
            for reported, overview in enumerate(marked.overviews)
        ]
        touched = {n for key in self.edits for n in (*self._named_in.get(key, ()), *self._sentences(key))}
        notes = [None if n in touched else note for n, note in self._as_found.notes.items()]
        notes += [*map(self._note, sorted(touched)), *self._as_found.other_notes]
        marked = replace(marked, notes=list(filter(None, notes)), overviews=overviews)
        return replace(reviewed, markup=replace(reviewed.markup, documents=[marked]))

    def _stands(self, key: str) -> bool:
        return not (self.cases[key].removed or self.is_dismissed(key))

    def _sentences(self, key: str) -> set[int]:
        """Those whose notes name the case."""
        case, found, named = (
            self.cases[key],
            self.found.get(key, ListedCase()),
            self._named_in.get(key, set()),
        )
        if case.removed:
            return set()
        if case.sentence == found.sentence:
            return named
        return {n for n in named - {found.sentence} | {case.sentence} if n is not None}

    def _note(self, sentence: int) -> Note | None:
        named = [case for key, case in self.cases.items() if sentence in self._sentences(key)]
        if not named:
            return None
        reported = all(case.reported for case in named)
        told = "; ".join(
            f"{case}{f' ({IN_PART})' * case.in_part}{f', by {case.by}' * bool(case.by)}"
            for case in named
            if case.reported == reported
        )
        note, kind = (
            self._as_found.note(sentence, Correction()),
            self._as_found.reviewed.markup.kinds[reported],
        )
        remarks = {"Reported" if reported else "Overruled": told}
        return replace(
            note, kind=kind, remarks=remarks, confidence=note.confidence if kind == note.kind else None
        )
