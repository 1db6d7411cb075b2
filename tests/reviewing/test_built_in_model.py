import csv
from collections import Counter
from pathlib import Path

import pytest

import lexsmith
from lexsmith.reviewing.contracts.findings import TOPICS, VERDICTS

LABELS = Path(__file__).parents[2] / "scripts" / "data"

# A one-sided clause, its mutual twin, and their topic. None of them is a training row.
TWINS = [
    (
        "Orbis may terminate this Agreement at any time for any reason on ten days' notice.",
        "Either party may terminate this Agreement at any time for any reason on ten days' notice.",
        "termination",
    ),
    (
        "Orbis shall not be liable for any loss of profit or other consequential damages.",
        "Neither party shall be liable to the other for any loss of profit or other consequential damages.",
        "liability",
    ),
    (
        "The Agency shall indemnify Orbis against any and all claims, regardless of who caused them.",
        "Each party shall indemnify the other against claims caused by its own negligence.",
        "indemnity",
    ),
    (
        "This Agreement is governed by whichever law Orbis selects in its sole discretion.",
        "This Agreement is governed by the laws of Norway.",
        "governing_law",
    ),
    (
        "Disputes shall go to arbitration before an arbitrator whom Orbis alone selects.",
        "Disputes shall go to arbitration before an arbitrator on whom the parties agree.",
        "arbitration",
    ),
]


@pytest.fixture(scope="module")
def model():
    return lexsmith.load("contracts")


def read_labels(part):
    with (LABELS / f"labels_{part}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(("one_sided", "mutual", "topic"), TWINS)
def test_a_one_sided_clause_is_told_from_its_mutual_twin(model, one_sided, mutual, topic):
    predictions = model.predict([one_sided, mutual])
    assert predictions["verdict"].decisions() == ["clearly_unfair", "fair"]
    assert predictions["topic"].decisions() == [topic, topic]


def test_a_vague_duty_is_told_from_a_bounded_one(model):
    texts = [
        f"The Agency shall repair the kiosks {when}." for when in ("in a timely manner", "within 5 days")
    ]
    assert model.predict(texts)["verdict"].decisions() == ["potentially_unfair", "fair"]


def test_the_model_has_every_label_is_small_and_credits_its_data(model):
    labels = {head.name: set(head.labels) for head in model.task.heads}
    assert labels == {"verdict": set(VERDICTS), "topic": {*TOPICS, "none"}}
    assert model.size_bytes <= 10_000_000
    card = (model.folder / "README.md").read_text(encoding="utf-8")
    assert all(credit in card for credit in ("Atticus Project", "CLAUDETTE", "model-labelled"))


def test_label_files_hold_no_text_and_share_no_contract():
    parts = [read_labels(part) for part in ("train", "dev", "test")]
    for rows in parts:
        assert list(rows[0]) == ["doc", "start", "end", "verdict", "topic", "drawn"]
        assert {row["verdict"] for row in rows} == set(VERDICTS)
        assert {row["topic"] for row in rows} <= {*TOPICS, "none"}
    parts_by_contract = Counter(doc for rows in parts for doc in {row["doc"] for row in rows})
    assert set(parts_by_contract.values()) == {1}
