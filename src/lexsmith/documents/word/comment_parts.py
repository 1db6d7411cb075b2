"""Adding our comments to a DOCX file, and taking our earlier ones out."""

import posixpath
import re
from itertools import count

from lxml import etree

from lexsmith.documents.word.anchors import AUTHOR, XML_SPACE, Anchors, new_element
from lexsmith.documents.word.package import (
    CONTENT_TYPES,
    Element,
    Package,
    attribute,
    integer,
    qualified,
    relationships_part,
    tag,
)

_COMMENTS_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_RELATIONSHIPS = "http://schemas.openxmlformats.org/package/2006/relationships"
_MARKS = ("{*}commentRangeStart", "{*}commentRangeEnd", "{*}commentReference")
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_LONGEST_QUOTATION = 300


class CommentWriter:
    def __init__(self, anchors: Anchors) -> None:
        self._anchors = anchors
        self._listing: Element | None = None
        used = [integer(comment, "id") or 0 for comment in anchors.package.children_of("comments", "comment")]
        self._identifiers = count(max(used, default=-1) + 1)

    def on_span(self, start: int, end: int, text: str) -> None:
        first, last, where = self._anchors.place_for_comment(start, end)
        if where:
            words = " ".join(self._anchors.text[start:end].split())
            quotation = words[:_LONGEST_QUOTATION] + "…" * (len(words) > _LONGEST_QUOTATION)
            text = f"In {where}: “{quotation}”\n{text}"
        self.on_elements(first, last, text)

    def on_elements(self, first: Element, last: Element, text: str) -> None:
        anchors, identifier = self._anchors, str(next(self._identifiers))
        start, end, mark = (new_element(first, name[3:], id=identifier) for name in _MARKS)
        anchors.outside_changes(anchors.run_from(first), after=False, only_ours=True).addprevious(start)
        anchors.outside_changes(anchors.run_to(last), after=True, only_ours=True).addnext(end)
        reference = new_element(first, "r")
        reference.append(mark)
        # Inside a tracked insertion, the comment would vanish if the change were rejected.
        outermost = end
        while tag(outermost.getparent()) in ("ins", "moveTo") and outermost.getnext() is None:
            outermost = outermost.getparent()
        outermost.addnext(reference)
        anchors.package.mark_changed(first)
        self._write(identifier, text)

    def _write(self, identifier: str, text: str) -> None:
        if self._listing is None:
            self._listing = _comments_part(self._anchors.package)
        comment = new_element(self._listing, "comment", id=identifier, author=AUTHOR, initials="LS")
        self._listing.append(comment)
        for line in text.splitlines() or [""]:
            run = etree.SubElement(
                etree.SubElement(comment, qualified(comment, "p")), qualified(comment, "r")
            )
            add_text(run, line)


def add_text(run: Element, text: str) -> None:
    etree.SubElement(run, qualified(run, "t"), {XML_SPACE: "preserve"}).text = _NOT_XML.sub(" ", text)


def remove_our_comments(package: Package) -> None:
    """Replies to them stay, as comments of their own."""
    comments = list(package.children_of("comments", "comment"))
    ours = [comment for comment in comments if attribute(comment, "author") == AUTHOR]
    if not ours:
        return
    # Word's other lists know a comment by the ids of its paragraphs.
    owners = {key: comment for comment in comments for key in map(_paragraph_id, comment.iter("{*}p")) if key}
    gone = {key for key, comment in owners.items() if attribute(comment, "author") == AUTHOR}
    heirs = {
        attribute(owners[parent], "id"): attribute(owners[reply], "id")
        for parent, reply in _promote_replies(package, gone).items()
        if reply in owners
    }
    _remove_marks(package, {attribute(comment, "id") for comment in ours}, heirs)
    lasting = [
        each for each in package.children_of("commentsIds", "commentId") if _paragraph_id(each) in gone
    ]
    lasting_ids = {attribute(each, "durableId") for each in lasting}
    for element in [
        *ours,
        *lasting,
        *(
            each
            for each in package.children_of("commentsExtended", "commentEx")
            if _paragraph_id(each) in gone
        ),
        *(
            each
            for each in package.children_of("commentsExtensible", "commentExtensible")
            if attribute(each, "durableId") in lasting_ids
        ),
        *(each for each in package.children_of("people", "person") if attribute(each, "author") == AUTHOR),
    ]:
        package.mark_changed(element)
        element.getparent().remove(element)


def _paragraph_id(element: Element) -> str:
    return next((str(value) for name, value in element.items() if name.endswith("}paraId")), "")


def _promote_replies(package: Package, gone: set[str]) -> dict[str, str]:
    """The first reply to each comment that goes becomes the head of its thread, and is returned."""
    heads: dict[str, str] = {}
    for entry in package.children_of("commentsExtended", "commentEx"):
        parent, own = attribute(entry, "paraIdParent"), _paragraph_id(entry)
        if parent in gone and own not in gone:
            if heads.setdefault(parent, own) == own:
                del entry.attrib[qualified(entry, "paraIdParent")]
            else:
                entry.set(qualified(entry, "paraIdParent"), heads[parent])
            package.mark_changed(entry)
    return heads


def _remove_marks(
    package: Package, identifiers: set[str | None], heirs: dict[str | None, str | None]
) -> None:
    marks = [mark for story in package.stories() for mark in story.iter(*_MARKS)]
    present = {(tag(mark), attribute(mark, "id")) for mark in marks}
    for mark in marks:
        identifier = attribute(mark, "id")
        if identifier not in identifiers:
            continue
        package.mark_changed(mark)
        if (heir := heirs.get(identifier)) and (tag(mark), heir) not in present:
            mark.set(qualified(mark, "id"), heir)
            continue
        while tag(holder := mark.getparent()) in ("r", "ins", "del") and all(
            other is mark or tag(other) == "rPr" for other in holder
        ):
            mark = holder
        holder.remove(mark)


def _comments_part(package: Package) -> Element:
    """The document's list of comments, created and registered if it has none."""
    if part := package.related(package.main, "comments"):
        package.mark_changed(package.xml(part))
        return package.xml(part)
    main = package.xml(package.main)
    names = (posixpath.join(posixpath.dirname(package.main), f"comments{n or ''}.xml") for n in count())
    part = next(name for name in names if name not in package.entries)
    listing = etree.Element(qualified(main, "comments"), nsmap={"w": etree.QName(main).namespace})
    types = package.xml(CONTENT_TYPES)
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
    for name, root in {part: listing, CONTENT_TYPES: types, links_part: links}.items():
        package.add(name, root)
    return listing
