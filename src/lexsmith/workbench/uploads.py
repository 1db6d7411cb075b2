"""Uploaded files. Their names are shown, but never become paths."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from lexsmith.core.document import Document
from lexsmith.core.errors import InputError
from lexsmith.core.printable import printable
from lexsmith.documents.read import read_documents

_LONGEST_NAME = 150
_SUFFIX = re.compile(r"\.[a-z][a-z0-9]{1,7}$")
# A clause that offers an option, or else a whole later sentence that names one.
_OPTION_HINT = re.compile(
    r"(?:,? or (?:pass|use|train offline with|name it with an option \(see)|; lexsmith \w+) --[a-z][^.\n]*"
    r"|(?<=\.) [A-Z][^.;\n]* --[a-z][^.\n]*\.$"
)


def without_options(message: str) -> str:
    """The library's remedies name options of the command line, which the page lacks."""
    return _OPTION_HINT.sub("", message)


@dataclass(frozen=True)
class Upload:
    name: str
    path: Path
    """Where the content is to be written, in a scratch folder."""
    folder: str = ""
    """Where it lay on the user's machine, if the browser tells."""

    @classmethod
    def into(cls, folder: Path, name: str) -> "Upload":
        *parents, name = re.split(r"[/\\]", printable(name))
        name = name[-_LONGEST_NAME:].lstrip(".") or "document"
        shown = "/".join(parent for parent in parents if parent.strip("."))[-_LONGEST_NAME:]
        suffix = _SUFFIX.search(name.lower())
        return cls(name, folder / f"upload{suffix[0] if suffix else ''}", shown)

    @property
    def full_name(self) -> str:
        return f"{self.folder}/{self.name}" if self.folder else self.name

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(self.reworded(str(error))) from error

    def reworded(self, message: str) -> str:
        return without_options(message).replace(str(self.path), self.name)

    def document(self) -> tuple[Document, list[str]]:
        """The document, and a message if some of its pages could not be read."""
        failures: list[str] = []
        documents = list(read_documents([self.path], failures))
        failures = list(map(self.reworded, failures))
        if not documents:
            raise InputError(" ".join(failures))
        notices = tuple(map(self.reworded, documents[0].notices))
        return replace(documents[0], file=self.name, notices=notices), failures
