"""Judge each training label by a model that did not learn it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lexsmith.core.predictions import Predictions
from lexsmith.core.progress import log
from lexsmith.core.task import Example
from lexsmith.evaluation.label_errors import LabelDoubt, rank_label_errors
from lexsmith.learners.candidates import Candidate
from lexsmith.learners.validation import plan_validation
from lexsmith.tables.fingerprints import fingerprint
from lexsmith.training.reading import TrainingData


def doubts_of(data: TrainingData, chosen: Candidate, baseline: Candidate, seed: int) -> list[LabelDoubt]:
    """Of the training rows that were held out. If their table is to be written, all are held out in turn."""
    judge, labelled = chosen, [example for example in data.train if example.origin == "labelled"]
    rows = [row for row in data.given if row.origin == "labelled" and row.labels and row.text.strip()]
    if not rows or (data.dev and not data.table):
        return []
    held_out = chosen.validation.examples
    if data.table and (data.dev or len(held_out) < len(labelled) or any(e.group for e in held_out)):
        log.info("Checking every label")
        # Here it helps that a row's neighbours are learnt: they show how such text is labelled.
        ungrouped = [replace(example, group=None) for example in data.train]
        validation = plan_validation(ungrouped, [], data.task, seed, can_refit=True, every_fold=True)
        # A network would take five times as long again.
        learner = (baseline if chosen.learner.needs_dev else chosen).learner
        judge = Candidate(learner.name, learner, validation)
    return rank_label_errors(*_judged(rows, data.train, judge))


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
