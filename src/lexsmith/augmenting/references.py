"""Find citations, case names, numbers and defined terms, generously: a word too many costs nothing.

Citation parsers go by capitals and known reporters. These patterns go by shape, so they also hold for
lower-cased text and for the citations of any country.
"""

import re
from collections.abc import Iterator

from lexsmith.augmenting.fixed_names import fixed_name_spans
from lexsmith.augmenting.terms import Span
from lexsmith.tables.languages import HAN

_WORD = rf"[^\s;:()\[\]{HAN}]{{1,40}}+"
_START = rf"(?<![^\s;:()\[\]{HAN}])"
_GAP = r"\s{1,20}+"
_NUMBER = rf"(?=[^\s\d{HAN}]{{0,40}}+\d){_WORD}"
# Words that stand before and after the name of a case, and hardly ever in it.
_BEFORE_NAME = r"in|see|also|that|from|to|with|by|under|as|we|citing|quoting|(?:overrul|disapprov|follow)\w*"
_AFTER_NAME = r"to|that|which|where|is|was|are|were|we|held|has|had|as|insofar|because"
_LEFT = rf"(?:(?!(?:{_BEFORE_NAME})\s){_WORD}{_GAP})"
_RIGHT = rf"(?:{_GAP}(?!(?:{_AFTER_NAME})\s|\d+\s){_WORD})"
_CASE_NAME = re.compile(
    rf"{_START}(?:{_LEFT}{{0,10}}(?:vs?\.?|versus|v/s|ex{_GAP}rel\.?)|in{_GAP}re:?|ex{_GAP}parte|(?:matter|estate)"
    rf"{_GAP}of)(?=\s){_RIGHT}{{1,12}}",
    re.IGNORECASE,
)
_WITHOUT_CAPITALS = [
    _CASE_NAME,
    # The short name before a citation, and the name of a statute or a company.
    re.compile(rf"{_START}{_LEFT}{{1,4}}(?:(?<=,\s)(?:\d{{1,4}}\s|supra\b)|(?:act|code|rules|ann)\b)", re.I),
    re.compile(rf"{_START}{_LEFT}{{1,3}}(?:inc|corp|co|ltd|llc|llp|plc|gmbh|limited|county)\b", re.I),
    re.compile(rf"\b(?:mr|mrs|ms|dr|judge|justice|officer)\.?(?:{_GAP}{_WORD}){{1,2}}", re.I),
    # A case that is named without its "v.".
    re.compile(
        rf"\bthe(?:{_GAP}{_WORD}){{1,3}}?(?={_GAP}(?:court|panel|majority|opinion|decision|rule)\b)", re.I
    ),
    re.compile(
        rf"\b(?:overrul|disapprov|abrogat)\w*(?:{_GAP}of)?(?!\s(?:the|that|th[eo]se|our)\s){_RIGHT}{{1,4}}",
        re.I,
    ),
    re.compile(rf"{_START}{_WORD}{_GAP}&{_GAP}{_WORD}"),
]
_IN_ANY_TEXT = [
    # A volume, a reporter and a page; then any number, with the words that say what it counts.
    re.compile(rf"{_START}{_NUMBER}(?:{_GAP}{_WORD}){{1,4}}?(?={_GAP}{_NUMBER})"),
    re.compile(rf"{_START}(?:{_WORD}{_GAP})?(?=\(?{_NUMBER})"),
    re.compile(rf"{_START}{_NUMBER}(?:(?<![,.])\)?{_GAP}{_WORD})?"),
    # A court and a year, or a subsequent history.
    re.compile(r"\((?=[^()]{0,80}\d)[^()]{1,100}\)|\[[^\[\]]{1,60}\]"),
    re.compile(rf"\b(?:cert|reh'g|aff'd|rev'd|writ|review|pet)\b\.?{_GAP}\w+|\bon other grounds\b", re.I),
    re.compile(r"《[^《》]{1,80}》|「[^「」]{1,30}」|（[^（）]{1,40}）"),
    re.compile(rf"(?:被告人?|被害人|原告|[证證]人|告[诉訴]人)[{HAN}]{{1,3}}|[{HAN}]?[某○〇×][某○〇×{HAN}]?"),
    re.compile(rf"[{HAN}]{{1,8}}(?:公司|[银銀]行|法院|[检檢]察[院署])"),
]
_QUOTED_TERM = re.compile(r"""(?<!\w)["“‘']([^\W_][^"“”‘\n]{0,60}?)["”’'](?![a-zA-Z])|“([^“”]{1,20})”""")
_DEFINITION = re.compile(
    r"""["“]([^"“”\n]{1,60})["”](?:\s{0,3}\)|\s{1,3}(?:means|shall mean|refers to|includes)\b)""", re.I
)


def lacks_capitals(text: str) -> bool:
    """Whether names cannot be told by their first letter. That of the text itself says nothing."""
    return text.isupper() or not any(map(str.isupper, text.lstrip()[1:]))


def reference_spans(text: str) -> Iterator[Span]:
    yield from fixed_name_spans(text)
    for pattern in [*_IN_ANY_TEXT, _QUOTED_TERM, *(_WITHOUT_CAPITALS if lacks_capitals(text) else ())]:
        yield from (found.span() for found in pattern.finditer(text))
    # Text with capitals may still cite a case without them.
    for found in () if lacks_capitals(text) else _CASE_NAME.finditer(text):
        if re.search(r"\b[a-z]+\sv\.?\s[a-z]", found[0]):
            yield found.span()


def party_names(text: str) -> list[str]:
    """The words on either side of each "v.", by which the text may name the case again."""
    return [name for pair in re.findall(r"\b(\w{1,40}+),?\s+vs?\.?\s+(\w+)", text, re.I) for name in pair]


def defined_terms(text: str) -> list[str]:
    """Those that the text defines, and those that it marks with a capital in mid-sentence."""
    return _DEFINITION.findall(text) + re.findall(r"(?<=[a-z] )[A-Z][a-z]{2,30}\b", text)
