"""The numbers that Word shows before paragraphs and in fields. The file holds only the rules for them."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from lexsmith.documents.numerals import format_number
from lexsmith.documents.word.package import Element, Package, attribute, child, integer, is_on
from lexsmith.documents.word.styles import Styles

_LEVELS = range(9)
_FORMAT_OF_SAMPLE = {
    "1": "decimal", "a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman",
}  # fmt: skip


@dataclass(frozen=True)
class _Level:
    start: int
    format: str
    pattern: str
    style: str | None = None
    restarts_after: int | None = None
    """The deepest level, from 1, after which this one begins again; 0 for never."""
    all_decimal: bool = False
    capitals: bool = False
    hidden: bool = False


def _like(samples: str) -> dict[int, _Level]:
    return {
        depth: _Level(1, _FORMAT_OF_SAMPLE[sample.strip("().")], re.sub(r"\w", f"%{depth + 1}", sample))
        for depth, sample in enumerate(samples.split())
    }


_OUTLINE = _like("I. A. 1. a) (1) (a) (i) (a) (i)")
_LEGAL = {depth: _Level(1, "decimal", "".join(f"%{n + 1}." for n in range(depth + 1))) for depth in _LEVELS}
# Word's own lists, which no file defines.
_BUILT_IN = {
    "numberdefault": _like("1) a) i) (1) (a) (i) 1. a. i."),
    "outlinedefault": _OUTLINE,
    "legaldefault": _LEGAL,
    "AUTONUM": _like("1. " * 9),
    "AUTONUMOUT": _OUTLINE,
    "AUTONUMLGL": _LEGAL,
}


class Numbering:
    def __init__(self, package: Package, styles: Styles) -> None:
        self._styles = styles
        self._definitions = {
            attribute(definition, "abstractNumId"): definition
            for definition in package.children_of("numbering", "abstractNum")
        }
        self._instances = {attribute(num, "numId"): num for num in package.children_of("numbering", "num")}
        self._lists: dict[str, tuple[str | None, dict[int, _Level]]] = {
            name: (name, levels) for name, levels in _BUILT_IN.items()
        }
        self._named = {name: name for name in _BUILT_IN}
        for list_id, instance in reversed(self._instances.items()):
            definition = self._definitions.get(attribute(child(instance, "abstractNumId")))
            if list_id and (name := attribute(child(definition, "name"))):
                self._named[name.lower()] = list_id
        self._last_list = "numberdefault"
        self._heading_depths: dict[str, int] = {}
        self._restarts: dict[tuple[str, int], int] = {}
        # Lists that share a definition share their counters: 1, 2, some bullets, then 3.
        self._counters: dict[str | None, dict[int, int]] = defaultdict(dict)

    def next_number(self, properties: Element | None) -> tuple[str, int | None]:
        """Count a paragraph with these properties, and return its displayed number and its level."""
        list_id, depth = self._membership(properties)
        if depth not in self._list(list_id)[1]:
            return "", None
        return self._count(list_id, depth), depth

    def next_listnum(
        self, properties: Element | None, name: str, level: int | None, start: int | None
    ) -> str:
        """Without a name, a LISTNUM field carries on the last list, a level below its own paragraph."""
        list_id = self._named.get(name.lower(), "numberdefault") if name else self._last_list
        own_list, own_depth = self._membership(properties)
        is_within = self._list(own_list)[0] == self._list(list_id)[0]
        depth = level - 1 if level else own_depth + 1 if is_within else 0
        if depth not in self._list(list_id)[1]:
            list_id, depth = "numberdefault", min(depth, _LEVELS[-1])
        if start is not None:
            self._restarts[list_id, depth] = start
        return self._count(list_id, depth)

    def next_autonum(self, properties: Element | None, field: str) -> str:
        """These fields take their level from the heading that they stand in, or stand under."""
        depth = self._styles.outline_level(properties)
        if depth is None:
            depth = min(self._heading_depths.get(field, -1) + 1, _LEVELS[-1])
        else:
            self._heading_depths[field] = depth
        return self._count(field, depth)

    def _count(self, list_id: str, depth: int) -> str:
        definition, levels = self._list(list_id)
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
            return "•"
        if not list_id.startswith("AUTONUM"):
            self._last_list = list_id
        if level.hidden:
            return ""

        def fill(placeholder: re.Match[str]) -> str:
            source = int(placeholder[1]) - 1
            if source not in counters or source not in levels:
                return ""
            kind = levels[source].format
            return format_number(
                counters[source], "decimal" if level.all_decimal and kind != "decimalZero" else kind
            )

        number = " ".join(re.sub(r"%([1-9])", fill, level.pattern[:200]).split())
        return number.upper() if level.capitals else number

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
    if padded := re.match(r"0+1,", attribute(next(element.iter("{*}numFmt"), None), "format") or ""):
        formats.append(padded[0][:-1])
    return _Level(
        start=integer(child(element, "start")) or 0,
        format=(formats[-1] if formats else None) or "decimal",
        pattern=attribute(child(element, "lvlText")) or "",
        style=attribute(child(element, "pStyle")),
        restarts_after=integer(child(element, "lvlRestart")),
        all_decimal=is_on(child(element, "isLgl")),
        capitals=is_on(child(element, "rPr", "caps")),
        hidden=is_on(child(element, "rPr", "vanish")),
    )
