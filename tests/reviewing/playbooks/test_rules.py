from dataclasses import replace

import pytest
import toy_data
from scripted_contracts import BUYER, SELLER, checked, contract_of

from lexsmith.core.errors import InputError
from lexsmith.reviewing.contracts.contract import Judgement, Party
from lexsmith.reviewing.contracts.playbooks.checking import our_side
from lexsmith.reviewing.contracts.playbooks.reading import open_playbook

AT_WILL, CAP = "termination_for_convenience", "cap_on_liability"
PAY = 'value = "payment_period"\nat_least = "30 days"'
YEAR = 'value = "liability_cap"\nat_least = "12 months of fees"'
LAW = 'value = "governing_law"\none_of = ["Delaware", "English"]'
CAPPED = "Seller's total liability shall not exceed"
GOVERNED = "This Agreement is governed by the laws of"


@pytest.mark.parametrize(
    ("rule", "kind", "text", "status", "proposal"),
    [
        (PAY, "payment", "Buyer shall pay each invoice within one month of receipt.", "met", None),
        (
            PAY,
            "payment",
            "Buyer shall pay each invoice within ten (10) days.",
            "broken",
            "within thirty (30) days.",
        ),
        (PAY, "payment", "Invoices are payable Net 15.", "broken", "Invoices are payable Net 30."),
        (PAY, "payment", "Buyer shall pay each invoice within [***] days.", "unclear", None),
        (PAY, "notices", "Notices must be in writing.", "missing", "is payable within 30 days"),
        (
            YEAR,
            CAP,
            f"{CAPPED} the fees paid in the prior three-month period.",
            "broken",
            "twelve-month period",
        ),
        (YEAR, CAP, f"{CAPPED} twice the fees paid in the prior six months.", "met", None),
        (PAY, "payment", "If Buyer fails to pay within 60 days, interest is due.", "missing", "is payable"),
        (f"{YEAR}\noptional = true", CAP, f"{CAPPED} [***].", "unclear", None),
        (YEAR, CAP, f"{CAPPED} $5,000.", "unclear", None),
        (YEAR, CAP, f"{CAPPED} the greater of $5 and the fees paid in the prior 2 years.", "met", None),
        (YEAR, CAP, f"{CAPPED} the lesser of $5 and the fees paid in the prior 2 years.", "unclear", None),
        (
            YEAR,
            CAP,
            "Buyer's total liability shall not exceed the fees paid in the prior month.",
            "met",
            None,
        ),
        (LAW, "governing_law", f"{GOVERNED} England and Wales.", "met", None),
        (LAW, "governing_law", f"{GOVERNED} the State of Ohio.", "broken", "the State of Delaware."),
        (LAW, "governing_law", f"{GOVERNED} the Republic of France.", "broken", None),
        (f'mutual = "{AT_WILL}"', AT_WILL, "Either party may terminate it at any time.", "met", None),
        (f'mutual = "{AT_WILL}"', AT_WILL, "Buyer may terminate it at any time.", "met", None),
        (
            f'mutual = "{AT_WILL}"',
            AT_WILL,
            "This Agreement may be terminated by Seller.",
            "broken",
            "Buyer may terminate this",
        ),
        (f'mutual = "{AT_WILL}"', AT_WILL, "It may be terminated at will.", "unclear", None),
        (
            f'mutual = "{AT_WILL}"',
            AT_WILL,
            "Seller may terminate this Agreement by notice to Buyer.",
            "broken",
            "Either party may terminate this Agreement by notice to the other party.",
        ),
        (
            'mutual = "anti_assignment"',
            "anti_assignment",
            "Buyer shall not assign this Agreement without Seller's consent.",
            "broken",
            "Neither party shall assign this Agreement without the other party's consent.",
        ),
        (
            f'mutual = "{CAP}"',
            CAP,
            "IN NO EVENT SHALL SELLER BE LIABLE TO BUYER.",
            "broken",
            "SHALL EITHER PARTY BE",
        ),
        ('require = "indemnity"', "indemnity", "If Buyer is sued, Seller shall indemnify it.", "met", None),
        (
            'require = "indemnity"',
            "indemnity",
            "Buyer shall indemnify Seller.",
            "broken",
            "Seller shall defend",
        ),
        ('require = "Force Majeure"', "notices", "Notices must be in writing.", "missing", "Neither party"),
        ('require = "insurance"\noptional = true', "notices", "Notices must be in writing.", "met", None),
        (
            'forbid = "non_compete"',
            "non_compete",
            "Buyer shall not sell rival goods.",
            "broken",
            "compete directly with Seller",
        ),
        ('forbid = "non_compete"', "non_compete", "Seller shall not sell rival goods.", "met", None),
        ('statement = "Data stays in the EU."', "notices", "Data stays in the EU.", "unclear", None),
    ],
)
def test_a_rule_gives_its_status_and_the_smallest_edit(tmp_path, rule, kind, text, status, proposal):
    contract = contract_of((kind, text))
    check = checked(tmp_path, rule, contract)
    assert check.status == status
    assert proposal in check.proposal.text if proposal else check.proposal is None
    assert all(contract.document.text[each.start : each.end] == each.text for each in check.evidence)
    assert bool(check.question) == check.fails


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("indemnity", "Seller shall not be required to indemnify Buyer."),
        ("indemnity", "Seller will not defend or indemnify Buyer."),
        ("indemnity", "Seller shall be indemnified and held harmless by Buyer."),
        ("indemnity", "Buyer shall keep Seller fully indemnified."),
        ("indemnity", "The indemnifying party shall defend the claim."),
        (CAP, "Buyer's liability is not limited."),
        (CAP, "Buyer is liable for all damages, including but not limited to lost profits."),
        ("force_majeure", "Buyer shall not be excused by events beyond its control."),
        ("termination_for_cause", "Buyer has no right to terminate this Agreement for a breach."),
        ("confidentiality", "Seller shall have no obligation to keep Buyer's data confidential."),
    ],
)
def test_a_sentence_that_withholds_a_term_does_not_supply_it(tmp_path, kind, text):
    assert checked(tmp_path, f'require = "{kind}"', contract_of((kind, text))).status != "met"


