"""Lists of words and phrases, and where they occur in a text."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from lexsmith.core.errors import InputError
from lexsmith.core.files import Source
from lexsmith.tables.languages import HAN
from lexsmith.tables.tables import TABLE_SUFFIXES, read_table

Span = tuple[int, int]

_KNOWLEDGE = Path(__file__).parent / "knowledge"
# Chinese has no spaces, so each character is a token.
_TOKEN = re.compile(rf"[{HAN}]|(?:[^\W_{HAN}]|[\u0300-\u036f])+")


def tokens(text: str) -> list[str]:
    return [_folded(token) for token in _TOKEN.findall(text)]


class Terms:
    """Finds terms whatever their letter case, and the spacing or punctuation between their words."""

    def __init__(self, exact: Iterable[str] = (), inflected: Iterable[str] = ()) -> None:
        self._phrases = {tuple(words) for words in map(tokens, exact) if words}
        for words in filter(None, map(tokens, inflected)):
            self._phrases.update((*words[:-1], form) for form in _forms(words[-1]))
        self._lengths: dict[str, set[int]] = {}
        for phrase in self._phrases:
            self._lengths.setdefault(phrase[0], set()).add(len(phrase))

    def __contains__(self, word: str) -> bool:
        return tuple(tokens(word)) in self._phrases

    def spans(self, text: str) -> Iterator[Span]:
        found = list(_TOKEN.finditer(text)) if self._phrases else []
        words = [_folded(token[0]) for token in found]
        for index, word in enumerate(words):
            for length in self._lengths.get(word, ()):
                if index + length <= len(words) and tuple(words[index : index + length]) in self._phrases:
                    yield found[index].start(), found[index + length - 1].end()


@cache
def built_in_terms() -> Terms:
    lists = tomllib.loads((_KNOWLEDGE / "protected.toml").read_text("utf-8"))
    exact, inflected = (" ".join(lists[kind].values()).split() for kind in ("exact", "inflected"))
    return Terms([*exact, *"".join(lists["characters"].values())], inflected)


@cache
def common_words() -> frozenset[str]:
    """English words that are seldom names."""
    return frozenset((_KNOWLEDGE / "common_words.txt").read_text("utf-8").splitlines()[1:])


def read_terms(sources: Sequence[str | Path], encoding: str | None) -> list[str]:
    """Each source is a term, or a file of terms: one a line, or the cells of a table."""
    terms = []
    for source in sources:
        path, suffix = Path(source), Path(source).suffix.lower()
        if isinstance(source, str) and suffix not in (".txt", *TABLE_SUFFIXES) and not _is_file(path):
            terms.append(source)
        elif not _is_file(path):
            raise InputError(f"{path}: no such file. --protect takes a term, or a file with a term a line.")
        elif not path.stat().st_size:
            raise InputError(f"{path}: the file is empty, so it would protect nothing.")
        elif suffix in (".xlsx", ".parquet", ".json", ".jsonl"):
            # A list seldom has a header, so the first row counts too.
            table = read_table(Source(path, encoding), wanted=("term",))
            terms += [cell for name in table.columns for cell in (name, *table.strings(name))]
        else:
            terms += re.split(r"[\r\n\t,;，；、]", Source(path, encoding).text())
    return [term for term in terms if term.strip()]


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # A phrase can be too long for a file's name.
        return False


def _folded(token: str) -> str:
    return token.lower() if token.isascii() else unicodedata.normalize("NFKC", token).casefold()


def _forms(word: str) -> set[str]:
    stems = {word, word.removesuffix("e"), word + word[-1], re.sub("y$", "i", word)}
    endings = ("s", "es", "ed", "ing", "ly", "ally")
    return {word, re.sub("le$", "ly", word), *(stem + ending for stem in stems for ending in endings)}
