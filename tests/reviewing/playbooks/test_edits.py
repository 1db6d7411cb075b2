from dataclasses import replace

import pytest
from scripted_contracts import BUYER, SELLER, contract_of

from lexsmith.reviewing.contracts.concerns import concern_labels
from lexsmith.reviewing.contracts.contract import Judgement
from lexsmith.reviewing.contracts.negotiating.drafting import Drafter
from lexsmith.reviewing.contracts.negotiating.remedies import _remedies


def proposed(concern, text, **doubts):
    flag = Judgement("clearly_unfair", 0.9, *concern.split("."), BUYER, SELLER, **doubts)
    contract = replace(contract_of(("other", text)), judgements=[Judgement(), flag])
    return Drafter(contract, BUYER).for_flag(contract.document.sentences[1], concern)


@pytest.mark.parametrize(
    ("concern", "text", "words", "comment"),
    [
        (
            "termination.no_cure",
            "Seller may terminate if Buyer fails to cure a breach within five (5) days.",
            "within thirty (30) days.",
            "30 days",
        ),
        (
            "termination.no_cure",
            "Seller may terminate at once for any breach.",
            "30 days in which to remedy",
            "can Buyer have",
        ),
        (
            "termination.at_will",
            "Seller shall have the right to terminate this Agreement.",
            "Either party shall have the right",
            "either side",
        ),
        (
            "renewal.automatic",
            "It renews for 2 years unless Buyer gives 180 days' notice.",
            "2 years unless Buyer gives 30 days'",
            "30 days",
        ),
        (
            "renewal.automatic",
            "It renews unless Buyer gives 30 days' notice.",
            "Seller shall remind Buyer",
            "reminder",
        ),
        (
            "liability.cap",
            "SELLER'S LIABILITY SHALL NOT EXCEED THE FEES PAID IN THE LAST SIX (6) MONTHS.",
            "TWELVE (12) MONTHS.",
            "12 months",
        ),
        (
            "unbounded_right.general",
            "Seller may decide in its sole and  absolute discretion.",
            "in its reasonable discretion.",
            "reasonable",
        ),
        ("payment.penalty", "Late sums bear interest at 2% per month.", "at 1% per month.", "1%"),
        (
            "vague_term.standard",
            "Buyer shall use its best efforts to sell.",
            "its reasonable efforts",
            "reasonable efforts",
        ),
    ],
)
def test_an_edit_has_a_comment_of_its_own(concern, text, words, comment):
    proposal = proposed(concern, text)
    assert words in proposal.text and comment in proposal.comment
    assert proposed(concern, text, doubts_concern=True) is None
    assert proposed(concern, text, doubts_side=True) is None


@pytest.mark.parametrize(
    ("concern", "text"),
    [
        ("intellectual_property.transfer", "Seller may match any better price that Buyer offers."),
        ("termination.no_cure", "Buyer may terminate at once for any breach."),
        ("termination.no_cure", "Seller may terminate for a breach that is not cured within 60 days."),
        ("termination.at_will", "Seller reserves the right to terminate the pension plan."),
        ("unbounded_right.general", "Buyer may decide in its sole discretion."),
        (
            "assignment.general",
            "Buyer shall not assign without consent, which will not be unreasonably withheld.",
        ),
    ],
)
def test_an_edit_that_would_not_fit_is_not_made(concern, text):
    assert proposed(concern, text) is None


def test_every_remedy_answers_a_known_concern():
    assert {name for each in _remedies() for name in each.concerns} <= {*concern_labels(), "non_compete"}
