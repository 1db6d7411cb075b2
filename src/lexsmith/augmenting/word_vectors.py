"""Substitutes from word vectors: a word's nearest neighbours, whatever its place."""

import gzip
import re
import zlib
from collections.abc import Iterator, Sequence
from io import BufferedIOBase
from itertools import chain, islice

import numpy as np

from lexsmith.augmenting.protection import Slot
from lexsmith.augmenting.substitution import Substitute, Suggestions
from lexsmith.core.decoding import decode
from lexsmith.core.errors import InputError, first_line
from lexsmith.core.files import Source
from lexsmith.core.predictions import Floats

# Files list the commonest words first, and the rest make poor substitutes.
MOST_WORDS = 200_000

_NEIGHBOURS = 12
_LEAST_CLOSENESS = 0.35
_WORDS_PER_BLOCK = 128
_MOST_DIMENSIONS = 4096
_LONGEST_LINE = 32 * _MOST_DIMENSIONS
_HEADER = re.compile(rb"\s*\d+\s+(\d+)\s*")
_TEXT_ENTRY = re.compile(rb"\S+(?:[ \t]+[-+.\deE]+){2,}\s*")


class WordVectors:
    def __init__(self, words: Sequence[str], vectors: Floats) -> None:
        self._words = words
        self._index = {word: index for index, word in reversed(list(enumerate(words)))}
        self._vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
        self._nearest: dict[str, list[tuple[str, float]]] = {}

    def knows(self, slot: Slot) -> bool:
        return self._key(slot) in self._index

    def suggest(self, texts: Sequence[str], slots: Sequence[Sequence[Slot]]) -> list[Suggestions]:
        new = sorted({self._key(slot) for own in slots for slot in own} - self._nearest.keys())
        for start in range(0, len(new), _WORDS_PER_BLOCK):
            block = new[start : start + _WORDS_PER_BLOCK]
            closeness = self._vectors[[self._index[word] for word in block]] @ self._vectors.T
            for word, row in zip(block, closeness, strict=True):
                close = np.flatnonzero(row >= _LEAST_CLOSENESS)
                nearest = close[np.argsort(-row[close], kind="stable")[:_NEIGHBOURS]]
                self._nearest[word] = [(self._words[index], float(row[index]) ** 4) for index in nearest]
        return [{slot: self._substitutes(slot) for slot in own} for own in slots]

    def _key(self, slot: Slot) -> str:
        """Where there are vectors only for Chinese characters, one character of the word is replaced."""
        by_character = slot.is_chinese and slot.word not in self._index
        return slot.word[slot.start % 2] if by_character else slot.word

    def _substitutes(self, slot: Slot) -> list[Substitute]:
        key = self._key(slot)
        return [Substitute(slot.word.replace(key, word, 1), weight) for word, weight in self._nearest[key]]


def read_vectors(source: Source) -> WordVectors:
    """GloVe's text format or word2vec's text or binary one, plain or gzipped."""
    path = source.path
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            entries = list(islice(_entries(file), MOST_WORDS))
        if len(entries) < 2:
            raise ValueError("it has fewer than two words")
    except (ValueError, OSError, EOFError, zlib.error) as error:
        raise InputError(
            f"{path}: not word vectors ({first_line(error)}). Give a word2vec or GloVe file."
        ) from error
    words = decode(b"\n".join(word for word, _ in entries), str(path), source.encoding).split("\n")
    return WordVectors(words, np.nan_to_num(np.stack([vector for _, vector in entries])).clip(-1e9, 1e9))


def _entries(file: BufferedIOBase) -> Iterator[tuple[bytes, Floats]]:
    lines = (line for line in iter(lambda: file.readline(_LONGEST_LINE), b"") if line.strip())
    first = next(lines, b"").removeprefix(b"\xef\xbb\xbf")
    header = _HEADER.fullmatch(first)
    width = int(header[1]) if header else len(first.split()) - 1
    if not 2 <= width <= _MOST_DIMENSIONS:
        raise ValueError(
            f"its first line is neither a header nor a word with 2 to {_MOST_DIMENSIONS} numbers"
        )
    if header:
        start = file.tell()
        first = next(lines, b"")
        if not _TEXT_ENTRY.fullmatch(first):
            file.seek(start)
            yield from _binary_entries(file, width)
            return
    for number, line in enumerate(chain([first], lines), start=1):
        # Some of GloVe's words hold spaces.
        word, *numbers = line.strip().rsplit(None, width)
        if len(numbers) != width:
            raise ValueError(f"word {number:,} has {len(numbers)} numbers, not {width}")
        yield word, np.array(numbers, dtype=np.float32)


def _binary_entries(file: BufferedIOBase, width: int) -> Iterator[tuple[bytes, Floats]]:
    while True:
        word = b"".join(islice(iter(lambda: file.read(1).strip(b" "), b""), 1000)).replace(b"\n", b"")
        numbers = file.read(4 * width)
        if not word and not numbers:
            return
        if len(numbers) < 4 * width:
            raise ValueError("it ends in the middle of a word's vector")
        yield word, np.frombuffer(numbers, dtype="<f4")
