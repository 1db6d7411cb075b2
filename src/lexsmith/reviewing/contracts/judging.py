"""Judging a contract: the model decides, the guidelines may clear its flags, and each flag is explained."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from lexsmith.core.document import Document, Sentence
from lexsmith.core.predictions import Classifier
from lexsmith.reviewing.contracts.concerns import LOOSE_TOPICS, find_cues, subject_of
from lexsmith.reviewing.contracts.explaining import explain
from lexsmith.reviewing.contracts.findings import KEY_TOPICS, SUBJECT_TOPICS, Finding, Party
from lexsmith.reviewing.contracts.flags import Flag, Support
from lexsmith.reviewing.contracts.guidelines import can_be_key_term, clear, is_redacted
from lexsmith.reviewing.contracts.lexicon import knowledge, words
from lexsmith.reviewing.contracts.parties import Mentions, find_parties
from lexsmith.reviewing.contracts.provisions import Reading
from lexsmith.reviewing.contracts.scoring import Score, Scorer

Thresholds = Mapping[Support, float]

BUILT_IN_THRESHOLDS: Thresholds = {"specific": 0.25, "general": 0.5, "none": 0.8}
"""How much the built-in model must suspect a sentence, by how far the wording bears it out."""


def judge(
    document: Document,
    model: Classifier,
    parties: Sequence[Party] | None = None,
    thresholds: Thresholds | None = BUILT_IN_THRESHOLDS,
) -> list[Finding]:
    """A finding for each sentence, in order. Without `thresholds`, the model's own decisions stand."""
    scorer = Scorer(model)
    mentions = Mentions(find_parties(document) if parties is None else parties)
    sentences = _without_title(document.sentences)
    readings = [Reading(sentence, mentions) for sentence in sentences]
    findings = [_fair(document, sentence) for sentence in sentences]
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
        if score.rationale:
            findings[index] = replace(findings[index], rationale=score.rationale)
        if is_redacted(reading.text):
            reason = knowledge("guidelines")["reasons"]["redacted"]
            findings[index] = replace(findings[index], verdict=None, topic=_subject(score), reason=reason)
        elif not score.answered:
            findings[index] = replace(findings[index], verdict=None, reason="The model gave no answer.")
        elif (flag := _flag(readings, index, score, thresholds)) is None:
            findings[index] = _with_fair_score(findings[index], reading, score)
        elif clearance := clear(flag):
            fair = _with_fair_score(findings[index], reading, score)
            findings[index] = replace(fair, guideline=clearance.guideline, reason=clearance.reason)
        else:
            findings[index] = replace(
                findings[index], verdict=flag.verdict, confidence=round(score.suspicion, 4)
            )
            if flag.cues:
                findings[index] = explain(findings[index], flag)
            else:
                unexplained.append(flag)
    telling = scorer.telling_words([flag.reading.text for flag in unexplained])
    for flag, telling_words in zip(unexplained, telling, strict=True):
        findings[flag.index] = explain(findings[flag.index], flag, telling_words)
    _pass_topics_to_lead_ins(findings)
    return findings


def _pass_topics_to_lead_ins(findings: list[Finding]) -> None:
    """A lead-in is about what its first item is about. From the end, so that nested lists work."""
    for index in reversed(range(len(findings) - 1)):
        if findings[index].is_lead_in and findings[index + 1].topic in SUBJECT_TOPICS:
            findings[index] = replace(findings[index], topic=findings[index + 1].topic)


def _without_title(sentences: Sequence[Sentence]) -> list[Sentence]:
    """The document's title, as a heading, does not help a reader find a clause."""
    first = next((sentence.heading for sentence in sentences if sentence.heading), "")
    title = first if words("language", "phrases", "title").search(first) else None
    return [replace(each, heading=None) if each.heading == title else each for each in sentences]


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
        is_lead_in=sentence.is_lead_in,
    )


def _subject(score: Score) -> str | None:
    return score.topic if score.topic in SUBJECT_TOPICS else None


def _with_fair_score(finding: Finding, reading: Reading, score: Score) -> Finding:
    topic = _subject(score)
    if topic and topic in KEY_TOPICS and not can_be_key_term(reading, topic):
        topic = None
    reason = knowledge("concerns")["key_terms"].get(topic)
    return replace(finding, topic=topic, reason=reason, confidence=round(score.probabilities["fair"], 4))


def _flag(
    readings: Sequence[Reading], index: int, score: Score, thresholds: Thresholds | None
) -> Flag | None:
    if score.suspicion < min(thresholds.values()) if thresholds else score.verdict == "fair":
        return None
    verdict = score.unfair_verdict
    cues = find_cues(readings[index], verdict, score.topic)
    if thresholds is None:
        return Flag(readings, index, verdict, score.topic, cues)
    # A right without bounds is potentially unfair: it takes more to be one-sided.
    if cues and all(cue.concern.topic in LOOSE_TOPICS for cue in cues):
        verdict = "potentially_unfair"
    flag = Flag(readings, index, verdict, score.topic, cues)
    return flag if score.suspicion >= thresholds[flag.support] else None
