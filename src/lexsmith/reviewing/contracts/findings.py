"""The result of a contract review, as plain data."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, Self, get_args

from lexsmith.core.document import Document
from lexsmith.core.lazy import Lazy
from lexsmith.core.results import Result, counted
from lexsmith.reviewing.contracts.checks.proofreading import Slip
from lexsmith.reviewing.contracts.contract import VERDICTS, Clause, Party, Verdict
from lexsmith.reviewing.contracts.deal.summary import Summary
from lexsmith.reviewing.contracts.negotiating.points import Point
from lexsmith.reviewing.contracts.playbooks.rules import RuleCheck
from lexsmith.reviewing.outputs.json_pieces import Sections, json_value

KEY_TOPICS = ("governing_law", "jurisdiction", "arbitration", "liability")

Effect = Literal["burdens", "unclear", "favours"]
EFFECTS: tuple[Effect, ...] = get_args(Effect)
"""In the order of listing."""

JSON_FORMAT = 1


@dataclass(frozen=True)
class Finding:
    """What a check says of one sentence, where `text` is `Document.text[start:end]`.

    A finding on the whole contract, such as that a clause is missing, has no text, and both offsets are 0.
    """

    file: str
    clause: str | None = None
    text: str = ""
    start: int = 0
    end: int = 0
    verdict: Verdict | None = "fair"
    """None for a sentence that is not judged: it is mostly redacted, or the model gave no answer."""
    topic: str | None = None
    reason: str | None = None
    question: str | None = None
    confidence: float | None = None
    """The model's probability that a flagged sentence is unfair, or that a fair one is fair."""
    heading: str | None = None
    page: int | None = None
    lead_in: str | None = None
    is_lead_in: bool = False
    triggers: tuple[str, ...] = ()
    """The words that weigh most towards the flag."""
    burdens: str | None = None
    favours: str | None = None
    effect: Effect | None = None
    """On the party that the user named."""
    concern: str | None = None
    """The kind of problem within its topic, such as `at_will`."""
    serious: bool = False
    minor: bool = False
    repeats: int | None = None
    """The `start` of the flag that stands for the same problem."""
    guideline: str | None = None
    """`twin` for a sentence that is fair because the other party has a like term."""
    rationale: str | None = None
    """A prompted model's own reasoning."""

    @classmethod
    def on(cls, document: Document, index: int, **said: Any) -> Self:
        """A finding on the document's sentence at `index`."""
        sentence = vars(document.sentences[index])
        place = ("clause", "text", "start", "end", "heading", "page", "lead_in", "is_lead_in")
        return cls(document.file, **{name: sentence[name] for name in place}, **said)

    @property
    def is_flag(self) -> bool:
        return self.verdict in ("clearly_unfair", "potentially_unfair")

    @property
    def is_key_term(self) -> bool:
        return self.verdict == "fair" and self.topic in KEY_TOPICS and not self.is_lead_in

    def record(self) -> dict[str, Any]:
        return {**vars(self), "key_term": self.is_key_term}


@dataclass(frozen=True)
class ContractReview(Result):
    document: Document
    parties: Sequence[Party]
    findings: Sequence[Finding]
    """One for each sentence, in reading order. Any on the whole contract follow."""
    party: Party | None = None
    """The one that the user named."""
    clauses: Sequence[Clause] = ()
    summary: Summary = field(default_factory=Summary)
    proofreading: Sequence[Slip] = ()
    playbook: str | None = None
    checks: Sequence[RuleCheck] = ()
    """One for each of the playbook's rules."""
    points: Sequence[Point] = ()
    """To negotiate, the most pressing first."""

    def listed(self, all_sentences: bool = False) -> list[Finding]:
        """Flags, worst first and the named party's burdens before all; then key terms; then the rest."""
        flags = [each for each in self.findings if each.is_flag and (all_sentences or each.repeats is None)]
        key_terms = [finding for finding in self.findings if finding.is_key_term]
        key_terms.sort(key=lambda finding: KEY_TOPICS.index(finding.topic or ""))
        rest = [finding for finding in self.findings if not (finding.is_flag or finding.is_key_term)]
        return sorted(flags, key=_urgency) + key_terms + (rest if all_sentences else [])

    def shown(self, all_sentences: bool) -> list[Finding]:
        return self.listed(all_sentences) + ([] if all_sentences else self.not_judged)

    @property
    def parties_described(self) -> str:
        return "; ".join(party.described for party in self.parties)

    @property
    def not_judged(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.verdict is None]

    def _headline(self) -> str:
        return f"{self.document.file}, {counted(sum(each.is_flag for each in self.listed()), 'flag')}"

    def _rows(self) -> Iterable[Mapping[str, Any]]:
        return (finding.record() for finding in self.listed())


@dataclass(frozen=True)
class Review(Result):
    contracts: Sequence[ContractReview]
    failures: Sequence[str] = ()
    """A message for each file or page that could not be read."""
    all_sentences: bool = False

    @property
    def findings(self) -> list[Finding]:
        return [finding for contract in self.contracts for finding in contract.listed(self.all_sentences)]

    @property
    def passed(self) -> bool:
        """No rule is broken or missing in any contract. Some may be unclear."""
        return not any(check.fails for contract in self.contracts for check in contract.checks)

    def to_json(self) -> dict[str, Any]:
        return json_value(self.sections())

    def sections(self) -> Sections:
        contracts, every = self.contracts, self.all_sentences
        return {
            "format": JSON_FORMAT,
            "findings": Lazy(lambda: (found.record() for each in contracts for found in each.listed(every))),
            "not_judged": Lazy(lambda: (vars(found) for each in contracts for found in each.not_judged)),
            "documents": Lazy(lambda: map(_document_record, contracts)),
            "failures": list(self.failures),
        }

    def _headline(self) -> str:
        flags = sum(finding.is_flag for finding in self.findings)
        unread = f", {len(self.failures)} not read" if self.failures else ""
        return f"{counted(len(self.contracts), 'contract')}, {counted(flags, 'flag')}{unread}"

    def _rows(self) -> Iterable[Mapping[str, Any]]:
        return (finding.record() for finding in self.findings)

    def _column_names(self) -> Sequence[str]:
        return list(Finding("").record())


def _document_record(contract: ContractReview) -> dict[str, Any]:
    return {
        "file": contract.document.file,
        "sentences": len(contract.document.sentences),
        "parties": [asdict(party) for party in contract.parties],
        "party": contract.party.name if contract.party else None,
        "summary": contract.summary.record(),
        "points": [point.record() for point in contract.points],
        "playbook": contract.playbook,
        "checks": [check.record() for check in contract.checks],
        "proofreading": [slip.record() for slip in contract.proofreading],
        "clauses": [vars(clause) for clause in contract.clauses],
        "notices": list(contract.document.notices),
    }


def _urgency(flag: Finding) -> tuple[int, bool, int, float]:
    return (
        EFFECTS.index(flag.effect or "unclear"),
        flag.minor,
        VERDICTS.index(flag.verdict or "fair"),
        -(flag.confidence or 0.0),
    )
