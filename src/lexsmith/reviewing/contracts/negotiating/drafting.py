"""The smallest edit that meets a rule or answers a flag, in the contract's own words."""

import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from lexsmith.core.document import Sentence
from lexsmith.reviewing.contracts.concerns import concerns
from lexsmith.reviewing.contracts.contract import Contract, Party
from lexsmith.reviewing.contracts.negotiating.remedies import Remedies
from lexsmith.reviewing.contracts.negotiating.value_edits import with_value
from lexsmith.reviewing.contracts.party_names import SPOKEN, capitalised
from lexsmith.reviewing.contracts.playbooks.holders import SIDED_TYPES, Holders
from lexsmith.reviewing.contracts.playbooks.kinds import terms_of
from lexsmith.reviewing.contracts.playbooks.rules import Proposal, Rule, RuleCheck
from lexsmith.reviewing.contracts.reader.passages import Mentions
from lexsmith.reviewing.contracts.values.periods import Period

_SUBJECTS = {
    "cap_on_liability": "limitation of liability",
    "anti_assignment": "assignment",
    "payment_period": "the time to pay",
    "liability_cap": "the cap on liability",
    "renewal_notice": "the notice needed to stop a renewal",
    "term": "the length of the term",
    "renewal_term": "the length of a renewal",
    "most_favored_nation": "matching others' prices or terms",
    "non_compete": "competing",
}
_SHORT_WORDS = 60
_OPENING = re.compile(
    r"(?i)(?:(?:notwithstanding|except|subject to|in addition|however)[^,;]{0,80}, "
    r"|(?P<never>(?:in no event|under no circumstances),? (?:shall|will) ))?"
)
_OF_ONE_ROLE = re.compile(
    r"(?i)\b(?:paid|pay\w*|fees?|refund|services?|products?|software|purchase|engagement|employment|licen[cs]e"
    r"|his|her|she|he|part(?:y|ies)|if|neither|nor)\b"
)


@cache
def _wording() -> dict[str, dict[str, Any]]:
    return tomllib.loads(files(__package__).joinpath("wording.toml").read_text("utf-8"))


