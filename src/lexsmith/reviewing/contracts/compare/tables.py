"""A table against its printed copy, which may break its words, mix its cells and repeat its header.

Neither order nor word ends can be trusted there, so the words are counted: what one side has over the other
is the change.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, product

from rapidfuzz import fuzz

from lexsmith.reviewing.contracts.compare.words import Pair, Version, WordChange, common_runs, spelt

_FIRM = 6
"""Words of an unchanged sentence outside any table, for it to show where a table begins or ends."""
_MOST_PIECES = 5
_LONGEST_WORD = 40
_SAME_CELL = 75
"""Percent of a cell's text that a sentence must hold to be that cell, edited."""
_MOST_PAIRINGS = 10_000
Words = Counter[str]


@dataclass(frozen=True)
class _Stretch:
    """What one version has between two firm sentences."""

    version: Version
    start: int
    stop: int

    @property
    def span(self) -> tuple[int, int]:
        """It takes in what lies between sentences, as a cell's figure may be read as a clause number."""
        sentences = self.version.sentences
        end = sentences[self.stop].start if self.stop < len(sentences) else len(self.version.document.text)
        return sentences[self.start - 1].end if self.start else 0, end

    @property
    def page_turns(self) -> int:
        pages = [each.page or 0 for each in self.version.sentences[max(0, self.start - 1) : self.stop + 1]]
        return max(pages, default=0) - min(pages, default=0)

    def listed(self) -> list[str]:
        return [word for word, _, _ in _words(self.version.document.text[slice(*self.span)])]

    def headers(self) -> Iterator[Words]:
        """The words of each table's first row, with those of any table within it."""
        document, (start, end) = self.version.document, self.span
        within = (each for each in document.paragraphs if start <= each.start < end and not each.page)
        for is_table, paragraphs in groupby(within, lambda each: bool(each.cell)):
            if is_table and (cells := [(each.cell[0], each) for each in paragraphs if each.cell]):
                first = [each for row, each in cells if row == cells[0][0]]
                yield _counted(document.text[first[0].start : first[-1].end])


def without_reflowed_cells(pairs: Sequence[Pair], old: Version, new: Version) -> list[Pair]:
    """`pairs` are all of them, in order. Those that do not differ have no `words` and are not `moved`."""
    kept, differing, starts = list[Pair](), list[Pair](), (0, 0)
    for pair in [*pairs, last := Pair([len(old.sentences)], [len(new.sentences)])]:
        if pair.words or pair.moved:
            differing.append(pair)
        elif pair is last or _is_prose(pair, old, new):
            was, now = _Stretch(old, starts[0], pair.old[0]), _Stretch(new, starts[1], pair.new[0])
            has_table = any(
                each.version.in_tables.intersection(range(each.start, each.stop)) for each in (was, now)
            )
            kept += _recounted(differing, was, now) if differing and has_table else differing
            differing, starts = [], (pair.old[-1] + 1, pair.new[-1] + 1)
    return kept


def _is_prose(pair: Pair, old: Version, new: Version) -> bool:
    is_in_table = old.in_tables.intersection(pair.old) or new.in_tables.intersection(pair.new)
    return bool(pair.new) and len(old.joined(pair.old)) >= _FIRM and not is_in_table


def _recounted(pairs: Sequence[Pair], old: _Stretch, new: _Stretch) -> list[Pair]:
    """A difference stands if the count bears it out, or if no mixing of cells would look like it."""
    if _is_in_order(was := old.listed(), now := new.listed()):
        return list(pairs) if was != now else []
    lost, found = _surplus(old, new) if new.version.is_laid_out else _surplus(new, old)[::-1]
    words = [
        (
            _counted(" ".join(each.old for each in pair.words)),
            _counted(" ".join(each.new for each in pair.words)),
        )
        for pair in pairs
    ]
    replaced = {(each.old, each.new) for pair in pairs for each in pair.words}
    kept, rest = [], []
    for pair, (gone, come) in zip(pairs, words, strict=True):
        is_sentence = len(pair.old) == len(pair.new) == 1 and len(old.version.joined(pair.old)) >= 2 * _FIRM
        is_swap = _only_replaces(pair) and all((each.new, each.old) in replaced for each in pair.words)
        if not pair.words:
            kept += [pair] * _is_prose(pair, old.version, new.version)
        elif (
            (gone <= lost and come <= found)
            or is_swap
            or (is_sentence and (_only_replaces(pair) or gone == come))
        ):
            lost, found = (lost + come) - (found + gone), (found + gone) - (lost + come)
            kept.append(pair)
        else:
            rest.append(pair)
    gone_from = _marked(old.version, [at for pair in rest for at in pair.old], lost)
    come_to = _marked(new.version, [at for pair in rest for at in pair.new], found)
    kept += _paired(gone_from, come_to, old, new)
    return sorted(kept, key=lambda pair: pair.new[0] if pair.new else pair.follows + 0.5)


def _is_in_order(old: Sequence[str], new: Sequence[str]) -> bool:
    """No word is out of its place or in pieces, though figures may have changed places."""
    was, now = (["0" if word[0].isdigit() else word for word in words] for words in (old, new))
    same = Counter(word for start, _, length in common_runs(was, now) for word in was[start : start + length])
    lost, found = Counter(was) - same, Counter(now) - same
    return _unmatched(lost, found) == (lost, found) and lost["0"] == found["0"]


