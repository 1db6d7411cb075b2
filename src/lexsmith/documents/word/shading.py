"""Words that have the colour of what lies behind them, so that a reader does not see them."""

from functools import cache, cached_property, lru_cache

from lexsmith.documents.word.package import Element, Package, attribute, child, inside, tag
from lexsmith.documents.word.styles import UNKNOWN_FILL, Look, Styles, TablePlace, fill_of

_PAPER = "ffffff"
_PROPERTIES = {"tc": "tcPr", "tr": "tblPrEx", "tbl": "tblPr"}


class Shading:
    """Where it is not certain what lies behind some words, they count as seen."""

    def __init__(self, package: Package, styles: Styles) -> None:
        self._package, self._styles = package, styles
        self._of_style = cache(self._style_fill)
        self._behind = lru_cache(16)(self._paragraph_fill)
        self._of_holder = lru_cache(16)(self._holder_fill)

    def hides(self, look: Look, paragraph: Element, place: TablePlace | None) -> bool:
        return bool(look.colour) and look.colour == (look.fill or self._behind(paragraph, place, look.colour))

    def _paragraph_fill(self, paragraph: Element, place: TablePlace | None, colour: str) -> str:
        properties = child(paragraph, "pPr")
        style = attribute(child(properties, "pStyle"))
        if fill := fill_of(child(properties, "shd")) or self._of_style(style, "paragraph"):
            return fill
        for holder in paragraph.iterancestors("{*}tc", "{*}tr", "{*}tbl", "{*}txbxContent"):
            if fill := self._of_holder(holder):
                return fill
        if colour != _PAPER:
            return ""
        # White words may stand on a picture, but not if there are black ones beside them.
        runs = (run for run in inside(paragraph, ("r",)) if child(run, "t") is not None)
        looks = (self._styles.look(child(run, "rPr"), style, place) for run in runs)
        is_blank = not self._has_backdrop or any(look.colour in ("", "000000") for look in looks)
        return _PAPER if is_blank and not self._page_is_coloured else UNKNOWN_FILL

    def _holder_fill(self, holder: Element) -> str:
        name = tag(holder)
        if name == "txbxContent":
            return UNKNOWN_FILL
        properties = child(holder, _PROPERTIES[name])
        style = attribute(child(properties, "tblStyle"))
        return fill_of(child(properties, "shd")) or (self._of_style(style, "table") if name == "tbl" else "")

    def _style_fill(self, name: str | None, kind: str) -> str:
        styles = [style for _, style in self._styles.lineage(name, kind)]
        if kind == "table":
            return UNKNOWN_FILL * any(fill_of(each) for style in styles for each in style.iter("{*}shd"))
        return next(filter(None, (fill_of(child(style, "pPr", "shd")) for style in styles)), "")

    @cached_property
    def _page_is_coloured(self) -> bool:
        background = child(self._package.xml(self._package.main), "background")
        return background is not None and (attribute(background, "color") or "").lower() != _PAPER

    @cached_property
    def _has_backdrop(self) -> bool:
        """Whether a floating shape or picture could lie behind the text."""
        floating = (story.iter("{*}anchor", "{*}pict") for story in self._package.stories())
        return any(next(each, None) is not None for each in floating)
