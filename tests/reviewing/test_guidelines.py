import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripted_reviewer import CLEARLY, FAIR, POTENTIALLY, ScriptedModel, suspect_everything

from lexsmith.documents.read import document_from_text
from lexsmith.reviewing.contracts.findings import TOPICS, VERDICTS
from lexsmith.reviewing.contracts.judging import judge

ENDS = "Vendor may terminate this Agreement for convenience on thirty (30) days' notice."


@pytest.mark.parametrize(
    ("suspicion", "verdicts"),
    [(0.1, [FAIR, FAIR]), (0.45, [POTENTIALLY, FAIR]), (0.95, [POTENTIALLY, POTENTIALLY])],
)
def test_the_model_must_be_surer_where_no_wording_bears_it_out(suspicion, verdicts):
    document = document_from_text("Vendor shall promptly fix defects. Vendor shall keep the site shipshape.")
    model = ScriptedModel({"": (POTENTIALLY, "vague_term")}, certainty=suspicion)
    assert [finding.verdict for finding in judge(document, model)] == verdicts


def test_wording_alone_raises_no_flag():
    document = document_from_text(f"{ENDS} Vendor shall promptly use best efforts.")
    assert [finding.verdict for finding in judge(document, ScriptedModel({}))] == [FAIR, FAIR]


@pytest.mark.parametrize(
    ("topic", "text"),
    [
        ("termination", "Either party may terminate this Agreement at any time without cause."),
        ("termination", "This Agreement may be terminated for convenience by either Party."),
        ("termination", "Either Vendor or Customer may terminate for any reason."),
        ("termination", "Vendor and Customer may each terminate this Agreement without cause."),
        ("termination", "Either of us can end this agreement at any time."),
        ("termination", "Vendor may terminate at will, and vice versa."),
        ("liability", "IN NO EVENT SHALL EITHER PARTY BE LIABLE FOR CONSEQUENTIAL DAMAGES."),
        ("liability", "Neither Vendor nor Customer shall be liable for lost profits."),
        ("liability", "Each party's total liability shall not exceed the fees paid to Vendor."),
        ("indemnity", "The Indemnifying Party shall defend and hold harmless the Indemnified Party."),
        (
            "indemnity",
            "Vendor shall indemnify Customer for its acts, and Customer shall indemnify Vendor for its acts.",
        ),
        ("jurisdiction", "The parties submit to the exclusive jurisdiction of the courts of Ohio."),
    ],
)
def test_a_mutual_clause_is_fair_and_keeps_its_topic(topic, text):
    (finding,) = suspect_everything(text, CLEARLY, topic)
    assert (finding.verdict, finding.guideline, finding.topic) == (FAIR, "mutual", topic)


@pytest.mark.parametrize(
    ("topic", "text"),
    [
        ("termination", "The parties agree that Vendor may terminate without cause."),
        ("termination", "Either party may terminate for breach, and Vendor may terminate for any reason."),
        ("termination", "Party A may terminate this Agreement at any time without notice to Party B."),
        ("other", "Neither party may assign this Agreement, but Vendor may assign it without consent."),
        ("arbitration", "The parties shall arbitrate before an arbitrator chosen by Vendor."),
        ("unilateral_change", "Vendor may change these terms, and Customer shall not object to the change."),
        ("unilateral_change", "Prices are subject to change without notice."),
        ("unilateral_change", '"Rules" means the rules that Vendor may change at any time.'),
        ("liability", "Neither Vendor nor its suppliers shall be liable for any loss."),
    ],
)
def test_a_clause_that_only_looks_neutral_stays_flagged(topic, text):
    (finding,) = suspect_everything(text, CLEARLY, topic)
    assert finding.verdict == CLEARLY


@pytest.mark.parametrize(
    ("second", "verdicts"),
    [
        (ENDS.replace("Vendor", "Customer"), [FAIR, FAIR]),
        ("Customer may also terminate for convenience by giving 30 days' written notice.", [FAIR, FAIR]),
        ("Customer may terminate this Agreement for convenience on one month's notice.", [FAIR, FAIR]),
        ("Customer may terminate this Agreement for convenience on 12 months' notice.", [CLEARLY, FAIR]),
        ("Customer may not terminate this Agreement for convenience.", [CLEARLY, CLEARLY]),
        ("Customer has the same right.", [FAIR, FAIR]),
        (ENDS, [CLEARLY, CLEARLY]),
    ],
)
def test_a_twin_must_give_the_other_side_as_much(second, verdicts):
    assert [f.verdict for f in suspect_everything(f"{ENDS} {second}", CLEARLY, "termination")] == verdicts


@pytest.mark.parametrize(
    ("topic", "text"),
    [
        ("termination", "Vendor may not terminate this Agreement without cause."),
        ("termination", "Vendor shall have no right to cancel an Order unless Customer agrees."),
        ("termination", "In no event shall Vendor terminate this Agreement without notice."),
        ("termination", "Vendor shall not suspend the Service for any reason."),
        ("unilateral_change", "Vendor shall not increase the fees at any time."),
        ("unilateral_change", "The terms may not be changed by Vendor without notice."),
    ],
)
def test_a_right_that_is_withheld_is_not_read_as_given(topic, text):
    (finding,) = suspect_everything(text, CLEARLY, topic)
    assert (finding.verdict, finding.guideline) == (FAIR, "restraint")


def test_a_party_with_no_way_out_is_the_burdened_one():
    (flag,) = suspect_everything(
        "Customer may not terminate for any reason, even if Vendor fails.", CLEARLY, "termination"
    )
    assert (flag.burdens, flag.triggers) == ("Customer", ("may not terminate",))
    assert flag.reason.startswith("Customer is denied a way out")


