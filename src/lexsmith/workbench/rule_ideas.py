"""What the form for a rule offers, and the rule that a sentence suggests."""

import re
from typing import Any

from lexsmith.reviewing.contracts.concerns import concerns
from lexsmith.reviewing.contracts.deal.renewal import Renewal
from lexsmith.reviewing.contracts.deal.showing import LABELS
from lexsmith.reviewing.contracts.findings import ContractReview
from lexsmith.reviewing.contracts.playbooks.bounds import CLAUSES_OF_VALUES
from lexsmith.reviewing.contracts.playbooks.holders import SIDED_TYPES
from lexsmith.reviewing.contracts.playbooks.kinds import SURE
from lexsmith.reviewing.contracts.playbooks.reading import clause_types
from lexsmith.reviewing.contracts.reader.passages import Mentions
from lexsmith.reviewing.contracts.values.periods import Period

_IN_WORDS = {
    "rofr_rofo_rofn": "right of first refusal, offer or negotiation",
    "ip_ownership_assignment": "assignment of intellectual property",
    "joint_ip_ownership": "joint ownership of intellectual property",
    "anti_assignment": "limits on assignment",
    "most_favored_nation": "best-price promise",
    "unlimited_all_you_can_eat_license": "unlimited licence",
    "non_compete": "ban on competing",
}


def vocabulary() -> dict[str, list[tuple[str, str]]]:
    """For each key of a rule that takes a name: the names, and what the form calls them."""
    types = sorted(((name, _in_words(name)) for name in clause_types()), key=lambda entry: entry[1])
    problems = [
        (topic, f"{_in_words(topic)}: any one-sided term")
        if name == "general"
        else (f"{topic}.{name}", f"{_in_words(topic)}: {concern.means}")
        for topic, own in concerns().items()
        for name, concern in own.items()
        if name != "general" or topic not in clause_types()
    ]
    return {
        "require": types,
        "forbid": types + problems,
        "mutual": [entry for entry in types if entry[0] in SIDED_TYPES],
        "value": [(name, LABELS[name]) for name in CLAUSES_OF_VALUES],
    }


def rule_from(review: ContractReview, position: int) -> dict[str, Any]:
    """A first draft. `examples` is for whichever kind of rule the person settles on."""
    sentence, finding = review.document.sentences[position], review.findings[position]
    text = sentence.with_lead_in
    idea: dict[str, Any] = {"examples": [text]}
    if finding.is_flag and finding.effect != "favours":
        idea |= {"title": f"No one-sided term on {_in_words(finding.topic or 'this').lower()}"}
        idea |= {"ask": _for_any_contract(finding.question or "", review)}
        is_known = finding.concern not in (None, "general")
        named = {"forbid": [f"{finding.topic}.{finding.concern}"]} if is_known else {}
        return idea | named | {"forbid_like": [text]}
    for name in CLAUSES_OF_VALUES:
        if (entry := getattr(review.summary, name)) and entry.sentence.start == sentence.start:
            value = entry.value.length if isinstance(entry.value, Renewal) else entry.value
            bound: dict[str, Any] = {"at_most": str(value)} if isinstance(value, Period) else {}
            bound = {"one_of": [value]} if name == "governing_law" else bound
            return idea | {"title": LABELS[name], "value": name} | bound
    idea["wording"] = _for_any_contract(text, review)
    around = [each for each in review.clauses if each.start <= sentence.start < each.end]
    if (clause := max(around, key=lambda each: each.confidence, default=None)) and clause.confidence >= SURE:
        return idea | {"title": f"A clause on {_in_words(clause.type).lower()}", "require": [clause.type]}
    return idea | {"require_like": [text]}


def _for_any_contract(text: str, review: ContractReview) -> str:
    """With `{us}` and `{them}` for the names. That takes knowing which side is ours."""
    mentions = Mentions(review.parties)

    def side(mention: re.Match[str]) -> str:
        return "{us}" if mentions.within(mention[0]) == [review.party] else "{them}"

    return mentions.pattern.sub(side, re.sub("[{}]", "", text)) if review.party else ""


def _in_words(name: str) -> str:
    return _IN_WORDS.get(name, name.replace("_", " ")).capitalize()
