import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from document_files import paragraph, run, write_docx
from scripted_reviewer import CLEARLY, FAIR, POTENTIALLY, ScriptedModel

import lexsmith
from lexsmith import InputError
from lexsmith.documents.read import read_document
from lexsmith.workbench.corrected_model import save_corrected
from lexsmith.workbench.corrections import Correction
from lexsmith.workbench.database import ConflictError
from lexsmith.workbench.downloads import write_review
from lexsmith.workbench.models import Model
from lexsmith.workbench.task_files import FileOptions

EXAMPLES = Path(__file__).parents[2] / "examples"
SENTENCES = [
    "The Customer may terminate this Agreement at any time.",
    "The Vendor shall provide adequate staff.",
    "The Vendor shall repaint the offices each spring.",
    "This Agreement is governed by the laws of Ohio.",
]
OPINION = "We overrule Alder v. Birch, 100 U.S. 1 (1880). The judgment is reversed."
SCRIPT = {
    "terminate": (CLEARLY, "termination"),
    "adequate": (POTENTIALLY, "vague_term"),
    "Ohio": (FAIR, "governing_law"),
}
MODEL = Model("contracts", "Scripted", "contracts", None, ScriptedModel(SCRIPT))


@pytest.fixture
def document(workspace, upload, tmp_path):
    write_docx(path := tmp_path / "a.docx", "".join(paragraph(run(text)) for text in SENTENCES))
    return workspace.documents.add(upload("Our deal.docx", path.read_bytes()), MODEL)


@pytest.fixture
def corrected(workspace, document):
    workspace.documents.correct(document, 0, Correction(CLEARLY, question="=Can we have 90 days?"))
    workspace.documents.correct(document, 1, Correction(FAIR))
    workspace.documents.correct(document, 2, Correction(POTENTIALLY, "Upkeep", "Who pays for <paint>?"))
    return document


def test_the_spreadsheet_has_the_corrections(workspace, corrected, tmp_path):
    write_review(workspace, corrected, out := tmp_path / "out.xlsx")
    header, *rows = openpyxl.load_workbook(out).active.values
    wanted = ("File", "Finding", "Topic", "Checked", "Sentence", "Question")
    assert [[row[header.index(name)] for name in wanted] for row in rows] == [
        ["Our deal.docx", "Clearly unfair", "Termination", "Accepted", SENTENCES[0], "=Can we have 90 days?"],
        ["Our deal.docx", "Potentially unfair", "Upkeep", "Added", SENTENCES[2], "Who pays for <paint>?"],
    ]


def test_the_word_copy_and_the_page_have_them_too(workspace, corrected, tmp_path):
    write_review(workspace, corrected, copy := tmp_path / "out.docx", internal=True)
    write_review(workspace, corrected, page := tmp_path / "out.html")
    with zipfile.ZipFile(copy) as archive:
        comments = archive.read("word/comments.xml").decode()
    for text in (comments, page.read_text(encoding="utf-8")):
        assert "Can we have 90 days?" in text
        assert "Who pays for &lt;paint&gt;?" in text
        assert "Vague wording" not in text
        assert str(tmp_path) not in text


def test_corrections_outlast_another_review(workspace, corrected):
    workspace.documents.review_again(corrected, MODEL, "Vendor")
    opened = workspace.documents.open(corrected)
    assert opened.annotator.note(0, opened.corrections[0]).tags["Effect"] == "Burdens the Vendor"
    assert (opened.header["flags"], opened.header["unchecked"]) == (2, 0)


def test_a_stale_or_unknown_correction_is_refused(workspace, corrected):
    with pytest.raises(ConflictError):
        workspace.documents.correct(corrected, 0, Correction(FAIR))
    with pytest.raises(InputError, match="no verdict here"):
        workspace.documents.correct(corrected, 0, Correction("splendid", revision=1))
    assert workspace.documents.open(corrected).corrections[0].verdict == CLEARLY


def test_corrections_are_training_rows_of_a_task_with_their_verdicts(workspace, corrected, upload):
    task = workspace.tasks.create("Ours", ["Fair", "Potentially unfair"])
    table = "".join(f"Row {n},{'Fair' if n % 2 else 'Potentially unfair'}\n" for n in range(20))
    workspace.imports.add(task, upload("rows.csv", f"text,label\n{table}"), FileOptions())
    plan = workspace.plans.training(task, thorough=False, with_corrections=True)
    assert [(row["text"], row["label"]) for row in plan.order["rows"] if row["text"] in SENTENCES] == [
        (SENTENCES[1], "Fair"),
        (SENTENCES[2], "Potentially unfair"),
    ]
    assert workspace.plans.corrections(workspace.tasks.header(task))[1] == 1
    assert corrected in plan.documents


def test_a_model_of_any_labels_can_review(workspace, upload, toy_model):
    text = "The court overrules the motion today. The panel cites the claim in part."
    model = Model("1", "Toy", "task-1", 1, lexsmith.load(toy_model))
    annotator = workspace.documents.open(workspace.documents.add(upload("a.txt", text), model)).annotator
    assert [annotator.suggested(sentence) for sentence in (0, 1)] == ["overruling", "other"]


