"""A scheme is the set of verdicts in use. Corrections train the models of their own scheme."""

import re
from collections.abc import Sequence

from lexsmith.reviewing.contracts.contract import VERDICTS
from lexsmith.tables.table import column_key

CONTRACTS, OVERRULING = BUILT_IN_SCHEMES = ("contracts", "overruling")
"""Each is also the name of its built-in model."""
NOT_OVERRULING = "other"
NO_LABEL = "(none)"
"""The verdict that none of a multi-label task's labels applies."""

_READ_AS = {CONTRACTS: "a contract", OVERRULING: "a court opinion"}
_CHARACTERS_SAMPLED = 100_000
# What only a court writes, and what only an instrument says of itself. Each may quote the other.
_COURT = re.compile(
    r"(?<=\w)\.? v\.? [A-Z]|\b\d+ (?:[A-Z][A-Za-z]*\. ?){1,3}(?:\d(?:d|th) )?(?<=[ ])\d+|(?i:\b(?:"
    r"appell(?:ant|ee)s?|petitioners?|plaintiffs? in error|affirmed|reversed|remanded|dissent\w*|"
    r"overrul\w+|certiorari|(?:this|trial|district|circuit) court|"
    r"we (?:hold|held|think|find|conclude|affirm|reverse))\b)"
)
_INSTRUMENT = re.compile(
    r"\b(?:th(?:is|ese) (?:agreement|contract|terms|lease|amendment|addendum|licen[cs]e|deed|policy)|"
    r"here(?:by|under|to)|agrees? (?:to|that|not)|(?:either|each|neither) party|"
    r"(?:you|company|customer|vendor|supplier|provider|client|contractor|buyer|seller|tenant|landlord|"
    r"licens(?:ee|or)|employe[er]|part(?:y|ies)) (?:shall|may|must|will))\b",
    re.IGNORECASE,
)
_MOST_CHARACTERS_PER_SIGN = 4000


def scheme_of(task: int, labels: Sequence[str], multi_label: bool = False) -> str:
    keys = set(map(column_key, labels))
    if "fair" in keys and keys <= set(VERDICTS) and not multi_label:
        return CONTRACTS
    if OVERRULING in keys and len(labels) == 2 and not multi_label:
        return OVERRULING
    return f"task-{task}"


def label_for(verdict: str, labels: Sequence[str]) -> str | None:
    """A correction's verdict as a task or a model spells it, if it has that verdict."""
    spelling = {column_key(label): label for label in labels}
    if verdict == NOT_OVERRULING and OVERRULING in spelling and len(labels) == 2:
        return next(label for label in labels if label != spelling[OVERRULING])
    return verdict if verdict in labels else spelling.get(column_key(verdict))


def verdict_labels(scheme: str, labels: Sequence[str]) -> dict[str, str]:
    """The label that each of the scheme's verdicts trains."""
    built_in: dict[str, Sequence[str]] = {CONTRACTS: VERDICTS, OVERRULING: (OVERRULING, NOT_OVERRULING)}
    return {v: label for v in built_in.get(scheme, labels) if (label := label_for(v, labels))}


def scheme_suiting(text: str) -> str | None:
    """Whether the text has the form of a contract, of a court opinion, or of neither."""
    sample = " ".join(text[:_CHARACTERS_SAMPLED].split())
    signs = {CONTRACTS: len(_INSTRUMENT.findall(sample)), OVERRULING: len(_COURT.findall(sample))}
    best = max(signs, key=signs.__getitem__)
    return best if signs[best] * _MOST_CHARACTERS_PER_SIGN > len(sample) else None


def doubt_about(text: str, scheme: str, failures: Sequence[str], is_own_model: bool = False) -> str | None:
    """Why a review that flags nothing would be no all-clear."""
    if scheme in _READ_AS and (suiting := scheme_suiting(text)) != scheme:
        if suiting:
            return f"It reads as {_READ_AS[suiting]}, but was reviewed as {_READ_AS[scheme]}."
        # A model of the user's own may be for another language.
        if not is_own_model:
            return f"It does not read as {_READ_AS[scheme]}, so the model may not suit it."
    return "Part of it could not be read." if failures else None
