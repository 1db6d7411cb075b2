"""Telling titles and tables of contents from sentences. Titles are not judged, so doubt means sentence."""

import re
from collections.abc import Sequence

from lexsmith.documents.blocks import Block, one_line
from lexsmith.documents.markers import marker_at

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
_BINDS = re.compile(
    r"\b(?:shall|will|may(?! \d)|must|can(?:not)?|agrees?|liable|hereby|entitled|responsible|waives?"
    r"|overrul\w+)\b|不得|应|應|有权|有權|可以|必须|必須|负责|負責|承担|承擔",
    re.IGNORECASE,
)
_NOTICE = re.compile(
    r"confidential treatment(?: req| has| is| under|\W*$)|request\w* (?:for )?confidential treatment"
    r"|(?:confidential|[*\[]|portions?\b).{0,120}(?:omitted|redacted)|(?:omitted|redacted).{0,120}"
    r"(?:confidential|[*\[]|pursuant|portions?\b)|filed separately|competitive(?:ly)? harm"
    r"|certain confidential information (?:contained|identified|in this)|^securities (?:exchange )?act of"
    r"|rights reserved|©|copyright (?:\(c\)|\d)|^(?:www\.|http)\S+(?: [\d/]+)?$|^source: "
    r"|registered (?:in england|office:)",
    re.IGNORECASE,
)
_TERMS = re.compile(
    r"[$€£¥₹] ?\d|\d ?[%元]|\b(?:USD|EUR|GBP|RMB|CNY|INR|[ACH]\wD)\s?\d|\d\s?(?:USD|EUR|GBP)\b|[，。；]"
    r"|(?i:\d\)?[ -](?:\w+ )?(?:day|week|month|year|hour)s?\b|\bnet \d|refund|\bas[ -]is\b|\bsales final\b"
    r"|^no (?!\d)|\b(?:unlimited|uncapped|irrevocabl[ey]|automatically|non-?(?:cancel|transfer)\w+"
    r"|reserves|owns|renews|applies|apply|excluded|prohibited|payable|due|subject to)\b)"
)
_FIELD = re.compile(r"[^\W\d_][^:：]{0,40}(?::\s|：)\s*[^\s_]")
_FIELD_OF_A_FOOTER = re.compile(
    r"(?i:\b(?:id|no|number|ref(?:erence)?|doc(?:ument)?|file|version|rev(?:ision|ised)?|updated|dated?|as"
    r"|tel(?:ephone)?|phone|fax|e-?mail|web(?:site)?|page\w*|classification|confidential|initials?)|#|号|號)"
    r"\.?\s?[:：]"
)
_ENDS_IN_A_NAME = re.compile(r"\b(?:inc|ltd|corp|co|llc|llp|plc|\w)\.$", re.IGNORECASE)
_CONTENTS_ENTRY = re.compile(r"(?:[A-Za-z)\]]{3}\s+|\.{3}\s*)\d{1,3}$")
_FIGURE_AT_THE_END = re.compile(r"(?:\b(?:USD|EUR|GBP|RMB|CNY|INR|[ACH]\wD|[Nn]et)|[$€£¥₹:])\s?\d{1,3}$")
_DOT_LEADER = re.compile(r"(?:\. ?){4}\s*\d{1,3}$")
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


def states_terms(words: str) -> bool:
    """Whether a line may give a right, a duty or a figure, as a running title or a legend does not."""
    if _BINDS.search(words):
        return True
    if _NOTICE.search(words):
        return False
    if _VERB.search(words) or _TERMS.search(words):
        return True
    if _FIELD.match(words) and not _FIELD_OF_A_FOOTER.search(words):
        return True
    prose = [
        word for word in re.findall(r"(?<!\S)[a-z][a-z-]+\b(?![.@/]\w)", words) if word not in _SMALL_WORDS
    ]
    is_sentence = words.endswith((".", ";")) and " " in words and not _ENDS_IN_A_NAME.search(words[-8:])
    return is_sentence or len(prose) > 2 or (bool(prose) and words[0].islower())


def is_caption(words: str) -> bool:
    """`Royalties payable by Buyer.` probably names its clause, but is too like a sentence to pass over."""
    return len(words.split()) <= 6 and not words.endswith(":") and is_title(words.rstrip("."), likely=True)


def run_in_heading(text: str, start: int, numbered: bool) -> tuple[int, int] | None:
    """For `Term. This Agreement...`: where the heading ends and where the sentence after it begins."""
    match = _RUN_IN.match(text, start)
    if not match or not is_title(match[1], likely=numbered and match[1].endswith(".")):
        return None
    return match.end(1), match.end()


def inert_blocks(blocks: Sequence[Block]) -> set[int]:
    """Blocks that open no clause: a table of contents, or a column of numbers parted from its text."""
    entries, strays = [], []
    row_ends = {block.cell[0]: block.text for block in blocks if block.cell}
    for index, block in enumerate(blocks):
        if len(block.text) > 200:
            continue
        marker = marker_at(block.text)
        words = block.text[marker.end if marker else 0 :]
        if block.cell:
            if len(last := row_ends[block.cell[0]]) <= 3 and last.isdecimal():
                entries.append(index)
        elif marker and not words and marker.rank in ("decimal", "item"):
            strays.append(index)
        elif _CONTENTS_ENTRY.search(words[-12:]) and is_title(words, likely=True):
            entries.append(index)
    inert: set[int] = set()
    for indices, reach in ((entries, 6), (strays, 2)):
        for first, third in zip(indices, indices[2:], strict=False):
            between = range(first, third + 1)
            if third - first <= reach and all(_could_be_in_contents(blocks[index]) for index in between):
                inert.update(between)
    return inert


def _could_be_in_contents(block: Block) -> bool:
    """What stands between `Phase 1` and `Phase 2` is a clause, unless it too is only a title."""
    marker = marker_at(block.text)
    words = one_line(block.text[marker.end if marker else 0 :])
    if _DOT_LEADER.search(words) or not re.search(r"[^\W\d_]{4}|[\u4e00-\u9fff]", words):
        return True
    if _FIGURE_AT_THE_END.search(words):
        return False
    title = re.sub(r"\.?\s+\d{1,3}$", "", words)
    if title != words or block.cell:
        is_in_title_case = all(word.istitle() or word in _SMALL_WORDS for word in title.split())
        return is_in_title_case or is_title(title.rstrip("."), likely=True) or not states_terms(title)
    return not states_terms(title)
