"""The words that a paragraph's runs show, and the element behind each character."""

import re
from dataclasses import dataclass, field

from lexsmith.documents.equations import joined, raised, word_equation
from lexsmith.documents.symbols import as_shown
from lexsmith.documents.word.fields import Field, FieldResults
from lexsmith.documents.word.numbering import Numbering
from lexsmith.documents.word.package import Element, attribute, child, inside, tag
from lexsmith.documents.word.shading import Shading
from lexsmith.documents.word.styles import Look, Styles, TablePlace

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_INLINE = ("r", "fldSimple", "oMath", "oMathPara", "subDoc", "sdt")
_PRIVATE_SIGN = re.compile("[\uf020-\uf0ff]")
_OBJECTS = frozenset({"drawing", "pict", "object", "AlternateContent"})


@dataclass(frozen=True)
class Piece:
    """The text that one child of a run, or one equation, contributes from an offset on."""

    start: int
    text: str
    element: Element
    field: Field | None = None
    """The outermost field that works this text out."""
    skipped: int = 0
    """How many characters of the element come before this text."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass
class NoteCall:
    kind: str
    identifier: str | None
    page: int
    section: int
    is_shown: bool
    mark: str | None
    """One that the author typed, such as `*`. It takes no number from the count."""


@dataclass
class Draft:
    """A paragraph being read. One whose mark is deleted or hidden flows on into the next."""

    page: int
    pieces: list[Piece] = field(default_factory=list)
    page_turns: list[tuple[int, int]] = field(default_factory=list)
    objects: list[Element] = field(default_factory=list)
    length: int = 0
    number: str = ""
    level: int | None = None


class RunReader:
    def __init__(
        self, styles: Styles, shading: Shading, numbering: Numbering, values: dict[Element, str]
    ) -> None:
        """`values` are shown in place of the elements that they are given for."""
        self.notices: dict[str, None] = {}
        self.calls: list[NoteCall] = []
        self.results = FieldResults(numbering)
        self.open_fields: list[Field] = []
        self.page = 1
        self.page_is_blank = True
        self.section = 0
        self._styles, self._shading = styles, shading
        self._values = values
        self._draft = Draft(1)
        self._paragraph: Element = None
        self._properties: Element | None = None
        self._style: str | None = None
        self._place: TablePlace | None = None
        self._awaits_mark = False

    def read(self, paragraph: Element, draft: Draft, place: TablePlace | None) -> None:
        self._draft, self._properties, self._place = draft, child(paragraph, "pPr"), place
        self._style, self._awaits_mark = attribute(child(self._properties, "pStyle")), False
        self._paragraph = paragraph
        self._read_inline(paragraph)
        # Only a condition's code runs over paragraphs. Any other was left open, and would hide all the rest.
        while self.open_fields and not self.open_fields[-1].shows_result:
            if self.open_fields[-1].code.lstrip().upper().startswith("IF"):
                break
            self.open_fields.pop()

    def turn_page(self, draft: Draft) -> None:
        """Word records a break of its own after some forced ones: the two are one."""
        if not self.page_is_blank:
            self.page += 1
            self.page_is_blank = True
            draft.page_turns.append((draft.length, self.page))

    def _read_inline(self, container: Element) -> None:
        for element in inside(container, _INLINE):
            name = tag(element)
            if name == "r":
                self._read_run(element)
            elif name == "fldSimple":
                self._begin_field(element, attribute(element, "instr") or "")
                self._begin_result()
                self._read_inline(element)
                self._end_field(element, self._look(child(element, "r", "rPr")))
            elif name == "sdt":
                self._add(self._values.get(element, ""), element, self._look(None))
                self._read_inline(element)
            elif name == "subDoc":
                self._draft.objects.append(element)
            else:
                self._add(joined(self._last_text(), word_equation(element)), element, self._look(None))

    def _read_run(self, run: Element) -> None:
        look = self._look(run[0] if len(run) and tag(run[0]) == "rPr" else child(run, "rPr"))
        for element in run:
            name = tag(element)
            if element in self._values:
                self._add(self._values[element], element, look)
            elif name == "t":
                self._add(_as_displayed((element.text or "").replace("\n", " "), look), element, look)
            elif name != "rPr":
                self._add(self._text_of(element, name, look), element, look)

    def _look(self, properties: Element | None) -> Look:
        return self._styles.look(properties, self._style, self._place)

    def _text_of(self, element: Element, name: str, look: Look) -> str:
        if name == "lastRenderedPageBreak" or (name == "br" and attribute(element, "type") == "page"):
            self.turn_page(self._draft)
        elif name == "fldChar":
            stage = attribute(element, "fldCharType")
            if stage == "begin":
                self._begin_field(element, "")
            elif stage == "separate":
                self._begin_result()
            else:
                self._end_field(element, look)
        elif name == "instrText" and self.open_fields and len(self.open_fields[-1].code) < 2000:
            self.open_fields[-1].code += element.text or ""
        elif name in ("footnoteReference", "endnoteReference"):
            self._awaits_mark = attribute(element, "customMarkFollows") in ("1", "true", "on")
            kind, identifier = name.removesuffix("Reference"), attribute(element, "id")
            is_shown, mark = not (look.hidden or look.struck), "" if self._awaits_mark else None
            self.calls.append(NoteCall(kind, identifier, self.page, self.section, is_shown, mark))
        elif name == "sym":
            return _sign(element)
        elif name == "AlternateContent" and (sign := child(element, "Choice", "symEx")) is not None:
            return _sign(sign)
        elif name in _OBJECTS and not look.hidden:
            self._draft.objects.append(element)
        elif name == "ruby":
            return "".join(text.text or "" for text in inside(element, ("t",)))
        return _CHARACTERS.get(name, "")

    def _begin_field(self, element: Element, code: str) -> None:
        # Word nests fields twenty deep at most.
        del self.open_fields[:-20]
        self.open_fields.append(Field(element, code))

    def _begin_result(self) -> None:
        if self.open_fields:
            self.open_fields[-1].close_code()
            self.open_fields[-1].shows_result = True

    def _end_field(self, element: Element, look: Look) -> None:
        if not self.open_fields:
            return
        self._begin_result()
        ended = self.open_fields.pop()
        ended.end = element
        result = self.results.result(ended, self._properties)
        if not ended.has_result:
            self._add(result, element, look, ended)

    def _add(self, text: str, element: Element, look: Look, source: Field | None = None) -> None:
        if not text:
            return
        if self.open_fields:
            if any(not each.shows_result or self.results.overrides(each) for each in self.open_fields):
                return
            for each in self.open_fields:
                each.has_result = True
            source = next((each for each in self.open_fields if not each.is_typed), source)
        if self._awaits_mark:
            self._awaits_mark = False
            if len(text.strip()) <= 10:
                self.calls[-1].mark = text.strip()
                return
        if look.hidden or look.struck:
            if text.strip():
                left_out = "hidden" if look.hidden else "struck-out"
                self.notices[f"has {left_out} text, which was left out."] = None
            return
        if not text.isspace() and self._shading.hides(look, self._paragraph, self._place):
            # Such words still take their room, so the words around them do not run together.
            self.notices["has hidden text, which was left out."] = None
            if self._last_text()[-1:].strip() and (space := re.search(r"\s", text)):
                self._draft.pieces.append(Piece(self._draft.length, " ", element, source, space.start()))
                self._draft.length += 1
            return
        if look.raised:
            text = raised(self._last_text(), text)
        self._draft.pieces.append(Piece(self._draft.length, text, element, source))
        self._draft.length += len(text)
        self.page_is_blank &= text.isspace()

    def _last_text(self) -> str:
        return self._draft.pieces[-1].text if self._draft.pieces else ""


def _as_displayed(text: str, look: Look) -> str:
    if text.isascii():
        return as_shown(text, look.font) if look.font else text
    shown = as_shown(text, look.font_beyond_ascii or look.font)
    # A sign that has lost its font is nearly always one of Symbol's.
    return _PRIVATE_SIGN.sub(lambda sign: as_shown(sign[0], "Symbol") or " ", shown)


def _sign(element: Element) -> str:
    try:
        sign = as_shown(
            chr(int(attribute(element, "char") or "", 16)), attribute(element, "font") or "Symbol"
        )
    except (ValueError, OverflowError):
        return " "
    return sign if sign.isprintable() else " "
