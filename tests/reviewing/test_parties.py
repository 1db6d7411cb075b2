import random

import pytest

from lexsmith.documents.read import document_from_text
from lexsmith.reviewing.contracts.parties import MAX_PARTIES, find_parties, match_party, party_as_written

PREAMBLE = (
    'This Agreement (the "Agreement") is made on 1 May 2020 (the "Effective Date") between Harrow Logistics, '
    'Inc., an Ohio corporation ("Harrow"), and Pellam Foods Ltd (the "Buyer").\n\n'
    "The Goods shall conform to the sample. Harrow shall deliver the Goods. The Buyer shall pay the price."
)


def parties(text):
    return find_parties(document_from_text(text))


def names(text):
    return {party.name for party in parties(text)}


def aliases(text):
    return sorted(sorted(party.aliases) for party in parties(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (PREAMBLE, {"Harrow", "the Buyer"}),
        ("Landlord may enter the rooms of Tenant.", {"Landlord", "Tenant"}),
        ("The vendor shall assist. The customer shall pay.", {"the vendor", "the customer"}),
        ("LICENSOR SHALL NOT BE LIABLE. Licensor may audit Licensee.", {"Licensor", "Licensee"}),
        ("Zephyr may terminate this lease. Orbit Labs shall pay the rent.", {"Zephyr", "Orbit Labs"}),
        ("We may close your account.", {"the provider", "the customer"}),
        (
            'Nimbus, Inc. ("Nimbus", "we" or "us") runs it. You must pay. We may stop.',
            {"Nimbus", "the customer"},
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
    ("text", "expected"),
    [
        ("Supplier may use Customer's logo.", {"Supplier", "Customer"}),
        ("All fees paid to the Contractor are final.", {"the Contractor"}),
        ("The Tenant's goods may be sold by the Landlord.", {"the Tenant", "the Landlord"}),
        ("The supplier may keep the customer’s deposit.", {"the supplier", "the customer"}),
        ("IN NO EVENT SHALL VENDOR BE LIABLE TO CLIENT.", {"Vendor", "Client"}),
        ("Supplier may use Customer Data.", {"Supplier"}),
        ("Supplier may suspend your account.", {"Supplier", "the customer"}),
        ("You waive all claims against us.", {"the provider", "the customer"}),
        ("We may raise the rent, and you must pay it.", {"the landlord", "the tenant"}),
        ("Party A may terminate. Party B shall pay the costs.", {"Party A", "Party B"}),
        ("The Recipient shall return it to the Disclosing Party.", {"the Recipient", "the Disclosing Party"}),
        ("VAT shall be added. Depreciation shall accrue monthly. The Parties agree to meet.", set()),
        ("Either party may terminate on notice. Late Charges may apply.", set()),
        ("Support Hours may change. The Subscription will renew. Overtime shall, if due, be paid.", set()),
        ("Either party may disclose data. The Receiving Party shall protect it.", set()),
        ("Orla may use Birch's name.", {"Orla", "Birch"}),
        ("Supplier may send it to any Subcontractor of Customer.", {"Supplier", "Customer"}),
        ("Buyer shall pay for customer support.", {"Buyer"}),
    ],
)
def test_an_extract_needs_no_preamble(text, expected):
    assert names(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param(
            "This Agreement is made between Arden Tools, Inc. and Birch Mills LLC.\n\nEach party (the "
            '"Disclosing Party") may give data to the other (the "Recipient"). The '
            "Recipient shall protect it. "
            "The Disclosing Party may request its return.",
            [["Arden Tools, Inc."], ["Birch Mills LLC"]],
            id="mutual NDA",
        ),
        pytest.param(
            'This Agreement is between Arden LLC ("Arden", "Discloser" or "Recipient") '
            'and Birch Ltd ("Birch", '
            '"Discloser" or "Recipient").\n\nRecipient shall keep it secret.',
            [["Arden", "Arden LLC"], ["Birch", "Birch Ltd"]],
            id="roles given to both",
        ),
        pytest.param(
            'This Confidentiality Agreement is between Arden LLC ("Arden") and ________ '
            '(the "Recipient").\n\n'
            "The Recipient shall protect the secrets of the Disclosing Party. The "
            "Disclosing Party may audit it.",
            [["Arden", "Arden LLC", "Disclosing Party"], ["Recipient"]],
            id="one-way NDA",
        ),
        pytest.param(
            "THIS AGREEMENT is dated [DATE]\n\nBETWEEN\n\n(1) [FULL COMPANY NAME] "
            "registered in England and Wales "
            "with company number [NUMBER] (Supplier)\n\n(2) [NAME OF PERSON] OR [NAME OF FIRM] (Customer)\n\n"
            "BACKGROUND\n\nThe Supplier shall deliver.",
            [["Customer"], ["Supplier"]],
            id="template",
        ),
        pytest.param(
            "THIS DEED is made on 3 May 2021\n\nPARTIES\n\n(1) TARN (NORTH) LIMITED, "
            "incorporated in England and "
            "Wales (company number 0123) whose office is at 1 Mill Lane, Leeds (the ‘Landlord’); and\n\n"
            "(2) Ida Voss of 2 Kiln Row, York (the ‘Tenant’).\n\nThe Tenant shall pay.",
            [["Ida Voss", "Tenant"], ["Landlord", "TARN (NORTH) LIMITED"]],
            id="numbered",
        ),
        pytest.param(
            'This Agreement is between fernly.com, Inc. ("fernly.com") and Unit Nine GmbH ("unit 9").\n\n'
            "In return, unit 9 shall pay and fernly.com may audit.",
            [["Unit Nine GmbH", "unit 9"], ["fernly.com", "fernly.com, Inc."]],
            id="lower-case names",
        ),
        pytest.param(
            "Party A: Lotus Trading (Ningbo) Co., Ltd.\n\nParty B: Kite Software Co., "
            "Ltd.\n\nParty B shall deliver.",
            [["Kite Software Co., Ltd.", "Party B"], ["Lotus Trading (Ningbo) Co., Ltd.", "Party A"]],
            id="labels",
        ),
        pytest.param(
            "Provider will supply the tool. Customer will pay.\n\n" * 60
            + "PROVIDER: Nimbus, Inc.\n\nCUSTOMER: Pellam Foods Ltd",
            [["Customer", "Pellam Foods Ltd"], ["Nimbus, Inc.", "Provider"]],
            id="signature block",
        ),
        pytest.param(
            'This Agreement is among Orla Inc. ("Orla"), Vane Ltd, a subsidiary of Orla '
            '("Vane"), and Birch LLC '
            '("Birch").\n\nOrla shall pay. Vane shall pay. Birch shall deliver.',
            [["Birch", "Birch LLC"], ["Orla", "Orla Inc.", "Vane", "Vane Ltd"]],
            id="subsidiary",
        ),
        pytest.param(
            'This Agreement is among Orla Inc., and Vane Ltd (together, the "Sellers"), '
            'and Birch LLC ("Buyer").\n\n'
            "The Sellers shall deliver. Buyer shall pay.",
            [["Birch LLC", "Buyer"], ["Orla Inc.", "Sellers", "Vane Ltd"]],
            id="shared name",
        ),
        pytest.param(
            'This Agreement is between Orla Inc. ("Parent") and Orla Labs LLC, a '
            'subsidiary of Parent ("Labs").\n\n'
            "Labs shall pay.",
            [["Labs", "Orla Labs LLC"], ["Orla Inc.", "Parent"]],
            id="affiliates on opposite sides",
        ),
        pytest.param(
            'In these terms, "we" and "us" mean Nimbus Cloud Ltd.\n\nYou must pay. We '
            "may suspend the service.",
            [["Nimbus Cloud Ltd.", "our", "us", "we"], ["you", "your"]],
            id="online terms",
        ),
        pytest.param(
            'Orla Systems LLC ("Orla") installs tills. These terms are an agreement between Orla and the '
            'company that signs an order ("Client").\n\nOrla shall install them. Client shall pay.',
            [["Client"], ["Orla", "Orla Systems LLC"]],
            id="whoever signs",
        ),
        pytest.param(
            "These terms are between Nimbus Ltd (we, us) and the gym that signs up (you).\n\n"
            + "We will let your Members book classes. A Member may cancel. You must pay.\n\n" * 25,
            [["Nimbus Ltd", "our", "us", "we"], ["you", "your"]],
            id="pronouns without quotation marks",
        ),
        pytest.param(
            'In these terms, "Nimbus," "we" and "us" mean Nimbus Cloud Ltd.\n\nYou must pay.',
            [["Nimbus", "Nimbus Cloud Ltd.", "our", "us", "we"], ["you", "your"]],
            id="a short name beside the pronouns",
        ),
        pytest.param(
            "This Agreement is between Arden Tools, Inc. and Birch Mills LLC.\n\nEach company will protect "
            "what it learns of Arden's lathes or Birch's saws. If we build something, we will sign again.",
            [["Arden", "Arden Tools, Inc."], ["Birch", "Birch Mills LLC"]],
            id="we is both",
        ),
        pytest.param(
            'Hirer: Pellam Foods Ltd\n\nThis agreement is between Tarn Tents Ltd ("we") and the Hirer above '
            '("you").\n\nYou must pay. We may collect the tents. The Hirer shall insure them.',
            [["Hirer", "Pellam Foods Ltd", "you", "your"], ["Tarn Tents Ltd", "our", "us", "we"]],
            id="named above",
        ),
        pytest.param(
            'This Agreement is among Orla Inc. ("Orla"), and its wholly-owned subsidiary Vane Ltd ("Vane"), '
            'and Birch LLC ("Birch").\n\nOrla shall pay. Birch shall deliver.',
            [["Birch", "Birch LLC"], ["Orla", "Orla Inc.", "Vane", "Vane Ltd"]],
            id="its subsidiary",
        ),
        pytest.param(
            'This Agreement is among Orla Inc. ("Orla"), Ida Voss ("Founder"), and Birch LLC ("Birch").',
            [["Birch", "Birch LLC"], ["Founder", "Ida Voss"], ["Orla", "Orla Inc."]],
            id="a person among companies",
        ),
        pytest.param(
            'For my employment by Orla Inc. (the "Company"), I agree as follows.\n\nI will keep its '
            "secrets. I shall assign my inventions. The Company may tell my next employer.",
            [["Company", "Orla Inc."], ["I", "me", "my"]],
            id="undertaking",
        ),
        pytest.param(
            'This Agreement is between Orla Inc. (the "Company") and Ida Voss ("Employee").\n\nI agree to '
            "keep its secrets. I will return its papers. The Company may audit me.",
            [["Company", "Orla Inc."], ["Employee", "I", "Ida Voss", "me", "my"]],
            id="undertaking by a named person",
        ),
    ],
)
def test_each_side_has_its_own_names_and_no_others(text, expected):
    assert aliases(text) == expected


@pytest.mark.parametrize("form", ["P.C.", "PC", "P.A.", "L.L.P.", "PLLC", "P.L.L.C.", "P.L.C."])
def test_a_firm_keeps_its_legal_form(form):
    text = f'This Agreement is made between Orr & Vale, {form}, of Ohio ("Firm"), and Birch Ltd ("Client").'
    assert {party.legal_name for party in parties(text)} == {f"Orr & Vale, {form}", "Birch Ltd"}


@pytest.mark.parametrize("blank", ["________", "<Name Here>", "{name}", ", of"])
@pytest.mark.parametrize("name", ["Arden Ltd", "ardenware, inc."])
def test_a_blank_side_is_still_a_side(name, blank):
    text = f"This Agreement is made between {name} and {blank}.\n\nEach party shall keep the other's secrets."
    assert names(text) == {name, "the counterparty"}


@pytest.mark.parametrize(
    ("head", "addressee"),
    [
        ("ORLA INC.\n\n4 May 2021\n\nBirch Capital LLC\n\n1 Mill Lane\n\nGentlemen:", "Birch Capital LLC"),
        ("ORLA INC.\n\nBirch Capital LLC\n\n4 May 2021\n\nDear Sirs,", "Birch Capital LLC"),
        ("To: Birch Capital LLC\n\nDear Sirs,", "Birch Capital LLC"),
        ("May 4, 2021\n\nIda Voss\n\nBirch Capital LLC\n\nDear Ms Voss:", "Birch Capital LLC"),
        ("ORLA INC.\n\nMay 4, 2021\n\nIda Voss\n\n1 Mill Lane\n\nDear Ida,", "Ida Voss"),
        ("ORLA INC.\n\nMay 4, 2021\n\nDear Sirs,", "the addressee"),
    ],
)
def test_a_letter_speaks_to_its_addressee(head, addressee):
    found = parties(
        f'{head}\n\nYou have asked about Orla Inc. (the "Company"). You shall keep what you learn secret. '
        "The Company may ask for it back. I will call you, and I shall write."
    )
    assert {party.name for party in found} == {addressee, "the Company"}
    assert match_party("you", found).name == addressee


def test_a_label_that_is_never_used_again_is_not_the_name():
    cover = 'Provider: Tarn Systems Ltd ("Tarn")\n\nClient: Birch Ltd (the "Client")\n\n'
    assert names(cover + "Tarn shall deliver. The Client shall pay.\n\n" * 9) == {"Tarn", "the Client"}


def test_we_in_an_exhibit_is_nobody():
    body = "Harrow shall deliver on time. The Buyer shall pay on time.\n\n" * 40
    exhibit = "Exhibit A\n\nWe confirm our order. You may send us your invoice. We will pay you.\n\n" * 8
    assert aliases(f"{PREAMBLE}\n\n{body}{exhibit}") == aliases(PREAMBLE)


def test_a_user_may_name_a_party_but_not_a_thing():
    document = document_from_text("The Agreement binds Quillon and the Parties.")
    assert party_as_written("quillon", document).aliases == ("Quillon",)
    assert [party_as_written(name, document) for name in ("agreement", "parties", "Birch", "")] == [None] * 4


def test_any_jumble_gives_parties_that_share_no_alias():
    pieces = (
        'Agreement between|and|, |Orla Inc.|Vane Ltd|("Orla")|(the '
        '"Buyer")|(together, the "Sellers")|("we")|____|(|)|"'
        "|Seller:|\n\n|Buyer shall pay.|You agree to it.|Orla may audit|a "
        "subsidiary of Orla|(Recipient)|İ|, on the one hand,"
    ).split("|")
    chance = random.Random(0)
    for _ in range(300):
        text = "Terms " + " ".join(chance.choices(pieces, k=chance.randint(1, 30)))
        found = parties(text)
        every_alias = [alias for party in found for alias in party.aliases]
        assert len(found) <= MAX_PARTIES
        assert all(every_alias) and len(every_alias) == len(set(every_alias)), text


def test_a_later_between_does_not_outrank_a_preamble_without_one():
    text = (
        'This Agreement binds ALDER CORPORATION ("Alder") and BIRCH CORPORATION ("Birch").\n\n'
        + "Alder shall host the site for Birch.\n\n" * 60
        + "Under an agreement between Alder and its subcontractor, "
        + 'Cedar Networks, Inc. ("Cedar"), Alder will use the racks of Cedar.'
    )
    assert {party.name for party in find_parties(document_from_text(text))[:2]} == {"Alder", "Birch"}


def test_a_busy_role_that_is_never_defined_goes_to_the_party_that_is_hardly_named():
    opening = 'This Agreement is between Harrow Ltd ("Harrow") and Pellam Foods Ltd ("Pellam").\n\n'
    duties = "Harrow shall notify it of changes. Distributor agrees to keep a stock.\n\n" * 9
    assert match_party("Distributor", parties(opening + duties)).name == "Pellam"
    # Where both are named as often, it is somebody else.
    assert names(opening + duties + "Pellam agrees to pay.\n\n" * 9) == {"Harrow", "Pellam", "Distributor"}
