"""A language model as the teacher: it labels the unlabelled texts, and training goes on as usual."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from lexsmith.core.errors import InputError
from lexsmith.core.predictions import Classifier
from lexsmith.core.progress import log
from lexsmith.language_models.prompting.opening import is_prompted
from lexsmith.tables.checks import label_counts
from lexsmith.training.training_data import TrainingData


def is_language_model(teacher: str | None) -> bool:
    """`hf:NAME` may also be an encoder, which is tuned rather than asked."""
    if teacher is None or not is_prompted(teacher):
        return False
    if not teacher.startswith("hf:"):
        return True
    from lexsmith.learners.encoders import writes_text

    return writes_text(teacher.removeprefix("hf:"))


def taught(data: TrainingData, teacher: Classifier, name: str) -> TrainingData:
    """The pool moves into the training rows, as pseudo-labelled. Texts without an answer are dropped."""
    if not data.pool:
        raise InputError(f"{name} has no unlabelled text to label. Pass --unlabeled.")
    log.info("Asking %s about %s texts", name, f"{len(data.pool):,}")
    predictions = teacher.predict([example.text for example in data.pool])
    rows = []
    for index, example in enumerate(data.pool):
        labels = {
            head: tuple(compress(answers.head.labels, answers.chosen[index]))
            for head, answers in predictions.items()
            if not answers.abstained[index]
        }
        if labels:
            rows.append(replace(example, labels=labels, origin="pseudo-labelled"))
    notes = [f"{name} labelled {len(rows):,} of {len(data.pool):,} unlabelled texts."]
    for head in data.task.heads:
        notes += _check_answers(label_counts([*data.train, *rows], head), head.labels, head.multi_label, name)
    if not data.train and not data.dev:
        notes.append(
            "No row has a label of yours, so the scores measure agreement with the teacher, not accuracy."
        )
    for note in notes:
        log.warning("%s", note)
    return replace(data, train=data.train + rows, pool=[], notes=data.notes + notes)


def _check_answers(counts: Counter[str], labels: Sequence[str], multi_label: bool, name: str) -> list[str]:
    if len(counts) < (1 if multi_label else 2):
        answered = f'only "{next(iter(counts))}"' if counts else "no usable answer"
        raise InputError(f"{name} gave {answered}. Sharpen the descriptions, or choose a stronger teacher.")
    return [
        f'No text was labelled "{label}", so the model cannot find it.'
        for label in labels
        if not counts[label]
    ]
