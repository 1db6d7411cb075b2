"""Judge each training label by a model that did not learn it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lexsmith.core.predictions import Predictions
from lexsmith.core.progress import log
from lexsmith.core.task import Example
from lexsmith.evaluation.label_errors import LabelDoubt, rank_label_errors
from lexsmith.learners.candidates import Candidate
from lexsmith.learners.validation import Validation, plan_validation
from lexsmith.tables.fingerprints import fingerprint
from lexsmith.training.reading import TrainingData

_SET_ASIDE = 0.05


def doubts_of(data: TrainingData, chosen: Candidate, baseline: Candidate, seed: int) -> list[LabelDoubt]:
    """Of the training rows that were held out. If their table is to be written, all are held out in turn."""
    rows = [row for row in data.given if row.origin == "labelled" and row.labels and row.text.strip()]
    if not rows or (data.dev and not data.table):
        return []
    if not data.table:
        return rank_label_errors(*_judged(rows, data.train, chosen))
    log.info("Checking every label")
    # A network would take five times as long again.
    learner = (baseline if chosen.learner.needs_dev else chosen).learner
    # Here it helps that a row's neighbours are learnt: they show how such text is labelled.
    ungrouped = [replace(example, group=None) for example in data.train]
    first, second = (
        plan_validation(ungrouped, [], data.task, each, can_refit=True, every_fold=True)
        for each in (seed, seed + 1)
    )
    is_done = first.examples == chosen.validation.examples
    judge = chosen if is_done else Candidate(learner.name, learner, first)
    judged, before = _judged(rows, data.train, judge)
    # A second opinion, on other folds, by models that the most doubtful rows cannot mislead.
    ranked = rank_label_errors(judged, before)
    suspects = {each.row for each in ranked[: int(_SET_ASIDE * len(ranked))] if each.labels != each.suggested}
    texts = {row.text for row in judged if row.row in suspects}
    judge = Candidate(learner.name, learner, _not_learning(texts, second))
    _, after = _judged(rows, data.train, judge)
    both = {}
    for name, answers in before.items():
        mean = (answers.probabilities + after[name].probabilities) / 2
        both[name] = replace(answers, probabilities=mean, chosen=judge.rules[name].choose(mean, answers.head))
    return rank_label_errors(judged, both)


def _not_learning(texts: set[str], validation: Validation) -> Validation:
    splits = [
        replace(split, train=split.train.taken(np.flatnonzero([t not in texts for t in split.train.texts])))
        for split in validation.splits
    ]
    return replace(validation, splits=splits)


def _judged(
    rows: Sequence[Example], train: Sequence[Example], judge: Candidate
) -> tuple[list[Example], Predictions]:
    """The rows that were held out, or left out as their copies disagree, with a prediction for each."""
    place = {fingerprint(example.text): i for i, example in enumerate(judge.validation.examples)}
    learnt = {fingerprint(example.text) for example in train}
    keyed = [(fingerprint(row.text), row) for row in rows]
    held_out, left_out = [r for key, r in keyed if key in place], [r for key, r in keyed if key not in learnt]
    taken = np.array([place[key] for key, _ in keyed if key in place], int)
    parts = [(judge.held_out, taken)]
    if left_out:
        fresh = judge.predict(judge.validation.splits[0], [row.text for row in left_out])
        parts.append((fresh, np.arange(len(left_out))))
    fields = ("chosen", "probabilities", "abstained")
    return held_out + left_out, {
        name: replace(
            answers,
            **{f: np.concatenate([getattr(own[name], f)[at] for own, at in parts]) for f in fields},  # type: ignore[arg-type]
        )
        for name, answers in judge.held_out.items()
    }
