import csv

import pytest

import lexsmith

LAW = "This Agreement is governed by the laws of Ohio."
THINGS = [
    "invoices",
    "reports",
    "drawings",
    "samples",
    "records",
    "manuals",
    "keys",
    "tools",
    "plans",
    "parts",
]


def train(folder, labels):
    """A model with one head, `label`, that objects to Fridays and to whims."""
    patterns = [
        LAW[:-1] + " as to {}.",
        "Vendor shall send {} on any Friday.",
        "Customer may keep {} on a whim.",
    ]
    with (folder / "rows.csv").open("w", newline="") as file:
        rows = [
            (p.format(thing), label) for p, label in zip(patterns, labels, strict=True) for thing in THINGS
        ]
        csv.writer(file).writerows([("text", "label"), *rows])
    lexsmith.train(folder / "rows.csv", folder / "model", model="linear")
    return folder / "model"


@pytest.fixture
def contract(tmp_path):
    path = tmp_path / "deal.txt"
    path.write_text(
        f"{LAW} Vendor shall send the goods on any Friday. Customer may keep the goods on a whim."
    )
    return path


def test_a_model_with_one_head_and_its_own_spelling(tmp_path, contract):
    model = train(tmp_path, ["Fair", "Potentially Unfair", "clearly-unfair"])
    whim, friday, law = lexsmith.review(contract, model=model).findings
    assert [finding.verdict for finding in (whim, friday, law)] == [
        "clearly_unfair",
        "potentially_unfair",
        "fair",
    ]
    # The built-in reader fills in what this model does not say.
    assert (whim.burdens, law.topic) == ("Vendor", "governing_law")
    assert all(flag.topic and flag.reason and flag.question for flag in (whim, friday))


def test_a_model_with_other_labels_is_refused(tmp_path, contract):
    model = train(tmp_path, ["law", "delivery", "title"])
    with pytest.raises(lexsmith.InputError, match=r"cannot review contracts.*delivery.*potentially_unfair"):
        lexsmith.review(contract, model=model)
