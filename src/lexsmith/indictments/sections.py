"""Where the parts of an indictment begin and end."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lexsmith.core.errors import InputError
from lexsmith.indictments.text import ITEM_NUMBER, CompactText

_LONGEST_PARTY_LIST = 50_000
_OTHER_TITLES = "[不緩]起訴處分書|併[辦案]意旨書|上訴書|補充理由書|撤回起訴書"
_TITLE = re.compile(
    rf"檢察[官署](?:(?P<other>(?:移送)?(?:{_OTHER_TITLES}))|(?:追加)?(?:聲請)?(?:起訴書|簡易判決處刑(?:聲請)?書))"
    r"(?=[^。,]{0,20}?(?:年度|被告))"
)
_INVESTIGATION_CLOSED = re.compile(r"被告[^。]{0,150}?(?:偵查終結|偵結|分[敘述]如[下左])")
_OTHER_DOCUMENT = re.compile(rf"{_OTHER_TITLES}|[刑民]事(?:簡易)?(?:判決|裁定)")
_OPENING = re.compile(
    r"(?:[上右前][列開揭述記]?(?:\w{1,2}[人名位])?)?被告(?:等?(?:\w{1,2}人)?等?)(?:[間前]?因為?|(?=違反|涉|犯))"
    r"(?P<charge>(?:(?!被告|辯護人)[^,。:;]){1,60}?)(?:案件|事件(?!處理)|一案|案?(?=,|[業已]經))"
    r"(?=[^。]{0,80}?(?:偵查終結|偵結|公訴|起訴|簡易|如[下左後]))"
)
_OPENING_WITHOUT_CAUSE = re.compile(
    r"[上右][列開揭]被告等?(?:[^,。:;因]{2,20}因)?(?P<charge>(?:(?!被告|辯護人)[^,。:;]){2,40}?)案件(?=[^。]{0,20}?偵查終結)"
)
_AS_FOLLOWS = re.compile(r"(?:[^。]|。(?=[茲爰現])){0,300}?(?:如[下左後次]|[於于]後)[:。,;]?")
_FACTS_HEADING = re.compile(
    rf"{ITEM_NUMBER}?\(?(?:犯罪)?事實(?:[及與暨]證據(?:[並及]所犯法條)?(?=:|{ITEM_NUMBER}))?\)?:?"
)
_LONE_FACTS_HEADING = re.compile(r"(?<![將其之「])犯罪事實(?![及與暨並、,」]|證據)")
_NOT_QUOTED = r"(?![欄」]|所[載示述]|部分[所之]|分[敘述])"
_EVIDENCE_HEADING = re.compile(rf"(?<![「如見])證據(?:清單|方法)?[並併及與暨和、]?所犯之?法條{_NOT_QUOTED}")
_SHORT_HEADING = re.compile(
    rf"{ITEM_NUMBER}?"
    r"(?:(?:犯罪)?證據(?:清單|名稱|方法)?(?:[及與暨並](?:待證事[實項]|理由|法條))?|所犯法條(?:[及與暨並]證據)?|理由)"
    rf"(?P<close>:|(?={ITEM_NUMBER}|編號|核被告|[上前][開揭]犯罪事實))?"
)
_ANSWER = re.compile(
    r"(?<![審查考稽])核被告|所為,?均?係(?:涉?犯|違反)\w{1,20}第|[上前][開揭述]犯罪事實,?業[據經]"
)
_REFERRAL = re.compile(r"案經[^。]{0,300}?(?:偵辦|偵查起訴|偵查)。")
_CLOSING = re.compile(
    r"(?<!因)此致(?=.{0,20}?法院)|中華民國[^年。]{1,5}年[^月。]{1,3}月[^日。]{1,4}日(?:主任)?檢察官(?![訊偵勘])"
    r"|本件(?:正本)?證明[與於]原本|附錄(?:本案)?(?:所犯|論罪|參考)?\w{0,4}法條|所犯法條全文|參考法條"
)
_TRAILING_NUMBER = re.compile(rf"(?:{ITEM_NUMBER}|\()$")


@dataclass(frozen=True)
class Sections:
    parties: slice
    charge: slice
    facts: slice
    reasoning: slice
    """The evidence and the articles charged, without the closing formula and what is appended."""
    appendix: slice


def find_indictments(text: CompactText) -> list[slice]:
    """A file may hold several, or a judgment with the indictment attached."""
    folded = text.folded
    # The evidence may cite another indictment by its title, but no opening sentence follows that.
    titles = [
        title
        for title, end in _with_ends(list(_TITLE.finditer(folded)), len(folded))
        if _INVESTIGATION_CLOSED.search(folded, title.end(), end)
    ]
    spans = [slice(title.end(), end) for title, end in _with_ends(titles, len(folded)) if not title["other"]]
    if spans:
        return spans
    if other := _OTHER_DOCUMENT.search(folded[:80]):
        raise InputError(f"headed {other[0]}: not an indictment or an application for summary judgment.")
    return [slice(0, len(folded))]


def find_sections(text: CompactText, span: slice) -> Sections:
    folded, end = text.folded, span.stop
    reach = min(end, span.start + _LONGEST_PARTY_LIST)
    opening = _OPENING.search(folded, span.start, reach) or _OPENING_WITHOUT_CAUSE.search(
        folded, span.start, reach
    )
    if not opening:
        raise InputError(
            "no opening sentence (上列被告因…案件) names the charge. Is it a Taiwanese indictment?"
        )
    facts_start = _facts_start(folded, opening.end(), end)
    facts_end = _facts_end(text, facts_start, end)
    closing = _CLOSING.search(folded, facts_end, end)
    reasoning_end = closing.start() if closing else end
    number = _TRAILING_NUMBER.search(folded, max(facts_start, facts_end - 6), facts_end)
    return Sections(
        parties=slice(span.start, opening.start()),
        charge=slice(*opening.span("charge")),
        facts=slice(facts_start, number.start() if number else facts_end),
        reasoning=slice(facts_end, reasoning_end),
        appendix=slice(reasoning_end, end),
    )


def _with_ends(titles: list[re.Match[str]], end: int) -> Iterator[tuple[re.Match[str], int]]:
    return zip(titles, [*(title.start() for title in titles[1:]), end], strict=False)


def _facts_start(folded: str, start: int, end: int) -> int:
    """The opening sentence quotes the headings, so the real one is looked for after it."""
    lone = _LONE_FACTS_HEADING.search(folded, start, min(end, start + 400))
    follows = _AS_FOLLOWS.match(folded, start, end)
    if follows and folded.startswith("主文", follows.end()):
        raise InputError("has a 主文, so it is a court's decision and not an indictment.")
    if follows and not (lone and lone.end() < follows.end() - 20):
        heading = _FACTS_HEADING.match(folded, follows.end(), end)
        return heading.end() if heading else follows.end()
    if lone:
        return lone.end() + folded.startswith(":", lone.end())
    raise InputError("no facts: the heading 犯罪事實 does not follow the opening sentence.")


def _facts_end(text: CompactText, start: int, end: int) -> int:
    """At the next heading, and in any case before the sentence that states the answer."""
    folded = text.folded
    heading = _EVIDENCE_HEADING.search(folded, start, end)
    stop = heading.start() if heading else _short_heading(text, start, end)
    if answer := _ANSWER.search(folded, start, stop):
        if referral := _REFERRAL.search(folded, start, answer.start()):
            return referral.end()
        return max(start, folded.rfind("。", start, answer.start()) + 1)
    if stop == end:
        raise InputError("nothing follows the facts: the section 證據並所犯法條 is missing. Is it cut short?")
    return stop


def _short_heading(text: CompactText, start: int, end: int) -> int:
    """證據 and 理由 are also ordinary words, so they count only where they are set off as headings."""
    for short in _SHORT_HEADING.finditer(text.folded, start, end):
        starts_line = short.start() in text.line_starts
        starts_sentence = starts_line or text.folded[short.start() - 1] in "。)"
        if (starts_line and short.end() in text.line_starts) or (
            starts_sentence and short["close"] is not None
        ):
            return short.start()
    return end
