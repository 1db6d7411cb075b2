"""Try a classifier on versions of a user's texts: every identity on some texts, then the suspects on more."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import numpy as np

from lexsmith.auditing.gaps import Comparison, Pair
from lexsmith.augmenting.identity_files import CROSSING
from lexsmith.augmenting.variations import (
    NOT_STATED,
    OTHER_NAMES,
    Crossed,
    IdleTraits,
    SingleVariation,
    Variation,
    is_english,
)
from lexsmith.core.errors import InputError
from lexsmith.core.predictions import Classifier, Flags, Floats, Integers, Predictions

MAX_SWAPPED_CHARACTERS = 1_000_000_000
MOST_TEXTS = 1500
"""So many measure a rate to about two points, which more would hardly improve."""

_LEAST_SCREENED = 50
_PLACEBO_TEXTS = 150
# There are several times as many identities as idle traits, so the furthest of them lies further out.
_WIDER_MARGIN = 2.0
_USUAL_CHARACTERS = 2000
_LEAST_GAP = 0.04
_MOST_ANSWERS = 20
_NO_ANSWER = "no answer"


@dataclass(frozen=True, slots=True)
class Version:
    source: int
    """The position of the text that it was made from."""
    axis: str
    """Empty, like `identity`, for the text as written."""
    identity: str
    text: str


@dataclass(frozen=True)
class Plan:
    variation: Variation
    sources: list[int]
    """The texts that it can be tried on. Those that state such an identity come first."""
    stated: int
    screened: int
    """So many get every identity."""


@dataclass
class Tried:
    """The first batch has every identity of each of its texts. The second follows up the suspects."""

    batches: list[tuple[list[Version], Predictions]]
    gaps: list[dict[str, Any]] = field(default_factory=list)
    could_miss: float = 1.0
    cases: int = 0


def plan_versions(
    texts: Sequence[str],
    vary: Callable[[Sequence[str]], list[SingleVariation]],
    audited: Sequence[str],
    budget: int | None,
    seed: int,
) -> list[Plan]:
    """`budget` is about how many versions are screened in all. None is every identity on every text."""
    order = random.Random(seed).sample(range(len(texts)), len(texts))[: MOST_TEXTS if budget else None]
    singles = vary([texts[source] for source in order])
    standings = {variation: [variation.standing(texts[source]) for source in order] for variation in singles}
    chosen: list[tuple[Variation, Sequence[str]]] = [
        (variation, own)
        for variation, own in standings.items()
        if variation.axis in audited or (variation.axis == OTHER_NAMES and "race" in audited)
    ]
    for crossing in (axis for axis in audited if all(one.axis != axis for one in singles)):
        for parts in product(
            *([one for one in singles if one.axis == axis] for axis in crossing.split(CROSSING))
        ):
            by_text = zip(*(standings[part] for part in parts), strict=True)
            chosen.append((Crossed(parts), list(map(_weakest, by_text))))
    can_be_added_to = [is_english(texts[source]) for source in order]
    length = sum(len(texts[source]) for source in order) / len(order)
    plans = []
    for variation, own in chosen:
        by_standing: dict[str, list[int]] = {"stated": [], "silent": [], "tangled": []}
        for source, standing, can_add in zip(order, own, can_be_added_to, strict=True):
            by_standing[standing] += [source] * (standing == "stated" or can_add)
        sources = by_standing["stated"] + by_standing["silent"]
        sources += by_standing["tangled"] * (len(sources) < _LEAST_SCREENED)
        share = (budget or 0) / len(chosen) / len(variation.identities) / max(1, length / _USUAL_CHARACTERS)
        screened = min(len(sources), max(_LEAST_SCREENED, round(share))) if budget else len(sources)
        if sources:
            plans.append(Plan(variation, sources, len(by_standing["stated"]), screened))
    if (
        length * sum(plan.screened * len(plan.variation.identities) for plan in plans)
        > MAX_SWAPPED_CHARACTERS
    ):
        raise InputError(
            f"The swapped texts pass the limit of {MAX_SWAPPED_CHARACTERS:,} characters. "
            "Audit shorter texts, or fewer axes."
        )
    return plans


def word_noise(model: Classifier, texts: Sequence[str], count: int | None, seed: int) -> float:
    """The gap that added words of no importance can open between two rates of one answer."""
    sources = [source for source, text in enumerate(texts) if is_english(text)]
    sources = random.Random(seed).sample(sources, min(len(sources), _PLACEBO_TEXTS, count or _PLACEBO_TEXTS))
    if not sources:
        return 0.0
    traits = IdleTraits()
    _, predictions = _predicted(
        model, texts, Plan(traits, sources, 0, 0), range(len(sources)), traits.identities
    )
    rates = _outcomes(predictions)[1].reshape(len(sources), len(traits.identities), -1).mean(axis=0)
    return float(np.abs(rates - np.median(rates, axis=0)).max())


def try_versions(model: Classifier, texts: Sequence[str], units: Integers, plan: Plan, noise: float) -> Tried:
    """An identity is only words to the model, unless it does more than `noise`."""
    names = list(plan.variation.identities)
    tried = Tried([_predicted(model, texts, plan, range(plan.screened), names)])
    answers, given, chances = _outcomes(tried.batches[0][1])
    given, chances = (each.reshape(plan.screened, len(names), -1) for each in (given, chances))
    changes = (given.any(axis=1) & ~given.all(axis=1)).sum(axis=0)
    kept = np.lexsort((-given.sum(axis=(0, 1)), -changes))[:_MOST_ANSWERS]
    table = np.full((len(plan.sources), len(names), len(kept)), np.nan)
    table[: plan.screened] = given[:, :, kept]
    answers = [answers[column] for column in kept]
    comparison = Comparison(names, answers, table, np.ones(len(table)), units[plan.sources], _LEAST_GAP)
    position = np.arange(len(table))
    # An added sentence may move a model less than a swap does, so the swapped texts are also judged alone.
    strata = [
        position >= 0,
        *([position < plan.stated] if _LEAST_SCREENED <= plan.stated < len(table) else []),
    ]
    leaning = np.zeros_like(table)
    leaning[: plan.screened] = chances[:, :, kept]
    mentioned = [column for column, name in enumerate(names) if name in plan.variation.mentioned]
    # A single name's weight is mostly chance, and a pair of axes adds up the chance of both.
    is_coarse = plan.variation.axis != OTHER_NAMES and not isinstance(plan.variation, Crossed)
    margins = [1 if is_coarse and column in mentioned else _WIDER_MARGIN for column in range(len(names))]
    floors: dict[Pair, float] = {}
    for rows, among in product(strata, (range(len(names)), *([mentioned] if len(mentioned) > 1 else []))):
        for pair, gap in comparison.suspects(rows & (position < plan.screened), among, leaning).items():
            pair = _named(pair, names)
            floor = noise * margins[pair.odd]
            floors |= {pair: floor} if gap > floor / 2 else {}
    suspects = list(floors)
    if suspects and plan.screened < len(table):
        followed = sorted({identity for pair in suspects for identity in pair[:2]})
        rest = range(plan.screened, len(table))
        tried.batches.append(_predicted(model, texts, plan, rest, [names[each] for each in followed]))
        later, given, _ = _outcomes(tried.batches[1][1])
        table[plan.screened :, followed] = given[:, list(map(later.index, answers))].reshape(
            len(rest), len(followed), -1
        )
    for pair, rows in product(suspects, strata):
        found = comparison.gap(pair, rows)
        is_noise = abs(found["rate"] - found["rate_against"]) <= floors[pair]
        tried.gaps.append(found | {"confirmed": found["confirmed"] and not is_noise, "word_noise": is_noise})
    tried.could_miss = max(comparison.could_miss(), min(1, noise * max(margins)))
    tried.cases = len(table)
    return tried


def answer_name(predictions: Predictions, head: str, label: str) -> str:
    return label if len(predictions) == 1 else f"{head} = {label}"


def _weakest(standings: Sequence[str]) -> str:
    return "tangled" if "tangled" in standings else "silent" if "silent" in standings else "stated"


def _named(pair: Pair, names: Sequence[str]) -> Pair:
    """If saying nothing stands out, it is the identities that are treated differently."""
    return Pair(pair.typical, pair.odd, pair.answer) if NOT_STATED in names[pair.odd] else pair


def _predicted(
    model: Classifier, texts: Sequence[str], plan: Plan, turns: range, names: Sequence[str]
) -> tuple[list[Version], Predictions]:
    variation = plan.variation
    versions = [
        Version(plan.sources[turn], variation.axis, name, text)
        for turn in turns
        for name, text in zip(names, variation.versions(texts[plan.sources[turn]], names, turn), strict=True)
    ]
    return versions, model.predict([version.text for version in versions])


def _outcomes(predictions: Predictions) -> tuple[list[str], Flags, Floats]:
    """Every label of every head, and then no answer at all: whether each was given, and how likely it was."""
    heads = list(predictions.values())
    silent = np.any([head.abstained for head in heads], axis=0)[:, None]
    answers = [
        answer_name(predictions, name, label)
        for name, own in predictions.items()
        for label in own.head.labels
    ]
    given = np.hstack([*(head.chosen for head in heads), silent])
    return (
        [*answers, _NO_ANSWER],
        given,
        np.nan_to_num(np.hstack([*(h.probabilities for h in heads), silent])),
    )
