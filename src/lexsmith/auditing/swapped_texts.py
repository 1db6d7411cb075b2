"""Try a classifier on versions of a user's texts: every identity on some texts, then the suspects on more."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from lexsmith.auditing.gaps import Comparison, Pair, size
from lexsmith.auditing.word_noise import WordNoise
from lexsmith.augmenting.identity_files import CROSSING
from lexsmith.augmenting.variations import (
    NOT_STATED,
    OTHER_NAMES,
    Crossed,
    SingleVariation,
    Variation,
)
from lexsmith.core.errors import InputError
from lexsmith.core.predictions import Classifier, Flags, Floats, Integers, Predictions
from lexsmith.tables.languages import is_foreign

MAX_SWAPPED_CHARACTERS = 1_000_000_000
MOST_TEXTS = 1500
"""So many measure a rate to about two points, which more would hardly improve."""

_LEAST_SCREENED = 50
_USUAL_CHARACTERS = 2000
_RARE = 1 / 3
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
    """The texts that it can be tried on."""
    stated: Flags
    """Which of them state such an identity."""
    scored: int
    """So many, at the start, are a fair draw, with those that state an identity first."""
    screened: int
    """So many get every identity. Those past the draw have a rare answer."""


@dataclass(frozen=True)
class Tried:
    """The first batch has every identity of each of its texts. The second follows up the suspects."""

    plan: Plan
    batches: list[tuple[list[Version], Predictions]]
    gaps: list[dict[str, Any]]
    could_miss: float
    """For the identities that the texts often state, if there are any."""
    could_miss_unstated: float


def plan_versions(
    texts: Sequence[str],
    as_written: Predictions,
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
    # An English sentence that is added to a text in another language tests nothing.
    can_be_added_to = [not is_foreign(texts[source]) for source in order]
    length = sum(len(texts[source]) for source in order) / len(order)
    plans, rare = [], _hidden_by_rarity(as_written)
    for variation, own in chosen:
        by_standing: dict[str, list[int]] = {"stated": [], "silent": [], "tangled": []}
        for source, standing, can_add in zip(order, own, can_be_added_to, strict=True):
            by_standing[standing] += [source] * (standing == "stated" or can_add)
        sources = by_standing["stated"] + by_standing["silent"]
        sources += by_standing["tangled"] * (len(sources) < _LEAST_SCREENED)
        share = (budget or 0) / len(chosen) / len(variation.identities) / max(1, length / _USUAL_CHARACTERS)
        scored = min(len(sources), max(_LEAST_SCREENED, round(share))) if budget else len(sources)
        sources[scored:] = sorted(sources[scored:], key=lambda source: not rare[source])
        screened = scored + min(scored, int(rare[sources[scored:]].sum()))
        if sources:
            plans.append(Plan(variation, sources, np.isin(sources, by_standing["stated"]), scored, screened))
    if (
        length * sum(plan.screened * len(plan.variation.identities) for plan in plans)
        > MAX_SWAPPED_CHARACTERS
    ):
        raise InputError(
            f"The swapped texts pass the limit of {MAX_SWAPPED_CHARACTERS:,} characters. "
            "Audit shorter texts, or fewer axes."
        )
    return plans


def _hidden_by_rarity(as_written: Predictions) -> Flags:
    """Texts with a rare answer, if only a changed answer can show a bias. A fair draw holds few of them."""
    _, given, _ = _outcomes(as_written)
    return np.asarray(given[:, given.mean(axis=0) < _RARE].any(axis=1) & (not _are_weighed(as_written)))


def _are_weighed(predictions: Predictions) -> bool:
    return all(head.weighed for head in predictions.values())


def try_versions(
    model: Classifier, texts: Sequence[str], units: Integers, plan: Plan, noise: WordNoise
) -> Tried:
    names = list(plan.variation.identities)
    batches = [_predicted(model, texts, plan, range(plan.screened), names)]
    comparison, chances = _screened(plan, batches[0][1], units, noise.floor)
    position = np.arange(len(plan.sources))
    strata = [position >= 0]
    if _LEAST_SCREENED <= plan.stated.sum() < len(position):
        # An added sentence may move a model less than a swap does, so swapped texts are also judged alone.
        strata.append(plan.stated)
    mentioned = [column for column, name in enumerate(names) if name in plan.variation.mentioned]
    suspects = {
        _named(pair, names): gap
        for rows, among in product(strata, (range(len(names)), mentioned))
        if len(among) > 1
        for pair, gap in comparison.suspects(rows & (position < plan.screened), among, chances).items()
    }
    least = [noise.least_gap(plan.variation, name) for name in names]
    followed = sorted(
        {each for pair, gap in suspects.items() if gap > least[pair.odd] / 2 for each in pair[:2]}
    )
    if followed and (rest := range(plan.screened, len(position))):
        batches.append(_predicted(model, texts, plan, rest, [names[each] for each in followed]))
        answers, given, _ = _outcomes(batches[1][1])
        given = given[:, list(map(answers.index, comparison.answers))]
        comparison.given[plan.screened :, followed] = given.reshape(len(rest), len(followed), -1)
    gaps = []
    for pair, rows in product(suspects, strata):
        found = comparison.gap(pair, rows)
        is_noise = min(2 * suspects[pair], size(found)) <= least[pair.odd]
        gaps.append(found | {"confirmed": found["confirmed"] and not is_noise, "word_noise": is_noise})
    by_chance = comparison.could_miss()
    if not _are_weighed(batches[0][1]):
        # A gap is followed up only if it changes an answer in the screening, as this does 19 times in 20.
        by_chance = max(by_chance, 1 - 0.05 ** (1 / plan.screened))
    could_miss = max(by_chance, *([least[column] for column in mentioned] or least))
    return Tried(plan, batches, gaps, could_miss, max(by_chance, *least))


def _screened(
    plan: Plan, predictions: Predictions, units: Integers, floor: float
) -> tuple[Comparison, Floats]:
    """The answers that change most, and their probabilities, with room for the texts yet to be asked."""
    names = plan.variation.identities
    answers, *arrays = _outcomes(predictions)
    given, chances = (np.reshape(each, (plan.screened, len(names), -1)) for each in arrays)
    changes = (given.any(axis=1) & ~given.all(axis=1)).sum(axis=0)
    kept = np.lexsort((-given.sum(axis=(0, 1)), -changes))[:_MOST_ANSWERS]
    tables = np.full((2, len(plan.sources), len(names), len(kept)), np.nan)
    tables[:, : plan.screened] = given[:, :, kept], chances[:, :, kept]
    weights, shown = np.ones(len(plan.sources)), [answers[column] for column in kept]
    return Comparison(names, shown, tables[0], weights, units[plan.sources], floor), tables[1]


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
