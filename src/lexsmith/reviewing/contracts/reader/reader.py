"""From a document to a `Contract`, by the built-in model or a copy of it."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import chain, compress, groupby

import numpy as np

from lexsmith.core.document import Document
from lexsmith.core.predictions import Classifier, Flags, Floats
from lexsmith.reviewing.contracts.contract import Clause, Contract, Judgement, Party, Verdict
from lexsmith.reviewing.contracts.deal.statements import statements_of
from lexsmith.reviewing.contracts.reader.naming import concern_chances, likeliest_concern
from lexsmith.reviewing.contracts.reader.passages import passages_of
from lexsmith.reviewing.contracts.reader.screen import FLAG, VAGUE, Screen
from lexsmith.reviewing.contracts.reader.sides import first_named_logits, screen_terms
from lexsmith.reviewing.contracts.reader.weighing import (
    Evidence,
    Weighing,
    flag_features,
    probability,
    side_features,
    sides_of,
    type_features,
)
from lexsmith.runtime.model import BUILT_IN, SavedModel, load
from lexsmith.runtime.names import nameless_fingerprints

SCREEN = "screen.npz"
SIDES = "sides.npz"
CONCERNS = "concerns.npz"
WEIGHING = "weighing.json"
CORRECTIONS = "corrections.json"
"""In a corrected copy: a person's verdicts, by the fingerprint of the sentence."""

_ALWAYS_ENCODED = 100
"""Of a contract's sentences, however little the screen makes of them."""
_SURE = 0.8
_SURE_OF_SIDE = 0.6
_BEYOND_DOUBT = 0.75
_HINT_OF_TYPE = 0.05
_HINT_OF_CONCERN = 0.3
_HINT_OF_FLAG = 0.04
_SERIOUS_PER_PARTY = 5
_TWIN = 0.4


def holds_reader(model: Classifier) -> bool:
    return isinstance(model, SavedModel) and WEIGHING in model.manifest.checksums


@cache
def built_in_reader() -> "ContractReader":
    return reader_of(load(BUILT_IN / "contracts"))


@lru_cache(maxsize=2)
def reader_of(model: SavedModel) -> "ContractReader":
    """Opening a reader takes longer than reading a short contract, so the last ones are kept."""
    return ContractReader(model)


