"""What one opinion overrules, and what it reports that others have overruled."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from lexsmith.core.document import Document
from lexsmith.core.predictions import Classifier
from lexsmith.reviewing.opinions.authorities import Authority, Case
from lexsmith.reviewing.opinions.cues import TERMS_OF_ART
from lexsmith.reviewing.opinions.results import (
    OpinionReview,
    OverruledCase,
    Overruling,
    Passage,
    Quotation,
    ReportedCase,
)
from lexsmith.reviewing.opinions.statements import Opinion, Statement
from lexsmith.reviewing.opinions.treatment import (
    ACTS,
    THRESHOLD,
    Judge,
    Judged,
    built_in_judge,
    weigh_evidence,
)

_LIKELY = 0.5
_REPORTED = 0.65
_SURE = 0.8
# A hundred opinions cannot vouch for more.
_SUREST = 0.99
_WORTH_QUOTING = 0.3
_MOST_PASSAGES = 5
# "Was rejected" and "has been eroded" are history too, but they do not say that a case was overruled.
_ALSO_REPORTING = ("overturn", "no longer")
_PIECE = (
    r"(?:parts?|portions?|aspects?|so much|(?:part|division|footnote) \w+|language|statements?|dictum|dicta"
    r"|suggestions?|expressions?|anything|reasoning|rationale)"
)
# Over the tokens of a statement, in which the cue is <cue>.
_IN_PART = re.compile(
    r"\b(?:(?:the|that|this|such) (?:extent|degree)|(?:in ?)?so ?far as|in (?:this|that|the) (?:respect"
    r"|particular)"
    r"|(?:on|as to|upon) (?:this|that|another|other|an unrelated) (?:\w+ )?(?:point|issue|question"
    r"|ground)s?)\b"
    r"|\b(?:partly|partially|in (?:\w+ )?part) (?:, )?(?:\w+ )?<cue>"
    r"|<cue> (?:<cases?> )?(?:, )?(?:from |only )?(?:in (?:\w+ )?part\b|its (?:reasoning|rationale))"
    rf"|\b{_PIECE} (?:\w+ ){{0,3}}(?:of|in) (?:\w+ ){{0,3}}(?:<cases?>|(?:that|those) (?:case|decision"
    rf"|opinion))"
)
_NEXT_CLAUSE = re.compile(r" (?:;|, and (?:the|we)|and (?:we )?(?:hold|reverse|affirm|remand)) ")
_BY = re.compile(r"(?:,? [a-z]+){0,7}?(?:,? (?:by|in)(?: (?:the|our) (?:decision|opinion) in)?| grounds?,) ")
_ONLY_NOTED = re.compile(r"\b(?:recogni[sz]ed|stated|noted|explained) (?:by|in) $")


def find_overrulings(document: Document, model: Classifier | None = None) -> OpinionReview:
    """`model` is a classifier of sentences, with the label `overruling`, to say which sentences overrule."""
    opinion, judge = Opinion(document), built_in_judge()
    statements = judge.statements(opinion)
    if model is not None and not _is_built_in(model):
        statements = list(_judged_by(model, judge, opinion, statements))
    confidences = {
        authority: confidence
        for authority, evidence in weigh_evidence(opinion, statements).items()
        if (confidence := judge.confidence(evidence)) >= THRESHOLD
    }
    about: dict[Authority, list[Judged]] = defaultdict(list)
    for judged in statements:
        for authority in judged.targets:
            about[authority].append(judged)
    grounds = {authority: _grounds(authority, about[authority]) for authority in confidences}
    overruled = tuple(
        OverruledCase(
            document.file,
            authority.case.name,
            authority.case.citation,
            tuple(authority.citations[1:]),
            _is_in_part(grounds[authority]),
            round(min(confidence, _SUREST), 4),
            _passages(opinion, grounds[authority]),
        )
        for authority, confidence in confidences.items()
    )
    reported = [
        found
        for authority, judged in about.items()
        if authority not in confidences and (found := _reported(opinion, authority, judged))
    ]
    findings = tuple(_findings(opinion, statements, grounds))
    starts = {each.start for case in (*overruled, *reported) for each in case.passages}
    starts |= {finding.start for finding in findings}
    return OpinionReview(
        document, overruled, tuple(reported), findings, _quotations(opinion, statements, starts)
    )


def _is_built_in(model: Classifier) -> bool:
    """That one reads sentences alone, which `Judge` does better in a whole opinion."""
    from lexsmith.runtime.model import BUILT_IN, SavedModel

    return isinstance(model, SavedModel) and model.folder == BUILT_IN / "overruling"


def _judged_by(
    model: Classifier, judge: Judge, opinion: Opinion, statements: Sequence[Judged]
) -> Iterator[Judged]:
    """The classifier's verdict on a sentence goes to the cue there that is likeliest to overrule."""
    from lexsmith.tables.labels import label_key

    likeliest = {
        each.statement.sentence: each for each in sorted(statements, key=lambda each: each.acts["holds"])
    }
    if not likeliest:
        return
    (answers,) = model.predict([opinion.prose.sentences[sentence] for sentence in likeliest]).values()
    column = [label_key(label) for label in answers.head.labels].index("overruling")
    for row, judged in enumerate(likeliest.values()):
        if answers.chosen[row, column]:
            holds = max(_SURE, float(answers.probabilities[row, column]))
            acts = dict.fromkeys(ACTS, 0.0) | {"holds": holds, "other": 1 - holds}
            yield Judged(judged.statement, acts, judge.targets(opinion, judged.statement))
        elif judged.acts["reports"] > _LIKELY:
            yield judged


