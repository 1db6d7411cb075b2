"""Finding and reading documents."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from lexsmith.core.decoding import decode
from lexsmith.core.document import Document
from lexsmith.core.errors import InputError
from lexsmith.core.files import Source
from lexsmith.core.progress import log, track
from lexsmith.documents import limits
from lexsmith.documents.blocks import Reading
from lexsmith.documents.folders import (
    HTML_SUFFIXES,
    MARKDOWN_SUFFIXES,
    PICTURE_SUFFIXES,
    READABLE_SUFFIXES,
    in_folder,
)
from lexsmith.documents.plain_text import read_text
from lexsmith.documents.structure import build_document

_FORMATS = "DOCX, PDF, HTML, Markdown or text"
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


def find_sources(paths: Iterable[str | Path], encoding: str | None = None) -> list[Source]:
    """The files named, and the documents in the folders named, each once."""
    found: dict[str, Source] = {}
    for path in map(Path, paths):
        for file in in_folder(path) if os.path.isdir(path) else [path]:  # noqa: PTH112 (never raises)
            found.setdefault(os.path.realpath(file), Source(file, encoding))
    return list(found.values())


def read_sources(sources: Iterable[Source], failures: list[str]) -> Iterator[Document]:
    """Yield what can be read, and add a line to `failures` for each file or part that cannot."""
    for source in sources:
        try:
            document = _read(source)
        except InputError as error:
            failures.append(str(error))
            continue
        failures += [f"{source.path}: {part}" for part in document.unread]
        yield document


def read_documents(
    paths: Iterable[str | Path], failures: list[str], encoding: str | None = None
) -> Iterator[Document]:
    """Read files and folders, and add a line to `failures` for each file or part that cannot be read."""
    return read_sources(track(find_sources(paths, encoding), "Reading"), failures)


def read_document(path: str | Path, encoding: str | None = None) -> Document:
    """Read one file. `encoding` is for text, Markdown and HTML, where it is otherwise detected."""
    document = _read(Source(Path(path), encoding))
    for part in document.unread:
        log.warning("%s: %s", path, part)
    return document


def document_from_text(text: str, name: str = "text") -> Document:
    """The sentences of plain text. Offsets count in `text` as it is given."""
    limits.check_length(name, len(text))
    return build_document(name, read_text(text))


def _read(source: Source) -> Document:
    name = str(source.path)
    reading = _read_format(read_bytes(source.path), source)
    limits.check_length(name, len(reading.text))
    document = build_document(name, reading)
    if not document.sentences:
        raise InputError(f"{name}: {' '.join(document.unread) or 'holds no text.'}")
    for notice in document.notices:
        log.info("%s: %s", name, notice)
    return document


def read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            next(path.iterdir(), None)
            raise InputError(f"{path}: no {_FORMATS} files in this folder.")
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: not a regular file. Save the document to a file first.")
        limits.check_size(str(path), "the file", path.stat().st_size, limits.FILE_BYTES)
        return path.read_bytes()
    except FileNotFoundError as error:
        raise InputError(f"{path}: no such file or folder.") from error
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from error


def _read_format(raw: bytes, source: Source) -> Reading:
    """Each reader is imported when its format turns up, which keeps start-up short."""
    name, suffix = str(source.path), source.path.suffix.lower()
    if not raw:
        raise InputError(f"{name}: the file is empty.")
    if raw.startswith(_OLE_SIGNATURE) and "EncryptedPackage".encode("utf-16-le") in raw:
        raise InputError(f"{name}: encrypted. Remove the password in Word and save a copy.")
    if raw.startswith((_OLE_SIGNATURE, b"{\\rtf")) and suffix not in (".msg", ".ppt"):
        raise InputError(
            f"{name}: an old Word (.doc), RTF or encrypted file. Save it as DOCX, without a password."
        )
    if suffix == ".pdf" or raw.startswith(b"%PDF-"):
        from lexsmith.documents.pdf.read import read_pdf

        return read_pdf(raw, name)
    if suffix in PICTURE_SUFFIXES:
        from lexsmith.documents.pdf.read import read_picture

        return read_picture(raw, name)
    if suffix and suffix not in READABLE_SUFFIXES:
        raise InputError(f"{name}: {suffix} files are not read. Save it as {_FORMATS}.")
    if suffix == ".docx" or raw.startswith(b"PK\x03\x04"):
        from lexsmith.documents.word.body import read_word

        return read_word(raw, name)
    limits.check_size(name, "the file", len(raw), limits.TEXT_FILE_BYTES)
    text = decode(raw, name, source.encoding).replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text.rstrip("\0"):
        raise InputError(
            f"{name}: has NUL characters, so it is not text. Save it as {_FORMATS}, or pass --encoding."
        )
    if suffix in HTML_SUFFIXES:
        from lexsmith.documents.web.read import read_html

        return read_html(text, folder=source.path.parent)
    limits.check_length(name, len(text))
    if suffix in MARKDOWN_SUFFIXES:
        from lexsmith.documents.web.read import read_markdown

        return read_markdown(text)
    return read_text(text)
