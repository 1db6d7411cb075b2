"""Findings as one HTML page: the document, highlighted, beside a list that can be filtered."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from lexsmith.core.document import Paragraph
from lexsmith.evaluation.page import page_template
from lexsmith.reviewing.outputs.markup import MarkedDocument, Markup, Note


@dataclass(frozen=True)
class _Run:
    """Text within a paragraph, in pieces that are stressed or not. `number` is that of the note on it."""

    pieces: list[tuple[str, bool]]
    note: Note | None = None
    number: int = 0


@dataclass(frozen=True)
class _Block:
    paragraph: Paragraph
    runs: list[_Run]


def page_of(markup: Markup) -> Iterator[str]:
    filters: dict[str, dict[str, None]] = {}
    for note in (note for marked in markup.documents for note in marked.notes):
        for name, value in note.tags.items():
            filters.setdefault(name, {})[value] = None
    names = markup.names()
    documents = (
        {"marked": marked, "name": name, "parts": _parts(marked)}
        for marked, name in zip(markup.documents, names, strict=True)
    )
    template = page_template("lexsmith.reviewing.outputs", "findings.html")
    return template.generate(markup=markup, names=names, documents=documents, filters=filters)


def _parts(marked: MarkedDocument) -> Iterator[dict[str, object]]:
    """Stretches of ordinary paragraphs, and tables as rows of cells of paragraphs."""
    for in_table, blocks in groupby(_blocks(marked), key=lambda block: block.paragraph.cell is not None):
        if in_table:
            yield {"rows": _rows(list(blocks))}
        else:
            yield {"blocks": list(blocks)}


def _rows(blocks: Sequence[_Block]) -> list[list[list[_Block]]]:
    """Empty cells hold no paragraph and are put back. Empty columns, mere spacers, are not."""
    rows: dict[int, dict[int, list[_Block]]] = {}
    for block in blocks:
        row, column = block.paragraph.cell or (0, 0)
        rows.setdefault(row, {}).setdefault(column, []).append(block)
    columns = sorted({column for cells in rows.values() for column in cells})
    return [
        [cells.get(column, []) for column in columns[: columns.index(max(cells)) + 1]]
        for cells in rows.values()
    ]


def _blocks(marked: MarkedDocument) -> Iterator[_Block]:
    numbered = sorted(
        (entry for entry in enumerate(marked.notes) if entry[1].text), key=lambda entry: entry[1].start
    )
    starts = [note.start for _, note in numbered]
    for paragraph in marked.document.paragraphs:
        inside = numbered[bisect_left(starts, paragraph.start) : bisect_left(starts, paragraph.end)]
        yield _Block(paragraph, list(_runs(marked, paragraph, inside)))


def _runs(marked: MarkedDocument, paragraph: Paragraph, notes: Sequence[tuple[int, Note]]) -> Iterator[_Run]:
    text, position = marked.document.text, paragraph.start
    for number, note in notes:
        if note.start >= position:
            yield _Run([(text[position : note.start], False)])
            yield _Run(marked.stressed(note, " ".join(text[note.start : note.end].split())), note, number)
            position = note.end
    yield _Run([(text[position : paragraph.end], False)])
