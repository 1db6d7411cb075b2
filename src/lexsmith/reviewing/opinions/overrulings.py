"""Find the sentences of an opinion that overrule a precedent."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from lexsmith.core.document import Document, Sentence
from lexsmith.core.errors import InputError
from lexsmith.core.predictions import Classifier
from lexsmith.documents.read import read_documents
from lexsmith.reviewing.opinions.cues import ASSENT, find_cues
from lexsmith.reviewing.opinions.mentions import Case, CaseIndex
from lexsmith.reviewing.opinions.targets import overruled_cases
from lexsmith.reviewing.outputs.files import check_destination, write_findings
from lexsmith.reviewing.outputs.markup import Kind, MarkedDocument, Markup, Note, place_of
from lexsmith.runtime.model import load

_LONGEST_ASSENT = 25
_OVERRULING = Kind("Overruling", "red", plural="Overrulings")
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


@dataclass(frozen=True)
class Overrulings:
    findings: tuple[Overruling, ...]
    documents: tuple[Document, ...]
    failures: tuple[str, ...]
    """A message for each file, or scanned page, that could not be read."""

    def to_json(self) -> dict[str, Any]:
        findings = [
            {**asdict(found), "cases": [asdict(case) for case in found.cases]} for found in self.findings
        ]
        return {"findings": findings, "failures": list(self.failures)}


def overrulings(
    opinions: str | Path | Iterable[str | Path],
    *,
    out: str | Path | None = None,
    overwrite: bool = False,
    encoding: str | None = None,
) -> Overrulings:
    """Read files or folders of opinions. Files that cannot be read are listed in the result's `failures`."""
    paths = [opinions] if isinstance(opinions, str | Path) else list(opinions)
    if out is not None:
        check_destination(Path(out), paths, overwrite)
    failures: list[str] = []
    documents = tuple(read_documents(paths, failures, encoding))
    if not documents:
        raise InputError(" ".join(failures) or "No opinion was given. Name a file or a folder.")
    model = load("overruling")
    findings = tuple(found for document in documents for found in find_overrulings(document, model))
    result = Overrulings(findings, documents, tuple(failures))
    if out is not None:
        write_findings(to_markup(result), result.to_json(), Path(out), overwrite)
    return result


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


def to_markup(result: Overrulings) -> Markup:
    by_file: dict[str, list[Overruling]] = {document.file: [] for document in result.documents}
    for found in result.findings:
        by_file[found.file].append(found)
    return Markup(
        title="Overrulings",
        kinds=[_OVERRULING],
        documents=[_marked(document, by_file[document.file]) for document in result.documents],
        failures=result.failures,
        nothing_found="No sentence was found that overrules a precedent.",
        caveat="This list is an aid, not legal advice or a citator.",
    )


def _marked(document: Document, findings: Sequence[Overruling]) -> MarkedDocument:
    sentences = {sentence.start: sentence for sentence in document.sentences}
    cases = dict.fromkeys(case for found in findings for case in found.cases)
    facts = {"Overruled": _listed(cases)} if cases else {}
    return MarkedDocument(document, [_note(found, sentences[found.start]) for found in findings], facts)


def _note(found: Overruling, sentence: Sentence) -> Note:
    return Note(
        _OVERRULING,
        found.start,
        found.end,
        sentence.plain,
        # The nearest heading of an opinion is often its caption, or another judge's name.
        place_of(replace(sentence, heading=None)),
        remarks={"Overruled": _listed(found.cases) or "no case is named here"},
        emphasis=[(found.start + cue.start, found.start + cue.end) for cue in find_cues(found.text)],
        confidence=found.confidence,
        lead_in=sentence.lead_in or "",
    )


def _listed(cases: Iterable[Case]) -> str:
    return "; ".join(", ".join(filter(None, (case.name, case.citation))) for case in cases)


def _without_marks(text: str) -> str:
    return " ".join(_PRINTERS_MARKS.sub("", text).split())
