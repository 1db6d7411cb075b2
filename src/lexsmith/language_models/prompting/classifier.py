"""A `Classifier` that asks a language model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lexsmith.core.language_model import Answer, LanguageModel
from lexsmith.core.predictions import Flags, Floats, HeadPredictions, Predictions
from lexsmith.core.task import Example, Head, Task
from lexsmith.language_models.choosing import choose
from lexsmith.language_models.parsing import parse_answer
from lexsmith.language_models.prompting.wording import Question
from lexsmith.tables.fingerprints import fingerprints

REASONING_TOKENS = 160

_NO_ANSWER = Answer(None)


@dataclass(frozen=True)
class PromptedClassifier:
    model: LanguageModel
    task: Task
    shots: Sequence[Example] = ()
    """Labelled examples, shown in every prompt."""
    reasoning: bool = False
    tuned_on: Sequence[Example] = ()
    """The rows on which the number of shots was chosen."""

    def predict(self, texts: Sequence[str]) -> Predictions:
        return {head.name: self._predict_head(head, texts) for head in self.task.heads}

    def has_seen(self, texts: Sequence[str]) -> dict[str, Flags]:
        """Which texts are shown in its prompts (`train`), or guided their number (`dev`)."""
        roles = {"train": self.shots, "dev": self.tuned_on}
        return {
            role: np.isin(fingerprints(texts), fingerprints(e.text for e in own))
            for role, own in roles.items()
        }

    def _predict_head(self, head: Head, texts: Sequence[str]) -> HeadPredictions:
        questions = [Question(head, label) for label in head.labels] if head.multi_label else [Question(head)]
        answers = [self._ask(question, texts) for question in questions]
        # Of a yes-or-no question, only the column for yes is kept.
        kept = slice(1) if head.multi_label else slice(None)
        outcomes = [_outcome(question, own) for question, own in zip(questions, answers, strict=True)]
        chosen, probabilities = (
            np.hstack([part[:, kept] for part in parts]) for parts in zip(*outcomes, strict=True)
        )
        by_text = list(zip(*answers, strict=True))
        abstained = np.array([any(answer.choice is None for answer in own) for own in by_text], dtype=bool)
        chosen[abstained], probabilities[abstained] = False, np.nan
        return HeadPredictions(
            head,
            chosen,
            probabilities,
            abstained,
            weighed=all(
                answer.log_probabilities or answer.choice is None for own in answers for answer in own
            ),
            rationales=[_rationale(questions, own) for own in by_text] if self.reasoning else None,
        )

    def _ask(self, question: Question, texts: Sequence[str]) -> list[Answer]:
        asked = [text for text in dict.fromkeys(texts) if text.strip()]
        prompts = [question.prompt(text, self.shots, self.reasoning) for text in asked]
        if not self.reasoning:
            answers = dict(zip(asked, choose(self.model, prompts, question.choices), strict=True))
            return [answers.get(text, _NO_ANSWER) for text in texts]
        replies = dict(zip(asked, self.model.generate(prompts, max_tokens=REASONING_TOKENS), strict=True))
        answers = {
            text: Answer(parse_answer(reply, question.choices), reply=reply)
            for text, reply in replies.items()
        }
        undecided = [text for text in asked if answers[text].choice is None and replies[text].strip()]
        prompts = [question.conclusion(text, self.shots, replies[text]) for text in undecided]
        for text, answer in zip(undecided, choose(self.model, prompts, question.choices), strict=True):
            answers[text] = replace(answers[text], choice=answer.choice)
        return [answers.get(text, _NO_ANSWER) for text in texts]


def _outcome(question: Question, answers: Sequence[Answer]) -> tuple[Flags, Floats]:
    """Texts by choices: which was picked, and its probability among the choices."""
    choices = question.choices
    chosen = np.array([[answer.choice == choice for choice in choices] for answer in answers], dtype=bool)
    chosen = chosen.reshape(len(answers), len(choices))
    probabilities = chosen.astype(float)
    for row, answer in zip(probabilities, answers, strict=True):
        if answer.log_probabilities:
            row[:] = np.exp(answer.log_probabilities - np.logaddexp.reduce(answer.log_probabilities))
    return chosen, probabilities


def _rationale(questions: Sequence[Question], answers: Sequence[Answer]) -> str | None:
    parts = [
        f"{question.label}: " * bool(question.label) + answer.reply.strip()
        for question, answer in zip(questions, answers, strict=True)
        if answer.reply
    ]
    return "\n".join(parts) or None
