"""Sentences that cannot be called fair, because too little of them is there or the model did not answer."""

import re
from collections.abc import Iterator

from lexsmith.reviewing.contracts.contract import Contract
from lexsmith.reviewing.contracts.findings import Finding

_REDACTION = re.compile(
    r"\[ ?(?:[*†+] ?){1,80}\]|\[ ?(?:\.{3}|…) ?\*{1,9}|\{ ?\*{1,80} ?\}|\*{3,}|\* \* \*|[█■▇]{2,}"
    r"|\b(?-i:X{5,80}|REDACTED)\b|\[ ?x{3,80} ?\]|\[(?:omitted|confidential)\]"
    r"|[\[(<{][^\[\]()]{0,40}\b(?:redacted|confidential treatment|(?<!intentionally )(?<=\w )omitted)\b"
    r"[^\[\]()]{0,200}[\])>}]",
    re.IGNORECASE,
)
_WORDS_PER_REDACTION = 5


def not_judged(contract: Contract) -> Iterator[Finding]:
    for index, sentence in enumerate(contract.document.sentences):
        judgement = contract.judgements[index]
        rest, redactions = _REDACTION.subn(" ", sentence.with_lead_in)
        if judgement.verdict is None:
            reason = "The model gave no answer."
        elif redactions and not sentence.is_heading and len(rest.split()) < _WORDS_PER_REDACTION * redactions:
            reason = "Too much of this sentence is redacted to judge it."
        else:
            continue
        yield Finding.on(contract.document, index, verdict=None, reason=reason, rationale=judgement.rationale)
