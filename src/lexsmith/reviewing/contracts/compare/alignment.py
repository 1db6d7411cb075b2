"""Which sentences of two versions answer to each other. Words decide, as formats split them differently."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from rapidfuzz.distance import Indel

from lexsmith.core.document import Document
from lexsmith.reviewing.contracts.compare.tables import without_reflowed_cells
from lexsmith.reviewing.contracts.compare.words import Differ, Pair, Version, common_runs

_SHARED = 0.5
"""Of the shorter sentence's words, for two in the same place to be one sentence, edited."""
_ALIKE = 0.7
"""The same for two in different places."""
_SHORT = 6
_COMMON = 8
"""A phrase in more sentences than this says nothing about where one went."""
_LARGEST_GAP = 10**8


def differences(old: Document, new: Document) -> list[Pair]:
    """In the new version's order. What was removed stands where it was."""
    return _Alignment(Version(old), Version(new)).differences()


class _Alignment:
    def __init__(self, old: Version, new: Version) -> None:
        self.old, self.new = old, new
        self.differ = Differ(old, new, {})
        self.pairs: list[Pair] = []

    def differences(self) -> list[Pair]:
        gaps = [part for gap in self._between_equal_sentences() for part in self._halved(gap)]
        gaps = [rest for gap in gaps for rest in self._link(gap, only_equal=True)]
        self._find_moves(gaps, _SHORT, in_place_too=False)
        gaps = [rest for gap in gaps for rest in self._link(gap)]
        gaps = [gap for gap in gaps if not self._replaced(gap)]
        self._find_moves(gaps, 0, in_place_too=True)
        for gap in (gap for gap in gaps if not self._replaced(gap)):
            self.pairs += [Pair([old], []) for old in gap.old] + [Pair([], [new]) for new in gap.new]
        self.differ = Differ(self.old, self.new, self._renumbering())
        pairs = self._joined(self._ordered())
        for pair in pairs:
            if self.old.joined(pair.old) != self.new.joined(pair.new):
                pair.words = self.differ.changes(pair.old, pair.new)
        if self.differ.crosses_formats:
            pairs = without_reflowed_cells(pairs, self.old, self.new)
        return self._without_shifted_ends([pair for pair in pairs if pair.words or pair.moved])

    def _between_equal_sentences(self) -> Iterator[Pair]:
        old_at = new_at = 0
        old, new = (
            ["".join(words) and " ".join(words) for words in each.words] for each in (self.old, self.new)
        )
        for old_start, new_start, length in [*common_runs(old, new), (len(old), len(new), 0)]:
            if old_at < old_start or new_at < new_start:
                yield Pair(list(range(old_at, old_start)), list(range(new_at, new_start)))
            self.pairs += [Pair([old_start + step], [new_start + step]) for step in range(length)]
            old_at, new_at = old_start + length, new_start + length

    def _halved(self, gap: Pair) -> Iterator[Pair]:
        """A long stretch with no sentence in common is cut, so that the work stays near linear."""
        size = len(self.old.joined(gap.old)) * len(self.new.joined(gap.new))
        if size <= _LARGEST_GAP or min(len(gap.old), len(gap.new)) < 4:
            yield gap
            return
        middle = gap.old[len(gap.old) // 4 : -len(gap.old) // 4]
        alike = sorted((old, new) for _, old, new in self._alike(middle, gap.new, _SHORT))
        old, new = alike[len(alike) // 2] if alike else (middle[len(middle) // 2], gap.new[len(gap.new) // 2])
        old_cut, new_cut = gap.old.index(old), gap.new.index(new)
        yield from self._halved(Pair(gap.old[:old_cut], gap.new[:new_cut]))
        yield from self._halved(Pair(gap.old[old_cut:], gap.new[new_cut:]))

    def _link(self, gap: Pair, only_equal: bool = False) -> Iterator[Pair]:
        """Pair the sentences of a gap that share their words, and yield the smaller gaps that are left."""
        old_at = new_at = 0
        for old, new in self._groups(gap):
            pair = Pair(gap.old[old.start : old.stop], gap.new[new.start : new.stop])
            if not (only_equal and self.differ.changes(pair.old, pair.new)):
                self.pairs.append(pair)
                yield Pair(gap.old[old_at : old.start], gap.new[new_at : new.start])
                old_at, new_at = old.stop, new.stop
        yield Pair(gap.old[old_at:], gap.new[new_at:])

    def _groups(self, gap: Pair) -> list[tuple[range, range]]:
        """Positions in the gap. A sentence that was split or joined is in one group with its parts."""
        if not (gap.old and gap.new):
            return []
        old_owners, new_owners = (
            [at for at, index in enumerate(indices) for _ in version.words[index]]
            for version, indices in ((self.old, gap.old), (self.new, gap.new))
        )
        shared: Counter[tuple[int, int]] = Counter()
        straddling = set()
        for old_start, new_start, length in common_runs(self.old.joined(gap.old), self.new.joined(gap.new)):
            owners = Counter(
                (old_owners[old_start + step], new_owners[new_start + step]) for step in range(length)
            )
            shared.update({link: count if length > 1 else 0.5 for link, count in owners.items()})
            straddling.update(list(owners)[1:-1])
        groups: list[tuple[range, range]] = []
        for (old, new), count in shared.items():
            shorter = min(len(self.old.words[gap.old[old]]), len(self.new.words[gap.new[new]]))
            if (old, new) not in straddling and count < max(_SHARED * shorter, min(shorter, 2)):
                continue
            starts = (old, new)
            if groups and (old in groups[-1][0] or new in groups[-1][1]):
                starts = (groups[-1][0].start, groups.pop()[1].start)
            groups.append((range(starts[0], old + 1), range(starts[1], new + 1)))
        return groups

    def _find_moves(self, gaps: Sequence[Pair], fewest_words: int, in_place_too: bool) -> None:
        old_gaps = {index: gap for gap in gaps for index in gap.old}
        new_gaps = {index: gap for gap in gaps for index in gap.new}
        # A page may give a table's cells in another order, so there they cannot be said to move.
        movable = (
            [at for at in indices if not (self.differ.crosses_formats and at in version.in_tables)]
            for indices, version in ((old_gaps, self.old), (new_gaps, self.new))
        )
        alike = self._alike(next(movable), next(movable), fewest_words)
        for _, old, new in sorted(
            alike, key=lambda each: (-each[0], old_gaps[each[1]] is not new_gaps[each[2]])
        ):
            if old in old_gaps and new in new_gaps:
                old_gap, new_gap = old_gaps.pop(old), new_gaps.pop(new)
                if in_place_too or old_gap is not new_gap:
                    self.pairs.append(Pair([old], [new], moved=old_gap is not new_gap))
                    old_gap.old.remove(old)
                    new_gap.new.remove(new)

    def _alike(
        self, old: Sequence[int], new: Sequence[int], fewest_words: int
    ) -> Iterator[tuple[float, int, int]]:
        holders: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for index in new:
            for phrase in _phrases(self.new.words[index]):
                holders[phrase].append(index)
        for index in old:
            words = self.old.words[index]
            found = (holders.get(phrase, []) for phrase in _phrases(words) if len(words) >= fewest_words)
            for other, _ in Counter(
                each for held in found if len(held) <= _COMMON for each in held
            ).most_common(3):
                likeness = Indel.normalized_similarity(words, self.new.words[other])
                if likeness >= (_ALIKE if len(words) >= _SHORT else 1):
                    yield likeness, index, other

    def _replaced(self, gap: Pair) -> bool:
        """Short things in the same place, such as two sums in a table's cell, replace each other."""
        if not (gap.old and gap.new):
            return False
        sides = list(zip(gap.old, gap.new, strict=False)) if len(gap.old) == len(gap.new) else []
        if not self.differ.changes(gap.old, gap.new):
            self.pairs.append(gap)
        elif sides and all(self._replaces(old, new) for old, new in sides):
            self.pairs += [Pair([old], [new]) for old, new in sides]
        else:
            return False
        return True

    def _without_shifted_ends(self, pairs: Sequence[Pair]) -> list[Pair]:
        """Words that one version gives to the end of a sentence, and the other to the start of the next."""
        kept: list[Pair] = []
        for pair in pairs:
            old, new = (kept[-1].old + pair.old, kept[-1].new + pair.new) if kept else ([], [])
            is_stretch = all(each and each == list(range(each[0], each[-1] + 1)) for each in (old, new))
            if is_stretch and not (pair.moved or kept[-1].moved) and not self.differ.changes(old, new):
                kept.pop()
            else:
                kept.append(pair)
        return kept

    def _replaces(self, old: int, new: int) -> bool:
        was, now = self.old.words[old], self.new.words[new]
        has_same_heading = self.old.sentences[old].heading == self.new.sentences[new].heading
        return max(len(was), len(now)) <= _SHORT or Indel.normalized_similarity(was, now) >= (
            0.3 if has_same_heading else 0.5
        )

    def _renumbering(self) -> dict[str, set[str]]:
        numbers: dict[str, set[str]] = defaultdict(set)
        for pair in self.pairs:
            if pair.old and pair.new:
                old, new = (self.old.sentences[pair.old[0]].clause, self.new.sentences[pair.new[0]].clause)
                for was, now in zip(_numbers(old), _numbers(new), strict=False):
                    numbers[was].add(now)
        return numbers

    def _ordered(self) -> list[Pair]:
        places = {
            index: pair.new[-1] for pair in self.pairs if pair.new and not pair.moved for index in pair.old
        }
        for index in range(len(self.old.sentences)):
            places.setdefault(index, places.get(index - 1, -1))
        for pair in self.pairs:
            pair.follows = -1 if pair.new else places[pair.old[0]]
        return sorted(
            self.pairs, key=lambda pair: (pair.new[0], -1) if pair.new else (pair.follows, pair.old[0])
        )

    def _joined(self, pairs: Sequence[Pair]) -> list[Pair]:
        """The sentences of one clause that came, went or moved together are one change."""
        joined = [replace(pair, old=list(pair.old), new=list(pair.new)) for pair in pairs[:1]]
        for last, pair in pairwise(pairs):
            sides = ((self.old, last.old, pair.old), (self.new, last.new, pair.new))
            if last.kind == pair.kind != "changed" and all(_runs_on(*side) for side in sides if side[1]):
                joined[-1].old += pair.old
                joined[-1].new += pair.new
            else:
                joined.append(replace(pair, old=list(pair.old), new=list(pair.new)))
        return joined


def _phrases(words: tuple[str, ...]) -> set[tuple[str, ...]]:
    return {words, *zip(words, words[1:], words[2:], strict=False)}


def _numbers(clause: str | None) -> list[str]:
    """Those that a reference to it may use, the fullest first: `9.2(a)`, `9.2`, `9`."""
    number = (clause or "").rpartition(" ")[2]
    return [number[: part.end()] for part in re.finditer(r"\(\w+\)|\w+", number)][::-1]


def _runs_on(version: Version, earlier: Sequence[int], later: Sequence[int]) -> bool:
    if earlier[-1] + 1 != later[0]:
        return False
    first, second = version.sentences[earlier[-1]], version.sentences[later[0]]
    between = version.document.text[first.end : second.start]
    is_same_clause = first.clause == second.clause and (first.clause or "\n" not in between)
    return bool(first.is_heading or second.lead_in or (is_same_clause and not second.is_heading))
