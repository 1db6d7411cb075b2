"""Substitutes from a masked language model: words that suit the place and are close to the original."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import torch
import transformers
from tokenizers import Tokenizer

from lexsmith.augmenting.protection import Slot
from lexsmith.augmenting.substitution import Substitute, Suggestions
from lexsmith.augmenting.word_vectors import WordVectors
from lexsmith.core.errors import InputError, first_line
from lexsmith.core.hub import loading_options
from lexsmith.language_models.loading import LOADING_ERRORS
from lexsmith.language_models.source import Source
from lexsmith.runtime.tokenising import well_formed
from lexsmith.tables.languages import is_chinese

_LONGEST_WINDOW = 128
_TOKENS_PER_BATCH = 1024
_CANDIDATES = 40
# Alone, the model offers any word that fits the place. Closeness to the original keeps the meaning.
_WEIGHT_OF_CLOSENESS = 12.0
_CLOSE, _LEAST_CLOSENESS = 0.28, 0.15
_LEAST_CHANCE = 5e-4
# In these, the last three linear layers come after the last attention, and so see each token by itself.
_KNOWN_LAYOUTS = ("bert", "distilbert", "roberta", "xlm-roberta")


@dataclass
class _Window:
    """A stretch of one text's tokens, and the slots that are masked in it."""

    reading: int
    ids: list[int]
    masked: list[tuple[Slot, int, int]] = field(default_factory=list)
    """Each slot, the position of its mask, and the id of the token that the mask hides."""


