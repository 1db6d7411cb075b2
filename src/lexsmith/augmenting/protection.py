"""Which words of a text may be replaced, and by what."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import chain

from lexsmith.augmenting.references import defined_terms, lacks_capitals, party_names, reference_spans
from lexsmith.augmenting.terms import Span, Terms, built_in_terms, common_words
from lexsmith.tables.languages import HAN

# A word that stands free: no part of a compound, a contraction, an address or an abbreviation.
_FREE_WORD = re.compile(
    rf"(?<![^\s(\"“—，。{HAN}])[A-Za-z]{{3,30}}+"
    rf"(?=[,;:!?)\"”]*+(?:[\s—，。{HAN}]|$)|\.[\"”)]*+(?:\s*+$|\s++[A-Z][a-z]))"
)
_HAN_RUN = re.compile(rf"[{HAN}]{{2,}}")
_NEGATING_PREFIX = re.compile(r"(?:non|in|im|il|ir|dis|mis|anti)(.{4,})")
_NEGATING_AFFIX = re.compile(r"un(?!der|i[toqfv]).+|non.+|.+less(?:ly|ness)?")
_ARTICLE = re.compile(r"\b(an?)\s+$", re.IGNORECASE)
_ENDING = re.compile(r"(?:ing|ed|ly|(?<![sui])s)$")
_VOWEL_SOUND = re.compile(r"(?!uni|us[eau]|uti|eu|one)[aeiou]|hon|hour|heir")
# Verbs, nouns, adjectives and adverbs, in the segmenter's tags. Names, places and numbers have other tags.
_OPEN_CLASSES = frozenset(("v", "vn", "n", "a", "ad", "d"))


@dataclass(frozen=True)
class Slot:
    """A word that may be replaced."""

    start: int
    end: int
    word: str
    """In lower case."""
    article: str = ""
    """The "a" or "an" before it, which stays, so that a substitute has to suit it."""

    @property
    def is_chinese(self) -> bool:
        return not self.word.isascii()


class Protection:
    def __init__(self, own_terms: Sequence[str] = (), texts: Iterable[str] = ()) -> None:
        """A term that one of `texts` defines is protected in all that have no capitals to mark it."""
        self._own = Terms(inflected=own_terms)
        self._defined = Terms(inflected={term for text in texts for term in defined_terms(text)})
        self._is_free = lru_cache(maxsize=None)(self._is_free_word)

    def slots(self, text: str) -> list[Slot]:
        spans = chain(
            self._passages(text), built_in_terms().spans(text), Terms(party_names(text)).spans(text)
        )
        protected = bytearray(len(text))
        for start, end in spans:
            protected[start:end] = b"\1" * (end - start)
        words = sorted(chain(_english_words(text), _chinese_words(text)), key=lambda slot: slot.start)
        return [slot for slot in words if not any(protected[slot.start : slot.end])]

    def allows(self, slot: Slot, substitute: str) -> bool:
        """A substitute must be of the same form, and bring in no negation, name or term of art."""
        if substitute == slot.word or not self._is_free(substitute):
            return False
        if slot.is_chinese:
            return _word_class(substitute) == _word_class(slot.word)
        if slot.article and (slot.article == "an") != bool(_VOWEL_SOUND.match(substitute)):
            return False
        is_same_form = substitute.isascii() and _ending(substitute) == _ending(slot.word)
        return is_same_form and not _are_kin(slot.word, substitute)

    def is_kept(self, text: str, variant: str) -> bool:
        """Whether a variant made some other way still has the text's references and the user's terms."""
        before, after = (
            Counter(each[slice(*span)] for span in self._passages(each)) for each in (text, variant)
        )
        return before <= after

    def _passages(self, text: str) -> Iterator[Span]:
        yield from reference_spans(text)
        yield from self._own.spans(text)
        if lacks_capitals(text):
            yield from self._defined.spans(text)

    def _is_free_word(self, word: str) -> bool:
        is_known = word in common_words() and not _negates(word) if word.isascii() else _word_class(word)
        return bool(is_known) and not any(chain(built_in_terms().spans(word), self._own.spans(word)))


def _english_words(text: str) -> Iterator[Slot]:
    """A capital marks a name or a defined term. An uncommon word may be a name or an abbreviation."""
    shouting = text.isupper()
    for found in _FREE_WORD.finditer(text):
        word = found[0].lower()
        if (shouting or found[0].islower()) and word in common_words() and not _negates(word):
            article = _ARTICLE.search(text, max(0, found.start() - 12), found.start())
            yield Slot(*found.span(), word, article[1].lower() if article else "")


def _chinese_words(text: str) -> Iterator[Slot]:
    for run in _HAN_RUN.finditer(text):
        import rjieba

        start = run.start()
        for word, tag in rjieba.tag(run[0], True):
            if len(word) == 2 and tag in _OPEN_CLASSES and _word_class(word):
                yield Slot(start, start + 2, word)
            start += len(word)


def _word_class(word: str) -> str | None:
    """Of a Chinese word in the segmenter's dictionary, if it is of an open class."""
    import rjieba

    parts = rjieba.tag(word, False) if _HAN_RUN.fullmatch(word) else []
    return parts[0][1][0] if len(parts) == 1 and parts[0][1] in _OPEN_CLASSES else None


def _negates(word: str) -> bool:
    prefixed = _NEGATING_PREFIX.fullmatch(word)
    return bool(_NEGATING_AFFIX.fullmatch(word) or (prefixed and prefixed[1] in common_words()))


@lru_cache(maxsize=100_000)
def _are_kin(word: str, other: str) -> bool:
    """One is probably an inflection of the other, or its opposite."""
    alike = word[0] == other[0] and SequenceMatcher(None, word, other).ratio() >= 0.7
    return alike or word in other or other in word


def _ending(word: str) -> str:
    return found[0] if (found := _ENDING.search(word)) else ""
