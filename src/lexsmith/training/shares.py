"""People label more of what they look for than their texts hold. Unlabelled text shows how much more."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lexsmith.core.predictions import Flags, Floats
from lexsmith.learners.candidates import Candidate

_FEWEST_TEXTS, _FEWEST_ROWS = 200, 10
_LEAST_SEPARATION = 0.3
_MOST_BEYOND = 0.7
_STANDARD_ERRORS = 2.5
_RAREST = 0.02
# A label that has become rarer gets a lower threshold, though by much less than its share has fallen.
_THRESHOLD_POWER = 0.35


def follow_shares(candidate: Candidate, texts: Sequence[str]) -> list[str]:
    """Moves its rules to the background label's share in `texts`, where that clearly differs. Gives notes."""
    heads = [head for head in candidate.validation.task.heads if head.background]
    if len(texts) < _FEWEST_TEXTS or not heads or not candidate.validation.examples:
        return []
    found, truths, notes = candidate.predict(candidate.final, texts), candidate.validation.truths(), []
    for head in heads:
        column, truth = head.labels.index(str(head.background)), truths[head.name]
        held_out = candidate.held_out[head.name].probabilities[truth.known, column]
        actual, rule = truth.present[truth.known, column], candidate.rules[head.name]
        if (share := changed_share(held_out, actual, found[head.name].probabilities[:, column])) is None:
            continue
        moved = rule.at_base_rates({head.labels[column]: share}, head)
        thresholds = rule.thresholds * np.divide(moved.base_rates, rule.base_rates) ** _THRESHOLD_POWER
        candidate.rules[head.name] = replace(
            moved, thresholds=tuple((thresholds / thresholds.sum()).tolist())
        )
        notes.append(
            f'"{head.background}" is {actual.mean():.0%} of the labelled rows, but seems to be about '
            f"{share:.0%} of the unlabelled text. The saved model expects text like the latter, whereas "
            "these scores are for text like the former."
        )
    return notes


def changed_share(held_out: Floats, actual: Flags, unlabelled: Floats) -> float | None:
    """From one label's probabilities: their mean is a mixture of its means with and without the label."""
    with_it, without = held_out[actual], held_out[~actual]
    if min(len(with_it), len(without)) < _FEWEST_ROWS:
        return None
    if (separation := with_it.mean() - without.mean()) < _LEAST_SEPARATION:
        return None
    # A mixture has at most half beyond either median. More means that doubtful rows were chosen to label.
    if max((unlabelled > np.median(with_it)).mean(), (unlabelled < np.median(without)).mean()) > _MOST_BEYOND:
        return None
    share = float(np.clip((unlabelled.mean() - without.mean()) / separation, _RAREST, 1 - _RAREST))
    parts = ((1, unlabelled), (share, with_it), (1 - share, without))
    error = np.sqrt(sum(weight**2 * part.var() / len(part) for weight, part in parts)) / separation
    # Rows that were drawn at random have a share of their own.
    error = np.hypot(error, np.sqrt(actual.var() / len(actual)))
    return share if abs(share - actual.mean()) > _STANDARD_ERRORS * error else None
