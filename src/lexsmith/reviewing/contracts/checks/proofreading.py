"""Slips that need no judgement: a reference to nothing, a blank, and words that belie their figures."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, Literal

from lexsmith.core.document import Document, Sentence
from lexsmith.documents.numerals import roman
from lexsmith.reviewing.contracts.deal.statements import statements_of
from lexsmith.reviewing.contracts.values.numbers import find_numbers, plain_number

Levels = tuple[int, ...]

_ATTACHMENT = r"(?i:exhibit|schedule|annex|appendix|attachment)"
_LABEL = r"(?:[IVX]{1,4}|[A-Z]|\d{1,2})(?![\w-]|\.\w)"
_ATTACHMENT_HEADING = re.compile(
    rf"(?m)^[^\w\n]{{0,200}}({_ATTACHMENT})\s+[\"“]?({_LABEL})[\"”]?(?![^\S\n]*[a-z,]|\.[^\S\n]+\w+ [a-z])"
)
_ATTACHMENT_NAMED = re.compile(rf"\b({_ATTACHMENT})\s+[\"“]?({_LABEL})")
_CLAUSE_NAMED = re.compile(
    r"(?P<word>\b(?i:(?:sub-?)?(?:section|clause|article|paragraph)s?)|§§?)\s*"
    r"(?P<list>(?:(?:\d{1,3}(?:\.\d{1,3})*|[IVX]{1,6})(?!\w|[.,-]\d)(?: ?\(\w{1,4}\))*(?:,? "
    r"(?:and|or|to|through) |, )?){1,12})"
)
_CLAUSE_NUMBER = re.compile(r"(?<![\w(])(?:\d{1,3}(?:\.\d{1,3})*|[IVXL]{1,7}\b)")
_ANY_NUMBER = re.compile(
    r"\d{1,3}(?: ?\. ?\d{1,3})+|(?:^|(?<=[.:;]\s)|(?<=\s\s))(?:\d{1,2}|[IVX]{1,6})\b", re.MULTILINE
)
_THIS_CLAUSE = re.compile(
    r"(?i)\bthis (?:sub-?)?(?:section|clause|article|paragraph) (\d{1,3}(?:\.\d{1,3})*)"
)
_REDACTED = re.compile(r"\*\*|\[ ?\*|(?i:\[redacted)")
_OURS = re.compile(
    r"(?i)\W*(?:[(\[][^()\[\]]{0,80}[)\]] )?(?:hereof|herein|hereto|above|below|(?:of|to) this (?:\w+ )?"
    r"(?:agreement|contract))"
)
_ELSEWHERE = re.compile(
    r"(?i)(?:[\"”]? ?[(\[][^()\[\]]{0,80}[)\]]|,? (?:and|or|through) (?:section|clause|article) \d[\d.]*)*"
    r"[\"”]? (?:of|(?:to|in|under) (?:the|such|that|any|an?)\b"
    r"(?! (?:extent|event|other))|there\w+|et seq)\b"
)
_ANOTHER_TEXT = re.compile(
    r"(?<![Tt]his )(?<!THIS )(?<![Tt]he )\b(?:Agreement|AGREEMENT)\b|(?<![Tt]hese )\bTerms\b|\b"
    r"(?:Act|ACT|Code|CODE|Regulations?"
    r"|Rules?|Statutes?|Directive|Law(?=,)|Convention|(?<![Tt]his )(?:Plan|Indenture|Lease)"
    r"|Tariff|GDPR|SCCs|UCC|C\.?F\.?R"
    r"|U\.?S\.?C"
    r"|ERISA|FAR|DFARS|Township)\b"
)
_LOST_BY_WORD = "Reference source not found"
_AMENDS = re.compile(r"(?i)\b(?:this (?:\w+ )?(?:amendment|addendum|side letter)|is hereby amended)\b")
_ROMAN = {roman(number).upper(): number for number in range(1, 60)}
_FILING_LABEL = 100
"""A contract that was filed may itself begin with "Exhibit 2"."""
_SIGNATURE_BLOCK = 2000
_FEW = 3
_MISREAD = 0.3
"""If more than a few references, and more than this share, lead nowhere, the numbering was probably lost."""

_PLACEHOLDER = re.compile(
    r"(?<![\"“])(?<!\d )\[ ?(?:[●•]|_{2,80}|(?i:(?:insert|enter|specify|fill in)\b[^\[\]]{0,100}|tb[acd]"
    r"|to be "
    r"(?:agreed|confirmed|determined|inserted)"
    r"|(?:[\w/'’]+ ){0,3}(?:name|date|address|amount|number)|(?:name|date|number|amount) of [\w ]{1,30}"
    r"|#)) ?\]"
    r"|\{\{? ?[a-z]\w{2,50} ?\}\}?|<(?i:insert )[^<>]{1,60}>|«\w{2,40}»"
)
_LINE = re.compile(r"(?:(?<=[a-z,] )|(?<=[$£€])|(?<=[$£€] )|(?<=\b20))_{3,80}(?=,? ?[a-z(%]|, \d|[.,] ?$)")
_SIGNATURES = re.compile(
    r"(?im)\bin witness where|^[^\w\n]{0,200}(?:(?:by|signed|signature)\s*:|signed by\b)"
)
_TO_SIGN = re.compile(r"(?i)\bby:|\bname:.*\btitle:")
_LEFT_OPEN = re.compile(r"(?i)[●•{]|\btb[acd]\b|to be|insert(?! name)")
"""After the signatures, other placeholders mostly belong to a form."""
_FORM = re.compile(r"(?i)\b(?:forms?|template|sample|specimen|example)\b")

_MAY_REPEAT = re.compile(r"\( ?\D{0,4}\d|\d \([a-z]{3}")
_REPEATED = re.compile(
    r"(?i)(?: (?:(?:u\.?s\.? )?dollars|pounds|euros?|per ?cent|days|months|years))? ?\( ?(?:US ?)?[$£€]?"
)
_CLOSED = re.compile(r" ?%? ?\)")
_PART_OF_MORE = re.compile(
    r"(?i)(?:\d|\b(?:fourty|ninty|point|half(?: of)?|quarter(?: of)?|tenths? of|hund\w+|thous\w+|year|phase"
    r"|part|tier))[ ,-]+(?:and )?$"
)


@dataclass(frozen=True)
class Slip:
    kind: Literal["reference", "blank", "figures"]
    message: str
    sentence: Sentence

    def record(self) -> dict[str, Any]:
        place = {name: getattr(self.sentence, name) for name in ("clause", "text", "start", "end")}
        return {"kind": self.kind, "message": self.message, **place}


def proofread(document: Document) -> list[Slip]:
    """In reading order. Words that were recognised from a picture are not relied on."""
    sentences = (statement.sentence for statement in statements_of(document))
    live = [sentence for sentence in sentences if sentence.page not in document.ocr_pages]
    slips = [*_blanks(document, live), *_disagreements(live)]
    slips += [
        Slip("reference", "A reference has lost its clause.", s) for s in live if _LOST_BY_WORD in s.plain
    ]
    # An amendment refers to another text, and a part that was not read may hold what is referred to.
    if not (document.unread or document.ocr_pages or _AMENDS.search(document.text, 0, 3000)):
        slips += [*_missing_clauses(document, live), *_missing_attachments(document, live)]
    return sorted(slips, key=lambda slip: slip.sentence.start)


def _missing_clauses(document: Document, sentences: Sequence[Sentence]) -> list[Slip]:
    clauses = {
        each.clause for each in document.sentences if each.clause and not re.match(_ATTACHMENT, each.clause)
    }
    numbered = set(map(_number_of, clauses)) - {()}
    tops = {levels[0] for levels in numbered}
    if len(numbered) < _FEW or min(tops) > _FEW:
        return []
    # A number that the reader took for a word still shows that its clause exists.
    unreferenced = _CLAUSE_NAMED.sub(_unless_a_heading, document.text)
    seen = numbered | set(map(_levels, _ANY_NUMBER.findall(unreferenced)))
    seen |= {tuple(map(int, re.findall(r"\d+", clause))) for clause in clauses}
    seen |= set(map(_levels, _THIS_CLAUSE.findall(document.text)))
    existing = {(1,)} | {levels[:depth] for levels in seen for depth in range(1, len(levels) + 1)}
    redacted = {_number_of(each.clause or "") for each in sentences if _REDACTED.search(each.plain)}
    # Word keeps its numbers. From a page or plain text, one that is skipped was more often lost than cut.
    may_skip = not document.file.lower().endswith(".docx")
    references = [(*each, sentence) for sentence in sentences for each in _references(sentence)]
    own_words = {word.casefold() for word, number, _ in references if _levels(number) in existing}
    missing: dict[str, Slip] = {}
    for word, number, sentence in references:
        levels = _levels(number)
        # "Clause 13", in a contract that has sections, is another text's.
        is_foreign = len(levels) == 1 and own_words and word.casefold() not in own_words
        is_foreign = is_foreign and "this agreement" not in sentence.plain.lower()
        if not (levels in existing or is_foreign or _may_be_there(levels, numbered, redacted, may_skip)):
            message = f"Refers to {word} {number}, but there is no such {word.lower()}."
            missing.setdefault(number, Slip("reference", message, sentence))
    referred = {number for _, number, _ in references}
    return list(missing.values()) if len(missing) <= max(_FEW, _MISREAD * len(referred)) else []


def _may_be_there(levels: Levels, numbered: set[Levels], redacted: set[Levels], may_skip: bool) -> bool:
    """Whether a clause that shows no number may yet be in the contract."""
    known = {each[:depth] for each in numbered for depth in range(len(each) + 1)}
    absent = next(levels[:depth] for depth in range(len(levels) + 1) if levels[:depth] not in known)
    siblings = [each for each in known if each and each[:-1] == absent[:-1]]
    before = max((each for each in numbered if each < levels), default=None)
    # Where 4 has no numbered parts, "4.2" may count its paragraphs.
    return not siblings or before in redacted or (may_skip and max(siblings) > absent)


def _unless_a_heading(reference: re.Match[str]) -> str:
    before = reference.string[max(0, reference.start() - 40) : reference.start()]
    is_in_prose = re.search(r"(?:[a-z,(]|\b(?:IN|OF|TO|UNDER|AND|OR|THIS))\s*$", before)
    if re.match(r" [a-z]{2}", reference.string[reference.end() : reference.end() + 3]):
        return ""
    return "" if is_in_prose and "\n\n" not in before[-2:] + reference[0] else f"\n{reference['list']}"


def _references(sentence: Sentence) -> Iterator[tuple[str, str]]:
    """Those to the contract's own clauses, each as its word and its number."""
    text = sentence.with_lead_in
    for found in _CLAUSE_NAMED.finditer(text, len(text) - len(sentence.plain)):
        end = found.start("list") + len(re.sub(r",? (?:\w+ )?$", "", found["list"]))
        numbers = _CLAUSE_NUMBER.findall(found["list"])
        is_in_attachment = _ATTACHMENT_NAMED.search(text, max(0, found.start() - 30), end + 30)
        # What lies "at Section 7" is land.
        is_other = text.endswith(" at ", 0, found.start())
        if _is_ours(text, found.start(), end) and not (is_in_attachment or is_other):
            word = "Section" if "§" in found["word"] else found["word"].rstrip("sS")
            # In "Section 4 and 30 days", the second number is no clause.
            own = [numbers[0], *(number for number in numbers[1:] if "." in number)]
            yield from ((word, number) for number in own if _levels(number)[0] < 100)


