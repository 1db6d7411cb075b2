"""Writing insertions and deletions as Word tracks them, so that rejecting them restores the original."""

import copy
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from difflib import SequenceMatcher
from itertools import accumulate, groupby, pairwise

from lexsmith.documents.word.anchors import AUTHOR, CHANGES, Anchors, new_element, whereabouts
from lexsmith.documents.word.body import mark_is_deleted
from lexsmith.documents.word.comment_parts import add_text
from lexsmith.documents.word.fields import Field
from lexsmith.documents.word.package import Element, attribute, child, inside, qualified, tag
from lexsmith.documents.word.paragraphs import WordBlock
from lexsmith.documents.word.runs import Piece

_TOKEN = re.compile(r"\d+(?:[.,]\d+)+|[^\W\u3400-\u9fff]+(?:['’-][^\W\u3400-\u9fff]+)*|\s|.")
_MOST_TOKENS_COMPARED = 2000
_WHEN_DELETED = {"t": "delText", "instrText": "delInstrText"}
_NOT_CONTENT = frozenset({"rPr", "tab", "lastRenderedPageBreak", "commentReference"})


class UnsafeEditError(Exception):
    """Raised before anything has been changed. Its message completes "because ..."."""


@dataclass(frozen=True)
class Change:
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class _Plan:
    deleted: list[Element]
    """Children of runs."""
    emptied: list[Element]
    """Paragraphs that lose all their words."""
    text: str = ""
    beside: Element | None = None
    is_after: bool = True
    model: Element | None = None
    """The new text is formatted like this."""


def smallest_changes(document: str, start: int, end: int, wording: str) -> list[Change]:
    """Whole words that differ. Changes with only a space or a mark between them are one."""
    old, new = _TOKEN.findall(document[start:end]), _TOKEN.findall(wording)
    if len(old) + len(new) > _MOST_TOKENS_COMPARED:
        return [Change(start, end, wording)]
    # People type an ordinary space where the file has a fixed one.
    was, wanted = ([" " if token == "\xa0" else token for token in tokens] for tokens in (old, new))
    matches = SequenceMatcher(None, was, wanted, autojunk=False).get_matching_blocks()
    kept = [(0, 0, 0)] + [
        (a, b, size)
        for a, b, size in matches
        if re.search(r"[\w\n]", "".join(old[a : a + size]))
        or (a, b) == (0, 0)
        or (a + size, b + size) == (len(old), len(new))
    ]
    offsets = list(accumulate(map(len, old), initial=start))
    return [
        Change(offsets[a + size], offsets[next_a], "".join(new[b + size : next_b]))
        for (a, b, size), (next_a, next_b, _) in pairwise(kept)
        if (a + size, b + size) != (next_a, next_b)
    ]


