"""Texts to token ids."""

import tempfile
from array import array
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from itertools import pairwise
from typing import Any

import numpy as np
from tokenizers import Tokenizer
from tokenizers.models import WordLevel

from lexsmith.core.predictions import Integers
from lexsmith.core.progress import track
from lexsmith.runtime.stems import hashed_stems

SCRIPTS = {"simplified": "t2s", "traditional": "s2t"}
BUCKETS = 2**18

_UNKNOWN = "<unknown>"
# Few enough for their arrays to stay in the processor's cache.
_CHARACTERS_AT_ONCE = 200_000
_WORDS_REMEMBERED = 2**16
_LONG_WORD = 20
_BYTES_IN_MEMORY = 64 * 1024**2

# Once glibc has freed so large a block it keeps smaller ones, and no batch's arrays are paged in anew.
np.empty(16 * 1024**2, np.uint8)


class Tokenising:
    """Texts to token ids: by a tokenizer, or, given `buckets`, by hashing stems of so many `letters`."""

    def __init__(self, tokenizer: Tokenizer, buckets: int = 0, letters: int = 0) -> None:
        # `[SEP]` in a user's text is text.
        tokenizer.encode_special_tokens = True
        self._tokenizer, self._buckets, self._letters = tokenizer, buckets, letters
        # In our own vocabularies no token crosses a space, and none depends on its neighbours.
        self._goes_by_word = isinstance(tokenizer.model, WordLevel)
        self._word = lru_cache(_WORDS_REMEMBERED)(partial(_tokenized, tokenizer))
        # A network's tokenizer numbers the hashes that it knows. A linear model's has no need to.
        self._numbers = None
        if buckets and tokenizer.id_to_token(1):
            numbered = {int(token): i for token, i in tokenizer.get_vocab().items() if i}
            self._numbers = np.zeros(buckets, np.int32)
            self._numbers[list(numbered)] = list(numbered.values())

    def hashes_as(self, other: "Tokenising") -> bool:
        return self._numbers is None and (self._buckets, self._letters) == (other._buckets, other._letters)

    def ids(self, texts: Sequence[str], script: str | None = None) -> tuple[Integers, Integers]:
        """All texts' tokens end to end, and how many each has. A text with none gets token 0."""
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        firsts = np.flatnonzero(np.diff((lengths + 1).cumsum() // _CHARACTERS_AT_ONCE, prepend=-1))
        with tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY) as store:
            for start, end in track(list(pairwise([*firsts, len(texts)])), "Tokenising"):
                own, counts = self._encoded(texts[start:end], script)
                store.write(np.insert(own, counts.cumsum()[counts == 0], 0).tobytes())
                lengths[start:end] = counts.clip(min=1)
            spilled = store.tell() > _BYTES_IN_MEMORY
            store.seek(0)
            # A large corpus stays on disk, in a file without a name that vanishes with the map.
            ids = np.memmap(store, np.int32, mode="r") if spilled else np.frombuffer(store.read(), np.int32)
        return np.asarray(ids), lengths

    def _encoded(self, texts: Sequence[str], script: str | None) -> tuple[Integers, Integers]:
        if script or not self._buckets:
            texts = [in_script(text, script) for text in texts]
        if self._buckets:
            hashes, counts = hashed_stems(texts, self._letters)
            ids = (hashes % self._buckets).astype(np.int32)
            return ids if self._numbers is None else self._numbers.take(ids), counts
        # Remembering words is several times as fast as tokenising, where there are spaces between them.
        if self._goes_by_word and sum(map(len, texts)) < _LONG_WORD * sum(text.count(" ") for text in texts):
            rows = [b"".join(map(self._word, text.split(" "))) for text in texts]
        else:
            encodings = self._tokenizer.encode_batch_fast(texts, add_special_tokens=False)
            rows = [array("i", each.ids).tobytes() for each in encodings]
        return np.frombuffer(b"".join(rows), np.int32), np.array(list(map(len, rows))) // 4


def hashes_only(numbered: Sequence[int] = ()) -> Tokenizer:
    """A tokenizer that holds no word."""
    tokens = [_UNKNOWN, *map(str, numbered)]
    return Tokenizer(WordLevel({token: i for i, token in enumerate(tokens)}, _UNKNOWN))


def _tokenized(tokenizer: Tokenizer, word: str) -> bytes:
    return array("i", tokenizer.encode(word, add_special_tokens=False).ids).tobytes()


def well_formed(text: str) -> str:
    """Tokenizers refuse the half of a surrogate pair that JSON can carry."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def in_script(text: str, script: str | None) -> str:
    # OpenCC stops at a NUL.
    return _converter(script).convert(well_formed(text).replace("\0", " ")) if script else well_formed(text)


@cache
def _converter(script: str) -> Any:
    from opencc import OpenCC

    return OpenCC(SCRIPTS[script])
