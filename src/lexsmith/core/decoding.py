"""Bytes to text."""

from charset_normalizer import from_bytes

from lexsmith.core.errors import InputError
from lexsmith.core.progress import log

# With every code page in play, short Chinese files are taken for Korean and English ones for Baltic.
_CANDIDATES = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "gb18030", "cp950"]


def decode(raw: bytes, name: str, encoding: str | None = None) -> str:
    """The text of the file called `name`, in the encoding given or else the one detected."""
    if encoding:
        try:
            return raw.decode(encoding).removeprefix("\ufeff")
        except (LookupError, UnicodeError) as error:
            raise InputError(f"{name}: cannot be read as {encoding} ({error}). Check --encoding.") from error
    matches = from_bytes(raw, cp_isolation=_CANDIDATES, threshold=1.0)
    # Bytes are hardly ever valid UTF-8 by accident, however odd the text looks.
    match = min(matches, key=lambda each: "utf_8" not in each.could_be_from_charset, default=None)
    if match is None:
        raise InputError(f"{name}: not text in a known encoding. Save it as UTF-8, or pass --encoding.")
    if not raw.isascii() and not match.encoding.startswith("utf"):
        log.info("%s: read as %s. If that is wrong, pass --encoding.", name, match.encoding)
    return str(match).removeprefix("\ufeff")
