"""Where German, French and Spanish sentences end. Their abbreviations seldom clash, so one rule reads all."""

import re
from collections.abc import Iterator


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# Words that English lacks, even in names.
_FOREIGN = re.compile(
    r"\b(?:[Dd](?:er|ie|as|em|es)|und|nicht|ist|sind|wird|werden|eine?[mnrs]?|zu[mr]?|vom|im|mit|für|auf|nach"
    r"|oder|gemäß|hat|bei|Sie|bzw|zzgl|vgl|Abs|z\.\s?B|d\.\sh"
    r"|[Ll]es|le|une?|est|sont|aux?|dans|pour|sur|qu[ei]|ou|à|être|[Ll](?=['’])"
    r"|[Ee]l(?= [a-z])|la|l[oa]s|una|por|para(?= [a-z])|con|se|y|de(?= [a-z])|en|según)\b"
)
_ENGLISH = re.compile(r"(?i)\b(?:the|and|of|to|is|for|with|that|not|shall|or|by|any|this)\b")
_SAMPLE = 20_000

_STOP = re.compile(r"(?<![.!?])(?P<stop>[.!?]+)(?P<closers>(?:[\"”“’‘')\]»«]|\s»(?=\s))*)(?=\s)")
_LAST_WORDS = re.compile(
    r"(?:(?P<earlier>[^\s(]{1,30})\s+)?[(\[„“«»\"]?(?:\w{1,2}['’])?(?P<last>[^\s(]{0,30})$"
)
_NEXT_WORD = re.compile(r"\s+(?P<opening>[\"“„‘‚«»¿¡(\[–—]?\s?)(?P<word>[^\s'’]{1,30}['’]?)")
_NUMBERED = re.compile(r"\s+(?:\(?\d{1,3}\)|\d{1,3}(?:\.\d{1,3})*\.|\d+(?:\.\d{1,3})+|\(?[a-z]\))\s+[A-ZÀ-Ý]")
_NEVER_LAST = _words(
    "bzw vgl ggf ggfs gem inkl exkl zzgl abzgl sog insb insbes bspw evtl ca lt bzgl einschl ausschl betr "
    "gez geb z.b d.h i.v.m i.s.d i.s.v i.h.v i.d.f i.d.r u.u z.t hr hrn fr dr prof dipl ing jur med st mm "
    "mme mmes mlle mgr pr ste cf p.ex c.-à-d env vs sr sra srta ee sres sras dña dª dra lic ldo lda excmo "
    "excma ilmo ilma sto sta avda av ej p.ej aprox vid cfr"
)
_MAY_BE_LAST = _words(
    "abs art nr nrn ziff lit buchst rn rz rdnr anm aufl bd kap abschn anl alt hs halbs unterabs az urt "
    "beschl ff usw etc mio mrd tsd tel co inc ltd mwst ust bgbl abl drs hrsg allg zust mind max min mtl "
    "jährl monatl gesetzl vertragl entspr jan feb febr apr aug sept okt nov dez arts al ann cass civ com "
    "crim soc ch plén ass const trav pén proc bull rec req préc éd obs vol chap sect pp ord déc arr aff "
    "ibid op cit suiv ss cie sté bât janv févr avr juil oct núm núms num pág págs párr apdo ap cap tít disp "
    "sec ed ud uds vd vds cía dpto uu aa admón ref exp ene abr dic"
)
_OPENERS = _words(
    "Der Die Das Den Dem Des Ein Eine Einer Einem Einen Er Sie Es Wir Ich Dies Diese Dieser Dieses Diesem "
    "Im In Am An Auf Aus Bei Mit Nach Für Von Vor Zu Zum Zur Wenn Soweit Sofern Falls Dabei Daher Danach "
    "Damit Dafür Dazu Auch Jede Jeder Jedes Alle Kein Keine Beide Ist Sind Wird Hat So Da Als Andernfalls "
    "Jedoch Le La Les L' Un Une Il Ils Elle Elles On Nous Vous Ce Cet Cette Ces Cela Celui-ci En Dans Par "
    "Pour Sur Si Au Aux À Toute Tout Tous Chaque Aucun Aucune Mais Toutefois Lorsque Selon Son Sa Ses Leur "
    "C' S' El Los Las Lo Una Él Ella Este Esta Estos Estas Esto Ese Esa Se Su Sus No Por Para Con Sin Al "
    "Cada Todo Toda Cuando Dicho Dicha Ambas Ambos Asimismo Además Según Pero"
)
_MONTH = re.compile(
    r"(?:J[aä]n|Feb|Mär|Apr|Mai|Ju[nl]|Aug|Sep|Okt|Nov|Dez)(?:uar|ner|ruar|z|il|i|ust|t?ember|ober|t|r)?\b"
)
_BEFORE_ORDINAL = re.compile(
    r"(?i)[ai]m|zu[mr]|vom|beim|d(?:e[rmns]|ie|as)|ab|(?:jede|eine?|seine?|ihre?)[mnrs]?"
)
_DANGLING = re.compile(
    r"(?<![^\s'’])(?:[Dd](?:e[rmns]|ie|as)|[AaIi]m|zu[mr]|vom|von|bis|für|(?:eine?|seine?|ihre?)[mnrs]?|Absatz"
    r"|les?|la|de|du|une?|à|par|article|el|l[oa]s|del|por|día|artículo)$"
)


