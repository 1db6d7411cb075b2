"""From the `MODEL` of a command to a classifier: saved, built in or prompted."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from lexsmith.core.errors import InputError
from lexsmith.core.files import Source
from lexsmith.core.language_model import LanguageModel
from lexsmith.core.predictions import Classifier
from lexsmith.core.task import Example, Head, Task
from lexsmith.runtime.decisions import BaseRate
from lexsmith.runtime.model import SavedModel, load
from lexsmith.tables.checks import keep_usable, refuse_unknown_labels
from lexsmith.tables.examples import read_examples
from lexsmith.tables.labels import HeadSettings, described_head, infer_head
from lexsmith.tables.table import Table
from lexsmith.tables.tables import read_table
from lexsmith.tables.task_file import PromptSettings, TaskFile, read_task_file

Model = str | Path | Classifier


def is_prompted(model: Model) -> bool:
    from lexsmith.language_models.opening import names_language_model

    return isinstance(model, str | Path) and names_language_model(model)


def text_column(model: Classifier) -> str:
    return model.manifest.text_column if isinstance(model, SavedModel) else "text"


def open_classifier(
    model: Model,
    task: Source | None = None,
    base_url: str | None = None,
    base_rate: BaseRate | None = None,
    default_task: Callable[[], Task] | None = None,
) -> Classifier:
    """`task` and `base_url` are for a language model. With no `task`, it gets `default_task`."""
    if isinstance(model, SavedModel) or (isinstance(model, str | Path) and not is_prompted(model)):
        return load(model, base_rate)
    if base_rate is not None:
        raise InputError("--base-rate needs calibrated probabilities, which only a trained model has.")
    if not isinstance(model, str | Path):
        return model
    described = read_task_file(task) if task else TaskFile({}, PromptSettings())
    settings = described.prompt
    heads = described.heads or ({"label": HeadSettings()} if settings.examples and not default_task else {})
    if heads:
        table = read_table(settings.examples, wanted=(settings.text, *heads)) if settings.examples else None
        return prompted(model, _described_task(heads, table), settings, base_url)
    if default_task is None:
        raise InputError(
            f"{model} needs to be told the labels. Describe them in a file, and pass --task FILE."
        )
    return prompted(model, default_task(), settings, base_url)


def open_named(model: str | Path, base_url: str | None) -> LanguageModel:
    """Where one command names several models, the server is for the `openai:` ones."""
    from lexsmith.language_models.opening import open_language_model

    return open_language_model(model, base_url if str(model).startswith("openai:") else None)


def prompted(model: str | Path, task: Task, settings: PromptSettings, base_url: str | None) -> Classifier:
    from lexsmith.language_models.prompting.classifier import PromptedClassifier
    from lexsmith.language_models.prompting.shots import in_showing_order, with_best_shots

    examples, dev = (
        _labelled_rows(file, task, settings.text) if file else []
        for file in (settings.examples, settings.dev)
    )
    if settings.shots is not None and settings.shots > len(examples):
        raise InputError(
            f"shots = {settings.shots} needs as many labelled examples, and there are {len(examples)}."
        )
    classifier = PromptedClassifier(open_named(model, base_url), task, reasoning=settings.reasoning)
    if settings.shots is None and examples:
        return with_best_shots(classifier, examples, dev)
    return replace(classifier, shots=in_showing_order(examples)[: settings.shots])


def _described_task(heads: Mapping[str, HeadSettings], examples: Table | None) -> Task:
    def head(name: str, settings: HeadSettings) -> Head:
        if examples is None or len(settings.descriptions) > 1:
            return described_head(name, settings)
        return infer_head(examples, name, settings)

    return Task(tuple(head(name, settings) for name, settings in heads.items()))


def _labelled_rows(file: Source, task: Task, text: str) -> list[Example]:
    table = read_table(file, wanted=(text, *(head.name for head in task.heads)))
    heads = [head for head in task.heads if table.find(head.name)] or list(task.heads)
    examples = keep_usable(read_examples(table, heads, text, None), table.name).examples
    refuse_unknown_labels(examples, heads, table.name)
    return examples