class MaskedModel:
    def __init__(self, name: str) -> None:
        self._network, wrapper = _load(Source.parse(name.removeprefix("hf:")))
        self._tokenizer = Tokenizer.from_str(wrapper.backend_tokenizer.to_str())
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True
        self._mask, self._padding = wrapper.mask_token_id, wrapper.pad_token_id or 0
        self._before, *_, self._after = self._tokenizer.encode("a").ids
        # RoBERTa and its kin spend two positions on padding.
        self._room = min(_LONGEST_WINDOW, getattr(self._network.config, "max_position_embeddings", 512) - 4)
        self._words = _whole_words(self._tokenizer)
        self._known = set(self._words.values())
        embeddings = self._network.get_input_embeddings().weight.detach().cpu()
        self._embeddings = torch.nn.functional.normalize(
            embeddings - embeddings[list(self._words)].mean(dim=0)
        )

    @cached_property
    def vectors(self) -> WordVectors:
        """The model's own table of word vectors."""
        return WordVectors(list(self._words.values()), self._embeddings[list(self._words)].numpy())

    def knows(self, slot: Slot) -> bool:
        """A word that the model has to spell out is a rare one, for which it has no good substitute."""
        return self._known.issuperset(slot.word) if slot.is_chinese else slot.word in self._known

    def suggest(self, texts: Sequence[str], slots: Sequence[Sequence[Slot]]) -> list[Suggestions]:
        windows = [w for index, text in enumerate(texts) for w in self._windows(index, text, slots[index])]
        found: list[dict[Slot, list[Substitute]]] = [{} for _ in texts]
        for batch in _batches(windows):
            masked = [(window.reading, *entry) for window in batch for entry in window.masked]
            ranked = self._ranked(self._chances(batch), torch.tensor([hidden for *_, hidden in masked]))
            for (reading, slot, _, hidden), offered in zip(masked, ranked, strict=True):
                # Of a Chinese word one character is masked, and the other keeps the meaning.
                old = self._words[hidden]
                found[reading][slot] = [
                    each._replace(word=slot.word.replace(old, each.word, 1)) for each in offered
                ]
        return [
            {slot: by_slot[slot] for slot in own if slot in by_slot}
            for by_slot, own in zip(found, slots, strict=True)
        ]

    def _windows(self, reading: int, text: str, slots: Sequence[Slot]) -> list[_Window]:
        lowered = text.lower() if text.isupper() and len(text.lower()) == len(text) else text
        encoding = self._tokenizer.encode(well_formed(lowered), add_special_tokens=False)
        ids, ending_at = encoding.ids, {end: index for index, (_, end) in enumerate(encoding.offsets)}
        size = -(-len(ids) // -(-len(ids) // self._room))
        windows = [
            _Window(reading, [self._before, *ids[start : start + size], self._after])
            for start in range(0, len(ids), size)
        ]
        for slot in slots:
            index = ending_at.get(slot.end - (slot.start % 2 if slot.is_chinese else 0))
            word = None if index is None else self._words.get(ids[index])
            if index is not None and word and (word in slot.word if slot.is_chinese else word == slot.word):
                window, position = windows[index // size], index % size + 1
                window.masked.append((slot, position, ids[index]))
                window.ids[position] = self._mask
        return [window for window in windows if window.masked]

    def _chances(self, batch: Sequence[_Window]) -> torch.Tensor:
        """Log-probabilities over the vocabulary, at each mask."""
        rows = [torch.tensor(window.ids) for window in batch]
        ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=self._padding)
        attended = torch.arange(ids.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]
        ids, attended = ids.to(self._network.device), attended.to(self._network.device)
        return logits_at(ids == self._mask, self._network, ids, attended).log_softmax(dim=-1).cpu()

    def _ranked(self, chances: torch.Tensor, hidden: torch.Tensor) -> Iterator[list[Substitute]]:
        chance, ids = chances.topk(min(_CANDIDATES, chances.shape[1]))
        closeness = torch.einsum("mkd,md->mk", self._embeddings[ids], self._embeddings[hidden])
        usable = (closeness >= _LEAST_CLOSENESS) & (chance >= np.log(_LEAST_CHANCE))
        weights, order = ((chance + _WEIGHT_OF_CLOSENESS * closeness).exp() * usable).sort(descending=True)
        columns = ids.gather(1, order), weights, closeness.gather(1, order) >= _CLOSE
        for row in zip(*(column.tolist() for column in columns), strict=True):
            yield [
                Substitute(self._words[token], weight, is_close)
                for token, weight, is_close in zip(*row, strict=True)
                if weight and token in self._words
            ]


def _load(source: Source) -> tuple[Any, Any]:
    options = loading_options(source.name, source.revision)
    remedy = "Name a BERT, RoBERTa or DistilBERT model or folder with --masked-model"
    try:
        wrapper = transformers.AutoTokenizer.from_pretrained(source.name, **options)
        network, loaded = transformers.AutoModelForMaskedLM.from_pretrained(
            source.name, dtype=torch.float32, output_loading_info=True, **options
        )
    except LOADING_ERRORS as error:
        raise InputError(
            f"Could not load {source} as a masked language model ({first_line(error)}). "
            f"{remedy}, and check the connection."
        ) from error
    if loaded["missing_keys"] or network.config.is_encoder_decoder or wrapper.mask_token_id is None:
        raise InputError(f"{source} has no weights for filling in masked words. {remedy}.")
    return network.to("cuda" if torch.cuda.is_available() else "cpu").eval(), wrapper


def _whole_words(tokenizer: Tokenizer) -> dict[int, str]:
    """By id, the tokens that are a word in lower case after a space, or a Chinese character."""
    # Ġ and ▁ are how byte-level and SentencePiece vocabularies write the space.
    vocabulary = tokenizer.get_vocab()
    initials = Counter(token[:1] for token in vocabulary)
    space = next((mark for mark in "Ġ▁" if initials[mark] > len(vocabulary) / 10), "")
    words = {}
    for token, number in sorted(vocabulary.items(), key=lambda item: item[1]):
        word = token.removeprefix(space)
        if token.startswith(space) and word.isascii() and word.isalpha() and word.islower():
            words[number] = word
        elif len(token) == 1 and is_chinese([token]):
            words[number] = token
    return words


def _batches(windows: Sequence[_Window]) -> Iterator[list[_Window]]:
    """Of like length, so that little is padding."""
    batch: list[_Window] = []
    for window in sorted(windows, key=lambda window: len(window.ids)):
        if batch and len(window.ids) * (len(batch) + 1) > _TOKENS_PER_BATCH:
            yield batch
            batch = []
        batch.append(window)
    if batch:
        yield batch


@torch.inference_mode()
def logits_at(masks: torch.Tensor, network: Any, ids: torch.Tensor, attended: torch.Tensor) -> torch.Tensor:
    """A row for each position that is true in `masks`, without the work whose results no mask needs."""

    def narrowed(_module: Any, inputs: tuple[torch.Tensor]) -> torch.Tensor:
        return inputs[0][masks]

    def widened(_module: Any, _inputs: Any, output: torch.Tensor) -> torch.Tensor:
        return output.new_zeros(*masks.shape, output.shape[-1]).index_put_((masks,), output)

    def masks_only(_module: Any, _inputs: Any, output: Any) -> Any:
        output.last_hidden_state = output.last_hidden_state[masks][None]
        return output

    layers = [layer for layer in network.base_model.modules() if isinstance(layer, torch.nn.Linear)]
    with ExitStack() as hooks:
        hooks.enter_context(network.base_model.register_forward_hook(masks_only))
        if network.config.model_type in _KNOWN_LAYOUTS:
            attention_out, expansion, contraction = layers[-3:]
            for first, last in ((attention_out, attention_out), (expansion, contraction)):
                hooks.enter_context(first.register_forward_pre_hook(narrowed))
                hooks.enter_context(last.register_forward_hook(widened))
        return network(input_ids=ids, attention_mask=attended.long()).logits[0]
