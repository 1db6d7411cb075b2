"""What each kind of job is given, and where its result goes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lexsmith.core.errors import InputError
from lexsmith.core.task import Example
from lexsmith.tables.fingerprints import text_id, text_key
from lexsmith.workbench.documents import Documents
from lexsmith.workbench.jobs import Plan
from lexsmith.workbench.models import AUDIT_PAGE, Models
from lexsmith.workbench.queues import POOL_ROWS
from lexsmith.workbench.rows import Rows
from lexsmith.workbench.tasks import HEAD, TaskHeader, Tasks

_FEWEST_OF_A_LABEL = 2
_FEWEST_DOCUMENTS_TO_FOLD = 10
_SENTENCES_KEPT = 4_000
_TEXTS_AUDITED = 3000


@dataclass(frozen=True)
class Planner:
    documents: Documents
    tasks: Tasks
    rows: Rows
    models: Models

    def corrections(self, task: TaskHeader) -> tuple[list[Example], int]:
        """The task's rows from reviews, each with its document as `row`, and how many fit no label."""
        given = self.documents.verdicts_given(task.verdicts)
        examples = [
            Example(row["text"], {HEAD: labels}, row["name"], row=row["document"])
            for row in given
            if (labels := task.trained_by(row["scheme"], row["verdict"])) is not None
        ]
        return examples, len(given) - len(examples)

    def training(self, task: int, thorough: bool, with_corrections: bool) -> Plan:
        header = self.tasks.header(task)
        corrections, unfit = self.corrections(header) if with_corrections else ([], 0)
        chosen, drawn = (self.rows.examples(task, set_aside=side) for side in (False, True))
        pool = self.rows.unlabelled(task, POOL_ROWS)
        sources = {*self.rows.sources([*chosen, *drawn, *pool]), *(each.row for each in corrections)}
        train, set_aside = _divided(chosen, drawn, corrections)
        _check_counts(train, header)
        counts = _counts(train)
        remarks = [
            f"{remark}: {count:,}."
            for remark, count in {
                "Verdicts from reviews that it learnt from": len(corrections),
                "Verdicts left out because the task has no such label": unfit,
                "Rows that were set aside, but were needed for training": len(drawn) - len(set_aside),
            }.items()
            if count
        ]

        def finish(result: Path, summary: str) -> str:
            about = " ".join([summary, *remarks])
            return self.models.add(result, header.name, header.scheme, task, about, sources)

        order = {
            "step": "train",
            "name": header.name,
            "effort": "thorough" if thorough else "normal",
            "multi_label": header.multi_label,
            "descriptions": {label: text for label, text in header.descriptions.items() if counts[label]},
            "grouped": len({each.group for each in train}) >= _FEWEST_DOCUMENTS_TO_FOLD,
            "rows": _records(train, header.multi_label),
            "set_aside": _records(set_aside, header.multi_label),
            "unlabelled": _records(pool, False),
        }
        return Plan(f"Training “{header.name}”", order, sources, finish)

    def correcting(self, base: str) -> Plan:
        given = self.documents.verdicts_given([base])
        if not given:
            raise InputError(
                "There are no corrections yet. Accept or change some verdicts in a review first."
            )
        others, read = self.documents.sentences(base, _SENTENCES_KEPT)
        verdicts = {row["text"]: row["verdict"] for row in given}
        # Only the corrected sentences leave words in the model.
        sources = {row["document"] for row in given}
        name = self.models.describe(base)["name"].replace("built in", "corrected")

        def finish(result: Path, summary: str) -> str:
            return self.models.add(result, name, base, None, summary, sources)

        order = {"step": "correct", "base": base, "verdicts": verdicts, "others": others}
        return Plan(f"Training “{name}”", order, {*sources, *read}, finish)

    def auditing(self, model: str) -> Plan:
        found = self.models.describe(model)
        if found["built_in"]:
            raise InputError("Only a model that was trained in the workspace can be audited here.")
        if task := found["task"]:
            (head,) = self.models.open(model).classifier.task.heads
            labelled = [*self.rows.examples(task, set_aside=True), *self.rows.examples(task, set_aside=False)]
            # A label that was added or renamed since is one that the model cannot give.
            examples = [
                each if set(each.labels[HEAD]) <= set(head.labels) else Example(each.text, row=each.row)
                for each in labelled[:_TEXTS_AUDITED]
            ]
            examples = [*examples, *self.rows.unlabelled(task, _TEXTS_AUDITED)][:_TEXTS_AUDITED]
            rows, sources = _records(examples, head.multi_label), self.rows.sources(examples)
        else:
            texts, sources = self.documents.sentences(found["scheme"], _TEXTS_AUDITED)
            rows = [{"text": text} for text in texts[:_TEXTS_AUDITED]]
        if not rows:
            raise InputError("The workspace has no text of this model's kind to audit it on. Add some first.")

        def finish(result: Path, _: str) -> str:
            self.models.add_audit(model, result / AUDIT_PAGE, sources)
            return model

        order = {
            "step": "audit",
            "name": found["name"],
            "folder": str(self.models.folder(model)),
            "rows": rows,
        }
        return Plan(f"Auditing “{found['name']}”", order, sources, finish, model)


def _divided(
    chosen: Sequence[Example], drawn: Sequence[Example], corrections: Sequence[Example]
) -> tuple[list[Example], list[Example]]:
    """The rows to train on, and those to measure on. A correction always trains, and has the last word."""
    train = {text_key(each.text): each for each in (*chosen, *corrections)}
    set_aside = [each for each in drawn if text_key(each.text) not in train]
    # A rare label cannot be spared for measuring. Its rows take their documents with them.
    counts = _counts(list(train.values()))
    needed = [each for each in set_aside if any(counts[n] < _FEWEST_OF_A_LABEL for n in each.labels[HEAD])]
    rows, documents = {each.row for each in needed}, {each.group for each in needed}
    # So does a correction, whether it is of one of their rows or of another sentence.
    corrected, reviewed = {text_key(each.text) for each in corrections}, {each.group for each in corrections}
    documents |= {
        each.group
        for each in drawn
        if each.group and (text_key(each.text) in corrected or each.group.split("/")[-1] in reviewed)
    }
    if len({each.group for each in (*chosen, *drawn)}) == 1:
        documents = set()
    moved = {
        each.row: each for each in set_aside if each.row in rows or (each.group and each.group in documents)
    }
    return [*train.values(), *moved.values()], [each for each in set_aside if each.row not in moved]


def _counts(examples: Sequence[Example]) -> Counter[str]:
    return Counter(label for example in examples for label in example.labels[HEAD])


def _records(examples: Sequence[Example], multi_label: bool) -> list[dict[str, Any]]:
    def cell(labels: tuple[str, ...] | None) -> str | tuple[str, ...] | None:
        return labels if multi_label or labels is None else labels[0]

    return [
        {"text": each.text, HEAD: cell(each.labels.get(HEAD)), "document": each.group or text_id(each.text)}
        for each in examples
    ]


def _check_counts(train: Sequence[Example], task: TaskHeader) -> None:
    for label, count in sorted(_counts(train).items()):
        if count < _FEWEST_OF_A_LABEL:
            raise InputError(
                f'Training needs at least {_FEWEST_OF_A_LABEL} rows labelled "{label}", not {count}. '
                "Label more, with the help of Find. If it is a mistake, merge or remove it under Labels."
            )
    if len({each.labels[HEAD] for each in train}) < 2:
        kind = "that differ in their labels" if task.multi_label else "of at least two labels"
        raise InputError(f"Training needs rows {kind}. Label more first.")
