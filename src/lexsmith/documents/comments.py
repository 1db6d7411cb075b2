"""A copy of a DOCX file with Word comments on spans of its text, and nothing else changed."""

import copy
import posixpath
import re
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from lxml import etree

from lexsmith.core.atomic import check_output, writing
from lexsmith.documents.read import read_bytes
from lexsmith.documents.word.body import Body, Piece
from lexsmith.documents.word.package import Element, Package, integer, qualified, relationships_part, tag

_AUTHOR = "lexsmith"
_CONTENT_TYPES = "[Content_Types].xml"
_COMMENTS_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_RELATIONSHIPS = "http://schemas.openxmlformats.org/package/2006/relationships"
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Comment:
    """Offsets count in the `Document.text` of the same file. Each line of `text` is a paragraph."""

    start: int
    end: int
    text: str


def write_comments(source: Path, comments: Iterable[Comment], out: Path, overwrite: bool = False) -> None:
    check_output(out, overwrite, [source])
    package = Package(read_bytes(source), str(source))
    changed = _add_comments(package, sorted(comments, key=lambda comment: comment.start))
    with writing(out, overwrite) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for part in {**package.entries, **changed}:
            entry = zipfile.ZipInfo(part)
            if part in changed:
                data = etree.tostring(changed[part].getroottree(), encoding="UTF-8", standalone=True)
            else:
                data = package.read(part)
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)


def _add_comments(package: Package, comments: Sequence[Comment]) -> dict[str, Element]:
    """Returns the parts that changed, by name."""
    if not comments:
        return {}
    pieces = _cut(Body(package).pieces(), sorted({edge for c in comments for edge in (c.start, c.end)}))
    starts = [piece.start for piece in pieces]
    changed, listing = _comments_part(package)
    parts = [package.main, *(package.related(package.main, kind) for kind in ("footnotes", "endnotes"))]
    stories = {package.xml(part): part for part in parts if part}
    used = [integer(element, "id") or 0 for element in listing.iterchildren("{*}comment")]
    for number, comment in enumerate(comments, start=max(used, default=-1) + 1):
        covered = pieces[bisect_left(starts, comment.start) : bisect_left(starts, comment.end)]
        if not covered:
            raise ValueError(f"{package.name} has no text at {comment.start}-{comment.end}")
        _anchor(covered[0].element, covered[-1].element, str(number))
        _write_comment(listing, str(number), comment.text)
        story = covered[0].element.getroottree().getroot()
        changed[stories[story]] = story
    return changed


def _cut(pieces: Sequence[Piece], edges: Sequence[int]) -> list[Piece]:
    """Split text elements so that no piece has an edge inside it."""
    cut = []
    for piece in pieces:
        element, start = piece.element, piece.start
        inside = edges[bisect_right(edges, start) : bisect_left(edges, start + piece.length)]
        for edge in inside if tag(element) == "t" else ():
            rest = copy.deepcopy(element)
            element.text, rest.text = element.text[: edge - start], element.text[edge - start :]
            for half in (element, rest):
                half.set(_XML_SPACE, "preserve")
            element.addnext(rest)
            cut.append(Piece(start, edge - start, element))
            element, start = rest, edge
        cut.append(Piece(start, piece.start + piece.length - start, element))
    return cut


def _anchor(first: Element, last: Element, identifier: str) -> None:
    _begin_run_at(first)
    if last.getnext() is not None:
        _begin_run_at(last.getnext())
    story = first.getroottree().getroot()
    first.getparent().addprevious(_element(story, "commentRangeStart", id=identifier))
    end, reference = _element(story, "commentRangeEnd", id=identifier), _element(story, "r")
    reference.append(_element(story, "commentReference", id=identifier))
    last.getparent().addnext(end)
    # Inside a tracked insertion, the comment would vanish if the change were rejected.
    outermost = end
    while tag(outermost.getparent()) in ("ins", "moveTo") and outermost.getnext() is None:
        outermost = outermost.getparent()
    outermost.addnext(reference)


def _begin_run_at(element: Element) -> None:
    """Move the element, and what follows it in its run, to a new run with the same formatting."""
    before = element.getprevious()
    if before is None or tag(before) == "rPr":
        return
    run = element.getparent()
    rest = run.makeelement(run.tag, run.attrib)
    rest.extend(copy.deepcopy(properties) for properties in run.iterchildren("{*}rPr"))
    rest.extend([element, *element.itersiblings()])
    run.addnext(rest)


def _write_comment(listing: Element, identifier: str, text: str) -> None:
    comment = _element(listing, "comment", id=identifier, author=_AUTHOR, initials="LS")
    listing.append(comment)
    for line in text.splitlines() or [""]:
        run = etree.SubElement(etree.SubElement(comment, qualified(listing, "p")), qualified(listing, "r"))
        etree.SubElement(run, qualified(listing, "t"), {_XML_SPACE: "preserve"}).text = _NOT_XML.sub(
            " ", line
        )


def _comments_part(package: Package) -> tuple[dict[str, Element], Element]:
    """The document's list of comments, created and registered if it has none."""
    if part := package.related(package.main, "comments"):
        return {part: package.xml(part)}, package.xml(part)
    main = package.xml(package.main)
    names = (posixpath.join(posixpath.dirname(package.main), f"comments{n or ''}.xml") for n in count())
    part = next(name for name in names if name not in package.entries)
    listing = etree.Element(qualified(main, "comments"), nsmap={"w": etree.QName(main).namespace})
    types = package.xml(_CONTENT_TYPES)
    etree.SubElement(types, qualified(types, "Override"), PartName=f"/{part}", ContentType=_COMMENTS_TYPE)
    links_part = relationships_part(package.main)
    links = etree.Element(f"{{{_RELATIONSHIPS}}}Relationships", nsmap={None: _RELATIONSHIPS})
    if links_part in package.entries:
        links = package.xml(links_part)
    taken = {link.get("Id") for link in links}
    main_link = next(
        link for link in package.xml("_rels/.rels") if link.get("Type", "").endswith("/officeDocument")
    )
    etree.SubElement(
        links,
        qualified(links, "Relationship"),
        Id=next(f"rId{n}" for n in count(1) if f"rId{n}" not in taken),
        Type=main_link.get("Type").removesuffix("officeDocument") + "comments",
        Target=posixpath.basename(part),
    )
    return {part: listing, _CONTENT_TYPES: types, links_part: links}, listing


def _element(story: Element, name: str, **attributes: str) -> Element:
    return story.makeelement(
        qualified(story, name), {qualified(story, key): value for key, value in attributes.items()}
    )
