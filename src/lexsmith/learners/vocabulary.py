"""The tokenizer of models that start from nothing, and the window sizes of every model."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers

from lexsmith.runtime.tokenising import Tokenising, in_script
from lexsmith.runtime.tokens import Reader, Windowing

# Words are cut every five letters: a stemmer for any alphabet, by which `overruled` teaches `overruling`.
# Chinese has no spaces, so each character is a token.
_TOKEN = r"[\p{L}\p{M}&&[^\p{Han}]]{1,5}|\d+|\S"
# Word processors curl what other sources leave straight.
_TYPESET = {'"': "[“”„]", "'": "[‘’]", "-": "[‐–—]"}
_UNKNOWN = "<unknown>"
_MAX_TOKENS = 30_000
_SAMPLE_CHARACTERS = 10_000_000
_SHORTEST_WINDOW = 16
_SHORTEST_LIMIT = 96


def word_reader(
    texts: Sequence[str], min_count: int = 1, max_length: int | None = None, script: str | None = None
) -> Reader:
    plain = [normalizers.Replace(Regex(forms), mark) for mark, forms in _TYPESET.items()]
    normalizer = normalizers.Sequence([normalizers.NFKC(), normalizers.Lowercase(), *plain])
    splitter = pre_tokenizers.Split(Regex(_TOKEN), behavior="removed", invert=True)
    counts: Counter[str] = Counter()
    for text in _sample(texts):
        counts.update(
            token for token, _ in splitter.pre_tokenize_str(normalizer.normalize_str(in_script(text, script)))
        )
    # Sorted by spelling among equals, so that the ids say nothing of the order of words in any text.
    ranked = sorted(counts, key=lambda token: (-counts[token], token))[:_MAX_TOKENS]
    tokens = [_UNKNOWN, *(token for token in ranked if counts[token] >= min_count)]
    tokenizer = Tokenizer(models.WordLevel({token: i for i, token in enumerate(tokens)}, _UNKNOWN))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizer, splitter
    return Reader(tokenizer, Windowing(*window_sizes(tokenizer, texts, max_length), script=script))


def window_sizes(tokenizer: Tokenizer, texts: Sequence[str], max_length: int | None) -> tuple[int, int]:
    """Texts far longer than the training texts are read in windows as long as those.

    Read whole, their one deciding sentence would be drowned by the rest.
    """
    _, lengths = Tokenising(tokenizer).ids(_sample(texts))
    typical, long = np.percentile(lengths, [60, 95])
    limit = max(_SHORTEST_LIMIT, int(2.5 * long))
    limit = min(limit, max_length or limit)
    return limit, min(limit, max(_SHORTEST_WINDOW, int(typical)))


def _sample(texts: Sequence[str]) -> Sequence[str]:
    """Evenly spread, and enough to know a corpus's words and lengths by."""
    return texts[:: 1 + sum(map(len, texts)) // _SAMPLE_CHARACTERS]
