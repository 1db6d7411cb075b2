"""A contract against a playbook."""

from collections.abc import Sequence
from dataclasses import replace

from lexsmith.core.language_model import LanguageModel
from lexsmith.reviewing.contracts.contract import Clause, Contract, Party
from lexsmith.reviewing.contracts.deal.summary import Summary
from lexsmith.reviewing.contracts.negotiating.drafting import Drafter
from lexsmith.reviewing.contracts.playbooks.asking import model_answers, model_draft
from lexsmith.reviewing.contracts.playbooks.bounds import bounded
from lexsmith.reviewing.contracts.playbooks.kinds import SURE, forbidden, mutual, required
from lexsmith.reviewing.contracts.playbooks.nda import built_in_nda
from lexsmith.reviewing.contracts.playbooks.rules import Answered, Playbook, Rule, RuleCheck
from lexsmith.reviewing.contracts.playbooks.taught import taught

_TYPES_OF_FIELDS = {
    "termination_for_convenience": "termination_for_convenience",
    "termination_for_cause": "termination_for_cause",
    "liability_cap": "cap_on_liability",
}


def our_side(playbook: Playbook, parties: Sequence[Party]) -> Party | None:
    """The one side that has a name of ours, or else faces a name of theirs."""
    sides = parties[:2]
    ours, theirs = (
        {s for s in sides if _is_called(s, names)} for names in (playbook.we_are, playbook.they_are)
    )
    candidates = (ours or (set(sides) if theirs else set())) - theirs
    return candidates.pop() if len(candidates) == 1 else None


def check_playbook(
    playbook: Playbook,
    contract: Contract,
    summary: Summary,
    us: Party | None,
    model: LanguageModel | None = None,
) -> list[RuleCheck]:
    """In the playbook's order. A language model answers the rules that are statements."""
    statements = [rule for rule in playbook.rules if rule.statement]
    learnt = built_in_nda().answers(contract.document) if any(rule.nda_point for rule in statements) else {}
    answers = {rule.id: learnt[rule.nda_point] for rule in statements if rule.nda_point}
    if model and statements:
        answers |= model_answers(model, contract, statements, us)
    contract = _with_summarised(contract, summary)
    drafter, checks = Drafter(contract, us), []
    for rule in playbook.rules:
        if rule.statement:
            check = _stated(rule, answers.get(rule.id), bool(model))
        elif rule.value:
            check = bounded(rule, contract, summary, us)
        elif rule.forbid and rule.forbid_like:
            check = _with_second_opinion(forbidden(rule, contract, us), taught(rule, contract))
        elif rule.model or rule.require_like or rule.forbid_like:
            check = taught(rule, contract)
        else:
            check = (required if rule.require else forbidden if rule.forbid else mutual)(rule, contract, us)
        if check.status != "met" and us and _is_called(us, rule.unless_we_are):
            check = replace(check, status="met", detail=f"{check.detail} The rule is not for our side.")
        if contract.document.unread and not check.evidence and check.status != "unclear":
            check = replace(check, status="unclear", detail="It may be in the part that was not read.")
        if check.fails:
            check = replace(check, proposal=drafter.for_rule(check))
            check = replace(check, question=drafter.question(check))
            # The playbook's own wording, and a plain change of value, need no model.
            if model and us and not (check.proposal and (rule.wording or rule.value)):
                drafted = model_draft(model, contract, us, _request(check), next(iter(check.evidence), None))
                check = replace(check, proposal=drafted or check.proposal)
        checks.append(check)
    return checks


def _with_summarised(contract: Contract, summary: Summary) -> Contract:
    """The summary may have found a clause that the reader missed."""
    clauses = [
        Clause(name, each.sentence.text, each.sentence.start, each.sentence.end, SURE)
        for field, entries in summary.entries()
        if (name := _TYPES_OF_FIELDS.get(field))
        for each in entries
    ]
    return replace(contract, clauses=[*contract.clauses, *clauses])


def _with_second_opinion(by_kind: RuleCheck, by_examples: RuleCheck) -> RuleCheck:
    """Examples know no sides, so alone they only raise a doubt. They settle one that the reader shares."""
    if by_kind.status == "broken" or by_examples.status == "met":
        return by_kind
    if agreed := [sentence for sentence in by_kind.evidence if sentence in by_examples.evidence]:
        return replace(by_kind, status="broken", detail="The contract has such a term.", evidence=agreed)
    evidence = [*by_examples.evidence, *by_kind.evidence][:3]
    return replace(by_kind, status="unclear", detail="This may be such a term.", evidence=evidence)


def _is_called(party: Party, names: Sequence[str]) -> bool:
    return any(alias.casefold() == name.casefold() for alias in party.aliases for name in names)


def _request(check: RuleCheck) -> str:
    if check.rule.statement and not check.rule.ask:
        return f"Make this {'true' if 'yes' in check.rule.accept else 'false'}: {check.rule.statement}"
    return check.question or check.rule.title


def _stated(rule: Rule, answered: Answered | None, has_model: bool) -> RuleCheck:
    if answered is None:
        needs = "Only a language model can answer this rule: name one with --model openai:NAME."
        return RuleCheck(rule, "unclear", "The model gave no usable answer." if has_model else needs)
    answer, evidence = answered.answer, answered.evidence
    doubt = "" if answered.is_sure else "probably "
    if rule.title == rule.statement:
        said = {"yes": "says so", "no": "says otherwise", "silent": "does not say"}[answer]
        detail = f"The contract {doubt}{said}."
    else:
        said = {"yes": "true", "no": "untrue", "silent": "not stated"}[answer]
        detail = f"This is {doubt}{said}: {rule.statement}"
    if doubt:
        return RuleCheck(rule, "unclear", detail, evidence, answer)
    if answer in rule.accept or (rule.optional and answer == "silent"):
        return RuleCheck(rule, "met", detail, evidence, answer)
    return RuleCheck(rule, "broken" if evidence else "missing", detail, evidence, answer)
