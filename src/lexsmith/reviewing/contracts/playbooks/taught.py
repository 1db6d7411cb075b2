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

ALIKE, MAYBE_ALIKE = 0.33, 0.25
_SURE, _MAYBE = 0.6, 0.4
_STEM_LETTERS = 5
_FEWEST_WORDS = 4
_DENIES = re.compile(r"(?i)(?:\S+ ){0,12}(?:not?|never|neither|cannot)\b")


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
    scores: Floats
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
    """The cosine with the examples' mean, over word stems that are weighted by their rarity."""
    mean = Counter[str]()
    for example in examples:
        mean.update(_vector(example))
    wanted = _unit(mean)
    cosines = np.array(
        [sum(weight * wanted.get(stem, 0) for stem, weight in _vector(text).items()) for text in texts]
    )
    cosines = cosines * [len(text.split()) >= _FEWEST_WORDS for text in texts]
    # Words alone cannot tell "shall" from "shall not", so where that differs the likeness is only a maybe.
    denials = {bool(_DENIES.match(example)) for example in examples}
    agrees = [bool(_DENIES.match(text)) in denials for text in texts]
    return np.where(agrees, cosines, cosines.clip(0, MAYBE_ALIKE))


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


def _vector(text: str) -> dict[str, float]:
    """An unknown word with a capital is likely to be a name, which says nothing of the subject."""
    rarities, unknown = _rarities()
    words = ((word.lower()[:_STEM_LETTERS], word.islower()) for word in re.findall(r"[^\W\d_]+", text))
    return _unit({stem: rarities.get(stem, unknown if is_plain else 1) for stem, is_plain in words})


def _unit(vector: Mapping[str, float]) -> dict[str, float]:
    length = sum(value * value for value in vector.values()) ** 0.5
    return {stem: value / length for stem, value in vector.items()}


@cache
def _rarities() -> tuple[dict[str, float], float]:
    """A stem is as rare as its commonest word is in the contracts that the reader learnt from."""
    screen = built_in_reader().screen
    words = sorted(zip(screen.rarities.tolist(), screen.terms, strict=True), reverse=True)
    return {word[:_STEM_LETTERS]: rarity - 1 for rarity, word in words if word.isalpha()}, words[0][0] - 1
