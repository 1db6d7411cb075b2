"""How long a contract runs at first, and when that ends."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import pairwise
from typing import Literal

from dateutil.relativedelta import relativedelta

from lexsmith.reviewing.contracts.deal.named_dates import STARTS, Dates
from lexsmith.reviewing.contracts.deal.notices import lengths_in
from lexsmith.reviewing.contracts.deal.statements import Cues, Entry, Statement
from lexsmith.reviewing.contracts.values.dates import in_words
from lexsmith.reviewing.contracts.values.numbers import ORDINAL, Found, ordinal_value
from lexsmith.reviewing.contracts.values.periods import Period

Length = Period | Literal["indefinite"]

CONTRACT = (
    r"(?:agreement|contract|lease|amendment|addendum|order form|sow|nda|venture|engagement|subscription"
    r"|appointment|employment|(?<=this )(?:licen[cs]e|deed))"
)
_WORDS = (
    *("term", "duration", "period", "expir", "in effect", "in force", "in place", "full force", "valid"),
    *("continue", "end", "runs", "lasts", "through", "year", "month", "cease"),
)
_TERM_NAME = (
    r"(?:(?:initial|original|primary|minimum|contract|agreement|subscription|licen[cs]e|pilot|sow|lease|m?nda"
    r"|effective|cooperation|services?|contractual|first|base|fixed|plan|program(?:me)?|project) )"
)
_BEFORE_ITS_LENGTH = r"^(?:(?!\b(?:years?|months?|anniversary|\d{4})\b).){0,400}?"
"""What a sentence goes on to say, once it has given the term, does not count against it."""
_ITS_END = (
    rf"(?:(?:expiration|expiry|end|termination) date|last day)(?: of (?:this|the) (?:{CONTRACT}|term))?"
)
_TERM = Cues(
    ["expiration_date"],
    r"\bterm\b|duration|commencement|period|effective|how long",
    {
        r"\b(?:term|duration|period|validity)(?: \([^()]*\))? of (?:this|the) "
        rf"(?:[\w-]+ ){{0,3}}{CONTRACT}\b(?: ?\([^()]*\))?,? (?:shall|will|is|be|comm|begin|start|run|end"
        r"|exp)"
        rf"|(?:(?:^|: )\W*(?:the )?|\"(?=[\w ]+\" (?:shall )?mean)|^the \")(?:{_TERM_NAME}+"
        r"(?:term|period|length)|term|duration)\b\"?(?: ?\([^()]*\))?(?: ?:| shall| will| means| is| hereof"
        r"| begins| starts| runs| \d)": 3,
        r"(?<!of )(?<!under )(?<!in )(?<!to )(?<!by )\b(?:this|the) "
        rf"(?:[\w-]+ ){{0,3}}{CONTRACT}\b[^.;]{{0,200}}?"
        r"\b(?:continues?|remains?|expires?|extends|covers|cease|(?:shall|will|and) (?:\w+ly )?"
        r"(?:terminate|end|run|last|extend|have an?)|terminates|ends|runs|lasts"
        r"|valid|(?:be|is) (?:in (?:full )?(?:effect|force|place)|effective|(?:concluded )?for))\b"
        r"|\bterm (?:of (?:[\w-]+ ){1,8})?(?:shall|will|is)\b"
        r"|(?:^|which )it (?:shall |will )?(?:end|expire|continue|remain|run|last)": 2,
        rf"^(?:the )?\W?{_ITS_END}\W?(?::| means| shall (?:be|mean)| is)": 2.5,
        r"\b(?:rights|obligations)\b.{0,40}\bhereunder (?:shall|will) (?:endure|terminate|expire)": 2,
        rf"^this {CONTRACT} (?:shall|will|is|\w+s)\b": 0.5,
        rf"\binitial (?:term|period)\b|\((?:the |herein\w* )?\"{_TERM_NAME}?term\W*\)": 1.5,
        r"\b(?:for|have|has) an? (?:\w+ )?term of\b": 1.5,
        r"\b(?:provide|suppl|appoint|engage|grant|licen[cs]e).{0,100}\bfor an? (?:\w+ )?term of\b": 1,
        rf"(?:{CONTRACT}|term)\b.*\b(?:commenc|begin|start|from).{{0,40}}\d{{4}}.{{0,30}}\b"
        rf"(?:end|expir|conclud|until|through|to).{{0,40}}\d{{4}}": 1.5,
        r"\b(?:commenc|begin|start|effective date|become effective|take effect|date hereof)": 1,
        r"^(?:it|\w+ (?:plan|order)) (?:(?:starts|begins) .{0,30} and )?(?:runs|lasts|goes) ": 1.5,
        r"\b(?:unless|subject to) (?:\w+ ){0,3}terminat": 0.5,
        rf"{_BEFORE_ITS_LENGTH}\b(?:surviv|may (?:\w+ )?terminate\b|warrant)|\bif:|\bremaining term"
        r"|^.{0,200}\b(?:after|following) (?:the |any )?(?:termination|expir)"
        r"|^.{0,150}\bend of \w+ initial term": -2,
        r"^(?:if|in the event|upon|should|during|within|thereafter|after|following|at the end|whereas)\b"
        r"(?! not | (?:its )?(?:execution|sign)| the effective date)": -2,
    },
    enough=2.5,
)
RENEWS = re.compile(
    r"\b(?:auto-?)?renew(?!al (?:fee|price))|\bextend(?:ed|able|s)?\b(?! "
    r"(?:until|through|to|from))|\badditional (?:\S+ ){0,4}(?:terms|periods)\b|\badditional term\b"
    r"|\bevergreen|\bextensions? (?:of|for|term|period)|\brolling\b"
    r"|\bthereafter,? (?:for|on|from|until|shall|will|this|it|continu)|\bcontinues? "
    r"(?:(?!years? |months? )\w+ ){0,5}thereafter|\byear.to.year|\bmonth.to.month"
    r"|\bsuccessive|\bindefinitely (?:after|thereafter)|\brolls? over|\bcontinues? for (?:a new|another)\b"
)
_UNTIL = re.compile(
    r"\b(?:until|through|thru|till|to|(?<!from and )including|expir(?:e|es|ing)|end(?:s|ing|ed)?|terminat"
    r"(?:e|es|ing)|conclud(?:e|es|ing))"
    r"(?: automatically| at midnight| midnight)?(?: on| at| as of)?:?(?: the)? ?$|\d ?[-–] ?$|\("
    rf"(?:[ab]|ii?)\) $|\b{_ITS_END} (?:is|of|shall be) $"
)
_UNTIL_A_TIME = re.compile(
    r"\b(?:until|through|expir(?:e|es|ing)|end(?:s|ing)?|terminat(?:e|es|ing)|cease|later than|beyond)\b"
    r"(?:(?!commenc|begin|start|from|after|following|dated|effective|prior|before"
    r"|later of|\bif\b|noti).){0,70}$"
)
_END_NAME = re.compile(r"\b(?:expiration|expiry|end|termination) date\b")
_ANNIVERSARY = re.compile(
    rf"\b({ORDINAL})(?: \([\w ]+\))? (?:(?:annual |yearly )?anniversary|contract year\b"
    r"|(?:full )?(?:calendar )?(day|month|year)(?= after| following))"
)
_END_OF_YEAR = re.compile(r"\bend of (?:contract )?year (\d\d?)\b")
_DAY_BEFORE = re.compile(r"\bday (?:immediately )?(?:before|preceding|prior to) the $")
_MONTH_END = re.compile(r"\b(?:last day|end) of the ((?:calendar )?month (?:\w+ ){0,4})?$")
_FROM = re.compile(
    r"(?: date)? of |(?:(?! with| and| un)[^,;.]){0,25}?\b(?:from|after|following|as of|commencing"
    r"|beginning|starting) (?!time|term)"
)
NO_END = re.compile(
    r"\bindefinite|\bindeterminate|\bperpetu|\buntil (?:it is |otherwise |earlier )?terminated"
    r"|\buntil either party|\bunlimited period"
)
_THAT_DAY = re.compile(r"(?:the )?(?:date|day|same)?\W*(?:there|this|that|such|its date)")
_END_OF = re.compile(
    r"\b(?:(?:end|last day) (?:of|in)|through|for(?= the calendar year)) (?:the )?"
    r"(?:(?:calendar )?years? (?:\d{4},? (?:and |through )?)*|([a-z]{3,9}),? )?((?:19|20)\d\d)\b(?!/)"
)
_ASIDE = re.compile(r"\b(?:(?:unless|or|subject to|including)\b(?: \w+){0,2}|term(?: and|[,;])|for a) $")
_CALENDAR_YEAR = re.compile(r"\bend of the (?:then.)?current calendar year")


def term_statement(statements: Sequence[Statement], dates: Dates) -> Statement | None:
    """The sentence that says how long the contract runs."""
    for statement in _TERM.ranked(each for each in statements if each.has(*_WORDS)):
        end = first_term_ends(statement)
        if _length(statement, end) or _end_date(statement, end, dates) or NO_END.search(statement.lower):
            return statement
    return None


def first_term(
    statement: Statement | None, dates: Dates, effective: Entry[date] | None
) -> tuple[Entry[Length] | None, Entry[date] | None]:
    """Its length and its last day. A term of years ends on the anniversary of its start."""
    named = filter(None, map(dates.named, ("expiration date", "expiry date", "end date", "termination date")))
    named_end = next((each for each in named if not effective or each.value > effective.value), None)
    if not statement:
        return None, named_end
    end = first_term_ends(statement)
    length, last_day = _length(statement, end), _end_date(statement, end, dates)
    # "The term is three years. It ends on 22 July 2016."
    for other in _TERM.ranked(dates.beside(statement)) if length and not last_day else ():
        last_day = last_day or _end_date(other, first_term_ends(other), dates)
    term = Entry[Length](length.value, statement.sentence) if length and length.value else None
    if last_day:
        is_start = last_day.value and effective and last_day.value.value == effective.value
        return term, None if is_start else last_day.value
    if not length:
        return (None, named_end) if named_end else (Entry("indefinite", statement.sentence), None)
    start = _start(statement, length, dates, effective)
    if not (start and length.value and (day := length.value.after(start.value))):
        return term, named_end
    if _DAY_BEFORE.search(statement.before(length.start)):
        day -= timedelta(days=1)
    elif (month := _MONTH_END.search(statement.before(length.start))) and (
        month[1] or length.value.unit == "month"
    ):
        day += relativedelta(day=31)
    return term, Entry(day, statement.sentence, f"{length.value} from {in_words(start.value)}")


def _start(
    statement: Statement, length: Found[Period], dates: Dates, effective: Entry[date] | None
) -> Entry[date] | None:
    """None for a term that runs from an event, such as a launch."""
    counted_from = _FROM.match(statement.lower, length.end)
    if counted_from and not _THAT_DAY.match(statement.lower, counted_from.end()):
        found = dates.meant(statement, counted_from.end(), counted_from.end() + 50)
        return found.value if found else None
    earlier = [each for each in dates.beside(statement) if each.sentence.start < statement.sentence.start]
    if found := dates.beginning(statement):
        return found.value
    for found in map(dates.beginning, filter(dates.is_of_contract, earlier)):
        if found and found.value:
            return found.value
    return next((dates.named(name) for name in STARTS if dates.defines(name)), effective)


def first_term_ends(statement: Statement) -> int:
    """Where a sentence turns from the first term to renewals."""
    for renews in RENEWS.finditer(statement.lower):
        before = statement.before(renews.start())
        is_aside = _ASIDE.search(before) and "automatic" not in before[-25:]
        runs_for = before.endswith(("shall ", "will ", "and ")) and statement.lower.startswith(
            "extend for", renews.start()
        )
        if not (is_aside or runs_for):
            return renews.start()
    return len(statement.text)


def _length(statement: Statement, end: int) -> Found[Period] | None:
    lengths = [
        period
        for period in lengths_in(statement)
        if period.end <= end and not (period.value and period.value.business)
    ]
    if anniversary := _ANNIVERSARY.search(statement.lower, 0, end):
        lengths.append(
            Found(Period(ordinal_value(anniversary[1]), anniversary[2] or "year"), *anniversary.span())
        )
    if year := _END_OF_YEAR.search(statement.lower, 0, end):
        lengths.append(Found(Period(int(year[1]), "year"), *year.span()))
    # Some days that stand beside a longer period are a trial or a time limit.
    lengths.sort(key=lambda each: (bool(each.value and each.value.days <= 90), each.start))
    for years, months in pairwise(lengths[:2]):
        is_sum = statement.lower[years.end : months.start] == " and "
        if (
            is_sum
            and years.value
            and months.value
            and (years.value.unit, months.value.unit) == ("year", "month")
        ):
            return Found(
                Period(12 * years.value.count + months.value.count, "month"), years.start, months.end
            )
    return next(iter(lengths), None)


def _end_date(statement: Statement, end: int, dates: Dates) -> Found[Entry[date]] | None:
    month = _END_OF.search(statement.lower, 0, end)
    for found in (each for each in dates.written(statement.text[:end]) if each.value or not month):
        if _UNTIL.search(statement.before(found.start)) or (
            found.value and _UNTIL_A_TIME.search(statement.lower, max(0, found.start - 90), found.start)
        ):
            return statement.citing(found)
    name = _END_NAME.search(statement.lower, 0, end)
    if name and not _length(statement, end) and (named := dates.named(name[0])):
        return Found(named, *name.span())
    if month and (first := dates.written(f"1 {month[1] or 'december'} {month[2]}")):
        day = first[0].value
        return statement.citing(Found(day and day + relativedelta(day=31), *month.span()))
    if (year := _CALENDAR_YEAR.search(statement.lower, 0, end)) and dates.agreed:
        last_day = Entry(
            date(dates.agreed.value.year, 12, 31), statement.sentence, "the end of its first year"
        )
        return Found(last_day, *year.span())
    return None
