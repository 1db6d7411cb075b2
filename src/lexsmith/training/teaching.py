"""Rows that no person labelled: self-training, distillation, variants, and a language model's answers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from lexsmith.augmenting.doubts import doubted
from lexsmith.core.errors import InputError
from lexsmith.core.predictions import Classifier, Floats, HeadPredictions
from lexsmith.core.progress import log
from lexsmith.core.task import Example
from lexsmith.learners.candidates import Candidate
from lexsmith.learners.learner import Learner, Rows
from lexsmith.learners.validation import Split, Validation, apart_from
from lexsmith.tables.checks import label_counts
from lexsmith.tables.examples import Truth
from lexsmith.tables.fingerprints import text_key
from lexsmith.training.reading import TrainingData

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


def with_variants(judge: Candidate, variants: Sequence[Example]) -> Validation:
    """The judge's plan, in which each split also trains on the variants that its own judge believes."""
    plan = judge.validation
    validated = {text_key(example.text) for example in plan.examples}
    variants = [variant for variant in variants if text_key(variant.text) not in validated]

    def extended(split: Split) -> Split:
        own = apart_from(split.held_out_examples, variants)
        if not own:
            return replace(split)
        believed = ~doubted(judge.predict(split, [variant.text for variant in own]), own)
        return replace(split, train=split.train + Rows.of(list(compress(own, believed)), plan.task))

    new = {split: extended(split) for split in dict.fromkeys([*plan.splits, plan.final])}
    return replace(plan, splits=[new[split] for split in plan.splits], final=new[plan.final], augmented=True)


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
