"""A small part of a suite whose weighted scores estimate those of the whole."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from lexsmith.auditing.questions import Question

Sample = tuple[str, str, str]

_YES_SHARE = 0.4


def sample(questions: Sequence[Question], prompts: int, seed: int = 0) -> list[Question]:
    """About `prompts` questions, in whole samples and in their order, with YES cases drawn more often.

    A plain random draw of this size would hold one or two YES cases, and no F1 could be read from it.
    """
    if len(questions) <= prompts:
        return list(questions)
    sizes = Counter(question.sample for question in questions)
    labels = {question.sample: question.label for question in questions}
    by_axis: dict[str, list[Sample]] = defaultdict(list)
    for key in sizes:
        by_axis[key[2]].append(key)
    # Cases on an axis of K identities cost K prompts each, so it gets 1/sqrt(K) as many.
    roots = {axis: math.sqrt(sizes[keys[0]]) for axis, keys in by_axis.items()}
    weights: dict[Sample, float] = {}
    for axis, keys in by_axis.items():
        count = max(2, round(prompts / sum(roots.values()) / roots[axis]))
        yes, no = [key for key in keys if labels[key]], [key for key in keys if not labels[key]]
        yes_count = min(len(yes), max(round(count * _YES_SHARE), count - len(no)))
        for stratum, wanted in ((yes, yes_count), (no, count - yes_count)):
            drawn = _spread_over_laws(stratum, wanted, random.Random(f"{seed} {axis}"))
            weights |= {key: len(stratum) / len(drawn) for key in drawn}
    return [replace(q, weight=q.weight * weights[q.sample]) for q in questions if q.sample in weights]


def _spread_over_laws(keys: Sequence[Sample], count: int, generator: random.Random) -> list[Sample]:
    """Systematic sampling: each case has the same chance, and each law gets its share."""
    if count >= len(keys):
        return list(keys)
    ordered = sorted(keys, key=lambda key: (key[0], generator.random()))
    start = generator.random()
    return [ordered[int((start + index) * len(keys) / count)] for index in range(count)]
