"""Which columns of a labelled table hold the text, the labels and the groups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from lexsmith.core.errors import InputError
from lexsmith.tables.cases import case_heads
from lexsmith.tables.labels import HeadSettings
from lexsmith.tables.table import Table, column_key
from lexsmith.tables.tables import TableLike, read_table
from lexsmith.tables.task_file import read_task_file

LABEL = "label"


@dataclass(frozen=True)
class LabelledColumns:
    text: str = "text"
    heads: Mapping[str, HeadSettings] = field(default_factory=dict)
    group: str | None = None

    def read(self, data: TableLike, role: str) -> Table:
        table = read_table(data, wanted=(self.text, *(self.heads or [LABEL])), name=role)
        table.column(self.text)
        return table

    def heads_of(self, table: Table) -> Mapping[str, HeadSettings]:
        """Those that were named, or else the column `label`, or else those of a criminal case."""
        implied = [LABEL] if table.find(LABEL) else case_heads(table) or [LABEL]
        return self.heads or dict.fromkeys(implied, HeadSettings())


def as_list(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def head_settings(
    labels: str | Sequence[str],
    multi_label: str | Sequence[str] = (),
    positive: str | None = None,
    task_file: str | Path | None = None,
) -> dict[str, HeadSettings]:
    """The heads that the options and the task file name."""
    from_file = read_task_file(Path(task_file)).heads if task_file else {}
    named = [*(as_list(labels) or from_file), *as_list(multi_label)] or [LABEL] * (positive is not None)
    names = {column_key(name): name for name in named}
    refined = {column_key(name): settings for name, settings in from_file.items()}
    heads = {name: refined.get(key, HeadSettings()) for key, name in names.items()}
    for name in (names[column_key(name)] for name in as_list(multi_label)):
        heads[name] = replace(heads[name], multi_label=True)
    if positive is not None:
        if len(heads) > 1:
            raise InputError("--positive is for a single head. With several, set it in the --task file.")
        heads = {name: replace(settings, positive=positive) for name, settings in heads.items()}
    return heads
