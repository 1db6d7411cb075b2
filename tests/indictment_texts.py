"""Invented indictments, with placeholder names, laid out as the prosecutors' offices print them."""

from lexsmith.indictments.parsing import parse_indictment
from lexsmith.indictments.sections import find_indictments
from lexsmith.indictments.text import compact

TITLE = "臺灣某某地方檢察署檢察官起訴書\n　　　　　　　　110年度偵字第1號"
FACTS = "一、甲○○於某日在某商店內，拿走丙○○所有之金項鍊1條。\n二、案經丙○○訴由某分局報告偵辦。"
CLOSING = """三、依刑事訴訟法第251條第1項提起公訴。
　　此　　致
臺灣某某地方法院
中　　華　　民　　國　110　年　1　月　2　日
　　　　　　　　檢　察　官　丁○○
附錄本案所犯法條全文
中華民國刑法第329條
犯第330條之罪者，依第328條論處。
"""


def indictment(
    charging="核被告所為，係犯刑法第320條第1項之竊盜罪嫌。",
    parties="被　　　告　甲○○",
    opening="上列被告因竊盜案件，業經偵查終結，認應提起公訴，茲將犯罪事實及證據並所犯法條分敘如下：",
    facts_heading="　　　　犯罪事實",
    facts=FACTS,
    evidence_heading="　　　　證據並所犯法條\n一、被告坦承不諱，核與告訴人所述相符。",
    closing=CLOSING,
    title=TITLE,
):
    return "\n".join(
        [title, parties, opening, facts_heading, facts, evidence_heading, f"二、{charging}", closing]
    )


def layouts(text):
    """As typed, without any white space, and wrapped at a narrow margin."""
    wrapped = [line[at : at + 28] for line in text.splitlines() for at in range(0, len(line), 28)]
    return [text, "".join(text.split()), "\r\n".join(wrapped)]


def parse(text, **options):
    compacted = compact(text)
    (span,) = find_indictments(compacted)
    return parse_indictment(compacted, span, **options)


def short(articles):
    """刑法第185條之3 as `185-3`, 藥事法第83條 as `藥事法83`."""
    return " ".join(
        f"{'' if article.law == '刑法' else article.law}{article.number}"
        + (f"-{article.inserted}" if article.inserted else "")
        for article in articles
    )
