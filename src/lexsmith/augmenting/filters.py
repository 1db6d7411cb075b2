"""What is wrong with a written text, and whether it is new."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence

from lexsmith.augmenting.terms import common_words, tokens
from lexsmith.tables.languages import is_chinese

Shingle = tuple[str, ...]

_NEAR_COPY = 0.7
# A phrase that more texts have than this says nothing about copying, and would make the search quadratic.
_MOST_TEXTS_PER_SHINGLE = 100
_FEWEST_TOKENS = 4
_SENTENCE_END = re.compile(r"[.!?;:。！？；][\"'”’)\]」）]*\s*$")
_DEBRIS = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f\ufffd\ud800-\udfff]|</?[a-z|!][^<>]{0,80}>|[{}]{2}|\{\"|```|([^\w\s._*])\1{5}"
)
_CHATTER = re.compile(
    r"(?:sure|certainly|of course|okay)[,!.]|here (?:are|is|'s)\b|(?:i['’]m |i am )?sorry\b"
    r"|as an? (?:\w+ )?(?:ai|language model)\b|note:"
    r"|i(?: can ?not| can['’]t| won['’]t| am unable to|['’]m unable to) "
    r"(?:help|assist|provide|generate|write|create|fulfil)"
    r"|i hope (?:this|these)|let me know\b|抱歉|以下是|好的[，,]",
    re.IGNORECASE,
)


def shingles(text: str) -> set[Shingle]:
    """Every run of three words."""
    words = tokens(text)
    return {tuple(words[start : start + 3]) for start in range(max(1, len(words) - 2))}


class KnownTexts:
    """Finds a known text that holds most of a new one."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._holders: dict[Shingle, list[int]] = defaultdict(list)
        self._count = 0
        for text in texts:
            self.add(text)

    def add(self, text: str) -> None:
        self._count += 1
        for shingle in shingles(text):
            if len(holders := self._holders[shingle]) < _MOST_TEXTS_PER_SHINGLE:
                holders.append(self._count)

    def has_near_copy(self, text: str) -> bool:
        own = shingles(text)
        shared = Counter(holder for shingle in own for holder in self._holders.get(shingle, ()))
        return max(shared.values(), default=0) >= _NEAR_COPY * len(own)


class Style:
    """What the user's own texts are like. A written text is held to that."""

    def __init__(self, texts: Sequence[str]) -> None:
        words = [tokens(text) for text in texts]
        self.typical_length = int(statistics.median(map(len, words)))
        self.is_chinese = is_chinese(texts)
        self._longest = 2 * max(map(len, words)) + 40
        self._vocabulary = common_words().union(*words)
        self._lower_case = not any(character.isupper() for text in texts for character in text)
        self._ends_sentences = 2 * sum(bool(_SENTENCE_END.search(text[-20:])) for text in texts) > len(texts)

    def adopt(self, text: str) -> str:
        """In a lower-cased set, capitals would mark a row as written."""
        return text.lower() if self._lower_case else text

    def is_broken(self, text: str) -> bool:
        words = tokens(text)
        if not _FEWEST_TOKENS <= len(words) <= self._longest or _DEBRIS.search(text) or _CHATTER.match(text):
            return True
        is_cut_short = self._ends_sentences and not _SENTENCE_END.search(text[-20:])
        loops = len(shingles(text)) < 0.7 * (len(words) - 2)
        is_gibberish = sum(len(w) > 2 and w not in self._vocabulary for w in words) > 0.7 * len(words)
        has_few_letters = 4 * sum(map(str.isalpha, text)) < len(text)
        return (
            is_cut_short or loops or is_gibberish or has_few_letters or is_chinese([text]) != self.is_chinese
        )
