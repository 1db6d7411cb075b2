"""The flags are scripted, and the rule bounds a value, so nothing here rests on the reader's weights."""

import zipfile
from dataclasses import replace
from datetime import date, timedelta

import pytest
from document_files import paragraph, run, write_docx
from scripted_reviewer import CLEARLY, FAIR, ScriptedModel

from lexsmith import InputError
from lexsmith.documents.read import read_document
from lexsmith.reviewing.contracts.playbooks.reading import BUILT_IN, open_playbook
from lexsmith.reviewing.contracts.playbooks.rules import Playbook
from lexsmith.workbench import deals, downloads
from lexsmith.workbench.corrections import Correction
from lexsmith.workbench.database import ConflictError
from lexsmith.workbench.models import Model
from lexsmith.workbench.negotiation import Decision
from lexsmith.workbench.own_parties import NamedParty, parties_named
from lexsmith.workbench.preview import marked_paragraphs
from lexsmith.workbench.rule_ideas import rule_from, vocabulary

TERMS = [
    "This Agreement is made on 1 March 2020 between Alder Ltd (“Vendor”) and Birch Inc. (“Customer”).",
    "Customer may terminate this Agreement at any time.",
    "Customer shall pay each invoice within ninety (90) days.",
    "Vendor shall repaint the offices each spring.",
    "The term of this Agreement is three years. It renews automatically for successive terms of one year.",
]
EXIT, PAYMENT, PAINT = 1, 2, 3
RULE = {"title": "Secret title", "value": "payment_period", "at_most": "45 days", "why": "Secret reason."}
MODEL = Model(
    "contracts", "Scripted", "contracts", None, ScriptedModel({"terminate": (CLEARLY, "termination")})
)


@pytest.fixture
def playbook(workspace):
    workspace.playbooks.change(made := workspace.playbooks.add(Playbook("Ours", ())), "Ours", [RULE], 1)
    return made


@pytest.fixture
def add(workspace, upload, tmp_path, playbook):
    def add(terms=TERMS, name="deal.docx", after=None, **parts):
        content = "\n\n".join(terms)
        if name.endswith(".docx"):
            content = write_docx(tmp_path / name, "".join(map(paragraph, terms)), **parts).read_bytes()
        document = workspace.documents.add(upload(name, content), MODEL, "Vendor", after, playbook)
        if not after:
            workspace.documents.correct(document, EXIT, Correction(burdens="Vendor"))
        return document

    return add


def asks(workspace, document):
    return {ask.key[1]: ask for ask in workspace.contracts.negotiation(document).asks}


def decide(workspace, document, sentence, state="accepted", wording=None, comment=None):
    ask, side = asks(workspace, document)[sentence], workspace.documents.header(document)["side"]
    workspace.contracts.decide(
        document, side, ask.key, Decision(state, wording, comment, ask.decision.revision)
    )


def correct(workspace, document, sentence, **fields):
    before = workspace.documents.open(document).corrections.get(sentence, Correction())
    workspace.documents.correct(document, sentence, replace(before, **fields))


def redline(workspace, document, tmp_path):
    (out := tmp_path / "redline.docx").unlink(missing_ok=True)
    downloads.write_redline(workspace, document, workspace.contracts.negotiation(document), out)
    return out


def test_the_points_follow_the_users_verdicts(workspace, add):
    document = add()
    assert list(asks(workspace, document)) == [PAYMENT, EXIT]
    decide(workspace, document, EXIT)
    correct(workspace, document, EXIT, verdict=FAIR)
    correct(workspace, document, PAINT, verdict=CLEARLY)
    assert list(asks(workspace, document)) == [PAYMENT, PAINT]
    correct(workspace, document, PAINT, burdens="Customer")
    assert list(asks(workspace, document)) == [PAYMENT]


