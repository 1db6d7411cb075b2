"""Equations on one line, from Word's markup or from MathML. Their bare text would turn ½ into 12."""

import re
from typing import TYPE_CHECKING

from lexsmith.documents.word.package import Element, attribute, child, is_on, tag

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_DEEPEST = 100


def raised(before: str, text: str) -> str:
    """Superscript figures after a figure, which would otherwise read as one number: `10⁶`, `30¹`."""
    return text.translate(_RAISED) if before[-1:].isdecimal() else text


def joined(before: str, equation: str) -> str:
    """The equation, kept apart from a figure before it: `1 1/2`."""
    return f" {equation}" if before[-1:].isdecimal() and equation[:1].isdecimal() else equation


def word_equation(element: Element) -> str:
    name = tag(element)
    if name == "t":
        return element.text or ""
    is_left_out = name == "r" and any(map(is_on, element.iter("{*}vanish", "{*}strike", "{*}dstrike")))
    if is_left_out or name.endswith("Pr") or name in ("del", "moveFrom"):
        return ""
    children = [(tag(inner), word_equation(inner)) for inner in element if not tag(inner).endswith("Pr")]
    part, texts = dict(children).get, [text for _, text in children]

    def setting(key: str, default: str) -> str:
        value = attribute(child(element, f"{name}Pr", key))
        return default if value is None else value

    match name:
        case "f":
            return _fraction(part("num", ""), part("den", ""))
        case "sSup" | "sSub" | "sSubSup":
            return _scripts(part("e", ""), part("sub", ""), part("sup", ""))
        case "limLow" | "limUpp":
            return _scripts(part("e", ""), part("lim", ""), "")
        case "nary":
            return f"{_scripts(setting('chr', '∫'), part('sub', ''), part('sup', ''))} {part('e', '')}"
        case "rad":
            return _root(part("e", ""), part("deg", ""))
        case "d":
            return setting("begChr", "(") + setting("sepChr", "|").join(texts) + setting("endChr", ")")
        case "func" | "mr":
            return " ".join(texts)
        case "m" | "eqArr" | "oMathPara":
            return "; ".join(texts)
    return _row(texts)


def mathml_equation(node: "LexborNode", depth: int = 0) -> str:
    name = node.tag or ""
    if name.startswith("annotation") or name == "mphantom":
        return ""
    if name in ("mi", "mn", "mo", "ms", "mtext") or depth > _DEEPEST:
        return node.text().strip()
    texts = [mathml_equation(inner, depth + 1) for inner in node.iter() if inner.is_element_node]
    first, second, third, *_ = *texts, "", "", ""
    match name:
        case "mfrac":
            return _fraction(first, second)
        case "msup" | "mover":
            return _scripts(first, "", second)
        case "msub" | "munder" | "msubsup" | "munderover":
            return _scripts(first, second, third)
        case "msqrt":
            return _root(_row(texts), "")
        case "mroot":
            return _root(first, second)
        case "mfenced":
            return f"({', '.join(texts)})"
        case "mtr" | "mtable":
            return (" " if name == "mtr" else "; ").join(texts)
    return _row(texts)


def _row(texts: list[str]) -> str:
    """Word splits one number among runs, so only a fraction is kept apart from the figure before it."""
    row = ""
    for text in texts:
        row += joined(row, text) if re.match(r"\d+/", text) else text
    return row


def _fraction(above: str, below: str) -> str:
    return f"{_grouped(above)}/{_grouped(below)}"


def _scripts(base: str, below: str, above: str) -> str:
    return base + (below and f"_{_grouped(below)}") + (above and f"^{_grouped(above)}")


def _root(radicand: str, degree: str) -> str:
    return f"{_grouped(radicand)}^(1/{_grouped(degree)})" if degree else f"√{_grouped(radicand)}"


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"[\w.,%$€£]+|\([^()]*\)", text) else f"({text})"
