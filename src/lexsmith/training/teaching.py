"""Learn from unlabelled text: self-training, and distillation."""

from collections.abc import Sequence

import numpy as np

from lexsmith.core.predictions import Floats, HeadPredictions
from lexsmith.core.task import Example
from lexsmith.learners.learner import Learner, Rows
from lexsmith.tables.examples import Truth
from lexsmith.training.candidates import Candidate
from lexsmith.training.validation import Split, apart_from

_CONFIDENCE_STEPS = np.linspace(0.6, 0.85, 6)
_WANTED_PRECISION = 0.95
_SELF_TAUGHT_WEIGHT = 0.3
_DISTILLED_WEIGHT = 0.5


def self_train(first: Candidate, pool: Sequence[Example], rounds: int) -> list[Candidate]:
    """Each round's student teaches the next, until validation stops improving. Returns every round."""
    tried = [first]
    for number in range(1, rounds + 1):
        tried.append(_student_of(tried[-1], pool, f"{first.name}, self-trained (round {number})"))
        if tried[-1].merit <= tried[-2].merit:
            break
    return tried


def distil(teacher: Candidate, student: Learner, pool: Sequence[Example]) -> Candidate:
    """The student learns the labels, and the teacher's probabilities for every unlabelled text."""
    name = f"{student.name}, distilled from {teacher.name}"
    return Candidate(name, student, teacher.validation, lambda split: soft_labelled(teacher, split, pool))


def soft_labelled(teacher: Candidate, split: Split, pool: Sequence[Example]) -> Rows:
    texts = _texts_for(split, pool)
    answers = teacher.predict(split, texts).values()
    targets = np.hstack([_sharpened(answer) for answer in answers]).astype(np.float32)
    weights = np.full((len(texts), len(answers)), _DISTILLED_WEIGHT, np.float32)
    return Rows(texts, targets, weights, ["pseudo-labelled"] * len(texts))


def _sharpened(answer: HeadPredictions) -> Floats:
    """A little doubt about thousands of texts would outweigh the few real examples of a rare label."""
    squared = answer.probabilities**2
    if answer.head.multi_label:
        return squared / (squared + (1 - answer.probabilities) ** 2)
    return squared / squared.sum(axis=1, keepdims=True)


def confidence_thresholds(held_out: HeadPredictions, truth: Truth) -> Floats:
    """For each label, the least confidence at which the teacher was precise enough on validation rows."""
    thresholds = np.full(len(held_out.head.labels), _CONFIDENCE_STEPS[-1])
    for step in _CONFIDENCE_STEPS[::-1]:
        sure = (held_out.probabilities >= step) & truth.known[:, None]
        # One imagined mistake keeps a few lucky rows from lowering the bar.
        precise = (sure & truth.present).sum(axis=0) >= _WANTED_PRECISION * (sure.sum(axis=0) + 1)
        thresholds[precise] = step
    return thresholds


def _student_of(teacher: Candidate, pool: Sequence[Example], name: str) -> Candidate:
    truths = teacher.validation.truths()
    thresholds = {head: confidence_thresholds(teacher.held_out[head], truths[head]) for head in truths}

    def confidently_labelled(split: Split) -> Rows:
        texts = _texts_for(split, pool)
        targets, confident = [], []
        for head, answer in teacher.predict(split, texts).items():
            sure = answer.probabilities >= thresholds[head]
            if answer.head.multi_label:
                confident.append((sure | (answer.probabilities <= 1 - _CONFIDENCE_STEPS[-1])).all(axis=1))
            else:
                confident.append(sure.any(axis=1))
            targets.append(sure)
        weights = np.stack(confident, axis=1) * np.float32(_SELF_TAUGHT_WEIGHT)
        rows = Rows(texts, np.hstack(targets).astype(np.float32), weights, ["pseudo-labelled"] * len(texts))
        return rows.taken(np.flatnonzero(weights.any(axis=1)))

    return Candidate(name, teacher.learner, teacher.validation, confidently_labelled)


def _texts_for(split: Split, pool: Sequence[Example]) -> list[str]:
    """A held-out contract stays out of the pool too."""
    return [example.text for example in apart_from(split.held_out_examples, pool)]
