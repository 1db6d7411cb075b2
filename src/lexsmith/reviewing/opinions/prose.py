"""An opinion's sentences as one line of text, without the printer's marks."""

import re
from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate

from lexsmith.core.document import Document, Paragraph, Sentence

_LONGEST_MENDED = 3000
# Star pages and footnote calls fall anywhere, even inside a citation. Westlaw's "at *3" is a pin cite.
_PRINTERS_MARKS = re.compile(
    r"(?=[\[*{\xad])(?:(?<!at )\[?\*{1,3}\d{1,5}[A-Z]?\]?|\[\s?(?:Footnote )?\d{1,3}\s?\]|\{¶ ?\d+\}|\xad ?"
    r"|\[\d{1,3} U\.S\. \d{1,4}, \d{1,4}\])"
)
_REPEATED_PAGE = re.compile(r"\b(\d{1,4})\*\1\b")
_CUT_NAME = re.compile(r"(?:\bex rel|\b(?:v|St|Ft|Mt|Dept|Bd|Mfg|Nos?))\.$")
_REST_OF_A_NAME = re.compile(r"(?:Cos?|Corp|Inc|Ry|R|Assn|Dist|v)\.|No\. \d|&|\d+ [A-Z][\w. ]{0,12}\d+[, ]")


class Prose:
    """A sentence that was cut within a name, or at the foot of a page, is whole here."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.originals: list[Sentence] = []
        self.paragraphs: list[Paragraph] = []
        """That of each sentence."""
        paragraph_starts = [paragraph.start for paragraph in document.paragraphs]
        for sentence in document.sentences:
            paragraph = document.paragraphs[bisect_right(paragraph_starts, sentence.start) - 1]
            last = self.originals[-1] if self.originals else None
            if last and _goes_on(last.plain, sentence.plain, paragraph is self.paragraphs[-1]):
                text, plain = document.text[last.start : sentence.end], f"{last.plain} {sentence.plain}"
                self.originals[-1] = replace(last, text=text, end=sentence.end, plain=plain)
            else:
                self.originals.append(sentence)
                self.paragraphs.append(paragraph)
        self.sentences = [_without_marks(sentence.plain) for sentence in self.originals]
        self.text = " ".join(self.sentences)
        self.starts = list(accumulate((len(sentence) + 1 for sentence in self.sentences), initial=0))

    def sentence_at(self, position: int) -> int:
        return bisect_right(self.starts, position) - 1

    def opens_paragraph(self, sentence: int) -> bool:
        return not sentence or self.paragraphs[sentence] is not self.paragraphs[sentence - 1]

    def in_document(self, start: int, end: int) -> tuple[int, int]:
        """Where these words are in the document; the whole sentence if a mark or a hyphen broke them."""
        index = self.sentence_at(start)
        sentence, words = self.originals[index], self.text[start:end]
        earlier = self.text.count(words, self.starts[index], start)
        found = list(re.finditer(r"\s+".join(map(re.escape, words.split())), sentence.text))
        if earlier >= len(found):
            return sentence.start, sentence.end
        return sentence.start + found[earlier].start(), sentence.start + found[earlier].end()


def _goes_on(before: str, after: str, in_one_paragraph: bool) -> bool:
    if len(before) > _LONGEST_MENDED:
        return False
    if after[0].islower() and (before[-1].isalpha() or before[-1] == ","):
        return True
    if not in_one_paragraph or before[-1] != ".":
        return False
    last_word = before[before.rfind(" ") + 1 :]
    is_abbreviated = last_word[0].isupper() and len(last_word) < 8
    return bool(_CUT_NAME.search(before[-8:]) or (is_abbreviated and _REST_OF_A_NAME.match(after)))


def _without_marks(text: str) -> str:
    if "*" in text:
        text = _REPEATED_PAGE.sub("", text)
    # Reports converted from older formats have these for a dash and for a possessive after italics.
    text, removed = _PRINTERS_MARKS.subn("", text.replace("\x97", "—").replace(" `s ", "'s "))
    return " ".join(text.split()) if removed or "  " in text else text
