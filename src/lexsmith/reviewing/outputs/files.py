"""Findings in a file, whose extension picks the format."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from lexsmith.core.atomic import check_output, writing
from lexsmith.core.errors import InputError
from lexsmith.documents.read import find_documents
from lexsmith.reviewing.outputs.markup import Markup, Note

SUFFIXES = (".html", ".xlsx", ".csv", ".json", ".docx")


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


def write_findings(markup: Markup, json_value: Any, out: Path, overwrite: bool = False) -> None:
    check_destination(out, [marked.document.file for marked in markup.documents], overwrite)
    suffix = out.suffix.lower()
    # Each writer is imported on use: a review's time limit counts from the start of the process.
    if suffix == ".docx":
        _write_commented_copy(markup, out, overwrite)
    elif suffix in (".xlsx", ".csv"):
        from lexsmith.data.writers import write_table

        write_table(_columns(markup), out, overwrite)
    else:
        if suffix == ".html":
            from lexsmith.reviewing.outputs.page import render_markup

            text = render_markup(markup)
        else:
            text = json.dumps(json_value, ensure_ascii=False, indent=2, allow_nan=False) + "\n"
        with writing(out, overwrite) as scratch:
            scratch.write_text(text, encoding="utf-8", errors="backslashreplace")


def _columns(markup: Markup) -> dict[str, list[Any]]:
    """A row for each flag, then one for each unread file, lest the list be taken for complete."""
    listed = [
        (name, note)
        for marked, name in zip(markup.documents, markup.names(), strict=True)
        for note in marked.notes
        if note.kind.is_flag or markup.every_sentence
    ]
    notes = [note for _, note in listed]
    tags = dict.fromkeys(name for note in notes for name in note.tags)
    remarks = dict.fromkeys(name for note in notes for name in note.remarks)
    columns: dict[str, list[Any]] = {
        "File": [name for name, _ in listed],
        "Place": [note.place for note in notes],
        "Finding": [note.kind.label for note in notes],
        **{name: [note.tags.get(name) for note in notes] for name in tags},
        "Sentence": [f"{note.lead_in} … {note.text}" if note.lead_in else note.text for note in notes],
        **{name: [note.remarks.get(name) for note in notes] for name in remarks},
        "Confidence": [None if note.confidence is None else round(note.confidence, 2) for note in notes],
    }
    for failure in markup.failures:
        for name, values in columns.items():
            values.append({"Finding": "Not read", "Sentence": failure}.get(name))
    return columns


def _write_commented_copy(markup: Markup, out: Path, overwrite: bool) -> None:
    from lexsmith.documents.comments import Comment, write_comments

    (marked,) = markup.documents
    flags = sorted((note for note in marked.notes if note.kind.is_flag), key=lambda note: note.start)
    comments = [
        Comment(note.start, note.end, _comment(note) + (f"\n{markup.caveat}" if note is flags[0] else ""))
        for note in flags
    ]
    write_comments(Path(marked.document.file), comments, out, overwrite)


def _comment(note: Note) -> str:
    title = " · ".join((note.kind.label, *note.tags.values()))
    return "\n".join((title, *(f"{name}: {remark}" for name, remark in note.remarks.items())))
