"""Findings on the terminal."""

import re
from itertools import groupby

from rich.console import Console
from rich.table import Table
from rich.text import Text

from lexsmith.reviewing.outputs.markup import MarkedDocument, Markup, Note, Overview, Tone, with_marks

_COLOURS: dict[Tone, str] = {"red": "red", "amber": "yellow", "blue": "cyan", "grey": "dim", "plain": "none"}
_CHANGE_STYLES = {"same": "none", "old": "red", "new": "bold green"}
_CONTEXT_WORDS = 12
_WIDEST = 110
_INDENT = 3
_FLAG_CHARACTERS = 420
_MENTION_CHARACTERS = 200
_GREY_NOTES = 5
_OVERVIEW_ROWS = 40
# A document must not be able to move the cursor or recolour the terminal.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def print_markup(markup: Markup, console: Console, counts_only: bool = False) -> None:
    width = min(console.width, _WIDEST)
    for marked in markup.documents:
        lines = [_text(marked.document.file, "bold underline")]
        for name, value in marked.facts.items():
            lines += _wrapped(_text(f"{name}: {value}"), console, width, indent=0)
        console.print(Text("\n").join(lines), soft_wrap=True)
        for overview in marked.overviews:
            _print_overview(overview, console, width)
        is_apart = any(overview.rows or overview.if_empty for overview in marked.overviews)
        lines = [*[Text()] * is_apart, _tally(marked, markup), Text()]
        if not counts_only:
            lines += _notes(marked, markup, console, width)
        console.print(Text("\n").join(lines), soft_wrap=True)
    console.print(_text(markup.caveat, "dim"), soft_wrap=True)


def _print_overview(overview: Overview, console: Console, width: int) -> None:
    if not (overview.rows or overview.if_empty):
        return
    table = Table(box=None, pad_edge=False, header_style="dim")
    for column in overview.columns:
        table.add_column(_text(column), overflow="fold")
    for row in overview.rows[:_OVERVIEW_ROWS]:
        table.add_row(*map(_text, row.cells))
    console.print(Text("\n") + _text(overview.title.upper(), "bold"))
    console.print(table if overview.rows else _text(overview.if_empty), width=width)
    if len(overview.rows) > _OVERVIEW_ROWS:
        console.print(_text(f"… and {len(overview.rows) - _OVERVIEW_ROWS} more, which the HTML page lists."))


def _notes(marked: MarkedDocument, markup: Markup, console: Console, width: int) -> list[Text]:
    flags = [note for note in marked.notes if note.kind.is_flag]
    lines = [] if flags else [_text(markup.nothing_found), Text()]
    for note in flags:
        title = _text(note.kind.label.upper(), f"bold {_COLOURS[note.kind.tone]}")
        lines += _wrapped(Text(" · ").join([title, *_labels(note)]), console, width, indent=0)
        if note.redline:
            lines += _wrapped(_redline(note), console, width)
        elif note.text:
            lines += _wrapped(_quotation(marked, note, _FLAG_CHARACTERS), console, width)
        for name, remark in note.remarks.items():
            lines += _wrapped(Text.assemble(_text(f"{name}: ", "bold"), _text(remark)), console, width)
        lines.append(Text())
    others = [note for note in marked.notes if not note.kind.is_flag]
    others.sort(key=lambda note: markup.kinds.index(note.kind))
    for kind, group in groupby(others, key=lambda note: note.kind):
        notes = list(group)
        shown = notes[:_GREY_NOTES] if kind.tone == "grey" and not markup.every_sentence else notes
        lines.append(_text((kind.plural or kind.label).upper(), f"bold {_COLOURS[kind.tone]}"))
        for note in shown:
            if labels := _labels(note):
                lines += _wrapped(Text(" · ").join(labels), console, width, indent=0)
            limit = len(note.text) if markup.every_sentence else _MENTION_CHARACTERS
            lines += _wrapped(_quotation(marked, note, limit), console, width)
        if len(notes) > len(shown):
            lines.append(_text(f"… and {len(notes) - len(shown)} more, which --all and the HTML page list."))
        lines.append(Text())
    return lines


def _tally(marked: MarkedDocument, markup: Markup) -> Text:
    return Text(", ").join(
        _text(f"{count} {kind.counted(count).lower()}", _COLOURS[kind.tone] if count else "none")
        for kind, count in marked.tally(markup.kinds).items()
    )


def _labels(note: Note) -> list[Text]:
    return [_text(label) for label in (*note.tags.values(), note.place) if label]


def _quotation(marked: MarkedDocument, note: Note, limit: int) -> Text:
    """The sentence, or the part of a long one that holds the first stressed words."""
    text = note.text
    if len(text) > limit:
        pieces = marked.stressed(note, text)
        focus = len(pieces[0][0]) if len(pieces) > 1 and not pieces[0][1] else 0
        start = (
            0 if focus < limit * 3 // 4 else text.find(" ", min(focus - limit // 2, len(text) - limit)) + 1
        )
        end = start + limit
        shown = text[start:] if end >= len(text) else text[start:end].rsplit(" ", 1)[0] + " …"
        text = "… " + shown if start else shown
    lead_in = (
        note.lead_in
        if len(note.lead_in) <= _MENTION_CHARACTERS
        else "… " + note.lead_in[-_MENTION_CHARACTERS:]
    )
    pieces = marked.stressed(note, f"{lead_in} … {text}" if lead_in else text)
    return Text.assemble(
        "“", *(_text(piece, "bold underline" if on else "none") for piece, on in pieces), "”"
    )


def _redline(note: Note) -> Text:
    """Every word that differs, with some of those around it."""
    text = Text()
    for piece in note.redline:
        words = with_marks(piece).split(" ")
        if piece[1] == "same" and len(words) > 3 * _CONTEXT_WORDS:
            words[_CONTEXT_WORDS:-_CONTEXT_WORDS] = ["…"]
        text += _text(" ".join(words), _CHANGE_STYLES[piece[1]])
    return text


def _text(words: str, style: str = "none") -> Text:
    return Text.assemble((_CONTROLS.sub(" ", words), style))


def _wrapped(text: Text, console: Console, width: int, indent: int = _INDENT) -> list[Text]:
    lines = list(text.wrap(console, max(20, width - indent)))
    for line in lines:
        line.rstrip()
        line.pad_left(indent)
    return lines