def _is_ours(text: str, start: int, end: int) -> bool:
    elsewhere = _ELSEWHERE.match(text, end) or _ANOTHER_TEXT.search(text, max(0, start - 200), end + 100)
    return bool(_OURS.match(text, end) or not elsewhere)


def _number_of(clause: str) -> Levels:
    found = _CLAUSE_NUMBER.search(clause)
    return _levels(found[0]) if found else ()


def _levels(number: str) -> Levels:
    parts = re.findall(r"\w+", number)
    levels = tuple(_ROMAN.get(part, 0) if part.isalpha() else int(part) for part in parts)
    return levels[:-1] if len(levels) > 1 and not levels[-1] else levels


def _missing_attachments(document: Document, sentences: Sequence[Sentence]) -> list[Slip]:
    """Where none of a kind is attached, or many are not, they are taken to be files of their own."""
    headings = [each for each in _ATTACHMENT_HEADING.finditer(document.text) if each.start() > _FILING_LABEL]
    kinds = {heading[1].casefold() for heading in headings}
    if not kinds:
        return []
    attached = set(map(_attachment, headings)) | {
        _attachment(found)
        for found in _ATTACHMENT_NAMED.finditer(document.text)
        if found[1].isupper()
        or not re.search(r"[a-z,(]\s?$", document.text[max(0, found.start() - 2) : found.start()])
    }
    missing: dict[tuple[str, str], Slip] = {}
    for sentence in sentences:
        for found in _ATTACHMENT_NAMED.finditer(sentence.plain):
            name = _attachment(found)
            if name[0] in kinds and name not in attached and _is_ours(sentence.plain, *found.span()):
                message = f"Refers to {found[1]} {found[2]}, which is not attached."
                missing.setdefault(name, Slip("reference", message, sentence))
    return list(missing.values()) if len(missing) <= min(_FEW, len(attached)) else []


