"""A user's texts, each followed by its versions for other identities."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lexsmith.auditing.suite import CROSSING
from lexsmith.augmenting.identities import IdentitySwapper
from lexsmith.augmenting.identity_files import Axes
from lexsmith.core.errors import InputError
from lexsmith.core.progress import track

MAX_SWAPPED_CHARACTERS = 1_000_000_000

_SAMPLE = 300
_SAMPLING_MARGIN = 1.3


@dataclass(frozen=True, slots=True)
class Version:
    source: int
    """The position of the text that it was made from."""
    axis: str
    """Empty, like `identity`, for the text as written."""
    identity: str
    text: str


def swap_texts(texts: Sequence[str], axes: Axes, audited: Sequence[str]) -> list[Version]:
    """A crossed axis takes only the texts that have something to swap on each of its parts."""
    swappers = {axis: IdentitySwapper(identities) for axis, identities in axes.items()}

    def versions_of(source: int) -> Iterator[Version]:
        for axis in audited:
            made: dict[tuple[str, ...], str] = {(): texts[source]}
            for part in [axis] if axis in axes else axis.split(CROSSING):
                made = {
                    (*identities, identity): new
                    for identities, old in made.items()
                    for identity, new in swappers[part].versions(old).items()
                }
            yield from (Version(source, axis, f" {CROSSING} ".join(who), new) for who, new in made.items())

    if len(texts) > _SAMPLE:
        # Reaching the limit takes minutes, so a file that is plainly over it is told by a sample.
        sample = random.Random(0).sample(range(len(texts)), _SAMPLE)
        sampled = sum(len(version.text) for source in sample for version in versions_of(source))
        share = (1 + sum(len(texts[source]) for source in sample)) / (1 + sum(map(len, texts)))
        _check_size(sampled / max(share, _SAMPLE / len(texts)) / _SAMPLING_MARGIN)
    versions, characters = [], 0
    for source, text in enumerate(track(texts, "Swapping identities")):
        swapped = list(versions_of(source))
        versions += [Version(source, "", "", text), *swapped]
        _check_size(characters := characters + sum(len(version.text) for version in swapped))
    return versions


def _check_size(characters: float) -> None:
    if characters > MAX_SWAPPED_CHARACTERS:
        raise InputError(
            f"The swapped texts pass the limit of {MAX_SWAPPED_CHARACTERS:,} characters. "
            "Audit part of the file, or fewer axes."
        )
