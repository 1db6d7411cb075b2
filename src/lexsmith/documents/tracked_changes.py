"""Proposed wording written into a copy of a DOCX file as tracked changes, and a file as it was before any."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from lexsmith.core.document import Document
from lexsmith.core.files import Destination
from lexsmith.documents import limits
from lexsmith.documents.comments import Comment
from lexsmith.documents.read import read_bytes
from lexsmith.documents.structure import build_document
from lexsmith.documents.word.anchors import Anchors
from lexsmith.documents.word.body import Body
from lexsmith.documents.word.change_writer import Change, ChangeWriter, UnsafeEditError, smallest_changes
from lexsmith.documents.word.comment_parts import CommentWriter, remove_our_comments
from lexsmith.documents.word.package import Element, Package, child, qualified, tag

_OPPOSITES = {
    "ins": "del", "del": "ins", "moveTo": "moveFrom", "moveFrom": "moveTo", "cellIns": "cellDel",
    "cellDel": "cellIns", "delText": "t", "delInstrText": "instrText",
}  # fmt: skip
_FORMATTING = ("rPrChange", "pPrChange", "tblPrChange", "sectPrChange")
# A record of earlier formatting leaves these out, since they are tracked by themselves.
_KEPT = frozenset({*_OPPOSITES, "rPr", "sectPr", "headerReference", "footerReference"})


@dataclass(frozen=True)
class Edit:
    """`text` in place of `Document.text[start:end]`. Only the words that differ are marked.

    An empty span inserts and an empty text deletes. A paragraph that loses all its words goes too.
    """

    start: int
    end: int
    text: str
    comment: str = ""


@dataclass(frozen=True)
class NewParagraph:
    """A paragraph after the one that holds the offset `after`, with its formatting and automatic number.

    Later clauses of its list are renumbered, and typed references to them are not: add to a list's end.
    """

    after: int
    text: str
    comment: str = ""
    heading: str = ""
    """Words such as `Audit.` that begin it, formatted like the first words of the paragraph it copies."""
    like: int | None = None
    """An offset in another paragraph to copy."""


@dataclass(frozen=True)
class Untracked:
    """An edit that was not safe to make, and was written as a comment."""

    edit: Edit | NewParagraph
    reason: str
    """Completes "because ..."."""


def write_tracked_changes(
    source: Path,
    edits: Sequence[Edit | NewParagraph],
    destination: Destination,
    comments: Iterable[Comment] = (),
) -> list[Untracked]:
    """Of two edits that overlap, the first is made. Comments that lexsmith wrote earlier are replaced."""
    destination.check([source])
    package = Package(read_bytes(source), str(source))
    remove_our_comments(package)
    body, notes = Body(package), list(comments)
    text = body.reading.text
    replacements = [edit for edit in edits if isinstance(edit, Edit)]
    changes = {edit: smallest_changes(text, edit.start, edit.end, edit.text) for edit in replacements}
    spans: list[Comment | Edit | Change] = [*notes, *replacements, *chain(*changes.values())]
    anchors = Anchors(package, body, (edge for span in spans for edge in (span.start, span.end)))
    writer = ChangeWriter(anchors, body.blocks)
    untracked, placed = [], []
    # A new paragraph copies its neighbour, so it is made before that neighbour changes.
    for edit in sorted(dict.fromkeys(edits), key=lambda edit: isinstance(edit, Edit)):
        start, end = (edit.start, edit.end) if isinstance(edit, Edit) else writer.paragraph_span(edit.after)
        anchors.check_span(start, end)
        try:
            if isinstance(edit, Edit):
                marked = writer.change(start, end, changes[edit])
            else:
                marked = writer.add_paragraph(edit.after, edit.like, edit.heading, edit.text)
        except UnsafeEditError as error:
            untracked.append(Untracked(edit, str(error)))
            notes.append(Comment(start, end, _as_a_request(edit)))
            continue
        if edit.comment and marked:
            placed.append((*marked, edit.comment))
        elif edit.comment:
            notes.append(Comment(start, end, edit.comment))
    commenter = CommentWriter(anchors)
    for first, last, comment in placed:
        commenter.on_elements(first, last, comment)
    for note in notes:
        commenter.on_span(note.start, note.end, note.text)
    package.save(destination)
    return untracked


def read_before_changes(path: Path) -> Document | None:
    """A DOCX file with every tracked change rejected, or None if it has none."""
    package = Package(read_bytes(path), str(path))
    if not _reject_changes(package):
        return None
    reading = Body(package).reading
    limits.check_length(str(path), len(reading.text))
    reading.notices = [notice for notice in reading.notices if "tracked changes" not in notice]
    return build_document(str(path), reading)


def _as_a_request(edit: Edit | NewParagraph) -> str:
    if isinstance(edit, NewParagraph):
        request = f"Proposed new paragraph after this one: “{f'{edit.heading} {edit.text}'.strip()}”"
    elif not edit.text:
        request = "Proposed: delete these words."
    else:
        request = f"Proposed {'wording' if edit.end > edit.start else 'addition'}: “{edit.text.strip()}”"
    return f"{edit.comment}\n{request}".strip()


def _reject_changes(package: Package) -> bool:
    """Turn each change into its opposite, so that the reader, which accepts all, undoes them.

    Returns whether there were any. The package is then only fit to be read.
    """
    definitions = [package.related(package.main, kind) for kind in ("styles", "numbering")]
    names = [f"{{*}}{name}" for name in (*_OPPOSITES, *_FORMATTING)]
    roots = [*package.stories(), *(package.xml(part) for part in definitions if part)]
    changes = [change for root in roots for change in root.iter(*names)]
    for change in changes:
        name, holder = tag(change), change.getparent()
        if name in _FORMATTING:
            _restore(holder, child(change, name.removesuffix("Change")))
        elif name == "ins" and tag(holder) == "numPr":
            holder.clear()
        else:
            change.tag = qualified(change, _OPPOSITES[name])
    return bool(changes)


def _restore(properties: Element | None, earlier: Element | None) -> None:
    if properties is not None and earlier is not None:
        kept = [setting for setting in properties if tag(setting) in _KEPT]
        properties[:] = kept + [setting for setting in earlier if tag(setting) not in _KEPT]