class ChangeWriter:
    def __init__(self, anchors: Anchors, blocks: Sequence[WordBlock]) -> None:
        self._anchors = anchors
        self._blocks = blocks
        self._made: list[Change] = []
        self._added_after: dict[Element, Element] = {}
        self._field_lengths: Counter[Field | None] = Counter()
        for piece in anchors.pieces:
            self._field_lengths[piece.field] += len(piece.text)
        self._date = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:00Z")

    def paragraph_span(self, offset: int) -> tuple[int, int]:
        self._anchors.check_span(offset, offset)
        block = self._blocks[self._block_index(offset)]
        return block.start, block.start + len(block.text)

    def change(self, start: int, end: int, changes: Sequence[Change]) -> tuple[Element, Element] | None:
        """Make all the changes or none. Returns the first and last element of the span as it now stands."""
        if any(_collide(change, made) for change in changes for made in self._made):
            raise UnsafeEditError("another edit changes the same words")
        plans = [self._plan(change) for change in changes]
        if not plans:
            return None
        self._made += changes
        inserted = [self._carry_out(plan) for plan in plans]
        covered = [piece.element for piece in self._anchors.within(start, end) if end > start]
        first = inserted[0] if inserted[0] is not None and changes[0].end == start else covered[0]
        last = inserted[-1] if inserted[-1] is not None and changes[-1].end == end else covered[-1]
        is_one_story = first.getroottree().getroot() is last.getroottree().getroot()
        return (first, last) if is_one_story and not whereabouts(first) and not whereabouts(last) else None

    def add_paragraph(self, after: int, like: int | None, heading: str, text: str) -> tuple[Element, Element]:
        """Returns the first and last element of its text."""
        neighbour = self._paragraph_ending(after)
        pieces = self._anchors.within(*self.paragraph_span(after if like is None else like))
        if not pieces or not (heading + text).strip():
            raise UnsafeEditError("there is no paragraph to copy, or no text to put in it")
        model = _paragraph_of(pieces[-1].element)
        added = new_element(neighbour, "p")
        added.append(_plain_copy(model, "pPr"))
        written = []
        if heading:
            written.append(self._insertion(heading, pieces[0].element))
        if text:
            written.append(self._insertion(f" {text}" if heading else text, _most_usual(pieces)))
        added.extend(written)
        previous = self._added_after.get(neighbour, neighbour)
        if _following_paragraph(previous) is not None and child(previous, "pPr", "sectPr") is None:
            self._mark(added, "ins")
        else:
            self._hand_over_mark(previous, added)
        previous.addnext(added)
        self._added_after[neighbour] = added
        self._anchors.package.mark_changed(added)
        return written[0][0][-1], written[-1][0][-1]

    def _block_index(self, offset: int) -> int:
        return max(0, bisect_right(self._blocks, offset, key=lambda block: block.start) - 1)

    def _paragraph_ending(self, offset: int) -> Element:
        """The paragraph whose mark ends the block at the offset."""
        start, end = self.paragraph_span(offset)
        pieces = self._anchors.within(start, end)
        if not pieces:
            raise UnsafeEditError("Word generates this paragraph, or takes it from another file")
        last, paragraph = pieces[-1], _paragraph_of(pieces[-1].element)
        _check_editable(paragraph)
        if any(child(control, "sdtPr", "text") is not None for control in paragraph.iterancestors("{*}sdt")):
            raise UnsafeEditError("the paragraph is in a content control that holds only one")
        if last.field and (last.field.end is None or _paragraph_of(last.field.end) is not paragraph):
            raise UnsafeEditError("the paragraph is in a field, which Word works out again")
        while mark_is_deleted(paragraph) and (following := _following_paragraph(paragraph)) is not None:
            paragraph = following
        if any(_paragraph_of(piece.element) is paragraph for piece in self._anchors.within(end, end + 3)):
            raise UnsafeEditError("only a line break ends the paragraph")
        return paragraph

    def _hand_over_mark(self, previous: Element, added: Element) -> None:
        """The last mark of a cell, a section or the body cannot go, so the new paragraph ends with it."""
        properties = _part(previous, "pPr")
        was, wanted = _plain_copy(previous, "pPr"), added[0]
        own_mark = child(wanted, "rPr")
        if own_mark is not None:
            wanted.remove(own_mark)
        is_alike = _signature(wanted) == _signature(setting for setting in was if tag(setting) != "rPr")
        moved = [setting for setting in properties if tag(setting) in ("rPr", "sectPr", "pPrChange")]
        wanted.extend(moved)
        if (mark := child(was, "rPr")) is not None:
            properties.append(mark)
        if not is_alike and child(wanted, "pPrChange") is None:
            wanted.append(self._change("pPrChange", previous))
            wanted[-1].append(was)
        self._mark(previous, "ins")

    def _plan(self, change: Change) -> _Plan:
        if "\n" in change.text:
            raise UnsafeEditError("the new wording has more than one paragraph")
        if change.start == change.end:
            return self._plan_insertion(change)
        pieces = self._anchors.within(change.start, change.end)
        emptied = [] if change.text else self._whole_paragraphs(change)
        if not emptied and sum(len(piece.text) for piece in pieces) != change.end - change.start:
            raise UnsafeEditError("it takes in a paragraph's end, an automatic number or another file")
        lengths: Counter[Field | None] = Counter()
        deleted: dict[Element, None] = {}
        for piece in pieces:
            _check_editable(piece.element)
            if piece.start < change.start or piece.end > change.end or tag(piece.element.getparent()) != "r":
                raise UnsafeEditError("it changes an equation, a form field or a sign")
            lengths[piece.field] += len(piece.text)
            if not piece.field:
                deleted[piece.element] = None
            elif lengths[piece.field] == self._field_lengths[piece.field]:
                deleted |= dict.fromkeys(_elements_of(piece.field))
        if any(field and length != self._field_lengths[field] for field, length in lengths.items()):
            raise UnsafeEditError("it changes part of a field, which Word works out again")
        last = next(reversed(deleted))
        return _Plan(list(deleted), emptied, change.text, last, True, pieces[0].element)

    def _whole_paragraphs(self, change: Change) -> list[Element]:
        """The paragraphs that the span consists of, or none if it takes only part of one."""
        blocks = self._blocks[self._block_index(change.start) : self._block_index(change.end - 1) + 1]
        pieces = self._anchors.within(blocks[0].start, blocks[-1].start + len(blocks[-1].text))
        if not all(block.pieces for block in blocks):
            return []
        if change.start > pieces[0].start or change.end < pieces[-1].end:
            return []
        return list(dict.fromkeys(_paragraph_of(piece.element) for piece in pieces))

    def _plan_insertion(self, change: Change) -> _Plan:
        """New words join the word that they touch, unless that is in a link or cannot be edited."""
        at = change.start
        sides = [(piece, True) for piece in self._anchors.within(at - 1, at) if piece.end == at]
        sides += [(piece, False) for piece in self._anchors.within(at, at + 1) if piece.start == at]
        if change.text[-1].isspace() and not change.text[0].isspace():
            sides.reverse()
        sides.sort(key=lambda side: bool(side[0].field) or _link_around(side[0].element) is not None)
        refusal = UnsafeEditError("it falls in an automatic number, a field or another file")
        for piece, is_after in sides:
            try:
                _check_editable(piece.element)
                beside = piece.element
                if piece.field:
                    further = self._anchors.within(*((at, at + 1) if is_after else (at - 1, at)))
                    if any(other.field is piece.field for other in further):
                        continue
                    beside = _elements_of(piece.field)[-1 if is_after else 0]
                return _Plan([], [], change.text, beside, is_after, piece.element)
            except UnsafeEditError as error:
                refusal = error
        raise refusal

    def _carry_out(self, plan: _Plan) -> Element | None:
        """Returns the element that holds the new text."""
        anchors = self._anchors
        for element in plan.deleted:
            anchors.run_from(element)
            run = anchors.run_to(element)
            deletion = run.getprevious()
            if deletion is None or tag(deletion) != "del" or attribute(deletion, "author") != AUTHOR:
                deletion = self._change("del", run)
                run.addprevious(deletion)
            deletion.append(run)
            element.tag = qualified(element, _WHEN_DELETED.get(tag(element), tag(element)))
            anchors.package.mark_changed(element)
        for paragraph in plan.emptied:
            can_go = _following_paragraph(paragraph) is not None and child(paragraph, "pPr", "sectPr") is None
            if can_go and not mark_is_deleted(paragraph) and _is_empty(paragraph):
                self._mark(paragraph, "del")
        if not plan.text or plan.beside is None or plan.model is None:
            return None
        run = anchors.run_to(plan.beside) if plan.is_after else anchors.run_from(plan.beside)
        place = anchors.outside_changes(run, after=plan.is_after)
        link = place.getparent()
        further = place.itersiblings("{*}r", "{*}ins", preceding=not plan.is_after)
        stays_in_link = bool(plan.deleted) and _link_around(plan.model) is link
        leaves_link = tag(link) == "hyperlink" and not stays_in_link and next(further, None) is None
        insertion = self._insertion(plan.text, plan.model)
        if leaves_link:
            place = link
            if _link_around(plan.model) is link:
                for setting in list(insertion.iter("{*}rStyle", "{*}color", "{*}u")):
                    setting.getparent().remove(setting)
        (place.addnext if plan.is_after else place.addprevious)(insertion)
        anchors.package.mark_changed(insertion)
        return insertion[0][-1]

    def _insertion(self, text: str, model: Element) -> Element:
        insertion, run = self._change("ins", model), new_element(model, "r")
        if tag(model.getparent()) == "r" and len(properties := _plain_copy(model.getparent(), "rPr")):
            run.append(properties)
        add_text(run, text.replace("\n", " "))
        insertion.append(run)
        return insertion

    def _mark(self, paragraph: Element, name: str) -> None:
        """Track the paragraph's mark. The schema puts an insertion before a deletion."""
        properties = _part(paragraph, "pPr")
        mark = child(properties, "rPr")
        if mark is None:
            mark = new_element(paragraph, "rPr")
            properties.insert(sum(tag(each) not in ("sectPr", "pPrChange") for each in properties), mark)
        mark.insert(int(child(mark, "ins") is not None), self._change(name, paragraph))

    def _change(self, name: str, beside: Element) -> Element:
        return new_element(beside, name, id=self._anchors.next_identifier(), author=AUTHOR, date=self._date)