def test_only_what_was_accepted_or_typed_is_sent_and_nothing_internal(workspace, add, tmp_path):
    document = add()
    workspace.documents.rename(document, "Secret name")
    correct(workspace, document, PAINT, topic="Secret topic", question="Who pays for the paint?")
    assert [
        each["comments"][0]["text"] for each in marked_paragraphs(redline(workspace, document, tmp_path))
    ] == ["Who pays for the paint?"]
    decide(workspace, document, PAYMENT)
    decide(
        workspace,
        document,
        EXIT,
        wording="Either party may terminate this Agreement\nat any time.",
        comment="Fair?",
    )
    decide(workspace, document, PAINT, "left_out")
    out = redline(workspace, document, tmp_path)

    assert [each.text for each in read_document(out).sentences][EXIT : PAINT + 1] == [
        "Either party may terminate this Agreement at any time.",
        "Customer shall pay each invoice within forty-five (45) days.",
        TERMS[PAINT],
    ]
    first, _ = marked_paragraphs(out)
    assert first["pieces"][:2] == [("Customer", "old"), ("Either party", "new")]
    assert first["comments"] == [{"author": "lexsmith", "is_ours": True, "text": "Fair?"}]
    with zipfile.ZipFile(out) as archive:
        everything = b"".join(map(archive.read, archive.namelist())).decode()
    reason = asks(workspace, document)[EXIT].point.problem
    assert not [words for words in ("Secret", "unfair", "Who pays", reason) if words in everything]

    downloads.write_review(workspace, document, questions := tmp_path / "questions.docx")
    assert "Who pays" not in str(marked_paragraphs(questions))

    decide(workspace, document, PAYMENT, "open")
    assert len(marked_paragraphs(redline(workspace, document, tmp_path))) == 1


def test_the_users_words_are_sent_wherever_they_were_accepted(workspace, add, tmp_path):
    correct(workspace, document := add(), EXIT, question="In my own words?")
    for sentence in (EXIT, PAYMENT):
        decide(workspace, document, sentence, wording=f"{TERMS[sentence]} This needs consent.")
    out = redline(workspace, document, tmp_path)
    assert read_document(out).text.count("This needs consent.") == 2
    assert marked_paragraphs(out)[0]["comments"][0]["text"] == "In my own words?"


def test_the_preview_shows_a_colleagues_comment(workspace, add, tmp_path):
    note = f'<w:comment w:id="7" w:author="A colleague">{paragraph("We can go to 60.")}</w:comment>'
    called = run("See below.") + '<w:r><w:commentReference w:id="7"/></w:r>'
    (marked,) = marked_paragraphs(redline(workspace, add([*TERMS, called], comments=note), tmp_path))
    assert marked["comments"] == [{"author": "A colleague", "is_ours": False, "text": "We can go to 60."}]


def test_other_formats_get_a_letter_and_downloads_have_the_users_wording(workspace, add, tmp_path):
    document = add(name="deal.txt")
    decide(workspace, document, PAYMENT, wording="Customer shall pay each invoice at once.")
    decide(workspace, document, EXIT, wording="")
    letter = downloads.letter(workspace.contracts.negotiation(document))
    assert letter.index("Please delete it.") < letter.index(
        "change it to: “Customer shall pay each invoice at once.”"
    )
    assert "Secret" not in letter
    downloads.write_review(workspace, document, page := tmp_path / "review.html")
    assert all(words in page.read_text(encoding="utf-8") for words in ("Secret reason.", "1 March 2020"))


def test_a_stale_or_empty_decision_is_refused(workspace, add):
    key = asks(workspace, document := add())[EXIT].key
    with pytest.raises(InputError, match="nothing to send"):
        decide(workspace, document, EXIT, wording=TERMS[EXIT], comment="")
    decide(workspace, document, EXIT)
    for side, revision in ("Vendor", 0), ("Customer", 1):
        with pytest.raises(ConflictError):
            workspace.contracts.decide(document, side, key, Decision("left_out", revision=revision))


def test_decisions_belong_to_a_side_and_outlast_another_model(workspace, add):
    decide(workspace, document := add(), EXIT, wording="Nobody may terminate.", comment="Why?")
    workspace.documents.review_again(document, None, "Customer")
    assert workspace.contracts.negotiation(document).to_send == []
    workspace.documents.review_again(document, replace(MODEL, classifier=ScriptedModel({})), "Vendor")
    (point,) = workspace.contracts.negotiation(document).to_send
    assert (point.proposal.text, point.question) == ("Nobody may terminate.", "Why?")
    correct(workspace, document, EXIT, question="Why ever?")
    assert asks(workspace, document)[EXIT].comment == "Why ever?"


def test_a_version_shows_its_changes_and_keeps_decisions_on_unchanged_sentences(workspace, add, tmp_path):
    first = add()
    for sentence in (EXIT, PAYMENT):
        decide(workspace, first, sentence)
    terms = [
        TERMS[0],
        "Vendor shall wave.",
        *(each.replace("ninety (90)", "sixty (60)") for each in TERMS[1:]),
    ]
    second = add(terms, "theirs.txt", after=first)
    states = {n: ask.decision.state for n, ask in asks(workspace, second).items()}
    assert states == {PAYMENT + 1: "open", EXIT + 1: "accepted"}
    found = downloads.comparison(workspace, first, second, tmp_path)
    assert [change.kind for change in found.changes] == ["added", "changed"]
    assert (found.summary_changes, found.old.document.file) == (["payment_period"], "deal.docx, version 1")


