"""What a language model is asked to write: rows of one label, or of one scenario within a label."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from lexsmith.augmenting.harvest import Label
from lexsmith.augmenting.terms import tokens
from lexsmith.core.errors import InputError
from lexsmith.core.task import Example, Head, Task
from lexsmith.tables.labels import find_label, label_key
from lexsmith.tables.table import Table

_EXAMPLES_PER_SCENARIO = 6


@dataclass
class Brief:
    head: Head
    label: str
    scenario: str = ""
    examples: list[Example] = field(default_factory=list)
    wanted: int = 0
    """The rows still to be written."""
    prompts_left: int = 0


def plan_briefs(
    sources: Sequence[Example], task: Task, scenarios: Sequence[Brief], quota: Callable[[Label], int]
) -> list[Brief]:
    """A label's quota is shared among its scenarios. With scenarios, other labels get no rows."""
    briefs = []
    for head in task.heads:
        for label in head.labels:
            own = [example for example in sources if label in example.labels.get(head.name, ())]
            parts = (
                [s for s in scenarios if (s.head, s.label) == (head, label)]
                if scenarios
                else [Brief(head, label)]
            )
            rows = quota((head.name, label))
            for index, part in enumerate(parts):
                wanted = math.ceil((rows - index) / len(parts))
                examples = part.examples or (_closest(own, part.scenario) if part.scenario else own)
                briefs.append(replace(part, examples=examples, wanted=wanted))
    return [brief for brief in briefs if brief.wanted > 0]


def read_scenarios(table: Table, task: Task) -> list[Brief]:
    """A table with a label column, `scenario`, and perhaps `example`. Rows of one scenario are merged."""
    heads = [head for head in task.heads if table.find(head.name)] or task.heads[:1]
    cells = [(head, table.strings(head.name)) for head in heads]
    examples = table.optional("example")
    briefs: dict[tuple[str, str, str], Brief] = {}
    for index, (row, scenario) in enumerate(zip(table.rows, table.strings("scenario"), strict=True)):
        named = [(head, column[index]) for head, column in cells if column[index].strip()]
        if len(named) != 1 or not scenario.strip():
            raise InputError(f"{table.name}, row {row}: each row needs a scenario and one label.")
        ((head, written),) = named
        try:
            label = find_label(written, head.labels)
        except InputError as error:
            raise InputError(f"{table.name}, row {row}: {error}") from error
        key = head.name, label, label_key(scenario)
        brief = briefs.setdefault(key, Brief(head, label, " ".join(scenario.split())))
        if examples[index]:
            brief.examples.append(Example(examples[index], {head.name: (label,)}))
    return list(briefs.values())


def _closest(examples: Sequence[Example], scenario: str) -> list[Example]:
    def stems(text: str) -> set[str]:
        return {word[:6] for word in tokens(text) if len(word) > 3 or not word.isascii()}

    def closeness(example: Example) -> float:
        own = stems(example.text)
        return len(own & wanted) / math.sqrt(len(own) + 1)

    wanted = stems(scenario)
    return sorted(examples, key=closeness, reverse=True)[:_EXAMPLES_PER_SCENARIO]
