"""Learn which labels of different heads go together, and how far to trust that."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from lexsmith.core.predictions import Floats
from lexsmith.core.task import Task
from lexsmith.evaluation.calibration import fit_rule
from lexsmith.evaluation.metrics import count
from lexsmith.learners.learner import Rows
from lexsmith.runtime.agreement import Agreement
from lexsmith.tables.examples import Truth

_WEIGHTS = (0.25, 0.5)
_LEAST_GAIN = 0.002


def fit_agreement(train: Rows, scores: Floats, truths: Mapping[str, Truth], task: Task) -> Agreement:
    """No agreement, unless it raises F1 on the validation rows, whose `scores` and `truths` these are."""
    if len(task.heads) < 2:
        return Agreement()
    targets = sparse.csr_array(train.targets, dtype=np.float32)
    together = (targets.T @ targets).toarray()
    alone = together.diagonal()
    # Partners share at least half of the rarer one's rows, which leaves out chance meetings.
    linked = (together >= 0.5 * np.minimum.outer(alone, alone)) & (together > 0)
    for _, span in task.spans():
        linked[span, span] = False
    pairs = tuple((int(first), int(second)) for first, second in np.argwhere(np.triu(linked)))

    def f1(agreement: Agreement) -> float:
        agreed, by_head = agreement.apply(scores, task), []
        for head, span in task.spans():
            known = truths[head.name].known
            own, truth = agreed[known, span], truths[head.name].present[known]
            counts = count(
                truth, fit_rule(own, truth, head, bool(truth.any(axis=1).all())).apply(own, head).chosen
            )
            by_head += [counts.micro().f1, counts.macro().f1]
        return float(np.mean(by_head)) - _LEAST_GAIN * bool(agreement.weight)

    return max([Agreement(), *(Agreement(weight, pairs) for weight in _WEIGHTS)], key=f1)
