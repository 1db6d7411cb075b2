"""The whole job with the reader that ships. None of these sentences is a training row."""

import json
import shutil
from pathlib import Path

import numpy as np
import onnx
import pytest

import lexsmith
from lexsmith.documents.read import document_from_text
from lexsmith.reviewing.contracts.concerns import concern_labels, concerns
from lexsmith.reviewing.contracts.reviewer import review_document

EXAMPLE = Path(__file__).parents[2] / "examples" / "services_agreement.md"
PREAMBLE = 'This Agreement is between Harbor Foods Ltd ("Customer") and Orbis Inc. ("Supplier").\n\n'


@pytest.fixture(scope="module")
def model():
    return lexsmith.load("contracts")


def flags(text, model, **options):
    review = review_document(document_from_text(PREAMBLE + text), model, **options)
    return [finding for finding in review.listed() if finding.is_flag]


@pytest.mark.parametrize(
    ("text", "topic", "burdens"),
    [
        ("Customer may end this Agreement at any time, without cause or notice.", "termination", "Supplier"),
        ("Supplier shall not be liable to Customer for any loss, however caused.", "liability", "Customer"),
        (
            "Supplier may change its prices in its sole discretion by up to [***] percent.",
            "unilateral_change",
            "Customer",
        ),
        (
            "Supplier shall indemnify Customer against all claims, whoever is at fault.",
            "indemnity",
            "Supplier",
        ),
    ],
)
def test_a_one_sided_term_is_flagged_with_its_topic_and_side(model, text, topic, burdens):
    (flag,) = flags(text, model)
    assert (flag.topic, flag.burdens) == (topic, burdens)
    assert burdens in flag.reason + flag.question and all(words in text for words in flag.triggers)


@pytest.mark.parametrize(
    "text",
    [
        "Either party may terminate this Agreement at any time on sixty days' notice.",
        "Neither party shall be liable to the other for consequential damages.",
        "Customer shall pay each invoice within 45 days.",
        "☐ Customer may end this Agreement at any time, without cause or notice.",
    ],
)
def test_a_mutual_plain_or_unticked_term_is_not(model, text):
    assert not flags(text, model)


def test_a_short_harsh_clause_does_not_taint_the_clauses_after_it(model):
    harsh = "Supplier's liability shall never exceed $100."
    text = f"1. {harsh}\n\n2. The duties in Section 4 outlast this Agreement.\n\n3. Ohio law governs it."
    assert [flag.text for flag in flags(text, model)] == [harsh]


def test_routine_vagueness_is_flagged_only_on_request(model):
    text = "Supplier shall respond promptly to questions about invoices."
    assert not flags(text, model)
    assert [(flag.topic, flag.minor) for flag in flags(text, model, minor=True)] == [("vague_term", True)]


def test_clauses_have_types_and_exact_offsets():
    review = lexsmith.review(EXAMPLE)
    (record,), text = review.to_json()["documents"], review.contracts[0].document.text
    assert all(text[each["start"] : each["end"]] == each["text"] for each in record["clauses"])
    found = {each["type"]: each["text"] for each in record["clauses"]}
    assert "laws of England" in found["governing_law"] and "shall indemnify" in found["indemnity"]
    assert "governing_law" in [finding.topic for finding in review.findings if finding.is_key_term]


def test_a_copy_reviews_exactly_as_the_built_in_model(model, tmp_path):
    copy = shutil.copytree(model.folder, tmp_path / "ours")
    assert json.dumps(lexsmith.review(EXAMPLE, model=copy).to_json()) == json.dumps(
        lexsmith.review(EXAMPLE).to_json()
    )


def test_scores_do_not_depend_on_the_batch(model):
    text = "Supplier may suspend the Services."
    alone, beside = model.predict([text]), model.predict(["Customer shall pay the fees. " * 20, text])
    assert all(np.array_equal(alone[head].probabilities[0], beside[head].probabilities[1]) for head in alone)


def test_weights_leave_room_for_processors_without_vnni(model):
    """There, pairs of products of an 8-bit activation and a weight are summed in 16 bits."""
    graph = onnx.load(model.folder / "model.onnx").graph
    multiplied = {node.input[1] for node in graph.node if node.op_type == "DynamicQuantizeMatMul"}
    weights = [onnx.numpy_helper.to_array(each) for each in graph.initializer if each.name in multiplied]
    assert len(weights) == len(multiplied) > 0
    assert 2 * 255 * max(np.abs(each.astype(int)).max() for each in weights) < 2**15


def test_the_model_is_small_and_knows_the_concerns_that_have_wording(model):
    assert model.size_bytes <= 30e6
    assert next(head.labels for head in model.task.heads if head.name == "concern") == concern_labels()
    for concern in (each for topic in concerns().values() for each in topic.values()):
        assert concern.question.format(burdened="A", favoured="B").endswith("?")
        assert concern.reason.format(burdened="A", favoured="B").endswith(".")


@pytest.mark.parametrize(
    "text",
    [
        "客户可以随时终止本协议。供应商不承担任何责任。",
        "Le Client peut résilier le présent contrat à tout moment, sans motif ni préavis.",
    ],
)
def test_another_language_is_not_passed_as_clean(tmp_path, text):
    (tmp_path / "deal.txt").write_text(text, encoding="utf-8")
    with pytest.raises(lexsmith.InputError, match="English"):
        lexsmith.review(tmp_path / "deal.txt")


def test_balanced_standard_agreements_get_few_clearly_unfair_flags(shared_data):
    review = lexsmith.review(sorted((shared_data / "contracts").glob("common_paper_*.docx")))
    assert len(review.contracts) == 5
    for contract in review.contracts:
        assert sum(finding.verdict == "clearly_unfair" for finding in contract.findings) <= 6
