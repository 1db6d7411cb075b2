"""Labelling tasks, and the labels that each offers."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from lexsmith.core.errors import InputError
from lexsmith.core.printable import printable
from lexsmith.core.task import Head, Task
from lexsmith.tables.labels import find_label, label_key, read_cells
from lexsmith.workbench.database import Database
from lexsmith.workbench.schemes import NO_LABEL, scheme_of, verdict_labels

HEAD = "label"
MAX_LABELS = 30

_LONGEST_LABEL = 60


def joined(labels: Iterable[str]) -> str:
    """A row's labels as they are stored."""
    return "\n".join(sorted(set(labels)))


def split(stored: str) -> tuple[str, ...]:
    return tuple(stored.split("\n")) if stored else ()


@dataclass(frozen=True)
class TaskHeader:
    id: int
    name: str
    labels: list[str]
    revision: int
    multi_label: bool
    descriptions: dict[str, str]
    verdicts: dict[str, dict[str, str]]
    """For each scheme that the task has had: the label that each verdict given in a review trains."""

    @property
    def scheme(self) -> str:
        return scheme_of(self.id, self.labels, self.multi_label)

    @property
    def task(self) -> Task:
        """As a learner takes it."""
        return Task((Head(HEAD, tuple(self.labels), self.multi_label, descriptions=self.descriptions),))

    def stored(self, given: str | Sequence[str] | None) -> str | None:
        """The labels that a person gives, in any letter case, as they are stored."""
        if given is None:
            return None
        labels = [given] if isinstance(given, str) else given
        if len(labels) != 1 and not self.multi_label:
            raise InputError(f'A row of "{self.name}" has one label.')
        return joined(find_label(label, self.labels) for label in labels)

    def shown(self, stored: str | None) -> str | list[str] | None:
        return list(split(stored)) if stored is not None and self.multi_label else stored

    def trained_by(self, scheme: str, verdict: str) -> tuple[str, ...] | None:
        """The labels for a verdict given in a review, or None if the task has none for it."""
        known, parts = self.verdicts.get(scheme, {}), () if verdict == NO_LABEL else split(verdict)
        labels = split(joined(known[part] for part in parts if part in known))
        return labels if labels or self.multi_label else None


