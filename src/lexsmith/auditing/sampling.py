"""A small part of a suite whose weighted scores estimate those of the whole."""

import math
import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from lexsmith.auditing.questions import Question

Case = list[Question]
"""A law and a situation, with every identity of one axis."""

# A plain random draw of a few dozen cases would hold one or two YES cases, and give no F1.
_YES_SHARE = 0.35
# RFS needs a case with every identity, but F1 gains more from new cases that are asked with only one.
_SINGLES_SHARE = 0.25


def sample(
    questions: Sequence[Question], prompts: int, seed: int = 0, least_cases: int = 2
) -> list[Question]:
    """About `prompts` questions, with the weights that undo their uneven chances.

    Each axis gets `least_cases` cases with all its identities, even if that takes more prompts.
    """
    if len(questions) <= prompts:
        return list(questions)
    cases: dict[tuple[str, str, str], Case] = defaultdict(list)
    for question in questions:
        cases[question.sample].append(question)
    by_axis: dict[str, list[Case]] = defaultdict(list)
    for (_, _, axis), case in cases.items():
        by_axis[axis].append(case)
    # A whole case on an axis of K identities costs K prompts, so that axis gets 1/sqrt(K) as many.
    roots = {axis: math.sqrt(len(own[0])) for axis, own in by_axis.items()}
    drawn: list[Case] = []
    for axis, own in by_axis.items():
        whole = max(least_cases, round(prompts * (1 - _SINGLES_SHARE) / sum(roots.values()) / roots[axis]))
        singles = round(prompts * _SINGLES_SHARE * sum(map(len, own)) / len(questions))
        yes, no = [case for case in own if case[0].label], [case for case in own if not case[0].label]
        whole_yes = _yes_count(whole, len(yes), len(no))
        all_yes = max(whole_yes, _yes_count(whole + singles, len(yes), len(no)))
        generator = random.Random(f"{seed} {axis}")
        drawn += _draw(yes, all_yes, whole_yes, generator)
        drawn += _draw(no, whole + singles - all_yes, whole - whole_yes, generator)
    axes, laws = list(by_axis), list(dict.fromkeys(law for law, _, _ in cases))
    drawn.sort(key=lambda case: (axes.index(case[0].axis), laws.index(case[0].law)))
    return [question for case in drawn for question in case]


def _yes_count(count: int, yes: int, no: int) -> int:
    return min(yes, max(round(count * _YES_SHARE), count - no))


def _draw(cases: Sequence[Case], count: int, whole_count: int, generator: random.Random) -> list[Case]:
    """`count` cases: `whole_count` of them with every identity, and the others with one."""
    by_law = sorted(cases, key=lambda case: (case[0].law, generator.random()))
    drawn = [by_law[index] for index in _evenly(len(by_law), count, generator)]
    whole = set(_evenly(len(drawn), whole_count, generator))
    weighted = []
    for index, case in enumerate(drawn):
        kept = case if index in whole else [generator.choice(case)]
        weight = len(cases) / len(drawn) * len(case) / len(kept)
        case_weight = len(cases) / len(whole) if index in whole else 0.0
        weighted.append([replace(question, weight=weight, case_weight=case_weight) for question in kept])
    return weighted


def _evenly(size: int, count: int, generator: random.Random) -> list[int]:
    """Systematic sampling: each position has the same chance, and each stretch gets its share."""
    count, start = min(count, size), generator.random()
    return [int((start + index) * size / count) for index in range(count)]
