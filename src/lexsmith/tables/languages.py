"""Which language a text is in, as far as the choice of a model depends on it."""

import re
from collections.abc import Sequence

HAN = "\u3400-\u9fff"

_HAN_CHARACTER = re.compile(f"[{HAN}]")
_COMMON_WORD = re.compile(r"(?i)\b(?:the|of|and|to|or|shall|may|will|must|this|any|with|you|not|by)\b")
_LETTERS_TO_TELL = 150
"""English has one of those words in every 25 letters or so, and other languages next to none."""
_ENGLISH_SIGN = re.compile(r"\b(?:the|and|of|to|is|was|for|with|has|that|not)\b", re.IGNORECASE)
_FOREIGN_SIGN = re.compile(
    r"[^\W\d_a-zà-ɏ]|\b(?:der|die|das|und|nicht|le|les|des|est|une|el|los|del|que|il|het|een)\b",
    re.IGNORECASE,
)
# Too weak to tell one sentence by, but enough for many.
_FOREIGN_HINT = re.compile(
    _FOREIGN_SIGN.pattern + r"|(?-i:[ß-öø-ɏ])|\b(?:den|dem|ein|eine|von|mit|zu|ist|wird|nach|auf|im|la|las"
    r"|du|et|un|una|par|pour|dans|sur|se|en|por|con|para|di|che|da|van)\b",
    re.IGNORECASE,
)


def is_chinese(texts: Sequence[str]) -> bool:
    sample = "".join(text[:200] for text in texts[:: 1 + len(texts) // 500])
    return len(_HAN_CHARACTER.findall(sample)) > 0.2 * len(sample)


def is_mostly_foreign(texts: Sequence[str]) -> bool:
    """A fifth of the texts is enough. Short ones are judged a few together."""
    sample = [text[:300] for text in texts[:: 1 + len(texts) // 500]]
    size = 1 + 100 * len(sample) // max(1, sum(map(len, sample)))
    runs = [" ".join(sample[start : start + size]) for start in range(0, len(sample), size)]
    leads = (len(_FOREIGN_HINT.findall(run)) - 2 * len(_COMMON_WORD.findall(run)) for run in runs)
    return 5 * sum(lead > 1 + len(run) / 100 for lead, run in zip(leads, runs, strict=True)) > len(runs)


def is_english(text: str) -> bool:
    letters = sum(map(str.isalpha, text))
    if letters < _LETTERS_TO_TELL and all(letter.isascii() for letter in text if letter.isalpha()):
        return True
    return len(_COMMON_WORD.findall(text)) >= letters / _LETTERS_TO_TELL


def is_foreign(text: str) -> bool:
    """Plainly in another language. A list of keywords is neither this nor English."""
    return len(_FOREIGN_SIGN.findall(text[:1000])) > len(_ENGLISH_SIGN.findall(text[:1000])) + 1
