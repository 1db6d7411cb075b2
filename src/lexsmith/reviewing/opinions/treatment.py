"""How an opinion treats each case: three linear models, from a statement's words to a case's fate."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from lexsmith.reviewing.opinions.authorities import Authority
from lexsmith.reviewing.opinions.cues import TERMS_OF_ART
from lexsmith.reviewing.opinions.features import act_features, target_features
from lexsmith.reviewing.opinions.references import SUPREME_COURT_REPORTER
from lexsmith.reviewing.opinions.statements import Opinion, Statement
from lexsmith.reviewing.opinions.voices import OF_THE_COURT

WEIGHTS = Path(__file__).with_name("weights.npz")
THRESHOLD = 0.4
ACTS = ("holds", "attributes", "reports", "weakens", "keeps", "urges", "other")
# What is weighed for each case, and whether it can only raise the odds (1) or only lower them (-1).
EVIDENCE = {
    "overrules": 1,
    "casts off": 1,
    "holds again": 1,
    "said to overrule": 1,
    "said to cast off": 1,
    "said again": 1,
    "weakens": 1,
    "urged": 0,
    "keeps": -1,
    "refuses": -1,
    "said to keep": -1,
    "reports": -1,
    "outdone": -1,
    "of another court": -1,
}

_NEGLIGIBLE = 0.02
# The first court named at the head of an opinion is taken to be its own.
_COURT = re.compile(
    r"(?i)(?P<supreme>supreme court of (?:the )?united states|u(?:nited |\.)s(?:tates|\.) supreme court"
    r"|\bm[re]\. (?:chief )?justice|justice \S+ (?:delivered|announced)|certiorari to)"
    r"|supreme (?:judicial )?court|court of (?:\w+ )?appeal|(?:district|circuit|superior) court|chancery"
)


@dataclass(frozen=True)
class Linear:
    rows: dict[str, int]
    """Of `weights`, by feature. The last row is the bias."""
    weights: np.ndarray

    def scores(self, features: Iterable[str]) -> np.ndarray:
        # Sorted, so that the sum does not depend on the order of a set.
        return self.weights[sorted([-1, *(self.rows[each] for each in features if each in self.rows)])].sum(
            axis=0
        )


@dataclass(frozen=True)
class Judged:
    statement: Statement
    acts: dict[str, float]
    targets: dict[Authority, float]
    """The probability that the statement is about each case."""

    @property
    def is_the_courts(self) -> bool:
        return self.statement.voice in OF_THE_COURT

    @property
    def overruling(self) -> float:
        """That the court overrules now. Only the court can hold so, but others can say that it does."""
        if self.statement.voice == "quotation":
            return 0.0
        return self.acts["attributes"] + self.is_the_courts * self.acts["holds"]


@dataclass(frozen=True)
class Judge:
    act: Linear
    target: Linear
    case: np.ndarray
    """A weight for each kind of `EVIDENCE`, then the bias."""

    def statements(self, opinion: Opinion) -> list[Judged]:
        judged = []
        for statement in opinion.statements:
            scores = self.act.scores(act_features(opinion, statement))
            odds = np.exp(scores - scores.max())
            acts = dict(zip(ACTS, (odds / odds.sum()).tolist(), strict=True))
            targets = self.targets(opinion, statement) if acts["other"] < 1 - _NEGLIGIBLE else {}
            judged.append(Judged(statement, acts, targets))
        return judged

    def targets(self, opinion: Opinion, statement: Statement) -> dict[Authority, float]:
        chances = [_logistic(self.target.scores(each)[0]) for each in target_features(opinion, statement)]
        targets: dict[Authority, float] = {}
        for cases, chance in zip(statement.candidates, chances, strict=True):
            for authority in cases.authorities:
                # The candidates are rivals: a likelier one makes this one less likely.
                targets[authority] = max(targets.get(authority, 0.0), chance * chance / max(chances))
        return targets

    def confidence(self, evidence: Sequence[float]) -> float:
        return _logistic(float(self.case[:-1] @ np.array(evidence) + self.case[-1]))

    def save(self, path: Path) -> None:
        arrays = {"case": self.case}
        for name, model in (("act", self.act), ("target", self.target)):
            arrays[f"{name}_features"] = np.frombuffer("\n".join(model.rows).encode(), np.uint8)
            arrays[f"{name}_weights"] = model.weights.astype(np.float16)
        np.savez_compressed(path, allow_pickle=False, **arrays)


@cache
def built_in_judge() -> Judge:
    with np.load(WEIGHTS) as arrays:

        def linear(name: str) -> Linear:
            features = arrays[f"{name}_features"].tobytes().decode().split("\n")
            rows = {feature: row for row, feature in enumerate(features)}
            return Linear(rows, arrays[f"{name}_weights"].astype(np.float32))

        return Judge(linear("act"), linear("target"), arrays["case"])


def weigh_evidence(opinion: Opinion, statements: Sequence[Judged]) -> dict[Authority, list[float]]:
    """`EVIDENCE` for each case that some statement may cast off."""
    said: dict[Authority, dict[str, dict[int, float]]] = defaultdict(lambda: defaultdict(dict))
    for judged in statements:
        sentence = judged.statement.sentence
        for kind, chance in _bearing(judged).items():
            for authority, is_target in judged.targets.items():
                if chance * is_target > _NEGLIGIBLE:
                    by_sentence = said[authority][kind]
                    by_sentence[sentence] = max(by_sentence.get(sentence, 0.0), chance * is_target)
    if not said:
        return {}
    court = _COURT.search(opinion.prose.text, 0, 1000)
    strongest = max(max(kinds["overrules"].values(), default=0.0) for kinds in said.values())
    found = {}
    for authority, kinds in said.items():
        best = {kind: max(kinds[kind].values(), default=0.0) for kind in EVIDENCE}
        total = {kind: sum(kinds[kind].values()) for kind in EVIDENCE}
        holds = max(best["overrules"], best["casts off"])
        is_said = max(best["said to overrule"], best["said to cast off"])
        if max(holds, is_said, best["weakens"]) < 0.1:
            continue
        is_supreme = any(map(SUPREME_COURT_REPORTER.match, authority.citations))
        is_foreign = bool(court and authority.citations and is_supreme != bool(court["supreme"]))
        # Against the court's own plain word, nothing else counts.
        unsaid = 1 - best["overrules"]
        evidence = best | {
            "casts off": max(0.0, best["casts off"] - best["overrules"]),
            "holds again": math.log1p(total["overrules"] + total["casts off"] - holds),
            "said again": math.log1p(total["said to overrule"] + total["said to cast off"] - is_said),
            "weakens": math.log1p(total["weakens"]),
            "keeps": math.log1p(total["keeps"]) * unsaid,
            "refuses": best["refuses"] * unsaid,
            "reports": best["reports"] * unsaid,
            "outdone": max(0.0, strongest - holds),
            "of another court": is_foreign * unsaid,
        }
        found[authority] = [evidence[kind] for kind in EVIDENCE]
    return found


def _bearing(judged: Judged) -> dict[str, float]:
    """What a statement is evidence of depends on who makes it."""
    acts, voice = judged.acts, judged.statement.voice
    is_explicit = judged.statement.cue.family in TERMS_OF_ART
    shared = {"reports": acts["reports"], "urged": acts["urges"]}
    if voice == "quotation":
        return shared
    if judged.is_the_courts:
        kind = "overrules" if is_explicit else "casts off"
        shared |= {"keeps": acts["keeps"], "refuses": acts["keeps"] * is_explicit}
        return shared | {kind: judged.overruling, "weakens": acts["weakens"]}
    kind = "said to overrule" if judged.statement.cue.family == "overrule" else "said to cast off"
    return shared | {kind: judged.overruling, "said to keep": acts["keeps"]}


def _logistic(score: float) -> float:
    return 1 / (1 + math.exp(-max(-30.0, score)))
