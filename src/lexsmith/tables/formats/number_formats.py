"""Numbers as a workbook shows them: clause 1.10, a share of 5%, docket 00123."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Any
from zipfile import ZipFile

_BUILT_IN = {
    "2": "0.00",
    "3": "#,##0",
    "4": "#,##0.00",
    "9": "0%",
    "10": "0.00%",
    **dict.fromkeys(("37", "38"), "#,##0;(#,##0)"),
    **dict.fromkeys(("39", "40"), "#,##0.00;(#,##0.00)"),
}
# A quoted or escaped literal, a currency, then what shows nothing: a colour, padding.
_TOKEN = re.compile(r'"([^"]*)"|\\(.)|\[\$([^-\]]*)[^\]]*\]|\[[A-Za-z]+\d*\]|[_*].|(?P<code>.)')
_DIGITS = re.compile(r"(?P<whole>[#0?,]*[#0?])?(?:\.(?P<decimals>[#0?]*))?")


class ShownNumber(str):
    """It is text everywhere but in another workbook, where it is the same number in the same format."""

    number: float
    code: str


def shown(number: float, code: str) -> ShownNumber | float:
    """Decimals that the format hides are kept. Fractions, exponents and conditions stay plain numbers."""
    sections = _sections(code)
    index = 1 if number < 0 else 2 if number == 0 else 0
    tokens = sections[index if index < len(sections) else 0]
    codes = "".join(text for text, is_code in tokens if is_code)
    digits = _DIGITS.fullmatch(re.sub(r"[^#0?,.]", "", codes))
    if not digits or not digits[0] or re.search(r"[A-Za-z/@\[]", codes):
        return number
    places = digits["whole"] or ""
    whole, _, decimals = f"{Decimal(f'{abs(number):.15g}').scaleb(2 * codes.count('%')):f}".partition(".")
    whole = whole.lstrip("0").rjust(places.count("0"), "0")
    decimals = decimals.rstrip("0").ljust((digits["decimals"] or "").count("0"), "0")
    if "," in places:
        whole = re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", whole)
    # Each place takes a digit from the right, and the first takes all that are left.
    later = max(0, len(places.replace(",", "")) - 1)
    padded = whole.rjust(later + 1)
    fillings = [padded[: len(padded) - later], *padded[len(padded) - later :]]
    fillings[-1] += f".{decimals}" if decimals else ""
    pieces = ["-" if number < 0 and len(sections) == 1 else ""]
    for text, is_code in tokens:
        if not is_code or text not in "#0?,.":
            pieces.append(text)
        elif text != "," and fillings:
            pieces.append(fillings.pop(0).strip())
    cell = ShownNumber("".join(pieces).strip())
    cell.number, cell.code = number, code
    return cell


@lru_cache(maxsize=256)
def _sections(code: str) -> list[list[tuple[str, bool]]]:
    """For positive numbers, negative ones and zero: each token's text, and whether it may be a code."""
    sections: list[list[tuple[str, bool]]] = [[]]
    for token in _TOKEN.finditer(code):
        if token["code"] == ";":
            sections.append([])
        elif token.lastindex:
            sections[-1].append((token[token.lastindex], token["code"] is not None))
    return sections


def formatted_cells(archive: ZipFile, sheet: str) -> Iterator[tuple[str, str]]:
    """The address and format of each cell that has a number format. calamine reads values alone."""
    from lxml import etree

    if "xl/styles.xml" not in archive.namelist():
        return
    styles = _part(archive, "styles.xml")
    codes = _BUILT_IN | {e.get("numFmtId"): e.get("formatCode") for e in styles.iter("{*}numFmt")}
    used = (codes.get(style.get("numFmtId"), "0") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    by_style = {
        str(i): code for i, code in enumerate(used) if code != "0" and isinstance(shown(1, code), str)
    }
    if not by_style:
        return
    entry = next(e for e in _part(archive, "workbook.xml").iter("{*}sheet") if e.get("name") == sheet)
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    target = next(e.get("Target") for e in _part(archive, "_rels/workbook.xml.rels") if e.get("Id") == link)
    with archive.open(target[1:] if target.startswith("/") else f"xl/{target}") as file:
        for _, row in etree.iterparse(file, tag="{*}row", resolve_entities=False):
            for cell in row:
                if (code := by_style.get(cell.get("s", "0"))) and cell.get("r"):
                    yield cell.get("r"), code
            row.clear()


def _part(archive: ZipFile, name: str) -> Any:
    from lxml import etree

    return etree.fromstring(archive.read(f"xl/{name}"), etree.XMLParser(resolve_entities=False))
