"""Read a reply: its thoughts, the one choice that it states, or its JSON."""

import json
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

_THOUGHT = "think|thinking|thought|reasoning|seed:think"
_THOUGHT_START = re.compile(rf"<(?:{_THOUGHT})>|\[THINK\]", re.IGNORECASE)
_THOUGHT_END = re.compile(rf"</(?:{_THOUGHT})>|\[/THINK\]", re.IGNORECASE)
_JSON_START = re.compile(r"\{|\[\s*+[\[\]{\"]")
# Markdown, quotes and brackets around an answer.
_MARKS = r"""[ \t*_`#>"'“”‘’()\[\]{}]"""
_OPENING = re.compile(rf"(?:{_MARKS}|[\r\n]|[-•] )*+")
_ANNOUNCEMENT = re.compile(
    rf"(?:\b(?:answer|label|verdict){_MARKS}{{0,4}}+(?:is\b:?|:)|答案[:：是为]{{1,2}})(?:{_MARKS}|[\r\n])*+",
    re.IGNORECASE,
)
# A choice is an answer only where the phrase ends with it: "No, he did not" is one, "No idea" is not.
_PHRASE_END = (
    rf"{_MARKS}*+(?:$|[\r\n.,;:!。，；：！—–]|(?<=\s)-|(?<=\()|(?:because|since|he|she|it|they|the|this)\b)"
)


def parse_answer(reply: str, choices: Sequence[str]) -> str | None:
    """The choice that opens the reply or follows "Answer:", unless the reply also states another."""
    text = without_thoughts(reply)
    statement = _statement(tuple(choices))
    openings = [_OPENING.match(text), *_ANNOUNCEMENT.finditer(text)]
    stated = set()
    for opening in filter(None, openings):
        position = opening.end()
        # "Yes, no, maybe" and "Yes. No." state both.
        while (found := statement.match(text, position)) and found.lastgroup:
            stated.add(choices[int(found.lastgroup.removeprefix("choice"))])
            gap = _OPENING.match(text, found.end())
            position = gap.end() if gap else len(text)
    return stated.pop() if len(stated) == 1 else None


def without_thoughts(reply: str) -> str:
    """What follows a reasoning model's thoughts. Nothing, if they were cut short."""
    return _THOUGHT_START.split(_THOUGHT_END.split(reply)[-1], maxsplit=1)[0]


def thought_left_open(text: str) -> str | None:
    """The tag that would close a thought which the text has just begun."""
    *_, last = None, *_THOUGHT_START.finditer(text)
    return f"{last[0][0]}/{last[0][1:]}" if last and not text[last.end() :].strip() else None


def closes_unopened_thought(reply: str) -> bool:
    return bool(_THOUGHT_END.search(reply)) and not _THOUGHT_START.search(reply)


def parse_json(reply: str) -> Any:
    """The first object or list in the reply, whatever words or fences surround it. None if it is broken."""
    start = _JSON_START.search(reply)
    try:
        return json.JSONDecoder(strict=False).raw_decode(reply, start.start())[0] if start else None
    except (ValueError, RecursionError):
        return None


@lru_cache(maxsize=64)
def _statement(choices: tuple[str, ...]) -> re.Pattern[str]:
    longest_first = sorted(enumerate(choices), key=lambda item: -len(item[1]))
    alternatives = "|".join(
        f"(?P<choice{index}>{'[ _-]'.join(map(re.escape, re.split(r'[ _-]', choice)))})"
        for index, choice in longest_first
    )
    return re.compile(rf"(?:{alternatives})(?![^\W_]|[.,]\d){_PHRASE_END}", re.IGNORECASE)
