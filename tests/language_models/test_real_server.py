"""Against a server of your own: set LEXSMITH_TEST_SERVER (its address) and LEXSMITH_TEST_MODEL."""

import os

import pytest

from lexsmith.language_models.choosing import choose
from lexsmith.language_models.opening import open_language_model

ADDRESS, MODEL = os.environ.get("LEXSMITH_TEST_SERVER"), os.environ.get("LEXSMITH_TEST_MODEL")


@pytest.mark.skipif(not (ADDRESS and MODEL), reason="no real server was named")
def test_a_real_server_writes_and_chooses():
    model = open_language_model(f"openai:{MODEL}", ADDRESS, cache=False)
    assert "Paris" in model.generate(["What is the capital of France?"], max_tokens=16)[0]
    (answer,) = choose(model, ["Is a car a fruit? Answer YES or NO."], ("YES", "NO"))
    assert answer.choice == "NO"
    if answer.log_probabilities:
        assert answer.log_probabilities[1] > answer.log_probabilities[0]
