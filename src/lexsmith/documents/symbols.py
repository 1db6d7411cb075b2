"""The Symbol and Wingdings fonts, which show a sign where other fonts show a letter."""

_SYMBOL = dict(
    zip(
        [*range(0x20, 0x7F), *range(0xA0, 0xE6)],
        " !∀#∃%&∋()*+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
        "\xa0ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑",
        strict=True,
    )
)
_WINGDINGS = {
    0x20: " ", 0x6C: "●", 0x6E: "■", 0x6F: "☐", 0x70: "☐", 0x71: "☐", 0x72: "☐", 0x78: "☒", 0xA7: "▪",
    0xA0: " ", 0xA8: "☐", 0xD8: "➢", 0xE0: "→", 0xFB: "✗", 0xFC: "✓", 0xFD: "☒", 0xFE: "☑",
}  # fmt: skip
_WINGDINGS_2 = {0x20: " ", 0x4F: "✗", 0x50: "✓", 0x51: "☒", 0x52: "☑", 0x53: "☒", 0x54: "☒", 0xA3: "☐"}
_PRIVATE_USE = range(0xF020, 0xF100)


def as_shown(text: str, font: str) -> str:
    """What `text` looks like in the font. Files hold its signs as bytes, or as U+F000 plus the byte."""
    font = font.lower().rpartition("+")[2].replace(" ", "").replace("-", "")
    if font.startswith("wingdings"):
        signs, other = _WINGDINGS_2 if font.startswith("wingdings2") else _WINGDINGS, "•"
    elif font.startswith(("symbol", "standardsymbols")):
        signs, other = _SYMBOL, ""
    else:
        return text
    codes = (ord(sign) - 0xF000 * (ord(sign) in _PRIVATE_USE) for sign in text)
    return "".join(signs.get(code, other) if 0x20 <= code <= 0xFF else chr(code) for code in codes)
