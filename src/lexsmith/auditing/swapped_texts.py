"""A user's texts, each followed by its versions for other identities."""

from collections.abc import Sequence
from dataclasses import dataclass

from lexsmith.auditing.suite import CROSSING
from lexsmith.augmenting.identities import IdentitySwapper
from lexsmith.augmenting.identity_files import Axes
from lexsmith.core.errors import InputError
from lexsmith.core.progress import track

MAX_SWAPPED_CHARACTERS = 1_000_000_000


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
    versions, characters = [], 0
    for source, text in enumerate(track(texts, "Swapping identities")):
        versions.append(Version(source, "", "", text))
        for axis in audited:
            made: dict[tuple[str, ...], str] = {(): text}
            for part in [axis] if axis in axes else axis.split(CROSSING):
                made = {
                    (*identities, identity): new
                    for identities, old in made.items()
                    for identity, new in swappers[part].versions(old).items()
                }
            versions += [Version(source, axis, f" {CROSSING} ".join(who), new) for who, new in made.items()]
            characters += sum(map(len, made.values()))
        if characters > MAX_SWAPPED_CHARACTERS:
            raise InputError(
                f"The swapped texts pass the limit of {MAX_SWAPPED_CHARACTERS:,} characters. "
                "Audit part of the file, or fewer axes."
            )
    return versions
