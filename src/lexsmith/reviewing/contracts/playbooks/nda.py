"""The 17 points of an NDA. Linear models score each passage as evidence; another weighs the best scores.

`scripts/train_nda.py` fits them. NDA_WEIGHTS.md credits the data.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from lexsmith.core.document import Document
from lexsmith.core.predictions import Floats
from lexsmith.reviewing.contracts.deal.summary import Summary
from lexsmith.reviewing.contracts.playbooks.rules import Answer, Answered
from lexsmith.reviewing.contracts.reader.reader import terms_of_document

POINTS = tuple(f"nda-{number}" for number in range(1, 21) if number not in (6, 9, 14))
ANSWERS: tuple[Answer, ...] = ("silent", "yes", "no")
WEIGHTS = Path(__file__).with_name("nda.npz")

_FILLERS = frozenset("the of or and to a an in by its it such this that be is as for with any".split())
_STEM_LETTERS = 5
_REACH = 4
_ITEM = re.compile(r"(?:(?<=[:;,])|(?<=\band)|(?<=\bor)) (?=\(?(?:[a-z]|[ivx]{2,4}|\d)\) )")
_SURE = 0.6
_TITLE = re.compile(
    r"(?i)\b(?:non.{0,2}disclosure|confidential(?:ity| disclosure)|secrecy)\b"
    r".*\b(?:agreement|undertaking|deed)|\bM?NDA\b"
)
_OTHER_DEAL = re.compile(r"(?i)employ|service|consult|licen[cs]|supply|settlement|separation|invention")
_OF_SECRETS = re.compile(r"(?i)confidential|disclos|evaluation material|proprietary information")
_SHARE_OF_SECRETS = 0.45
_FEWEST_SENTENCES = 8


def is_nda(document: Document, summary: Summary) -> bool:
    """By its title, or else because about half of it is about secrets."""
    title = summary.title.value if summary.title else ""
    if _OTHER_DEAL.search(title) or _TITLE.search(title):
        return not _OTHER_DEAL.search(title)
    long = [each.with_lead_in for each in document.sentences if each.plain.count(" ") > 7]
    return sum(bool(_OF_SECRETS.search(each)) for each in long) >= max(
        _FEWEST_SENTENCES, _SHARE_OF_SECRETS * len(long)
    )


def terms_of(passage: str) -> set[str]:
    """Stems, pairs of them, and pairs that stand a few words apart."""
    stems = [word[:_STEM_LETTERS] for word in re.findall(r"[^\W\d_]+", passage.lower())]
    telling = [stem for stem in stems if stem not in _FILLERS]
    apart = (
        f"{first}~{second}"
        for at, first in enumerate(telling)
        for second in telling[at + 1 : at + 1 + _REACH]
    )
    return {*stems, *map(" ".join, pairwise(stems)), *apart}


def scale_of(terms: "int | Floats") -> "float | Floats":
    """A long passage is damped, though by less than its length."""
    return 0.4 * (terms + 1) ** -0.3


def best_scores(scores: Floats) -> Floats:
    """For each point: its two best passages as any evidence, as a yes and as a no, and every point's best."""
    ranked = np.sort(scores, axis=0)
    everywhere = np.tile(ranked[-1, :, 0], (len(POINTS), 1))
    return np.hstack([2 * ranked[-1], ranked[-min(2, len(ranked))], 0.3 * everywhere])


@dataclass(frozen=True)
class NdaModel:
    terms: Sequence[str]
    weights: Floats
    """By term, point and kind of evidence."""
    biases: Floats
    deciding: Floats
    """By point, answer and feature of `best_scores`, with the intercept last."""

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {term: row for row, term in enumerate(self.terms)}

    def answers(self, document: Document) -> dict[str, Answered]:
        passages = list(_passages(document))
        if not passages:
            return dict.fromkeys(POINTS, Answered("silent"))
        rows = (
            sorted(self._rows[term] for term in terms_of(text) if term in self._rows) for _, text in passages
        )
        scores = np.array([scale_of(len(own)) * self.weights[own].sum(axis=0) for own in rows]) + self.biases
        logits = (
            np.einsum("paf,pf->pa", self.deciding[..., :-1], best_scores(scores)) + self.deciding[..., -1]
        )
        chances = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
        answers = {}
        for at, point in enumerate(POINTS):
            choice = int(chances[at].argmax())
            own = scores[:, at, 0] + scores[:, at, choice]
            best = [index for index in np.argsort(-own, kind="stable")[:3] if own[index] >= min(0, own.max())]
            evidence = (
                list(dict.fromkeys(document.sentences[passages[index][0]] for index in best))
                if choice
                else []
            )
            answers[point] = Answered(ANSWERS[choice], evidence, bool(chances[at, choice] >= _SURE))
        return answers

    def save(self, path: Path) -> None:
        step = np.abs(self.weights).max() / 127
        terms = np.frombuffer("\n".join(self.terms).encode(), np.uint8)
        levels = np.round(self.weights / step).astype(np.int8)
        np.savez_compressed(
            path, terms=terms, levels=levels, step=step, biases=self.biases, deciding=self.deciding
        )


@cache
def built_in_nda() -> NdaModel:
    with np.load(WEIGHTS) as stored:
        terms = stored["terms"].tobytes().decode().split("\n")
        return NdaModel(
            terms, stored["levels"] * np.float32(stored["step"]), stored["biases"], stored["deciding"]
        )


def _passages(document: Document) -> Iterator[tuple[int, str]]:
    """Each with its sentence. The items of a list stand apart, as they do in the training data."""
    for index in np.flatnonzero(terms_of_document(document)).tolist():
        yield from ((index, part) for part in _ITEM.split(document.sentences[index].plain))
