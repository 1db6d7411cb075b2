"""Word's fields. Most carry their result; form fields, signs and numbers are worked out on display."""

import re
from collections import Counter
from dataclasses import dataclass, field

from lexsmith.documents.numerals import format_number
from lexsmith.documents.symbols import as_shown
from lexsmith.documents.word.numbering import Numbering
from lexsmith.documents.word.package import Element, attribute, child, integer, is_on

PAGE_NUMBER = "\ue000"
"""Stands for a page number in a header or a footer, until it is cut out with the words around it."""

_PAGE_FIELDS = ("PAGE", "NUMPAGES", "SECTIONPAGES")
_FORMATS = {
    "alphabetic": "lowerLetter", "ALPHABETIC": "upperLetter", "roman": "lowerRoman", "ROMAN": "upperRoman",
    "Roman": "upperRoman", "Alphabetic": "upperLetter", "CardText": "cardinalText", "OrdText": "ordinalText",
}  # fmt: skip


@dataclass(eq=False)
class Field:
    begin: Element
    """The first `fldChar`, or the whole `fldSimple`."""
    code: str = ""
    end: Element | None = None
    shows_result: bool = False
    """Its code has been read, and what follows is its stored result."""
    has_result: bool = False
    words: list[str] = field(default_factory=list)
    """The code, once it is complete."""

    @property
    def name(self) -> str:
        return self.words[0].upper() if self.words else ""

    @property
    def is_typed(self) -> bool:
        """Its result is text that people edit, which Word does not work out again."""
        return self.name in ("HYPERLINK", "FORMTEXT")

    def close_code(self) -> None:
        tokens = re.findall(r'"([^"]*)"|(\\.|[^\s"\\]+)', self.code[:2000])
        self.words = [quoted or bare for quoted, bare in tokens]

    def switch(self, letter: str) -> str | None:
        """What follows a switch such as `\\l`; None without the switch."""
        later = [*self.words[1:], ""]
        pairs = zip(self.words, later, strict=True)
        return next((value for word, value in pairs if word.lower() == f"\\{letter}"), None)

    def number(self, letter: str) -> int | None:
        value = self.switch(letter) or ""
        return int(value) if re.fullmatch(r"\d{1,9}", value) else None

    @property
    def argument(self) -> str:
        return self.words[1] if self.words[1:] and not self.words[1].startswith("\\") else ""


class FieldResults:
    def __init__(self, numbering: Numbering) -> None:
        self.in_margin = False
        self._numbering = numbering
        self._sequences: Counter[str] = Counter()

    def overrides(self, field: Field) -> bool:
        """Whether a stored result, if there is one, is to be ignored."""
        if field.name in _PAGE_FIELDS:
            return self.in_margin
        is_choice = field.name in ("FORMCHECKBOX", "FORMDROPDOWN")
        return is_choice and child(field.begin, "ffData") is not None

    def result(self, field: Field, paragraph_properties: Element | None) -> str:
        """Called once for each field, in order, since some of them count."""
        form = child(field.begin, "ffData")
        match field.name:
            case "FORMCHECKBOX":
                state = child(form, "checkBox", "checked")
                return "☒" if is_on(child(form, "checkBox", "default") if state is None else state) else "☐"
            case "FORMDROPDOWN":
                return _chosen(child(form, "ddList"))
            case "FORMTEXT":
                return attribute(child(form, "textInput", "default")) or ""
            case "LISTNUM":
                level, start = field.number("l"), field.number("s")
                return self._numbering.next_listnum(paragraph_properties, field.argument, level, start)
            case "AUTONUM" | "AUTONUMLGL" | "AUTONUMOUT":
                return _autonum(field, self._numbering.next_autonum(paragraph_properties, field.name))
            case "SEQ":
                return self._next_in_sequence(field)
            case "SYMBOL" if re.fullmatch(r"\d{1,4}|0x[0-9a-fA-F]{1,4}", field.argument):
                code = int(field.argument, 16 if "x" in field.argument else 10)
                sign = chr(code) if 0x20 <= code < 0xD800 or 0xE000 < code < 0xFFFE else " "
                return as_shown(sign, field.switch("f") or "")
            case "MACROBUTTON" | "GOTOBUTTON":
                return "".join(field.code.split(None, 2)[2:]).strip()
            case "EQ":
                formula = re.sub(
                    r"(?i)\\f\s*\(([^,;()]*)[,;]([^()]*)\)", r"\1/\2", field.code.strip()[2:2000]
                )
                return " ".join(re.sub(r"\\[a-zA-Z]+\d*", "", formula).split())
        return PAGE_NUMBER if self.overrides(field) else ""

    def _next_in_sequence(self, field: Field) -> str:
        name, restart = field.argument.lower(), field.number("r")
        step = field.switch("c") is None
        self._sequences[name] = self._sequences[name] + step if restart is None else restart
        return "" if field.switch("h") is not None else _formatted(field, self._sequences[name])


def _chosen(dropdown: Element | None) -> str:
    entries = [] if dropdown is None else list(dropdown.iterchildren("{*}listEntry"))
    place = integer(child(dropdown, "result"))
    if place is None:
        place = integer(child(dropdown, "default")) or 0
    return (attribute(entries[place]) or "") if 0 <= place < len(entries) else ""


def _autonum(field: Field, number: str) -> str:
    if field.name == "AUTONUMOUT":
        return number
    if field.name == "AUTONUM":
        number = f"{_formatted(field, int(number[:-1]))}."
    if field.switch("e") is not None:
        number = number[:-1]
    return number.replace(".", (field.switch("s") or ".")[0])


def _formatted(field: Field, number: int) -> str:
    return format_number(number, _FORMATS.get(field.switch("*") or "", "decimal"))
