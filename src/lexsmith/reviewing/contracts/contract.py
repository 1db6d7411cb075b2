"""A contract as a reader has understood it. Every check takes one of these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

from lexsmith.core.document import Document

Verdict = Literal["clearly_unfair", "potentially_unfair", "fair"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
"""Worst first."""


@dataclass(frozen=True)
class Party:
    name: str
    """As prose refers to it: "Acme", "the Vendor"."""
    aliases: tuple[str, ...]
    """Every way in which the contract refers to it, or to affiliates on its side."""
    legal_name: str | None = None

    @property
    def described(self) -> str:
        return self.name if self.legal_name in (None, self.name) else f"{self.name} ({self.legal_name})"


@dataclass(frozen=True)
class Clause:
    """A run of sentences of one type. `text` is `Document.text[start:end]`."""

    type: str
    text: str
    start: int
    end: int
    confidence: float


@dataclass(frozen=True)
class Judgement:
    """What a reader makes of one sentence."""

    verdict: Verdict | None = "fair"
    """None if the model gave no answer."""
    suspicion: float | None = None
    """The probability of being unfair. None for a heading, and where a model gives no figure."""
    topic: str | None = None
    concern: str = "general"
    """Which of the topic's entries in `concerns.toml` describes the problem."""
    burdens: Party | None = None
    """None if the reader is not sure, or if the problem is both sides'."""
    favours: Party | None = None
    serious: bool = False
    minor: bool = False
    """Routine vagueness, such as "promptly", in a sentence that is otherwise fair."""
    has_twin: bool = False
    """It looks one-sided, but the other party has a like term."""
    triggers: tuple[str, ...] = ()
    reason: str | None = None
    question: str | None = None
    """A language model's own wording, in place of the concern's."""
    rationale: str | None = None
    doubts_concern: bool = False
    doubts_side: bool = False
    """Sure enough to say, but not enough to clear a rule or to draft an edit."""

    @property
    def is_flag(self) -> bool:
        return self.verdict in ("clearly_unfair", "potentially_unfair")


@dataclass(frozen=True)
class Contract:
    document: Document
    parties: Sequence[Party]
    clauses: Sequence[Clause]
    judgements: Sequence[Judgement]
    """One for each of the document's sentences."""
    hints: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """By clause type or concern, the sentences that may be one, including those that fall short."""

    def clauses_of(self, *types: str) -> list[Clause]:
        return [clause for clause in self.clauses if clause.type in types]
