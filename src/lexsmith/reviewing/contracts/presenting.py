"""A contract review in the reader's words, ready for any output."""

import re
from collections import Counter
from pathlib import Path

from lexsmith.core.document import Sentence
from lexsmith.core.files import Destination, Source
from lexsmith.reviewing.contracts.contract import Party
from lexsmith.reviewing.contracts.deal.showing import glance, write_calendar
from lexsmith.reviewing.contracts.findings import ContractReview, Finding, Review
from lexsmith.reviewing.contracts.playbooks.rules import Proposal, Status
from lexsmith.reviewing.gathering import viewed
from lexsmith.reviewing.outputs.files import SUFFIXES, check_destination, write_findings
from lexsmith.reviewing.outputs.markup import (
    Kind,
    MarkedDocument,
    Markup,
    Note,
    Overview,
    Row,
    place_of,
    where_is,
)

FORMATS = (*SUFFIXES, ".ics")

_KEY_TERM = Kind("Key term", "blue", plural="Key terms")
_KINDS = {
    "clearly_unfair": Kind("Clearly unfair", "red"),
    "potentially_unfair": Kind("Potentially unfair", "amber"),
    "key_term": _KEY_TERM,
    None: Kind("Not judged", "grey"),
    "fair": Kind("Fair", "plain"),
}
_STATUSES: tuple[Status, ...] = ("broken", "missing", "unclear", "met")
_TOPICS = {"vague_term": "Vague wording", "other": "One-sided term"}
# Without a side to speak for, a question must not suggest to either side what to ask for.
_NEUTRAL_QUESTION = "Can we confirm that we read this the same way, as to {}?"
_NEUTRAL_POINTS = {
    "termination": "when the contract can be ended, and what follows",
    "unilateral_change": "what can be changed, and how",
    "indemnity": "which claims are covered",
    "liability": "who bears which loss",
    "warranty": "what is promised, and for how long",
    "payment": "what is payable, and when",
    "renewal": "how and when the contract renews",
    "exclusivity": "its scope and duration",
    "non_compete": "its scope and duration",
    "intellectual_property": "who owns and may use what",
    "data_use": "how the information is handled",
    "assignment": "which transfers are allowed",
    "vague_term": "what exactly is required",
    "unbounded_right": "how this right would be used in practice",
}


def to_markup(review: Review) -> Markup:
    return Markup(
        title="Contract review",
        kinds=list(_KINDS.values()),
        documents=viewed(lambda contract: _marked(contract, review.all_sentences), review.contracts),
        failures=review.failures,
        nothing_found="No sentence was flagged.",
        every_sentence=review.all_sentences,
    )


def export(
    review: Review, out: str | Path, overwrite: bool = False, internal: bool = False, redline: bool = False
) -> None:
    """Write the review in the format that the extension of `out` names.

    A Word copy holds only the questions that are fit to send, unless it is `internal`.
    A `redline` holds our proposals as tracked changes.
    """
    destination, markup = Destination(Path(out), overwrite), to_markup(review)
    if redline:
        from lexsmith.reviewing.contracts.negotiating.redline import write_redline

        check_destination(
            destination, [Source(Path(each.document.file)) for each in review.contracts], [".docx"]
        )
        write_redline(review.contracts[0], destination)
    elif destination.path.suffix.lower() == ".ics":
        summaries = (contract.summary for contract in review.contracts)
        write_calendar(zip(markup.names(), summaries, strict=True), destination)
    else:
        write_findings(markup, review.sections(), destination, internal=internal)


def _marked(contract: ContractReview, all_sentences: bool) -> MarkedDocument:
    sentences = {(sentence.start, sentence.end): sentence for sentence in contract.document.sentences}
    findings = contract.shown(all_sentences)
    facts = {"Parties": contract.parties_described or "none found"}
    if contract.party:
        facts["Reviewed for"] = contract.party.name
    notes = [_note(each, sentences.get((each.start, each.end)), contract) for each in findings]
    if contract.playbook:
        counts = Counter(check.status for check in contract.checks)
        tally = ", ".join(f"{counts[status]} {status}" for status in _STATUSES if counts[status])
        facts["Playbook"] = f"{contract.playbook} ({tally})"
    overviews = [glance(contract.summary), _points(contract), _checks(contract), _slips(contract)]
    return MarkedDocument(contract.document, notes, facts, overviews)


