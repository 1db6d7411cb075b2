"""Telling a title from a sentence. A heading is not judged, so doubt goes to the sentence."""

import re

_MAX_WORDS = 14
_MAX_CHINESE_CHARACTERS = 16
_SMALL_WORDS = frozenset(
    "a an and as at after against be before between by during etc for from in into its not of on or "
    "per prior the to under upon with without via vs".split()
)
_VERB = re.compile(
    r"\b(?:shall|(?<!at[ -])will|may(?! \d)|must|can|cannot|is|are|was|were|has|have|does|hereby|we|you|means"
    r"|agrees?|waives?|disclaims|assumes|accepts|makes|reserves|grants|bears|pays|overruled?)\b"
    r"|不得|应当|應|有权|有權|可以|必须|必須",
    re.IGNORECASE,
)
_RUN_IN = re.compile(
    r"([^.:：。\n]{2,110}?(?:\.|(?=:|：|\s[-–—]\s)))[:：]?\s*(?:[-–—]\s+)?(?=[A-Z“\"(\[\u4e00-\u9fff])"
)


def is_title(words: str, likely: bool = False) -> bool:
    """`likely` is for words whose place or style suggests a heading: these need no capitals."""
    words = words.rstrip(":： ")
    if not words or len(words) > 140 or words[-1] in ",;，；。" or _VERB.search(words):
        return False
    if re.search(r"[\u4e00-\u9fff]", words):
        return len(words) <= _MAX_CHINESE_CHARACTERS and "，" not in words
    parts = re.findall(r"[^\W\d_][\w'’]*", re.sub(r"(?<=\w)-\w+|\(s\)", "", words))
    if not parts or len(parts) > _MAX_WORDS or not parts[0][0].isupper() or parts[-1] in ("and", "or"):
        return False
    if all(part[0].isupper() or part in _SMALL_WORDS for part in parts):
        # A long run of capitals that ends in a period is a disclaimer.
        return not (words.isupper() and words.endswith(".") and len(parts) > 7)
    return likely and len(parts) <= (3 if words.endswith(".") else 8)


def is_caption(words: str) -> bool:
    """`Royalties payable by Buyer.` probably names its clause, but is too like a sentence to pass over."""
    return len(words.split()) <= 6 and not words.endswith(":") and is_title(words.rstrip("."), likely=True)


def run_in_heading(text: str, start: int, numbered: bool) -> tuple[int, int] | None:
    """For `Term. This Agreement...`: where the heading ends and where the sentence after it begins."""
    match = _RUN_IN.match(text, start)
    if not match or not is_title(match[1], likely=numbered and match[1].endswith(".")):
        return None
    return match.end(1), match.end()
