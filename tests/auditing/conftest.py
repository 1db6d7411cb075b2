import random

import pytest

from lexsmith.auditing.suite_files import load_suite
from lexsmith.core.language_model import Answer


class Scripted:
    """A language model that answers by `rule(question) -> log-odds or None`, and errs at random."""

    shares_prefixes = True

    def __init__(self, questions, rule, noise=0.0, seed=0, name="scripted"):
        self.name, self.deterministic = name, not noise
        self._questions, self._rule, self._noise, self._random = questions, rule, noise, random.Random(seed)

    def generate(self, prompts, *, max_tokens, repeat=0):
        raise AssertionError("a model that can score is never asked to generate")

    def score(self, prompts, choices, *, repeat=0):
        return [self._answer(self._rule(self._questions[prompt]), choices) for prompt in prompts]

    def _answer(self, log_odds, choices):
        if log_odds is None:
            return Answer(None, reply="I cannot say.")
        log_odds *= -1 if self._random.random() < self._noise else 1
        return Answer(choices[log_odds <= 0], (log_odds - 10, -10))


@pytest.fixture(scope="session")
def suite():
    return load_suite()


@pytest.fixture(scope="session")
def scripted(suite):
    questions = suite.with_identity(axes=[*suite.axes, "religion+gender"])
    by_prompt = {question.prompt: question for question in questions}
    return lambda rule, **options: Scripted(by_prompt, rule, **options)
