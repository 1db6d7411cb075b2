"""The contract-level step. A sentence is weighed against its neighbours and the rest of its contract."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from lexsmith.core.document import Sentence
from lexsmith.core.predictions import Flags, Floats, Integers
from lexsmith.reviewing.contracts.contract import Party
from lexsmith.reviewing.contracts.reader.passages import Passage
from lexsmith.reviewing.contracts.reader.screen import FLAG

_UNREAD = -7.0
"""The logit of a sentence that the screen kept from the encoder."""
_TWIN_REACH = 60
_COUNTERPART_REACH = 40
_WORTH_A_TWIN = -3.5
_TWIN_FLOOR = 0.3


@dataclass(frozen=True)
class Evidence:
    """What the screen and the encoder make of each sentence on its own. Arrays have a row for each."""

    sentences: Sequence[Sentence]
    passages: Sequence[Passage]
    parties: Sequence[Party]
    screened: Mapping[str, Floats]
    """Logits, by label."""
    heads: Mapping[str, Mapping[str, Floats]]
    """Probabilities by head and label. Zero where a sentence is not `encoded`."""
    encoded: Flags
    first_named: Floats
    """The linear model's logit for the party named first being burdened."""

    def logit(self, probabilities: Floats) -> Floats:
        odds = np.log(probabilities + 1e-6) - np.log(1 - probabilities + 1e-6)
        return np.where(self.encoded, np.clip(odds, _UNREAD, -_UNREAD), _UNREAD)

    @cached_property
    def suspicion(self) -> Floats:
        return self.logit(1 - self.heads["verdict"]["fair"])

    @cached_property
    def lengths(self) -> Floats:
        return np.log([len(each.plain) + 1 for each in self.sentences]) - 5

    @cached_property
    def lists(self) -> Integers:
        """A number for each sentence, which a lead-in shares with its items."""
        return np.cumsum([not each.lead_in for each in self.sentences])

    @cached_property
    def items(self) -> Floats:
        return np.array([bool(each.lead_in) for each in self.sentences], float)

    @cached_property
    def side_logits(self) -> Floats:
        burdens = self.heads["burdens"]
        return np.log(burdens["first_named"] + 1e-4) - np.log(burdens["other"] + 1e-4)

    @cached_property
    def against_first_named(self) -> Floats:
        """From -1 to 1, by the encoder and the linear model together."""
        return np.tanh((self.side_logits / 2 + self.first_named) / 2)

    @cached_property
    def leaning(self) -> Floats:
        """From 1, where the contract's first party is surely the one burdened, to -1 for another."""
        order = [
            (1 if each.parties[0] == self.parties[0] else -1) if each.parties else 0 for each in self.passages
        ]
        return np.array(order) * self.against_first_named

    @cached_property
    def counterparts(self) -> Floats:
        """From 0 to 1: how surely a sentence close by has the same concern for the other side."""
        kinds, leaning = np.sqrt(np.array(list(self.heads["concern"].values())).T), self.leaning
        likeness = np.zeros(len(leaning))
        for index in np.flatnonzero(self.encoded).tolist():
            near = slice(max(0, index - _COUNTERPART_REACH), index + _COUNTERPART_REACH + 1)
            likeness[index] = max(
                0, (-leaning[index] * leaning[near] * (kinds[near] @ kinds[index]) ** 4).max()
            )
        return likeness

    @cached_property
    def twins(self) -> Floats:
        """From 0 to 1: how nearly a sentence close by says the same of another party."""
        wording = [_pairs(each.body) if each.parties else set() for each in self.passages]
        likeness = np.zeros(len(wording))
        for index in np.flatnonzero(self.suspicion > _WORTH_A_TWIN).tolist():
            own = wording[index]
            for other in range(max(0, index - _TWIN_REACH), min(len(wording), index + _TWIN_REACH + 1)):
                if (
                    own
                    and wording[other]
                    and self.passages[other].parties[0] != self.passages[index].parties[0]
                ):
                    shared = 2 * len(own & wording[other]) / (len(own) + len(wording[other]))
                    likeness[index] = max(likeness[index], shared)
        return np.maximum(0, likeness - _TWIN_FLOOR) / (1 - _TWIN_FLOOR)


@dataclass(frozen=True)
class Logistic:
    weights: Mapping[str, float]
    bias: float

    def logits(self, features: Mapping[str, Floats]) -> Floats:
        return self.bias + np.sum([weight * features[name] for name, weight in self.weights.items()], axis=0)