def _grounds(authority: Authority, statements: Sequence[Judged]) -> list[Judged]:
    """The court's plainest holdings, then what others say of them; failing those, its criticism."""

    def strength(judged: Judged) -> float:
        return judged.overruling * judged.targets[authority]

    def rank(judged: Judged) -> tuple[bool, bool, bool, float, int]:
        statement = judged.statement
        is_plain = statement.cue.family in TERMS_OF_ART
        brevity = -len(statement.wording.tokens)
        return (
            judged.is_the_courts,
            statement.voice != "syllabus",
            is_plain,
            round(strength(judged), 1),
            brevity,
        )

    if strong := [judged for judged in statements if strength(judged) >= _WORTH_QUOTING]:
        return sorted(strong, key=rank, reverse=True)
    return [max(statements, key=lambda each: strength(each) + each.acts["weakens"] * each.targets[authority])]


def _findings(
    opinion: Opinion, statements: Sequence[Judged], grounds: dict[Authority, list[Judged]]
) -> Iterator[Overruling]:
    cases: dict[int, dict[Case, None]] = defaultdict(dict)
    confidences: dict[int, float] = defaultdict(float)
    stating = [
        (judged, authority.case)
        for authority, found in grounds.items()
        for judged in found
        if judged.is_the_courts or judged is found[0]
    ]
    # "All decisions to the contrary are overruled" overrules something, though it names nothing.
    nameless = [
        (judged, None)
        for judged in statements
        if judged.is_the_courts
        and judged.statement.cue.family in TERMS_OF_ART
        and judged.overruling >= _SURE
        and max(judged.targets.values(), default=0) < _LIKELY
    ]
    for judged, case in (*stating, *nameless):
        sentence = judged.statement.sentence
        cases[sentence] |= {case: None} if case else {}
        confidences[sentence] = max(confidences[sentence], judged.overruling)
    for index in sorted(cases):
        found = opinion.prose.originals[index]
        confidence = round(min(1.0, confidences[index]), 4)
        file = opinion.prose.document.file
        yield Overruling(
            file, found.text, found.start, found.end, confidence, tuple(cases[index]), found.page
        )