def _attachment(found: re.Match[str]) -> tuple[str, str]:
    return found[1].casefold(), str(_ROMAN.get(found[2], found[2]))


def _blanks(document: Document, sentences: Sequence[Sentence]) -> list[Slip]:
    """Lines to sign on are meant to be blank, and so are the forms that follow them."""
    signatures = _SIGNATURES.search(document.text)
    attached = _ATTACHMENT_HEADING.search(document.text, len(document.text) // 2)
    body_ends = ends.start() if (ends := signatures or attached) else len(document.text)
    headings = _ATTACHMENT_HEADING.finditer(document.text, body_ends)
    # A form says that it is one, or has lines of its own to sign on.
    forms = (each.start() for each in headings if _FORM.search(document.text, each.end(), each.end() + 150))
    is_signed_again = _SIGNATURES.search(document.text, body_ends + _SIGNATURE_BLOCK)
    forms_begin = body_ends if is_signed_again else next(forms, len(document.text))
    slips = []
    for sentence in (each for each in sentences if each.start < forms_begin):
        text, is_in_body = sentence.plain, sentence.end <= body_ends
        is_prose = "___" in text and len(re.findall(r"\b[a-z]{2,}", text)) > 3
        found = _PLACEHOLDER.search(text)
        if _TO_SIGN.search(text) or (found and not is_in_body and not _LEFT_OPEN.search(found[0])):
            continue
        if found := found or (_LINE.search(text) if is_prose and is_in_body else None):
            quoted = re.sub("_{4,}", "____", " ".join(text[: found.start()].split(" ")[-4:]) + found[0])
            slips.append(Slip("blank", f"A blank is not filled in: “{quoted}”.", sentence))
    in_body = [slip for slip in slips if slip.sentence.start < body_ends]
    return slips if len(slips) - len(in_body) < _FEW else in_body


def _disagreements(sentences: Sequence[Sentence]) -> Iterator[Slip]:
    for sentence in (each for each in sentences if _MAY_REPEAT.search(each.plain)):
        text, numbers = sentence.plain, find_numbers(sentence.plain)
        for number, following in zip_longest(numbers, numbers[1:]):
            words, figures, end = number.in_words, number.in_figures, number.end
            if figures is None and following and _REPEATED.fullmatch(text, end, following.start):
                closed = _CLOSED.match(text, following.end)
                figures, end = (following.in_figures, closed.end()) if closed else (None, end)
            if words is None or figures is None or words == figures:
                continue
            is_year = 1900 < figures < 2100 and words < 100
            if not (is_year or _PART_OF_MORE.search(text[max(0, number.start - 20) : number.start])):
                message = f"The words say {plain_number(words)} and the figures {plain_number(figures)}"
                yield Slip("figures", f"{message}: “{text[number.start : end]}”.", sentence)
