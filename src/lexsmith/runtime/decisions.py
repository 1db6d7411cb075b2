"""From scores to calibrated probabilities and decisions, at the base rates that the user states."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lexsmith.core.errors import InputError, did_you_mean
from lexsmith.core.predictions import Flags, Floats, HeadPredictions, Predictions
from lexsmith.core.task import Head, Task
from lexsmith.tables.labels import label_key

BaseRate = float | Mapping[str, float]
"""The positive label's share, or shares by `LABEL` or `HEAD:LABEL`."""

PRECISIONS = (*(percent / 100 for percent in range(50, 100)), 0.995, 0.999)
"""Those for which a model has bars. Any other is rounded up."""

_POSITIVE = ""


@dataclass(frozen=True)
class Rule:
    """One head's calibration and thresholds. Tuples have an entry for each label."""

    scale: float
    bias: tuple[float, ...]
    thresholds: tuple[float, ...]
    base_rates: tuple[float, ...]
    """How common each label was in the rows that calibration saw."""
    always_a_label: bool = True
    mixing: tuple[float, ...] = ()
    """If given, a square matrix, row by row: how much each label's score adds to each label's logit."""
    rivalry: float = 0.0
    """How much the text's highest score takes from every logit of a multi-label head."""
    bars: tuple[float, ...] = ()
    """For each of `PRECISIONS`, the least confidence of an answer that means "nothing of note"; and then, for
    each, that of any other answer. Above 1 where the held-out rows do not support that precision."""

    def __post_init__(self) -> None:
        if len(self.bars) not in (0, 2 * len(PRECISIONS)):
            raise ValueError("a rule lacks some of its bars")

    def probabilities(self, scores: Floats, head: Head) -> Floats:
        logits = self.scale * scores + self.bias
        if self.mixing:
            # Not a matrix product, whose rounding may depend on the number of rows.
            logits += (scores[:, :, None] * np.reshape(self.mixing, (len(self.bias), -1))).sum(axis=1)
        if head.multi_label:
            logits -= self.rivalry * scores.max(axis=1, keepdims=True)
            return np.exp(-np.logaddexp(0, -logits))
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def choose(self, probabilities: Floats, head: Head) -> Flags:
        """The label highest relative to its threshold; for a multi-label head, all that reach theirs."""
        relative = probabilities / self.thresholds
        best = np.arange(len(head.labels)) == relative.argmax(axis=1, keepdims=True)
        return (relative >= 1) | (best & self.always_a_label) if head.multi_label else best

    def apply(self, scores: Floats, head: Head, abstained: Flags | None = None) -> HeadPredictions:
        abstained = np.zeros(len(scores), dtype=bool) if abstained is None else abstained
        probabilities = self.probabilities(scores, head)
        chosen = self.choose(probabilities, head)
        probabilities[abstained], chosen[abstained] = np.nan, False
        return HeadPredictions(head, chosen, probabilities, abstained)

    def bars_at(self, precision: float) -> Floats:
        return np.reshape(self.bars, (2, -1))[:, np.searchsorted(PRECISIONS, precision)]

    def held_back(self, answers: HeadPredictions, precision: float) -> HeadPredictions:
        """Without the answers that are too doubtful for `precision`, or are about unfamiliar text."""
        confidence, is_notable = confidence_of(answers)
        doubtful = ~(confidence >= self.bars_at(precision)[is_notable.astype(int)])
        abstained = answers.abstained | doubtful | (answers.unfamiliar is not None and answers.unfamiliar)
        return replace(answers, chosen=answers.chosen & ~abstained[:, None], abstained=abstained)

    def at_base_rates(self, stated: Mapping[str, float], head: Head) -> "Rule":
        """The rule for a population with these rates, by Bayes' rule. Other labels keep their proportions."""
        old = np.array(self.base_rates)
        is_stated = np.array([label in stated for label in head.labels])
        new = np.array([stated.get(label, rate) for label, rate in zip(head.labels, old, strict=True)])
        if head.multi_label:
            shift = np.log(new / (1 - new)) - np.log(old / (1 - old))
        else:
            rest = 1 - new[is_stated].sum()
            if abs(rest) > 1e-6 if is_stated.all() else rest <= 0:
                raise InputError(f'The base rates of the labels of "{head.name}" must add up to 1.')
            new[~is_stated] *= rest / (old[~is_stated].sum() or 1)
            shift = np.log(new / old)
        # The held-out rows had another mix of labels, so now each answer must reach the precision by itself.
        bars = tuple(map(max, self.bars, PRECISIONS * 2))
        return replace(
            self, bias=tuple((self.bias + shift).tolist()), base_rates=tuple(new.tolist()), bars=bars
        )


