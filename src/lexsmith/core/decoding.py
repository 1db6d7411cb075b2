"""Bytes to text."""

from charset_normalizer import from_bytes

from lexsmith.core.errors import InputError

# With every code page in play, short Chinese files are taken for Korean and English ones for Baltic.
_CANDIDATES = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "gb18030", "cp950"]


def decode(raw: bytes, name: str, encoding: str | None = None) -> str:
    """The text of the file called `name`, in the encoding given or else the one detected."""
    if encoding:
        try:
            return raw.decode(encoding).removeprefix("\ufeff")
        except (LookupError, UnicodeError) as error:
            raise InputError(f"{name}: cannot be read as {encoding} ({error}). Check --encoding.") from error
    match = from_bytes(raw, cp_isolation=_CANDIDATES, threshold=1.0).best()
    if match is None:
        raise InputError(f"{name}: not text in a known encoding. Save it as UTF-8, or pass --encoding.")
    return str(match).removeprefix("\ufeff")
