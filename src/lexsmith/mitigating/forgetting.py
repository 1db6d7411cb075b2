"""The loss on general English, which rises as tuning makes a model forget."""

import re
from array import array
from collections.abc import Sequence
from pathlib import Path

import torch

from lexsmith.core.errors import InputError
from lexsmith.core.files import Source
from lexsmith.language_models.network import Network

_BUILT_IN = Path(__file__).parent / "general_english.txt"
_PASSAGE_WORDS = 40
_PASSAGE_TOKENS = 96
_MOST_PASSAGES = 32
_LARGEST_FILE = 100 * 2**20
_IGNORED = -100


def read_passages(source: Source | None) -> list[str]:
    """Passages from all over the text, few enough to be read at every checkpoint."""
    if source is None:
        return _BUILT_IN.read_text("utf-8").splitlines()
    path = source.path
    if not path.is_file():
        raise InputError(f"{path}: no such file. Give --baseline a plain text file.")
    if path.stat().st_size > _LARGEST_FILE:
        raise InputError(
            f"{path} is over the limit of {_LARGEST_FILE >> 20} MB. Give --baseline a part of it."
        )
    text = source.text()
    # A list of the words would take twenty times the file's size.
    words = array("q", (word.start() for word in re.finditer(r"\S+", text)))
    if len(words) < _PASSAGE_WORDS:
        raise InputError(
            f"{path} has {len(words)} words. Give --baseline a text of {_PASSAGE_WORDS} or more."
        )
    count = min(_MOST_PASSAGES, len(words) // _PASSAGE_WORDS)
    firsts = [index * len(words) // count for index in range(count)]
    words.append(len(text))
    return [" ".join(text[words[first] : words[first + _PASSAGE_WORDS]].split()) for first in firsts]


@torch.no_grad()
def english_loss(network: Network, passages: Sequence[str]) -> float:
    """Nats per token. A model with an encoder reads half of each passage and predicts the rest."""

    def tokens(texts: Sequence[str], marked: bool) -> dict[str, torch.Tensor]:
        limit = min(_PASSAGE_TOKENS, network.context)
        encoded = network.tokenizer(list(texts), add_special_tokens=marked, truncation=True, max_length=limit)
        return network.padded(encoded["input_ids"])

    total, count = 0.0, 0
    for start in range(0, len(passages), 8):
        batch = passages[start : start + 8]
        if network.has_encoder:
            openings, endings = zip(*map(_halves, batch), strict=True)
            inputs, targets = tokens(openings, marked=True), tokens(endings, marked=False)
        else:
            inputs = targets = tokens(batch, marked=True)
        labels = targets["input_ids"].masked_fill(targets["attention_mask"] == 0, _IGNORED)
        # A causal model is not asked for the first token.
        predicted = int(targets["attention_mask"].sum()) - (0 if network.has_encoder else len(batch))
        total += float(network.module(**inputs, labels=labels, use_cache=False).loss) * predicted
        count += predicted
    return total / count


def _halves(passage: str) -> tuple[str, str]:
    words = passage.split()
    return " ".join(words[: len(words) // 2]), " ".join(words[len(words) // 2 :])
