"""Let heads support each other, as a charge does the articles that go with it."""

from collections import defaultdict
from dataclasses import dataclass

from lexsmith.core.predictions import Floats
from lexsmith.core.task import Task


@dataclass(frozen=True)
class Agreement:
    weight: float = 0.0
    pairs: tuple[tuple[int, int], ...] = ()
    """Columns of labels, of different heads, that went together in training."""

    def apply(self, scores: Floats, task: Task) -> Floats:
        """Move each label's score towards that of its likeliest partner in each other head."""
        if not self.weight:
            return scores
        head_of = [head.name for head in task.heads for _ in head.labels]
        partners = defaultdict(list)
        for pair in self.pairs:
            for own, other in (pair, pair[::-1]):
                partners[own, head_of[other]].append(other)
        agreed = scores.copy()
        for (own, _), others in partners.items():
            agreed[:, own] += (
                self.weight / (len(task.heads) - 1) * (scores[:, others].max(axis=1) - scores[:, own])
            )
        return agreed
