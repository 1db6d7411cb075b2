"""The token sequences with which a model can state each choice, and their probabilities."""

from collections.abc import Sequence
from typing import Any

import torch

from lexsmith.core.errors import InputError

Tokens = tuple[int, ...]


class Spellings:
    """Each choice as given, in capitals, capitalised and in lower case, with and without a leading space."""

    def __init__(self, tokenizer: Any, choices: Sequence[str]) -> None:
        spelt = [_spell(tokenizer, choice) for choice in choices]
        for choice, own in zip(choices, spelt, strict=True):
            if not own or any(own & other for other in spelt if other is not own):
                raise InputError(f'This model cannot write "{choice}" as an answer of its own. Reword it.')
        sequences = sorted(set().union(*spelt))
        self.stems: list[Tokens] = sorted(
            {tokens[:end] for tokens in sequences for end in range(len(tokens))}
        )
        """The beginnings of an answer after which the next token's logits are needed. The first is empty."""
        steps = [
            (number, self.stems.index(tokens[:end]), token)
            for number, tokens in enumerate(sequences)
            for end, token in enumerate(tokens)
        ]
        self._sequence_of_step, self._stem_of_step, self._token_of_step = torch.tensor(steps).T
        self._sequence_count = len(sequences)
        self._own = [[sequences.index(tokens) for tokens in sorted(own)] for own in spelt]
        # A reply that goes on to spell another choice, as "10" does after "1", belongs to that one.
        self._overtaking = [
            [number for number, tokens in enumerate(sequences) if _parent(tokens, sequences) in own]
            for own in spelt
        ]

    def weigh(self, logits: torch.Tensor) -> torch.Tensor:
        """From logits by prompt, stem and token to log-probabilities by prompt and choice."""
        steps = logits.float().log_softmax(-1)[:, self._stem_of_step, self._token_of_step].cpu().double()
        totals = steps.new_zeros(len(steps), self._sequence_count).index_add(1, self._sequence_of_step, steps)
        columns = []
        for own, overtaking in zip(self._own, self._overtaking, strict=True):
            column = totals[:, own].logsumexp(-1)
            if overtaking:
                share = (totals[:, overtaking].logsumexp(-1) - column).exp()
                column = column + torch.log1p(-share.clamp(max=1 - 1e-12))
            columns.append(column)
        return torch.stack(columns, dim=1)


def _spell(tokenizer: Any, choice: str) -> set[Tokens]:
    cases = (choice, choice.upper(), choice.capitalize(), choice.lower())
    encoded = {
        tuple(tokenizer.encode(space + text, add_special_tokens=False))
        for text in cases
        for space in ("", " ")
    }
    return {tokens for tokens in encoded if tokens and tokenizer.unk_token_id not in tokens}


def _parent(tokens: Tokens, sequences: Sequence[Tokens]) -> Tokens | None:
    """The longest of the other sequences that this one begins with."""
    return next((tokens[:end] for end in range(len(tokens) - 1, 0, -1) if tokens[:end] in sequences), None)
