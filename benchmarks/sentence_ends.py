"""Sentence-end F1 on 39 court decisions, beside nupunkt alone: python -m benchmarks.sentence_ends"""

import nupunkt

from benchmarks.public_data import decisions
from lexsmith.core.metrics import Counts
from lexsmith.documents.read import document_from_text


def ends(text, spans):
    """An end counts only at exactly the right character; the space after it is ignored."""
    return {start + len(text[start:end].rstrip()) for start, end in spans}


def lexsmith_spans(text):
    return [(sentence.start, sentence.end) for sentence in document_from_text(text).sentences]


def score(split, part):
    hits = predicted = actual = 0
    for decision in part:
        text = decision["text"]
        found, gold = ends(text, split(text)), ends(text, decision["sentences"])
        hits, predicted, actual = hits + len(found & gold), predicted + len(found), actual + len(gold)
    return Counts(hits, predicted, actual).per_label()


if __name__ == "__main__":
    everything = decisions()
    parts = {"all": everything, "development": everything[0::2], "held out": everything[1::2]}
    for name, split in (("lexsmith", lexsmith_spans), ("nupunkt", nupunkt.sent_spans)):
        for title, part in parts.items():
            scores = score(split, part)
            print(
                f"{name:9} {title:12} {len(part)} decisions  "
                f"precision {scores.precision:.3f}  recall {scores.recall:.3f}  F1 {scores.f1:.3f}"
            )
