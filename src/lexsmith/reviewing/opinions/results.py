"""What `overrulings` returns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from lexsmith.core.document import Document, Sentence
from lexsmith.core.lazy import Lazy
from lexsmith.core.results import Result, counted
from lexsmith.reviewing.gathering import viewed
from lexsmith.reviewing.opinions.authorities import Case
from lexsmith.reviewing.opinions.voices import Voice
from lexsmith.reviewing.outputs.json_pieces import Sections, json_value


@dataclass(frozen=True)
class Passage:
    text: str
    start: int
    end: int
    page: int | None
    voice: Voice


@dataclass(frozen=True)
class OverruledCase:
    """A case that the opinion in `file` overrules."""

    file: str
    name: str | None
    citation: str | None
    parallel: tuple[str, ...]
    """Its citations in other reporters."""
    in_part: bool
    confidence: float
    passages: tuple[Passage, ...]
    """The court's plainest words come first."""


@dataclass(frozen=True)
class ReportedCase(OverruledCase):
    """A case that, as the opinion in `file` reports, was overruled before."""

    by: Case | None


@dataclass(frozen=True)
class Overruling:
    """A sentence that overrules."""

    file: str
    text: str
    start: int
    end: int
    confidence: float
    cases: tuple[Case, ...]
    """Empty where the sentence names no case and points to none."""
    page: int | None


@dataclass(frozen=True)
class Quotation:
    """What it takes to show a passage."""

    sentence: Sentence
    voice: Voice
    emphasis: tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class OpinionReview:
    document: Document
    overruled: tuple[OverruledCase, ...]
    reported: tuple[ReportedCase, ...]
    findings: tuple[Overruling, ...]
    quotations: Mapping[int, Quotation]
    """By the start of each passage and finding."""


@dataclass(frozen=True)
class Overrulings(Result):
    opinions: Sequence[OpinionReview]
    failures: tuple[str, ...] = ()
    """A message for each file, or scanned page, that could not be read."""

    @property
    def overruled(self) -> tuple[OverruledCase, ...]:
        return tuple(self._each("overruled"))

    @property
    def reported(self) -> tuple[ReportedCase, ...]:
        return tuple(self._each("reported"))

    @property
    def findings(self) -> tuple[Overruling, ...]:
        return tuple(self._each("findings"))

    @property
    def documents(self) -> Sequence[Document]:
        return viewed(lambda opinion: opinion.document, self.opinions)

    def to_json(self) -> dict[str, Any]:
        return json_value(self.sections())

    def sections(self) -> Sections:
        def section(name: str) -> Lazy[dict[str, Any]]:
            return Lazy(lambda: map(as_record, self._each(name)))

        found = {name: section(name) for name in ("overruled", "reported", "findings")}
        return {**found, "failures": list(self.failures)}

    def _each(self, name: str) -> Iterator[Any]:
        return (found for opinion in self.opinions for found in getattr(opinion, name))

    def _headline(self) -> str:
        return f"{counted(len(self.opinions), 'opinion')}, {counted(len(self.overruled), 'case')} overruled"

    def _column_names(self) -> Sequence[str]:
        return "file", "name", "citation", "in_part", "confidence", "passage"

    def _rows(self) -> Iterator[Mapping[str, Any]]:
        for case in self._each("overruled"):
            values = case.file, case.name, case.citation, case.in_part, case.confidence, case.passages[0].text
            yield dict(zip(self._column_names(), values, strict=True))


def as_record(found: Any) -> dict[str, Any]:
    """A dataclass as JSON has it, with lists for tuples."""

    def listed(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        return {name: list(value) if isinstance(value, tuple) else value for name, value in pairs}

    return asdict(found, dict_factory=listed)