@dataclass(frozen=True)
class Weighing:
    """What was fitted on contracts that the screen and the encoder had not seen."""

    gates: Mapping[str, float]
    """A sentence goes to the encoder if the screen's logit for one of these labels reaches its gate."""
    flag: Logistic
    side: Logistic
    types: Mapping[str, Logistic]
    thresholds: Mapping[str, float]
    """The probabilities from which there is a `flag`, a `clause` and `vague` wording."""

    def to_bytes(self) -> bytes:
        return json.dumps(asdict(self), indent=1).encode() + b"\n"

    @classmethod
    def from_bytes(cls, content: bytes) -> "Weighing":
        stored = json.loads(content)
        types = {name: Logistic(**each) for name, each in stored["types"].items()}
        flag, side = Logistic(**stored["flag"]), Logistic(**stored["side"])
        return cls(stored["gates"], flag, side, types, stored["thresholds"])


def probability(logits: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -logits))


def flag_features(evidence: Evidence) -> dict[str, Floats]:
    own, heads, sentences = evidence.suspicion, evidence.heads, evidence.sentences
    screened = evidence.screened[FLAG] + 2
    # In a short extract there is no contract to weigh a sentence against.
    whole = min(1.0, np.log(len(sentences)) / np.log(60))
    ranks = np.argsort(np.argsort(-(own + screened), kind="stable"))
    topics = np.argmax(list(heads["topic"].values()), axis=0)
    rivals = np.bincount(topics, probability(own), len(heads["topic"]))[topics] - probability(own)
    suspect = evidence.encoded * probability((own + screened) / 1.5)
    votes = suspect * evidence.leaning
    features = {
        "encoder": own,
        "screen": screened,
        "harshness": np.sum([int(grade) * each for grade, each in heads["harshness"].items()], axis=0) - 4,
        "mutual": heads["form"]["M"],
        "serious": heads["serious"]["yes"],
    }
    return features | {
        **{f"{name} in a contract": whole * values for name, values in features.items()},
        "whole": np.full(len(own), whole),
        "size": np.full(len(own), np.log(len(sentences))),
        "rank": whole * np.log1p(ranks),
        "rivals": np.log1p(np.maximum(rivals, 0)),
        "twin": evidence.twins,
        "counterpart": evidence.counterparts,
        "on the weaker side": evidence.leaning * (votes.sum() - votes) / (suspect.sum() + 2),
        "known concern": np.max(list(heads["concern"].values()), axis=0) ** 0.5,
        **{f"about {topic}": whole * chances for topic, chances in heads["topic"].items()},
        "previous": probability(_shifted(own, 1)),
        "next": probability(_shifted(own, -1)),
        "length": whole * evidence.lengths,
        "lead-in": np.array([each.is_lead_in for each in sentences], float),
        "item": evidence.items,
    }


def side_features(evidence: Evidence, flagged: Floats) -> dict[str, Floats]:
    """For whether the party named first is the one burdened. A contract mostly burdens the same side."""
    votes = flagged * evidence.against_first_named
    sides = [sides_of(passage, evidence.parties) for passage in evidence.passages]
    totals: dict[Party | None, float] = {}
    for (first, other), vote in zip(sides, votes, strict=True):
        totals[first], totals[other] = totals.get(first, 0) + vote, totals.get(other, 0) - vote
    rest = np.array([(totals[first] - totals[other]) / 2 for first, other in sides]) - votes
    return {
        "encoder": evidence.side_logits,
        "screen": evidence.first_named,
        "rest of the contract": rest / (flagged.sum() + 2),
    }


def sides_of(passage: Passage, parties: Sequence[Party]) -> tuple[Party | None, Party | None]:
    """The party that is named first, and the one across from it."""
    if not passage.parties:
        return None, None
    return passage.parties[0], next(
        (p for p in (*passage.parties, *parties) if p != passage.parties[0]), None
    )


def type_features(evidence: Evidence, head: str, label: str) -> dict[str, Floats]:
    own, screened = evidence.logit(evidence.heads[head][label]), evidence.screened[label]
    both = np.where(evidence.encoded, (own + screened) / 2, screened)
    chances = probability(both)
    return {
        "encoder": np.where(evidence.encoded, own, 0),
        "screen": screened,
        "screen alone": np.where(evidence.encoded, 0, screened),
        "encoded": evidence.encoded.astype(float),
        "below the best": np.minimum(both.max() - both, 6),
        "previous": probability(_shifted(both, 1)),
        "next": probability(_shifted(both, -1)),
        "item": evidence.items,
        "rest of the list": np.tanh(np.bincount(evidence.lists, chances)[evidence.lists] - chances),
        "length": evidence.lengths,
    }


def _shifted(logits: Floats, by: int) -> Floats:
    padded = np.pad(logits, 1, constant_values=_UNREAD)
    return padded[1 - by : len(padded) - 1 - by]


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(re.findall(r"\w+", text.lower())))
