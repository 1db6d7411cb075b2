"""The numbers that Word shows before paragraphs. The file holds only the rules that produce them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from lexsmith.documents.numerals import format_number
from lexsmith.documents.word.package import Element, Package, attribute, child, integer, is_on

_LEVELS = range(9)


@dataclass(frozen=True)
class _Level:
    start: int
    format: str
    pattern: str
    style: str | None
    restarts_after: int | None
    """The deepest level, from 1, after which this one begins again; 0 for never."""
    all_decimal: bool
    capitals: bool


class Styles:
    def __init__(self, package: Package) -> None:
        self._styles = {
            attribute(style, "styleId"): style for style in package.children_of("styles", "style")
        }
        defaults = (
            name
            for name, style in self._styles.items()
            if attribute(style, "type") == "paragraph" and attribute(style, "default") in ("1", "true")
        )
        self._default = next(defaults, None)

    def lineage(self, name: str | None) -> Iterator[tuple[str, Element]]:
        """A style, then those that it is based on."""
        name = name or self._default
        seen = set()
        while name and name in self._styles and name not in seen:
            seen.add(name)
            yield name, self._styles[name]
            name = attribute(child(self._styles[name], "basedOn"))

    def is_heading(self, name: str | None) -> bool:
        names = (attribute(child(style, "name")) or "" for _, style in self.lineage(name))
        return any(shown.lower().startswith(("heading", "title")) for shown in names)


class Numbering:
    def __init__(self, package: Package, styles: Styles) -> None:
        self._styles = styles
        self._definitions = {
            attribute(definition, "abstractNumId"): definition
            for definition in package.children_of("numbering", "abstractNum")
        }
        self._instances = {attribute(num, "numId"): num for num in package.children_of("numbering", "num")}
        self._lists: dict[str, tuple[str | None, dict[int, _Level]]] = {}
        self._restarts: dict[tuple[str, int], int] = {}
        # Lists that share a definition share their counters: 1, 2, some bullets, then 3.
        self._counters: dict[str | None, dict[int, int]] = defaultdict(dict)

    def next_number(self, properties: Element | None) -> tuple[str, int | None]:
        """Count a paragraph with these properties, and return its displayed number and its level."""
        list_id, depth = self._membership(properties)
        definition, levels = self._list(list_id)
        if depth not in levels:
            return "", None
        counters = self._counters[definition]
        for above in levels:
            if above < depth:
                counters.setdefault(above, levels[above].start)
            elif above > depth and (
                levels[above].restarts_after is None or depth < (levels[above].restarts_after or 0)
            ):
                counters.pop(above, None)
        level = levels[depth]
        counters[depth] = self._restarts.pop((list_id, depth), counters.get(depth, level.start - 1) + 1)
        if level.format == "bullet":
            return "•", depth

        def fill(placeholder: re.Match[str]) -> str:
            source = int(placeholder[1]) - 1
            if source not in counters or source not in levels:
                return ""
            kind = levels[source].format
            return format_number(
                counters[source], "decimal" if level.all_decimal and kind != "decimalZero" else kind
            )

        number = " ".join(re.sub(r"%([1-9])", fill, level.pattern[:200]).split())
        return number.upper() if level.capitals else number, depth

    def _membership(self, properties: Element | None) -> tuple[str, int]:
        """The list and the level, each from the paragraph or else from the nearest style that sets it."""
        lineage = list(self._styles.lineage(attribute(child(properties, "pStyle"))))
        sources = [child(properties, "numPr"), *(child(style, "pPr", "numPr") for _, style in lineage)]
        list_id = next(filter(None, (attribute(child(source, "numId")) for source in sources)), "0")
        depths = [integer(child(source, "ilvl")) for source in sources]
        linked = {level.style: depth for depth, level in self._list(list_id)[1].items()}
        for (name, _), depth in zip([("", None), *lineage], depths, strict=True):
            if name in linked or depth is not None:
                return list_id, linked.get(name, depth or 0)
        return list_id, 0

    def _list(self, list_id: str) -> tuple[str | None, dict[int, _Level]]:
        if list_id in self._lists:
            return self._lists[list_id]
        instance = self._instances.get(list_id) if list_id != "0" else None
        if instance is None:
            return None, {}
        definition_id = attribute(child(instance, "abstractNumId"))
        if link := attribute(child(self._definitions.get(definition_id), "numStyleLink")):
            for _, style in self._styles.lineage(link):
                if linked_id := attribute(child(style, "pPr", "numPr", "numId")):
                    definition_id = attribute(child(self._instances.get(linked_id), "abstractNumId"))
                    break
        definition = self._definitions.get(definition_id)
        elements = definition.iterchildren("{*}lvl") if definition is not None else ()
        levels = {integer(element, "ilvl") or 0: _level(element) for element in elements}
        for override in instance.iterchildren("{*}lvlOverride"):
            depth = integer(override, "ilvl") or 0
            if (element := child(override, "lvl")) is not None:
                levels[depth] = _level(element)
            if (start := integer(child(override, "startOverride"))) is not None and depth in levels:
                levels[depth] = replace(levels[depth], start=start)
                self._restarts[list_id, depth] = start
        self._lists[list_id] = definition_id, {depth: levels[depth] for depth in _LEVELS if depth in levels}
        return self._lists[list_id]


def _level(element: Element) -> _Level:
    # A custom format comes with a standard one to fall back on, which stands last.
    formats = [attribute(found) for found in element.iter("{*}numFmt")]
    return _Level(
        start=integer(child(element, "start")) or 0,
        format=(formats[-1] if formats else None) or "decimal",
        pattern=attribute(child(element, "lvlText")) or "",
        style=attribute(child(element, "pStyle")),
        restarts_after=integer(child(element, "lvlRestart")),
        all_decimal=is_on(child(element, "isLgl")),
        capitals=is_on(child(element, "rPr", "caps")),
    )
