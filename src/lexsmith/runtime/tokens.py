"""Token ids to windows, and windows to the network's inputs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from tokenizers import Tokenizer

from lexsmith.core.predictions import Integers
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
    def _tokenising(self) -> Tokenising:
        return Tokenising(self.tokenizer)

    def windows(self, texts: Sequence[str]) -> Windows:
        ids, lengths = self._tokenising.ids(texts, self.windowing.script)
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
