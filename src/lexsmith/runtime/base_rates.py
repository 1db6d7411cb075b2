"""The user's statement of how common each label is where a model is used."""

from collections.abc import Mapping, Sequence

from lexsmith.core.errors import InputError, did_you_mean
from lexsmith.core.task import Task
from lexsmith.runtime.decisions import Rule
from lexsmith.tables.labels import label_key

BaseRate = float | Mapping[str, float]
"""The positive label's share, or shares by `LABEL` or `HEAD:LABEL`."""

_POSITIVE = ""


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
