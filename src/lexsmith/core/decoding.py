"""Bytes to text."""

import codecs
import math
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from lexsmith.core.errors import InputError
from lexsmith.core.progress import log

# With every code page in play, short Chinese files are taken for Korean and English ones for Baltic.
_NARROW = ["cp1252", "gb18030", "cp950"]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_HEAD_BYTES = 64 * 1024
_LINES_LOOKED_AT = 1000


def decode(raw: bytes, name: str, encoding: str | None = None) -> str:
    """The text of the file called `name`, in the encoding given or else the one detected."""
    encoding = encoding or _detected(BytesIO(raw), name)
    try:
        return raw.decode(encoding).removeprefix("\ufeff")
    except (LookupError, UnicodeError) as error:
        raise _undecodable(name, encoding, error) from error


class TextFile:
    """The lines of a file of any size, with their line ends. They are read afresh for each pass."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self.path = path
        with path.open("rb") as file:
            self.has_utf_8_mark = file.peek(3).startswith(codecs.BOM_UTF8)
            self._encoding = encoding or _detected(file, str(path))

    def __iter__(self) -> Iterator[str]:
        try:
            with self.path.open(encoding=self._encoding, newline="") as file:
                yield file.readline().removeprefix("\ufeff")
                yield from file
        except (LookupError, UnicodeError) as error:
            raise _undecodable(str(self.path), self._encoding, error) from error


def _detected(file: BinaryIO, name: str) -> str:
    # Up to a line end, which in UTF-16 and UTF-32 goes on after its first byte.
    head = file.read(_HEAD_BYTES) + file.readline(_HEAD_BYTES)
    head += file.read(-len(head) % 4)
    file.seek(0)
    # The library looks at a few short stretches, and misreads a file in which those happen to be ASCII.
    may_be_wide = b"\0" in head or head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    lines = (line for line in file if not line.isascii())
    telling = head if may_be_wide else b"".join(islice(lines, _LINES_LOOKED_AT))
    # Bytes are hardly ever valid UTF-8 by accident, however odd the text looks, unless many are NULs.
    if 10 * head.count(0) <= len(head) and telling.decode(errors="ignore").encode() == telling:
        return "utf-8"
    from charset_normalizer import from_bytes

    match = from_bytes(telling, cp_isolation=_WIDE * may_be_wide + _NARROW, threshold=math.inf).best()
    if match is None:
        raise InputError(f"{name}: not text in a known encoding. Save it as UTF-8, or pass --encoding.")
    if not match.encoding.startswith("utf"):
        log.info("%s: read as %s. If that is wrong, pass --encoding.", name, match.encoding)
    return match.encoding


def _undecodable(name: str, encoding: str, error: Exception) -> InputError:
    return InputError(f"{name}: cannot be read as {encoding} ({error}). Check --encoding.")
