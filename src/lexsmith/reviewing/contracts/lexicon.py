"""The legal wording in `knowledge/`, compiled into patterns."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import count
from typing import Any

# A mention of a party is overwritten with that party's own letter, so that one pattern fits every contract
# and offsets are kept. Yi syllables count as word characters, have no case, and occur in no English contract.
FIRST_PARTY_LETTER = 0xA000
MAX_PARTIES = 8
PARTY_LETTERS = f"[{chr(FIRST_PARTY_LETTER)}-{chr(FIRST_PARTY_LETTER + MAX_PARTIES - 1)}]"
_LETTERS_TO_TELL = 150
"""English has one of its commonest words in every 25 letters or so, and other languages next to none."""

Wording = str | Sequence[str]


@cache
def knowledge(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("knowledge", f"{name}.toml").read_text("utf-8"))


def expand(wording: Wording) -> str:
    """One regular expression for a pattern or a list of alternatives, with each <name> filled in."""
    terms = {
        **knowledge("language")["terms"],
        **knowledge("concerns")["terms"],
        "party": rf"{PARTY_LETTERS}++",
    }
    source = wording if isinstance(wording, str) else "|".join(wording)
    return "(?:" + re.sub(r"(?<!\?P)<([a-z_]+)>", lambda name: expand(terms[name[1]]), source) + ")"


def compile_words(wording: Wording) -> re.Pattern[str]:
    """Matches whole words only. A group name may be used twice: read it with `named`."""
    numbers = count()
    source = re.sub(r"\(\?P<(\w+)>", lambda group: f"(?P<{group[1]}_{next(numbers)}>", expand(wording))
    return re.compile(rf"\b{source}(?!(?<=\w)\w)", re.IGNORECASE)


def named(match: re.Match[str], name: str) -> str | None:
    groups = match.groupdict().items()
    return next((text for group, text in groups if text and group.startswith(f"{name}_")), None)


@cache
def words(file: str, table: str, key: str) -> re.Pattern[str]:
    return compile_words(knowledge(file)[table][key])


def content_stems(text: str) -> set[str]:
    """Crude stems of the words that carry meaning: "notify" and "notice" share one."""
    common = words("language", "phrases", "function_words")
    return {word[:4] for word in re.findall(r"[a-z]+", text.lower()) if not common.fullmatch(word)}


def is_english(text: str) -> bool:
    letters = sum(map(str.isalpha, text))
    if letters < _LETTERS_TO_TELL and all(letter.isascii() for letter in text if letter.isalpha()):
        return True
    return len(words("language", "phrases", "english").findall(text)) >= letters / _LETTERS_TO_TELL
