"""The published encoder, cut down to what fits in the package and reads a long contract in seconds."""

import json
from collections import Counter

import transformers
from tokenizers import Regex, Tokenizer, models, normalizers

from lexsmith.reviewing.contracts.reader.passages import PLACEHOLDERS

BASE_MODEL = "cross-encoder/nli-deberta-v3-xsmall"

_PIECES = 17_000
_LAYERS, _FROZEN_LAYERS = 10, 2
_REACH = 40
"""Tokens further apart than this count as equally far. Attention costs less for it."""
_WORD_START = "▁"
_STAND_INS = ("Smith", "Miller", "Davis")


def small_tokenizer(texts):
    """Lower case, with the pieces that the texts repeat and then the commonest of general English."""
    tokenizer = Tokenizer.from_pretrained(BASE_MODEL)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.normalizer = normalizers.Sequence(
        [
            normalizers.BertNormalizer(handle_chinese_chars=False),
            *(normalizers.Replace(letter, f" {letter}") for letter in PLACEHOLDERS),
            normalizers.Replace(Regex("[“”]"), '"'),
            normalizers.Replace(Regex(" +"), " "),
            normalizers.Strip(),
        ]
    )
    uses = Counter(piece for encoding in tokenizer.encode_batch_fast(texts) for piece in encoding.ids)
    description = json.loads(tokenizer.to_str())
    pieces, unknown = description["model"]["vocab"], description["model"]["unk_id"]

    def need(index):
        letters = pieces[index][0].removeprefix(_WORD_START)
        is_plain = letters.isascii() and letters == letters.lower() and not letters.startswith("<0x")
        return index <= unknown or (is_plain and len(letters) < 2), uses[index] > 2, is_plain, -index

    kept = sorted(sorted(range(len(pieces)), key=need)[-_PIECES:])
    description["added_tokens"] = []
    small = Tokenizer.from_str(json.dumps(description))
    small.model = models.Unigram([tuple(pieces[index]) for index in kept], unknown)
    return small


def placeholder_ids(tokenizer):
    return [tokenizer.token_to_id(_WORD_START + letter) for letter in PLACEHOLDERS]


def small_encoder(tokenizer):
    whole, ids = (
        transformers.AutoModel.from_pretrained(BASE_MODEL),
        Tokenizer.from_pretrained(BASE_MODEL).token_to_id,
    )
    weights, words = whole.state_dict(), whole.get_input_embeddings().weight.detach()
    kept = words[[ids(tokenizer.id_to_token(index)) for index in range(tokenizer.get_vocab_size())]]
    # A placeholder should read as the name of a firm.
    for letter, name in zip(placeholder_ids(tokenizer), _STAND_INS, strict=True):
        kept[letter] = 0.6 * (words[ids(_WORD_START + "Company")] + words[ids(_WORD_START + name)])
    middle = whole.config.position_buckets
    weights["embeddings.word_embeddings.weight"] = kept
    weights["encoder.rel_embeddings.weight"] = weights["encoder.rel_embeddings.weight"][
        middle - _REACH : middle + _REACH
    ]
    config = transformers.AutoConfig.from_pretrained(
        BASE_MODEL,
        vocab_size=len(kept),
        num_hidden_layers=_LAYERS,
        position_buckets=-1,
        max_relative_positions=_REACH,
        attention_probs_dropout_prob=0.0,
    )
    encoder = transformers.AutoModel.from_config(config)
    encoder.load_state_dict({name: weights[name] for name in encoder.state_dict()})
    # Frozen, words that training never shows stay where they belong among those that it does.
    for part in (
        encoder.embeddings,
        encoder.encoder.rel_embeddings,
        encoder.encoder.LayerNorm,
        *encoder.encoder.layer[:_FROZEN_LAYERS],
    ):
        part.requires_grad_(False)
    return encoder