class Drafter:
    """Gives None where no edit is safe. Without a side to speak for, it drafts only what names neither."""

    def __init__(self, contract: Contract, us: Party | None) -> None:
        self._contract = contract
        self._text, self._parties, self._us = contract.document.text, contract.parties, us
        self._them = next((party for party in contract.parties if party != us), None) if us else None

    def for_rule(self, check: RuleCheck) -> Proposal | None:
        rule, name = check.rule, _name_in(check.rule)
        if check.status == "missing":
            heading, text = _wording()["missing"].get(name, ("", ""))
            limit = _limit(rule)
            text = rule.wording or ("" if "{limit}" in text and not limit else text.replace("{limit}", limit))
            filled = self.filled(text)
            return Proposal(filled, heading=rule.heading or heading) if filled else None
        sentence = check.evidence[0]
        if rule.value:
            return with_value(sentence, rule) or self._followed_by(check.evidence, rule.wording)
        if not rule.forbid and self._is_contradicted(name, sentence):
            return None
        if rule.wording or not name:
            return self._followed_by(check.evidence, rule.wording)
        if rule.forbid:
            return self._remedied(sentence, name)
        return self._made_mutual(sentence, name) or self._reciprocal(check.evidence, name)

    def for_flag(self, sentence: Sentence, concern: str) -> Proposal | None:
        """Only where the reader is sure what is wrong, and for whom."""
        judgement = self._contract.judgements[self._contract.document.position_at(sentence.start)]
        is_in_doubt = judgement.doubts_concern or (judgement.doubts_side and judgement.burdens == self._us)
        if is_in_doubt or "each other" in sentence.plain:
            return None
        remedied = self._remedied(sentence, concern)
        name = next((name for name, sided in SIDED_TYPES.items() if concern in sided.concerns), "")
        if name not in _wording()["one_way"] or (remedied and not remedied.addition):
            return remedied
        # The sentence's subject must agree with the flag, and we must not have the same term elsewhere.
        terms = terms_of(self._contract, name, with_flags=True)
        is_theirs = any(term.sentence == sentence and term.gaining == {self._them} for term in terms)
        is_shared = any(self._us in term.gaining for term in terms)
        if not is_theirs or is_shared or self._is_contradicted(name, sentence):
            return remedied
        return self._made_mutual(sentence, name) or remedied or self._reciprocal([sentence], name)

    def question(self, check: RuleCheck) -> str:
        """Never the rule's title, statement or reason, which are internal."""
        rule, name = check.rule, _name_in(check.rule)
        subject, limit = _subject(name), _limit(rule)
        topic, _, concern = name.partition(".")
        if rule.ask:
            question = rule.ask
        elif check.proposal and check.proposal.comment:
            question = check.proposal.comment
        elif not name:
            question = "Can we discuss this clause?" if check.evidence else ""
        elif check.status == "missing":
            question = f"Can we add a clause on {subject}?"
        elif rule.value:
            question = f"Can we change {subject} to {limit}{' of fees' * _is_in_fees(rule)}?"
        elif not rule.forbid:
            question = f"Can the terms on {subject} work the same way for both sides?"
        elif concern:
            question = concerns()[topic][concern].question.format(burdened="{us}", favoured="{them}")
        else:
            question = f"Can this term on {subject} be removed or narrowed?"
        ours, theirs = (party.name if party else "the other side" for party in (self._us, self._them))
        return capitalised(
            question.replace("{us}", ours if self._us else "our side").replace("{them}", theirs)
        )

    def filled(self, text: str) -> str | None:
        """None if the text names a side that the contract has no name for."""
        text = re.sub(r"\b([Tt]his) Agreement", lambda found: f"{found[1]} {self._own['Agreement']}", text)
        text = re.sub(r"(?<!third )(?<!third-)\bparty\b", self._own["party"], text)
        for term in ("confidential information", "receiving party", "disclosing party"):
            text = re.sub(term, self._own[term], text, flags=re.IGNORECASE)
        for mark, party in (("{us}", self._us), ("{them}", self._them)):
            if mark in text:
                if not (name := party and self._name_of(party)):
                    return None
                text = text.replace(mark, name)
        return capitalised(text) or None

    @cached_property
    def _own(self) -> dict[str, str]:
        """The contract's usual word for each of ours."""
        patterns = {
            "Agreement": r"\b[Tt]his (Agreement|agreement|Contract|contract|Lease|Addendum|Order)\b",
            "party": r"\b(?:[Ee]ither|[Ee]ach|[Nn]either|other) ([Pp]arty)\b",
            "confidential information": r"(?:Confidential|Proprietary) Information|Evaluation Materials?",
            "receiving party": r"Receiving Party|Recipient",
            "disclosing party": r"Disclosing Party|Disclos[eo]r\b",
        }
        counts = {word: Counter(re.findall(pattern, self._text)) for word, pattern in patterns.items()}
        return {word: max(found, key=found.__getitem__, default=word) for word, found in counts.items()}

    def _name_of(self, party: Party) -> str | None:
        """As it is most often written inside a sentence. "We" and "you" would need other verbs and cases."""
        mentions = Mentions([party]).pattern.finditer(self._text)
        inside = [
            each for each in mentions if re.fullmatch(r"[a-z,] ", self._text[each.start() - 2 : each.start()])
        ]
        uses = Counter(each[0] for each in inside)
        name = max(uses, key=uses.__getitem__, default=None)
        return None if not name or name.lower() in SPOKEN else name

    def _is_contradicted(self, name: str, sentence: Sentence) -> bool:
        """Whether a sentence near by says the opposite of what we would write, and would stay standing."""
        if not (sided := SIDED_TYPES.get(name)):
            return False
        sentences, holders = self._contract.document.sentences, Holders(self._parties)
        at, terms = sentences.index(sentence), {term.sentence for term in terms_of(self._contract, name)}
        near = (each.with_lead_in for each in sentences[max(0, at - 2) : at + 3] if each not in terms)
        return any(
            len(holders.subjects(text, sided.verb)) == 1
            for text in near
            if sided.without_denials(text) != text or (name == "anti_assignment" and " may " in text)
        )

    def _remedied(self, sentence: Sentence, concern: str) -> Proposal | None:
        if not (self._us and self._them):
            return None
        for remedy, text in Remedies(self._parties, self._us, self._them).fitting(sentence, concern):
            if not remedy.add:
                return Proposal(text, sentence.start, sentence.end, comment=remedy.comment)
            return self._followed_by([sentence], remedy.add, remedy.comment)
        return None

    def _reciprocal(self, sentences: Sequence[Sentence], name: str) -> Proposal | None:
        wording = _wording()["missing"].get(name, ("", ""))[1]
        general = (wording, f"Can we add this term on {_subject(name)}?")
        topic = _wording()["follows"].get(name, "")
        fitting = [each for each in sentences if re.search(topic, each.with_lead_in, re.IGNORECASE)]
        return self._followed_by(fitting, *_wording()["one_way"].get(name, general))

    def _followed_by(self, sentences: Sequence[Sentence], wording: str, comment: str = "") -> Proposal | None:
        """A sentence is added only after one that is complete, and so never in the middle of a list."""
        whole = next((each for each in sentences if each.text.endswith(".") and not each.is_lead_in), None)
        if not (whole and (added := self.filled(wording))):
            return None
        added = added.upper() if whole.text.isupper() else added
        text = f"{whole.text} {added}"
        return Proposal(text, whole.start, whole.end, addition=added, comment=self.filled(comment) or "")

    def _made_mutual(self, sentence: Sentence, name: str) -> Proposal | None:
        """ "Acme may" becomes "Either party may", in a short sentence that has nothing of one side's role."""
        text, opening = sentence.text, _OPENING.match(sentence.text)
        anyone = Mentions(self._parties)
        mentions = list(anyone.pattern.finditer(text))
        is_simple = text.count(" ") < _SHORT_WORDS and not (
            sentence.lead_in or sentence.is_lead_in or _OF_ONE_ROLE.search(text)
        )
        if not (is_simple and opening and mentions and mentions[0].start() == opening.end()):
            return None
        subject, owners = mentions[0], [anyone.within(each[0]) for each in mentions]
        verb = re.match(
            r"(?i) (?:(may|shall|will)( not)?\b(?! (?:have|be under) no)|(?=be liable))",
            text[subject.end() :],
        )
        if (
            not verb
            or owners[0] in owners[1:]
            or subject[1].lower() in SPOKEN
            or name not in _wording()["mutual"]
        ):
            return None
        party = self._own["party"]
        is_right = name.startswith("termination")
        may = re.match(r"(?i) (?:may(?! not)|(?:shall|will) have the right)", text[subject.end() :])
        if opening["never"] or (is_right and may):
            start = f"either {party}{verb[0].rstrip()}"
        elif verb[2] and not is_right:
            start = f"neither {party} {verb[1]}"
        else:
            return None
        rest = text[subject.end() + len(verb[0].rstrip()) :]
        # "Neither" would turn a second verb round too: "shall not assign, and shall keep".
        if re.search(r"(?i)\b(?:and|but|or) (?:shall|will|may)\b", rest):
            return None
        mutual = opening[0] + start + anyone.pattern.sub(f"the other {party}", rest)
        mutual = mutual.upper() if text.isupper() else mutual[0].upper() + mutual[1:]
        return Proposal(mutual, sentence.start, sentence.end, comment=_wording()["mutual"][name])


def _name_in(rule: Rule) -> str:
    """The built-in kind of clause or value that the rule is about, if it is about one."""
    names = (*rule.require, *rule.forbid, *filter(None, (rule.mutual, rule.value)))
    return names[0] if len(names) == 1 and not rule.model else ""


def _subject(name: str) -> str:
    return _SUBJECTS.get(name, name.replace("_", " "))


def _limit(rule: Rule) -> str:
    return str(rule.propose or rule.at_least or rule.at_most or next(iter(rule.one_of), ""))


def _is_in_fees(rule: Rule) -> bool:
    return rule.value == "liability_cap" and isinstance(rule.propose or rule.at_least or rule.at_most, Period)
