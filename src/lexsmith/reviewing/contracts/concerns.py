"""The problems that a flag can name, and the words for each, from `concerns.toml`."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class Concern:
    means: str
    reason: str
    question: str


@cache
def concerns() -> dict[str, dict[str, Concern]]:
    """By topic, then by name. Every topic has one called `general`."""
    topics = tomllib.loads(files(__package__).joinpath("concerns.toml").read_text("utf-8"))
    return {topic: {name: Concern(**each) for name, each in own.items()} for topic, own in topics.items()}


def concern_labels() -> tuple[str, ...]:
    return tuple(f"{topic}.{name}" for topic, own in concerns().items() for name in own)
