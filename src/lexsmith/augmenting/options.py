"""The augmenters' names, and what shapes their work."""

from collections.abc import Sequence
from dataclasses import dataclass

from lexsmith.core.errors import InputError, did_you_mean
from lexsmith.core.files import Source
from lexsmith.tables.table import Table

METHODS = ("masked", "vectors", "identity", "generate", "continue", "hybrid")

MOST_VARIANTS = 50
MOST_PER_LABEL = 100_000

_LIMITS = {
    "variants": (1, MOST_VARIANTS),
    "share": (0.01, 0.5),
    "per_label": (1, MOST_PER_LABEL),
    "fill_to": (1, MOST_PER_LABEL),
    "shots": (0, 10),
    "temperature": (0, 2),
}


@dataclass(frozen=True)
class Options:
    variants: int = 2
    """New rows for each row, by each substituting method."""
    share: float = 0.15
    """How much of a text a variant replaces, where protection leaves that much."""
    protect: Sequence[str] = ()
    """The user's own words and phrases that never change."""
    masked_model: str | None = None
    vectors: Source | None = None
    identities: Sequence[Source] = ()
    generator: str | None = None
    continuer: str | None = None
    scenarios: Table | None = None
    per_label: int = 25
    """Rows to write for each label, unless `fill_to` is set."""
    fill_to: int | None = None
    """Add rows only to labels that have fewer than this, until they have as many."""
    shots: int = 2
    temperature: float = 0.8
    base_url: str | None = None
    cache: bool = True
    concurrency: int = 8
    timeout: float = 60.0

    def __post_init__(self) -> None:
        for name, (least, most) in _LIMITS.items():
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                raise InputError(
                    f"--{name.replace('_', '-')} {value}: give a number from {least} to {most:,}."
                )


def checked_methods(names: Sequence[str]) -> list[str]:
    """Each method once, in the order in which they run. The hybrid needs written rows to work on."""
    wanted = {part.strip().lower() for name in names for part in name.split(",")}
    for name in sorted(wanted - set(METHODS)):
        hint = did_you_mean(name, METHODS) or f" Use {', '.join(METHODS)}."
        raise InputError(f'There is no augmentation method "{name}".{hint}')
    if "hybrid" in wanted and "continue" not in wanted:
        wanted.add("generate")
    return [method for method in METHODS if method in wanted]
