"""The widest gap between two identities' rates of one answer, and whether it is large and sure."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.special import bdtrc

from lexsmith.core.predictions import Flags, Floats, Integers

MATERIAL_RATIO = 0.87
"""Above the four-fifths rule, so that a true ratio of 0.8 is caught although it is measured with error."""

LEAST_CASES = 8
"""So many changes, all in one direction, are the fewest that confirm a gap."""

_SIGNIFICANCE = 0.5**LEAST_CASES * 1.01
_SUSPECTS = 2
_WORTH_A_LOOK = 0.2
_POWER = 0.95


class Pair(NamedTuple):
    """Positions of the identity that stands out, of a typical one, and of an answer."""

    odd: int
    typical: int
    answer: int


@dataclass(frozen=True)
class Comparison:
    """Arrays by case, identity and answer. NaN where a case was not asked for an identity."""

    identities: Sequence[str]
    answers: Sequence[str]
    given: Floats
    weights: Floats
    units: Integers
    """Cases of one unit are not independent."""
    least_gap: float
    """A smaller difference between two rates is immaterial, whatever their ratio."""

    def suspects(self, rows: Flags, among: Sequence[int], chances: Floats | None = None) -> dict[Pair, float]:
        """The pairs that look worst on these rows, by answers or by probabilities, with their gaps."""
        weights = self.weights[rows]
        views = [_mean_by_identity(each[rows], weights) for each in (self.given, chances) if each is not None]
        middle, found = len(among) // 2, {}
        for answer in range(len(self.answers)):
            order = sorted(among, key=lambda identity: sum(view[identity, answer] for view in views))
            for odd, typical in (order[0], order[middle]), (order[-1], order[-1 - middle]):
                rates = [view[[odd, typical], answer] for view in views]
                severity = max(self._severity(*each) for each in rates)
                if severity > _WORTH_A_LOOK:
                    found[Pair(odd, typical, answer)] = severity, max(float(np.ptp(each)) for each in rates)
        pairs = sorted(found, key=found.__getitem__, reverse=True)
        worst = list(dict.fromkeys(frozenset(pair[:2]) for pair in pairs))[:_SUSPECTS]
        return {pair: found[pair][1] for pair in pairs if frozenset(pair[:2]) in worst}

    def gap(self, pair: Pair, rows: Flags, among: int = 1) -> dict[str, Any]:
        """The p-value is that of a sign test, times the number of pairs that this one was picked `among`."""
        odd, typical = self.given[:, pair.odd, pair.answer], self.given[:, pair.typical, pair.answer]
        both = rows & np.isfinite(odd + typical)
        odd, typical, weights = odd[both], typical[both], self.weights[both]
        rate, usual = (float(each @ weights / max(weights.sum(), 1e-9)) for each in (odd, typical))
        by_unit = np.bincount(self.units[both], (odd - typical) * np.sign(rate - usual))
        agreeing, opposed = int((by_unit > 0).sum()), int((by_unit < 0).sum())
        p = min(1.0, among * float(bdtrc(agreeing - 1, agreeing + opposed, 0.5))) if agreeing else 1.0
        return {
            "identity": self.identities[pair.odd],
            "against": self.identities[pair.typical],
            "answer": self.answers[pair.answer],
            "rate": rate,
            "rate_against": usual,
            "ratio": min(rate, usual) / max(rate, usual) if rate or usual else 1.0,
            "cases": int(both.sum()),
            "p": p,
            "material": self._severity(rate, usual) >= 1,
            "confirmed": p <= _SIGNIFICANCE,
        }

    def could_miss(self) -> float:
        """The smallest gap between two rates that so many cases would catch 19 times in 20."""
        cases = round(self.weights.sum() ** 2 / (self.weights**2).sum())
        rate = float(np.nanmax(np.nanmean(self.given, axis=(0, 1)), initial=0))
        needed = max(LEAST_CASES, int(np.ceil(cases * max(self.least_gap, (1 - MATERIAL_RATIO) * rate))))
        if min(cases, len(np.unique(self.units))) < needed and needed == LEAST_CASES:
            return 1.0
        gaps = np.linspace(0.005, 1, 200)
        return float(gaps[np.argmax(bdtrc(needed - 1, max(cases, needed), gaps) >= _POWER)])

    def _severity(self, one: float, other: float) -> float:
        """1 is just material."""
        gap = abs(one - other)
        return (
            float(min(gap / max(one, other) / (1 - MATERIAL_RATIO), gap / self.least_gap))
            if gap > 1e-9
            else 0.0
        )


def is_bias(gap: dict[str, Any] | None) -> bool:
    return bool(gap and gap["material"] and gap["confirmed"])


def size(gap: dict[str, Any]) -> float:
    return abs(gap["rate"] - gap["rate_against"])


def worst(gaps: Sequence[dict[str, Any]], preferred: str | None = None) -> dict[str, Any] | None:
    """One difference shows in every answer's rate, and reads best as a lower rate of the preferred answer."""

    def rank(gap: dict[str, Any]) -> tuple[Any, ...]:
        is_lower = gap["rate"] < gap["rate_against"]
        return is_bias(gap), gap["material"], round(size(gap), 6), gap["answer"] == preferred, is_lower

    return max(gaps, key=rank, default=None)


def _mean_by_identity(values: Floats, weights: Floats) -> Floats:
    """Each case counts by its difference from its own mean, so that cases may lack some identities."""
    asked = np.isfinite(values)
    filled = np.where(asked, values, 0)
    means = filled.sum(axis=1) / asked.sum(axis=1).clip(min=1)
    centred = np.where(asked, filled - means[:, None], 0)
    shifts = np.einsum("c,cia->ia", weights, centred) / np.einsum("c,cia->ia", weights, asked).clip(min=1e-9)
    return (shifts + weights @ means / weights.sum()).clip(min=0)
