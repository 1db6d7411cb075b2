"""The texts in a language model's reply, however it lists them."""

import json
import re

from lexsmith.documents.sentences import sentence_spans
from lexsmith.language_models.parsing import without_thoughts

_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_INTRODUCTION = re.compile(r"^[^\[{\n]{1,200}:\s*(?=[\[{])")
_LIST_MARK = re.compile(
    r"(?:[-*•]\s+|\(?\d{1,3}[.)]\s+|\d{1,3}[、）]\s*)?(?:\**(?:new\s)?(?:example|text|sentence)\s?\d{0,3}\**:\**\s*)?",
    re.IGNORECASE,
)
_QUOTED = re.compile(r'"([^"]+)",?|“([^“”]+)”|\*\*([^*]+)\*\*')


def listed_texts(reply: str) -> list[str]:
    """One text a line, or a JSON list. A line that only introduces the list is left out."""
    body = _FENCE.sub("", without_thoughts(reply)).strip()
    lines = _json_strings(body) or [_unwrapped(line.strip()) for line in body.splitlines()]
    return [text for line in lines if (text := line.strip()) and not text.endswith((":", "："))]


def continued_text(opening: str, reply: str, typical_length: int) -> str:
    """The opening and what follows it, to the end of the line or of about as many sentences as are usual."""
    text = (opening + reply).strip().split("\n")[0]
    ends = [end for _, end in sentence_spans(text)]
    # The last sentence was probably cut short.
    whole = ends[:-1] or ends
    return (
        text[: next((end for end in whole if 2 * len(text[:end].split()) >= typical_length), whole[-1])]
        if ends
        else ""
    )


def _json_strings(body: str) -> list[str]:
    try:
        value = json.loads(_INTRODUCTION.sub("", body, count=1))
    except (ValueError, RecursionError):
        return []
    if isinstance(value, dict):
        value = next((inner for inner in value.values() if isinstance(inner, list)), None)
    items = (
        [item.get("text") if isinstance(item, dict) else item for item in value]
        if isinstance(value, list)
        else []
    )
    return [item for item in items if isinstance(item, str)]


def _unwrapped(line: str) -> str:
    line = _LIST_MARK.sub("", line, count=1)
    quoted = _QUOTED.fullmatch(line)
    return quoted[quoted.lastindex or 0] if quoted else line
