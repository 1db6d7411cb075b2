"""Tell text that is like nothing in training, by how few of its words a model has met."""

import io
import string
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import product

import numpy as np

from lexsmith.core.predictions import Flags, Integers
from lexsmith.core.task import Example
from lexsmith.runtime.stems import LETTERS
from lexsmith.runtime.tokenising import BUCKETS, Tokenising, hashes_only
from lexsmith.runtime.tokens import Reader, Windows

FAMILIAR = "familiar.npz"

_HASHING = Tokenising(hashes_only(), BUCKETS, LETTERS)
_SIGNS = string.punctuation + "§¶€£«»¿¡•。、《》【】"
_SMALL_NUMBERS = 2100
_FALSE_MARKS = 0.01
_TAILS = (0.01, 0.005, 0.002, 0.001, 0.0003)
_LONGEST = 256
_MOST_TEXTS = 2000
# However uniform the training texts were, a new one may differ this much.
_HIGHEST_SHARE = 0.95
_CONCENTRATIONS = (3, 4, 6, 8, 12, 16, 24)


@dataclass(frozen=True)
class Familiarity:
    known: Integers
    """Hashes of the stems that occurred, apart from what may be names."""
    neutral: Integers
    """Hashes of signs, numbers and stems of a letter or two, which any language has."""
    fewest_known: Integers
    """For each number of stems in a text, how many of them must be known."""

    @classmethod
    def of(cls, nameless: Sequence[str], examples: Sequence[Example], script: str | None) -> "Familiarity":
        """It learns the `nameless` texts. Each of `examples` is tried on the words of other groups."""
        texts, known = [example.text for example in examples], np.unique(_HASHING.ids(nameless, script)[0])
        short = map("".join, product(["", *string.ascii_lowercase], string.ascii_lowercase))
        neutral = np.unique(_HASHING.ids([" ".join([*short, *_SIGNS, *map(str, range(_SMALL_NUMBERS))])])[0])
        ids, lengths = _HASHING.ids(texts, script)
        groups = np.unique([e.group or str(i) for i, e in enumerate(examples)], return_inverse=True)[1]
        spread = np.bincount(
            np.unique(np.repeat(groups, lengths) * BUCKETS + ids) % BUCKETS, minlength=BUCKETS
        )
        elsewhere = cls(known[spread[known] > 1], neutral, neutral)
        found, counted = (each[:_MOST_TEXTS] for each in elsewhere._count(ids, lengths.cumsum() - lengths))
        return cls(known, neutral, _fewest_known(found, counted))

    @classmethod
    def from_bytes(cls, content: bytes) -> "Familiarity":
        with np.load(io.BytesIO(content)) as stored:
            return cls(**stored)

    def to_bytes(self) -> bytes:
        np.savez_compressed(content := io.BytesIO(), allow_pickle=False, **asdict(self))
        return content.getvalue()

    def lacking(self, texts: Sequence[str], reader: Reader, windows: Windows) -> Flags:
        """Which texts are unfamiliar. A linear model's own `windows` of them hold the hashes already."""
        ids, starts = windows.ids, windows.starts[windows.first[:-1]]
        if not reader.tokenising.hashes_as(_HASHING):
            ids, lengths = _HASHING.ids(texts, reader.windowing.script)
            starts = lengths.cumsum() - lengths
        found, counted = self._count(ids, starts)
        return _too_few(found, counted, self.fewest_known)

    def _count(self, ids: Integers, starts: Integers) -> tuple[Integers, Integers]:
        """Each text's known stems, and all its stems that are not neutral."""
        marks = self._marks.take(ids)
        return np.add.reduceat(marks > 0, starts, dtype=int), np.add.reduceat(marks >= 0, starts, dtype=int)

    @cached_property
    def _marks(self) -> Integers:
        marks = np.zeros(BUCKETS, np.int8)
        marks[self.known], marks[self.neutral] = 1, -1
        return marks


def _fewest_known(found: Integers, counted: Integers) -> Integers:
    """The low tail of a beta-binomial fit to training texts, cut so that hardly any of them lies in it.

    Half is always enough, as a new document brings new names and subjects.
    """
    from scipy.stats import betabinom

    share, sizes = (found.sum() + 1) / (counted.sum() + 2), np.arange(_LONGEST + 1)
    weight = max(
        _CONCENTRATIONS, key=lambda w: betabinom.logpmf(found, counted, w * share, w - w * share).sum()
    )
    share = min(share, _HIGHEST_SHARE)
    chances = betabinom.pmf(sizes, sizes[:, None], weight * share, weight - weight * share).cumsum(axis=1)
    for tail in _TAILS:
        fewest = np.minimum((chances < tail).sum(axis=1), (sizes + 1) // 2)
        if _too_few(found, counted, fewest).mean() <= _FALSE_MARKS:
            break
    # A text needs one known stem, unless it has only neutral ones and such texts are usual, as `Id. at 5` is.
    return fewest.clip(min=(sizes > 0) | counted.all())


def _too_few(found: Integers, counted: Integers, fewest: Integers) -> Flags:
    return found < fewest[counted.clip(max=_LONGEST)] * (counted / _LONGEST).clip(min=1)
