"""A scheme is the set of verdicts in use. Corrections train the models of their own scheme."""

from collections.abc import Sequence

from lexsmith.reviewing.contracts.findings import VERDICTS
from lexsmith.tables.table import column_key

CONTRACTS, OVERRULING = BUILT_IN_SCHEMES = ("contracts", "overruling")
"""Each is also the name of its built-in model."""
NOT_OVERRULING = "other"


def scheme_of(task: int, labels: Sequence[str]) -> str:
    keys = set(map(column_key, labels))
    if "fair" in keys and keys <= set(VERDICTS):
        return CONTRACTS
    if OVERRULING in labels and len(labels) == 2:
        return OVERRULING
    return f"task-{task}"


def label_for(verdict: str, labels: Sequence[str]) -> str | None:
    """A correction's verdict as a task or a model spells it, if it has that verdict."""
    if verdict == NOT_OVERRULING and OVERRULING in labels and len(labels) == 2:
        return next(label for label in labels if label != OVERRULING)
    alike = (label for label in labels if column_key(label) == column_key(verdict))
    return verdict if verdict in labels else next(alike, None)
