"""Ask a teacher whether new rows have the label that they were made for."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from lexsmith.augmenting.harvest import Doubts
from lexsmith.core.errors import InputError
from lexsmith.core.predictions import Flags, Predictions
from lexsmith.core.progress import log
from lexsmith.core.task import Example, Task
from lexsmith.language_models.prompting.opening import Model, open_classifier
from lexsmith.learners.candidates import Candidate
from lexsmith.learners.linear import LinearLearner
from lexsmith.learners.validation import plan_validation
from lexsmith.learners.vocabulary import word_reader
from lexsmith.tables.labels import label_key
from lexsmith.tables.languages import is_chinese

_DOUBT = 0.3


def doubted(predictions: Predictions, rows: Sequence[Example]) -> Flags:
    """Per row: the teacher finds one of its labels far less likely than another. No answer is no doubt."""
    result = np.zeros(len(rows), dtype=bool)
    for name, answers in predictions.items():
        column = {label_key(label): index for index, label in enumerate(answers.head.labels)}
        chances = np.where(np.isnan(answers.probabilities), answers.chosen, answers.probabilities)
        # Relative to the likeliest label, or a rare class would lose every row.
        unlikely = (chances < _DOUBT * chances.max(axis=1, keepdims=True)) & ~answers.chosen
        for index, row in enumerate(rows):
            result[index] |= any(
                unlikely[index, column[label_key(label)]] for label in row.labels.get(name, ())
            )
    return result


def teacher_doubts(
    teacher: Model, examples: Sequence[Example], task: Task, base_url: str | None, seed: int
) -> Doubts | None:
    """`linear` is trained on the labelled rows, when it is first needed. `none` doubts nothing."""
    if teacher == "none" or not task.heads:
        return None
    if teacher == "linear":
        trained = cache(lambda: _linear_teacher([e for e in examples if e.origin == "labelled"], task, seed))
        return lambda rows: doubted(trained()([row.text for row in rows]), rows).tolist()
    classifier = open_classifier(teacher, base_url=base_url, default_task=lambda: task)
    names = _matching_heads(classifier.task, task, str(teacher))

    def doubts(rows: Sequence[Example]) -> list[bool]:
        predictions = classifier.predict([row.text for row in rows])
        return doubted({own: predictions[theirs] for own, theirs in names.items()}, rows).tolist()

    return doubts


def _linear_teacher(
    labelled: Sequence[Example], task: Task, seed: int
) -> Callable[[Sequence[str]], Predictions]:
    try:
        if any(len(head.labels) < 2 for head in task.heads):
            raise InputError("one label")
        validation = plan_validation(labelled, [], task, seed, can_refit=True)
    except InputError:
        log.warning("Labels are not checked: a teacher needs two labels, and rows of two groups or more.")
        return lambda _: {}
    texts = [example.text for example in labelled]
    learner = LinearLearner(
        "linear", task, word_reader(texts, script="simplified" if is_chinese(texts) else None), seed
    )
    teacher = Candidate("a linear teacher, to check the new rows' labels", learner, validation)
    return lambda texts: teacher.predict(teacher.final, texts)


def _matching_heads(theirs: Task, task: Task, teacher: str) -> dict[str, str]:
    """For each head that the teacher can judge, the teacher's name for it."""
    names = {
        head.name: other.name
        for head in task.heads
        for other in sorted(theirs.heads, key=lambda other: other.name == head.name)
        if set(map(label_key, head.labels)) <= set(map(label_key, other.labels))
    }
    if not names:
        raise InputError(
            f"The teacher {teacher} does not know the labels {', '.join(task.heads[0].labels[:12])}. "
            "Name a model that was trained on them, or leave out --teacher."
        )
    return names
