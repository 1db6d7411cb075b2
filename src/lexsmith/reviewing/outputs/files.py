"""Findings in a file, whose extension picks the format."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from lexsmith.core.errors import InputError
from lexsmith.core.files import Destination, Source
from lexsmith.reviewing.outputs.json_pieces import Sections, json_pieces
from lexsmith.reviewing.outputs.markup import Markup, Note, Overview
from lexsmith.reviewing.outputs.sheets import main_table, overview_tables

SUFFIXES = (".html", ".xlsx", ".csv", ".json", ".docx")


def check_destination(out: Destination, inputs: Iterable[Source], suffixes: Sequence[str] = SUFFIXES) -> None:
    """Refuse `out` before the work starts."""
    files = [each.path for each in inputs]
    suffix = out.path.suffix.lower()
    if suffix not in suffixes:
        raise InputError(f"{out}: the extension picks the format. Use {', '.join(suffixes)}.")
    if suffix == ".docx" and [file.suffix.lower() for file in files] != [".docx"]:
        raise InputError(
            f"{out}: Word comments go into a copy of one DOCX file. "
            "Name just that file, or write .html or .xlsx."
        )
    out.check(files)


def write_findings(markup: Markup, sections: Sections, out: Destination, internal: bool = True) -> None:
    """A Word copy that is not `internal` holds only what each note has to send."""
    check_destination(out, [Source(Path(marked.document.file)) for marked in markup.documents])
    suffix = out.path.suffix.lower()
    # Each writer is imported on use, which keeps start-up short.
    if suffix == ".docx":
        _write_commented_copy(markup, out, internal)
    elif suffix == ".xlsx":
        from lexsmith.tables.writers import write_sheets

        write_sheets({**overview_tables(markup), "Findings": main_table(markup)}, out)
    elif suffix == ".csv":
        from lexsmith.tables.writers import write_parts

        write_parts(main_table(markup), out)
    else:
        if suffix == ".html":
            from lexsmith.reviewing.outputs.page import page_of

            pieces = page_of(markup)
        else:
            pieces = json_pieces(sections)
        with out.writing() as scratch, scratch.open("w", encoding="utf-8", errors="backslashreplace") as file:
            file.writelines(pieces)


def _write_commented_copy(markup: Markup, out: Destination, internal: bool) -> None:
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
    write_comments(Path(marked.document.file), comments, out.path, out.overwrite)


def _comment(note: Note) -> str:
    title = " · ".join((note.kind.label, *note.tags.values()))
    return "\n".join((title, *(f"{name}: {remark}" for name, remark in note.remarks.items())))


def _overview_comment(overview: Overview) -> str:
    lines = [" · ".join(filter(None, row.cells)) for row in overview.rows]
    return "\n".join((overview.title, *lines)) if lines else ""
