"""What each kind of job is given, and where its result goes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lexsmith.core.errors import InputError, require_train_extra
from lexsmith.core.task import Example
from lexsmith.tables.fingerprints import text_key
from lexsmith.workbench.documents import Documents
from lexsmith.workbench.jobs import Plan
from lexsmith.workbench.models import AUDIT_PAGE, Models
from lexsmith.workbench.schemes import label_for
from lexsmith.workbench.tasks import HEAD, MAX_ROWS, Tasks

_FEWEST_OF_A_LABEL = 2
_SENTENCES_KEPT = 20_000
_TEXTS_AUDITED = 3000


@dataclass(frozen=True)
class Planner:
    documents: Documents
    tasks: Tasks
    models: Models

    def training(self, task: int, thorough: bool, with_corrections: bool) -> Plan:
        require_train_extra("Training")
        header = self.tasks.header(task)
        given = self.documents.verdicts_given(header["scheme"]) if with_corrections else []
        given = [row for row in given if label_for(row["verdict"], header["labels"])]
        corrected = {
            text_key(row["text"]): {"text": row["text"], HEAD: label_for(row["verdict"], header["labels"])}
            for row in given
        }
        train, set_aside = (self.tasks.examples(task, set_aside=side) for side in (False, True))
        pool = self.tasks.unlabelled(task, MAX_ROWS) if thorough else []
        # A correction has the last word on a training row, but never takes a row from the measure.
        for example in set_aside:
            corrected.pop(text_key(example.text), None)
        rows = list(({text_key(each["text"]): each for each in _records(train)} | corrected).values())
        _check_counts(Counter(row[HEAD] for row in rows), set_aside)
        sources = {*self.tasks.sources([*train, *set_aside, *pool]), *(row["document"] for row in given)}
        order = {"rows": rows, "set_aside": _records(set_aside), "unlabelled": _records(pool)}

        def finish(result: Path, summary: str) -> str:
            return self.models.add(result, header["name"], header["scheme"], task, summary, sources)

        order_in_full = {"step": "train", "model": "auto" if thorough else "linear", **order}
        return Plan(f"Training “{header['name']}”", order_in_full, sources, finish)

    def correcting(self, base: str) -> Plan:
        require_train_extra("Training")
        given = self.documents.verdicts_given(base)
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
            raise InputError(f"To audit a built-in model, run: lexsmith audit {model} --data FILE")
        if task := found["task"]:
            known = self.models.open(model).classifier.task.heads[0].labels
            labelled = [
                *self.tasks.examples(task, set_aside=True),
                *self.tasks.examples(task, set_aside=False),
            ]
            examples = [example for example in labelled if example.labels[HEAD][0] in known]
            examples = [*examples, *self.tasks.unlabelled(task, _TEXTS_AUDITED)][:_TEXTS_AUDITED]
            rows, sources = _records(examples), self.tasks.sources(examples)
        else:
            texts, sources = self.documents.sentences(found["scheme"], _TEXTS_AUDITED)
            rows = [{"text": text} for text in texts[:_TEXTS_AUDITED]]
        if not rows:
            raise InputError("The workspace has no text of this model's kind to audit it on. Add some first.")

        def finish(result: Path, _: str) -> str:
            self.models.add_audit(model, result / AUDIT_PAGE, sources)
            return model

        order = {"step": "audit", "folder": str(self.models.folder(model)), "rows": rows}
        return Plan(f"Auditing “{found['name']}”", order, sources, finish)


def _records(examples: Sequence[Example]) -> list[dict[str, Any]]:
    return [{"text": each.text, HEAD: each.labels.get(HEAD, [None])[0]} for each in examples]


def _check_counts(counts: Counter[str], set_aside: Sequence[Example]) -> None:
    for label in sorted({*counts, *(example.labels[HEAD][0] for example in set_aside)}):
        if counts[label] < _FEWEST_OF_A_LABEL:
            raise InputError(
                f'Training needs at least {_FEWEST_OF_A_LABEL} rows labelled "{label}" and not set aside, '
                f"and there are {counts[label]}. Label more; Find helps with a rare label."
            )
    if len(counts) < 2:
        raise InputError("Training needs rows of at least two labels. Label more first.")
