"""How a browser shows one element: whether its words count, and what stands in for a control or a picture."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser, LexborNode
from tinycss2.color3 import parse_color

from lexsmith.documents.pictures import could_be_a_page, points
from lexsmith.documents.web.counters import list_format
from lexsmith.documents.web.linked_files import is_remote, linked_bytes
from lexsmith.documents.web.style_sheets import Style

Attributes = Mapping[str, str | None]
Colour = tuple[float, ...]

WHITE = (1.0, 1.0, 1.0)

_ZERO = re.compile(r"(?:0+\.?0*|\.0+)(?:[a-z]+|%)?(?:$|[ /])")
_FOLDING_CLASS = re.compile(r"accordion|collaps|tab-?(?:pane|content)", re.IGNORECASE)
_COLOURED_BY_BROWSERS = frozenset({"a", "mark", "button", "input", "select", "textarea"})
_WITH_A_LOOK = _COLOURED_BY_BROWSERS | {
    "del",
    "s",
    "strike",
    "sup",
    "font",
    "table",
    "ol",
    "ul",
    "li",
    "body",
}
_WITHOUT_TEXT = frozenset({"hidden", "password", "submit", "reset", "button", "image", "file", "color"})


@dataclass(frozen=True)
class Look:
    """What an element passes on to those inside it."""

    struck: bool = False
    invisible: bool = False
    has_no_size: bool = False
    raised: bool = False
    font: str = ""
    list_format: str = "bullet"
    colour: Colour | None = None
    background: Colour | None = None
    """Either is None where it is not known."""

    @property
    def is_shown(self) -> bool:
        return not (self.struck or self.invisible or self.has_no_size)

    @property
    def blends_in(self) -> bool:
        return self.colour is not None and self.colour == self.background

    def within(self, name: str, attributes: Attributes, style: Style) -> "Look":
        if not style and name not in _WITH_A_LOOK and attributes.keys().isdisjoint(("bgcolor", "background")):
            return self
        decoration = style.get("text-decoration", "line-through" if name in ("s", "strike") else "")
        has_no_size = self.has_no_size and name != "table" and "size" not in attributes
        if "font-size" in style:
            has_no_size = _ZERO.match(style["font-size"]) is not None
        visibility = style.get("visibility")
        font = style.get("font-family") or (name == "font" and attributes.get("face")) or self.font
        kind = list_format(style.get("list-style", ""))
        if name in ("ol", "ul", "li"):
            kind = (
                kind
                or list_format(attributes.get("type") or "")
                or {"ol": "decimal", "ul": "bullet"}.get(name)
            )
        ink = style.get("color") or attributes.get("text" if name == "body" else "color")
        paint = style.get("background-color") or attributes.get("bgcolor") or "none"
        background = self.background if paint in ("none", "transparent") else _colour(paint)
        has_picture = style.get("background-image", "none") != "none" or "background" in attributes
        return Look(
            # A deletion is one however it is drawn, and no element inside a struck one can undo the line.
            struck=self.struck or name == "del" or "line-through" in decoration,
            invisible=visibility in ("hidden", "collapse") or (self.invisible and visibility != "visible"),
            has_no_size=has_no_size,
            raised=self.raised or name == "sup" or style.get("vertical-align") == "super",
            font=font.partition(",")[0].strip("\"' "),
            list_format=kind or self.list_format,
            colour=_colour(ink) if ink else None if name in _COLOURED_BY_BROWSERS else self.colour,
            background=None if has_picture else background,
        )


@lru_cache(maxsize=256)
def _colour(written: str) -> Colour | None:
    """Only an opaque one."""
    try:
        parsed = parse_color(written[:100])
    except ValueError:
        return None
    return parsed[:3] if isinstance(parsed, tuple) and parsed[3] == 1 else None


def is_removed(name: str, attributes: Attributes, style: Style) -> bool:
    """Whether nothing in the element can be seen."""
    if name in ("html", "body"):
        # A page that hides itself does so only until its scripts have run.
        return False
    if not style:
        return "hidden" in attributes
    is_flat = _ZERO.match(style.get("height", "")) is not None
    return (
        style.get("display", "none" if "hidden" in attributes else "") == "none"
        or style.get("mso-hide") == "all"
        # A whole section is transparent only until it fades in.
        or (name in ("span", "font", "p", "li") and _ZERO.match(style.get("opacity", "")) is not None)
        or (is_flat and style.get("overflow") == "hidden" and name in ("div", "p", "section", "li"))
        or (style.get("left", "").startswith("-") and points(style["left"][1:]) > 700)
        or re.fullmatch(r"rect\((?:[01](?:px)?[, ]*){4}\)", style.get("clip", "")) is not None
    )


def opened_by_controls(page: LexborHTMLParser) -> set[str]:
    """The ids of the elements that a button or a tab opens."""
    names = ("aria-controls", "data-bs-target", "data-target")
    controls = (node.attributes for node in page.css(", ".join(f"[{name}]" for name in names)))
    return {
        word.lstrip("#") for each in controls for name in names for word in (each.get(name) or "").split()
    }


def is_folded(name: str, attributes: Attributes, opened: set[str]) -> bool:
    """Whether it is hidden only until its reader clicks, as terms in tabs and accordions are."""
    return name in ("div", "section", "article", "dd") and (
        attributes.get("id") in opened
        or attributes.get("role") in ("tabpanel", "region")
        or attributes.get("hidden") == "until-found"
        or _FOLDING_CLASS.search(attributes.get("class") or "") is not None
    )


def control_text(node: LexborNode, attributes: Attributes) -> str:
    """What an `input` or a `select` shows."""
    if node.tag == "select":
        options = node.css("option")
        chosen = [option for option in options if "selected" in option.attributes]
        if "multiple" not in attributes:
            chosen = chosen[-1:] or [each for each in options if "disabled" not in each.attributes][:1]
        return ", ".join(option.attributes.get("label") or option.text().strip() for option in chosen)
    kind = (attributes.get("type") or "").lower()
    if kind in ("checkbox", "radio"):
        return " ☒ " if "checked" in attributes else " ☐ "
    return "" if kind in _WITHOUT_TEXT else attributes.get("value") or ""


def is_large_picture(attributes: Attributes, style: Style, pixels: tuple[int, int] | None) -> bool:
    declared = [style.get(side) or attributes.get(side) or "" for side in ("width", "height")]
    width, height = points(declared[0]), 0 if declared[1].endswith("%") else points(declared[1])
    if pixels and not (width and height):
        across, down = pixels
        scale = (width / across or height / down or points("1px")) if across and down else 0
        width, height = across * scale, down * scale
    return could_be_a_page(width, height)


def is_embedded_document(name: str, attributes: Attributes, folder: Path | None) -> bool:
    """Of a frame or an object. Most that lead to other sites are videos and counters."""
    address = attributes.get("src") or attributes.get("data") or ""
    if name == "frame" or attributes.get("srcdoc"):
        return True
    if re.search(r"\.(?:pdf|docx?|rtf)\b|^data:application/pdf", address[:2000], re.IGNORECASE):
        return True
    is_page = not is_remote(address) and re.search(r"\.(?:x?html?|txt)$", address, re.IGNORECASE)
    return bool(is_page and linked_bytes(address, folder))
