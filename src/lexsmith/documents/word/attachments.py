"""What a DOCX file holds beside its paragraphs: other files, pictures and diagrams."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from lexsmith.core.decoding import decode
from lexsmith.core.errors import InputError
from lexsmith.documents import limits
from lexsmith.documents.blocks import Block, Reading
from lexsmith.documents.pictures import could_be_a_page, points, unread_picture
from lexsmith.documents.plain_text import read_text
from lexsmith.documents.word.package import Element, Package, inside, tag

_EMBEDDED = ("OLEObject", "objectEmbed", "objectLink", "control", "relIds", "txbxContent")
_EMU_PER_POINT = 12_700


class Attachments:
    def __init__(self, package: Package, read_word: Callable[[Package], Reading] | None) -> None:
        """Without `read_word`, a DOCX file inside this one is named as unread."""
        self.unread: dict[str, None] = {}
        self.notices: dict[str, None] = {}
        self._package = package
        self._read_word = read_word
        self._unzipped = package.unzipped
        self._seen: set[str] = set()

    def blocks(self, element: Element, where: str) -> Iterator[Block]:
        """The paragraphs of an `altChunk` or of a run's object. `where` places it in a message."""
        name = tag(element)
        is_picture = name != "object" and next(inside(element, ("blip", "imagedata")), None) is not None
        if is_picture and could_be_a_page(*_size(element)):
            self.unread[unread_picture(where)] = None
        embedded = [element] if name in ("altChunk", "subDoc") else inside(element, _EMBEDDED)
        for link in embedded:
            if tag(link) == "relIds":
                yield from self._diagram(link)
            elif tag(link) != "txbxContent":
                yield from self._file(link, where)

    def _diagram(self, link: Element) -> Iterator[Block]:
        part = self._package.linked(link, "dm")
        if part and part not in self._seen:
            self._seen.add(part)
            for paragraph in self._package.xml(part).iter("{*}p"):
                if text := " ".join("".join(t.text or "" for t in paragraph.iter("{*}t")).split()):
                    yield Block(text)

    def _file(self, link: Element, where: str) -> Iterator[Block]:
        part = self._package.linked(link)
        if part and part in self._seen:
            return
        reading = None
        if part:
            self._seen.add(part)
            with suppress(InputError):
                reading = self._read(self._package.read(part), part)
        if reading:
            self.notices |= dict.fromkeys(reading.notices)
            self.unread |= dict.fromkeys(reading.unread)
            yield from reading.blocks
        else:
            program = re.match(r"[\w.]{1,40}", link.get("ProgID", ""))
            what = f"the embedded object ({program[0]})" if program else "the embedded file"
            self.unread[
                f"{what} {where} was not read. Open the document in Word, and paste its content as text or "
                "save it as a file of its own."
            ] = None

    def _read(self, raw: bytes, part: str) -> Reading | None:
        suffix = part.lower().rpartition(".")[2]
        if raw.startswith(b"PK\x03\x04"):
            inner = Package(raw, part)
            self._unzipped += inner.unzipped
            limits.check_size(part, "its unzipped size", self._unzipped, limits.UNZIPPED_BYTES)
            return self._read_word(inner) if self._read_word else None
        if b"{\\rtf" in raw[:10] or suffix not in ("htm", "html", "xhtml", "mht", "mhtml", "txt", "dat"):
            return None
        from lexsmith.documents.web.read import read_html

        limits.check_size(part, "the file", len(raw), limits.TEXT_FILE_BYTES)
        encoding = None
        if suffix.startswith("mht") or raw.lstrip().lower().startswith(b"mime-version"):
            raw, encoding = _page_in_archive(raw)
        text = decode(raw, part, encoding).replace("\r\n", "\n")
        if "\0" in text or not text.strip():
            return None
        return read_text(text) if suffix == "txt" or "<" not in text else read_html(text)


def _page_in_archive(raw: bytes) -> tuple[bytes, str | None]:
    import email

    for part in email.message_from_bytes(raw.lstrip()).walk():
        if part.get_content_type() == "text/html" and isinstance(
            page := part.get_payload(decode=True), bytes
        ):
            return page, part.get_content_charset()
    return b"", None


def _size(picture: Element) -> tuple[float, float]:
    """In points."""
    for shape in inside(picture, ("extent", "shape", "rect")):
        if tag(shape) == "extent":
            width, height = (points(f"{shape.get(axis)}pt") / _EMU_PER_POINT for axis in ("cx", "cy"))
            return width, height
        style = dict(re.findall(r"(?<![\w-])(width|height):\s*([\w.]+)", shape.get("style", "")))
        return points(style.get("width", "")), points(style.get("height", ""))
    return 0, 0
