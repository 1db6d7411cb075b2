"""The edits of `remedies.toml`, and whether one fits a sentence."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from lexsmith.core.document import Sentence
from lexsmith.reviewing.contracts.contract import Party
from lexsmith.reviewing.contracts.negotiating.value_edits import in_the_same_style
from lexsmith.reviewing.contracts.playbooks.holders import Holders
from lexsmith.reviewing.contracts.reader.passages import Mentions
from lexsmith.reviewing.contracts.values.periods import find_periods

_LONGEST = 1500
"""Characters. A longer sentence holds several terms, and an edit could land on the wrong one."""


@dataclass(frozen=True)
class Remedy:
    concerns: Sequence[str]
    when: str
    comment: str
    unless: str = "(?!)"
    ours: str = ""
    theirs: str = ""
    at_least: str = ""
    at_most: str = ""
    put: str = ""
    add: str = ""


@cache
def _remedies() -> list[Remedy]:
    tables = tomllib.loads(files(__package__).joinpath("remedies.toml").read_text("utf-8"))
    return [Remedy(**each) for each in tables["remedy"]]


class Remedies:
    def __init__(self, parties: Sequence[Party], us: Party, them: Party) -> None:
        self._us, self._them, self._holders = us, them, Holders(parties)
        self._marks = {"<us>": Mentions([us]).pattern, "<them>": Mentions([them]).pattern}

    def fitting(self, sentence: Sentence, concern: str) -> Iterator[tuple[Remedy, str]]:
        """Each with the sentence as it would stand, apart from what is added after it."""
        whole, text = sentence.with_lead_in, sentence.text
        for remedy in _remedies() if len(whole) <= _LONGEST else ():
            if concern not in remedy.concerns or self._has(remedy.unless, whole):
                continue
            verbs = ((remedy.ours, self._us), (remedy.theirs, self._them))
            if any(verb and self._holders.subjects(whole, verb) != {side} for verb, side in verbs):
                continue
            if remedy.add:
                if self._has(remedy.when, whole):
                    yield remedy, text
            elif len(places := list(self._replacements(remedy, sentence))) == 1:
                start, end, new = places[0]
                if new:
                    yield (
                        remedy,
                        text[:start] + (new.upper() if text[start:end].isupper() else new) + text[end:],
                    )

    def _replacements(self, remedy: Remedy, sentence: Sentence) -> Iterator[tuple[int, int, str]]:
        text = sentence.text
        if remedy.put:
            found = re.finditer(remedy.when, re.sub(r"\s", " ", text), re.IGNORECASE)
            yield from ((*each.span(), remedy.put) for each in found)
            return
        wanted, sign = find_periods(remedy.at_least or remedy.at_most)[0].value, 1 if remedy.at_least else -1
        for old in find_periods(text):
            marked = f"{sentence.lead_in or ''} {text[: old.start]}<period>{text[old.end :]}"
            if wanted and old.value and self._has(remedy.when, marked):
                is_worse = sign * (wanted.days - old.value.days) > 1
                yield old.start, old.end, in_the_same_style(text[old.start : old.end], wanted) * is_worse

    def _has(self, pattern: str, text: str) -> bool:
        text = " ".join(text.replace("’", "'").split())
        for mark, mentions in self._marks.items():
            text = mentions.sub(mark, text)
        return bool(re.search(pattern, text, re.IGNORECASE))
