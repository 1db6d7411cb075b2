"""The result of a contract review, as plain data."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal, get_args

from lexsmith.core.document import Document
from lexsmith.core.spool import Lazy
from lexsmith.reviewing.outputs.json_pieces import Sections, json_value

Verdict = Literal["clearly_unfair", "potentially_unfair", "fair"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
"""Worst first."""

SUBJECT_TOPICS = (
    "termination",
    "unilateral_change",
    "indemnity",
    "liability",
    "governing_law",
    "jurisdiction",
    "arbitration",
)
"""What a sentence is about whatever its verdict. The remaining topics describe a flag."""
TOPICS = (*SUBJECT_TOPICS, "other", "unbounded_right", "vague_term")
KEY_TOPICS = ("governing_law", "jurisdiction", "arbitration", "liability")

Effect = Literal["burdens", "unclear", "favours"]
EFFECTS: tuple[Effect, ...] = get_args(Effect)
"""In the order of listing."""

JSON_FORMAT = 1


@dataclass(frozen=True)
class Party:
    name: str
    """As prose refers to it: "Acme", "the Vendor"."""
    aliases: tuple[str, ...]
    """Every way in which the contract refers to it."""
    legal_name: str | None = None


@dataclass(frozen=True)
class Finding:
    """The judgement of one sentence. `text` is `Document.text[start:end]`."""

    file: str
    clause: str | None
    text: str
    start: int
    end: int
    verdict: Verdict | None
    """None for a sentence that is not judged: it is redacted, or the model gave no answer."""
    topic: str | None = None
    reason: str | None = None
    question: str | None = None
    confidence: float | None = None
    """The model's probability that a flagged sentence is unfair, or that a fair one is fair."""
    heading: str | None = None
    page: int | None = None
    lead_in: str | None = None
    is_lead_in: bool = False
    """It introduces a list, and is judged and listed with each item."""
    triggers: tuple[str, ...] = ()
    """The words that caused the flag."""
    burdens: str | None = None
    favours: str | None = None
    effect: Effect | None = None
    """On the party that the user named."""
    guideline: str | None = None
    """The guideline that made this sentence fair although the model flagged it."""
    rationale: str | None = None
    """A prompted model's own reasoning."""

    @property
    def is_flag(self) -> bool:
        return self.verdict in ("clearly_unfair", "potentially_unfair")

    @property
    def is_key_term(self) -> bool:
        return self.verdict == "fair" and self.topic in KEY_TOPICS and not self.is_lead_in

    def record(self) -> dict[str, Any]:
        return {**vars(self), "key_term": self.is_key_term}


@dataclass(frozen=True)
class ContractReview:
    document: Document
    parties: Sequence[Party]
    findings: Sequence[Finding]
    """One for each sentence, in reading order."""
    party: Party | None = None
    """The one that the user named."""

    def listed(self, all_sentences: bool = False) -> list[Finding]:
        """Flags, worst first and the named party's burdens before all; then key terms; then the rest."""
        flags = [finding for finding in self.findings if finding.is_flag]
        flags = sorted(flags if all_sentences else _without_repeats(flags), key=_urgency)
        key_terms = [finding for finding in self.findings if finding.is_key_term]
        key_terms.sort(key=lambda finding: KEY_TOPICS.index(finding.topic or ""))
        rest = [finding for finding in self.findings if not (finding.is_flag or finding.is_key_term)]
        return flags + key_terms + (rest if all_sentences else [])

    @property
    def not_judged(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.verdict is None]


@dataclass(frozen=True)
class Review:
    contracts: Sequence[ContractReview]
    failures: Sequence[str] = ()
    """A message for each file or page that could not be read."""
    all_sentences: bool = False

    @property
    def findings(self) -> list[Finding]:
        return [finding for contract in self.contracts for finding in contract.listed(self.all_sentences)]

    def to_json(self) -> dict[str, Any]:
        return json_value(self.sections())

    def sections(self) -> Sections:
        contracts, every = self.contracts, self.all_sentences
        return {
            "format": JSON_FORMAT,
            "findings": Lazy(lambda: (found.record() for each in contracts for found in each.listed(every))),
            "not_judged": Lazy(lambda: (vars(found) for each in contracts for found in each.not_judged)),
            "documents": Lazy(lambda: map(_summary, contracts)),
            "failures": list(self.failures),
        }


def _summary(contract: ContractReview) -> dict[str, Any]:
    return {
        "file": contract.document.file,
        "sentences": len(contract.findings),
        "parties": [asdict(party) for party in contract.parties],
        "party": contract.party.name if contract.party else None,
        "notices": list(contract.document.notices),
    }


def _without_repeats(flags: Sequence[Finding]) -> list[Finding]:
    """Words in a lead-in that raise one and the same question for every item are listed once."""
    return [
        flag
        for previous, flag in zip([None, *flags], flags, strict=False)
        if not (
            previous
            and flag.lead_in
            and (previous.lead_in, previous.question) == (flag.lead_in, flag.question)
        )
        or any(trigger in " ".join(flag.text.split()) for trigger in flag.triggers)
    ]


def _urgency(flag: Finding) -> tuple[int, int, bool, float]:
    return (
        EFFECTS.index(flag.effect or "unclear"),
        VERDICTS.index(flag.verdict or "fair"),
        flag.topic == "vague_term",
        -(flag.confidence or 0.0),
    )
