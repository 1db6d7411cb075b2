"""The numbers of articles: 320, 三百二十, 三二○, 二百十六, 三百廿."""

_DIGITS = {
    character: value
    for value, characters in enumerate("零○〇 一壹 二貳 三參叁 四肆 五伍 六陸 七柒 八捌 九玖".split())
    for character in characters
}
_UNITS = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000}
_TENS = str.maketrans({"廿": "二十", "卅": "三十"})

NUMBER = rf"(?:\d{{1,4}}|[{''.join(_DIGITS)}{''.join(_UNITS)}廿卅]{{1,7}})"


def read_number(written: str) -> int:
    """`written` matches `NUMBER`."""
    if written.isdecimal():
        return int(written)
    total = digits = 0
    for character in written.translate(_TENS):
        if character in _UNITS:
            total += (digits or 1) * _UNITS[character]
            digits = 0
        else:
            digits = 10 * digits + _DIGITS[character]
    return total + digits
