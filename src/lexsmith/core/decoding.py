"""Bytes to text."""

import math
from collections.abc import Iterator
from pathlib import Path

from lexsmith.core.errors import InputError
from lexsmith.core.progress import log

# With every code page in play, short Chinese files are taken for Korean and English ones for Baltic.
_CANDIDATES = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "gb18030", "cp950"]
_BLOCK_BYTES = 128 * 1024
_SAMPLE_BYTES = 1024**2


def decode(raw: bytes, name: str, encoding: str | None = None) -> str:
    """The text of the file called `name`, in the encoding given or else the one detected."""
    encoding = encoding or _detected(raw, name)
    try:
        return raw.decode(encoding).removeprefix("\ufeff")
    except (LookupError, UnicodeError) as error:
        raise _undecodable(name, encoding, error) from error


class TextFile:
    """The lines of a file of any size, with their line ends. They are read afresh for each pass."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self.path = path
        self._encoding = encoding or _detected(_telling_lines(path), str(path))

    def __iter__(self) -> Iterator[str]:
        try:
            with self.path.open(encoding=self._encoding, newline="") as file:
                yield file.readline().removeprefix("\ufeff")
                yield from file
        except (LookupError, UnicodeError) as error:
            raise _undecodable(str(self.path), self._encoding, error) from error


def _detected(raw: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    matches = from_bytes(raw, cp_isolation=_CANDIDATES, threshold=math.inf)
    # Bytes are hardly ever valid UTF-8 by accident, however odd the text looks, unless many are NULs.
    is_wide = 10 * raw.count(0) > len(raw)
    match = min(matches, key=lambda each: ("utf_8" in each.could_be_from_charset) == is_wide, default=None)
    if match is None:
        raise InputError(f"{name}: not text in a known encoding. Save it as UTF-8, or pass --encoding.")
    if not raw.isascii() and not match.encoding.startswith("utf"):
        log.info("%s: read as %s. If that is wrong, pass --encoding.", name, match.encoding)
    return match.encoding


def _telling_lines(path: Path) -> bytes:
    """Plain ASCII says nothing of the encoding, and may go on for gigabytes."""
    sample = b""
    with path.open("rb") as file:
        while len(sample) < _SAMPLE_BYTES and (block := file.read(_BLOCK_BYTES) + file.readline()):
            if b"\0" in block:
                # The line end of UTF-16 and UTF-32 goes on after its first byte.
                sample += block + file.read(-len(block) % 4)
            elif not block.isascii():
                sample += block
    return sample


def _undecodable(name: str, encoding: str, error: Exception) -> InputError:
    return InputError(f"{name}: cannot be read as {encoding} ({error}). Check --encoding.")
