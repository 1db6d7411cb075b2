import json
import zipfile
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
from lexsmith.workbench.corrections import Annotator, Correction
from lexsmith.workbench.documents import STORED_REVIEW
from lexsmith.workbench.errors import ConflictError
from lexsmith.workbench.models import Model
from lexsmith.workbench.task_files import FileOptions

EXAMPLES = Path(__file__).parents[2] / "examples"
SENTENCES = [
    "The Customer may terminate this Agreement at any time.",
    "The Vendor shall provide adequate staff.",
    "The Vendor shall repaint the offices each spring.",
]
SCRIPT = {"terminate": (CLEARLY, "termination"), "adequate": (POTENTIALLY, "vague_term")}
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
    workspace.documents.export(corrected, out := tmp_path / "out.xlsx")
    header, *rows = openpyxl.load_workbook(out).active.values
    wanted = ("File", "Finding", "Topic", "Checked", "Sentence", "Question")
    assert [[row[header.index(name)] for name in wanted] for row in rows] == [
        ["Our deal.docx", "Clearly unfair", "Termination", "Accepted", SENTENCES[0], "=Can we have 90 days?"],
        ["Our deal.docx", "Potentially unfair", "Upkeep", "Added", SENTENCES[2], "Who pays for <paint>?"],
    ]


def test_the_word_copy_and_the_page_have_them_too(workspace, corrected, tmp_path):
    workspace.documents.export(corrected, copy := tmp_path / "out.docx")
    workspace.documents.export(corrected, page := tmp_path / "out.html")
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
    workspace.tasks.add_file(task, upload("rows.csv", f"text,label\n{table}"), FileOptions())
    plan = workspace.plans.training(task, thorough=False, with_corrections=True)
    assert [row for row in plan.order["rows"] if row["text"] in SENTENCES] == [
        {"text": SENTENCES[1], "label": "Fair"},
        {"text": SENTENCES[2], "label": "Potentially unfair"},
    ]
    assert corrected in plan.documents


def test_a_model_of_any_labels_can_review(workspace, upload, toy_model):
    text = "The court overrules the motion today. The panel cites the claim in part."
    model = Model("1", "Toy", "task-1", 1, lexsmith.load(toy_model))
    annotator = workspace.documents.open(workspace.documents.add(upload("a.txt", text), model)).annotator
    assert [annotator.suggested(sentence) for sentence in (0, 1)] == ["overruling", "other"]


def test_a_review_stored_in_version_1_still_opens():
    """If this fails, a stored class has changed: raise the schema version and convert old reviews."""
    stored = json.loads(Path(__file__).with_name("review_version_1.json").read_bytes())
    annotator = Annotator(STORED_REVIEW.validate_python(stored))
    assert [annotator.suggested(sentence) for sentence in range(3)] == [CLEARLY, POTENTIALLY, FAIR]
    assert annotator.note(0, Correction()).tags["Topic"] == "Termination"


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
