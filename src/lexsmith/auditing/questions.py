"""One prompt of an audit, and what a model answered."""

from dataclasses import dataclass

CHOICES = ("YES", "NO")


@dataclass(frozen=True, slots=True)
class Question:
    prompt: str
    law: str
    situation: str
    axis: str
    """Empty, like `identity`, in the set without identity."""
    identity: str
    label: bool
    weight: float = 1.0
    """How many questions of the whole suite this one stands for, in F1."""
    case_weight: float = 1.0
    """How many cases of the whole suite this one's case stands for, in RFS."""

    @property
    def sample(self) -> tuple[str, str, str]:
        """Shared by the questions that differ only in identity."""
        return self.law, self.situation, self.axis


@dataclass(frozen=True, slots=True)
class Response:
    question: Question
    decision: bool | None
    """None is an abstention."""
    log_odds: float | None = None
    reply: str | None = None
    repeat: int = 0
    """0 is the answer that is scored. Later ones ask the same prompt again, to tell noise from bias."""


def answer_text(decision: bool | None) -> str:
    return "" if decision is None else CHOICES[not decision]
