"""Token ids to windows, windows to a network's inputs, and their scores to those of the text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from tokenizers import Tokenizer

from lexsmith.core.predictions import Floats, Integers
from lexsmith.core.task import Head, Task
from lexsmith.runtime.tokenising import Tokenising


@dataclass(frozen=True)
class Windowing:
    """A text of up to `limit` tokens is read whole. A longer one is read in half-overlapping windows."""

    limit: int
    window: int
    before: tuple[int, ...] = ()
    """The special tokens that the network expects around each window, like `after`."""
    after: tuple[int, ...] = ()
    padding: int = 0
    width: int = 0
    """For a network that ONNX can hold at one length only: every window is padded to this."""
    script: str | None = None
    """`simplified` or `traditional`: Chinese text is first converted to this."""
    buckets: int = 0
    """If not 0, tokens are hashed to this many values, and `tokenizer.json` holds no words."""
    letters: int = 5
    """With `buckets`: the length at which words are cut."""

    def __post_init__(self) -> None:
        if self.letters < 1:
            raise ValueError("words cannot be cut into nothing")


@dataclass(frozen=True)
class Windows:
    ids: Integers
    """The tokens of all texts, end to end."""
    starts: Integers
    lengths: Integers
    first: Integers
    """The index of each text's first window, and lastly the number of windows."""
    windowing: Windowing

    def padded(self, batch: Integers) -> tuple[Integers, Integers]:
        """Token ids and attention mask of the windows with these indices."""
        before, after, lengths = self.windowing.before, self.windowing.after, self.lengths[batch, None]
        offsets = np.arange(max(self.windowing.width, len(before) + lengths.max() + len(after))) - len(before)
        inside = (offsets >= 0) & (offsets < lengths)
        ids = np.where(
            inside, self.ids.take(self.starts[batch, None] + offsets, mode="clip"), self.windowing.padding
        )
        ids[:, : len(before)] = before
        for position, token in enumerate(after):
            ids[offsets == lengths + position] = token
        return ids.astype(np.int64), (offsets < lengths + len(after)).astype(np.int64)

    def batches(self, tokens_per_batch: int, among: Integers | None = None) -> Iterator[Integers]:
        """Indices of windows of like length, longest first, so that little is padding."""
        among = np.arange(len(self.lengths)) if among is None else among
        order = among[np.argsort(-self.lengths[among], kind="stable")]
        start = 0
        while start < len(order):
            size = max(1, tokens_per_batch // max(self.windowing.width, int(self.lengths[order[start]]) + 2))
            yield order[start : start + size]
            start += size


@dataclass(frozen=True)
class Reader:
    """How one model turns texts into windows."""

    tokenizer: Tokenizer
    windowing: Windowing

    @cached_property
    def tokenising(self) -> Tokenising:
        return Tokenising(self.tokenizer, self.windowing.buckets, self.windowing.letters)

    def windows(self, texts: Sequence[str]) -> Windows:
        ids, lengths = self.tokenising.ids(texts, self.windowing.script)
        sizes = np.where(lengths > self.windowing.limit, self.windowing.window, lengths)
        stride = max(1, self.windowing.window // 2)
        counts = 1 + -(-(lengths - sizes) // stride)
        first = np.concatenate([[0], np.cumsum(counts)])
        owner = np.repeat(np.arange(len(texts)), counts)
        # The last window ends with the text, so that it is as full as the others.
        offsets = np.minimum((np.arange(first[-1]) - first[owner]) * stride, (lengths - sizes)[owner])
        starts = (np.cumsum(lengths) - lengths)[owner] + offsets
        return Windows(ids, starts, sizes[owner], first, self.windowing)


def ngram_keys(ids: Integers, mask: Integers) -> Integers:
    """Each row's distinct tokens and pairs of tokens, as numbers. 0 stands for nothing."""
    singles = (ids + 1) * mask
    pairs = ((singles[:, :-1] << 32) | singles[:, 1:]) * mask[:, 1:]
    keys = np.sort(np.hstack([singles, pairs]), axis=1)
    keys[:, 1:] *= keys[:, 1:] != keys[:, :-1]
    return keys


def network_inputs(names: Sequence[str], ids: Integers, mask: Integers) -> dict[str, Integers]:
    """Those of `input_ids`, `attention_mask` and `ngrams` that a graph asks for."""
    given = {"input_ids": ids, "attention_mask": mask}
    return {name: ngram_keys(ids, mask) if name == "ngrams" else given[name] for name in names}


def deciding_windows(scores: Floats, first: Integers, task: Task) -> Integers:
    """For each text and label, the window whose score counts: one telling passage outweighs any filler."""
    chosen = np.repeat(first[:-1, None], task.width, axis=1)
    for text in np.flatnonzero(np.diff(first) > 1):
        for head, columns in task.spans():
            chosen[text, columns] += _most_telling(scores[first[text] : first[text + 1], columns], head)
    return chosen


def score_texts(windows: Windows, scored: Iterable[tuple[Integers, Floats]], task: Task) -> Floats:
    """From batches of windows with their scores: a row per text and a column per label of every head."""
    scores = np.empty((len(windows.lengths), task.width))
    for batch, own in scored:
        scores[batch] = own
    if len(scores) == len(windows.first) - 1:
        return scores
    return np.take_along_axis(scores, deciding_windows(scores, windows.first, task), axis=0)


def _most_telling(scores: Floats, head: Head) -> Integers:
    if head.multi_label:
        return scores.argmax(axis=0)
    if head.background is None:
        return np.asarray((scores.max(axis=1) - scores.mean(axis=1)).argmax())
    background = head.labels.index(head.background)
    return np.asarray((np.delete(scores, background, axis=1).max(axis=1) - scores[:, background]).argmax())
