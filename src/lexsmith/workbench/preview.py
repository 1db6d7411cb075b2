"""What the reader of a Word file sees of its tracked changes and comments, read back from the file itself."""

from bisect import bisect_left
from itertools import groupby
from pathlib import Path
from typing import Any

from lexsmith.documents.structure import build_document
from lexsmith.documents.word.anchors import AUTHOR
from lexsmith.documents.word.body import Body
from lexsmith.documents.word.package import Element, Package, attribute, tag
from lexsmith.reviewing.outputs.markup import Piece, place_of


def marked_paragraphs(path: Path) -> list[dict[str, Any]]:
    """Those with a change or a comment, whoever made it: a colleague's comment would be sent too."""
    package = Package(path.read_bytes(), path.name)
    body = Body(package)
    sentences = build_document(path.name, body.reading).sentences
    starts = {
        next(block.pieces[0].element.iterancestors("{*}p"), None): block.start
        for block in reversed(body.blocks)
        if block.pieces
    }
    comments = {attribute(each, "id"): _comment(each) for each in package.children_of("comments", "comment")}
    marked = []
    for paragraph in (each for story in package.stories() for each in story.iter("{*}p")):
        pieces = _pieces(paragraph)
        called = (attribute(each, "id") for each in paragraph.iter("{*}commentReference"))
        own = [comments.pop(each) for each in called if each in comments]
        if own or any(kind != "same" for _, kind in pieces):
            at = bisect_left(sentences, starts.get(paragraph, 2**60), key=lambda each: each.start)
            place = place_of(sentences[at]) if at < len(sentences) else ""
            marked.append({"place": place, "pieces": pieces, "comments": own})
    return marked + [{"place": "", "pieces": [], "comments": [each]} for each in comments.values()]


def _comment(comment: Element) -> dict[str, Any]:
    lines = ("".join(text for text, _ in _pieces(paragraph)) for paragraph in comment.iter("{*}p"))
    author = attribute(comment, "author")
    return {"author": author, "is_ours": author == AUTHOR, "text": "\n".join(lines)}


def _pieces(paragraph: Element) -> list[Piece]:
    def kind(text: Element) -> Any:
        around = set(map(tag, text.iterancestors()))
        return "old" if around & {"del", "moveFrom"} else "new" if around & {"ins", "moveTo"} else "same"

    texts = paragraph.iter("{*}t", "{*}delText", "{*}tab", "{*}br")
    return [("".join(each.text or " " for each in run), own) for own, run in groupby(texts, kind)]
