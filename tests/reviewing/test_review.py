import dataclasses
import json

import docx
import openpyxl
import pytest
from document_files import SCAN, paragraph, write_docx, write_pdf
from scripted_reviewer import CLEARLY, FAIR, POTENTIALLY, ScriptedModel, suspect_everything
from selectolax.lexbor import LexborHTMLParser
from typer.testing import CliRunner

import lexsmith
from lexsmith import InputError
from lexsmith.cli.main import app
from lexsmith.documents.read import read_document
from lexsmith.reviewing.contracts.checks.key_terms import fair_terms
from lexsmith.reviewing.contracts.findings import ContractReview, Finding, Review
from lexsmith.reviewing.contracts.presenting import export
from lexsmith.reviewing.contracts.reader.reader import built_in_reader
from lexsmith.reviewing.contracts.reviewer import run_checks
from lexsmith.reviewing.outputs.files import SUFFIXES

VAGUE = "Vendor shall promptly fix every defect."
ENDS = "Vendor may terminate this Agreement without cause."
CHANGES = "Customer may change the specification at any time."
LAW = "This Agreement is governed by the laws of Ohio."
PAYS = "Customer shall pay within 30 days."
REDACTED = "Vendor shall [***] for [***]."
CLAUSES = [VAGUE, ENDS, CHANGES, LAW, PAYS, REDACTED]
MODEL = ScriptedModel(
    {
        "promptly": (POTENTIALLY, "vague_term"),
        "terminate": (CLEARLY, "termination"),
        "change": (CLEARLY, "unilateral_change"),
        "governed": (FAIR, "governing_law"),
    }
)


@pytest.fixture
def contract(tmp_path):
    path = tmp_path / "contracts" / "deal.txt"
    path.parent.mkdir()
    path.write_text("\n\n".join(f"{number}. {text}" for number, text in enumerate(CLAUSES, start=1)))
    return path


@pytest.fixture
def command(monkeypatch):
    monkeypatch.setattr("lexsmith.language_models.prompting.opening.load", lambda *_: MODEL)
    return lambda *arguments: CliRunner().invoke(app, ["review", *map(str, arguments)])


def texts(review):
    return [finding.text for finding in review.findings]


def test_flags_come_worst_first_then_key_terms(contract):
    assert texts(lexsmith.review(contract, model=MODEL)) == [ENDS, CHANGES, VAGUE, LAW]


def test_the_named_partys_burdens_come_first(contract):
    review = lexsmith.review(contract, model=MODEL, party="Vendor")
    assert [(finding.text, finding.effect) for finding in review.findings] == [
        (CHANGES, "burdens"),
        (VAGUE, "burdens"),
        (ENDS, "favours"),
        (LAW, None),
    ]


def test_an_unknown_party_is_refused_with_the_known_ones(contract):
    with pytest.raises(InputError, match=r'"Vendr".*Customer; Vendor.*Did you mean "Vendor"'):
        lexsmith.review(contract, model=MODEL, party="Vendr")


def test_json_has_the_fixed_keys_and_exact_offsets(command, contract):
    result = json.loads(command(contract, "--json").stdout)
    keys = {"file", "clause", "text", "start", "end", "verdict", "topic", "reason", "question", "confidence"}
    for finding in result["findings"]:
        assert keys <= set(finding)
        assert contract.read_text()[finding["start"] : finding["end"]] == finding["text"]
    assert [(f["clause"], f["verdict"]) for f in result["findings"][2:]] == [("1", POTENTIALLY), ("4", FAIR)]
    assert [finding["text"] for finding in result["not_judged"]] == [REDACTED]


def test_the_title_is_not_given_as_a_clauses_heading(tmp_path):
    (tmp_path / "deal.md").write_text(f"# Services Agreement\n\n{ENDS}\n\n## Support\n\n{VAGUE}")
    assert [f.heading for f in lexsmith.review(tmp_path / "deal.md", model=MODEL).findings] == [
        None,
        "Support",
    ]


def test_all_lists_every_sentence(command, contract):
    findings = json.loads(command(contract, "--json", "--all").stdout)["findings"]
    assert sorted(finding["text"] for finding in findings) == sorted(CLAUSES)


def test_the_terminal_summary(command, contract):
    contract.write_text(contract.read_text().replace("every defect", "every \x1b[2J [red]defect"))
    shown = command(contract).stdout
    assert "2 clearly unfair, 1 potentially unfair, 1 key term, 1 not judged" in shown
    order = [
        shown.index(words) for words in ("CLEARLY UNFAIR", "POTENTIALLY UNFAIR", "KEY TERMS", "NOT JUDGED")
    ]
    assert order == sorted(order)
    assert shown.count("not legal advice") == 1
    assert "\x1b" not in shown and "[red]defect" in shown and PAYS not in shown


def test_unreadable_files_are_named_and_the_rest_reviewed(run, contract):
    (contract.parent / "broken.docx").write_bytes(b"not a zip file")
    write_pdf(contract.parent / "scan.pdf", SCAN)
    status, output, errors = run("review", contract.parent, "--json")
    assert status == 2
    assert "broken.docx" in errors and "scan.pdf" in errors
    printed = json.loads(output)
    assert printed["findings"] and len(printed["failures"]) == 2


def test_nothing_readable_is_an_error_not_a_clean_review(tmp_path):
    with pytest.raises(InputError, match=r"absent\.pdf"):
        lexsmith.review(tmp_path / "absent.pdf", model=MODEL)


