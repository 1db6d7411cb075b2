"""Texts to token ids."""

import tempfile
import unicodedata
import zlib
from array import array
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np
import regex
from tokenizers import Tokenizer
from tokenizers.models import WordLevel

from lexsmith.core.predictions import Integers
from lexsmith.core.progress import track

SCRIPTS = {"simplified": "t2s", "traditional": "s2t"}

# Words are cut every five letters: a stemmer for any alphabet, by which `overruled` teaches `overruling`.
# Chinese has no spaces, so each character is a token. Saved models depend on this pattern and on the next.
_STEM = regex.compile(r"[[\p{L}\p{M}]--\p{Han}]{1,5}|\d+|\S", regex.V1)
# Word processors curl what other sources leave straight.
_TYPESET = str.maketrans("“”„‘’‐–—ς", '"""\'\'---σ')
_TEXTS_AT_ONCE = 1024
_WORDS_REMEMBERED = 2**16
_LONG_WORD = 20
_BYTES_IN_MEMORY = 64 * 1024**2


class Tokenising:
    """Texts to token ids: by a tokenizer, or, given `buckets`, by the hashes of their `stems`."""

    def __init__(self, tokenizer: Tokenizer, buckets: int = 0) -> None:
        # `[SEP]` in a user's text is text.
        tokenizer.encode_special_tokens = True
        self._tokenizer, self._buckets = tokenizer, buckets
        # In our own vocabularies no token crosses a space, and none depends on its neighbours.
        self._goes_by_word = isinstance(tokenizer.model, WordLevel)
        self._encode: Callable[[str], bytes] = partial(_tokenized, tokenizer)
        if buckets:
            self._encode = partial(_hashed, lru_cache(_WORDS_REMEMBERED)(partial(_id, tokenizer, buckets)))
        self._word = lru_cache(_WORDS_REMEMBERED)(self._encode)

    def ids(self, texts: Sequence[str], script: str | None = None) -> tuple[Integers, Integers]:
        """All texts' tokens end to end, and how many each has. A text with none gets token 0."""
        lengths = array("q")
        with tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY) as store:
            for start in track(range(0, len(texts), _TEXTS_AT_ONCE), "Tokenising"):
                rows = self._packed(
                    [in_script(text, script) for text in texts[start : start + _TEXTS_AT_ONCE]]
                )
                lengths.extend([len(row) // 4 or 1 for row in rows])
                store.write(b"".join([row or bytes(4) for row in rows]))
            spilled = store.tell() > _BYTES_IN_MEMORY
            store.seek(0)
            # A large corpus stays on disk, in a file without a name that vanishes with the map.
            ids = np.memmap(store, np.int32, mode="r") if spilled else np.frombuffer(store.read(), np.int32)
        return np.asarray(ids), np.array(lengths, dtype=np.int64)

    def _packed(self, texts: list[str]) -> list[bytes]:
        """Remembering words is several times as fast as tokenising, where there are spaces between them."""
        if self._goes_by_word and sum(map(len, texts)) < _LONG_WORD * sum(text.count(" ") for text in texts):
            return [b"".join(map(self._word, text.split(" "))) for text in texts]
        if self._buckets:
            return list(map(self._encode, texts))
        rows = self._tokenizer.encode_batch_fast(texts, add_special_tokens=False)
        return [array("i", row.ids).tobytes() for row in rows]


def stems(text: str) -> list[str]:
    return _STEM.findall(unicodedata.normalize("NFKC", text).lower().translate(_TYPESET))


def _id(tokenizer: Tokenizer, buckets: int, stem: str) -> bytes:
    """A network's tokenizer numbers the hashes that it knows. A linear model's has no need to."""
    hashed = zlib.crc32(stem.encode()) % buckets
    number = tokenizer.token_to_id(str(hashed)) or 0 if tokenizer.id_to_token(1) else hashed
    return array("i", [number]).tobytes()


def _hashed(id_of: Callable[[str], bytes], text: str) -> bytes:
    return b"".join(map(id_of, stems(text)))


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