def test_corrected_parties_keep_the_decisions_and_pass_to_the_next_version(workspace, add, upload):
    decide(workspace, document := add(), PAYMENT)
    contract = workspace.documents.deal(document).contract
    customer = NamedParty("Customer", "Birch Holdings")
    for wrong, message in (
        (NamedParty("Vender"), "never mentions"),
        (NamedParty("the Customer"), "Two parties"),
    ):
        with pytest.raises(InputError, match=message):
            parties_named([customer, wrong], contract)
    parties = parties_named([NamedParty("Alder", others=("Vendor",)), customer], contract)
    workspace.documents.correct_parties(document, parties, "Alder", {"Vendor": "Alder"})
    second = workspace.documents.add(upload("deal v2.txt", "\n\n".join(TERMS)))
    header = workspace.documents.header(second)
    assert (header["version"], header["side"], header["parties"]) == (2, "Alder", "Alder; Birch Holdings")
    assert asks(workspace, second)[PAYMENT].decision.state == "accepted"
    assert workspace.documents.open(second).corrections[EXIT].burdens == "Alder"


def test_the_table_follows_the_playbook(workspace, add, playbook):
    def row():
        workspace.contracts.catch_up()
        (listed,) = workspace.documents.listed()
        return listed

    add()
    assert [row()[name] for name in ("starts", "checked_with", "broken")] == ["2020-03-01", "Ours", 1]
    assert date.today() <= date.fromisoformat(row()["deadline"]) <= date.today() + timedelta(366)
    workspace.playbooks.change(playbook, "Patient", [RULE | {"at_most": "120 days"}], 2)
    assert [row()[name] for name in ("checked_with", "broken", "is_stale")] == ["Patient", 0, False]
    workspace.playbooks.delete(playbook)
    assert row()["checked_with"] == "supplier"


def test_a_playbook_that_is_deleted_during_a_review_leaves_the_contract_usable(workspace, add, playbook):
    deal, brief = workspace.documents.deal(document := add()), workspace.documents.brief(document)
    workspace.playbooks.delete(playbook)
    workspace.documents.take(document, "openai:large", deal, brief)
    assert workspace.documents.deal(document).review.playbook == "supplier"


def test_a_deadline_that_has_passed_gives_way_to_the_next(workspace, add, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(deals, "date", type("Earlier", (), {"today": lambda: date(2021, 1, 1)}))
        document = add()
    assert workspace.documents.header(document)["deadline"] < "2024"
    workspace.contracts.catch_up()
    assert workspace.documents.header(document)["deadline"] >= str(date.today())


@pytest.mark.parametrize(
    ("words", "sentences"),
    [("INVOIC ninety", [PAYMENT]), ('"each spring"', [PAINT]), ('"spring each"', []), ('NOT ( " * -', [])],
)
def test_search_takes_words_and_phrases(workspace, add, words, sentences):
    add(name="deal.txt")
    assert [hit["sentence"] for hit in workspace.contracts.search(words).values()] == sentences


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_copy_of_a_playbook_has_the_same_rules(workspace, name):
    copy = replace(open_playbook(name), name='A "copy"')
    assert workspace.playbooks.open(workspace.playbooks.add(copy))[1] == copy


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (RULE | {"at_most": "soon"}, '^"soon" needs a number'),
        (RULE | {"at_least": "60 days"}, "at least, at most"),
        ({"model": "..", "require": ["a"]}, "only in lexsmith review"),
        (RULE | {"a\n[[rule]]\nb": "c"}, "not a key"),
    ],
)
def test_a_mistake_in_a_rule_is_named_and_changes_nothing(workspace, playbook, rule, message):
    before = workspace.playbooks.open(playbook)
    with pytest.raises(InputError, match=message):
        workspace.playbooks.change(playbook, "Ours", [rule], before[0])
    assert workspace.playbooks.open(playbook) == before


def test_every_name_that_the_form_offers_and_every_suggested_rule_is_taken(workspace, add, playbook):
    review = workspace.contracts.negotiation(add()).review
    ideas = [rule_from(review, position) for position in range(len(TERMS))]
    assert (ideas[EXIT]["forbid_like"], ideas[PAYMENT]["at_most"]) == ([TERMS[EXIT]], "90 days")
    assert ideas[PAINT]["wording"] == "{us} shall repaint the offices each spring."
    rules = [{key: value for key, value in idea.items() if key != "examples"} for idea in ideas]
    rules += [{key: name} for key, offered in vocabulary().items() for name, _ in offered]
    for start in range(0, len(rules), 100):
        workspace.playbooks.change(playbook, "Ours", rules[start : start + 100], 2 + start // 100)
