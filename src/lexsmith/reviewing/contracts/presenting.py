"""A contract review in the reader's words, ready for any output."""

import re
from dataclasses import replace
from pathlib import Path

from lexsmith.core.document import Sentence
from lexsmith.core.spool import mapped
from lexsmith.reviewing.contracts.findings import ContractReview, Finding, Party, Review
from lexsmith.reviewing.outputs.files import write_findings
from lexsmith.reviewing.outputs.markup import Kind, MarkedDocument, Markup, Note, place_of

_KEY_TERM = Kind("Key term", "blue", plural="Key terms")
_KINDS = {
    "clearly_unfair": Kind("Clearly unfair", "red"),
    "potentially_unfair": Kind("Potentially unfair", "amber"),
    "key_term": _KEY_TERM,
    None: Kind("Not judged", "grey"),
    "fair": Kind("Fair", "plain"),
}
_TOPICS = {"vague_term": "Vague wording", "other": "One-sided term"}


def to_markup(review: Review) -> Markup:
    return Markup(
        title="Contract review",
        kinds=list(_KINDS.values()),
        documents=mapped(lambda contract: _marked(contract, review.all_sentences), review.contracts),
        failures=review.failures,
        nothing_found="No sentence was flagged.",
        every_sentence=review.all_sentences,
    )


def export(review: Review, out: str | Path, overwrite: bool = False) -> None:
    """Write the review in the format that the extension of `out` names."""
    write_findings(to_markup(review), review.sections(), Path(out), overwrite)


def _marked(contract: ContractReview, all_sentences: bool) -> MarkedDocument:
    sentences = {sentence.start: sentence for sentence in contract.document.sentences}
    not_judged = sorted(contract.not_judged, key=lambda finding: finding.topic is None)
    findings = contract.listed(all_sentences) + ([] if all_sentences else not_judged)
    facts = {"Parties": "; ".join(map(describe, contract.parties)) or "none found"}
    if contract.party:
        facts["Reviewed for"] = contract.party.name
    notes = [_note(finding, sentences[finding.start], contract.party) for finding in findings]
    return MarkedDocument(contract.document, notes, facts)


def describe(party: Party) -> str:
    return f"{party.name} ({party.legal_name})" if party.legal_name not in (None, party.name) else party.name


def _note(finding: Finding, sentence: Sentence, party: Party | None) -> Note:
    tags = {}
    if finding.topic:
        tags["Topic"] = _TOPICS.get(finding.topic, finding.topic.replace("_", " ").capitalize())
    if finding.is_flag and party:
        effect = finding.effect or "unclear"
        tags["Effect"] = (
            f"Effect on {party.name} unclear" if effect == "unclear" else f"{effect.title()} {party.name}"
        )
    elif finding.is_flag and finding.burdens:
        tags["Effect"] = f"Burdens {finding.burdens}"
    remarks = {
        "Words": ", ".join(f"“{trigger}”" for trigger in finding.triggers),
        "Reason": finding.reason,
        "Question": finding.question,
    }
    return Note(
        kind=_KEY_TERM if finding.is_key_term else _KINDS[finding.verdict],
        start=finding.start,
        end=finding.end,
        text=sentence.plain,
        place=place_of(replace(sentence, heading=finding.heading)),
        tags=tags,
        remarks={name: remark for name, remark in remarks.items() if remark},
        emphasis=_spans(finding),
        confidence=finding.confidence if finding.is_flag else None,
        lead_in=finding.lead_in or "",
    )


def _spans(finding: Finding) -> list[tuple[int, int]]:
    """Where the trigger words stand in the document, in which they may be spread over lines."""
    found = (
        re.search(r"\s+".join(map(re.escape, trigger.split())), finding.text) for trigger in finding.triggers
    )
    return [(finding.start + match.start(), finding.start + match.end()) for match in found if match]
