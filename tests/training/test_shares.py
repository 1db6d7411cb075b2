import numpy as np
import pytest
import toy_data

import lexsmith
from lexsmith.training.shares import changed_share


def probabilities(actual, random, separation=0.5):
    return (0.25 + separation * actual + random.normal(0, 0.15, len(actual))).clip(0, 1)


@pytest.mark.parametrize("seed", range(5))
def test_a_share_is_changed_only_on_clear_evidence(seed):
    random = np.random.default_rng(seed)
    actual, same, higher = np.arange(100) < 50, random.random(2000) < 0.5, random.random(2000) < 0.9
    held_out = probabilities(actual, random)
    assert changed_share(held_out, actual, probabilities(higher, random)) == pytest.approx(0.9, abs=0.1)
    assert changed_share(held_out, actual, probabilities(same, random)) is None
    assert changed_share(probabilities(actual, random, 0.1), actual, probabilities(higher, random)) is None


def test_rows_that_were_chosen_for_being_doubtful_show_no_change():
    random, actual = np.random.default_rng(0), np.arange(300) < 170
    easier = probabilities(random.random(2000) < 0.9, random, 0.7)
    assert changed_share(probabilities(actual, random, 0.35), actual, easier) is None


def test_the_model_expects_the_shares_of_the_unlabelled_text(tmp_path):
    rest = toy_data.unseen_rows(600)
    pool = [{"text": row["text"]} for n, row in enumerate(rest) if row["label"] == "other" or n < 60]
    options = {"model": "linear", "unlabeled": pool, "rounds": 0}
    report = lexsmith.train(toy_data.rows(), tmp_path / "m", **options)
    assert "of the unlabelled text" in " ".join(report.notes)
    assert lexsmith.load(tmp_path / "m").rules["label"].base_rates[0] == pytest.approx(0.9, abs=0.05)
    lexsmith.train(toy_data.rows(), tmp_path / "dev", dev=rest[-40:], **options)
    assert lexsmith.load(tmp_path / "dev").rules["label"].base_rates[0] == pytest.approx(0.5)
