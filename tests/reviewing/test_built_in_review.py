"""The whole job with the model that ships."""

import pytest

import lexsmith

CLAUSES = {
    "Harbor may end this Agreement at any time, without cause and without notice.": (
        "clearly_unfair",
        "termination",
    ),
    "Supplier shall promptly install adequate security measures.": ("potentially_unfair", "vague_term"),
    "Supplier shall report faults promptly, and in any event within two hours.": ("fair", None),
    "Neither party shall be liable for consequential damages.": ("fair", "liability"),
    "This Agreement shall be governed by the laws of Vermont.": ("fair", "governing_law"),
    "Harbor shall pay each invoice within 45 days.": ("fair", None),
}


def test_a_short_contract(tmp_path):
    (tmp_path / "deal.txt").write_text("\n\n".join(CLAUSES))
    review = lexsmith.review(tmp_path / "deal.txt", party="Supplier", all_sentences=True)
    assert {finding.text: (finding.verdict, finding.topic) for finding in review.findings} == CLAUSES
    assert [finding.effect for finding in review.findings if finding.is_flag] == ["burdens", "burdens"]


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