class ContractReader:
    def __init__(self, model: SavedModel) -> None:
        self.model = model
        self.screen = Screen.from_bytes(model.read(SCREEN))
        self._sides = Screen.from_bytes(model.read(SIDES))
        self._concerns = Screen.from_bytes(model.read(CONCERNS))
        self.weighing = Weighing.from_bytes(model.read(WEIGHING))
        is_corrected = CORRECTIONS in model.manifest.checksums
        self._corrections: dict[str, Verdict] = json.loads(model.read(CORRECTIONS)) if is_corrected else {}

    def read(
        self,
        document: Document,
        parties: Sequence[Party],
        given: Mapping[int, Judgement] | None = None,
        keep_sure: bool = False,
    ) -> Contract:
        """`given` holds another model's judgements by sentence. They stand, and what they lack is filled in.

        With `keep_sure`, they cannot clear a flag that this reader is sure of.
        """
        given = {**(given or {}), **self._corrected(document)}
        evidence = self.evidence(document, parties, [index for index in given if given[index].is_flag])
        logits = self.weighing.flag.logits(flag_features(evidence))
        suspicion = np.where(evidence.encoded, probability(logits), 0)
        judgements = []
        for index, sentence in enumerate(document.sentences):
            own = self._judgement(evidence, index, float(suspicion[index]))
            own = Judgement() if sentence.is_heading else own
            other = given.get(index, own)
            judgements.append(own if keep_sure and suspicion[index] >= _SURE and not other.is_flag else other)
        sides = probability(self.weighing.side.logits(side_features(evidence, suspicion)))
        for index, each in enumerate(judgements):
            if each.is_flag or each.minor:
                judgements[index] = self._explained(each, evidence, index, float(sides[index]))
        types = self._types(evidence)
        runs = (_runs(document, label, own, self.weighing.thresholds) for label, own in types.items())
        clauses = sorted(chain.from_iterable(runs), key=lambda clause: clause.start)
        hints = _hints(types, evidence.heads["concern"], suspicion)
        return Contract(document, parties, clauses, _with_few_serious(judgements), hints)

    def evidence(self, document: Document, parties: Sequence[Party], also: Collection[int] = ()) -> Evidence:
        passages, is_term = passages_of(document, parties), terms_of_document(document)
        screened = dict(
            zip(self.screen.labels, self.screen.weigh(list(map(screen_terms, passages))).T, strict=True)
        )
        margins = np.max([screened[label] - gate for label, gate in self.weighing.gates.items()], axis=0)
        encoded = margins >= 0
        encoded[[*np.argsort(-margins, kind="stable")[:_ALWAYS_ENCODED], *also]] = True
        encoded &= is_term
        chosen = list(compress(passages, encoded))
        answers = self.model.predict([passage.text for passage in chosen])
        first_named = np.zeros(len(passages))
        first_named[encoded] = first_named_logits(self._sides, chosen)
        heads = {}
        for name, answer in answers.items():
            probabilities = np.zeros((len(passages), len(answer.head.labels)))
            probabilities[encoded] = np.nan_to_num(answer.probabilities)
            heads[name] = dict(zip(answer.head.labels, probabilities.T, strict=True))
        return Evidence(document.sentences, passages, parties, screened, heads, encoded, first_named)

    def _corrected(self, document: Document) -> dict[int, Judgement]:
        if not self._corrections:
            return {}
        marks = nameless_fingerprints([sentence.with_lead_in for sentence in document.sentences])
        verdicts = (self._corrections.get(str(mark)) for mark in marks)
        return {at: Judgement(each, float(each != "fair")) for at, each in enumerate(verdicts) if each}

    def _judgement(self, evidence: Evidence, index: int, suspicion: float) -> Judgement:
        verdicts, thresholds = evidence.heads["verdict"], self.weighing.thresholds
        if suspicion < thresholds[FLAG]:
            is_vague = evidence.heads["vague"]["yes"][index] >= thresholds[VAGUE]
            has_twin = evidence.suspicion[index] > 0 and evidence.twins[index] >= _TWIN
            return Judgement("fair", suspicion, minor=bool(is_vague), has_twin=bool(has_twin))
        is_clear = (
            suspicion >= 0.5 and verdicts["clearly_unfair"][index] > verdicts["potentially_unfair"][index]
        )
        is_serious = evidence.heads["serious"]["yes"][index] >= 0.5
        return Judgement(
            "clearly_unfair" if is_clear else "potentially_unfair", suspicion, serious=bool(is_serious)
        )

    def _explained(
        self, judgement: Judgement, evidence: Evidence, index: int, first_named: float
    ) -> Judgement:
        given_topic = "vague_term" if judgement.minor else judgement.topic
        chances = concern_chances(self._concerns, evidence, index)
        topic, concern = likeliest_concern(chances, given_topic)
        first, other = sides_of(evidence.passages[index], evidence.parties)
        burdens, favours = judgement.burdens, None
        is_mutual = topic == "vague_term" and evidence.heads["burdens"]["neither"][index] > 0.5
        if not (burdens or is_mutual) and max(first_named, 1 - first_named) >= _SURE_OF_SIDE:
            burdens, favours = (first, other) if first_named > 0.5 else (other, first)
        across = (party for party in (first, other, *evidence.parties) if party and party != burdens)
        words = self.screen.telling_words(evidence.sentences[index].plain, VAGUE if judgement.minor else FLAG)
        return replace(
            judgement,
            topic=topic,
            concern=concern,
            burdens=burdens,
            favours=favours or (next(across, None) if burdens else None),
            triggers=words,
            doubts_concern=bool(chances[f"{topic}.{concern}"] < _BEYOND_DOUBT),
            doubts_side=not judgement.burdens and max(first_named, 1 - first_named) < _BEYOND_DOUBT,
        )

    def _types(self, evidence: Evidence) -> dict[str, Floats]:
        """Each sentence's probability of each clause type."""
        is_text, weights = np.array([not each.is_heading for each in evidence.sentences]), self.weighing.types
        return {
            label: is_text * probability(weights[label].logits(type_features(evidence, head.name, label)))
            for head in self.model.task.heads
            if head.multi_label
            for label in head.labels
        }


def terms_of_document(document: Document) -> Flags:
    """Which sentences can bind anyone: no headings, notes to the drafter, or options that are not ticked."""
    live = {statement.sentence.start for statement in statements_of(document)}
    return np.array([each.start in live and not each.is_heading for each in document.sentences], dtype=bool)


def _hints(
    types: Mapping[str, Floats], concerns: Mapping[str, Floats], flags: Floats
) -> dict[str, list[int]]:
    """A concern's probability supposes that the sentence is unfair, so there must be some chance of that."""
    near = {label: own >= _HINT_OF_TYPE for label, own in types.items()}
    near |= {label: (own >= _HINT_OF_CONCERN) & (flags >= _HINT_OF_FLAG) for label, own in concerns.items()}
    return {label: np.flatnonzero(own).tolist() for label, own in near.items() if own.any()}


def _runs(
    document: Document, label: str, chances: Floats, thresholds: Mapping[str, float]
) -> Iterator[Clause]:
    """Neighbouring sentences of one type, under one heading, are one clause."""
    sentences = document.sentences
    found = enumerate(np.flatnonzero(chances >= thresholds["clause"]).tolist())
    for _, run in groupby(found, key=lambda entry: (entry[1] - entry[0], sentences[entry[1]].heading)):
        indices = [index for _, index in run]
        start, end = sentences[indices[0]].start, sentences[indices[-1]].end
        yield Clause(label, document.text[start:end], start, end, round(float(chances[indices].max()), 4))


def _with_few_serious(judgements: Sequence[Judgement]) -> list[Judgement]:
    """A party has only so many points that it can press."""
    kept, counts = list(judgements), dict[Party | None, int]()
    serious = [index for index, each in enumerate(kept) if each.serious]
    for index in sorted(serious, key=lambda index: -(kept[index].suspicion or 0)):
        counts[kept[index].burdens] = count = counts.get(kept[index].burdens, 0) + 1
        kept[index] = replace(kept[index], serious=count <= _SERIOUS_PER_PARTY)
    return kept
