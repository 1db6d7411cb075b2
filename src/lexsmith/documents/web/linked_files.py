"""The files that a saved page keeps beside itself. Nothing outside its folder is opened or fetched."""

import base64
import re
from pathlib import Path
from urllib.parse import unquote

from lexsmith.documents import limits


def is_remote(address: str) -> bool:
    return re.match(r"\s*(?:https?:)?//", address, re.IGNORECASE) is not None


def linked_bytes(address: str, folder: Path | None) -> bytes | None:
    """What a `data:` address holds, or a file in the page's folder."""
    try:
        if address.startswith("data:"):
            header, _, data = address.partition(",")
            return base64.b64decode(data) if header.endswith(";base64") else unquote(data).encode()
        relative = unquote(re.split("[?#]", address)[0]).strip().replace("\\", "/")
        if folder is None or relative.startswith("/") or ":" in relative:
            return None
        path = (folder / relative).resolve()
        is_beside = path.is_relative_to(folder.resolve()) and path.is_file()
        return path.read_bytes() if is_beside and path.stat().st_size <= limits.TEXT_FILE_BYTES else None
    except (OSError, ValueError, RuntimeError):
        return None