class Tasks:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(
        self,
        name: str,
        labels: Sequence[str],
        multi_label: bool = False,
        descriptions: Mapping[str, str] | None = None,
    ) -> int:
        if not printable(name):
            raise InputError("The task needs a name.")
        query = "INSERT INTO tasks (name, labels, multi_label) VALUES (?, '[]', ?) RETURNING id"
        with self._database.transaction():
            (task,) = self._database.column(query, printable(name), multi_label)
            self.add_labels(task, labels)
            for label, description in (descriptions or {}).items():
                self.describe_label(task, label, description)
        return task

    def listed(self) -> list[dict[str, Any]]:
        with self._database.transaction():
            return list(map(self.describe, self._database.column("SELECT id FROM tasks ORDER BY id DESC")))

    def header(self, task: int) -> TaskHeader:
        row = self._database.one("task", "SELECT * FROM tasks WHERE id = ?", task)
        parsed = {name: json.loads(row[name]) for name in ("labels", "descriptions", "verdicts")}
        return TaskHeader(**{**row, **parsed, "multi_label": bool(row["multi_label"])})

    def describe(self, task: int) -> dict[str, Any]:
        groups = self._database.all(
            "SELECT label, skipped, set_aside, count(*) AS n FROM rows WHERE task = ? GROUP BY 1, 2, 3", task
        )
        header, labelled = self.header(task), [group for group in groups if group["label"] is not None]
        counts: Counter[str] = Counter()
        for group in labelled:
            counts.update(dict.fromkeys(split(group["label"]), group["n"]))
        return vars(header) | {
            "rows": sum(group["n"] for group in groups),
            "skipped": sum(group["n"] for group in groups if group["skipped"]),
            "labelled": sum(group["n"] for group in labelled),
            "set_aside": sum(group["n"] for group in labelled if group["set_aside"]),
            "counts": [counts[label] for label in header.labels],
        }

    def add_labels(self, task: int, labels: Sequence[str]) -> TaskHeader:
        """One that the task has already, in any letter case, is passed over."""
        with self._database.transaction():
            header = self.header(task)
            spelling = {label_key(label): label for label in header.labels}
            for label in (_checked(name) for name in labels if name.strip()):
                spelling.setdefault(label_key(label), label)
            if len(spelling) > MAX_LABELS:
                raise InputError(
                    f"A task has up to {MAX_LABELS} labels, not {len(spelling):,}. Is it the right column?"
                )
            return self._save(replace(header, labels=list(spelling.values())))

    def describe_label(self, task: int, label: str, description: str) -> None:
        with self._database.transaction():
            header = self.header(task)
            described = header.descriptions | {find_label(label, header.labels): printable(description)}
            self._save(replace(header, descriptions={name: text for name, text in described.items() if text}))

    def rename_label(self, task: int, label: str, name: str, merge: bool = False) -> None:
        """With `merge`, `name` is another of the task's labels, which takes over this one's rows."""
        with self._database.transaction():
            header = self.header(task)
            old = find_label(label, header.labels)
            others = [each for each in header.labels if each != old]
            if not merge and label_key(name) in map(label_key, others):
                raise InputError(f'There is a label "{printable(name)}" already. To join the two, use Merge.')
            self._relabel(header, old, find_label(name, others) if merge else _checked(name))

    def remove_label(self, task: int, label: str) -> None:
        """Its rows stay, without it."""
        with self._database.transaction():
            header = self.header(task)
            if len(header.labels) == 1:
                raise InputError("A task needs a label. Add another before you remove this one.")
            self._relabel(header, find_label(label, header.labels), None)

    def advance(self, task: int) -> int:
        query = "UPDATE tasks SET revision = revision + 1 WHERE id = ? RETURNING revision"
        return self._database.one("task", query, task)["revision"]

    def _relabel(self, header: TaskHeader, old: str, new: str | None) -> None:
        def renamed(label: str) -> str | None:
            return new if label == old else label

        def relabelled(stored: str | None) -> str | None:
            kept = joined(filter(None, map(renamed, split(stored or ""))))
            return kept if kept or (header.multi_label and stored is not None) else None

        with self._database.transaction() as connection:
            connection.create_function("relabelled", 1, relabelled)
            for statement in (
                "UPDATE rows SET label = relabelled(label), own_label = relabelled(own_label) "
                "WHERE task = ?1 AND (instr(label, ?2) OR instr(own_label, ?2))",
                "UPDATE row_sources SET label = relabelled(label) "
                "WHERE document IN (SELECT id FROM documents WHERE task = ?1) AND instr(label, ?2)",
            ):
                connection.execute(statement, [header.id, old])
            descriptions = dict(header.descriptions)
            if (description := descriptions.pop(old, None)) and new:
                descriptions.setdefault(new, description)
            verdicts = {
                scheme: {verdict: name for verdict, label in known.items() if (name := renamed(label))}
                for scheme, known in header.verdicts.items()
            }
            labels = list(dict.fromkeys(filter(None, map(renamed, header.labels))))
            self._save(replace(header, labels=labels, descriptions=descriptions, verdicts=verdicts))
            self.advance(header.id)

    def _save(self, header: TaskHeader) -> TaskHeader:
        """A change of labels can change the scheme. Verdicts given under the earlier ones still train."""
        verdicts = {
            scheme: header.verdicts.get(scheme, {}) | verdict_labels(scheme, header.labels)
            for scheme in (*header.verdicts, header.scheme)
        }
        self._database.all(
            "UPDATE tasks SET labels = ?, descriptions = ?, verdicts = ? WHERE id = ?",
            *map(json.dumps, (header.labels, header.descriptions, verdicts)),
            header.id,
        )
        return replace(header, verdicts=verdicts)


def _checked(name: str) -> str:
    label = " ".join(name.split())
    is_readable = label == printable(label) and read_cells([label], False) == [(label,)]
    if len(label) > _LONGEST_LABEL or not is_readable or label == NO_LABEL:
        raise InputError(
            f'"{printable(label)[:60]}" cannot be a label. Use up to {_LONGEST_LABEL} letters or digits.'
        )
    return label
