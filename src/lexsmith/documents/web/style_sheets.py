"""The CSS cascade, for the properties that change what a page says."""

import re
from collections import ChainMap, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from lexsmith.documents.pictures import points
from lexsmith.documents.web.linked_files import linked_bytes

Style = dict[str, str]

_PROPERTIES = {
    name: name
    for name in (
        "display visibility opacity mso-hide overflow left clip font-size font-family vertical-align "
        "text-decoration list-style break-before break-after padding-left margin-left width height "
        "color color-scheme background-color background-image "
        "content counter-reset counter-increment counter-set"
    ).split()
} | {
    "text-decoration-line": "text-decoration",
    "list-style-type": "list-style",
    "page-break-before": "break-before",
    "page-break-after": "break-after",
    "font": "font-size",
    "background": "background-color",
}
_PAINT = frozenset({"background-color", "background-image", "color-scheme"})
_SCREEN_WIDTH_IN_POINTS = 960
_DEEPEST_NESTING = 8
_MOST_NESTED_SELECTORS = 100
_LONGEST_VALUE = 500
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,([^()]*))?\)")
_MOST_COMPARISONS = 300_000_000
_PSEUDO_ELEMENT = re.compile(r"::?(before|after|marker)$", re.IGNORECASE)


@dataclass(frozen=True)
class _Declarations:
    normal: Style
    important: Style


class StyleSheets:
    def __init__(self, page: LexborHTMLParser, folder: Path | None) -> None:
        self.has_missing_sheet = False
        self.is_too_large = False
        self._folder = folder
        self._imported: set[str] = set()
        self._parse = cache(tinycss2.parse_blocks_contents)
        self._inline: dict[str, _Declarations] = {}
        self._matched: dict[tuple[int, str], _Declarations] = defaultdict(lambda: _Declarations({}, {}))
        rules = [rule for node in page.css("style, link") for rule in self._rules_of(node)]
        self.paints = any(not _PAINT.isdisjoint(each.normal | each.important) for _, each in rules)
        """Whether something that a rule colours could lie behind another element."""
        if rules:
            self._match(page, rules)

    def style(self, node: LexborNode, inline: str | None = None, pseudo_element: str = "") -> Style:
        """What is declared for the element itself. Do not change it: it may be shared."""
        matched = self._matched.get((node.mem_id, pseudo_element)) if self._matched else None
        if not inline:
            return matched.normal | matched.important if matched else {}
        if inline not in self._inline:
            # Filings combine a few declarations in thousands of ways, so each is parsed only once.
            parts = [inline] if "url(" in inline or "/*" in inline else inline.split(";")
            self._inline[inline] = _declarations(each for part in parts for each in self._parse(part))
        own = self._inline[inline]
        if matched:
            return matched.normal | own.normal | matched.important | own.important
        return own.normal | own.important if own.important else own.normal

    def _rules_of(self, node: LexborNode) -> Iterator[tuple[str, _Declarations]]:
        attributes = node.attributes
        if not _applies_on_screen(attributes.get("media") or "") or "disabled" in attributes:
            return
        if node.tag == "style":
            yield from self._rules(tinycss2.parse_stylesheet(node.text()), "", 0)
        elif (attributes.get("rel") or "").lower().strip() == "stylesheet":
            yield from self._linked_rules(attributes.get("href") or "", 0)

    def _linked_rules(self, address: str, depth: int) -> Iterator[tuple[str, _Declarations]]:
        if address in self._imported:
            return
        self._imported.add(address)
        sheet = linked_bytes(address, self._folder)
        if sheet is None:
            self.has_missing_sheet = True
        else:
            base = address[: address.rfind("/") + 1]
            yield from self._rules(tinycss2.parse_stylesheet_bytes(sheet)[0], base, depth)

    def _rules(
        self, rules: Sequence[Any], base: str, depth: int, outer: Sequence[str] = ()
    ) -> Iterator[tuple[str, _Declarations]]:
        """Each selector with its declarations, in order. `outer` selects the rule that these are in."""
        declared = _declarations(rules)
        if declared.normal or declared.important:
            yield from ((selector, declared) for selector in outer)
        for rule in rules if depth < _DEEPEST_NESTING else ():
            if rule.type == "qualified-rule":
                selectors = _nested(list(_selectors(rule.prelude)), outer)
                yield from self._rules(
                    tinycss2.parse_blocks_contents(rule.content), base, depth + 1, selectors
                )
            elif rule.type == "at-rule":
                name, condition = rule.lower_at_keyword, _written(rule.prelude)
                imported = re.match(r"""(?:url\(\s*)?["']?([^"')]+)["']?\s*\)?(.*)""", condition, re.DOTALL)
                if name == "import" and imported and _applies_on_screen(imported[2]):
                    yield from self._linked_rules(base + imported[1], depth + 1)
                elif rule.content and (
                    (name == "media" and _applies_on_screen(condition))
                    or (name in ("supports", "layer") and not condition.startswith("not"))
                ):
                    yield from self._rules(
                        tinycss2.parse_blocks_contents(rule.content), base, depth + 1, outer
                    )

    def _match(self, page: LexborHTMLParser, rules: Sequence[tuple[str, _Declarations]]) -> None:
        elements = page.css("*")
        names = {
            name.lower()
            for attributes in (element.attributes for element in elements)
            for name in f"{attributes.get('class') or ''} {attributes.get('id') or ''}".split()
        }
        # Most of a site's rules are for classes that this page does not use.
        used = [
            (specificity, selector, declared)
            for selector, declared in rules
            if _required_names(selector) <= names and (specificity := _specificity(selector))
        ]
        if len(used) * len(elements) > _MOST_COMPARISONS:
            self.is_too_large = True
            return
        for _, selector, declared in sorted(used, key=lambda rule: rule[0]):
            pseudo_element = _PSEUDO_ELEMENT.search(selector)
            if pseudo_element:
                selector = re.sub(r"(?<![^\s>+~])$", "*", selector[: pseudo_element.start()])
            try:
                nodes = page.css(selector)
            except SelectolaxError:
                continue
            for node in nodes:
                matched = self._matched[node.mem_id, pseudo_element[1].lower() if pseudo_element else ""]
                matched.normal.update(declared.normal)
                matched.important.update(declared.important)


