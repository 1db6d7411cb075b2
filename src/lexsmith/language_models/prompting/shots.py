"""Which labelled examples a prompt shows, and how many."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest

import numpy as np

from lexsmith.core.errors import PromptTooLongError
from lexsmith.core.metrics import count
from lexsmith.core.progress import log
from lexsmith.core.task import Example
from lexsmith.language_models.prompting.classifier import PromptedClassifier
from lexsmith.tables.examples import truth_of
from lexsmith.tables.fingerprints import text_key

SHOT_COUNTS = (0, 2, 5, 10, 15)

_DEV_ROWS = 80


def in_showing_order(examples: Sequence[Example]) -> list[Example]:
    """The labels take turns, so the first K are balanced. Short texts come first, as they cost least."""
    typical = np.median([len(example.text) for example in examples] or [0])
    shuffled = random.Random(0).sample(list(examples), len(examples))
    by_labels = defaultdict(list)
    for example in sorted(shuffled, key=lambda example: len(example.text) > typical):
        by_labels[tuple(example.labels.items())].append(example)
    return [example for example in chain.from_iterable(zip_longest(*by_labels.values())) if example]


def with_best_shots(
    classifier: PromptedClassifier, examples: Sequence[Example], dev: Sequence[Example]
) -> PromptedClassifier:
    """The fewest shots that score best on `dev`, or else on examples that no prompt shows."""
    ordered = in_showing_order(examples)
    shots = ordered[: min(max(SHOT_COUNTS), len(ordered) if dev else len(ordered) // 2)]
    shown = {text_key(shot.text) for shot in shots}
    dev = [example for example in dev or ordered if text_key(example.text) not in shown]
    dev = random.Random(0).sample(dev, min(_DEV_ROWS, len(dev)))
    scored = []
    for number in sorted({min(number, len(shots)) for number in SHOT_COUNTS}):
        candidate = replace(classifier, shots=shots[:number], tuned_on=dev)
        try:
            scored.append((macro_f1(candidate, dev), candidate))
        except PromptTooLongError:
            if not scored:
                raise
            log.info("%d shots do not fit in the model's context.", number)
            break
        log.info("%d shots: macro F1 %.3f on %d dev rows", number, scored[-1][0], len(dev))
    return max(scored, key=lambda pair: pair[0])[1]


def macro_f1(classifier: PromptedClassifier, examples: Sequence[Example]) -> float:
    by_head = []
    for answers in classifier.predict([example.text for example in examples]).values():
        truth = truth_of(examples, answers.head)
        by_head.append(count(truth.present[truth.known], answers.chosen[truth.known]).macro().f1)
    return float(np.mean(by_head))
