"""Against a server of your own: set LEXSMITH_TEST_SERVER (its address) and LEXSMITH_TEST_MODEL."""

import os

import pytest

from lexsmith.core.errors import PromptTooLongError
from lexsmith.language_models.choosing import choose
from lexsmith.language_models.opening import open_language_model

ADDRESS, MODEL = os.environ.get("LEXSMITH_TEST_SERVER"), os.environ.get("LEXSMITH_TEST_MODEL")


@pytest.fixture
def model():
    if not (ADDRESS and MODEL):
        pytest.skip("no real server was named")
    return open_language_model(f"openai:{MODEL}", ADDRESS, cache=False)


def test_a_real_server_follows_a_schema(model):
    fields = {"fruit": {"type": "boolean"}}
    schema = {"type": "object", "properties": fields, "required": ["fruit"], "additionalProperties": False}
    (whole,) = model.generate_json(["Is a car a fruit? " + "Think of wheels. " * 70], schema)
    assert isinstance(whole.value["fruit"], bool) and not whole.cut_short


def test_a_real_server_does_not_answer_part_of_a_prompt(model):
    with pytest.raises(PromptTooLongError):
        model.generate(["The tenant pays. " * 300_000], max_tokens=16)


def test_a_real_server_writes_and_chooses(model):
    assert "Paris" in model.generate(["What is the capital of France?"], max_tokens=16)[0]
    (answer,) = choose(model, ["Is a car a fruit? Answer YES or NO."], ("YES", "NO"))
    assert answer.choice == "NO"
    if answer.log_probabilities:
        assert answer.log_probabilities[1] > answer.log_probabilities[0]
