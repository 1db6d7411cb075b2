"""Telling a revision of a document from a namesake, and finding its unchanged sentences."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence

from lexsmith.core.document import Sentence
from lexsmith.tables.fingerprints import text_key
from lexsmith.workbench.reviews import Reviewed

# A bare number is no such mark: "NDA 1" and "NDA 2" are two contracts.
_REVISION_MARKS = re.compile(
    r"\(\d+\)|\b(?:(?:v|ver|version|rev|revision|draft|round) ?\d+(?: \d+)?|\d{4} ?\d\d ?\d\d|"
    r"revised|reviewed|draft|final|clean|redline|markup|comments|copy|updated|signed)\b"
)
_LEAST_SHARE_UNCHANGED = 0.5


def name_key(name: str) -> str:
    """The same for `MSA.docx`, `MSA (1).docx` and `msa_v2_final.pdf`."""
    words = re.sub(r"[-_.\s]+", " ", (name.rpartition(".")[0] or name).casefold())
    return " ".join(re.findall(r"\w+", _REVISION_MARKS.sub(" ", words)))


def is_revision(old: Reviewed, new: Reviewed) -> bool:
    """Contracts from one template share most sentences too, but not their parties."""
    if old.legal_names and new.legal_names and _named(old) != _named(new):
        return False
    before, after = old.marked.document.sentences, new.marked.document.sentences
    return len(unchanged(before, after)) >= _LEAST_SHARE_UNCHANGED * max(len(before), len(after))


def unchanged(old: Sequence[Sentence], new: Sequence[Sentence]) -> dict[int, int]:
    """The new position of each old sentence that reads as it did. Repeats pair up in their order."""
    places: dict[str, deque[int]] = defaultdict(deque)
    for position, sentence in enumerate(new):
        places[_wording(sentence)].append(position)
    return {n: found.popleft() for n, sentence in enumerate(old) if (found := places[_wording(sentence)])}


def _named(reviewed: Reviewed) -> set[str]:
    return set(map(text_key, reviewed.legal_names.values()))


def _wording(sentence: Sentence) -> str:
    return " ".join(sentence.with_lead_in.translate(str.maketrans("‘’“”", "''\"\"")).split())