def _collide(one: Change, other: Change) -> bool:
    """Edits may touch, unless it is then unclear whose new words come first."""
    if one.start < other.end and other.start < one.end:
        return True
    return one.end == other.end and bool(one.text and other.text)


def _check_editable(element: Element) -> None:
    if where := whereabouts(element):
        raise UnsafeEditError(f"the words are in {where}, of which the file may hold several copies")
    for control in element.iterancestors("{*}sdt"):
        properties = child(control, "sdtPr")
        if attribute(child(properties, "lock")) in ("contentLocked", "sdtContentLocked"):
            raise UnsafeEditError("the words are in a locked content control")
        kinds = ("dataBinding", "dropDownList", "checkbox", "showingPlcHdr", "date")
        if any(child(properties, kind) is not None for kind in kinds):
            raise UnsafeEditError("the words are in a content control that Word fills in")
    holders = [tag(holder) for holder in element.iterancestors()]
    if any(inner not in ("r", *CHANGES) and outer in CHANGES for inner, outer in pairwise(holders)):
        raise UnsafeEditError("the words are in a content control or a link that is itself a tracked change")


def _elements_of(field: Field) -> list[Element]:
    """The children of the runs from a field's beginning to its end."""
    if (
        field.end is None
        or field.end is field.begin
        or _paragraph_of(field.end) is not _paragraph_of(field.begin)
    ):
        raise UnsafeEditError("it changes a field that Word cannot track")
    elements = [
        each for run in inside(_paragraph_of(field.begin), ("r",)) for each in run if tag(each) != "rPr"
    ]
    if field.begin not in elements or field.end not in elements:
        raise UnsafeEditError("it changes a field that Word cannot track")
    return elements[elements.index(field.begin) : elements.index(field.end) + 1]


