"""What a contract says as a whole: its reading, its summary and its playbook's checks."""

import json
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from pydantic import TypeAdapter

from lexsmith.core.document import Document
from lexsmith.core.printable import printable
from lexsmith.reviewing.contracts.contract import Contract, Party
from lexsmith.reviewing.contracts.deal.showing import deadlines_of
from lexsmith.reviewing.contracts.deal.summary import Summary, summarise
from lexsmith.reviewing.contracts.findings import ContractReview
from lexsmith.reviewing.contracts.parties import match_party
from lexsmith.reviewing.contracts.playbooks.checking import check_playbook, our_side
from lexsmith.reviewing.contracts.playbooks.nda import is_nda
from lexsmith.reviewing.contracts.playbooks.reading import open_playbook
from lexsmith.reviewing.contracts.playbooks.rules import Playbook
from lexsmith.reviewing.contracts.reviewer import Reviewer
from lexsmith.runtime.tokenising import well_formed
from lexsmith.workbench.playbooks import Choice

_NO_DOCUMENT = Document("", "", (), ())


@dataclass(frozen=True)
class Brief:
    """What the user has said of a contract."""

    side: str | None = None
    choice: Choice = field(default_factory=Choice)
    parties: tuple[Party, ...] = ()
    """In place of those that would be found."""


@dataclass(frozen=True)
class Deal:
    contract: Contract
    review: ContractReview
    failures: Sequence[str] = ()
    """Parts on which a language model gave no usable reply."""

    def about(self, document: Document) -> "Deal":
        contract, review = replace(self.contract, document=document), replace(self.review, document=document)
        return Deal(contract, review, self.failures)

    def packed(self) -> bytes:
        """Without the document, which is stored with its notes."""
        plain = _STORED.dump_python(self.about(_NO_DOCUMENT), exclude_defaults=True)
        return zlib.compress(well_formed(json.dumps(plain, ensure_ascii=False, default=str)).encode(), 1)

    @staticmethod
    def unpacked(content: bytes, document: Document = _NO_DOCUMENT) -> "Deal":
        return _STORED.validate_json(zlib.decompress(content)).about(document)

    def columns(self, choice: Choice) -> dict[str, Any]:
        """Its row of the table `deals`."""
        summary, today = self.review.summary, date.today()
        coming = [(each.value, what) for what, each in deadlines_of(summary, today) if each.value >= today]
        day, what = min(coming, default=(None, None))
        starts, ends = summary.effective_date or summary.agreement_date, summary.expiration_date
        first_term = {each.value for each in (ends, summary.notice_deadline) if each}
        statuses = Counter(check.status for check in self.review.checks)
        return {
            "stamp": f"{choice.id}:{choice.revision}",
            "checked_with": self.review.playbook or None,
            "subject": summary.title and printable(summary.title.value),
            "starts": starts and str(starts.value),
            "ends": ends and str(ends.value),
            "deadline": day and str(day),
            "deadline_is": what and what + ", if it is still running" * (day not in first_term),
            **{status: statuses[status] for status in ("broken", "missing", "unclear")},
            "content": self.packed(),
        }


_STORED = TypeAdapter(Deal)


def read_deal(reviewer: Reviewer, document: Document, brief: Brief) -> Deal:
    reviewer, failures = replace(reviewer, party=brief.side), list[str]()
    contract = reviewer.contract(document, failures, brief.parties)
    return Deal(contract, _checked(reviewer, contract, brief), failures)


def checked_again(reviewer: Reviewer, deal: Deal, brief: Brief) -> Deal:
    """For another side or playbook. What a language model answered or drafted stays where it still holds."""
    contract, before = deal.contract, deal.review
    if (match_party(brief.side, contract.parties) if brief.side else None) != before.party:
        return replace(deal, review=_checked(reviewer, contract, brief))
    playbook = brief.choice.playbook or _suiting(contract, before.summary, brief.side)
    known = {check.rule: check for check in before.checks}
    new = replace(playbook, rules=tuple(rule for rule in playbook.rules if rule not in known))
    known |= {check.rule: check for check in check_playbook(new, contract, before.summary, before.party)}
    checks = [known[rule] for rule in playbook.rules]
    return replace(deal, review=replace(before, playbook=playbook.name, checks=checks))


def _checked(reviewer: Reviewer, contract: Contract, brief: Brief) -> ContractReview:
    playbook = brief.choice.playbook or _suiting(
        contract, summarise(contract.document, contract.parties, contract.clauses), brief.side
    )
    # The page asks for the side, so a playbook's roles must not overrule the answer "neither".
    sideless = replace(playbook, we_are=(), they_are=())
    return replace(reviewer, party=brief.side, playbook=sideless).checked(contract)


def _suiting(contract: Contract, summary: Summary, side: str | None) -> Playbook:
    if is_nda(contract.document, summary):
        return open_playbook("nda")
    us, by_role = side and match_party(side, contract.parties), map(open_playbook, ("customer", "supplier"))
    return next((each for each in by_role if us and our_side(each, contract.parties) == us), Playbook("", ()))