def _points(contract: ContractReview) -> Overview:
    rows = []
    for rank, point in enumerate(contract.points, 1):
        sentence = point.sentence
        cells = [
            str(rank),
            where_is(sentence) if sentence else "Missing",
            f"{point.problem} {point.question}".strip(),
        ]
        details = {
            "Sentence": sentence.with_lead_in if sentence else "",
            "Proposal": _proposed(point.proposal),
        }
        rows.append(Row(cells, sentence.start if sentence else None, details))
    return Overview("Points to negotiate", ["#", "Where", "Point"], rows)


def _checks(contract: ContractReview) -> Overview:
    rows = []
    for check in sorted(contract.checks, key=lambda check: _STATUSES.index(check.status)):
        first = next(iter(check.evidence), None)
        found = [check.detail, f"See {where_is(first)}." if first else "", _proposed(check.proposal)]
        evidence = "\n".join(sentence.with_lead_in for sentence in check.evidence)
        cells = [check.status.capitalize(), check.rule.title, " ".join(filter(None, found))]
        details = {"Evidence": evidence, "Why": check.rule.why, "Id": check.id}
        rows.append(Row(cells, first.start if first else None, details))
    return Overview("Playbook", ["Status", "Rule", "Found"], rows)


def _proposed(proposal: Proposal | None) -> str:
    if not proposal:
        return ""
    is_new = proposal.addition or proposal.start is None
    return f"{'Add' if is_new else 'Change to'}: “{' '.join((proposal.addition or proposal.text).split())}”"


def _slips(contract: ContractReview) -> Overview:
    rows = [
        Row([each.message, where_is(each.sentence)], each.sentence.start) for each in contract.proofreading
    ]
    return Overview("Proofreading", ["Slip", "Where"], rows)


def _note(finding: Finding, sentence: Sentence | None, contract: ContractReview) -> Note:
    tags, party = {}, contract.party
    if finding.topic:
        tags["Topic"] = _TOPICS.get(finding.topic, finding.topic.replace("_", " ").capitalize())
    if finding.is_flag and party:
        effect = finding.effect or "unclear"
        tags["Effect"] = (
            f"Effect on {party.name} unclear" if effect == "unclear" else f"{effect.title()} {party.name}"
        )
    elif finding.is_flag and finding.burdens:
        tags["Effect"] = f"Burdens {finding.burdens}"
    if finding.serious or finding.minor:
        tags["Weight"] = "Minor" if finding.minor else "Serious"
    remarks = {"Reason": finding.reason, "Question": finding.question}
    place = place_of(sentence) if sentence else ""
    return Note(
        kind=_KEY_TERM if finding.is_key_term else _KINDS[finding.verdict],
        start=finding.start,
        end=finding.end,
        text=sentence.plain if sentence else "",
        place=f"{place} (read by OCR)" if finding.page in contract.document.ocr_pages else place,
        tags=tags,
        remarks={name: remark for name, remark in remarks.items() if remark},
        emphasis=_spans(finding),
        confidence=finding.confidence if finding.is_flag else None,
        lead_in=finding.lead_in or "",
        to_send=_to_send(finding, party),
    )


def _to_send(finding: Finding, party: Party | None) -> str:
    """Never our reasoning, nor a question that would help the other side more than us."""
    if not finding.is_flag or finding.repeats is not None or finding.effect == "favours":
        return ""
    if finding.effect == "burdens":
        return finding.question or ""
    if party and finding.topic != "vague_term":
        return ""
    return _NEUTRAL_QUESTION.format(_NEUTRAL_POINTS.get(finding.topic or "", "how it applies"))


def _spans(finding: Finding) -> list[tuple[int, int]]:
    """Where the trigger words stand in the document, in which they may be spread over lines."""
    found = (
        re.search(r"\s+".join(map(re.escape, trigger.split())), finding.text) for trigger in finding.triggers
    )
    return [(finding.start + match.start(), finding.start + match.end()) for match in found if match]
