"""Rules that the user teaches: by a few example sentences, or by a model of their own."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from lexsmith.core.predictions import Floats
from lexsmith.reviewing.contracts.contract import Contract
from lexsmith.reviewing.contracts.playbooks.kinds import absent
from lexsmith.reviewing.contracts.playbooks.rules import Rule, RuleCheck
from lexsmith.reviewing.contracts.reader.reader import built_in_reader, terms_of_document
from lexsmith.runtime.model import SavedModel, load

ALIKE, MAYBE_ALIKE = 0.4, 0.25
_SURE, _MAYBE = 0.6, 0.4


def own_model(folder: str) -> SavedModel:
    manifest = Path(folder, "manifest.json")
    return _opened(folder, manifest.stat().st_mtime_ns if manifest.exists() else 0)


@lru_cache(maxsize=8)
def _opened(folder: str, version: int) -> SavedModel:
    return load(Path(folder))


def taught(rule: Rule, contract: Contract) -> RuleCheck:
    is_term = terms_of_document(contract.document)
    sentences = [each for each, keep in zip(contract.document.sentences, is_term, strict=True) if keep]
    texts = [sentence.with_lead_in for sentence in sentences]
    if not texts:
        scores, sure, maybe = np.zeros(0), _SURE, _MAYBE
    elif rule.model:
        scores, sure, maybe = _chances(rule, texts), _SURE, _MAYBE
    else:
        scores, sure, maybe = likeness(rule.require_like or rule.forbid_like, texts), ALIKE, MAYBE_ALIKE
    best = [index for index in np.argsort(-scores, kind="stable")[:3] if scores[index] >= maybe]
    is_wanted = bool(rule.require or rule.require_like)
    if not best:
        return absent(rule) if is_wanted else replace(absent(rule), status="met")
    if found := [sentences[index] for index in best if scores[index] >= sure]:
        return RuleCheck(rule, "met" if is_wanted else "broken", "The contract has such a term.", found)
    return RuleCheck(rule, "unclear", "This may be such a term.", [sentences[index] for index in best])


def likeness(examples: Sequence[str], texts: Sequence[str]) -> Floats:
    """The cosine with the examples' mean or with the nearest of them, over word stems weighted by rarity."""
    rarities, unknown = _rarities()

    def vector(text: str) -> dict[str, float]:
        return _unit({stem: rarities.get(stem, unknown) for stem in _stems(text)})

    wanted, mean = [*map(vector, examples)], Counter[str]()
    for each in wanted:
        mean.update(each)  # type: ignore[arg-type]
    wanted.append(_unit(mean))
    return np.array(
        [
            max(sum(w * own.get(s, 0) for s, w in each.items()) for each in wanted)
            for own in map(vector, texts)
        ]
    )


def _chances(rule: Rule, texts: Sequence[str]) -> Floats:
    """Of the likeliest of the rule's labels. A label that the model does not choose is at most a maybe."""
    chances = np.zeros(len(texts))
    for answer in own_model(rule.model).predict(texts).values():
        for column, label in enumerate(answer.head.labels):
            if label in (*rule.require, *rule.forbid):
                own = np.nan_to_num(answer.probabilities[:, column])
                chances = np.maximum(
                    chances, np.where(answer.chosen[:, column], own.clip(_MAYBE), own.clip(0, _MAYBE))
                )
    return chances


def _stems(text: str) -> list[str]:
    return [word[:6] for word in re.findall(r"[^\W\d_]+", text.lower())]


def _unit(vector: Mapping[str, float]) -> dict[str, float]:
    length = sum(value * value for value in vector.values()) ** 0.5
    return {stem: value / length for stem, value in vector.items()}


@cache
def _rarities() -> tuple[dict[str, float], float]:
    """A stem is as rare as its commonest word is in the contracts that the reader learnt from."""
    screen = built_in_reader().screen
    words = sorted(zip(screen.rarities.tolist(), screen.terms, strict=True), reverse=True)
    return {word[:6]: rarity - 1 for rarity, word in words if word.isalpha()}, words[0][0] - 1
