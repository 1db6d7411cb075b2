"""Which of the articles cited are charged, and which are only applied, discussed or ruled out."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from lexsmith.indictments.citations import Article, Citation, find_citations
from lexsmith.indictments.laws import LawNames, is_chargeable
from lexsmith.indictments.text import ITEM_NUMBER

_REACH = 300
"""How many characters on either side of a citation can bear on it."""

# Next to a citation, a bare numeral is an item's number that has lost its 、 or its brackets.
_ITEM = rf"(?:{ITEM_NUMBER}|[一二三四五六七八九十壹貳參肆伍]{{1,2}}|\d{{1,2}})"
_HEADS_THE_CHARGE = re.compile(
    rf"(?:[所涉觸]犯|起訴|適用)之?(?:罪名[及與、])?法條(?:[及與、]罪名)?(?:部分|如[下左]|[為係]){{0,2}}[:,]?{_ITEM}?"
    rf"(?:(?:被告|犯罪事實)[^,。:]{{0,20}}:{_ITEM}?)?$"
)
_OTHERS_VIEW = (
    r"(?:報告|告訴|移送|告發|函送|自訴)(?:意旨|書(?=[雖固另原認誤]))"
    r"|(?:機關|警方|分局|告訴人\w{0,4}?)(?:[雖固原誤另][認指引]|認為?被告)|[因雖固]認"
    r"|(?:報告|移送)\w{0,2}認|告訴人\w{0,4}?指[訴稱述]被告\w{0,4}?[另涉][涉犯有]|不另為不起訴\w{0,3}部分"
)
_SIGNPOST = re.compile(
    rf"(?P<others_view>{_OTHERS_VIEW})"
    r"|(?P<verdict>(?<![審查考稽])核(?:本[件案])?(?:被告|(?![與閱對發准定])[^。,;]{0,40}?(?:所為|行為)))"
    r"|(?P<conduct>所為(?![之的]))"
    rf"|(?P<doctrine>(?:^|(?<=[。;:、)\u2460-\u249b\u3220-\u3229]))[又次再末另惟而且]?按(?![其正既月日]))"
    r"|(?P<this_case>本[件案]被告|[查是故]被告|經查)"
    r"|(?P<new_part>(?<=。)[一二三四五六七八九十]、)"
    r"|(?P<turn>(?<=[。,;、)])(?:至|惟|然|但))"
    r"|(?P<settled>[附併]此[敘說指]明|誤[會解載]|有誤|未[洽恰合]|更正|不另為不起訴)"
    r"|(?P<stop>。)"
)
_VERB = re.compile(
    r"(?:(?P<denied>(?:[不非未無難]|不另|毋庸|無庸|無從)(?:能|得|再|另|應|遽|逕|認|係|屬){0,3}(?:論以|構成|成立|該當|涉?犯|涉有?|違反|依|以)|而非|並非)"
    r"|(?P<recalled>(?:所|[前曾]因?|再)(?:涉?犯|涉|違反))"
    r"|(?P<commits>犯有?|涉[有嫌]?|觸)"
    r"|(?P<violates>違反|違背)"
    r"|(?P<amounts_to>構成|成立|該當於?|論以)"
    r"|(?P<under>依[據照]?|按))"
    rf"了?[:,]?{_ITEM}?$"
)
_LINK = re.compile(rf"(?:[、,;:及與暨和或並]|{_ITEM}|(?:部分|則|另|均)[為係]|罪嫌?|^)$")
_COMMITS = re.compile(r"係(?:分別|共同|各|均|同時)?[涉觸]?犯(?!罪事實)")
_LIST_ENDS = re.compile(rf"[,;]請|[罪嫌][,;][其至惟然但因]|吸收|競合|沒收|{_OTHERS_VIEW}")
_NOT_AN_ITEM = re.compile(
    "吸收|低度|不符|不合|未合|有間|有別|無涉|不同|明文|[業已]?於.{2,14}修正|家庭暴力罪$"
)
_DROPPED = re.compile(
    "不起訴|撤回|未據.{0,6}告訴|未經.{0,6}告訴|誤會|未[洽恰]|[嫌據]\\w?不足|云云|另(?:行(?!起意)|案|為(?!警)|由)|時效|[難無]\\w{0,4}相繩"
)
_ABSORBED = re.compile("吸收|不另論|不再論|低度行為|階段行為|部分行為|法[條規]競合|特別規定|優先適用")
_NEXT_SUBJECT = re.compile(rf"。|[,;]至|;被告|{_OTHERS_VIEW}")
_ASKS = re.compile(r"[應請係均則爰併並仍]\w{0,2}依[據照]?$")
_PENALISES = re.compile(
    r"[^,;。]{0,40}?(?:規定,[^,;。]{0,20}?)?(?:論處|論罪|論科|科刑|論以|處斷|處罰|科以|科處|處以|罰金|罪嫌)"
)
_SENTENCES_OR_PROSECUTES = re.compile("加重[其處]|罰鍰|減輕|沒收|追訴|起訴|公訴|聲請|易科")
_PAST_OR_SUPPOSED = re.compile("[前曾]因|前於|[若倘]|如(?![附犯事上前下])")
_BREACH_PUNISHED = re.compile("論處|而犯")
_CLAUSE = re.compile(r"[^,;。]*")

_ALLEGES = re.compile(
    r"(?:(?:告訴|告發|被害|自訴)(?:代理)?人|警方|警局|分局|機關)[^。;]{0,20}?"
    r"(?:指[訴稱述摘控陳]|主張|認|[陳聲訴]稱|控[訴告]|提出?告|申告|具狀|所[指訴稱])(?![^。;]{0,20}(?:綦詳|明確|在卷|歷歷|相符|甚詳))"
    r"|(?:告訴|告發|報告|移送)(?:意旨|狀|內容|部分)|指[訴稱控]被告"
)
_IS_DROPPED = (
    r"不起訴|(?:嫌疑?|證據)\w{0,2}不足|[難無不]\w{0,12}相繩|[容顯尚]有(?:誤會|未[洽合])|撤回\w{0,4}告訴|不在\w{0,4}起訴"
    r"|(?:此|該|上開)部分[^。]{0,20}?(?:不能證明|不成立|不構成|無從證明)"
)
_OUTCOME = re.compile(
    rf"(?P<dropped>{_IS_DROPPED})|(?<=。)[一二三四五六七八九十]、|分論併罰|從一重|同案被告|共犯\w{{0,8}}部分"
    rf"|(?<=[。;]){_ITEM}?(?:[至另又]於?(?:告訴|告發|報告|移送)(?:意旨|暨|及|人[^,。]{{0,6}}?[另雖固]\w?[認指])"
    r"|[至另](?![^,。]{0,9}[此該])[^,。]{0,30}部分|[^,。]{0,12}另[涉犯])"
)

_BRACKETED = re.compile(r"\(([^()]{0,300})\)")
_QUOTED = re.compile(r"「[^「」]{0,600}」")
_ONLY_CITES = re.compile(r"[^,。參即現修原]{0,20}第[\w、-]{1,30}[條項款段\d]")
_IN_A_TABLE = re.compile(r"犯如?(?:下列)?附表")
_TABLE = re.compile(r"附表(?:(?!附錄|法條全文).)*")


class _Role(Enum):
    CHARGED = auto()
    VIOLATED = auto()
    """Charged, unless it is a duty whose breach another article punishes."""
    PENALTY = auto()
    """應依…論處."""
    NAMED = auto()
    """Said to be committed, in passing. It counts only if nothing is charged outright."""
    APPLIED = auto()
    DISCUSSED = auto()


@dataclass
class _Voice:
    """Whose statement the text is at this point."""

    others_view: bool = False
    """The police's or the complainant's, or the reasons for not following it."""
    doctrine: bool = False
    """The law in general: 按…."""
    states_conduct: bool = False
    """This sentence has said 所為."""
    is_final: bool = False
    """This sentence is 核被告所為…, whose list of offences stands whatever follows it."""
    is_settled: bool = False
    has_charged: bool = False

    def hear(self, signpost: str | None) -> None:
        match signpost:
            case "others_view":
                self.others_view, self.states_conduct, self.is_final = True, False, False
            case "verdict":
                self.is_final = not self.others_view
                self.others_view, self.doctrine, self.states_conduct = False, False, True
            case "conduct":
                self.states_conduct = True
            case "doctrine":
                self.doctrine, self.states_conduct, self.is_final = True, False, False
            case "this_case":
                self.doctrine = False
            case "new_part":
                self.others_view = self.doctrine = False
            case "turn":
                self.states_conduct = self.is_final = False
            case "settled":
                self.is_settled = True
            case "stop":
                self.others_view &= not self.is_settled
                self.states_conduct = self.is_final = self.is_settled = False


def find_charged(
    reasoning: str, appendix: str, names: LawNames, default_law: str, general_articles: bool
) -> list[Article]:
    """In the order in which they are cited, each once. The texts are folded."""
    text = _without_asides(reasoning.replace(" ", ""))
    cited = _without_allegations(text, list(_roles(text, names, default_law)))
    charged = _without_duties(text, cited)
    if _IN_A_TABLE.search(text) and (table := _TABLE.search(appendix)):
        charged += find_citations(table[0], names, default_law)
    if all(article.is_general for citation in charged for article in citation.articles):
        charged += [citation for citation, role in cited if role is _Role.NAMED]
    articles = [article for citation in charged for article in citation.articles]
    if general_articles:
        applied = [citation for citation, role in cited if role is _Role.APPLIED]
        articles += [article for citation in applied for article in citation.articles if article.is_general]
    return [
        article
        for article in dict.fromkeys(articles)
        if article.number and is_chargeable(article.law) and (general_articles or not article.is_general)
    ]


def _without_asides(text: str) -> str:
    """Brackets hold precedents and remarks, and quotation marks hold statute text and testimony."""

    def bracketed(match: re.Match[str]) -> str:
        follows_offence = match.string.endswith(("罪", "罪嫌"), 0, match.start())
        if follows_offence and _ONLY_CITES.fullmatch(match[1]):
            return f"、{match[1]}罪"
        return match[0] if re.fullmatch(ITEM_NUMBER, match[0]) else ""

    text = _QUOTED.sub(lambda quote: "" if re.search("[,。]", quote[0]) else quote[0][1:-1], text)
    # Item numbers inside a bracket would hide it, so they become the one-character kind first.
    text = re.sub(r"\([一二三四五六七八九十\d]{1,3}\)", "㈠", text)
    for _ in range(2):
        text = _BRACKETED.sub(bracketed, text)
    return re.sub("[《》〈〉]", "", text)


def _roles(text: str, names: LawNames, default_law: str) -> Iterator[tuple[Citation, _Role, bool]]:
    """Each citation, its role, and whether it stands in 核被告所為…."""
    voice = _Voice()
    signposts = _SIGNPOST.finditer(text)
    signpost = next(signposts, None)
    listing: _Role | None = None
    previous_end = 0
    for citation in find_citations(text, names, default_law):
        while signpost and signpost.start() < citation.start:
            voice.hear(signpost.lastgroup)
            signpost = next(signposts, None)
        before = text[max(previous_end, citation.start - _REACH) : citation.start]
        after = text[citation.end : citation.end + _REACH]
        earlier, stop, lead = before.rpartition("。")
        # A numbered list of offences may end each item with a full stop.
        is_next_item = "。" not in earlier and re.fullmatch(rf"{_ITEM}(?:[^,]{{0,30}}:)?", lead)
        if (stop and not is_next_item) or _LIST_ENDS.search(before):
            listing = None
        role = _role(lead, after, voice, listing)
        if role is not None and not (listing and before.endswith(("之違反", "而違反"))):
            listing = role
        elif role is not None:
            role = _Role.DISCUSSED  # 第41條之違反同法第20條…罪: part of the name of an offence
        voice.has_charged |= role is _Role.CHARGED
        is_own = not (voice.others_view or voice.doctrine)
        if role is None and is_own and len(lead) <= 4 and _clause(after).endswith("罪嫌"):
            role = _Role.NAMED  # 二、刑法第320條之竊盜罪嫌。
        yield citation, role or (_Role.APPLIED if is_own else _Role.DISCUSSED), voice.is_final
        previous_end = citation.end


def _without_allegations(
    text: str, cited: list[tuple[Citation, _Role, bool]]
) -> list[tuple[Citation, _Role]]:
    """An article is only discussed if another alleges it, or if its passage ends by dropping it."""
    stops = [0, *(stop.end() for stop in re.finditer("。", text)), len(text) + 1]
    allegations = [-1, *(found.start() for found in _ALLEGES.finditer(text))]
    outcomes = [(found.start(), bool(found["dropped"])) for found in _OUTCOME.finditer(text)]
    outcomes.append((len(text), False))
    charging = (_Role.CHARGED, _Role.VIOLATED, _Role.PENALTY)
    roles = [(citation, role) for citation, role, _ in cited]
    first = next((citation for citation, role, is_final in cited if role in charging and is_final), None)
    first = first or next((citation for citation, role in roles if role in charging), None)
    if first is None:
        return roles
    next_charge = next_sentence_charge = len(text)
    for index, (citation, role, is_final) in reversed(list(enumerate(cited))):
        position = bisect_left(stops, citation.start + 1)
        start, end = stops[position - 1], stops[position]
        if next_charge >= end:
            next_sentence_charge = next_charge
        if role not in charging or (start <= first.start < end and (is_final or citation is first)):
            next_charge = citation.start if role in charging else next_charge
            continue
        alleged_at = allegations[bisect_left(allegations, citation.start) - 1]
        at, is_dropped = outcomes[bisect_left(outcomes, (citation.end, False))]
        is_stated = is_final or "係" in text[max(start, citation.start - _REACH) : citation.start]
        is_alleged = alleged_at > first.start if citation.start > first.start else alleged_at >= 0
        if (alleged_at >= start and not is_final) or (
            is_dropped and at < next_sentence_charge and (is_alleged or not is_stated)
        ):
            roles[index] = citation, _Role.DISCUSSED
        else:
            next_charge = citation.start
    return roles


def _role(lead: str, after: str, voice: _Voice, listing: _Role | None) -> _Role | None:
    """None for a citation that has no verb and is no item of a list, and so leaves the list open."""
    if voice.others_view:
        return _Role.DISCUSSED
    verb = _VERB.search(lead[-20:])
    clause = _clause(after)
    if verb and verb.lastgroup:
        return _role_after_verb(verb.lastgroup, lead, after, voice)
    is_linked = _LINK.search(lead[-8:]) is not None
    if is_linked and listing:
        starts_clause = re.search("[,;].{0,3}$", lead) is not None
        is_item = not starts_clause or clause in ("", "之") or "罪" in _NEXT_SUBJECT.split(after, 1)[0]
        return listing if is_item and not (starts_clause and _NOT_AN_ITEM.search(clause)) else None
    last_clause = re.split("[,;]", lead)[-1]
    opens_list = _COMMITS.search(lead if is_linked else last_clause) and not _LIST_ENDS.search(lead)
    lacks_verb = voice.is_final and re.search("(?:所為,?均?[係為是]?|係)$", lead)
    if not voice.has_charged and _HEADS_THE_CHARGE.search(lead[-50:]):
        return _Role.CHARGED
    if (opens_list and not listing) or (lacks_verb and (not listing or "罪嫌" in clause)):
        return _role_after_verb("commits", lead, after, voice)
    return None


def _role_after_verb(verb: str, lead: str, after: str, voice: _Voice) -> _Role:
    rest = _NEXT_SUBJECT.split(after, 1)[0]
    is_suspected = "罪嫌" in rest
    if verb == "denied" or (voice.doctrine and not (is_suspected and "被告" in lead)):
        return _Role.DISCUSSED
    if verb == "under":
        penalty = _PENALISES.match(after)
        is_asked = _ASKS.search(lead[-8:]) or voice.is_final
        if (
            penalty
            and is_asked
            and not _SENTENCES_OR_PROSECUTES.search(penalty[0] + _clause(after[penalty.end() :]))
        ):
            return _Role.DISCUSSED if _DROPPED.search(rest) else _Role.PENALTY
        return _Role.APPLIED
    last_clause = re.split("[,;]", lead.rstrip(","))[-1]
    is_conceded = "雖" in last_clause or "固" in last_clause
    is_outright = verb in ("commits", "violates") and not is_conceded
    says_is = is_outright and "係" in last_clause[-8:]
    is_final = is_outright and voice.is_final
    is_dropped = _DROPPED.search(rest) and not (is_final and (says_is or not voice.has_charged))
    is_absorbed = not is_final and _ABSORBED.search(_clause(after) if says_is else rest)
    if is_dropped or is_absorbed:
        return _Role.DISCUSSED
    if verb == "recalled" or _PAST_OR_SUPPOSED.search(last_clause):
        return _Role.NAMED
    if verb == "violates":
        is_charge = (
            voice.is_final
            or says_is
            or is_suspected
            or "罪" in _clause(after)
            or bool(_BREACH_PUNISHED.search(rest))
        )
        return _Role.VIOLATED if is_charge else _Role.APPLIED
    if verb == "amounts_to":
        is_charge = "罪嫌" in _clause(after) or (voice.is_final and "家庭暴力" not in _clause(after))
        return _Role.CHARGED if is_charge else _Role.NAMED
    return _Role.CHARGED if voice.states_conduct or says_is or is_suspected else _Role.NAMED


def _without_duties(text: str, cited: list[tuple[Citation, _Role]]) -> list[Citation]:
    """Of 違反第29條規定，應依同法第125條論處, the article charged is the one that sets the penalty."""
    charged: list[Citation] = []
    following: tuple[Citation, _Role] | None = None
    is_duty = False
    for citation, role in reversed(cited):
        if role is _Role.VIOLATED:
            if following and following[1] is _Role.VIOLATED:
                is_duty &= "罪" not in text[citation.end : following[0].start]
            elif following:
                is_duty = _is_punished_by(text, citation, *following)
            if not is_duty:
                charged.append(citation)
        elif role in (_Role.CHARGED, _Role.PENALTY):
            charged.append(citation)
        else:
            continue
        # 而犯刑法第30條、洗錢防制法第14條: a general article does not hide the one after it.
        if not (following and citation.articles[0].is_general):
            following = citation, role
    return charged[::-1]


def _is_punished_by(text: str, breach: Citation, penalty: Citation, role: _Role) -> bool:
    between = text[breach.end : penalty.start]
    if "所為" in between:
        return False
    follows_from_it = role is _Role.PENALTY or "而犯" in between or "而涉" in between
    is_same_law = breach.articles[0].law == penalty.articles[0].law
    # A breach that is itself called a 罪 stands, unless its own law is then said to punish it.
    return (follows_from_it and is_same_law) if "罪" in between else (follows_from_it or is_same_law)


def _clause(text: str) -> str:
    match = _CLAUSE.match(text)
    return match[0] if match else ""
