"""Findings in a file, whose extension picks the format."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice, starmap
from pathlib import Path
from typing import Any

from lexsmith.core.atomic import check_output, writing
from lexsmith.core.errors import InputError
from lexsmith.documents.read import find_documents
from lexsmith.reviewing.outputs.json_pieces import Sections, json_pieces
from lexsmith.reviewing.outputs.markup import Markup, Note, Overview

SUFFIXES = (".html", ".xlsx", ".csv", ".json", ".docx")

_ROWS_AT_ONCE = 1000


def check_destination(out: Path, inputs: Iterable[str | Path], overwrite: bool) -> None:
    """Refuse `out` before the work starts. `inputs` are the files and folders to be read."""
    sources = find_documents(inputs)
    suffix = out.suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"{out}: the extension picks the format. Use {', '.join(SUFFIXES)}.")
    if suffix == ".docx" and [source.suffix.lower() for source in sources] != [".docx"]:
        raise InputError(
            f"{out}: Word comments go into a copy of one DOCX file. "
            "Name just that file, or write .html or .xlsx."
        )
    check_output(out, overwrite, sources)


def write_findings(
    markup: Markup, sections: Sections, out: Path, overwrite: bool = False, internal: bool = True
) -> None:
    """A Word copy that is not `internal` holds only what each note has to send."""
    check_destination(out, [marked.document.file for marked in markup.documents], overwrite)
    suffix = out.suffix.lower()
    # Each writer is imported on use: a review's time limit counts from the start of the process.
    if suffix == ".docx":
        _write_commented_copy(markup, out, overwrite, internal)
    elif suffix in (".xlsx", ".csv"):
        from lexsmith.tables.writers import write_parts

        write_parts(_table_parts(markup), out, overwrite)
    else:
        if suffix == ".html":
            from lexsmith.reviewing.outputs.page import page_of

            pieces = page_of(markup)
        else:
            pieces = json_pieces(sections)
        with (
            writing(out, overwrite) as scratch,
            scratch.open("w", encoding="utf-8", errors="backslashreplace") as file,
        ):
            file.writelines(pieces)


def _table_parts(markup: Markup) -> Iterator[dict[str, list[Any]]]:
    """A row for each flag, then one for each unread file, lest the list be taken for complete."""

    def listed() -> Iterator[tuple[str, Note]]:
        for marked, name in zip(markup.documents, markup.names(), strict=True):
            yield from ((name, n) for n in marked.notes if n.kind.is_flag or markup.every_sentence)

    tags: dict[str, str] = {}
    remarks: dict[str, str] = {}
    for _, note in listed():
        tags |= note.tags
        remarks |= note.remarks
    header = ["File", "Place", "Finding", *tags, "Sentence", *remarks, "Confidence"]
    unread = ({"Finding": "Not read", "Sentence": failure} for failure in markup.failures)
    rows = chain(starmap(_row, listed()), unread)
    while True:
        part = list(islice(rows, _ROWS_AT_ONCE))
        yield {name: [row.get(name) for row in part] for name in header}
        if len(part) < _ROWS_AT_ONCE:
            break


def _row(file: str, note: Note) -> dict[str, Any]:
    return {
        "File": file,
        "Place": note.place,
        "Finding": note.kind.label,
        **note.tags,
        "Sentence": f"{note.lead_in} … {note.text}" if note.lead_in else note.text,
        **note.remarks,
        "Confidence": None if note.confidence is None else round(note.confidence, 2),
    }


def _write_commented_copy(markup: Markup, out: Path, overwrite: bool, internal: bool) -> None:
    from lexsmith.documents.comments import Comment, write_comments

    (marked,) = markup.documents
    if internal:
        said = [(note, _comment(note)) for note in marked.notes if note.kind.is_flag]
    else:
        said = [(note, note.to_send) for note in marked.notes if note.to_send]
    # What concerns the whole document hangs on its first sentence.
    first = marked.document.sentences[0]
    comments = [
        Comment(*((note.start, note.end) if note.text else (first.start, first.end)), text)
        for note, text in sorted(said, key=lambda entry: entry[0].start)
    ]
    if internal:
        opening = [text for overview in marked.overviews if (text := _overview_comment(overview))]
        comments = [Comment(first.start, first.end, text) for text in opening] + comments
        comments[:1] = [replace(each, text=f"{each.text}\n{markup.caveat}") for each in comments[:1]]
    write_comments(Path(marked.document.file), comments, out, overwrite)


def _comment(note: Note) -> str:
    title = " · ".join((note.kind.label, *note.tags.values()))
    return "\n".join((title, *(f"{name}: {remark}" for name, remark in note.remarks.items())))


def _overview_comment(overview: Overview) -> str:
    lines = [" · ".join(filter(None, row.cells)) for row in overview.rows]
    return "\n".join((overview.title, *lines)) if lines else ""
