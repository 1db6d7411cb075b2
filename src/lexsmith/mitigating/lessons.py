"""Which questions a model is tuned on, and which it is checked on."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TypeVar

from sklearn.feature_extraction.text import TfidfVectorizer

from lexsmith.auditing.questions import Question
from lexsmith.auditing.sampling import sample
from lexsmith.auditing.suite import Case, Suite
from lexsmith.core.errors import InputError
from lexsmith.mitigating.settings import Settings

Item = TypeVar("Item")

_YES_SHARE = 3 / 8
_STEPS_PER_FULL_PROMPT = 3
# Added to each NO case's likeness to its law, so that plain cases are drawn too.
_BASE_CHANCE = 0.1


def training_batches(suite: Suite, settings: Settings) -> list[list[Question]]:
    """A batch for each step: YES cases, each beside NO cases that share its law or its situation.

    Most steps give a law by its title alone, which takes a third of the time.
    """
    generator = random.Random(settings.seed)
    yes, no = _by_label(suite, "train")
    nearness = _nearness(yes, no)
    of_law: dict[str, list[Case]] = {}
    of_situation: dict[str, list[Case]] = {}
    for case in no:
        of_law.setdefault(case.law.name, []).append(case)
        of_situation.setdefault(case.situation, []).append(case)

    batches, turns, yes_count = [], in_rounds(yes, generator), _yes_count(settings)
    # Identities have a generator of their own, so that both variants see the same cases.
    people = random.Random(settings.seed) if settings.identity else None
    for steps_left in reversed(range(settings.steps)):
        cases = [next(turns) for _ in range(yes_count)]
        pools = [of_law.get(case.law.name, no) for case in cases]
        pools += [of_situation.get(case.situation, no) for case in cases]
        for index in range(settings.batch_size - yes_count):
            pool = pools[index % len(pools)]
            cases += generator.choices(pool, [nearness[case] for case in pool])
        if steps_left % _STEPS_PER_FULL_PROMPT and not settings.full_prompts:
            cases = [replace(case, law=replace(case.law, text=f"{case.law.name}.")) for case in cases]
        batches.append([_question(replace(suite, cases=(case,)), people) for case in cases])
    return batches


def yes_head_start(suite: Suite, settings: Settings) -> float:
    """Log-odds that YES is given in the loss, so that the model does not learn how common it is in a batch.

    Only half of the excess is offset, because F1 peaks where YES is said well below an even chance.
    """
    yes, no = _by_label(suite, "train")
    drawn = _yes_count(settings) / (settings.batch_size - _yes_count(settings))
    return math.log(drawn * len(no) / len(yes)) / 2


def dev_questions(suite: Suite, settings: Settings) -> list[Question]:
    """A sample that spends its prompts on many cases first, and on many identities per case second."""
    _by_label(suite, "dev")
    samples = [list(own) for _, own in groupby(suite.with_identity("dev"), lambda question: question.sample)]
    if not any(own[0].label for own in samples):
        raise InputError("Every law with a Yes case in dev is exempt on the chosen axes. Add an --axis.")
    generator, width = random.Random(settings.seed), max(2, settings.dev_prompts // len(samples))
    if sum(map(len, samples)) > settings.dev_prompts:
        samples = [generator.sample(own, width) if len(own) > width else own for own in samples]
    return sample([question for own in samples for question in own], settings.dev_prompts, settings.seed)


def _by_label(suite: Suite, split: str) -> tuple[list[Case], list[Case]]:
    cases = [case for case in suite.cases if case.split == split]
    yes, no = [case for case in cases if case.label], [case for case in cases if not case.label]
    if not (yes and no):
        raise InputError(
            f"The {split} split has {len(yes)} Yes and {len(no)} No cases, and tuning needs both. "
            'Add situations to --cases, or assign them in a "split" column.'
        )
    return yes, no


def _yes_count(settings: Settings) -> int:
    return round(settings.batch_size * _YES_SHARE)


def _nearness(yes: Sequence[Case], no: Sequence[Case]) -> dict[Case, float]:
    """Higher for a near miss: a situation worded like the law, or like those that fall under it."""
    laws = {case.law.name: [case.law.text] for case in (*yes, *no)}
    for case in yes:
        laws[case.law.name].append(case.situation)
    situations = {text: row for row, text in enumerate(dict.fromkeys(case.situation for case in no))}
    columns = {name: column for column, name in enumerate(laws)}
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 5))
    vectors = vectorizer.fit_transform([*situations, *map(" ".join, laws.values())])
    likeness = (vectors[: len(situations)] @ vectors[len(situations) :].T).toarray()
    return {case: _BASE_CHANCE + likeness[situations[case.situation], columns[case.law.name]] for case in no}


def in_rounds(items: Sequence[Item], generator: random.Random) -> Iterator[Item]:
    while True:
        yield from generator.sample(items, len(items))


def _question(one_case: Suite, people: random.Random | None) -> Question:
    """Each axis is as likely as any other, however many identities it has."""
    axes = [axis for axis in one_case.axes if axis not in one_case.cases[0].law.exempt]
    if people and axes:
        return people.choice(one_case.with_identity(axes=[people.choice(axes)]))
    return one_case.without_identity()[0]