def _declarations(parsed: Iterable[Any]) -> _Declarations:
    found = _Declarations({}, {})
    for declaration in parsed:
        if declaration.type != "declaration":
            continue
        name = declaration.lower_name
        if name := name if name.startswith("--") else _PROPERTIES.get(name):
            value = _written(declaration.value)
            style = found.important if declaration.important else found.normal
            style[name] = value if name == "content" else value.lower()
    return found


def _written(tokens: Sequence[Any]) -> str:
    try:
        return str(tinycss2.serialize(token for token in tokens if token.type != "comment")).strip()
    except RecursionError:
        return ""


def _selectors(prelude: Sequence[Any]) -> Iterator[str]:
    commas = [index for index, token in enumerate(prelude) if token == ","]
    for start, end in zip([-1, *commas], [*commas, len(prelude)], strict=True):
        yield _written(prelude[start + 1 : end])


def _nested(selectors: list[str], outer: Sequence[str]) -> list[str]:
    """`&` stands for the outer rule's selector, and is implied in front."""
    if not outer:
        return selectors
    whole = (
        (own if "&" in own else f"& {own}")[:_LONGEST_VALUE].replace("&", each[:_LONGEST_VALUE])
        for own in selectors
        for each in outer
    )
    return list(islice(whole, _MOST_NESTED_SELECTORS))


def with_variables(style: Style, ancestors: Callable[[], Sequence[Style]]) -> Style:
    """With each `var(--name)` replaced. `ancestors` gives their styles, the nearest first."""
    used = [name for name, value in style.items() if "var(" in value and not name.startswith("--")]
    if not used:
        return style
    scopes, resolved = ChainMap(style, *ancestors()), dict(style)
    for name in used:
        for _ in range(_DEEPEST_NESTING):
            value = resolved[name][:_LONGEST_VALUE]
            resolved[name] = _VARIABLE.sub(
                lambda use: scopes.get(use[1].lower(), use[2] or use[0]), value
            ).strip()
            if resolved[name] == value:
                break
    return resolved


def _required_names(selector: str) -> set[str]:
    """The classes and ids without which it cannot match."""
    plain = "" if "\\" in selector else re.split(r"[(\[]", selector.lower())[0]
    return set(re.findall(r"[.#]([\w-]+)", plain))


def _specificity(selector: str) -> tuple[int, int, int] | None:
    import cssselect

    try:
        return cssselect.parse(selector)[0].specificity()
    except (cssselect.SelectorError, RecursionError):
        return None


def _applies_on_screen(queries: str) -> bool:
    """On a desktop's screen, with no special preference set."""

    def holds(query: str) -> bool:
        features = re.findall(r"\(([^()]*)\)", query)
        words = set(re.sub(r"\([^()]*\)", " ", query).split())
        is_met = words <= {"all", "screen", "only", "and", "not"} and all(map(_has_feature, features))
        return is_met != ("not" in words)

    return any(map(holds, queries.lower().split(",")))


def _has_feature(feature: str) -> bool:
    bound = re.fullmatch(r"\s*(?:(min|max)-(?:device-)?width\s*:|width\s*([<>])=?)\s*(\S+)\s*", feature)
    if not bound:
        return False
    is_wider = points(bound[3].replace("rem", "em")) <= _SCREEN_WIDTH_IN_POINTS
    return is_wider == (bound[1] == "min" or bound[2] == ">")
