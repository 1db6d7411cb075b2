"""The numbers that a browser counts for list items and for `::before`."""

import re
from collections import defaultdict
from collections.abc import Mapping

import tinycss2

from lexsmith.documents.numerals import format_number
from lexsmith.documents.web.style_sheets import Style

LIST_ITEM = "list-item"
_FORMATS = {
    "none": "none", "disc": "bullet", "circle": "bullet", "square": "bullet",
    "decimal": "decimal", "1": "decimal", "decimal-leading-zero": "decimalZero",
    "a": "lowerLetter", "lower-alpha": "lowerLetter", "lower-latin": "lowerLetter",
    "A": "upperLetter", "upper-alpha": "upperLetter", "upper-latin": "upperLetter",
    "i": "lowerRoman", "lower-roman": "lowerRoman", "I": "upperRoman", "upper-roman": "upperRoman",
}  # fmt: skip
_CHINESE_FORMATS = {
    "cjk-ideographic": "chineseCountingThousand", "cjk-decimal": "ideographDigital",
    "trad-chinese-informal": "chineseCountingThousand", "simp-chinese-informal": "chineseCountingThousand",
    "trad-chinese-formal": "ideographLegalTraditional", "simp-chinese-formal": "chineseLegalSimplified",
    "cjk-heavenly-stem": "ideographTraditional", "cjk-earthly-branch": "ideographZodiac",
}  # fmt: skip
_LONGEST_CONTENT = 1000


def list_format(declared: str) -> str | None:
    """The number format in a `list-style` or a `type` attribute."""
    found = [kind for word in declared.split() if (kind := _FORMATS.get(word) or _CHINESE_FORMATS.get(word))]
    # In "none decimal", the none is for the picture.
    return next((kind for kind in found if kind != "none"), found[0] if found else None)


class Counters:
    def __init__(self) -> None:
        self._values: dict[str, list[int]] = defaultdict(list)
        self._begun: dict[int, set[str]] = defaultdict(set)

    def apply(self, style: Style, depth: int, implied: Style | None = None) -> None:
        """`implied` is what an element such as `ol` or `li` does to the count of items by itself."""
        for action, default in (("counter-reset", 0), ("counter-increment", 1), ("counter-set", 0)):
            declared = f"{implied.get(action, '') if implied else ''} {style.get(action, '')}"
            for name, value in dict(re.findall(r"([^\W\d][\w-]*)\s*(-?\d{1,9})?", declared[:200])).items():
                values = self._values[name]
                if (action == "counter-reset" or not values) and name not in self._begun[depth]:
                    self._begun[depth].add(name)
                    values.append(0)
                values[-1] = int(value or default) + (values[-1] if action == "counter-increment" else 0)

    def leave(self, depth: int) -> None:
        """A counter lasts to the end of the parent of the element that began it."""
        for name in self._begun.pop(depth + 1, ()):
            self._values[name].pop()

    def marker(self, kind: str) -> str:
        if kind == "bullet":
            return "•"
        shown = format_number(self._values[LIST_ITEM][-1], kind)
        return shown and shown + ("、" if kind in _CHINESE_FORMATS.values() else ".")

    def content(self, declared: str, attributes: Mapping[str, str | None]) -> str:
        """The text that a `content` property shows."""
        text = ""
        for token in tinycss2.parse_component_value_list(declared[:_LONGEST_CONTENT]):
            if token == "/":
                break
            if token.type == "string":
                text += token.value
            elif token.type == "function":
                words = [each.value for each in token.arguments if each.type in ("ident", "string")]
                text += self._function(token.lower_name, words, attributes) if words else ""
        return "".join(sign if sign.isprintable() else " " for sign in text[:_LONGEST_CONTENT])

    def _function(self, name: str, words: list[str], attributes: Mapping[str, str | None]) -> str:
        if name == "attr":
            return attributes.get(words[0].lower()) or ""
        if name not in ("counter", "counters"):
            return ""
        values = self._values[words[0].lower()][-9 if name == "counters" else -1 :] or [0]
        kind = list_format(words[-1]) if len(words) > 1 + (name == "counters") else None
        return "".join(words[1:2]).join(format_number(value, kind or "decimal") for value in values)
