"""Numbers as lists display them."""

import re
from collections.abc import Iterable
from string import ascii_lowercase, ascii_uppercase
from unicodedata import normalize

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
_HEBREW = "אבגדהוזחטיכלמנסעפצקרשת"
_HEBREW_DIGITS = tuple(zip((*range(1, 10), *range(10, 100, 10), 100, 200, 300, 400), _HEBREW, strict=True))[
    ::-1
]
_STEMS, _BRANCHES = "甲乙丙丁戊己庚辛壬癸", "子丑寅卯辰巳午未申酉戌亥"
_RUSSIAN = "абвгдежзиклмнопрстуфхцчшщыэюя"


def _from(first: str, count: int) -> str:
    return "".join(chr(ord(first) + step) for step in range(count))


_AIUEO = _from("ｱ", 44) + "ｦﾝ"
_IROHA = "ｲﾛﾊﾆﾎﾍﾄﾁﾘﾇﾙｦﾜｶﾖﾀﾚｿﾂﾈﾅﾗﾑｳヰﾉｵｸﾔﾏｹﾌｺｴﾃｱｻｷﾕﾒﾐｼヱﾋﾓｾｽﾝ"
# After its last sign, an alphabet doubles, a cycle begins again, and a series gives way to figures.
_ALPHABETS = {
    "lowerLetter": ascii_lowercase,
    "upperLetter": ascii_uppercase,
    "russianLower": _RUSSIAN,
    "russianUpper": _RUSSIAN.upper(),
    "chicago": "*†‡§",
    "hebrew2": _HEBREW,
    "arabicAlpha": "أبتثجحخدذرزسشصضطظعغفقكلمنهوي",
    "arabicAbjad": "أبجدهوزحطيكلمنسعفصقرشتثخذضظغ",
    "thaiLetters": "กขคงจฉชซฌญฎฏฐฑฒณดตถทธนบปผฝพฟภมยรลวศษสหฬอฮ",
    # Word has these two names the other way round.
    "hindiVowels": _from("क", 37),
    "hindiConsonants": _from("अ", 16),
}
_CYCLES = {
    "aiueo": _AIUEO,
    "aiueoFullWidth": normalize("NFKC", _AIUEO),
    "iroha": _IROHA,
    "irohaFullWidth": normalize("NFKC", _IROHA),
    "ganada": "가나다라마바사아자차카타파하",
    "chosung": "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
}
_SERIES = {
    "ideographTraditional": _STEMS,
    "ideographZodiac": _BRANCHES,
    "ideographEnclosedCircle": _from("㊀", 10),
    "decimalEnclosedCircle": _from("①", 20),
    "decimalEnclosedCircleChinese": _from("①", 10),
    "decimalEnclosedParen": _from("⑴", 20),
    "decimalEnclosedFullstop": _from("⒈", 20),
}
_DIGITS = {
    "decimalFullWidth": _from("０", 10),
    "decimalFullWidth2": _from("０", 10),
    "hindiNumbers": _from("०", 10),
    "thaiNumbers": _from("๐", 10),
    "ideographDigital": "〇一二三四五六七八九",
    "japaneseDigitalTenThousand": "〇一二三四五六七八九",
    "taiwaneseDigital": "○一二三四五六七八九",
    "koreanDigital": "영일이삼사오육칠팔구",
    "koreanDigital2": _CHINESE_DIGITS,
}
_COUNTED = {
    "ideographLegalTraditional": ("零壹貳參肆伍陸柒捌玖", "拾佰仟"),
    "chineseLegalSimplified": ("零壹贰叁肆伍陆柒捌玖", "拾佰仟"),
    "japaneseLegal": (" 壱弐参四伍六七八九", "拾百阡"),
    "japaneseCounting": (" 一二三四五六七八九", "十百千"),
    "koreanCounting": (" 일이삼사오육칠팔구", "십백천"),
}


def roman(number: int) -> str:
    return _added_up(number, _ROMAN_DIGITS)


def chinese(number: int) -> str:
    written = _counted(number, _CHINESE_DIGITS, "十百千") if number < 10_000 else str(number)
    return written[1:] if 10 <= number < 20 else written


def format_number(number: int, kind: str) -> str:
    """`kind` is one of Word's number formats, such as `lowerRoman`, or the first of a padded list: `001`."""
    if kind in ("none", "bullet"):
        return ""
    if kind == "decimalZero" or kind.startswith("0"):
        return str(number).zfill(len(kind) if kind.startswith("0") else 2)
    if not 0 < number < 4000:
        return str(number)
    if kind in _ALPHABETS:
        repeats, place = divmod(number - 1, len(_ALPHABETS[kind]))
        return _ALPHABETS[kind][place] * (repeats + 1)
    if kind in _SERIES:
        return _SERIES[kind][number - 1] if number <= len(_SERIES[kind]) else str(number)
    if kind in _CYCLES:
        return _CYCLES[kind][(number - 1) % len(_CYCLES[kind])]
    if kind in ("chineseCounting", "taiwaneseCounting") and number >= 100:
        kind = "taiwaneseDigital"
    if kind in _DIGITS:
        return "".join(_DIGITS[kind][int(digit)] for digit in str(number))
    if kind.startswith(("chineseCounting", "taiwaneseCounting")):
        return chinese(number)
    if kind in _COUNTED:
        written = _counted(number, *_COUNTED[kind])
        return (
            re.sub("^[一일](?=.)|[一일](?=[十百십백])", "", written) if kind.endswith("Counting") else written
        )
    return _worked_out(number, kind)


def _worked_out(number: int, kind: str) -> str:
    match kind:
        case "lowerRoman":
            return roman(number)
        case "upperRoman":
            return roman(number).upper()
        case "hex":
            return f"{number:X}"
        case "numberInDash":
            return f"- {number} -"
        case "ordinal":
            endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
            return f"{number}{endings.get(number % 10, 'th')}"
        case "cardinalText":
            return spelt(number).capitalize()
        case "ordinalText":
            before, last = re.split(r"(?=\b\w+$)", spelt(number))
            return (before + _IRREGULAR_ORDINALS.get(last, re.sub("y$", "ie", last) + "th")).capitalize()
        case "ideographZodiacTraditional":
            return _STEMS[(number - 1) % 10] + _BRANCHES[(number - 1) % 12]
        case "hebrew1":
            # Fifteen and sixteen are written 9 + 6 and 9 + 7.
            return _added_up(number, _HEBREW_DIGITS).replace("יה", "טו").replace("יו", "טז")
    return str(number)


def _added_up(number: int, digits: Iterable[tuple[int, str]]) -> str:
    letters = ""
    for value, digit in digits:
        count, number = divmod(number, value)
        letters += digit * count
    return letters


def _counted(number: int, digits: str, units: str) -> str:
    """Each digit with its unit. `digits[0]` stands for a run of zeros, and is blank where none is written."""
    places = zip(map(int, f"{number:04}"), (*units[::-1], ""), strict=True)
    written = "".join(digits[digit] + unit if digit else " " for digit, unit in places)
    return digits[0].strip().join(written.split()) or digits[0]


def spelt(number: int) -> str:
    for size, name in ((1000, "thousand"), (100, "hundred")):
        if number >= size:
            return f"{spelt(number // size)} {name}" + (f" {spelt(number % size)}" if number % size else "")
    if number > 20 and number % 10:
        return f"{_TENS[number // 10 - 2]}-{spelt(number % 10)}"
    return _TENS[number // 10 - 2] if number >= 20 else _CARDINALS.split()[number]
