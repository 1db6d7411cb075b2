"""The tokens of our own models, and their hashes. Saved models depend on every detail of both.

Words are cut every few letters: a stemmer for any alphabet, by which `overruled` teaches `overruling`.
Chinese has no spaces, so each character is a token. So is each number and each sign.
"""

import sys
import unicodedata
import zlib
from collections.abc import Sequence
from functools import cache

import numpy as np
import regex

from lexsmith.core.predictions import Integers

LETTERS = 6
"""With five, `Protestant` and `protect` would share a token."""

_KIND = regex.compile(r"(\s)|([[\p{L}\p{M}]--\p{Han}])|(\d)|(.)", regex.V1)
_SPACE, _LETTER, _DIGIT, _ALONE = range(1, 5)
# Word processors curl what other sources leave straight.
_TYPESET = tuple(zip("“”„‘’‐–—ς", '"""\'\'---σ', strict=True))
_SHORT = 8

_kinds = np.zeros(sys.maxunicode + 1, np.uint8)
"""Of each character that has been met."""


def stems(text: str) -> list[str]:
    starts, ends = _spans(folded := _folded(text), LETTERS)
    return [folded[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


def hashed_stems(texts: Sequence[str], letters: int) -> tuple[Integers, Integers]:
    """The CRC-32 of every text's stems, end to end, and how many each text has."""
    folded = [text.lower() if text.isascii() else _folded(text) for text in texts]
    whole = " ".join(folded)
    starts, ends = _spans(whole, letters)
    counts = np.diff(np.searchsorted(starts, np.cumsum([0, *map(len, folded)]) + np.arange(len(texts) + 1)))
    data = whole.encode(errors="replace")
    if len(data) > len(whole):
        offsets = np.flatnonzero(np.frombuffer(data + b" ", np.uint8) & 0xC0 != 0x80)
        starts, ends = offsets.take(starts), offsets.take(ends)
    return _checksums(data, starts, ends), counts


def _folded(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).lower()
    for typeset, plain in _TYPESET:
        text = text.replace(typeset, plain)
    return text


def _spans(text: str, letters: int) -> tuple[Integers, Integers]:
    """All characters are judged at once, which is several times as fast as a pattern for the stems."""
    codes = np.frombuffer(f" {text} ".encode("utf-32-le", "replace"), np.uint32)
    if not (kinds := _kinds.take(codes)).all():
        for code in np.unique(codes[kinds == 0]).tolist():
            _kinds[code] = _KIND.match(chr(code)).lastindex
        kinds = _kinds.take(codes)
    before, after = kinds[:-1], kinds[1:]
    cuts = (before != after) | (after == _ALONE)
    # Where a word goes on for more than a whole stem. It is cut evenly, up to the last such place.
    inside = ~cuts & (after == _LETTER)
    going_on = inside[letters:].copy()
    for step in range(1, letters):
        going_on &= inside[step : step + len(going_on)]
    firsts = np.flatnonzero(going_on & cuts[: len(going_on)])
    if len(firsts):
        lasts = np.flatnonzero(going_on & ~np.append(going_on[1:], False))
        counts = (lasts - firsts) // letters + 1
        ordinals = np.arange(1, counts.sum() + 1) - np.repeat(counts.cumsum() - counts, counts)
        cuts[np.repeat(firsts, counts) + ordinals * letters] = True
    return np.flatnonzero(cuts & (after != _SPACE)), np.flatnonzero(cuts & (before != _SPACE))


def _checksums(data: bytes, starts: Integers, ends: Integers) -> Integers:
    """`zlib.crc32` of each span. That of a short one is made up from tables for its pairs of bytes."""
    of_pairs, of_length = _checksum_tables()
    lengths = np.minimum(ends - starts, _SHORT + 1)
    ending_at = np.ndarray(len(data) + 1, "<u8", bytes(_SHORT) + data, strides=(1,))
    masks = np.array([2**64 - 256 ** max(0, _SHORT - length) for length in range(_SHORT + 2)], "<u8")
    pairs = (ending_at[ends] & masks.take(lengths)).view("<u2").reshape(-1, _SHORT // 2)
    sums = of_length.take(lengths)
    for table, column in zip(of_pairs, pairs.T, strict=True):
        sums ^= table.take(column)
    long = np.flatnonzero(lengths > _SHORT)
    sums[long] = [
        zlib.crc32(data[a:b]) for a, b in zip(starts[long].tolist(), ends[long].tolist(), strict=True)
    ]
    return sums


@cache
def _checksum_tables() -> tuple[list[Integers], Integers]:
    """A CRC is that of as many zeros, with the bits that each byte flips at its place from the end."""
    of_length = np.array([zlib.crc32(bytes(length)) for length in range(_SHORT + 2)], np.uint32)
    flips = [
        np.array([zlib.crc32(bytes([byte]) + bytes(rest)) for byte in range(256)], np.uint32)
        ^ of_length[rest + 1]
        for rest in reversed(range(_SHORT))
    ]
    return [(flips[i + 1][:, None] ^ flips[i]).ravel() for i in range(0, _SHORT, 2)], of_length
