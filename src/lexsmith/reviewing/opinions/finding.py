"""Find the sentences of an opinion that overrule a precedent."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any

from lexsmith.core.document import Document
from lexsmith.core.predictions import Classifier
from lexsmith.core.spool import Lazy
from lexsmith.reviewing.opinions.cues import ASSENT, find_cues
from lexsmith.reviewing.opinions.mentions import Case, CaseIndex
from lexsmith.reviewing.opinions.targets import overruled_cases
from lexsmith.reviewing.outputs.json_pieces import Sections, json_value

_LONGEST_ASSENT = 25
# Star pages and footnote calls fall anywhere, even inside a citation. Westlaw's "at *3" is a pin cite.
_PRINTERS_MARKS = re.compile(
    r"(?<!at )\[?\*{1,3}\d{1,5}\]?|\b(\d{1,4})\*\1\b|\[\s?(?:Footnote )?\d{1,3}\s?\]"
)


@dataclass(frozen=True)
class Overruling:
    file: str
    text: str
    start: int
    end: int
    confidence: float
    cases: tuple[Case, ...]
    """Empty where the sentence names no case and points to none."""
    page: int | None

    def record(self) -> dict[str, Any]:
        return {**vars(self), "cases": [asdict(case) for case in self.cases]}


@dataclass(frozen=True)
class Overrulings:
    findings: tuple[Overruling, ...]
    documents: Sequence[Document]
    failures: tuple[str, ...]
    """A message for each file, or scanned page, that could not be read."""

    def to_json(self) -> dict[str, Any]:
        return json_value(self.sections())

    def sections(self) -> Sections:
        return {
            "findings": Lazy(lambda: map(Overruling.record, self.findings)),
            "failures": list(self.failures),
        }


def find_overrulings(document: Document, model: Classifier) -> list[Overruling]:
    texts = [_without_marks(sentence.with_lead_in) for sentence in document.sentences]
    # "The State asks us to overrule Smith. We agree." is one statement.
    statements = [
        f"{text} {following}" if len(following) < _LONGEST_ASSENT and ASSENT.match(following) else text
        for text, following in pairwise([*texts, ""])
    ]
    cues = {
        position: found
        for position, sentence in enumerate(document.sentences)
        if not sentence.is_lead_in and (found := find_cues(statements[position]))
    }
    if not cues:
        return []
    (answers,) = model.predict([statements[position] for position in cues]).values()
    column = answers.head.labels.index("overruling")
    flagged = {
        position: float(answers.probabilities[row, column])
        for row, position in enumerate(cues)
        if answers.chosen[row, column]
    }
    index = CaseIndex(texts if flagged else [])
    findings = []
    for position, confidence in flagged.items():
        sentence = document.sentences[position]
        cases = tuple(overruled_cases(texts, index, position, cues[position]))
        if not (cases or any(cue.explicit for cue in cues[position])):
            continue
        findings.append(
            Overruling(
                document.file,
                sentence.text,
                sentence.start,
                sentence.end,
                round(confidence, 4),
                cases,
                sentence.page,
            )
        )
    return findings


def _without_marks(text: str) -> str:
    return " ".join(_PRINTERS_MARKS.sub("", text).split())
