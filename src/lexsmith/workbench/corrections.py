"""A person's corrections, laid over the model's notes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from lexsmith.core.document import Sentence
from lexsmith.reviewing.outputs.markup import Kind, Markup, Note, place_of
from lexsmith.workbench.database import NotFoundError
from lexsmith.workbench.reviews import Reviewed

_UNMARKED = Kind("Not marked", "plain")
# Downloads list what calls for action, and a person's question does, whatever the sentence's verdict.
_ASKED = Kind("Your question", "amber", plural="Your questions")


@dataclass(frozen=True)
class Correction:
    """None leaves a field as the model has it."""

    verdict: str | None = None
    topic: str | None = None
    question: str | None = None
    burdens: str | None = None
    """The party that a flag weighs on."""
    dismissed: bool = False
    """The sentence is no key term."""
    revision: int = 0


class Annotator:
    """Sentences are known by their position in the document."""

    def __init__(self, reviewed: Reviewed) -> None:
        self.reviewed = reviewed
        self.sentences = reviewed.marked.document.sentences
        self._verdict_of = {kind: verdict for verdict, kind in reviewed.verdicts.items()}
        self._background = next((v for v, kind in reviewed.verdicts.items() if not kind.is_flag), None)
        self._plain = reviewed.verdicts[self._background] if self._background else _UNMARKED

    @cached_property
    def notes(self) -> dict[int, Note]:
        """The model's first note on each sentence, the most important first."""
        position = {sentence.start: index for index, sentence in enumerate(self.sentences)}
        notes: dict[int, Note] = {}
        for note in self.reviewed.marked.notes:
            if note.text and note.start in position:
                notes.setdefault(position[note.start], note)
        return notes

    @cached_property
    def other_notes(self) -> list[Note]:
        """Such as that a clause is missing. They cannot be corrected."""
        placed = set(map(id, self.notes.values()))
        return [note for note in self.reviewed.marked.notes if id(note) not in placed]

    def suggested(self, sentence: int) -> str | None:
        """The model's verdict. A sentence that was not judged has none."""
        note = self.notes.get(sentence)
        if note is None:
            return self._background
        return None if note.kind.tone == "grey" else self._verdict_of.get(note.kind, self._background)

    def sentence(self, position: int) -> Sentence:
        if position not in range(len(self.sentences)):
            raise NotFoundError(f"The document has no sentence {position}.")
        return self.sentences[position]

    def is_added(self, sentence: int, verdict: str | None) -> bool:
        """Whether the verdict flags a sentence that the model did not."""
        kind, note = self.reviewed.verdicts.get(verdict or ""), self.notes.get(sentence)
        return bool(kind and kind.is_flag and not (note and note.kind.is_flag))

    def effect(self, burdened: str) -> str:
        party = self.reviewed.party
        return f"Favours {party}" if party and burdened != party else f"Burdens {burdened}"

    def note(self, sentence: int, correction: Correction) -> Note:
        note = self.notes.get(sentence) or self._blank(sentence)
        verdict, is_added = correction.verdict, self.is_added(sentence, correction.verdict)
        if verdict in self.reviewed.verdicts and verdict != self.suggested(sentence):
            kind = self.reviewed.verdicts[verdict]
            if not (kind.is_flag and note.kind.is_flag):
                # The model's reasons were for another verdict.
                note = replace(note, emphasis=(), remarks={}, to_send="", tags=_with(note.tags, Effect=""))
            tags = _with(note.tags, Checked="Added" if is_added else "Changed")
            note = replace(note, kind=kind, confidence=None, tags=tags)
        elif correction.dismissed and note.kind.tone == "blue":
            note = replace(note, kind=self._plain, remarks={}, tags={"Checked": "Dismissed"})
        elif verdict:
            note = replace(note, tags=_with(note.tags, Checked="Accepted"))
        burdened = correction.burdens or (self.reviewed.party if is_added else None)
        if burdened and note.kind.is_flag and self.effect(burdened) != note.tags.get("Effect"):
            note = replace(note, tags=_with(note.tags, Effect=self.effect(burdened)), to_send="")
        return replace(
            note,
            tags=_with(note.tags, Topic=correction.topic),
            remarks=_with(note.remarks, Question=correction.question),
            to_send=note.to_send if correction.question is None else correction.question,
        )

    def markup(self, corrections: Mapping[int, Correction], doubt: str | None) -> Markup:
        """What is downloaded. What was dismissed is left out, unless the person asks about it."""
        markup, marked = self.reviewed.markup, self.reviewed.marked
        notes = list(self.other_notes)
        for sentence in {**self.notes, **corrections}:
            correction = corrections.get(sentence, Correction())
            note = self.note(sentence, correction)
            if correction.question and not note.kind.is_flag:
                notes.append(replace(note, kind=_ASKED))
            elif note.kind.tone != "plain":
                notes.append(note)
        kinds = list(markup.kinds)
        if any(note.kind == _ASKED for note in notes):
            kinds.insert(sum(kind.is_flag for kind in kinds), _ASKED)
        # For a named party, the order is by who is burdened.
        rank = {kind: 0 if self.reviewed.party and kind.is_flag else n for n, kind in enumerate(kinds)}
        notes.sort(key=lambda note: rank[note.kind])
        if doubt and not markup.failures:
            markup = replace(markup, failures=[f"{marked.document.file}: {doubt}"])
        return replace(markup, kinds=kinds, documents=[replace(marked, notes=notes)])

    def _blank(self, position: int) -> Note:
        each = self.sentence(position)
        return Note(self._plain, each.start, each.end, each.plain, place_of(each), lead_in=each.lead_in or "")


def _with(values: Mapping[str, str], **changes: str | None) -> dict[str, str]:
    """None leaves a value alone, and an empty text removes it."""
    given = {name: text for name, text in changes.items() if text is not None}
    return {name: text for name, text in {**values, **given}.items() if text}
