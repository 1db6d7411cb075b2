"""What a DOCX file's styles say of a paragraph or a run: above all, whether its words count."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lexsmith.documents.word.package import Element, Package, attribute, child, is_on, tag

UNKNOWN_FILL = "?"

_Settings = dict[str, bool | str]
_SWITCHES = frozenset({"vanish", "strike", "dstrike"})
_LONGEST_LINEAGE = 100
_HIGHLIGHTS = {"none": "", "white": "ffffff", "black": "000000"}
_TOGGLES = ("vanish", "strike")
# In the order in which they override each other, each with its bit in a table's `tblLook`.
_TABLE_EDGES = {"firstColumn": 0x80, "lastColumn": 0x100, "firstRow": 0x20, "lastRow": 0x40}


@dataclass(frozen=True)
class Look:
    hidden: bool
    struck: bool
    raised: bool
    font: str
    font_beyond_ascii: str
    colour: str
    """In hexadecimal, or empty where Word chooses one that can be read."""
    fill: str
    """The run's own highlight or shading."""


@dataclass(frozen=True)
class TablePlace:
    """A table's style, and the parts of that style which apply to one cell."""

    style: str | None
    regions: tuple[str, ...]


class Styles:
    def __init__(self, package: Package) -> None:
        self._styles = {
            attribute(style, "styleId"): style for style in package.children_of("styles", "style")
        }
        self._default_styles = {
            attribute(style, "type"): name
            for name, style in self._styles.items()
            if attribute(style, "default") in ("1", "true", "on")
        }
        defaults = next(package.children_of("styles", "docDefaults"), None)
        self._defaults = _settings(child(defaults, "rPrDefault", "rPr"))
        self._looks: dict[object, Look] = {}

    def lineage(self, name: str | None, kind: str = "paragraph") -> Iterator[tuple[str, Element]]:
        """A style, then those that it is based on."""
        name = name if name and name in self._styles else self._default_styles.get(kind)
        seen: set[str] = set()
        while name and name in self._styles and name not in seen and len(seen) < _LONGEST_LINEAGE:
            seen.add(name)
            yield name, self._styles[name]
            name = attribute(child(self._styles[name], "basedOn"))

    def is_heading(self, name: str | None) -> bool:
        names = (attribute(child(style, "name")) or "" for _, style in self.lineage(name))
        return any(shown.lower().startswith(("heading", "title")) for shown in names)

    def outline_level(self, properties: Element | None) -> int | None:
        """From 0, for a paragraph in one of the numbered heading styles."""
        for _, style in self.lineage(attribute(child(properties, "pStyle"))):
            if heading := re.fullmatch(r"heading ([1-9])", (attribute(child(style, "name")) or "").lower()):
                return int(heading[1]) - 1
        return None

    def look(self, properties: Element | None, paragraph_style: str | None, place: TablePlace | None) -> Look:
        """Of a run or a paragraph mark with these properties."""
        direct = _settings(properties)
        key = paragraph_style, place, *direct.items()
        if key not in self._looks:
            shown = self._from_styles(str(direct.get("rStyle", "")), paragraph_style, place) | direct
            self._looks[key] = Look(
                hidden=bool(shown.get("vanish")),
                struck=bool(shown.get("strike") or shown.get("dstrike")),
                raised=shown.get("vertAlign") == "superscript",
                font=str(shown.get("ascii", "")),
                font_beyond_ascii=str(shown.get("hAnsi", "")),
                colour=str(shown.get("color", "")).lower().replace("auto", ""),
                fill=_HIGHLIGHTS.get(str(shown.get("highlight", "none")), UNKNOWN_FILL)
                or str(shown.get("shd", "")),
            )
        return self._looks[key]

    def _from_styles(self, character: str, paragraph: str | None, place: TablePlace | None) -> _Settings:
        layers = [self._inherited(paragraph, "paragraph"), self._inherited(character, "character")]
        if place:
            layers.insert(0, self._inherited(place.style, "table", place.regions))
        shown = self._defaults | {name: value for layer in layers for name, value in layer.items()}
        for name in _TOGGLES:
            # Each kind of style reverses these: a struck character style in a struck paragraph is plain.
            default = bool(self._defaults.get(name))
            reversals = sum(layer.get(name, default) != default for layer in layers)
            shown[name] = default != bool(reversals % 2)
        return shown

    def _inherited(self, name: str | None, kind: str, regions: tuple[str, ...] = ()) -> _Settings:
        """Among styles based on each other, the nearest one that sets a property decides."""
        styles = [style for _, style in self.lineage(name, kind)][::-1]
        parts = [part for style in styles for part in style.iterchildren("{*}tblStylePr")]
        sources = styles + [part for region in regions for part in parts if attribute(part, "type") == region]
        return {key: value for source in sources for key, value in _settings(child(source, "rPr")).items()}


def table_places(table: Element, widths: list[int]) -> list[list[TablePlace]]:
    """For each cell, given how many each row has."""
    style, look = attribute(child(table, "tblPr", "tblStyle")), child(table, "tblPr", "tblLook")
    mask = attribute(look) or "04A0"
    bits = int(mask, 16) if re.fullmatch(r"[0-9A-Fa-f]{1,4}", mask) else 0
    uses = {
        name: attribute(look, name) in ("1", "true", "on") if attribute(look, name) else bool(bits & bit)
        for name, bit in {**_TABLE_EDGES, "noHBand": 0x200, "noVBand": 0x400}.items()
    }

    def place(row: int, column: int) -> TablePlace:
        regions = ["wholeTable"]
        at_edges = (column == 0, column == widths[row] - 1, row == 0, row == len(widths) - 1)
        if not uses["noVBand"] and column >= uses["firstColumn"]:
            regions.append(f"band{(column - uses['firstColumn']) % 2 + 1}Vert")
        if not uses["noHBand"] and row >= uses["firstRow"]:
            regions.append(f"band{(row - uses['firstRow']) % 2 + 1}Horz")
        for name, is_there in zip(_TABLE_EDGES, at_edges, strict=True):
            if is_there and uses[name]:
                regions.append(name.replace("Column", "Col"))
        return TablePlace(style, tuple(regions))

    return [[place(row, column) for column in range(width)] for row, width in enumerate(widths)]


def fill_of(shading: Element | None) -> str:
    """The colour of a `shd` element, or nothing if what is behind shows through."""
    pattern, fill = attribute(shading) or "clear", (attribute(shading, "fill") or "auto").lower()
    if pattern == "nil" or (pattern, fill) == ("clear", "auto"):
        return UNKNOWN_FILL * bool(attribute(shading, "themeFill"))
    return fill if pattern == "clear" else UNKNOWN_FILL


def _settings(properties: Element | None) -> _Settings:
    found: _Settings = {}
    for setting in () if properties is None else properties:
        name = tag(setting)
        if name in _SWITCHES:
            found[name] = is_on(setting)
        elif name in ("rStyle", "vertAlign", "color", "highlight"):
            found[name] = attribute(setting) or ""
        elif name == "shd":
            found[name] = fill_of(setting)
        elif name == "rFonts":
            for slot in ("ascii", "hAnsi"):
                if font := attribute(setting, f"{slot}Theme") or attribute(setting, slot):
                    found[slot] = font
    return found
