"""Slips that need no judgement: a reference to nothing, a blank, and words that belie their figures."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Literal

from lexsmith.core.document import Document, Sentence
from lexsmith.documents.numerals import roman
from lexsmith.reviewing.contracts.deal.statements import statements_of
from lexsmith.reviewing.contracts.values.numbers import find_numbers, plain_number

_ATTACHMENT = r"(?i:exhibit|schedule|annex|appendix|attachment)"
_LABEL = r"(?:[IVX]{1,4}|[A-Z]|\d{1,2})(?![\w-]|\.\w)"
_ATTACHMENT_HEADING = re.compile(
    rf"(?m)^\W*({_ATTACHMENT})\s+[\"“]?({_LABEL})[\"”]?(?![^\S\n]*[a-z,]|\.[^\S\n]+\w+ [a-z])"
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
_OURS = re.compile(
    r"(?i)\W*(?:[(\[][^()\[\]]{0,80}[)\]] )?(?:hereof|herein|hereto|above|below|(?:of|to) this (?:\w+ )?"
    r"(?:agreement|contract))"
)
_ELSEWHERE = re.compile(
    r"(?i)\W*(?:[(\[][^()\[\]]{0,80}[)\]]\W*)?(?:of|to|in|under|thereof|therein|thereto|et seq)\b"
)
_ANOTHER_TEXT = re.compile(
    r"(?<!this )(?<!This )(?<!THIS )(?<!the )(?<!The )\b(?:Agreement|AGREEMENT)\b"
    r"|\b(?:Act|ACT|Code|CODE|Regulations?|Rules?|Laws?|Statutes?|Directive|Convention|Plan|Indenture|Lease"
    r"|Tariff|GDPR|UCC"
    r"|C\.?F\.?R|U\.?S\.?C|ERISA|FAR|DFARS|Terms|Form)\b"
)
_AMENDS = re.compile(r"(?i)\b(?:this (?:\w+ )?(?:amendment|addendum|side letter)|is hereby amended)\b")
_ROMAN = {roman(number).upper(): number for number in range(1, 60)}
_SOUND_REFERENCES = 0.6
"""If fewer than this share of the references lead somewhere, the numbering was probably misread."""

_PLACEHOLDER = re.compile(
    r"\[ ?(?:[●•]|_{2,80}|(?i:(?:insert|enter|specify|fill in)\b[^\[\]]{0,100}|tb[acd]|to be "
    r"(?:agreed|confirmed|determined|inserted)"
    r"|(?:[\w/'’]+ ){0,3}(?:name|date|address|amount|number)|(?:name|date|number|amount) of [\w ]{1,30}"
    r"|#)) ?\]"
    r"|\{\{? ?[a-z]\w{2,50} ?\}\}?|<(?i:insert )[^<>]{1,60}>|«\w{2,40}»|\bTB[CD]\b"
)
_LINE = re.compile(r"(?:(?<=[a-z,] )|(?<=[$£€])|(?<=[$£€] )|(?<=\b20))_{3,80}(?=,? ?[a-z(%]|, \d|[.,] ?$)")
_SIGNATURES = re.compile(r"(?im)\bin witness where|^\W*(?:by|signed|signature)\s*:")
_FORM = re.compile(r"(?i)\b(?:forms?|template|sample|specimen|example)\b")

_REPEATED = re.compile(
    r"(?i)(?: (?:(?:u\.?s\.? )?dollars|pounds|euros?|per ?cent|days|months|years))? ?\( ?(?:US ?)?[$£€]?"
)
_CLOSED = re.compile(r" ?%? ?\)")
_PART_OF_MORE = re.compile(
    r"(?i)(?:\d|ty|point|of|and|half|quarter|h[a-z]{3,4}ed|sand|lion|\b"
    r"(?:year|phase|part|tier|schedule))[ ,-]*$"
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
    live = [each.sentence for each in statements_of(document) if each.sentence.page not in document.ocr_pages]
    attachments = [each for each in _ATTACHMENT_HEADING.finditer(document.text) if each.start() > 300]
    found = [_blanks(document, live, attachments), _disagreements(live)]
    # An amendment refers to another text, and a part that was not read may hold what is referred to.
    if not (document.unread or document.ocr_pages or _AMENDS.search(document.text, 0, 3000)):
        found += [_missing_clauses(document, live), _missing_attachments(document, live, attachments)]
    return sorted(chain(*found), key=lambda slip: slip.sentence.start)


def _missing_clauses(document: Document, sentences: Sequence[Sentence]) -> Iterator[Slip]:
    cited = {
        each.clause for each in document.sentences if each.clause and not re.match(_ATTACHMENT, each.clause)
    }
    numbered = {_levels(found[0]) for clause in cited if (found := _CLAUSE_NUMBER.search(clause))}
    # A number that the reader took for a word still shows that its clause exists.
    unreferenced = _CLAUSE_NAMED.sub(_unless_a_heading, document.text)
    seen = numbered | {_levels(each) for each in _ANY_NUMBER.findall(unreferenced)}
    seen |= {tuple(map(int, re.findall(r"\d+", clause))) for clause in cited}
    existing = {levels[:depth] for levels in seen for depth in range(1, len(levels) + 1)}
    depths = {len(levels) for levels in numbered}
    references = [
        each for sentence in sentences for each in _references(sentence) if len(_levels(each[1])) in depths
    ]
    missing = {
        number: (word, sentence)
        for word, number, sentence in references[::-1]
        if _levels(number) not in existing
    }
    distinct = {number for _, number, _ in references}
    if len(numbered) >= 3 and (len(missing) <= 2 or 1 - len(missing) / len(distinct) >= _SOUND_REFERENCES):
        for number, (word, sentence) in missing.items():
            yield Slip(
                "reference", f"Refers to {word} {number}, but there is no such {word.lower()}.", sentence
            )


def _unless_a_heading(reference: re.Match[str]) -> str:
    before = reference.string[max(0, reference.start() - 40) : reference.start()]
    is_in_prose = re.search(
        r"(?:[a-z,(]|\b(?:IN|OF|TO|UNDER|AND|OR|THIS))\s*$", before
    ) and not before.endswith("\n\n")
    return "" if is_in_prose else f"\n{reference['list']}"


def _references(sentence: Sentence) -> Iterator[tuple[str, str, Sentence]]:
    """Those to the contract's own clauses, each as its word and its number."""
    text = sentence.plain
    for found in _CLAUSE_NAMED.finditer(text):
        end = found.start("list") + len(re.sub(r",? (?:\w+ )?$", "", found["list"]))
        if _OURS.match(text, end) or not (
            _ELSEWHERE.match(text, end) or _ANOTHER_TEXT.search(text) or _ATTACHMENT_NAMED.search(text)
        ):
            word = "Section" if "§" in found["word"] else found["word"].removesuffix("s").removesuffix("S")
            numbers = _CLAUSE_NUMBER.findall(found["list"])
            # In "Section 4 and 30 days", the second number is no clause.
            for number in (each for each in numbers if each == numbers[0] or "." in each):
                if _levels(number)[0] < 100:
                    yield word, number, sentence


