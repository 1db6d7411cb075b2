"""A playbook's rules, and what each says of a contract, as plain data."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from lexsmith.core.document import Sentence
from lexsmith.reviewing.contracts.values.periods import Period
from lexsmith.reviewing.contracts.values.sums import Sum

Status = Literal["met", "broken", "missing", "unclear"]
Answer = Literal["yes", "no", "silent"]


@dataclass(frozen=True)
class Rule:
    """The keys of a `[[rule]]` table; docs/playbooks.md describes each."""

    id: str
    title: str
    require: tuple[str, ...] = ()
    forbid: tuple[str, ...] = ()
    model: str = ""
    require_like: tuple[str, ...] = ()
    forbid_like: tuple[str, ...] = ()
    mutual: str = ""
    value: str = ""
    at_least: Period | Sum | None = None
    at_most: Period | Sum | None = None
    one_of: tuple[str, ...] = ()
    propose: Period | Sum | None = None
    statement: str = ""
    accept: tuple[str, ...] = ("yes",)
    nda_point: str = ""
    optional: bool = False
    unless_we_are: tuple[str, ...] = ()
    why: str = ""
    ask: str = ""
    heading: str = ""
    wording: str = ""


@dataclass(frozen=True)
class Playbook:
    name: str
    rules: tuple[Rule, ...]
    we_are: tuple[str, ...] = ()
    they_are: tuple[str, ...] = ()
    """What contracts call each side, for when the user names no party."""


@dataclass(frozen=True)
class Answered:
    """What a contract says to a statement. There is evidence unless it is silent."""

    answer: Answer
    evidence: Sequence[Sentence] = ()
    is_sure: bool = True


@dataclass(frozen=True)
class Proposal:
    """Wording that is fit to send: `text` in place of `Document.text[start:end]`, or else a new clause."""

    text: str
    start: int | None = None
    end: int | None = None
    heading: str = ""
    addition: str = ""
    """If the old words all stay: the sentence that `text` adds after them."""
    comment: str = ""
    """Asks for just what the wording does. Empty where the rule's own question says that."""


@dataclass(frozen=True)
class RuleCheck:
    rule: Rule
    status: Status
    detail: str
    """What was found, in a sentence."""
    evidence: Sequence[Sentence] = ()
    answer: Answer | None = None
    proposal: Proposal | None = None
    question: str = ""
    """Fit to send."""

    @property
    def id(self) -> str:
        return self.rule.id

    @property
    def fails(self) -> bool:
        return self.status in ("broken", "missing")

    def record(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "title": self.rule.title,
            "status": self.status,
            "answer": self.answer,
            "detail": self.detail,
            "evidence": [{"text": each.text, "start": each.start, "end": each.end} for each in self.evidence],
            "why": self.rule.why or None,
            "question": self.question or None,
            "proposal": self.proposal and self.proposal.text,
        }
