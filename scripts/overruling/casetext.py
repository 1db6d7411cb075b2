"""Casetext's training sentences, which are in lower case, as opinions of one sentence."""

import csv
import re
from collections import Counter
from functools import cached_property

from benchmarks.public_data import DATA
from lexsmith.documents.read import document_from_text
from lexsmith.reviewing.opinions.authorities import Authority, Mention
from lexsmith.reviewing.opinions.statements import Opinion

WORD = re.compile(r"[A-Za-z][A-Za-z'’]*")
LINKS = {
    "of",
    "the",
    "and",
    "for",
    "ex",
    "rel",
    "re",
    "parte",
    "v",
    "at",
    "supra",
    "in",
    "et",
    "al",
    "d",
    "th",
}
NAME = re.compile(r"\b[A-Z][a-z'’]{2,}(?:[ -][A-Z][a-z'’]{2,})*")
REPORTER = re.compile(r"(?<=\d )(?!at )(?:[a-z]{1,7}\.? ?(?:\d(?:d|th) ?)?){1,4}(?=,? (?:at )?\d)")


class Excerpt(Opinion):
    """A bare name is a case that the rest of the opinion would have cited."""

    @cached_property
    def mentions(self):
        found = list(super().mentions)
        bare = {}
        for name in NAME.finditer(self.prose.text):
            words = re.sub(r"['’]s?$", "", name[0])
            is_free = all(each.end <= name.start() or name.end() <= each.start for each in found)
            if is_free and not self.prose.text.startswith(".", name.end(), len(self.prose.text) - 1):
                authority = bare.setdefault(words, Authority(Counter([words]), [], [name.start()]))
                supra = re.match(r",? supra", self.prose.text[name.end() :])
                end = name.end() + supra.end() if supra else name.start() + len(words)
                found.append(Mention(name.start(), end, authority, "short"))
        return sorted(found, key=lambda each: each.start)


def rows():
    with (DATA / "overruling" / "train.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def excerpts(texts):
    """By an id. `texts` are whole opinions, which show what words are names."""
    counts = Counter(word for text in texts for word in WORD.findall(text))
    inner = Counter(word for text in texts for word in re.findall(r"(?<=[a-z] )[A-Z][a-z]+(?= v\.|,)", text))
    sentences = [row["text"] for row in rows()]
    usual = Counter(word for text in sentences for word in set(WORD.findall(text)))

    def is_name(word):
        word = re.sub(r"['’]s?$", "", word)
        if word in LINKS or len(word) < 3 or word in INSTITUTIONS:
            return False
        if not counts[word]:
            return usual[word] < 6 and not re.search(r"(?:ly|tions?|ing|ed|al|ive|ity|ment|able|ies)$", word)
        return inner[word.capitalize()] * 3 > counts[word] and usual[word] < 25

    def with_capitals(text):
        text = REPORTER.sub(
            lambda found: found[0].title().replace("D ", "d ") if "." in found[0] else found[0], text
        )
        text = re.sub(r"(?<=\d)(?:D|Th)\b", lambda found: found[0].lower(), text)
        text = WORD.sub(lambda found: found[0].capitalize() if is_name(found[0]) else found[0], text)
        text = re.sub(r"\b(?:in re|ex parte)(?= )", lambda found: found[0].capitalize(), text)
        parties = (
            r"(?:united |(?:\w+ (?:of|&) )|(?:\S+ ){0,2}(?=(?:co|corp"
            r"|inc)\.))?\S+ v\. (?:[^;()]{1,60}?(?=,? \(?\d|, supra)|\S+)"
        )
        return re.sub(parties, lambda found: WORD.sub(capital, found[0]), text)

    def capital(found):
        return (
            found[0]
            if found[0] in LINKS or found[0].startswith(KEPT_SMALL)
            else found[0][0].upper() + found[0][1:]
        )

    return {
        f"casetext-{number}": Excerpt(document_from_text(with_capitals(text)))
        for number, text in enumerate(sentences)
    }


KEPT_SMALL = ("overrul", "disapprov", "case", "decision", "holding", "opinion", "rule")
INSTITUTIONS = {
    *("court", "district", "circuit", "appeal", "appeals", "supreme", "state", "states", "united", "judge"),
    *(
        "justice",
        "congress",
        "florida",
        "texas",
        "california",
        "amendment",
        "banc",
        "caselaw",
        "dca",
        "cir",
        "app",
    ),
}