def _levels(number: str) -> tuple[int, ...]:
    levels = tuple(
        _ROMAN.get(part, 0) if part.isalpha() else int(part) for part in re.findall(r"\w+", number)
    )
    return levels[:-1] if len(levels) > 1 and not levels[-1] else levels


def _missing_attachments(
    document: Document, sentences: Sequence[Sentence], headings: Sequence[re.Match[str]]
) -> Iterator[Slip]:
    """Where none of a kind is attached, they are taken to be files of their own."""
    kinds = {heading[1].casefold() for heading in headings}
    attached = {
        (found[1].casefold(), _ROMAN.get(found[2]) or found[2])
        for found in chain(headings, _ATTACHMENT_NAMED.finditer(document.text))
        if found.re is _ATTACHMENT_HEADING
        or not re.search(r"[a-z,(]\s?$", document.text[max(0, found.start() - 2) : found.start()])
    }
    attached |= {(kind, str(label)) for kind, label in attached}
    for sentence in sentences if kinds else ():
        for found in _ATTACHMENT_NAMED.finditer(sentence.plain):
            kind, label = found[1].casefold(), str(_ROMAN.get(found[2], found[2]))
            is_ours = _OURS.match(sentence.plain, found.end()) or not (
                _ELSEWHERE.match(sentence.plain, found.end()) or _ANOTHER_TEXT.search(sentence.plain)
            )
            if kind in kinds and (kind, label) not in attached and is_ours and not sentence.plain.isupper():
                attached.add((kind, label))
                yield Slip("reference", f"Refers to {found[1]} {found[2]}, which is not attached.", sentence)


def _blanks(
    document: Document, sentences: Sequence[Sentence], attachments: Sequence[re.Match[str]]
) -> Iterator[Slip]:
    """Lines to sign on are meant to be blank, and so are the forms that a contract attaches."""
    signatures = _SIGNATURES.search(document.text)
    body_ends = signatures.start() if signatures else len(document.text)
    forms = (
        each.start()
        for each in attachments
        if each.start() > body_ends and _FORM.search(document.text, each.end(), each.end() + 150)
    )
    forms_begin = next(forms, len(document.text))
    for sentence in sentences:
        text = sentence.plain
        found = _PLACEHOLDER.search(text) if sentence.start < forms_begin else None
        if (
            not found
            and "___" in text
            and sentence.end <= body_ends
            and len(re.findall("[a-z]{2,}", text)) > 3
        ):
            found = _LINE.search(text)
        if found:
            before = " ".join(text[: found.start()].split(" ")[-4:])
            yield Slip(
                "blank", f"A blank is not filled in: “{before}{re.sub('_{4,}', '____', found[0])}”.", sentence
            )


def _disagreements(sentences: Sequence[Sentence]) -> Iterator[Slip]:
    for sentence in sentences:
        text = sentence.plain
        numbers = find_numbers(text) if re.search(r"\( ?\D{0,4}\d|\d \([a-z]{3}", text) else []
        for number, following in zip(numbers, [*numbers[1:], None], strict=False):
            words, figures, end = number.in_words, number.in_figures, number.end
            if figures is None and following and _REPEATED.fullmatch(text, end, following.start):
                closed = _CLOSED.match(text, following.end)
                figures, end = (following.in_figures, closed.end()) if closed else (None, end)
            if (
                words is None
                or figures is None
                or words == figures
                or (1900 < figures < 2100 and words < 100)
            ):
                continue
            if not _PART_OF_MORE.search(text[max(0, number.start - 12) : number.start]) or (
                text.endswith(" of ", 0, number.start) and words > 1
            ):
                quoted, values = text[number.start : end], map(plain_number, (words, figures))
                yield Slip(
                    "figures",
                    "The words say {} and the figures {}".format(*values) + f": “{quoted}”.",
                    sentence,
                )
