"""Run a causal model over many prompts, computing each token of their prefix tree once.

Sorted prompts visit the tree depth first. A forward pass takes the next few hundred nodes as one row without
padding, and a mask lets each node see its ancestors only. Between passes only the keys and values of the
current branch are kept, so memory does not grow with the number of prompts.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import torch
from transformers import AttentionInterface, DynamicCache

from lexsmith.language_models.spellings import Tokens

# Fewer make the matrix products inefficient; more overflow the processor's cache.
NODES_PER_PASS = 512
# Neighbouring nodes attend together, to the keys that any of them sees. More waste work on hidden pairs.
_NODES_PER_BLOCK = 64
_ATTENTION = "lexsmith_prefix_tree"


class _Block(NamedTuple):
    nodes: slice
    slots: torch.Tensor
    mask: torch.Tensor
    """By node and slot: 0, or minus infinity where the slot is no ancestor."""


class _Pass:
    """The nodes of one forward pass. A slot is a place among the keys: the kept branch, then these nodes."""

    def __init__(self, kept: Tokens) -> None:
        self.kept = len(kept)
        self.branch = kept
        self.branch_slots = list(range(self.kept))
        self.tokens: list[int] = []
        self.positions: list[int] = []
        self.read_at: list[int] = []
        self._runs: list[tuple[int, int, list[int]]] = []

    def add(self, sequence: Tokens) -> None:
        # The last token is always a new node, because its logits are wanted.
        shared = _shared_length(self.branch, sequence[:-1])
        start = len(self.tokens)
        self.tokens += sequence[shared:]
        self.positions += range(shared, len(sequence))
        end = len(self.tokens)
        ancestors = self.branch_slots[:shared]
        self._runs.append((start, end, ancestors))
        self.read_at.append(end - 1)
        self.branch = sequence
        self.branch_slots = [*ancestors, *range(self.kept + start, self.kept + end)]

    def blocks(self, device: torch.device) -> list[_Block]:
        sees = torch.zeros(len(self.tokens), self.kept + len(self.tokens), dtype=torch.bool)
        for start, end, ancestors in self._runs:
            sees[start:end, ancestors] = True
            sees[start:end, self.kept + start : self.kept + end].fill_(True).tril_()
        blocks = []
        for start in range(0, len(sees), _NODES_PER_BLOCK):
            nodes = slice(start, start + _NODES_PER_BLOCK)
            slots = sees[nodes].any(0).nonzero()[:, 0]
            blocks.append(_Block(nodes, slots.to(device), sees[nodes, slots].float().log().to(device)))
        return blocks


def _attend(
    module: torch.nn.Module,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: None,
    *,
    tree_blocks: Sequence[_Block],
    scaling: float | None = None,
    **_: Any,
) -> tuple[torch.Tensor, None]:
    """Attention in the form that transformers' `AttentionInterface` takes."""
    outputs = []
    for nodes, slots, mask in tree_blocks:
        keys, values = key.index_select(2, slots), value.index_select(2, slots)
        attended = torch.nn.functional.scaled_dot_product_attention(
            query[:, :, nodes], keys, values, mask, scale=scaling, enable_gqa=True
        )
        outputs.append(attended.transpose(1, 2))
    return torch.cat(outputs, dim=1), None


AttentionInterface.register(_ATTENTION, _attend)


@contextmanager
def _tree_attention(network: Any) -> Iterator[None]:
    config = network.config.get_text_config()
    usual, config._attn_implementation = config._attn_implementation, _ATTENTION
    try:
        yield
    finally:
        config._attn_implementation = usual


def tree_logits(
    network: Any, prompts: Sequence[Tokens], stems: Sequence[Tokens], nodes_per_pass: int = NODES_PER_PASS
) -> Iterator[tuple[list[int], torch.Tensor]]:
    """Per pass: the prompts it finished, and their next-token logits after each stem. Gradients flow."""
    waiting = sorted(range(len(prompts)), key=prompts.__getitem__, reverse=True)
    cache = DynamicCache()
    current = _Pass(())
    device = network.device
    while waiting:
        finished = []
        while waiting and len(current.tokens) < nodes_per_pass:
            finished.append(waiting.pop())
            for stem in stems:
                current.add(prompts[finished[-1]] + stem)
        with _tree_attention(network):
            logits = network(
                input_ids=torch.tensor([current.tokens], device=device),
                position_ids=torch.tensor([current.positions], device=device),
                tree_blocks=current.blocks(device),
                cache=cache,
                use_cache=True,
                logits_to_keep=torch.tensor(current.read_at, device=device),
            ).logits
        yield finished, logits.view(len(finished), len(stems), -1)
        if waiting:
            shared = _shared_length(current.branch, prompts[waiting[-1]][:-1])
            slots = torch.tensor(current.branch_slots[:shared], dtype=torch.long, device=device)
            for layer in cache.layers:
                layer.keys, layer.values = layer.keys[:, :, slots], layer.values[:, :, slots]
            current = _Pass(current.branch[:shared])


def longest_shareable(network: Any) -> float:
    """The longest sequence for which a tree gives this architecture's own results; 0 if there is none."""
    plain_attention = network.is_backend_compatible() and network.config._attn_implementation == "sdpa"
    if not (plain_attention and _tree_agrees(network)):
        return 0
    config = network.config.get_text_config()
    # Past these lengths a model masks or scales by rules that the tree's mask would replace.
    limits = [getattr(config, name, None) for name in ("sliding_window", "attention_chunk_size")]
    rotation = getattr(config, "rope_parameters", None) or {}
    if rotation.get("rope_type") == "longrope":
        limits.append(rotation["original_max_position_embeddings"])
    return min(filter(None, limits), default=float("inf"))


@torch.no_grad()
def _tree_agrees(network: Any) -> bool:
    """Recurrent layers and distance penalties ignore the mask or the positions: try a small tree to see."""
    prompts = [(3, 4, 5, 6, 7), (3, 4, 8, 9), (3, 4, 8, 10, 11), (3, 12, 13)]
    try:
        *_, (_, shared) = tree_logits(network, prompts, [()], nodes_per_pass=6)
        alone = network(input_ids=torch.tensor([prompts[-1]], device=network.device)).logits
        return torch.allclose(
            shared[-1, 0], alone[0, -1], rtol=0, atol=1e-4 * float(alone[0, -1].abs().max())
        )
    except (AttributeError, IndexError, RuntimeError, TypeError, ValueError):
        return False


def _shared_length(first: Tokens, second: Tokens) -> int:
    differences = (index for index, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))
