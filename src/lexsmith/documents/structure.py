"""From paragraphs to sentences that know their clause, heading and lead-in."""

import re
from dataclasses import replace
from string import ascii_uppercase

from lexsmith.core.document import Document, Paragraph, Sentence
from lexsmith.documents.blocks import Block, Reading, one_line
from lexsmith.documents.foreign_sentences import is_split_as_foreign
from lexsmith.documents.headings import inert_blocks, is_caption, is_title, run_in_heading
from lexsmith.documents.markers import Marker, inline_list, marker_at
from lexsmith.documents.outline import Clause, Outline
from lexsmith.documents.sentences import is_abbreviation, sentence_spans, trimmed

_LONGEST_LEAD_IN = 1500
# These announce the whole contract, not a list.
_PREAMBLE = re.compile(
    r"now,? therefore|\b(?:parties|it is|hereto)\b.{0,40}\bagreed?\b.{0,20}:$|^witnesseth|(?:达成|協議"
    r"|协议).{0,8}：$",
    re.IGNORECASE,
)
_MONTH_AND_YEAR = re.compile(r"[A-Za-z]{3,9},? (?:19|20)\d\d\b")
_TESTIMONIUM = re.compile(r"in witness whereof", re.IGNORECASE)


def build_document(file: str, reading: Reading) -> Document:
    builder = _Builder(reading.text)
    inert = inert_blocks(reading.blocks)
    for index, block in enumerate(reading.blocks):
        builder.add(block, inert=index in inert)
    return Document(
        file,
        reading.text,
        tuple(builder.sentences),
        tuple(builder.paragraphs),
        tuple(reading.notices),
        tuple(reading.unread_pages),
        tuple(reading.unread),
        tuple(reading.ocr_pages),
    )


