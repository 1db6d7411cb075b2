"""Judging a contract: the model decides, the guidelines may clear its flags, and each flag is explained."""

from collections.abc import Sequence
from dataclasses import replace

from lexsmith.core.document import Document, Sentence
from lexsmith.core.predictions import Classifier
from lexsmith.reviewing.contracts.concerns import find_cues, subject_of
from lexsmith.reviewing.contracts.explaining import explain
from lexsmith.reviewing.contracts.findings import SUBJECT_TOPICS, Finding, Party
from lexsmith.reviewing.contracts.flags import Flag
from lexsmith.reviewing.contracts.guidelines import clear, is_redacted
from lexsmith.reviewing.contracts.lexicon import knowledge
from lexsmith.reviewing.contracts.parties import Mentions, find_parties
from lexsmith.reviewing.contracts.provisions import Reading
from lexsmith.reviewing.contracts.scoring import Score, Scorer


def judge(document: Document, model: Classifier, parties: Sequence[Party] | None = None) -> list[Finding]:
    """A finding for each of the document's sentences, in their order."""
    scorer = Scorer(model)
    mentions = Mentions(find_parties(document) if parties is None else parties)
    readings = [Reading(sentence, mentions) for sentence in document.sentences]
    findings = [_fair(document, sentence) for sentence in document.sentences]
    # A lead-in is judged with each of its items.
    asked = [
        index
        for index, sentence in enumerate(document.sentences)
        if not (sentence.is_heading or sentence.is_lead_in)
    ]
    unexplained: list[Flag] = []
    for index, score in zip(asked, scorer.score([readings[index].text for index in asked]), strict=True):
        reading = readings[index]
        if not scorer.knows_topics:
            score = replace(score, topic=subject_of(reading.text))
        if is_redacted(reading.text):
            reason = knowledge("guidelines")["reasons"]["redacted"]
            findings[index] = replace(findings[index], verdict=None, topic=_subject(score), reason=reason)
        elif score.verdict == "fair":
            findings[index] = _with_fair_score(findings[index], score)
        else:
            flag = Flag(
                readings, index, score.verdict, score.topic, find_cues(reading, score.verdict, score.topic)
            )
            findings[index] = _apply_guidelines(findings[index], flag, score)
            if findings[index].is_flag and flag.cues:
                findings[index] = explain(findings[index], flag)
            elif findings[index].is_flag:
                unexplained.append(flag)
    telling = scorer.telling_words([flag.reading.text for flag in unexplained])
    for flag, telling_words in zip(unexplained, telling, strict=True):
        findings[flag.index] = explain(findings[flag.index], flag, telling_words)
    return findings


def _fair(document: Document, sentence: Sentence) -> Finding:
    return Finding(
        file=document.file,
        clause=sentence.clause,
        text=sentence.text,
        start=sentence.start,
        end=sentence.end,
        verdict="fair",
        heading=sentence.heading,
        page=sentence.page,
        lead_in=sentence.lead_in,
    )


def _subject(score: Score) -> str | None:
    return score.topic if score.topic in SUBJECT_TOPICS else None


def _with_fair_score(finding: Finding, score: Score) -> Finding:
    topic = _subject(score)
    reason = knowledge("concerns")["key_terms"].get(topic)
    return replace(finding, topic=topic, reason=reason, confidence=round(score.probabilities["fair"], 4))


def _apply_guidelines(finding: Finding, flag: Flag, score: Score) -> Finding:
    if clearance := clear(flag):
        return replace(
            _with_fair_score(finding, score), guideline=clearance.guideline, reason=clearance.reason
        )
    return replace(finding, verdict=score.verdict, confidence=round(score.probabilities[score.verdict], 4))
