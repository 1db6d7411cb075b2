"""Lengths of time: "ninety (90) calendar days", "a five-year term"."""

import re
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from lexsmith.reviewing.contracts.values.numbers import Found, find_numbers, plain_number

_DAYS = {"hour": 1 / 24, "day": 1, "week": 7, "month": 365 / 12, "year": 365}
_UNIT = re.compile(
    r"(?:\)| ?\([Il]\))?[ ~-]{0,3}(?:(?:(?P<business>business|working)|calendar|clear|consecutive|full"
    r"|complete|further"
    r"|additional"
    r"|successive|contract|fiscal|agreement|lease|licen[cs]e|more)[ -]){0,2}"
    r"(?P<unit>hour|day|week|month|year)s?\b",
    re.IGNORECASE,
)
_ONE = re.compile(
    r"\b(?:an? (?:further |additional |full |calendar )?|another )(?P<unit>week|month|year)\b", re.IGNORECASE
)
_RATE_OR_DATE = re.compile(r"(?i)(?:%|cent|times|once|twice|hours|days|of|in) $")


@dataclass(frozen=True)
class Period:
    count: float
    unit: str
    """`hour`, `day`, `week`, `month` or `year`: the contract's own."""
    business: bool = False

    @property
    def iso(self) -> str:
        """ISO 8601 has no business days, so ten of them are `P10D` too."""
        return f"P{'T' * (self.unit == 'hour')}{plain_number(self.count)}{self.unit[0].upper()}"

    @property
    def days(self) -> float:
        """Roughly, to compare periods of different units."""
        return self.count * _DAYS[self.unit] * (7 / 5 if self.business else 1)

    def after(self, day: date, times: int = 1) -> date | None:
        """Counts backwards if `times` is negative. None beyond the calendar. Holidays are not known."""
        count = self.count * times
        months = count * {"year": 12, "month": 1}.get(self.unit, 0)
        try:
            if self.business and self.unit == "day":
                import numpy

                roll = "backward" if count > 0 else "forward"
                return date.fromisoformat(str(numpy.busday_offset(day, int(count), roll)))  # type: ignore[call-overload]
            if months and months == int(months):
                return day + relativedelta(months=int(months))
            return day + timedelta(days=round(self.days * times))
        except (OverflowError, ValueError):
            return None

    def __str__(self) -> str:
        return f"{plain_number(self.count)} {'business ' * self.business}{self.unit}{'s' * (self.count != 1)}"


def find_periods(text: str) -> list[Found[Period]]:
    periods: list[Found[Period]] = []
    for number in find_numbers(text):
        unit = _UNIT.match(text, number.end)
        # "The 2024 calendar year" is no period.
        if unit and (number.value or 0) < 1900:
            count, name = number.value, unit["unit"].casefold()
            period = None if count is None else Period(count, name, bool(unit["business"]))
            periods.append(Found(period, number.start, unit.end()))
    for one in _ONE.finditer(text):
        if not _RATE_OR_DATE.search(text, max(0, one.start() - 7), one.start()) or text.endswith(
            "period of ", 0, one.start()
        ):
            periods.append(Found(Period(1, one["unit"].casefold()), *one.span()))
    return sorted(periods, key=lambda found: found.start)