class _Builder:
    def __init__(self, text: str) -> None:
        self.sentences: list[Sentence] = []
        self.paragraphs: list[Paragraph] = []
        self._text = text
        self._is_foreign = is_split_as_foreign(text)
        self._outline = Outline()
        self._title: str | None = None
        """The last heading without a number."""
        self._outside = True
        """No clause has begun since that heading."""
        self._awaiting_words = False
        """The last block was a number and nothing else."""
        self._row_label: tuple[int, str] | None = None

    def add(self, block: Block, inert: bool) -> None:
        if inert:
            self._outside, self._awaiting_words = True, False
            for span in trimmed(block.text, 0, len(block.text)):
                self._append(block, *span, is_heading=not block.cell or is_title(block.text, likely=True))
            self._close(block, is_heading=False)
            return
        if block.kind == "footnote" and block.number:
            self._outline, self._title = Outline(), None
        start, numbered = self._open_clauses(block)
        numbered = numbered or self._awaiting_words
        self._awaiting_words = start > 0 and not block.text[start:].strip()
        if not numbered:
            self._leave_finished_list(block)
        spans = list(trimmed(block.text, start, len(block.text)))
        is_heading = bool(spans) and self._is_heading(block, one_line(block.text[start:]), numbered)
        if is_heading:
            self._add_heading(block, *spans[0], numbered)
        elif spans:
            # "Payment terms" names its row, though it is too like a sentence to pass over.
            if block.cell and not (block.cell[1] or numbered or "." in block.text) and is_caption(block.text):
                self._label_row(block.cell[0], _title(block.text))
            self._add_prose(block, spans[0][0], numbered)
        self._close(block, is_heading or (self._awaiting_words and len(block.text) > 8))

    def _close(self, block: Block, is_heading: bool) -> None:
        kind = (
            "heading" if is_heading and not block.cell else "text" if block.kind == "heading" else block.kind
        )
        depth = 0 if self._outside else max(0, len(self._outline.clauses) - 1)
        end = block.start + len(block.text)
        called_at = block.called_from.start if block.called_from else None
        self.paragraphs.append(Paragraph(block.start, end, kind, depth, block.page, block.cell, called_at))

    def _open_clauses(self, block: Block) -> tuple[int, bool]:
        """Take in the markers that begin the block, and return where its words begin."""
        position = 0
        if block.number:
            marker = marker_at(block.number)
            if block.kind == "footnote":
                marker = Marker("attachment", f"Footnote {block.number.strip('[]')}", 0)
            elif not marker or marker.end < len(block.number):
                marker = Marker("division", block.number.rstrip(".:"), 0, shape=f"level {block.level}")
            self._open(marker, block.level, block.text[len(block.number) :].lstrip())
            position = len(block.text) - len(block.text[len(block.number) :].lstrip())
        while (marker := marker_at(block.text, position)) and self._is_marker(marker, block, position):
            self._open(marker, None, block.text[marker.end : marker.end + 200])
            position = marker.end
        if not position and block.text[0].islower() and self._is_unmarked_item():
            self._open(Marker("bullet", "", 0), None, block.text)
            return 0, True
        return position, position > 0

    def _is_marker(self, marker: Marker, block: Block, position: int) -> bool:
        words = block.text[marker.end : marker.end + 200]
        expected = self._outline.expects(marker) if marker.rank in ("decimal", "item") else False
        if position:
            return marker.shape == "()" and position < 24
        # Beside a label, "1 Year" is a value.
        if (
            block.cell
            and block.cell[1] > 0
            and not (words and (marker.shape or not marker.value.isdecimal()))
        ):
            return False
        if marker.rank == "attachment":
            # The "Exhibit 10.2" above a filed contract is not a part of it.
            is_first = not self._outline.clauses and not self._outline.last_numbers
            return not is_first and (not words or is_title(words, likely=True))
        if marker.rank == "item":
            is_initial = (
                marker.shape == "." and len(marker.value) == 1 and marker.value in ascii_uppercase + "v"
            )
            return expected or not is_initial
        if marker.rank != "decimal" or marker.shape:
            return marker.value != "0"
        if "." not in marker.value:
            expected = expected and not _MONTH_AND_YEAR.match(words)
            return expected and (is_title(words.split(".")[0], likely=True) or bool(block.cell and not words))
        return expected or len(marker.numbers) > 2 or words[:1].isupper() or words[:1] in tuple('“"([')

    def _is_unmarked_item(self) -> bool:
        if not self.sentences:
            return False
        last = self.sentences[-1]
        in_list = bool(self._outline.clauses) and not self._outline.clauses[-1].marker.label
        return (self._announces_list(last, "a") and last.plain.endswith(":")) or (
            in_list and last.plain[-1:] != "."
        )

    def _open(self, marker: Marker, level: int | None, words: str) -> None:
        last = self.sentences[-1] if self.sentences else None
        introduced = last is not None and self._announces_list(last, words)
        if self._outside and (marker.rank == "bullet" or (marker.rank == "item" and _is_first(marker))):
            self._outline.clauses.clear()
        follows_heading = last is not None and last.is_heading and not self._outside and not is_title(words)
        in_list = marker.rank == "decimal" and last is not None and (follows_heading or bool(last.lead_in))
        nests = not self._outside and (introduced or (in_list and not is_title(words.split(".")[0])))
        depth = len(self._outline.clauses)
        clause, sibling = self._outline.open(marker, level, nests, _look(words))
        went_deeper = len(self._outline.clauses) > depth or self._outside
        is_first = clause.position == 1 if clause.nested else _is_first(marker)
        if last and introduced and (went_deeper or is_first) and _takes_lead_in(clause, words):
            clause.lead_in = last.with_lead_in[-_LONGEST_LEAD_IN:]
        elif sibling and not is_first and _takes_lead_in(clause, words):
            clause.lead_in = sibling.lead_in
        self._outside = False

    @staticmethod
    def _announces_list(sentence: Sentence, next_words: str) -> bool:
        words = sentence.plain
        if sentence.is_heading or _PREAMBLE.search(words[-300:]) or words.upper().startswith("NOW"):
            return False
        if words.endswith((":", "：", "—", "–", ":-", " -")):
            return True
        unfinished = re.search(r"[a-z,]$", words) and not re.search(r"[;,] (?:and|or)$", words[-6:])
        return bool(unfinished) and next_words[:1].islower()

    def _leave_finished_list(self, block: Block) -> None:
        """Unnumbered words after a list belong to the clause that introduced it."""
        clauses = self._outline.clauses
        if _TESTIMONIUM.match(block.text):
            self._outside, self._title = True, None
        if not clauses or not self.sentences or self.sentences[-1].is_heading:
            return
        if clauses[-1].marker.rank == "bullet" or (
            clauses[-1].lead_in and self.sentences[-1].plain[-1:] == "."
        ):
            clauses[-1] = replace(
                clauses[-1], marker=replace(clauses[-1].marker, rank="bullet"), heading=None
            )

    def _is_heading(self, block: Block, words: str, numbered: bool) -> bool:
        if numbered and (
            self._outline.clauses[-1].lead_in or self._outline.clauses[-1].marker.rank == "bullet"
        ):
            return False
        if block.kind == "footnote" or (block.cell and block.cell[1] > 0 and not numbered):
            return block.kind == "heading" and is_title(words)
        is_field = re.search(r"[:：]\s*\S", words) and block.kind != "heading"
        if is_field or words.endswith("："):
            return False
        likely = block.kind == "heading" or (numbered and not words.endswith(".") and len(words.split()) <= 3)
        likely = likely and not words.endswith(":") and ". " not in words
        return is_title(words, likely) and not (
            numbered and run_in_heading(words, 0, True) and words[-1] == "."
        )

    def _add_heading(self, block: Block, start: int, end: int, numbered: bool) -> None:
        title = _title(block.text[start:end])
        if numbered:
            self._outline.clauses[-1].heading = title
        elif block.cell:
            self._label_row(block.cell[0], title)
        elif block.kind == "heading":
            self._title, self._outside = title, True
        elif not re.search(r"[\d:_,*]", block.text):
            # Inside a clause, a line of capitals may only be a name in an address.
            after_full_stop = bool(self.sentences) and self.sentences[-1].plain.endswith((".", "。"))
            if self._outside or (title.isupper() and after_full_stop):
                self._title, self._outside = title, True
        self._append(block, start, end, is_heading=True)

    def _label_row(self, row: int, title: str) -> None:
        if not self._row_label or self._row_label[0] != row:
            self._row_label = row, title

    def _add_prose(self, block: Block, position: int, numbered: bool) -> None:
        """Clauses may also begin inside a paragraph, where line breaks have been lost."""
        clause = self._outline.clauses[-1] if numbered else None
        lead_in = clause.lead_in if clause else None
        heading, may_be_heading = None, True
        foreign = is_split_as_foreign(block.text, self._is_foreign)
        for start, end in sentence_spans(block.text, position, foreign):
            position = max(position, start)
            while position < end:
                if not may_be_heading and (marker := self._marker_between_sentences(block.text, position)):
                    self._open(marker, None, block.text[marker.end : marker.end + 200])
                    clause = self._outline.clauses[-1]
                    position, lead_in, heading, may_be_heading = marker.end, clause.lead_in, None, True
                    continue
                if lead_in and lead_in.endswith(self.sentences[-1].plain[-_LONGEST_LEAD_IN:]):
                    self.sentences[-1] = replace(self.sentences[-1], is_lead_in=True)
                titled = clause is not None and not lead_in
                found = _heading_before_words(block.text, position, end, titled) if may_be_heading else None
                if found and not (foreign and found[0] < end and block.text[found[0] - 1] == "."):
                    heading = _title(block.text[position : found[0]])
                    self._append(block, position, found[0], is_heading=True, heading=heading)
                    position = found[1]
                else:
                    is_untitled = may_be_heading and titled and not self._outline.heading()
                    if is_untitled and is_caption(block.text[position:end]):
                        heading = _title(block.text[position:end])
                    self._add_sentence(block, position, end, lead_in, heading)
                    position, lead_in = end, None
                if clause and may_be_heading:
                    clause.heading = heading
                may_be_heading = False

    def _marker_between_sentences(self, text: str, position: int) -> Marker | None:
        marker = marker_at(text, position)
        if not marker or not re.match(r'[A-Z“"(\u4e00-\u9fff]', text[marker.end : marker.end + 1]):
            return None
        if marker.rank == "division":
            return marker if marker.shape in ("article", "条", "條") else None
        punctuated = marker.shape or "." in marker.value
        is_initial = marker.shape == "." and marker.value in ("A", "I")
        is_clause = marker.rank in ("decimal", "item") and punctuated and not is_initial
        is_later = (
            marker.rank == "decimal"
            and "." in marker.value
            and () < self._outline.last_numbers < marker.numbers
        )
        return marker if is_clause and (is_later or self._outline.expects(marker)) else None

    def _add_sentence(
        self, block: Block, start: int, end: int, lead_in: str | None, heading: str | None
    ) -> None:
        listed = inline_list(block.text, start, end)
        if not listed:
            self._append(block, start, end, lead_in=lead_in, heading=heading)
            return
        self._append(block, start, listed[0], lead_in=lead_in, heading=heading)
        introduction = self.sentences[-1] = replace(self.sentences[-1], is_lead_in=True)
        for item in listed[1]:
            for span in trimmed(block.text, item.start, item.end):
                self._append(
                    block, *span, lead_in=introduction.with_lead_in[-_LONGEST_LEAD_IN:], heading=heading
                )
                self.sentences[-1] = replace(
                    self.sentences[-1], clause=(introduction.clause or "") + item.label
                )

    def _append(
        self,
        block: Block,
        start: int,
        end: int,
        is_heading: bool = False,
        lead_in: str | None = None,
        heading: str | None = None,
    ) -> None:
        plain = one_line(block.text[start:end])
        if not plain:
            return
        if not heading and block.cell and self._row_label and self._row_label[0] == block.cell[0]:
            heading = self._row_label[1]
        self.sentences.append(
            Sentence(
                text=self._text[block.start + start : block.start + end],
                start=block.start + start,
                end=block.start + end,
                plain=plain,
                clause=None if self._outside else self._outline.citation(),
                heading=heading or (None if self._outside else self._outline.heading()) or self._title,
                page=block.page_at(start),
                is_heading=is_heading,
                lead_in=lead_in,
            )
        )