def _only_replaces(pair: Pair) -> bool:
    """A word or two for as many others, which are no pieces of them."""
    sides = [(each.old.split(), each.new.split()) for each in pair.words]
    return bool(sides) and all(
        0 < len(was) == len(now) <= 2 and not (was[0] in now[0] or now[0] in was[0]) for was, now in sides
    )


def _surplus(source: _Stretch, printed: _Stretch) -> tuple[Words, Words]:
    """What each has over the other. A header row may be printed again on each page."""
    own, other = Counter(source.listed()), Counter(printed.listed())
    for header in source.headers():
        copies = [Counter(list(header.elements()) * count) for count in range(printed.page_turns + 1)]
        # Only what the page has to spare, since a part of the row may have been left out as a running header.
        spares = [each - _unmatched(own + each, other)[0] for each in copies]
        own = min(
            (own + each for each in spares), key=lambda more: sum(map(Counter.total, _unmatched(more, other)))
        )
    lost, found = _unmatched(own, other)
    letters = [sorted("".join(each.elements())) for each in (lost, found)]
    # Pieces that were put together wrongly leave the same letters on both sides, and no whole word.
    is_broken = letters[0] == letters[1] and all(
        piece.isalpha() and any(piece in word != piece for word in own) for piece in found
    )
    return (Counter(), Counter()) if is_broken and not found.keys() <= own.keys() else (lost, found)


def _unmatched(was: Words, now: Words) -> tuple[Words, Words]:
    """What each has over the other, once broken words are put together."""
    lost, found = was - now, now - was
    for word in [each for each in lost.elements() if not each.isupper()]:
        # Word may print in capitals what it holds in small letters.
        if found[word.upper()] > 0:
            lost[word], found[word.upper()] = lost[word] - 1, found[word.upper()] - 1
    for most, (whole, parts) in product(range(2, _MOST_PIECES + 1), ((lost, found), (found, lost))):
        for word in sorted(whole.elements(), key=lambda word: (-len(word), word)):
            pieces = _pieces(word, parts, most) if len(word) <= _LONGEST_WORD else None
            # Any figure could be made of enough single digits.
            if pieces and sum(len(piece) == 1 for piece in pieces) <= 2:
                whole[word] -= 1
                parts.subtract(pieces)
    return +lost, +found


def _pieces(word: str, parts: Words, most: int) -> list[str] | None:
    """A narrow cell breaks a word as late as it can, so the longest beginning is tried first."""
    for cut in range(len(word), 0, -1) if most else ():
        if parts[head := word[:cut]] > 0:
            parts[head] -= 1
            rest = _pieces(word[cut:], parts, most - 1) if word[cut:] else []
            parts[head] += 1
            if rest is not None:
                return [head, *rest]
    return None


def _marked(version: Version, indices: Sequence[int], words: Words) -> dict[int, tuple[int, str]]:
    """For the sentences likeliest to hold the words: where they start, and the text from first to last."""

    def share(at: int) -> float:
        own = _counted(version.text([at]))
        return len("".join((own & words).elements())) / (1 + len("".join(own.elements()))) ** 0.5

    marked, left = {}, words.copy()
    for at in sorted(indices, key=share, reverse=True) if words else ():
        text, spans = version.text([at]), []
        for word, start, end in _words(text):
            if left[word] > 0:
                left[word] -= 1
                spans.append((start, end))
        if spans:
            marked[at] = spans[0][0], text[spans[0][0] : spans[-1][1]]
    return dict(sorted(marked.items()))


def _paired(
    gone: dict[int, tuple[int, str]], come: dict[int, tuple[int, str]], old: _Stretch, new: _Stretch
) -> Iterator[Pair]:
    """Words that went and came are one change if the rest of the cell agrees, or if both are figures."""

    def answers(was: int, now: int) -> bool:
        are_figures = gone[was][1][0].isdigit() and come[now][1][0].isdigit()
        return (
            are_figures or fuzz.partial_ratio(old.version.text([was]), new.version.text([now])) >= _SAME_CELL
        )

    can_pair = len(gone) * len(come) <= _MOST_PAIRINGS
    for was, (start, words) in gone.items():
        now = next((at for at in come if can_pair and answers(was, at)), None)
        new_start, new_words = (0, "") if now is None else come.pop(now)
        change = WordChange(words, new_words, start, new_start)
        yield Pair([was], [] if now is None else [now], words=[change], follows=new.stop - 1)
    yield from (
        Pair([], [at], words=[WordChange("", words, 0, start)]) for at, (start, words) in come.items()
    )


def _counted(text: str) -> Words:
    return Counter(word for word, _, _ in _words(text))


def _words(text: str) -> list[tuple[str, int, int]]:
    """Each with its span. Hyphens come and go at the ends of lines, and so do lines to write on."""
    words: list[tuple[str, int, int]] = []
    for word, (start, end) in spelt(text):
        if words and word.isalpha() and words[-1][0].isalpha() and text[words[-1][2] : start] == "-":
            words[-1] = (words[-1][0] + word, words[-1][1], end)
        elif word.strip("-_"):
            words.append((word, start, end))
    return words
