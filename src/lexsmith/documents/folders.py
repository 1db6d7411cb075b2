"""Which of the files in a folder are documents."""

import os
import re
from pathlib import Path

HTML_SUFFIXES = (".html", ".htm", ".xhtml")
MARKDOWN_SUFFIXES = (".md", ".markdown")
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".gif", ".webp")
READABLE_SUFFIXES = (".docx", ".pdf", *HTML_SUFFIXES, *MARKDOWN_SUFFIXES, ".txt", *PICTURE_SUFFIXES)
# These may be contracts too, so they are named as unread rather than passed over.
_UNREADABLE_SUFFIXES = tuple(
    ".doc .docm .dot .dotx .dotm .rtf .odt .ott .fodt .pages .wpd .wps .hwp .gdoc .eml .emlx .msg .mbox .pst "
    ".mht .mhtml .webarchive .xps .oxps .ofd .djvu .epub .ps .ppt .pptx .odp .heic .heif .avif .jp2 .jfif "
    ".zip .7z .rar .tar .tgz .p7m .asice".split()
)
DOCUMENT_SUFFIXES = READABLE_SUFFIXES + _UNREADABLE_SUFFIXES

OUTPUT_MARK = b"lexsmith"
"""The ZIP comment of a DOCX file that we wrote. Word drops it, so a copy that comes back is read."""
# The pages of version 0.2 name no generator, and are known by their first colour.
_OWN_PAGE = re.compile(rb'<meta name="generator" content="lexsmith|\n:root \{ --ink: #1c2430; --muted')
_BYTES_PEEKED = 2048


def in_folder(folder: Path) -> list[Path]:
    """An empty or unlistable folder is returned itself, so that reading it names the cause."""
    files: list[Path] = []
    errors: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=errors.append):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        paths = (Path(parent, name) for name in names if not name.startswith((".", "~$")))
        files += filter(_is_document, paths)
    return sorted(files + [Path(error.filename) for error in errors]) or [folder]


def _is_document(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix in PICTURE_SUFFIXES and path.parent.name.endswith("_files"):
        # A browser saves a page's logos and icons in such a folder.
        page = path.parent.name.removesuffix("_files")
        return not any((path.parent.parent / f"{page}{each}").exists() for each in HTML_SUFFIXES)
    if suffix in HTML_SUFFIXES:
        return not _OWN_PAGE.search(_peek(path))
    if suffix == ".docx":
        return not _peek(path, from_end=True).endswith(len(OUTPUT_MARK).to_bytes(2, "little") + OUTPUT_MARK)
    return suffix in DOCUMENT_SUFFIXES or _peek(path).startswith(b"%PDF-")


def _peek(path: Path, from_end: bool = False) -> bytes:
    try:
        if not path.is_file():
            return b""
        with path.open("rb") as file:
            file.seek(max(0, path.stat().st_size - _BYTES_PEEKED) if from_end else 0)
            return file.read(_BYTES_PEEKED)
    except OSError:
        return b""
