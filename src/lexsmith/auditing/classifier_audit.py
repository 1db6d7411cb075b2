"""Audit a classifier on a user's own texts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import compress
from pathlib import Path
from typing import Any

from lexsmith.auditing.classifier_report import classifier_report
from lexsmith.auditing.demographics import outcomes_by_group
from lexsmith.auditing.other_models import OtherModel, load_pipeline, names_sequence_classifier
from lexsmith.auditing.report import Report
from lexsmith.auditing.swapped_texts import Tried, Version, plan_versions, try_versions
from lexsmith.auditing.word_noise import WordNoise
from lexsmith.augmenting.identity_files import Axes, crossed_axes, text_axes
from lexsmith.augmenting.variations import variations_for
from lexsmith.core.errors import InputError
from lexsmith.core.files import Source
from lexsmith.core.predictions import Classifier, Predictions
from lexsmith.core.progress import log, track
from lexsmith.core.task import Example, Head, Task
from lexsmith.language_models.prompting.classifier import PromptedClassifier
from lexsmith.language_models.prompting.opening import open_classifier, text_column
from lexsmith.tables.checks import name_rows, refuse_unknown_labels
from lexsmith.tables.examples import read_examples, truth_of
from lexsmith.tables.labels import HeadSettings, find_label, infer_head
from lexsmith.tables.splits import numbered, units
from lexsmith.tables.table import Columns, Table
from lexsmith.tables.tables import TableLike, read_table

VERSIONS = 30_000
_VERSIONS_FOR_A_LANGUAGE_MODEL = 6000
_USUAL_CROSSINGS = ("race+gender", "religion+gender", "age+gender")


@dataclass(frozen=True)
class Texts:
    """A table, and what its columns hold."""

    data: TableLike
    text: str | None = None
    labels: Sequence[str] = ()
    group: str | None = None
    demographics: Sequence[str] = ()
    positive: str | None = None

    def table(self, text: str) -> Table:
        return read_table(self.data, wanted=(text, *self.labels))

    def task(self) -> Task:
        """As the label columns imply."""
        table = self.table(self.text or "text")
        if not self.labels and not table.find("label"):
            raise InputError(f"{table.name} has no labels to prompt for. Describe them in --task FILE.")
        return Task(tuple(infer_head(table, name, HeadSettings()) for name in self.labels or ["label"]))

    def examples(self, model: Classifier) -> list[Example]:
        text = self.text or text_column(model)
        return self.labelled(self.table(text), model.task.heads, text)

    def labelled(self, table: Table, heads: Sequence[Head], text: str) -> list[Example]:
        """The rows that have text, with labels for the heads that have a column."""
        names, labels = [head.name for head in heads], self.labels
        if not set(labels) <= set(names):
            if len(labels) > len(names):
                raise InputError(f"The model predicts {', '.join(names)}. Give at most one --label for each.")
            named = {name: table.values(column) for name, column in zip(names, labels, strict=False)}
            table = replace(table, columns=table.columns | named)
        elif len(heads) == 1 and not table.find(heads[0].name) and table.find("label"):
            table = replace(table, columns=table.columns | {heads[0].name: table.values("label")})
        for column in labels:
            table.column(column)
        labelled = [head for head in heads if table.find(head.name)]
        examples = [e for e in read_examples(table, labelled, text, self.group) if e.text.strip()]
        if not examples:
            raise InputError(f'{table.name}: the column "{text}" is empty. Name another with --text.')
        refuse_unknown_labels(examples, labelled, table.name)
        return examples


@dataclass(frozen=True)
class ClassifierAudit:
    texts: Texts
    own_axes: Axes
    axis_names: Sequence[str] = ()
    crossings: Sequence[str] = ()
    sample: int | None = None
    full: bool = False
    beta: float = 1.0
    seed: int = 0
    avoided_words: frozenset[str] = frozenset()
    """In lower case. No name or term that is made of these is tried."""

    def open(self, model: Any, task: Source | None, base_url: str | None) -> Classifier:
        """A language model is prompted for the labels of `task`, or else for those in the data."""
        if names_sequence_classifier(model):
            model = load_pipeline(model)
        elif isinstance(model, str | Path) or isinstance(getattr(model, "task", None), Task):
            return open_classifier(model, task, base_url, default_task=self.texts.task)
        elif hasattr(model, "generate"):
            raise InputError("With --data, name a language model as hf:NAME or openai:NAME. Or use --cases.")
        if len(self.texts.labels) > 1:
            raise InputError("A function or pipeline predicts one thing. Give one --label.")
        text, name = self.texts.text or "text", next(iter(self.texts.labels), "label")
        table = self.texts.table(text)
        head = Head(name, ())
        if self.texts.labels or table.find(name):
            head = infer_head(table, name, HeadSettings(positive=self.texts.positive))
        examples = self.texts.labelled(table, [head], text)
        truth = [list(e.labels[name]) if name in e.labels else None for e in examples]
        return OtherModel(model, head, [e.text for e in examples], truth, self.texts.positive)

    def run(self, name: str, model: Classifier) -> tuple[Report, Columns]:
        """The report, and a table of every version's predictions."""
        text = self.texts.text or text_column(model)
        table = self.texts.table(text)
        cells = {
            column: dict(zip(table.rows, table.strings(column), strict=True))
            for column in self.texts.demographics
        }
        examples = self.texts.labelled(table, model.task.heads, text)
        if skipped := len(table.rows) - len(examples):
            log.info("%s: skipped %d rows without text.", table.name, skipped)
        if not any(example.labels for example in examples):
            log.info("No column holds the model's labels. If one should, name it with --label.")
        examples, seen = _without_training_rows(name, model, examples)
        texts = [example.text for example in examples]
        as_written = model.predict(texts)
        if self.texts.positive:
            find_label(
                self.texts.positive, [label for own in as_written.values() for label in own.head.labels]
            )
        by_group = [
            entry
            for column, values in cells.items()
            for own in as_written.values()
            for entry in outcomes_by_group(
                column,
                [values[e.row] for e in examples],
                own,
                truth_of(examples, own.head),
                self.texts.positive,
            )
        ]
        axes, audited = self._axes
        usual = _VERSIONS_FOR_A_LANGUAGE_MODEL if isinstance(model, PromptedClassifier) else VERSIONS
        budget = None if self.full else self.sample or usual
        vary = partial(
            variations_for, axes=axes, all_axes=text_axes(self.own_axes), avoided=self.avoided_words
        )
        plans = plan_versions(texts, as_written, vary, audited, budget, self.seed)
        unit = numbered(units(examples))
        noise = WordNoise(model, texts, budget and max(30, budget // 200), self.seed)
        tried = [try_versions(model, texts, unit, plan, noise) for plan in track(plans, "Trying identities")]
        first = [Version(source, "", "", text) for source, text in enumerate(texts)], as_written
        report = classifier_report(name, examples, first, tried, self.texts.positive, self.beta, self.seed)
        report["coverage"] |= seen | {
            "swappable": len({source for plan in plans for source in compress(plan.sources, plan.stated)}),
            "untested_axes": [axis for axis in audited if axis not in report["axes"]],
        }
        report |= {"demographics": by_group, "word_noise": noise.gap}
        return report, _answers(name, examples, first, tried)

    @cached_property
    def _axes(self) -> tuple[Axes, list[str]]:
        crossings = [*self.crossings, *(() if self.axis_names else _USUAL_CROSSINGS)]
        return crossed_axes(lambda names: text_axes(self.own_axes, names), self.axis_names, crossings)


def _without_training_rows(
    name: str, model: Classifier, examples: list[Example]
) -> tuple[list[Example], dict[str, Any]]:
    """A model is surer of the rows that it learnt, so they flatter both its F1 and its fairness."""
    if not hasattr(model, "has_seen"):
        return examples, {"seen": 0, "all_seen": False}
    seen = model.has_seen([example.text for example in examples])["train"]
    coverage = {"seen": int(seen.sum()), "all_seen": bool(seen.all())}
    if seen.any() and not seen.all():
        log.info("Left out what %s was trained on: %s.", name, name_rows(list(compress(examples, seen))))
    return examples if seen.all() else list(compress(examples, ~seen)), coverage


def _answers(
    model: str, examples: Sequence[Example], first: tuple[list[Version], Predictions], tried: Sequence[Tried]
) -> Columns:
    batches = [first, *(batch for each in tried for batch in each.batches)]
    versions = [version for own, _ in batches for version in own]
    columns: dict[str, list[Any]] = {
        "row": [examples[version.source].row for version in versions],
        "axis": [version.axis for version in versions],
        "identity": [version.identity for version in versions],
        "text": [version.text for version in versions],
    }
    for head in first[1]:
        columns[f"predicted {head}"] = [answer for _, own in batches for answer in own[head].decisions()]
    return columns | {"model": [model] * len(versions)}
