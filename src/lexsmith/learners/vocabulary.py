"""Which tokens and n-grams a model may learn, and the window sizes of every model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lexsmith.core.predictions import Integers
from lexsmith.runtime.names import Names
from lexsmith.runtime.stems import LETTERS
from lexsmith.runtime.tokenising import BUCKETS, Tokenising, hashes_only
from lexsmith.runtime.tokens import Reader, Windowing, ngram_keys

FEWEST_TEXTS_IF_DOUBTFUL = 5

_MAX_TOKENS = 30_000
_SAMPLE_CHARACTERS = 20_000_000
_TOKENS_PER_BATCH = 100_000
_SHORTEST_WINDOW = 16
_SHORTEST_LIMIT = 96


@dataclass(frozen=True)
class Learnable:
    """The n-grams that a linear model may keep. None occurs only in people's names."""

    ordinary: Integers
    doubtful: Integers
    """These may be names, and are kept only where the labels depend on them."""

    @classmethod
    def of(cls, names: Names, reader: Reader) -> "Learnable":
        ordinary, wider = (_ngrams(reader, t) for t in (names.without_doubtful(), names.without_people()))
        return cls(ordinary, np.setdiff1d(wider, ordinary, assume_unique=True))


def word_reader(texts: Sequence[str], max_length: int | None = None, script: str | None = None) -> Reader:
    """Each token's id is a hash, which many other spellings share. It holds no word of any text."""
    tokenizer = hashes_only()
    sizes = window_sizes(Tokenising(tokenizer, BUCKETS, LETTERS), texts, max_length)
    return Reader(tokenizer, Windowing(*sizes, script=script, buckets=BUCKETS, letters=LETTERS))


def student_reader(reader: Reader, names: Names) -> Reader:
    """Numbers the hashes that recur, for a network's table. The rest train the unknown token."""

    def hashes(texts: Sequence[str]) -> Counter[int]:
        return Counter(reader.tokenising.ids(texts, reader.windowing.script)[0].tolist())

    ordinary, counts = hashes(names.without_doubtful()), hashes(names.without_people())
    kept = [each for each, n in counts.items() if ordinary[each] > 1 or n >= FEWEST_TEXTS_IF_DOUBTFUL]
    # By value among equals, so that the ids say nothing of the order of words in any text.
    ranked = sorted(kept, key=lambda each: (-counts[each], each))
    return replace(reader, tokenizer=hashes_only(ranked[:_MAX_TOKENS]))


def window_sizes(tokenising: Tokenising, texts: Sequence[str], max_length: int | None) -> tuple[int, int]:
    """Texts far longer than the training texts are read in windows as long as those.

    Read whole, their one deciding sentence would be drowned by the rest.
    """
    _, lengths = tokenising.ids(sample(texts))
    typical, long = np.percentile(lengths, [60, 95])
    limit = max(_SHORTEST_LIMIT, int(2.5 * long))
    limit = min(limit, max_length or limit)
    return limit, min(limit, max(_SHORTEST_WINDOW, int(typical)))


def sample(texts: Sequence[str]) -> Sequence[str]:
    """Evenly spread, and enough to know a corpus's words and lengths by."""
    return texts[:: 1 + sum(map(len, texts)) // _SAMPLE_CHARACTERS]


def _ngrams(reader: Reader, texts: Sequence[str]) -> Integers:
    windows = reader.windows(texts)
    found = [np.unique(ngram_keys(*windows.padded(batch))) for batch in windows.batches(_TOKENS_PER_BATCH)]
    return np.unique(np.concatenate(found))
