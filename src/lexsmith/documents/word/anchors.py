"""Finding a span of a document's text among its runs, and making room there for a comment or a change."""

import copy
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count

from lexsmith.documents.word.body import Body
from lexsmith.documents.word.package import (
    Element,
    Package,
    attribute,
    child,
    inside,
    integer,
    qualified,
    tag,
)
from lexsmith.documents.word.runs import Piece

AUTHOR = "lexsmith"
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
CHANGES = ("ins", "del", "moveFrom", "moveTo")


class Anchors:
    def __init__(self, package: Package, body: Body, edges: Iterable[int]) -> None:
        """Text elements are split at once, so that none has one of the `edges` inside it."""
        self.package = package
        self.text = body.reading.text
        self.pieces = _cut([piece for block in body.blocks for piece in block.placed_pieces()], set(edges))
        # No two tracked changes may share an id.
        used = (integer(element, "id") or 0 for story in package.stories() for element in story.iter("{*}*"))
        self._identifiers = count(max((each for each in used if each < 2**30), default=0) + 1)
        self._body = package.xml(package.main)

    def next_identifier(self) -> str:
        return str(next(self._identifiers))

    def check_span(self, start: int, end: int) -> None:
        if not 0 <= start <= end <= len(self.text):
            raise ValueError(f"{self.package.name} has no text at {start}-{end}")

    def within(self, start: int, end: int) -> list[Piece]:
        """The pieces that overlap the span."""
        first = bisect_right(self.pieces, start, key=lambda piece: piece.end)
        return self.pieces[first : bisect_left(self.pieces, end, key=lambda piece: piece.start)]

    def place_for_comment(self, start: int, end: int) -> tuple[Element, Element, str]:
        """The first and last element to mark. If they are not the span's own, also where the span is."""
        self.check_span(start, min(end, len(self.text)))
        covered = self.within(start, end) or self.within(start, start + 1) or self.within(start - 1, start)
        where = whereabouts(covered[0].element) if covered else "another part of the file"
        if not where:
            story = covered[0].element.getroottree().getroot()
            own = [
                piece.element
                for piece in covered
                if piece.element.getroottree().getroot() is story and not whereabouts(piece.element)
            ]
            return own[0], own[-1], ""
        if where == "a text box":
            *_, holder = covered[0].element.iterancestors("{*}r")
            if not whereabouts(holder):
                return holder, holder, where
        stand_in = self._nearest_in_body(start, from_top=where == "the header")
        return stand_in, stand_in, where

    def _nearest_in_body(self, offset: int, from_top: bool) -> Element:
        place = 0 if from_top else bisect_left(self.pieces, offset, key=lambda piece: piece.start)
        for indices in (range(place - 1, -1, -1), range(place, len(self.pieces))):
            for index in indices:
                element = self.pieces[index].element
                if element.getroottree().getroot() is self._body and not whereabouts(element):
                    return element
        paragraph = next(inside(self._body, ("p",)), None)
        if paragraph is None:
            paragraph = new_element(self._body, "p")
            self._body[-1].insert(0, paragraph)
        paragraph.append(new_element(paragraph, "r"))
        return paragraph[-1]

    def run_from(self, element: Element) -> Element:
        """The run that begins with this element, made by splitting its run if need be."""
        run = element.getparent()
        if tag(run) != "r":
            return element
        before = element.getprevious()
        return run if before is None or tag(before) == "rPr" else self.split_before(element)

    def run_to(self, element: Element) -> Element:
        """The run that ends with it."""
        if tag(element.getparent()) != "r":
            return element
        if element.getnext() is not None:
            self.split_before(element.getnext())
        return element.getparent()

    def split_before(self, element: Element) -> Element:
        """Move the element, and what follows it in its run or tracked change, to a new one just like it."""
        holder = element.getparent()
        rest = holder.makeelement(holder.tag, holder.attrib)
        if (properties := child(holder, "rPr")) is not None:
            rest.append(copy.deepcopy(properties))
        self.renumber(rest)
        rest.extend([element, *element.itersiblings()])
        holder.addnext(rest)
        return rest

    def renumber(self, duplicate: Element) -> None:
        for change in duplicate.iter("{*}*"):
            if attribute(change, "id") is not None:
                change.set(qualified(change, "id"), self.next_identifier())

    def outside_changes(self, run: Element, after: bool, only_ours: bool = False) -> Element:
        """What to put something before or after, so that it stands by the run but in no tracked change."""
        while tag(change := run.getparent()) in CHANGES:
            if only_ours and attribute(change, "author") != AUTHOR:
                break
            if after and run.getnext() is not None:
                self.split_before(run.getnext())
            elif not after and run.getprevious() is not None:
                self.split_before(run)
            run = run.getparent()
        return run


def whereabouts(element: Element) -> str:
    """Where it is, if that is a place in which Word shows no comments."""
    names = {"txbxContent": "a text box", "hdr": "the header", "ftr": "the footer"}
    holders = list(element.iterancestors(*(f"{{*}}{name}" for name in names)))
    return names[tag(holders[-1])] if holders else ""


def _is_literal(piece: Piece) -> bool:
    """Whether each character of the piece is one in the file."""
    return tag(piece.element) == "t" and len(piece.element.text or "") >= piece.skipped + len(piece.text)


def new_element(beside: Element, name: str, **attributes: str) -> Element:
    root = beside.getroottree().getroot()
    return root.makeelement(
        qualified(root, name), {qualified(root, key): value for key, value in attributes.items()}
    )


def _cut(pieces: Sequence[Piece], edges: set[int]) -> list[Piece]:
    ordered = sorted(edges)
    cut: list[Piece] = []
    # From the end, since a line of a footer may be in two pieces of one element.
    for piece in reversed(pieces):
        touching = ordered[bisect_left(ordered, piece.start) : bisect_right(ordered, piece.end)]
        cut += _cut_one(piece, touching) if touching and _is_literal(piece) else [piece]
    return cut[::-1]


def _cut_one(piece: Piece, edges: Sequence[int]) -> Iterator[Piece]:
    """Its parts, the last one first."""
    element = piece.element
    for edge in reversed(edges):
        length = edge - piece.start
        at = piece.skipped + length
        if 0 < at < len(element.text):
            rest = copy.deepcopy(element)
            element.text, rest.text = element.text[:at], element.text[at:]
            for half in (element, rest):
                half.set(XML_SPACE, "preserve")
            element.addnext(rest)
            if piece.text[length:]:
                yield Piece(edge, piece.text[length:], rest, piece.field)
            piece = replace(piece, text=piece.text[:length])
    if piece.text:
        yield piece
