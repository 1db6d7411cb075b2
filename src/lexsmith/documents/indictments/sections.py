"""Where the parts of an indictment begin and end."""

import re
from dataclasses import dataclass

from lexsmith.core.errors import InputError
from lexsmith.documents.indictments.text import ITEM_NUMBER, CompactText

_LONGEST_PARTY_LIST = 50_000
_CHARGING_TITLES = "起訴書|簡易判決處刑書|簡易判決處刑聲請書"
_OTHER_TITLES = "[不緩]起訴處分書|併辦意旨書|併案意旨書|上訴書|補充理由書|撤回起訴書"
_TITLE = re.compile(
    rf"(?:檢察官|檢察署)(?:(?P<other>{_OTHER_TITLES})|(?:追加)?(?:聲請)?(?:{_CHARGING_TITLES}))"
    r"(?=[^。,]{0,20}?年度?[^。,]{1,12}?號[^。]{0,400}?(?:被告|告訴人))"
)
_OTHER_DOCUMENT = re.compile(rf"{_OTHER_TITLES}|法院\w{{0,6}}(?:[刑民]事(?:簡易)?(?:判決|裁定))")
_OPENING = re.compile(
    r"(?:[上右前][列開揭述記]?(?:\w{1,2}[人名位])?)?被告(?:等?(?:\w{1,2}人)?等?)(?:間?因為?|(?=違反|涉|犯))"
    r"(?P<charge>(?:(?!被告|辯護人)[^,。:;]){1,60}?)(?:案件|事件|一案|案?(?=,))"
    r"(?=[^。]{0,80}?(?:偵查終結|偵結|公訴|起訴|簡易|如[下左後]))"
)
_OPENING_WITHOUT_CAUSE = re.compile(
    r"[上右][列開揭]被告等?(?P<charge>(?:(?!被告|辯護人)[^,。:;]){2,40}?)案件(?=[^。]{0,20}?偵查終結)"
)
_AS_FOLLOWS = re.compile(r"[^。]{0,300}?(?:如[下左後次]|[於于]後)[:。,;]?")
_FACTS_HEADING = re.compile(
    rf"{ITEM_NUMBER}?\(?(?:犯罪)?事實(?:[及與暨]證據(?:[並及]所犯法條)?(?=:|{ITEM_NUMBER}))?\)?:?"
)
_LONE_FACTS_HEADING = re.compile(r"(?<![將其之])犯罪事實(?![及與暨並、,]|證據)")
_NOT_QUOTED = r"(?![欄」]|所[載示述]|部分[所之]|分[敘述])"
_EVIDENCE_HEADING = re.compile(rf"(?<![「如見])證據(?:清單|方法)?[並併及與暨和、]?所犯之?法條{_NOT_QUOTED}")
_SHORT_HEADING = re.compile(
    rf"(?P<number>{ITEM_NUMBER})?"
    r"(?:(?:犯罪)?證據(?:清單|名稱|方法)?(?:[及與暨並](?:待證事[實項]|理由|法條))?|所犯法條(?:[及與暨並]證據)?|理由)"
    rf"(?P<close>:|(?={ITEM_NUMBER}|編號|核被告|[上前][開揭]犯罪事實))?"
)
_ANSWER = re.compile(
    r"核被告|核[^。,與]{1,30}?所為,?[^。]{0,20}?[犯違]|所為,?均?係涉?犯|[上前][開揭述]犯罪事實,?業[據經]"
)
_REFERRAL = re.compile(r"案經[^。]{0,300}?(?:偵辦|偵查起訴|偵查)。")
_CLOSING = re.compile(
    r"(?<!因)此致(?=.{0,20}?法院)|中華民國[^年。]{1,5}年[^月。]{1,3}月[^日。]{1,4}日(?:主任)?檢察官"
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
    titles = list(_TITLE.finditer(text.folded))
    ends = [title.start() for title in titles[1:]] + [len(text.folded)]
    spans = [slice(title.end(), end) for title, end in zip(titles, ends, strict=False) if not title["other"]]
    if spans:
        return spans
    if other := _OTHER_DOCUMENT.search(text.folded[:60]):
        raise InputError(f"headed {other[0]}: not an indictment or an application for summary judgment.")
    return [slice(0, len(text.folded))]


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


def _facts_start(folded: str, start: int, end: int) -> int:
    """The opening sentence quotes the headings, so the real one is looked for after it."""
    lone = _LONE_FACTS_HEADING.search(folded, start, min(end, start + 400))
    follows = _AS_FOLLOWS.match(folded, start, end)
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
    stop = heading.start() if heading else end
    for short in _SHORT_HEADING.finditer(folded, start, stop):
        begins = short.start() in text.line_starts or folded[short.start() - 1] in "。)"
        is_alone = short.start() in text.line_starts and short.end() in text.line_starts
        if is_alone or (begins and short["close"] is not None):
            stop = short.start()
            break
    if answer := _ANSWER.search(folded, start, stop):
        if referral := _REFERRAL.search(folded, start, answer.start()):
            return referral.end()
        return max(start, folded.rfind("。", start, answer.start()) + 1)
    if stop == end:
        raise InputError("nothing follows the facts: the section 證據並所犯法條 is missing. Is it cut short?")
    return stop
