"""Finding and reading documents."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import nupunkt

from lexsmith.core.decoding import decode
from lexsmith.core.document import Document, Paragraph, Sentence
from lexsmith.core.errors import InputError

DOCUMENT_SUFFIXES = (".docx", ".pdf", ".html", ".htm", ".md", ".markdown", ".txt")


def find_documents(paths: Iterable[str | Path]) -> list[Path]:
    found: list[Path] = []
    for path in map(Path, paths):
        inside = (file for file in path.rglob("*") if file.suffix.lower() in DOCUMENT_SUFFIXES)
        found += sorted(inside) if path.is_dir() else [path]
    return found


def read_documents(
    paths: Iterable[str | Path], failures: list[str], encoding: str | None = None
) -> Iterator[Document]:
    for path in find_documents(paths):
        try:
            yield read_document(path, encoding)
        except InputError as error:
            failures.append(str(error))


def read_document(path: str | Path, encoding: str | None = None) -> Document:
    return document_from_text(decode(Path(path).read_bytes(), str(path), encoding), str(path))


def document_from_text(text: str, name: str = "text") -> Document:
    paragraphs = [Paragraph(*line.span()) for line in re.finditer(r"\S(?:.*\S)?", text)]
    sentences = []
    for paragraph in paragraphs:
        for start, end in nupunkt.sent_spans(text[paragraph.start : paragraph.end]):
            words = text[paragraph.start + start : paragraph.start + end]
            start += paragraph.start + len(words) - len(words.lstrip())
            words = words.strip()
            sentences.append(Sentence(words, start, start + len(words), " ".join(words.split())))
    return Document(name, text, tuple(sentences), tuple(paragraphs))
