import pytest
from scripted_reviewer import CLEARLY, POTENTIALLY, suspect_everything

from lexsmith.documents.read import document_from_text
from lexsmith.reviewing.contracts.parties import find_parties, match_party

PREAMBLE = (
    'This Agreement (the "Agreement") is made on 1 May 2020 (the "Effective Date") between Harrow Logistics, '
    'Inc., an Ohio corporation ("Harrow"), and Pellam Foods Ltd (the "Buyer").\n\n'
    "The Goods shall conform to the sample. Harrow shall deliver the Goods. The Buyer shall pay the price."
)


def names(text):
    return {party.name for party in find_parties(document_from_text(text))}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (PREAMBLE, {"Harrow", "the Buyer"}),
        ("Landlord may enter the rooms of Tenant.", {"Landlord", "Tenant"}),
        ("The vendor shall assist. The customer shall pay.", {"the vendor", "the customer"}),
        ("LICENSOR SHALL NOT BE LIABLE. Licensor may audit Licensee.", {"Licensor", "Licensee"}),
        ("Zephyr may terminate this lease. Orbit Labs shall pay the rent.", {"Zephyr", "Orbit Labs"}),
        ("We may close your account.", {"the “we” side", "the “you” side"}),
        (
            'Nimbus, Inc. ("Nimbus", "we" or "us") runs it. You must pay. We may stop.',
            {"Nimbus", "the “you” side"},
        ),
        (
            'Between Arden LLC ("Discloser") and Birch Ltd ("Recipient"). Recipient shall keep it secret. '
            "Discloser may ask for it back.",
            {"Discloser", "Recipient"},
        ),
        ("This Agreement shall be governed by Irish law.", set()),
    ],
)
def test_parties_are_found(text, expected):
    assert names(text) == expected


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ("buyer", "the Buyer"),
        ("The Buyer", "the Buyer"),
        ("pellam", "the Buyer"),
        ("Harrow Logistics Inc", "Harrow"),
    ],
)
def test_a_party_answers_to_any_of_its_names(given, name):
    assert match_party(given, find_parties(document_from_text(PREAMBLE))).name == name


@pytest.mark.parametrize(
    ("topic", "text", "effect"),
    [
        ("termination", "Vendor may terminate without cause.", "favours"),
        ("termination", "Customer may, on notice to Vendor, terminate without cause.", "burdens"),
        ("termination", "This Agreement may be terminated by Vendor at any time.", "favours"),
        ("termination", "Vendor shall have no right to terminate for any reason.", "burdens"),
        ("termination", "If Customer is unhappy with Vendor, it may terminate at once.", "burdens"),
        ("liability", "IN NO EVENT SHALL VENDOR BE LIABLE TO CUSTOMER.", "favours"),
        ("liability", "Vendor's total liability to Customer shall not exceed $100.", "favours"),
        ("liability", "Vendor's liability to Customer shall be unlimited.", "burdens"),
        ("liability", "Vendor shall not be entitled to damages from Customer.", "burdens"),
        ("indemnity", "Vendor shall indemnify Customer regardless of fault.", "burdens"),
        ("indemnity", "Vendor shall have no obligation to indemnify Customer.", "favours"),
        (
            "unilateral_change",
            "Vendor shall comply with rules that Customer may change at any time.",
            "burdens",
        ),
        ("arbitration", "Vendor shall arbitrate before an arbitrator selected by Customer.", "burdens"),
        ("vague_term", "Vendor shall promptly notify Customer.", "burdens"),
        ("vague_term", "The work of Vendor must be satisfactory to Customer.", "burdens"),
        ("vague_term", "The Software shall be adequately secured. Vendor shall send it.", "burdens"),
        ("unbounded_right", "Vendor grants Customer the right to use the logs for any purpose.", "burdens"),
        ("unbounded_right", "Vendor shall permit Customer to inspect the site at any time.", "burdens"),
        ("unbounded_right", "Vendor may audit Customer at any time.", "favours"),
        ("unbounded_right", "Vendor shall supply such reports as Customer may request.", "burdens"),
    ],
)
def test_a_flag_burdens_or_favours_the_named_party(topic, text, effect):
    verdict = POTENTIALLY if topic in ("vague_term", "unbounded_right") else CLEARLY
    assert suspect_everything(text, verdict, topic, party="vendor")[0].effect == effect


def test_you_can_be_the_named_party():
    (flag,) = suspect_everything(
        "We may suspend your account at any time.", CLEARLY, "termination", party="you"
    )
    assert flag.effect == "burdens"


@pytest.mark.parametrize(
    ("topic", "text", "triggers", "term"),
    [
        (
            "vague_term",
            "Vendor shall promptly notify Customer if it is hacked.",
            ("promptly",),
            "“notify Customer”",
        ),
        (
            "vague_term",
            "Vendor will use commercially reasonable efforts to restore Customer's data.",
            ("commercially reasonable efforts",),
            "Vendor’s duty to “restore Customer's data”",
        ),
        (
            "unbounded_right",
            "Vendor may, in its sole discretion, copy, edit, and sell the Photos, which Customer sends.",
            ("its sole discretion",),
            "its right to “copy, edit, and sell the Photos”",
        ),
    ],
)
def test_the_question_names_the_parties_and_the_term(topic, text, triggers, term):
    (flag,) = suspect_everything(text, POTENTIALLY, topic)
    assert flag.triggers == triggers
    assert all(words in flag.question for words in ("Vendor", "Customer", term))
