"""The words around each party's name, and the linear model that tells from them whom a sentence hurts."""

import re
from collections.abc import Sequence
from itertools import takewhile

from lexsmith.core.predictions import Floats
from lexsmith.reviewing.contracts.reader.passages import PLACEHOLDERS, Passage
from lexsmith.reviewing.contracts.reader.screen import Screen, terms_of

_TOKEN = re.compile(r"[^\W\d_]+|[,;:]")
_THIS, _OTHER = "THIS", "OTHER"
_AFTER, _BEFORE, _STEM = 12, 6, 7


def terms_around(passage: Passage, party: int) -> set[str]:
    """Of the party named first (0) or second (1). Both are described alike, so they share their weights."""
    names = {letter: _THIS if position == party else _OTHER for position, letter in enumerate(PLACEHOLDERS)}
    words = [names.get(word, word) for word in ["^", *_TOKEN.findall(passage.body.lower())]]
    terms = set()
    for at in (at for at, word in enumerate(words) if word == _THIS):
        spans = [(0, 1), (0, 2), (0, 3), (1, 0), (2, 0), (3, 0), (1, 1)]
        terms |= {" ".join(words[max(0, at - back) : at + on + 1]) for back, on in spans}
        terms |= {f">{word[:_STEM]}" for word in takewhile(_is_no_name, words[at + 1 : at + 1 + _AFTER])}
        terms |= {
            f"<{word[:_STEM]}" for word in takewhile(_is_no_name, words[max(0, at - _BEFORE) : at][::-1])
        }
    return terms


def screen_terms(passage: Passage) -> set[str]:
    """Who does what also tells whether a term is one-sided, so the screen reads these terms too."""
    around = (term for party in range(min(2, len(passage.parties))) for term in terms_around(passage, party))
    return {*terms_of(passage), *around}


def first_named_logits(model: Screen, passages: Sequence[Passage]) -> Floats:
    """For the party named first being the one that is burdened."""
    first, second = (model.weigh([terms_around(passage, party) for passage in passages]) for party in (0, 1))
    return (first - second)[:, 0]


def _is_no_name(word: str) -> bool:
    return word not in (_THIS, _OTHER)
