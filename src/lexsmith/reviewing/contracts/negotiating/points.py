"""The few points that are worth negotiating, from the broken rules and the flags."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from lexsmith.core.document import Document, Sentence
from lexsmith.reviewing.contracts.negotiating.drafting import Drafter
from lexsmith.reviewing.contracts.playbooks.rules import Proposal, RuleCheck

if TYPE_CHECKING:
    from lexsmith.reviewing.contracts.findings import Finding

MOST_POINTS = 10


@dataclass(frozen=True)
class Point:
    problem: str
    """For our own side only."""
    question: str
    sentence: Sentence | None = None
    """None for a clause that is missing."""
    proposal: Proposal | None = None
    rule: str | None = None
    topic: str | None = None

    def record(self) -> dict[str, Any]:
        place = {name: getattr(self.sentence, name, None) for name in ("clause", "text", "start", "end")}
        said = {name: getattr(self, name) or None for name in ("rule", "topic", "problem", "question")}
        return {**place, **said, "proposal": self.proposal and self.proposal.text}


def points_to_negotiate(
    document: Document, findings: Sequence["Finding"], checks: Sequence[RuleCheck], drafter: Drafter
) -> list[Point]:
    """Broken rules, serious flags, missing clauses, then other flags. What favours our side is no point."""
    sentences = {sentence.start: sentence for sentence in document.sentences}
    flags = [f for f in findings if f.is_flag and f.text and f.effect != "favours" and not f.minor]
    flags.sort(key=lambda flag: (flag.effect == "unclear", not flag.serious, -(flag.confidence or 0)))
    pressing = [flag for flag in flags if flag.serious and flag.effect != "unclear"]
    ranked: list[RuleCheck | Finding] = [
        *(check for check in checks if check.status == "broken"),
        *pressing,
        *(check for check in checks if check.status == "missing"),
        *flags[len(pressing) :],
    ]
    points: dict[object, Point] = {}
    for each in ranked:
        if len(points) == MOST_POINTS:
            break
        if isinstance(each, RuleCheck):
            point = point_of(each)
            points.setdefault(_clause_of(point.sentence, document) if point.sentence else each.id, point)
        elif each.repeats is None and (clause := _clause_of(sentences[each.start], document)) not in points:
            sentence, concern = sentences[each.start], f"{each.topic}.{each.concern}"
            proposal = drafter.for_flag(sentence, concern) if each.effect == "burdens" else None
            question = proposal.comment if proposal else each.question
            points[clause] = Point(each.reason or "", question or "", sentence, proposal, topic=each.topic)
    return list(points.values())


def point_of(check: RuleCheck) -> Point:
    rule = check.rule
    # A statement may be one that we want to be false, so only its reason says what is wrong.
    title = "" if rule.title == rule.statement and rule.why else f"Not met: “{rule.title.rstrip('.')}”."
    problem = f"{title} {rule.why}".strip()
    return Point(problem, check.question, next(iter(check.evidence), None), check.proposal, rule.id)


def _clause_of(sentence: Sentence, document: Document) -> object:
    """Its number, which the items of a list share, or else its paragraph."""
    if sentence.clause:
        return ("clause", sentence.clause.partition("(")[0] or sentence.clause)
    return next((each for each in document.paragraphs if each.end >= sentence.end), sentence)