def test_a_right_to_end_for_breach_is_no_twin_of_one_to_end_at_will():
    text = f"{ENDS} Customer may terminate this Agreement for breach on thirty (30) days' notice."
    assert suspect_everything(text, CLEARLY, "termination")[0].verdict == CLEARLY


def test_an_uneven_twin_is_quoted():
    twin = "Customer may terminate this Agreement for convenience on 180 days' notice."
    assert twin in suspect_everything(f"{ENDS} {twin}", CLEARLY, "termination")[0].reason


@pytest.mark.parametrize(
    ("guideline", "text"),
    [
        ("bounded", "Vendor shall back up the data frequently, but at least once in 2 weeks."),
        ("bounded", "The app shall regularly prompt the user for a new password, at least once a month."),
        ("bounded", "Vendor shall promptly, and in any event within 48 hours, report each outage."),
        ("bounded", "Vendor shall promptly (no later than five (5) business days) refund the fee."),
        ("bounded", "Vendor shall report outages promptly. Such reports are due within 24 hours."),
        ("bounded", 'Vendor shall fix defects promptly. "Promptly" means within ten days.'),
        ("bounded", "Vendor shall test the backups regularly. Tests must take place at least monthly."),
        ("bounded", "Vendor shall keep adequate insurance of not less than $2,000,000 per claim."),
        ("bounded", "Vendor shall use appropriate encryption, namely AES-256."),
        ("bounded", "Vendor shall use reasonable efforts to keep the site up at least 99.9% of the time."),
        ("bounded", "Vendor may copy the files only as needed to host them."),
        ("agreed_later", "Vendor shall provide adequate training on dates to be agreed by the parties."),
        ("agreed_later", "Vendor shall keep suitable stock. Such stock levels will be mutually agreed."),
        ("immaterial", "Vendor's staff shall conduct themselves in an appropriate manner on site."),
        ("immaterial", "Customer's consent shall not be unreasonably withheld."),
        ("mutual", "Each party shall promptly notify the other of any claim."),
        ("no_right_or_duty", '"Good Practice" means the reasonable care of a skilled supplier.'),
        ("no_right_or_duty", "WHEREAS, Vendor has adequate experience in hosting;"),
        ("no_right_or_duty", "Limitation amount for most claims"),
    ],
)
def test_harmless_vagueness_is_fair(guideline, text):
    finding = suspect_everything(text, POTENTIALLY, "vague_term")[0]
    assert (finding.verdict, finding.guideline, finding.topic) == (FAIR, guideline, None)


@pytest.mark.parametrize(
    "text",
    [
        "Vendor shall promptly report any outage that lasts 5 days.",
        "Vendor shall promptly report outages. Customer shall pay invoices within 30 days.",
        "Vendor shall promptly report outages. Vendor shall send its invoice within 30 days.",
        "Vendor shall promptly send an invoice, and Customer shall pay within 30 days.",
        "Vendor shall install adequate safeguards within 30 days.",
        "Vendor shall promptly, within 2 days, install adequate safeguards.",
        "Vendor may in its sole discretion reject any order within 10 days.",
    ],
)
def test_a_number_about_something_else_is_no_bound(text):
    assert suspect_everything(text, POTENTIALLY, "vague_term")[0].verdict == POTENTIALLY


@pytest.mark.parametrize(
    "mark", ["[***]", "[*]", "[ * * * ]", "***", "[REDACTED]", "████", "[Confidential Treatment Requested]"]
)
def test_a_redacted_sentence_is_not_judged(mark):
    (finding,) = suspect_everything(f"Vendor may terminate on {mark} days' notice.", CLEARLY, "termination")
    assert (finding.verdict, finding.topic, finding.question) == (None, "termination", None)


@pytest.mark.parametrize("blank", ["[ # ]", "[30]", "____"])
def test_a_blank_in_a_form_is_no_redaction(blank):
    (finding,) = suspect_everything(f"Vendor may terminate on {blank} days' notice.", CLEARLY, "termination")
    assert finding.verdict == CLEARLY


def test_list_items_are_judged_with_their_lead_in():
    text = "Vendor may at any time: (a) change the fees; or (b) send a newsletter."
    model = ScriptedModel({"any time: change": (CLEARLY, "unilateral_change")})
    flags = [finding for finding in judge(document_from_text(text), model) if finding.is_flag]
    assert [(flag.text, flag.favours) for flag in flags] == [("change the fees; or", "Vendor")]


PIECES = [
    *[
        "Vendor",
        "the Customer",
        "we",
        "you",
        "either party",
        "Acme Inc.",
        '("Acme")',
        '(" ")',
        "ꀁ",
        "{term}",
    ],
    *["shall", "may", "shall not be liable", "terminate", "indemnify", "promptly", "at any time", "by"],
    *["in its sole discretion", "within 1,0.. days", "$5", ".", ";", ",", ":", "(a)", "(", ")", "\n\n", "“"],
]


@given(st.lists(st.sampled_from(PIECES), max_size=25), st.sampled_from(VERDICTS[:2]), st.sampled_from(TOPICS))
def test_every_flag_is_explained_whatever_the_text(pieces, verdict, topic):
    text = " ".join(pieces)
    for finding in suspect_everything(text, verdict, topic):
        assert text[finding.start : finding.end] == finding.text
        if finding.is_flag:
            assert finding.topic in TOPICS
            assert finding.triggers and finding.reason and finding.question.endswith("?")