def test_an_exception_leaves_the_term_standing(tmp_path):
    text = "Seller shall indemnify Buyer, but has no duty to indemnify it for misuse."
    assert checked(tmp_path, 'require = "indemnity"', contract_of(("indemnity", text))).status == "met"


@pytest.mark.parametrize(
    ("rule", "kind", "text"),
    [
        ('forbid = "minimum_commitment"', "minimum_commitment", "The commitment is 200 seats."),
        ('mutual = "indemnity"\noptional = true', "indemnity", "Buyer shall make good Seller's losses."),
        (YEAR, CAP, f"{CAPPED} the annual fees. For data, {CAPPED} the fees of the prior month."),
        (PAY, "payment", "Seller shall pay invoices within 60 days. Buyer shall pay the fees within 7 days."),
        (
            'value = "payment_period"\nat_most = "45 days"',
            "payment",
            "Buyer shall pay each invoice within 30 days of the end of the month.",
        ),
    ],
)
def test_strange_wording_or_a_second_value_is_not_met(tmp_path, rule, kind, text):
    assert checked(tmp_path, rule, contract_of((kind, text))).status == "unclear"


@pytest.mark.parametrize(
    "cap",
    [
        f"{CAPPED} one-half of the annual fees.",
        f"{CAPPED} the average monthly fees paid over twelve months.",
        f"Buyer's total liability shall not exceed the annual fees. {CAPPED} the fees paid in three months.",
    ],
)
def test_a_low_cap_of_theirs_is_broken(tmp_path, cap):
    assert checked(tmp_path, YEAR, contract_of((CAP, cap))).status == "broken"


def test_the_notice_to_take_up_an_option_stops_no_renewal(tmp_path):
    text = "Buyer may extend the term for an additional five years by notice nine months before it ends."
    rule = 'value = "renewal_notice"\nat_most = "60 days"\noptional = true'
    assert checked(tmp_path, rule, contract_of(("renewal_term", text))).status == "met"


@pytest.mark.parametrize(
    ("kind", "term", "opposite"),
    [
        ("anti_assignment", "Buyer shall not assign it.", "Seller may assign it at any time."),
        (CAP, f"{CAPPED} $5.", "Buyer's liability is not limited."),
    ],
)
def test_no_edit_is_made_that_the_next_sentence_would_contradict(tmp_path, kind, term, opposite):
    check = checked(tmp_path, f'mutual = "{kind}"', contract_of((kind, term), (kind, opposite)))
    assert (check.status, check.proposal) == ("broken", None)
    assert "both sides" in check.question


