"""A DOCX file as a zip of XML parts.

python-docx is not used here: it reads neither footnotes nor numbering, and rewrites every part on saving.
"""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from typing import TypeAlias

from lxml import etree

from lexsmith.core.errors import InputError, first_line
from lexsmith.documents import limits

Element: TypeAlias = etree._Element

_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)


class Package:
    def __init__(self, raw: bytes, name: str) -> None:
        self.name = name
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(raw))
        except _ZIP_ERRORS as error:
            raise self.damaged(first_line(error)) from error
        self.entries = {entry.filename: entry for entry in self._zip.infolist()}
        if any(entry.flag_bits & 1 for entry in self.entries.values()):
            raise InputError(f"{name}: encrypted. Remove the password and save a copy.")
        unzipped = sum(entry.file_size for entry in self._zip.infolist())
        limits.check_size(name, "its unzipped size", unzipped, limits.UNZIPPED_BYTES)
        self._spellings = {part.lower(): part for part in self.entries}
        self._parsed: dict[str, Element] = {}
        main = self.related("", "officeDocument")
        if not main or tag(self.xml(main)) != "document":
            raise self.damaged("it holds no Word document")
        self.main = main

    def damaged(self, cause: str) -> InputError:
        return InputError(
            f"{self.name}: damaged or not a DOCX file ({cause}). Open it in Word and save it again."
        )

    def read(self, part: str) -> bytes:
        entry = self.entries[part]
        try:
            with self._zip.open(entry) as stream:
                # Asking for the declared size keeps a false one from filling memory.
                return stream.read(entry.file_size)
        except _ZIP_ERRORS as error:
            raise self.damaged(first_line(error)) from error

    def xml(self, part: str) -> Element:
        if part not in self._parsed:
            if part not in self.entries:
                raise self.damaged(f"{part} is missing")
            limits.check_size(
                self.name, f"{part} unzipped", self.entries[part].file_size, limits.XML_PART_BYTES
            )
            try:
                root = etree.fromstring(self.read(part), etree.XMLParser(resolve_entities=False))
            except etree.XMLSyntaxError as error:
                raise self.damaged(f"{part}: {first_line(error)}") from error
            if root.getroottree().docinfo.doctype:
                raise self.damaged(f"{part} has a DOCTYPE, which Word does not allow")
            self._parsed[part] = root
        return self._parsed[part]

    def related(self, source: str, kind: str) -> str | None:
        """The part, such as `styles`, that `source` refers to."""
        listing = relationships_part(source)
        for relationship in self.xml(listing) if listing in self.entries else ():
            if relationship.get("Type", "").endswith(f"/{kind}"):
                path = posixpath.join("/", posixpath.dirname(source), relationship.get("Target", ""))
                return self._spellings.get(posixpath.normpath(path).lstrip("/").lower())
        return None

    def children_of(self, kind: str, name: str) -> Iterator[Element]:
        """The top-level elements called `name` in one of the main document's related parts."""
        if part := self.related(self.main, kind):
            yield from self.xml(part).iterchildren(f"{{*}}{name}")


def relationships_part(source: str) -> str:
    folder, file = posixpath.split(source)
    return posixpath.join(folder, "_rels", f"{file}.rels")


# Transitional and Strict files differ in namespace, so names are matched without it.
def tag(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def qualified(beside: Element, name: str) -> str:
    return beside.tag[: beside.tag.find("}") + 1] + name


def child(element: Element | None, *path: str) -> Element | None:
    for name in path:
        if element is None:
            break
        element = next(element.iterchildren(f"{{*}}{name}"), None)
    return element


def attribute(element: Element | None, name: str = "val") -> str | None:
    return None if element is None else element.get(qualified(element, name))


def integer(element: Element | None, name: str = "val") -> int | None:
    try:
        return int(attribute(element, name) or "")
    except ValueError:
        return None


def is_on(element: Element | None) -> bool:
    return element is not None and attribute(element) not in ("0", "false", "off")
