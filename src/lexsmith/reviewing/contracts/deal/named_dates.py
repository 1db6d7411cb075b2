"""The dates that a contract is made and starts on, and the others that it gives names to."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cached_property
from itertools import takewhile

from lexsmith.reviewing.contracts.deal.statements import Entry, Statement
from lexsmith.reviewing.contracts.deal.title import KIND
from lexsmith.reviewing.contracts.values.dates import find_dates, puts_day_first
from lexsmith.reviewing.contracts.values.numbers import Found

_OPENING_CHARACTERS = 30_000
_COVER_CHARACTERS = 800
_YEAR = re.compile(r"(?:19|20|\d/)\d\d")
_IN_PROSE = re.compile(
    r"\b(?:[a-z]+|(?i:of|on|from|to|until|dated|effective|version|updated|revised|filed)):? $"
)
_UNDER_A_LABEL = re.compile(r"(?:[a-z-]+ ){0,3}[a-z-]+: ")
_BEGINNING = ("effect", "force", "commence", "begin", "start")
_RECITALS = re.compile(r"\bwhereas\b|^(?:recitals?|background|witnesseth)\b|\bnow,? therefore\b")

_MADE = re.compile(
    r"\b(?:dated|made|entered|executed|signed|concluded|agreed|is (?:as of|effective)|date of (?:this )?"
    r"(?:agreement|contract)"
    r"|(?:agreement|contract|signing|execution|order) date)\b(?:[^.;]|(?<=inc|ltd|llc)\.){0,70}$"
    r"|^date:? ?$|\b(?:as of|effective(?: from)?|on this|this)(?: the| on)? $|\beffective date:? $"
)
_ANOTHER_CONTRACT = re.compile(
    r"\b(?:that certain|previously|amends?|amending|pursuant to|under|to the|entered into "
    r"(?:an?|the)|parties to|supersedes?|part of)\b"
    r"[^.;]{0,120}\b(?:agreement|contract|lease|plan)s?\b[^.;]{0,40}$|\bsource: |\bwhereas\b|^\"|\bpage $"
    r"|\b(?:list|proposal|quot(?:e|ation)|specification|report) dated $"
)
_ONLY_EFFECTIVE = re.compile(r"\beffective(?: as of| on| from| date:?)?(?: the| this)? $")
_SIGNED = re.compile(
    r"(?:(?:^|[^a-z,] )dated|\bdated:|\bdate|\bdate signed|\bdate of sign\w+)[ _:]*(?:this |the )?$"
    r"|(?:\bin witness|^executed|^dated|^signed|\bsigned (?:at|in|on))\b.{0,250}$"
)
_ANOTHER_DAY = re.compile(
    r"(?:effective|start|end|expir\w+|due|open|delivery|version\W+\w+) dated?\W*$|\bsource: |\bpage $"
    r"|\bwhereas\b|agreement\W+dated"
)
_IS_DATED = re.compile(
    r"this (?:agreement|contract) (?:is|was|has been) (?:dated|made|entered|signed|executed)"
)
_SIGNATURES = ("in witness", "/s/", "\\s\\", "signature", "signed", "by:", "name:", "title:")

_NAME = r"(?:[a-z-]+ ){0,3}date"
_NAMED_AFTER = re.compile(rf"\((?:[^()\"]{{0,60}}[\"'] ?|the )(?:the )?({_NAME})[,. ]*[\"']? ?\)")
_NAMED_BEFORE = re.compile(
    rf"(?:^(?:the )?|\"|\bthe |[;:] |\b(?=(?:effective|expiration|expiry) date:))({_NAME})\"?(?: "
    r"(?:of|for) this \w+| hereof)?(?: \([^()]*\))?"
    r"(?: ?[:–-]| (?:shall mean|means|is|shall be|will be)\b|(?<=\") |(?= \d| \w+ \d))"
)
_THIS_DAY = re.compile(
    r"\b(?:date|day and year) (?:hereof|of (?:this \w+|the agreement)|(?:first |last )?"
    r"(?:above|written|set (?:forth|out)|stated|appearing))"
    r"|\bdate (?:\w+ ){1,3}(?:above|(?:in|on|at) the (?:preamble|top|head|first page|cover))\b"
    r"|\bdate first\b|^(?:date of )?this (?:agreement|contract)"
)
_SIGNING = re.compile(r"\b(?:execution|execute[sd]?|signing|signatures?|signed|signs?)\b")
_A_NAMED_DATE = re.compile(
    r"\b(?:[A-Z][\w-]+ ){1,3}(?:Date|DATE)\b|\b(?i:effective|commencement|start) date\b"
)
_BEGINS = re.compile(
    r"\b(?:commenc(?:e|es|ing)|begin(?:s|ning)?|start(?:s|ing)?|(?:takes?|into|with) (?:full )?"
    r"(?:effect|force)"
    r"|effective(?! date)|(?:effect|force|valid|runs?|be|years?|months?) (?=from)|(?<=period): (?=\d|\w+ \d))"
)
_ON_AN_EVENT = re.compile(
    r" (?:(?:on|as of|from) the (?:date|day) (?:of|that|when|(?:up)?on which)|when|upon) \w"
)
_NEXT_PART = re.compile(r"\b(?:and|until|through|unless|to)\b(?! year)|;|$")
_TO_SIGN = re.compile(r"(?:signature|by|signed by|signed for [^:]*) ?:|(?:signature|print name)$")
_THIS_CONTRACT = re.compile(rf"\b(?:this|the) (?:[\w-]+ ){{0,4}}{KIND}|\bterm\b")
_AS_AGREED = ("effective date", "agreement date", "execution date")
"""These mean the date of the contract, unless it defines them."""
STARTS = ("commencement date", "start date", "subscription start date", "service start date", "order date")


class Dates:
    """Reads a date that the contract writes, or refers to: "the Effective Date", "the date hereof"."""

    def __init__(self, statements: Sequence[Statement], text: str) -> None:
        self._statements, self._day_first = statements, puts_day_first(text)
        self._named: dict[str, Entry[date] | None] = {}

    def written(self, text: str) -> list[Found[date]]:
        return find_dates(text, self._day_first)

    def meant(self, statement: Statement, start: int, end: int) -> Found[Entry[date]] | None:
        """The first date that this part of a sentence writes or refers to."""
        words, lower = statement.text[start:end], statement.lower[start:end]
        # A bracket names the date before it, and is no date itself.
        naming = [range(*each.span()) for each in _NAMED_AFTER.finditer(lower)]
        found = [statement.citing(each) for each in self.written(words)[:1]]
        names = [
            each for each in _A_NAMED_DATE.finditer(words) if not any(each.start() in span for span in naming)
        ]
        if names:
            found.append(Found(self.named(self._known(names[0][0].lower())), *names[0].span()))
        if today := _THIS_DAY.search(lower):
            found.append(Found(self.agreed or self.named("effective date"), *today.span()))
        if signing := _SIGNING.search(lower):
            found.append(Found(self.signed or self.agreed, *signing.span()))
        first = min(found, key=lambda each: each.start, default=None)
        # In "the date of signing, 1 March 2024", the date that is written settles it.
        return found[0] if first and found[0].value and found[0].start - first.end < 12 else first

    def beside(self, statement: Statement) -> list[Statement]:
        """The sentences before and after it, within its clause."""
        at = self._statements.index(statement)
        near = self._statements[max(0, at - 1) : at + 2]
        return [
            each
            for each in near
            if each is not statement and each.sentence.clause == statement.sentence.clause
        ]

    def defines(self, name: str) -> bool:
        return name in self._definitions

    def named(self, name: str) -> Entry[date] | None:
        if name not in self._named:
            self._named[name] = None  # Ends a circle of definitions.
            meanings = (self._defined(*each) for each in self._definitions.get(name, [])[:5])
            self._named[name] = next(filter(None, meanings), None)
            if name not in self._definitions and name in _AS_AGREED:
                self._named[name] = self.agreed
        return self._named[name]

    def beginning(self, statement: Statement) -> Found[Entry[date]] | None:
        """In "begins on 1 March 2024" and the like."""
        for begins in _BEGINS.finditer(statement.lower):
            reach = _NEXT_PART.search(statement.lower, begins.end())
            if reach and (
                found := self.meant(statement, begins.end(), min(reach.start(), begins.end() + 120))
            ):
                return found
            if event := _ON_AN_EVENT.match(statement.lower, begins.end()):
                return Found(None, *event.span())
        return None

    @cached_property
    def agreed(self) -> Entry[date] | None:
        """The date in the preamble, or else on the cover, or else that of the last signature."""
        effective = on_cover = None
        for statement in self._opening:
            for found in self.written(statement.text):
                before = statement.lower[max(0, found.start - 200) : found.start]
                entry = found.value and Entry(found.value, statement.sentence)
                if _ANOTHER_CONTRACT.search(before):
                    continue
                if _ONLY_EFFECTIVE.search(before):
                    effective = effective or entry
                elif _MADE.search(before):
                    return entry or self.signed
                elif statement.sentence.start + found.start < _COVER_CHARACTERS and not (
                    _IN_PROSE.search(statement.text[: found.start][-30:]) or _UNDER_A_LABEL.fullmatch(before)
                ):
                    on_cover = on_cover or entry
            if effective and statement.has("between", "among"):
                break
        return effective or on_cover or self._dated_later or self.signed

    @property
    def _dated_later(self) -> Entry[date] | None:
        for statement in self._statements:
            if (dated := _IS_DATED.match(statement.lower)) and (found := self.written(statement.text)):
                return statement.citing(found[0]).value if found[0].start - dated.end() < 30 else None
        return None

    @cached_property
    def signed(self) -> Entry[date] | None:
        """The latest date in the first block of signatures."""
        dates: list[tuple[int, Entry[date]]] = []
        for index, statement in enumerate(self._statements):
            if dates and index > dates[0][0] + 20:
                break
            near = self._statements[max(0, index - 10) : index + 3]
            if not _YEAR.search(statement.text) or not (
                dates or any(each.has(*_SIGNATURES) for each in near)
            ):
                continue
            is_beside = any(each.has("/s/", "\\s\\", "signature", "in witness") for each in near[-5:])
            for found in self.written(statement.text):
                before = statement.text[: found.start]
                is_bare = is_beside and not _IN_PROSE.search(before[-30:])
                is_signing = is_bare or _SIGNED.search(before.lower())
                if found.value and is_signing and not _ANOTHER_DAY.search(before[-300:].lower()):
                    dates.append((index, Entry(found.value, statement.sentence, "the last signature")))
        return max((entry for _, entry in dates), key=lambda entry: entry.value, default=None)

    def effective(self, term: Statement | None) -> Entry[date] | None:
        """A contract that names no other day takes effect when it is made."""
        if "effective date" in self._definitions:
            begins = self.beginning(term) if term else None
            return self.named("effective date") or (begins.value if begins else None)
        sayings = [each for each in self._statements if each.has(*_BEGINNING) and self.is_of_contract(each)]
        for statement in [*filter(None, [term]), *sayings[:3]]:
            if found := self.beginning(statement):
                written = (each.value for each in map(self.beginning, sayings[:3]) if each and each.value)
                return found.value or next(written, None)
        for name in STARTS:
            if name in self._definitions:
                return self.named(name)
        return self.agreed and Entry(self.agreed.value, self.agreed.sentence, "no other start is given")

    def _known(self, words: str) -> str:
        """Capitals may run on before a name: "On The Effective Date"."""
        endings = [words.split(" ", skip)[-1] for skip in range(words.count(" "))]
        return next((name for name in endings if name in self._definitions), endings[-1])

    def is_of_contract(self, statement: Statement) -> bool:
        begins = _BEGINS.search(statement.lower)
        subject = _THIS_CONTRACT.match(statement.lower.removeprefix("the term of "))
        is_early = statement in self._opening
        return bool(begins and subject and (is_early or begins.start() < subject.end() + 30))

    @cached_property
    def _opening(self) -> list[Statement]:
        """Up to the recitals, or to the sentence that introduces the parties and a few more."""
        opening: list[Statement] = []
        room = 60
        for statement in takewhile(lambda each: each.sentence.start < _OPENING_CHARACTERS, self._statements):
            recitals = _RECITALS.search(statement.lower)
            if (
                room <= 0
                or _TO_SIGN.match(statement.lower)
                or (recitals and not recitals.start() and statement.sentence.plain.count(" ") > 5)
            ):
                break
            opening.append(statement)
            # A table of contents takes up no room.
            room -= 100 if recitals and recitals.start() else 6 * (len(statement.text) > 160)
        return opening

    @cached_property
    def _definitions(self) -> dict[str, list[tuple[Statement, int, int]]]:
        """For each name, the parts of sentences that say what it means."""
        definitions: dict[str, list[tuple[Statement, int, int]]] = {}
        for statement in self._statements:
            if statement.has("date"):
                for name, start, end in self._defining(statement):
                    definitions.setdefault(name, []).append((statement, start, end))
        for name in [name for name in definitions if name.endswith(" effective date")]:
            # An amendment's own "Amendment Effective Date".
            if definitions[name][0][0] in self._opening:
                definitions.setdefault("effective date", definitions[name])
        return definitions

    def _defining(self, statement: Statement) -> Iterator[tuple[str, int, int]]:
        previous = 0
        for named in _NAMED_AFTER.finditer(statement.lower):
            start = max(previous, named.start() - 160)
            written = self.written(statement.text[start : named.start()])
            yield named[1], start + (written[-1].start if written else 0), named.start()
            previous = named.end()
        for named in _NAMED_BEFORE.finditer(statement.lower):
            is_subject = named.start() < 3 or named[0].startswith('"') or named[0].endswith((":", "means"))
            if is_subject and not statement.lower.startswith(")", named.end()):
                yield named[1].removeprefix("the "), named.end(), named.end() + 160

    def _defined(self, statement: Statement, start: int, end: int) -> Entry[date] | None:
        found = self.meant(statement, start, end)
        # "Ten days after" or "the later of" a date is not that date.
        words = statement.lower[start : start + found.start] if found else ""
        if not (found and found.value) or re.search(
            r"\b(?:after|following|before|prior|anniversary|estimated|anticipated)\b", words
        ):
            return None
        if re.search(r"\b(?:later|earlier) of\b", words) and not _SIGNING.search(statement.lower, start, end):
            return None
        return found.value