def test_a_statement_under_another_title_is_spelt_out(tmp_path):
    rule = 'title = "Copies"\nstatement = "Copies are allowed."\nnda_point = "nda-17"\naccept = ["silent"]'
    check = checked(tmp_path, rule, contract_of(("notices", "Notices must be in writing.")))
    assert check.detail.endswith("not stated: Copies are allowed.")


def test_two_one_way_terms_are_mutual(tmp_path):
    contract = contract_of(
        ("indemnity", "Buyer shall indemnify Seller."), ("indemnity", "Seller shall defend Buyer.")
    )
    assert checked(tmp_path, 'mutual = "indemnity"', contract, us=None).status == "met"


def test_weak_evidence_an_unknown_side_or_an_unread_page_is_unclear(tmp_path):
    clause = ("indemnity", "Seller shall indemnify Buyer.")
    assert checked(tmp_path, 'require = "indemnity"', contract_of(clause, confidence=0.3)).status == "unclear"
    assert checked(tmp_path, 'require = "indemnity"', contract_of(clause), us=None).status == "unclear"
    contract = contract_of(clause)
    contract = replace(contract, document=replace(contract.document, unread=("page 2 is a scan",)))
    for rule in ('require = "insurance"', 'forbid = "non_compete"'):
        assert checked(tmp_path, rule, contract).status == "unclear"


@pytest.mark.parametrize(("us", "status"), [(BUYER, "broken"), (SELLER, "met")])
def test_a_forbidden_concern_counts_against_the_side_that_it_burdens(tmp_path, us, status):
    flag = Judgement("clearly_unfair", 0.9, "unilateral_change", "price", BUYER, SELLER)
    contract = replace(
        contract_of(("payment", "Seller may raise its prices.")), judgements=[Judgement(), flag]
    )
    assert checked(tmp_path, 'forbid = "unilateral_change.price"', contract, us).status == status


@pytest.mark.parametrize(
    ("text", "is_flagged", "status"),
    [
        ("Seller may increase its prices.", True, "broken"),
        ("Seller may increase its prices.", False, "unclear"),
        ("Seller may redesign the goods.", True, "unclear"),
        ("Seller may redesign the goods.", False, "met"),
    ],
)
def test_a_doubtful_flag_and_an_example_must_agree(tmp_path, text, is_flagged, status):
    flag = Judgement(
        "clearly_unfair" if is_flagged else "fair", 0.9, "unilateral_change", "general", BUYER, SELLER
    )
    contract = replace(contract_of(("other", text)), judgements=[Judgement(), flag])
    rule = 'forbid = "unilateral_change.price"\nforbid_like = ["The vendor can increase prices."]'
    assert checked(tmp_path, rule, contract).status == status


@pytest.mark.parametrize(("us", "status"), [(BUYER, "unclear"), (SELLER, "met")])
def test_a_hint_keeps_a_term_from_passing_as_absent(tmp_path, us, status):
    contract = replace(
        contract_of(("payment", "Buyer shall pay a penalty for each day of delay.")),
        hints={"payment.penalty": [1]},
    )
    assert checked(tmp_path, 'forbid = "liquidated_damages"', contract, us).status == status


def test_a_doubtful_side_does_not_clear_a_rule(tmp_path):
    flag = Judgement("clearly_unfair", 0.9, "unilateral_change", "price", SELLER, BUYER, doubts_side=True)
    contract = replace(contract_of(("payment", "Prices may change.")), judgements=[Judgement(), flag])
    assert checked(tmp_path, 'forbid = "unilateral_change.price"', contract).status == "unclear"


def test_examples_teach_a_rule(tmp_path):
    rule = 'require_like = ["The contractor shall carry out background checks on all of its personnel."]'
    text = "Seller shall run background checks on personnel who visit the site."
    assert checked(tmp_path, rule, contract_of(("other", text))).evidence[0].text == text
    assert (
        checked(tmp_path, rule, contract_of(("other", text.replace("shall", "need not")))).status == "unclear"
    )
    assert checked(tmp_path, rule, contract_of(("other", "Notices must be in writing."))).status == "missing"


def test_a_model_of_ones_own_teaches_a_rule(tmp_path, toy_model):
    rule = f'model = "{toy_model}"\nforbid = "overruling"'
    text = next(row["text"] for row in toy_data.rows() if row["label"] == "overruling")
    check = checked(tmp_path, rule, contract_of(("other", text)))
    assert check.status == "broken"
    assert check.evidence[0].text in text


