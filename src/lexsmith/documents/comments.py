"""A copy of a DOCX file with Word comments on spans of its text, and nothing else changed."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from lexsmith.core.files import Destination
from lexsmith.documents.read import read_bytes
from lexsmith.documents.word.anchors import Anchors
from lexsmith.documents.word.body import Body
from lexsmith.documents.word.comment_parts import CommentWriter, remove_our_comments
from lexsmith.documents.word.package import Package


@dataclass(frozen=True)
class Comment:
    """Offsets count in the `Document.text` of the same file. Each line of `text` is a paragraph."""

    start: int
    end: int
    text: str


def write_comments(source: Path, comments: Iterable[Comment], out: Path, overwrite: bool = False) -> None:
    """The comments replace any that lexsmith wrote earlier. Other people's comments and replies stay."""
    destination = Destination(Path(out), overwrite)
    destination.check([Path(source)])
    package = Package(read_bytes(Path(source)), str(source))
    remove_our_comments(package)
    ordered = sorted(comments, key=lambda comment: comment.start)
    anchors = Anchors(package, Body(package), (edge for each in ordered for edge in (each.start, each.end)))
    writer = CommentWriter(anchors)
    for comment in ordered:
        writer.on_span(comment.start, comment.end, comment.text)
    package.save(destination)