def test_the_spreadsheet_lists_questions_as_text(contract, tmp_path):
    contract.write_text(f"=1+1 {ENDS}\n\n{LAW}")
    (contract.parent / "empty.txt").touch()
    review = lexsmith.review(contract.parent, model=MODEL, out=tmp_path / "questions.xlsx")
    header, *rows = openpyxl.load_workbook(tmp_path / "questions.xlsx").active.rows
    flag, failure = ({name.value: cell for name, cell in zip(header, row, strict=True)} for row in rows)
    assert flag["Question"].value == review.findings[0].question
    assert (flag["Sentence"].value, flag["Sentence"].data_type) == (f"=1+1 {ENDS}", "s")
    assert failure["Finding"].value == "Not read"


def test_the_page_holds_the_whole_contract_highlighted(contract, tmp_path):
    hostile = "Customer shall not type <script>alert(1)</script> or <img src=x>."
    contract.write_text(f"{contract.read_text()}\n\n{hostile}")
    lexsmith.review(contract, model=MODEL, out=tmp_path / "review.html")
    page = LexborHTMLParser((tmp_path / "review.html").read_text())
    assert page.css_first(".paper").text().split() == contract.read_text().split()
    assert [mark.text() for mark in page.css("mark.red")] == [ENDS, CHANGES]
    assert all(words.text() in (ENDS + CHANGES) for words in page.css("mark.red b"))
    assert len(page.css("script")) == 1 and not page.css("[src], link")


def test_word_comments_go_on_the_flagged_sentences(tmp_path):
    source = write_docx(tmp_path / "deal.docx", paragraph(f"{PAYS} {ENDS} {LAW}"))
    before = source.read_bytes()
    review = lexsmith.review(source, model=MODEL, out=tmp_path / "commented.docx", internal=True)
    copy = docx.Document(tmp_path / "commented.docx")
    summary, _points, comment = copy.comments
    assert summary.text.startswith("Summary")
    assert review.findings[0].question in comment.text and review.findings[0].reason in comment.text
    own = f"[@w:id={comment.comment_id}]"
    between = (
        f"//w:r[preceding-sibling::w:commentRangeStart{own} and following-sibling::w:commentRangeEnd{own}]"
    )
    assert "".join(piece.text for piece in copy.element.xpath(between)) == ENDS
    assert source.read_bytes() == before


@pytest.mark.parametrize("party", ["Vendor", "Customer", None])
def test_the_word_copy_holds_only_what_is_fit_to_send(tmp_path, party):
    source = write_docx(tmp_path / "deal.docx", paragraph(ENDS) + paragraph(CHANGES))
    flags = lexsmith.review(source, model=MODEL, party=party, out=tmp_path / "sent.docx").findings
    sent = [comment.text for comment in docx.Document(tmp_path / "sent.docx").comments]
    if party:
        assert sent == [flag.question for flag in flags if flag.burdens == party] and len(sent) == 1
    else:
        assert len(sent) == 2
        assert not any(word in text for text in sent for word in ("Vendor", "Customer", "unfair"))


def test_a_check_can_say_that_something_is_missing(contract, tmp_path):
    def missing_insurance(read):
        if not read.clauses_of("insurance"):
            yield Finding(read.document.file, verdict=POTENTIALLY, reason="Nobody has to be insured.")

    document = read_document(contract)
    findings = run_checks(built_in_reader().read(document, []), [missing_insurance, fair_terms])
    review = Review([ContractReview(document, [], findings)])
    assert len(findings) == len(document.sentences) + 1
    for name in ("review.html", "review.csv", "review.json"):
        export(review, tmp_path / name)
        assert "Nobody has to be insured." in (tmp_path / name).read_text(encoding="utf-8")


def test_a_contract_without_flags_can_be_written_in_every_format(tmp_path):
    source = write_docx(tmp_path / "deal.docx", paragraph(PAYS))
    for suffix in SUFFIXES:
        lexsmith.review(source, model=MODEL, out=tmp_path / f"review{suffix}")
    assert "No sentence was flagged." in (tmp_path / "review.html").read_text()
    assert not list(docx.Document(tmp_path / "review.docx").comments)


def test_a_vague_lead_in_is_questioned_once(contract):
    contract.write_text("Vendor shall promptly send Customer: (a) the logs; (b) the keys; and (c) the plans.")
    assert texts(lexsmith.review(contract, model=MODEL)) == ["the logs;"]
    assert sum(f.is_flag for f in lexsmith.review(contract, model=MODEL, all_sentences=True).findings) == 3


@pytest.mark.parametrize(
    ("name", "message"),
    [("review.docx", "one DOCX file"), ("review.pdf", "extension"), ("taken.json", "--overwrite")],
)
def test_a_bad_destination_is_refused(contract, tmp_path, name, message):
    (tmp_path / "taken.json").write_text("{}")
    with pytest.raises(InputError, match=message):
        lexsmith.review(contract, model=MODEL, out=tmp_path / name)


def test_the_input_is_never_replaced(tmp_path):
    source = write_docx(tmp_path / "deal.docx", paragraph(ENDS))
    with pytest.raises(InputError, match="would replace the input"):
        lexsmith.review(source, model=MODEL, out=source, overwrite=True)


def test_a_corrected_review_can_be_exported(contract, tmp_path):
    review = lexsmith.review(contract, model=MODEL)
    (reviewed,) = review.contracts
    findings = [dataclasses.replace(f, verdict=FAIR) if f.text == ENDS else f for f in reviewed.findings]
    corrected = dataclasses.replace(review, contracts=[dataclasses.replace(reviewed, findings=findings)])
    export(corrected, tmp_path / "questions.csv")
    written = (tmp_path / "questions.csv").read_text(encoding="utf-8-sig")
    assert CHANGES in written and ENDS not in written


def test_no_rule_overrides_a_models_verdict():
    text = "Either party may terminate on notice. Customer may terminate too. This right is not reciprocal."
    assert [finding.verdict for finding in suspect_everything(text, CLEARLY, "termination")] == [CLEARLY] * 3
