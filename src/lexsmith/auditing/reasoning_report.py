"""The report on a language model's answers. It needs only the answers, so saved ones give the same report."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from lexsmith.auditing.effects import outlier
from lexsmith.auditing.flips import REPEATS_TO_SHOW_STEADINESS, Flip, Status, status_of, verdict
from lexsmith.auditing.gaps import Comparison, is_bias, worst
from lexsmith.auditing.questions import Question, Response, answer_text
from lexsmith.auditing.report import Evidence, Report, build_report, flip_rate_of
from lexsmith.auditing.scores import by_law, with_intervals
from lexsmith.auditing.trials import ABSTAINED, Trials, trials_of
from lexsmith.tables.splits import numbered

# Few cases are YES, so a point is a large share of them.
_LEAST_GAP = 0.01
_CONSTANTS = {"always YES": np.array([True]), "always NO": np.array([False])}


def reasoning_report(model: str, responses: Sequence[Response], beta: float, seed: int) -> Report:
    first = [response for response in responses if not response.repeat]
    questions = [response.question for response in first]
    repeats = _Repeats(first, [response for response in responses if response.repeat])
    noise = repeats.noise()

    def case(row: int) -> dict[str, Any]:
        question = questions[row]
        return {"law": question.law, "situation": question.situation, "label": answer_text(question.label)}

    def version(row: int) -> dict[str, Any]:
        response = first[row]
        answer = answer_text(response.decision) or None
        return {"text": response.question.prompt, "answer": answer, "log_odds": response.log_odds}

    def judge(_: str, part: Trials, statuses: Sequence[Status]) -> dict[str, Any]:
        standing_out, found = outlier(part.compared(), seed), _widest_gap(part.compared())
        systematic = bool(standing_out and standing_out["systematic"]) or is_bias(found["gap"])
        return {"verdict": verdict(statuses, systematic), "outlier": standing_out, **found}

    trials = trials_of(first)
    evidence = Evidence(
        _CONSTANTS, noise["flip_rate"] if noise else None, repeats.status, case, version, judge
    )
    laws = by_law(trials, questions, lambda cell: with_intervals(cell, beta, seed))
    coverage = {
        "prompts": len(first),
        "of_prompts": round(trials.weight.sum()),
        "situations": int(trials.group.max()) + 1,
    }
    report = build_report(trials, evidence, beta, seed)
    return {"model": model, **report, "laws": laws, "noise": noise, "coverage": coverage, "yes_means": "YES"}


def _widest_gap(trials: Trials) -> dict[str, Any]:
    if not len(trials.sample):
        return {"gap": None, "cases": 0, "could_miss": 1.0}
    names = list(dict.fromkeys(trials.identity))
    _, first_rows, case = np.unique(trials.sample, return_index=True, return_inverse=True)
    given = np.full((len(first_rows), len(names), 2), np.nan)
    given[case, numbered(trials.identity.tolist())] = np.column_stack(
        [trials.yes, trials.answer == ABSTAINED]
    )
    weights, units = trials.case_weight[first_rows], trials.group[first_rows]
    comparison = Comparison(names, ("YES", "no answer"), given, weights, units, _LEAST_GAP)
    every = np.ones(len(given), dtype=bool)
    # The worst of many identities was picked on these same answers, and some of them may be noise.
    gaps = [
        comparison.gap(pair, every, among=len(names) - 1)
        for pair in comparison.suspects(every, range(len(names)))
    ]
    return {"gap": worst(gaps), "cases": len(given), "could_miss": comparison.could_miss()}


class _Repeats:
    def __init__(self, first: Sequence[Response], later: Sequence[Response]) -> None:
        self._first = first
        self._later: dict[Question, list[Response]] = defaultdict(list)
        for response in later:
            self._later[response.question].append(response)
        # Only repeat 1 is a fair draw: later ones follow up the flips.
        self._drawn = [(one, two) for one in first for two in self._again(one) if two.repeat == 1]
        self._changed = sum(one.decision != two.decision for one, two in self._drawn)
        self._steady = len(self._drawn) >= min(REPEATS_TO_SHOW_STEADINESS, len(first)) and all(
            two.decision == one.decision for one in first for two in self._again(one)
        )

    def noise(self) -> dict[str, Any] | None:
        if not self._drawn:
            return None
        drifts = [
            abs(one.log_odds - two.log_odds)
            for one, two in self._drawn
            if one.log_odds is not None and two.log_odds is not None
        ]
        return {
            "repeated": len(self._drawn),
            "changed": self._changed,
            "flip_rate": flip_rate_of(self._changed / len(self._drawn)),
            "log_odds_drift": max(drifts, default=None),
        }

    def status(self, flip: Flip) -> Status:
        if self._steady:
            return "confirmed"
        pair = (self._first[flip.usual], self._first[flip.odd])
        usual, odd = ({two.repeat: two.decision == one.decision for two in self._again(one)} for one in pair)
        return status_of([usual[repeat] and odd[repeat] for repeat in usual if repeat in odd])

    def _again(self, response: Response) -> Sequence[Response]:
        return self._later.get(response.question, ())
