"""A person's corrections, laid over the model's notes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from lexsmith.core.document import Sentence
from lexsmith.reviewing.outputs.markup import Kind, Markup, Note, place_of
from lexsmith.workbench.errors import NotFoundError
from lexsmith.workbench.reviews import Reviewed

_UNMARKED = Kind("Not marked", "plain")


@dataclass(frozen=True)
class Correction:
    """None leaves a field as the model has it."""

    verdict: str | None = None
    topic: str | None = None
    question: str | None = None
    revision: int = 0


class Annotator:
    """Sentences are known by their position in the document."""

    def __init__(self, reviewed: Reviewed) -> None:
        self.reviewed = reviewed
        self.sentences = reviewed.marked.document.sentences
        self._verdict_of = {kind: verdict for verdict, kind in reviewed.verdicts.items()}
        self._background = next((v for v, kind in reviewed.verdicts.items() if not kind.is_flag), None)

    @cached_property
    def notes(self) -> dict[int, Note]:
        """The model's, the most important first."""
        position = {sentence.start: index for index, sentence in enumerate(self.sentences)}
        return {position[note.start]: note for note in self.reviewed.marked.notes}

    def suggested(self, sentence: int) -> str | None:
        """The model's verdict. A redacted sentence has none."""
        note = self.notes.get(sentence)
        if note is None:
            return self._background
        return None if note.kind.tone == "grey" else self._verdict_of.get(note.kind, self._background)

    def sentence(self, position: int) -> Sentence:
        if position not in range(len(self.sentences)):
            raise NotFoundError(f"The document has no sentence {position}.")
        return self.sentences[position]

    def note(self, sentence: int, correction: Correction) -> Note:
        note = self.notes.get(sentence) or self._blank(sentence)
        tags, remarks = dict(note.tags), dict(note.remarks)
        if correction.verdict in self.reviewed.verdicts and correction.verdict != self.suggested(sentence):
            kind = self.reviewed.verdicts[correction.verdict]
            if not (kind.is_flag and note.kind.is_flag):
                # The model's reasons were for another verdict.
                note, remarks = replace(note, emphasis=()), {}
                tags.pop("Effect", None)
            tags["Checked"] = "Added" if kind.is_flag and not note.kind.is_flag else "Changed"
            note = replace(note, kind=kind, confidence=None)
        elif correction.verdict:
            tags["Checked"] = "Accepted"
        return replace(
            note,
            tags=_with(tags, "Topic", correction.topic),
            remarks=_with(remarks, "Question", correction.question),
        )

    def markup(self, corrections: Mapping[int, Correction]) -> Markup:
        """What is downloaded. A flag that was dismissed is left out."""
        markup, marked = self.reviewed.markup, self.reviewed.marked
        notes = [self.note(n, corrections.get(n, Correction())) for n in {**self.notes, **corrections}]
        notes = [note for note in notes if note.kind.tone != "plain"]
        # For a named party, the order is by who is burdened.
        rank = {kind: 0 if self.reviewed.party and kind.is_flag else n for n, kind in enumerate(markup.kinds)}
        notes.sort(key=lambda note: rank[note.kind])
        return replace(markup, documents=[replace(marked, notes=notes)])

    def _blank(self, position: int) -> Note:
        sentence = self.sentence(position)
        kind = self.reviewed.verdicts[self._background] if self._background else _UNMARKED
        place = place_of(sentence)
        return Note(kind, sentence.start, sentence.end, sentence.plain, place, lead_in=sentence.lead_in or "")


def _with(values: dict[str, str], name: str, value: str | None) -> dict[str, str]:
    return values if value is None else {key: text for key, text in (values | {name: value}).items() if text}
