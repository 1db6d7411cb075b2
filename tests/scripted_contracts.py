"""Contracts whose clause types are given, so that tests of rules do not depend on the reader's weights."""

from lexsmith.documents.read import document_from_text
from lexsmith.reviewing.contracts.contract import Clause, Contract, Judgement, Party
from lexsmith.reviewing.contracts.deal.summary import summarise
from lexsmith.reviewing.contracts.playbooks.checking import check_playbook
from lexsmith.reviewing.contracts.playbooks.reading import open_playbook

BUYER, SELLER = Party("Buyer", ("Buyer",)), Party("Seller", ("Seller",))
OPENING = "Hereunder, Seller supplies goods to Buyer, and Buyer pays Seller for them."


def contract_of(*clauses, confidence=0.9):
    """Each clause is its type and its text."""
    document = document_from_text("\n\n".join([OPENING, *(text for _, text in clauses)]))
    spans = [(kind, text, document.text.index(text)) for kind, text in clauses]
    typed = [Clause(kind, text, start, start + len(text), confidence) for kind, text, start in spans]
    return Contract(document, [BUYER, SELLER], typed, [Judgement()] * len(document.sentences))


def checked(folder, rule, contract, us=BUYER):
    (folder / "rules.toml").write_text(f"[[rule]]\n{rule}", encoding="utf-8")
    summary = summarise(contract.document, contract.parties, contract.clauses)
    (check,) = check_playbook(open_playbook(folder / "rules.toml"), contract, summary, us)
    return check
