"""Which concern a flag raises. The encoder and a linear model each have a say."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from lexsmith.reviewing.contracts.reader.screen import Screen, terms_of
from lexsmith.reviewing.contracts.reader.weighing import Evidence

_TEMPERATURE = 1.5
_SURE_OF_TOPIC = 0.3
_SURE_OF_CONCERN = 0.22


def concern_chances(linear: Screen, evidence: Evidence, index: int) -> dict[str, float]:
    """By `topic.concern`."""
    encoder = np.log([evidence.heads["concern"][label][index] + 1e-4 for label in linear.labels])
    odds = np.exp((encoder + linear.weigh([terms_of(evidence.passages[index])])[0]) / _TEMPERATURE)
    return dict(zip(linear.labels, odds / odds.sum(), strict=True))


def likeliest_concern(chances: Mapping[str, float], given: str | None) -> tuple[str, str]:
    """The likeliest topic unless one is given, and a concern within it. In doubt, both are general."""
    by_topic: dict[str, dict[str, float]] = defaultdict(dict)
    for label, chance in chances.items():
        own_topic, name = label.split(".")
        by_topic[own_topic][name] = chance
    topic = given or max(by_topic, key=lambda each: sum(by_topic[each].values()))
    within = by_topic[topic]
    if not given and sum(within.values()) < _SURE_OF_TOPIC:
        return "other", "general"
    name = max(within, key=within.__getitem__)
    return topic, name if within[name] >= _SURE_OF_CONCERN else "general"
