"""The points to negotiate, as the user's verdicts and decisions leave them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, cast

from lexsmith.core.document import Sentence
from lexsmith.reviewing.contracts.contract import Verdict
from lexsmith.reviewing.contracts.findings import EFFECTS, ContractReview, Finding
from lexsmith.reviewing.contracts.negotiating.drafting import Drafter
from lexsmith.reviewing.contracts.negotiating.points import Point, point_of, points_to_negotiate
from lexsmith.reviewing.contracts.playbooks.rules import Proposal, RuleCheck
from lexsmith.workbench.corrections import Annotator, Correction
from lexsmith.workbench.deals import Deal

State = Literal["open", "accepted", "left_out"]
Key = tuple[str, int]
"""The rule, or "" for a flag or a question; and the position of the sentence, or `NOWHERE`."""
NOWHERE = -1


@dataclass(frozen=True)
class Decision:
    """None leaves a field as it is proposed."""

    state: State = "open"
    wording: str | None = None
    comment: str | None = None
    revision: int = 0


@dataclass(frozen=True)
class Ask:
    """A point, with the words that it would change."""

    key: Key
    point: Point
    sentence: Sentence | None
    old: str
    proposed: str
    """The same as `old` where there is only a question."""
    decision: Decision
    check: RuleCheck | None
    is_own_question: bool

    @property
    def wording(self) -> str:
        return self.proposed if self.decision.wording is None else self.decision.wording

    @property
    def comment(self) -> str:
        return self.point.question if self.decision.comment is None else self.decision.comment

    @property
    def as_decided(self) -> Point:
        sentence, wording, proposal = self.sentence, self.wording, None
        if sentence and wording != self.old:
            added = wording[len(self.old) + 1 :] if wording.startswith(f"{self.old} ") else ""
            proposal = Proposal(wording, sentence.start, sentence.end, addition=added)
        elif wording != self.old:
            proposal = Proposal(wording, heading=self.point.proposal.heading if self.point.proposal else "")
        return replace(self.point, sentence=sentence, proposal=proposal, question=self.comment)

    @property
    def to_send(self) -> Point | None:
        """Wording goes only once it is accepted. A question that the user typed goes unless left out."""
        point = replace(self.as_decided, problem="")
        if self.decision.state == "open" and self.is_own_question:
            point = replace(point, proposal=None)
        elif self.decision.state != "accepted":
            return None
        return point if point.proposal or point.question else None


@dataclass(frozen=True)
class Negotiation:
    deal: Deal
    annotator: Annotator
    corrections: Mapping[int, Correction]
    decisions: Mapping[Key, Decision]
    is_docx: bool

    @cached_property
    def review(self) -> ContractReview:
        """With the user's verdicts in place of the model's."""
        findings = list(self.deal.review.findings)
        flagged = (
            n for n, each in enumerate(findings) if each.is_flag and each.text and each.repeats is None
        )
        for position in {*flagged, *self.annotator.notes, *self.corrections}:
            findings[position] = self._corrected(position, findings[position])
        return replace(self.deal.review, findings=findings)

    @cached_property
    def asks(self) -> list[Ask]:
        """The most pressing first, then the other rules that fail, then what the user has taken up."""
        asks: dict[Key, Ask] = {}
        for ask in map(self._ask, self._points()):
            asks.setdefault(ask.key, ask)
        return list(asks.values())

    @property
    def to_send(self) -> list[Point]:
        return [point for ask in self.asks if (point := ask.to_send)]

    def _points(self) -> Iterator[Point]:
        review, drafter = self.review, Drafter(self.deal.contract, self.review.party)
        yield from points_to_negotiate(review.document, review.findings, review.checks, drafter)
        yield from (point_of(check) for check in review.checks if check.fails)
        decided = {position for rule, position in self.decisions if not rule}
        for position in sorted({*decided, *self.corrections}):
            own, sentence = self.corrections.get(position, Correction()), self.annotator.sentences[position]
            if position in decided or own.question or self.annotator.is_added(position, own.verdict):
                yield from points_to_negotiate(review.document, [review.findings[position]], [], drafter)
            if own.question:
                yield Point("You asked about this.", own.question, sentence)
            # Another model's review does not take back what was accepted. The user's own verdict does.
            if self.decisions.get(("", position), Decision()).state == "accepted" and own.verdict != "fair":
                yield Point("You took this up in an earlier review.", "", sentence)

    @cached_property
    def _drafted(self) -> dict[Sentence | None, Point]:
        """A language model's drafts cannot be made again without it."""
        return {each.sentence: each for each in self.deal.review.points if each.proposal and not each.rule}

    def _ask(self, point: Point) -> Ask:
        typed, position_at = None, self.review.document.position_at
        if point.sentence and not point.rule:
            position, drafted = position_at(point.sentence.start), self._drafted.get(point.sentence)
            if (
                drafted
                and self.review.findings[position].effect == self.deal.review.findings[position].effect
            ):
                point = replace(point, proposal=drafted.proposal, question=drafted.question)
            typed = self.corrections.get(position, Correction()).question
            point = replace(point, question=typed or point.question)
        proposal, start = point.proposal, point.sentence.start if point.sentence else None
        start = proposal.start if proposal else start
        position = NOWHERE if start is None else position_at(start)
        sentence = None if start is None else self.annotator.sentences[position]
        check = next((each for each in self.review.checks if each.id == point.rule), None)
        # Two playbooks may use one id for different rules.
        key = f"{check.id} {check.rule.title}" if check else "", position
        old, proposed = self._wordings(sentence, proposal)
        return Ask(
            key, point, sentence, old, proposed, self.decisions.get(key, Decision()), check, bool(typed)
        )

    def _wordings(self, sentence: Sentence | None, proposal: Proposal | None) -> tuple[str, str]:
        """The whole sentence as it is and as it is proposed. Only a Word file's own spacing matters."""
        if not sentence:
            return "", proposal.text if proposal else ""
        text, old = self.review.document.text, sentence.text if self.is_docx else sentence.plain
        if not proposal or proposal.addition:
            return old, f"{old} {proposal.addition}" if proposal else old
        new = text[sentence.start : proposal.start] + proposal.text + text[proposal.end : sentence.end]
        return old, new if self.is_docx else " ".join(new.split())

    def _corrected(self, position: int, finding: Finding) -> Finding:
        own = self.corrections.get(position, Correction())
        note = self.annotator.note(position, own)
        if not note.kind.is_flag:
            return replace(finding, verdict="fair", effect=None, confidence=1) if finding.is_flag else finding
        verdict, said = own.verdict or self.annotator.suggested(position), note.tags.get("Effect", "").lower()
        effect = next((each for each in EFFECTS if said.startswith(each)), EFFECTS[1])
        return replace(
            finding,
            verdict=cast(Verdict, verdict),
            effect=effect if self.deal.review.party else None,
            burdens=own.burdens or finding.burdens,
            reason=note.remarks.get("Reason", "You flagged this sentence."),
            question=note.remarks.get("Question"),
            confidence=note.confidence or 1,
            serious=finding.serious if finding.is_flag else verdict == "clearly_unfair",
            repeats=None,
        )