def _reported(opinion: Opinion, authority: Authority, statements: Sequence[Judged]) -> ReportedCase | None:
    def strength(judged: Judged) -> float:
        return judged.acts["reports"] * judged.targets[authority]

    def is_plain(judged: Judged) -> bool:
        family = judged.statement.cue.family
        return family in TERMS_OF_ART or (judged.is_the_courts and family in _ALSO_REPORTING)

    reports = [each for each in statements if is_plain(each) and strength(each) >= _REPORTED]
    if not reports or not (authority.citations or " v. " in str(authority.case)):
        return None
    reports.sort(key=strength, reverse=True)
    by = next(filter(None, (_overruled_by(opinion, judged, authority) for judged in reports)), None)
    return ReportedCase(
        opinion.prose.document.file,
        authority.case.name,
        authority.case.citation,
        tuple(authority.citations[1:]),
        _is_in_part(reports),
        round(strength(reports[0]), 4),
        _passages(opinion, reports),
        by,
    )


def _overruled_by(opinion: Opinion, judged: Judged, overruled: Authority) -> Case | None:
    """B in `A, overruled by B`, `B (overruling A)` and `In B we overruled A`."""
    statement, text = judged.statement, opinion.prose.text
    here = [
        mention
        for each in statement.candidates
        if each.sentence == statement.sentence
        for mention in each.mentions
    ]
    others = [
        each for each in here if each.authority is not overruled and judged.targets[each.authority] < _LIKELY
    ]
    for mention in others:
        if _BY.fullmatch(text, statement.cue.end, mention.start):
            is_only_noted = _ONLY_NOTED.search(text, statement.cue.end, mention.start)
            return None if is_only_noted else mention.authority.case
    before = [
        each
        for each in others
        if each.end <= statement.cue.start and ";" not in text[each.end : statement.cue.start]
    ]
    after = [each for each in here if each.authority is overruled and each.start > statement.cue.start]
    if before and (after or not any(each.authority is overruled for each in here)):
        return before[-1].authority.case
    later = [each for each in others if after and text[after[0].end : each.start].strip(", ") == "in"]
    return later[0].authority.case if later else None


def _is_in_part(grounds: Sequence[Judged]) -> bool:
    """The plainest kind of statement decides: the court's term of art, if it uses one."""

    def kind(judged: Judged) -> tuple[bool, bool]:
        return judged.is_the_courts, judged.statement.cue.family in TERMS_OF_ART

    plainest = max(map(kind, grounds))
    return any(_IN_PART.search(_clause(each.statement)) for each in grounds if kind(each) == plainest)


def _clause(statement: Statement) -> str:
    wording = statement.wording
    first, last = wording.index(statement.cue.start), wording.index(statement.cue.end - 1)
    before, after = " ".join(wording.tokens[:first]), " ".join(wording.tokens[last + 1 :])
    return f"{before.rpartition(';')[2]} <cue>{_NEXT_CLAUSE.split(f' {after}')[0]}"


def _passages(opinion: Opinion, statements: Sequence[Judged]) -> tuple[Passage, ...]:
    voices = {judged.statement.sentence: judged.statement.voice for judged in statements}
    sentences = (
        (opinion.prose.originals[index], voice) for index, voice in list(voices.items())[:_MOST_PASSAGES]
    )
    return tuple(Passage(each.text, each.start, each.end, each.page, voice) for each, voice in sentences)


def _quotations(opinion: Opinion, statements: Sequence[Judged], starts: set[int]) -> dict[int, Quotation]:
    quotations: dict[int, Quotation] = {}
    for judged in statements:
        statement = judged.statement
        sentence = opinion.prose.originals[statement.sentence]
        if sentence.start in starts:
            found = quotations.setdefault(sentence.start, Quotation(sentence, statement.voice, ()))
            span = opinion.prose.in_document(statement.cue.start, statement.cue.end)
            if judged.overruling + judged.acts["reports"] >= _WORTH_QUOTING and span != (
                sentence.start,
                sentence.end,
            ):
                quotations[sentence.start] = Quotation(sentence, statement.voice, (*found.emphasis, span))
    return quotations