def confidence_of(answers: HeadPredictions) -> tuple[Floats, Flags]:
    """The probability that each answer is right, and whether it names a label other than the background."""
    chosen, probabilities = answers.chosen, answers.probabilities
    of_labels, of_none = probabilities.prod(axis=1, where=chosen), (1 - probabilities).prod(axis=1)
    notable = [label != answers.head.background for label in answers.head.labels]
    return np.where(chosen.any(axis=1), of_labels, of_none), np.asarray((chosen & notable).any(axis=1))


def are_right(chosen: Flags, truth: Flags) -> Flags:
    """For precision: every label that is given is true. An answer of no label is right if none is true."""
    return np.where(chosen.any(axis=1), (truth >= chosen).all(axis=1), ~truth.any(axis=1))


@dataclass(frozen=True)
class Agreement:
    """Lets heads support each other, as a charge does the articles that go with it."""

    weight: float = 0.0
    pairs: tuple[tuple[int, int], ...] = ()
    """Columns of labels, of different heads, that went together in training."""

    def apply(self, scores: Floats, task: Task) -> Floats:
        """Move each label's score towards that of its likeliest partner in each other head."""
        if not self.weight:
            return scores
        head_of = [head.name for head in task.heads for _ in head.labels]
        partners = defaultdict(list)
        for pair in self.pairs:
            for own, other in (pair, pair[::-1]):
                partners[own, head_of[other]].append(other)
        agreed = scores.copy()
        for (own, _), others in partners.items():
            agreed[:, own] += (
                self.weight / (len(task.heads) - 1) * (scores[:, others].max(axis=1) - scores[:, own])
            )
        return agreed


def at_precision(predictions: Predictions, rules: Mapping[str, Rule], precision: float) -> Predictions:
    if not 0 < precision <= PRECISIONS[-1]:
        raise InputError(f"A precision of {precision:g} is not between 0 and 0.999. For 95%, give 0.95.")
    if not all(rule.bars for rule in rules.values()):
        raise InputError(
            "--precision needs a record of how often the model was right on held-out rows. A model that is "
            "built in, was saved by an earlier version or had no labelled rows has none. Train one on "
            "labelled rows, or leave out --precision."
        )
    return {name: rules[name].held_back(answers, precision) for name, answers in predictions.items()}


def shortfalls(rules: Mapping[str, Rule], task: Task, precision: float) -> Iterator[str]:
    """A notice for each head whose held-out rows do not support the precision."""
    for head in task.heads:
        usual, notable = rules[head.name].bars_at(precision)
        if notable <= 1:
            continue
        supported = [each for each in PRECISIONS if rules[head.name].bars_at(each)[1] <= 1]
        spared = f'other than "{head.background}"' if head.background else "that names a label"
        which = f"answer {spared}" if usual <= 1 and (head.background or head.multi_label) else "answer"
        yield (
            f'The held-out rows of "{head.name}" do not support a precision of {precision:g}, '
            f"so no {which} is given. "
            + (f"Ask for {supported[-1]:g} or less, or label more rows." if supported else "Label more rows.")
        )


def parse_base_rates(statements: Sequence[str] | None) -> BaseRate | None:
    """From the command line's `0.02`, `2%` or `LABEL=0.02`."""
    rates = {}
    for statement in statements or ():
        label, _, number = statement.rpartition("=")
        try:
            rates[label] = float(number.removesuffix("%")) / (100 if number.endswith("%") else 1)
        except ValueError:
            raise InputError(f'--base-rate "{statement}": expected 0.02, 2% or LABEL=0.02.') from None
    return rates or None


def rules_at(base_rate: BaseRate | None, rules: Mapping[str, Rule], task: Task) -> Mapping[str, Rule]:
    if base_rate is None:
        return rules
    stated: dict[str, dict[str, float]] = {head.name: {} for head in task.heads}
    for name, rate in (base_rate if isinstance(base_rate, Mapping) else {_POSITIVE: base_rate}).items():
        if not 0 < rate < 1:
            raise InputError(f"A base rate of {rate:g} is not between 0 and 1. For 2%, give 0.02.")
        head, label = _meant_label(name, task)
        stated[head][label] = rate
    return {head.name: rules[head.name].at_base_rates(stated[head.name], head) for head in task.heads}


def _meant_label(name: str, task: Task) -> tuple[str, str]:
    matches = [
        (head.name, label)
        for head in task.heads
        for label in head.labels
        if label_key(name) in (label_key(label), label_key(f"{head.name}:{label}"))
        or (name == _POSITIVE and label == head.positive)
    ]
    if len(matches) == 1:
        return matches[0]
    if name == _POSITIVE:
        raise InputError("Say which label the base rate is for: --base-rate LABEL=0.02.")
    if matches:
        raise InputError(
            f'Several heads have the label "{name}". Write --base-rate {matches[0][0]}:{name}=0.02.'
        )
    labels = [label for head in task.heads for label in head.labels]
    raise InputError(f'--base-rate: the model has no label "{name}".{did_you_mean(name, labels)}')