def _heading_before_words(text: str, start: int, end: int, numbered: bool) -> tuple[int, int] | None:
    """`text[start:end]` is the first sentence, as the splitter sees it."""
    found = run_in_heading(text, start, numbered)
    if not found:
        return None
    if text[found[0] - 1] != ".":
        # "Fees: Customer shall pay" has a heading; "Governing Law: Delaware" is one statement.
        return found if numbered and len(text[found[1] : end].split()) > 5 else None
    last_word = text[start : found[0]].split()[-1]
    is_boundary = end == found[0] or (
        numbered and not is_abbreviation(last_word[:-1]) and text[found[0]].isspace()
    )
    is_citation = re.match(r"See\b|Id\.|Ibid\.", text[start : start + 5]) or re.search(r"\d", last_word)
    return found if is_boundary and not is_citation else None


def _look(words: str) -> str:
    opening = words.split(".")[0]
    if opening[:1].islower():
        return "fragment"
    return ("capitals" if opening.isupper() else "title") if is_title(opening) else "sentence"


def _title(words: str) -> str:
    return one_line(words).rstrip(".:： ")


def _is_first(marker: Marker) -> bool:
    if marker.rank == "decimal":
        return marker.numbers[-1] == 1
    return marker.rank == "item" and marker.value in tuple("aAiI1一壹甲")


def _takes_lead_in(clause: Clause, words: str) -> bool:
    """Articles, and numbered clauses with a heading, stand on their own."""
    if clause.marker.rank in ("attachment", "division"):
        return False
    return clause.marker.rank != "decimal" or clause.nested or not is_title(words.split(".")[0])
