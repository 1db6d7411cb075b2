"""Recognise a text again without keeping it."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

_NOT_A_WORD = re.compile(r"[\W_]+")


def text_key(text: str) -> str:
    """Texts that differ only in letter case, spacing or punctuation count as the same."""
    return _NOT_A_WORD.sub(" ", unicodedata.normalize("NFKC", text).casefold()).strip() or text.strip()


def fingerprint(text: str) -> int:
    digest = hashlib.blake2b(text_key(text).encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, "little")


def fingerprints(texts: Iterable[str]) -> NDArray[np.uint64]:
    return np.fromiter(map(fingerprint, texts), dtype=np.uint64)


def text_id(text: str) -> str:
    """A name for a text that survives a spreadsheet: sorting cannot change it, and it is no number."""
    return f"t{fingerprint(text):016x}"
