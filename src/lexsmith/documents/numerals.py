"""Numbers as lists display them."""

import re

_CHINESE_DIGITS = "零一二三四五六七八九"
_ROMAN_DIGITS = (
    (1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"),
    (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"),
)  # fmt: skip
_CARDINALS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_IRREGULAR_ORDINALS = {
    "one": "first", "two": "second", "three": "third", "five": "fifth",
    "eight": "eighth", "nine": "ninth", "twelve": "twelfth",
}  # fmt: skip


def roman(number: int) -> str:
    letters = ""
    for value, digit in _ROMAN_DIGITS:
        count, number = divmod(number, value)
        letters += digit * count
    return letters


def chinese(number: int) -> str:
    if number >= 1000:
        return str(number)
    hundreds, tens, ones = (_CHINESE_DIGITS[int(digit)] for digit in f"{number:03}")
    written = f"{hundreds}百{tens}十{ones}".replace("零十", "零").removeprefix("零百").strip("零")
    return (written[1:] if 10 <= number < 20 else written) or "零"


def format_number(number: int, kind: str) -> str:
    """`kind` is one of Word's number formats, such as `lowerRoman`."""
    if kind in ("none", "bullet"):
        return ""
    if not 0 < number < 4000:
        return str(number)
    if kind.endswith(("Letter", "Roman")):
        repeats, letter = divmod(number - 1, 26)
        written = roman(number) if kind.endswith("Roman") else chr(97 + letter) * (repeats + 1)
        return written.upper() if kind.startswith("upper") else written
    if kind == "decimalZero":
        return f"{number:02}"
    if kind == "ordinal":
        ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
        return f"{number}{ending}"
    if kind in ("cardinalText", "ordinalText") and number < 100:
        return _spelt(number, ordinal=kind == "ordinalText").capitalize()
    if kind.startswith(("chineseCounting", "taiwaneseCounting", "japaneseCounting")):
        return chinese(number)
    if kind == "ideographTraditional" and number <= 10:
        return "甲乙丙丁戊己庚辛壬癸"[number - 1]
    if kind.startswith("decimalEnclosedCircle") and number <= 20:
        return chr(ord("①") + number - 1)
    return str(number)


def _spelt(number: int, ordinal: bool) -> str:
    if number > 20 and number % 10:
        return f"{_TENS[number // 10 - 2]}-{_spelt(number % 10, ordinal)}"
    word = _TENS[number // 10 - 2] if number >= 20 else _CARDINALS.split()[number]
    return _IRREGULAR_ORDINALS.get(word, re.sub("y$", "ie", word) + "th") if ordinal else word