def downloads(workspace, document, folder):
    """The text of the copy to send, the internal copy, the spreadsheet and the page."""
    texts = []
    for name, member in {
        "send.docx": "word/comments.xml",
        "internal.docx": "word/comments.xml",
        "out.xlsx": None,
        "out.html": None,
    }.items():
        write_review(workspace, document, out := folder / name, internal=name == "internal.docx")
        if member:
            with zipfile.ZipFile(out) as archive:
                texts.append(archive.read(member).decode())
        elif out.suffix == ".xlsx":
            texts.append(str([list(sheet.values) for sheet in openpyxl.load_workbook(out)]))
        else:
            texts.append(out.read_text(encoding="utf-8"))
    return texts


def test_a_question_on_any_sentence_is_in_every_download(workspace, document, tmp_path):
    workspace.documents.correct(document, 0, Correction(FAIR, question="On a dismissed flag?"))
    workspace.documents.correct(document, 2, Correction(question="On a fair one?\nAnd a second line?"))
    workspace.documents.correct(document, 3, Correction(question="On a key term?"))
    texts = downloads(workspace, document, tmp_path)
    for text in texts:
        assert all(words in text for words in ("dismissed flag?", "fair one?", "second line?", "key term?"))
    assert "Your question" not in texts[0]


def test_a_key_term_can_be_dismissed(workspace, document):
    def kinds():
        opened = workspace.documents.open(document)
        return [
            note.kind.label for note in opened.annotator.markup(opened.corrections, None).documents[0].notes
        ]

    assert "Key term" in kinds()
    workspace.documents.correct(document, 3, Correction(dismissed=True))
    assert "Key term" not in kinds()
    assert workspace.documents.verdicts_given(["contracts"]) == []


def test_an_added_flag_has_a_side_that_outlasts_a_change_of_the_users(workspace, document):
    def effect(side):
        workspace.documents.review_again(document, MODEL, side)
        opened = workspace.documents.open(document)
        return opened.annotator.note(2, opened.corrections.get(2, Correction())).tags.get("Effect")

    assert effect("Vendor") is None
    workspace.documents.correct(document, 2, Correction(CLEARLY))
    assert (effect("Vendor"), effect("Customer")) == ("Burdens the Vendor", "Favours the Customer")
    workspace.documents.review_again(document, workspace.models.open("overruling"), None)
    assert (
        workspace.documents.header(document)["side"] == workspace.documents.usual()["side"] == "the Customer"
    )


def test_the_users_verdict_wins_over_a_model_that_did_not_learn_it(workspace, corrected, upload):
    stubborn = replace(MODEL, id="1")
    opened = workspace.documents.open(workspace.documents.add(upload("b.txt", " ".join(SENTENCES)), stubborn))
    notes = [opened.annotator.note(n, opened.corrections.get(n, Correction())) for n in range(3)]
    assert [note.kind.label for note in notes] == ["Clearly unfair", "Fair", "Potentially unfair"]


@pytest.mark.parametrize(
    ("text", "model", "scheme", "doubt"),
    [
        (" ".join(SENTENCES), None, "contracts", None),
        (OPINION, None, "overruling", None),
        (" ".join(SENTENCES), "overruling", "overruling", "reads as a contract"),
        (OPINION, "contracts", "contracts", "reads as a court opinion"),
        ("Peel the apples and bake them in a warm oven for an hour.", None, "contracts", "does not read as"),
    ],
)
def test_a_document_that_does_not_suit_its_model_gets_no_all_clear(
    workspace, upload, tmp_path, text, model, scheme, doubt
):
    document = workspace.documents.add(upload("a.txt", text), model and workspace.models.open(model))
    header = workspace.documents.header(document)
    assert (header["scheme"], bool(header["doubt"])) == (scheme, bool(doubt))
    if doubt:
        write_review(workspace, document, out := tmp_path / "out.html")
        assert doubt in out.read_text(encoding="utf-8")


def test_a_corrected_model_takes_the_corrections_and_keeps_the_rest(tmp_path):
    built_in = lexsmith.load("contracts")
    contract = [each.with_lead_in for each in read_document(EXAMPLES / "services_agreement.md").sentences]
    before = built_in.predict(contract)["verdict"].decisions()
    contrary = {
        text: CLEARLY if verdict == FAIR else FAIR
        for text, verdict in zip(contract, before, strict=True)
        if "withhold" in text or "service report" in text
    }
    assert len(contrary) == 2
    save_corrected("contracts", contrary, contract, tmp_path / "model")

    model = lexsmith.load(tmp_path / "model")
    assert model.predict(list(contrary))["verdict"].decisions() == list(contrary.values())
    findings = lexsmith.review(EXAMPLES / "services_agreement.md", model=model).contracts[0].findings
    assert {each.text: each.verdict for each in findings if each.text in contrary} == contrary
    unseen = [row["text"] for row in lexsmith.predict(built_in, EXAMPLES / "clauses.csv")]
    old, new = (each.predict(unseen) for each in (built_in, model))
    for head in old:
        assert np.mean((old[head].chosen == new[head].chosen).all(axis=1)) >= 0.9
