"""Calendar dates, however they are spelt."""

import re
from datetime import date

from dateutil import parser

from lexsmith.reviewing.contracts.values.numbers import BLANK, ORDINAL, Found, ordinal_value

_MONTH = (
    r"\b(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])\.?"
)
_DAY = rf"(?:{ORDINAL}|\d{{1,2}}(?: ?(?:t h|s t|n d|r d))?)(?!\d)"
_YEAR = r"(?:19|20|21)\d\d(?!\d)"
_IN_FIGURES = (
    r"(?<![\d./-])(?P<first>\d{1,2})(?P<mark>[/.-])(?P<second>\d{1,2})(?P=mark)(?:(?:19|20)\d\d|"
    r"(?<=/)\d\d)(?![\d/])"
)
_DATE = re.compile(
    rf"(?<![\d.])(?P<day>{_DAY})[_.\]]{{0,20}}(?: ?day)?(?: of)?,?[ _-]{{0,20}}"
    rf"(?P<month>{_MONTH})[_ ,-]{{0,20}}(?:of |in the year )?(?P<year>{_YEAR})"
    rf"|(?P<month2>{_MONTH})[ _\[]{{0,20}}(?:the )?(?P<day2>{_DAY})[_ ,.\]]{{0,20}}(?:of )?(?P<year2>{_YEAR})"
    rf"|(?<![\d./-])(?P<iso>{_YEAR}[/.-]\d\d?[/.-]\d\d?)(?!\d)|{_IN_FIGURES}"
    rf"|(?P<part>day of (?:{_MONTH}|{BLANK}|,)|(?:{_MONTH}|{BLANK}) ?(?:{BLANK})? ?,? ?(?:{_YEAR}|20\d?_))",
    re.IGNORECASE,
)
_HAS_A_YEAR = re.compile(r"(?:19|20|21)[\d_]|/\d\d|day of", re.IGNORECASE)
_NUMERIC = re.compile(_IN_FIGURES)
_DAY_THEN_MONTH = re.compile(rf"(?i)\b\d\d?(?:st|nd|rd|th)? {_MONTH},? {_YEAR}")
_MONTH_THEN_DAY = re.compile(rf"(?i){_MONTH} \d\d?(?:st|nd|rd|th)?,? {_YEAR}")
_US_ADDRESS = re.compile(r"[a-z], [A-Z]{2},? +\d{5}\b")


def find_dates(text: str, day_first: bool | None = None) -> list[Found[date]]:
    """01/02/2024 has no value unless `day_first` is given. Nor has a date of which a part is missing."""
    if not _HAS_A_YEAR.search(text):
        return []
    return [Found(_read(found, day_first), *found.span()) for found in _DATE.finditer(text)]


def puts_day_first(text: str) -> bool | None:
    """What a whole document shows of its convention: by dates like 25/01/2024, by those in words,
    or else by an American address.
    """
    pairs = [(int(each["first"]), int(each["second"])) for each in _NUMERIC.finditer(text)]
    if not pairs:
        return None
    shown = {first > 12 for first, second in pairs if min(first, second) <= 12 < max(first, second) <= 31}
    if not shown:
        shown = {
            order for order, form in ((True, _DAY_THEN_MONTH), (False, _MONTH_THEN_DAY)) if form.search(text)
        }
    if not shown and _US_ADDRESS.search(text):
        return False
    return shown.pop() if len(shown) == 1 else None


def in_words(day: date) -> str:
    return f"{day.day} {day:%B} {day.year}"


def _read(found: re.Match[str], day_first: bool | None) -> date | None:
    if found["part"]:
        return None
    if found["first"]:
        first, second = int(found["first"]), int(found["second"])
        # Those who put the month first do not write dots, whatever the rest of the text does.
        is_open = day_first is None or (found["mark"] == "." and not day_first)
        if is_open and first != second and max(first, second) <= 12:
            return None
        spelling = found[0]
    elif found["iso"]:
        spelling, day_first = found[0].replace(".", "-"), False
    else:
        day, month, year = (found[part] or found[f"{part}2"] for part in ("day", "month", "year"))
        spelling, day_first = f"{month[:3]} {ordinal_value(day)} {year}", False
    try:
        return parser.parse(spelling, dayfirst=bool(day_first)).date()
    except ValueError:
        return None
