"""A DOCX file as a zip of XML parts.

python-docx is not used here: it reads neither footnotes nor numbering, and rewrites every part on saving.
"""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from functools import lru_cache
from typing import TypeAlias

from lxml import etree

from lexsmith.core.errors import InputError, first_line
from lexsmith.core.files import Destination
from lexsmith.documents import limits
from lexsmith.documents.folders import OUTPUT_MARK

Element: TypeAlias = etree._Element

CONTENT_TYPES = "[Content_Types].xml"
_NOT_SHOWN = frozenset(
    {"del", "moveFrom", "pPr", "rPr", "tblPr", "tcPr", "sdtPr", "sdtEndPr", "sectPr", "Fallback", "rt"}
)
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
        self.unzipped = sum(entry.file_size for entry in self._zip.infolist())
        limits.check_size(name, "its unzipped size", self.unzipped, limits.UNZIPPED_BYTES)
        self._spellings = {part.lower(): part for part in self.entries}
        self._parsed: dict[str, Element] = {}
        self._changed: dict[str, None] = {}
        self._links: dict[str, dict[str, tuple[str, str | None]]] = {}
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

    def links(self, source: str) -> dict[str, tuple[str, str | None]]:
        """By its id, the kind of each link from a part, and the part that it leads to if that is here."""
        if source not in self._links:
            self._links[source] = {}
            listing = relationships_part(source)
            for link in self.xml(listing) if listing in self.entries else ():
                path = posixpath.join("/", posixpath.dirname(source), link.get("Target", ""))
                part = self._spellings.get(posixpath.normpath(path).lstrip("/").lower())
                self._links[source][link.get("Id", "")] = link.get("Type", "").rpartition("/")[2], part
        return self._links[source]

    def related(self, source: str, kind: str) -> str | None:
        """The part, such as `styles`, that `source` refers to."""
        return next((part for found, part in self.links(source).values() if found == kind), None)

    def linked(self, element: Element, name: str = "id") -> str | None:
        """The part that an attribute such as `r:id` names."""
        identifiers = (value for key, value in element.items() if key.endswith(f"relationships}}{name}"))
        return self.links(self.part_of(element)).get(next(identifiers, ""), ("", None))[1]

    def part_of(self, element: Element) -> str:
        root = element.getroottree().getroot()
        return next(part for part, parsed in self._parsed.items() if parsed is root)

    def stories(self) -> list[Element]:
        """Every part that holds paragraphs of the document."""
        kinds = ("footnotes", "endnotes", "header", "footer")
        parts = [part for kind, part in self.links(self.main).values() if part and kind in kinds]
        return [self.xml(part) for part in dict.fromkeys([self.main, *parts])]

    def children_of(self, kind: str, name: str) -> Iterator[Element]:
        """The top-level elements called `name` in one of the main document's related parts."""
        if part := self.related(self.main, kind):
            yield from self.xml(part).iterchildren(f"{{*}}{name}")

    def add(self, part: str, root: Element) -> None:
        self._parsed[part] = root
        self._changed[part] = None

    def mark_changed(self, element: Element) -> None:
        self._changed[self.part_of(element)] = None

    def save(self, destination: Destination) -> None:
        """Parts that did not change are copied byte for byte."""
        with destination.writing() as scratch, zipfile.ZipFile(scratch, "w") as archive:
            archive.comment = OUTPUT_MARK
            for part in dict.fromkeys([*self.entries, *self._changed]):
                if part in self._changed:
                    data = etree.tostring(self._parsed[part].getroottree(), encoding="UTF-8", standalone=True)
                else:
                    data = self.read(part)
                archive.writestr(zipfile.ZipInfo(part), data, zipfile.ZIP_DEFLATED)


def relationships_part(source: str) -> str:
    folder, file = posixpath.split(source)
    return posixpath.join(folder, "_rels", f"{file}.rels")


# Transitional and Strict files differ in namespace, so names are matched without it.
def tag(element: Element) -> str:
    return _local_name(element.tag)


@lru_cache(maxsize=1024)
def _local_name(name: object) -> str:
    return name.rpartition("}")[2] if isinstance(name, str) else ""


def qualified(beside: Element, name: str) -> str:
    return beside.tag[: beside.tag.find("}") + 1] + name


def child(element: Element | None, *path: str) -> Element | None:
    for name in path:
        if element is None:
            break
        element = next(element.iterchildren(f"{{*}}{name}"), None)
    return element


def inside(element: Element, names: tuple[str, ...]) -> Iterator[Element]:
    """The nearest descendants with these names, through content controls, links and insertions."""
    for inner in element:
        name = tag(inner)
        if name in names:
            yield inner
        elif name not in _NOT_SHOWN:
            yield from inside(inner, names)


def attribute(element: Element | None, name: str = "val") -> str | None:
    return None if element is None else element.get(qualified(element, name))


def integer(element: Element | None, name: str = "val") -> int | None:
    try:
        return int(attribute(element, name) or "")
    except ValueError:
        return None


def is_on(element: Element | None) -> bool:
    return element is not None and attribute(element) not in ("0", "false", "off")