def is_split_as_foreign(text: str, in_foreign_document: bool = False) -> bool:
    """A paragraph is in its document's language, unless its own words plainly say otherwise."""
    foreign = len(_FOREIGN.findall(text, 0, _SAMPLE))
    if (foreign < 2 and not in_foreign_document) or "。" in text:
        return False
    english = len(_ENGLISH.findall(text, 0, _SAMPLE))
    return foreign >= english if in_foreign_document else foreign > 3 * english


def runs_on_abroad(before: str, after: str) -> bool:
    """Whether a sentence goes on in the next line, even if that begins with a capital or like a clause."""
    ending = before[-60:]
    if not (ending.endswith(".") or _DANGLING.search(ending[-12:])) or not is_split_as_foreign(
        f"{before[-200:]} {after[:200]}"
    ):
        return False
    return not ending.endswith(".") or len(ending) not in foreign_ends(f"{ending} {after[:40]}", 0)


def foreign_ends(text: str, start: int) -> Iterator[int]:
    return (stop.end() for stop in _STOP.finditer(text, start) if _ends_sentence(text, stop))


def is_foreign_abbreviation(word: str) -> bool:
    """Of a word that has a period after it."""
    lower = word.lower()
    if lower in _NEVER_LAST or lower in _MAY_BE_LAST or lower.endswith("str"):
        return True
    has_no_vowel = re.fullmatch(r"[B-DF-HJ-NP-TV-Z]?[b-df-hj-np-tv-xz]+", word)
    return bool(has_no_vowel or re.fullmatch(r"(?:[^\W\d]{1,4}\.-?)+[^\W\d]{1,4}|[^\W\d]", word))


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    following = _NEXT_WORD.match(text, stop.end())
    before = _LAST_WORDS.search(text, max(0, stop.start() - 40), stop.start())
    if not (following and before):
        return True
    earlier, last, after = before["earlier"] or "", before["last"], following["word"]
    is_numbered = bool(_NUMBERED.match(text, stop.end()))
    if (after[0].islower() and not is_numbered) or after[0] in ".,;:&)]»":
        return False
    if stop["stop"] != "." or stop["closers"].strip(")]"):
        return True
    opens = after.replace("’", "'").rstrip(",") in _OPENERS or following["opening"] in ("¿", "¡")
    if re.fullmatch(r"\d{1,3}|[IVX]{2,5}|\d\d?\.\d\d?|\d\d?\.[/–-]\d\d?", last):
        # German writes ordinals so: am 3. Januar, der II. Senat, vom 1.3. 2024.
        is_ordinal = _BEFORE_ORDINAL.fullmatch(earlier) or _MONTH.match(after) or not earlier
        return opens or is_numbered or not (is_ordinal or after[0].isdigit())
    if not is_foreign_abbreviation(last):
        return True
    if re.fullmatch(r"(?i)anlage|anhang|annexe|anexo|teil|partie|parte", earlier) and len(last) == 1:
        return not after[0].isdigit()
    is_title = last in ("M", "D", "Me") and not re.search(r"\d$", earlier)
    if is_title or last.lower() in _NEVER_LAST or (earlier + last).lower() in _NEVER_LAST:
        return False
    return opens or (last in ("etc", "usw", "ff", "qm", "km", "kg") and (is_numbered or after.istitle()))