def _paragraph_of(element: Element) -> Element:
    return next(element.iterancestors("{*}p"))


def _link_around(element: Element) -> Element | None:
    return next(element.iterancestors("{*}hyperlink"), None)


def _following_paragraph(paragraph: Element) -> Element | None:
    following = next(paragraph.itersiblings("{*}p", "{*}tbl", "{*}sdt", "{*}altChunk", "{*}customXml"), None)
    return following if following is not None and tag(following) == "p" else None


def _is_empty(paragraph: Element) -> bool:
    """Whether nothing is left that would pass into the next paragraph with the mark gone."""
    return next(inside(paragraph, ("sdt", "oMath", "fldSimple")), None) is None and all(
        tag(each) in _NOT_CONTENT or (tag(each) == "t" and not (each.text or "").strip())
        for run in inside(paragraph, ("r",))
        for each in run
    )


def _part(holder: Element, name: str) -> Element:
    if (found := child(holder, name)) is None:
        found = new_element(holder, name)
        holder.insert(0, found)
    return found


def _plain_copy(holder: Element, name: str) -> Element:
    """Its formatting, without the record of any change to it, or the end of a section."""
    found = child(holder, name)
    duplicate = new_element(holder, name) if found is None else copy.deepcopy(found)
    records = (*CHANGES, "rPrChange", "pPrChange", "numberingChange", "sectPr")
    for record in list(duplicate.iter(*(f"{{*}}{each}" for each in records))):
        record.getparent().remove(record)
    return duplicate


def _most_usual(pieces: Sequence[Piece]) -> Element:
    """An element in the formatting that most of the text has."""

    def formatting(piece: Piece) -> str:
        properties = child(piece.element.getparent(), "rPr")
        return _signature(() if properties is None else properties)

    groups = (list(group) for _, group in groupby(sorted(pieces, key=formatting), key=formatting))
    return max(groups, key=lambda group: sum(len(piece.text) for piece in group))[0].element


def _signature(settings: Iterable[Element]) -> str:
    return repr([(each.tag, sorted(each.items())) for setting in settings for each in setting.iter("{*}*")])