def test_wording_uses_the_contracts_own_terms(tmp_path):
    text = "Neither Party may end this Contract, which binds the Seller, and the Seller, and the Seller."
    rule = 'require = "insurance"\nwording = "{them} shall insure each party under this Agreement."'
    proposal = checked(tmp_path, rule, contract_of(("other", text))).proposal
    assert proposal.text == "The Seller shall insure each Party under this Contract."


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ('[[rule]]\nrequire = "indemnity"\n\n[[rule]]\nrequire = "indemnty"', 5, 'Did you mean "indemnity"'),
        ('[[rule]]\nid = "a"\nforbids = "non_compete"', 3, 'Did you mean "forbid"'),
        ("[[rule]]\nid = “a”", 2, "straight quotation marks"),
        ('[[rule]]\nvalue = "payment_period"\nat_most = 45', 3, "its unit"),
        ('[[rule]]\nvalue = "term"\nat_most = "1 year"\nat_least = "2 years"', 3, "least to the most"),
        ('# Ours\n[[rule]]\ntitle = "Nothing"', 2, "just one of"),
        ('[[rule]]\nrequire = "insurance"\nat_most = "3 days"', 3, "belongs in"),
        ('[[rule]]\nrequire = "insurance"\nwording = "{buyer} pays."', 3, "{us}"),
        (
            '[[rule]]\nid = "a"\nmutual = "indemnity"\n[[rule]]\nid = "a"\nmutual = "indemnity"',
            5,
            "earlier rule",
        ),
        ('[[rule]]\nrequire = "x"\nmodel = "nowhere"', 3, "nowhere"),
        ('name = "Ours"\n[rule]\nrequire = "insurance"', 2, "[[rule]]"),
        ('extends = "customer"\nskip = ["indemnty"]', 2, "Did you mean"),
        ("", 1, "needs rules"),
    ],
)
def test_a_mistake_names_its_line(tmp_path, text, line, message):
    (tmp_path / "rules.toml").write_text(text, encoding="utf-8")
    with pytest.raises(InputError) as raised:
        open_playbook(tmp_path / "rules.toml")
    assert f"rules.toml, line {line}: " in str(raised.value)
    assert message in str(raised.value)


def test_a_playbook_extends_another(tmp_path):
    text = 'extends = "customer"\nskip = "indemnity"\n[[rule]]\nid = "payment-time"\n' + PAY.replace(
        "30", "60"
    )
    (tmp_path / "ours.toml").write_text(text, encoding="utf-8-sig")
    rules = {rule.id: rule for rule in open_playbook(tmp_path / "ours.toml").rules}
    assert set(rules) == {rule.id for rule in open_playbook("customer").rules} - {"indemnity"}
    assert rules["payment-time"].at_least.days == 60


def test_our_side_is_known_by_its_role_or_the_others():
    acme, bolt = Party("Acme", ("Acme",)), Party("Bolt", ("Bolt",))
    assert our_side(open_playbook("supplier"), [BUYER, SELLER]) == SELLER
    assert our_side(open_playbook("customer"), [SELLER, acme]) == acme
    assert our_side(open_playbook("customer"), [acme, bolt]) is None


@pytest.mark.parametrize(
    ("kind", "one_way", "shared"),
    [
        (
            "indemnity",
            "Buyer shall indemnify Seller.",
            "The indemnifying party shall have the right to defend.",
        ),
        (CAP, "Seller is liable for no more than $5.", "Neither party is liable for lost profits."),
        (AT_WILL, "Seller may terminate at any time.", "Either party may terminate at the end of a term."),
        ("anti_assignment", "Buyer shall not assign it.", "Seller may assign it without prior consent."),
        (
            "indemnity",
            "Buyer shall defend Seller.",
            "If Buyer fails to defend it, Seller will defend itself.",
        ),
        (
            CAP,
            "Neither party is liable for lost profits; and Seller's liability shall not exceed $5.",
            "So be it.",
        ),
        (CAP, "Seller's liability is limited to [***].", "Neither party is liable for lost profits."),
    ],
)
def test_a_shared_side_term_does_not_make_a_clause_mutual(tmp_path, kind, one_way, shared):
    contract = contract_of((kind, one_way), (kind, shared))
    assert checked(tmp_path, f'mutual = "{kind}"', contract).status == "broken"
