"""Functions, scikit-learn estimators and transformers pipelines, as classifiers that can be audited."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from lexsmith.core.errors import InputError, first_line, require_train_extra
from lexsmith.core.predictions import Floats, HeadPredictions, Predictions
from lexsmith.core.progress import log
from lexsmith.core.task import Head, Task
from lexsmith.language_models.source import Source
from lexsmith.runtime.model import SavedModel
from lexsmith.tables.labels import label_key
from lexsmith.tables.table import cell_text

_PIPELINE_BATCH = 32
_NUMBERED = re.compile(r"(?:label_)?(\d+)|(false)|(true)")
_RETURNS = "Return a label, a probability, or a probability for each label, for each text in the list."

Labels = list[list[str] | None]
"""For each text, the labels that were chosen. None is no answer."""


def names_sequence_classifier(model: object) -> bool:
    if not (isinstance(model, str) and model.startswith("hf:") and model != "hf:"):
        return False
    return any("SequenceClassification" in name for name in Source.parse(model[3:]).architectures())


def load_pipeline(model: str) -> Any:
    require_train_extra("An hf: model")
    import transformers

    from lexsmith.language_models.loading import load_whole

    module, tokenizer = load_whole(Source.parse(model[3:]), transformers.AutoModelForSequenceClassification)
    limit = getattr(module.config, "max_position_embeddings", None) or tokenizer.model_max_length
    tokenizer.model_max_length = min(tokenizer.model_max_length, limit)
    return transformers.pipeline("text-classification", model=module, tokenizer=tokenizer)


class OtherModel:
    """Its labels are those of the data, and then any others as they turn up in its answers."""

    def __init__(
        self, model: Any, head: Head, texts: Sequence[str], truth: Labels, positive: str | None
    ) -> None:
        self._head, self._positive = head, positive
        self._names: dict[str, str] = {label_key(label): label for label in head.labels}
        if isinstance(saved := getattr(model, "model_", None), SavedModel):
            # A TextClassifier knows its training rows.
            self.has_seen = saved.has_seen
        self._ask = self._asking(model)
        self._first = list(texts), self._answers(texts)
        if head.labels:
            self._match_labels(truth)

    @property
    def task(self) -> Task:
        return Task((self._head,))

    def predict(self, texts: Sequence[str]) -> Predictions:
        answers, chances = self._first[1] if list(texts) == self._first[0] else self._answers(texts)
        named = {
            answer: self._name(answer)
            for answer in [*chances, *(one for each in answers for one in each or ())]
        }
        labels = tuple(dict.fromkeys([*self._head.labels, *named.values()]))
        several = self._head.multi_label or any(each is not None and len(each) != 1 for each in answers)
        self._head = Head(self._head.name, labels, several, self._head.positive)
        chosen = np.zeros((len(texts), len(labels)), dtype=bool)
        for row, each in zip(chosen, answers, strict=True):
            row[[labels.index(named[one]) for one in each or ()]] = True
        probabilities = chosen.astype(float)
        for label, column in chances.items():
            probabilities[:, labels.index(named[label])] = column
        silent = np.array([each is None for each in answers], dtype=bool)
        probabilities[silent] = np.nan
        return {self._head.name: HeadPredictions(self._head, chosen, probabilities, silent, bool(chances))}

    def _name(self, answer: str) -> str:
        return self._names.setdefault(label_key(answer), answer)

    def _asking(self, model: Any) -> Callable[[list[str]], tuple[Any, Any]]:
        """From texts to decisions, if the model makes its own, and to whatever else it returns."""
        if type(model).__module__.startswith("transformers.pipelines"):
            if model.task not in ("text-classification", "sentiment-analysis"):
                raise InputError(
                    f"A {model.task} pipeline cannot be audited. Wrap it in a function. {_RETURNS}"
                )
            size = _PIPELINE_BATCH if model.tokenizer.pad_token else 1
            return lambda texts: (None, model(texts, top_k=None, truncation=True, batch_size=size))
        if hasattr(model, "predict_proba") and hasattr(model, "classes_") and not self._head.multi_label:
            classes = list(model.classes_)
            return lambda texts: (
                model.predict(texts),
                [dict(zip(classes, row, strict=True)) for row in model.predict_proba(texts)],
            )
        if callable(function := getattr(model, "predict", model)):
            return lambda texts: (None, function(texts))
        raise InputError(
            f"A {type(model).__name__} cannot be audited. Pass a model folder, a function from "
            "texts to labels, a scikit-learn pipeline or a transformers text-classification pipeline."
        )

    def _answers(self, texts: Sequence[str]) -> tuple[Labels, dict[str, Floats]]:
        decided, returned = self._ask(list(texts))
        rows = _as_list(returned)
        if rows is None or len(rows) != len(texts):
            found = f"a {type(returned).__name__}" if rows is None else f"{len(rows):,} results"
            raise InputError(f"The model returned {found} for a list of {len(texts):,} texts. {_RETURNS}")
        try:
            scored = [self._scores(row) for row in rows]
        except (TypeError, ValueError, KeyError) as error:
            raise InputError(
                f"The model's result cannot be read ({first_line(error)}). {_RETURNS}"
            ) from error
        answers = [self._decision(row, scores) for row, scores in zip(rows, scored, strict=True)]
        if decided is not None:
            answers = [[cell_text(label)] for label in _as_list(decided) or ()]
        labels = dict.fromkeys(label for scores in scored for label in scores)
        return answers, {label: np.array([scores.get(label, 0.0) for scores in scored]) for label in labels}

    def _scores(self, row: Any) -> dict[str, float]:
        """Empty if the row holds labels and no probabilities."""
        items = _as_list(row)
        if isinstance(row, Mapping):
            is_top_label = "label" in row and "score" in row
            return {} if is_top_label else {cell_text(label): float(score) for label, score in row.items()}
        if items and isinstance(items[0], Mapping):
            return {cell_text(item["label"]): float(item["score"]) for item in items}
        if items and not isinstance(items[0], str):
            numbers = [float(item) for item in items]
            if len(numbers) > 1:
                return {str(position): number for position, number in enumerate(numbers)}
            row = numbers[0]
        if isinstance(row, float | np.floating) and 0 <= row <= 1:
            return {"0": 1 - float(row), "1": float(row)}
        if isinstance(row, float | np.floating) and np.isfinite(row) and not float(row).is_integer():
            raise ValueError(f"{row:.3g} is no probability")
        return {}

    def _decision(self, row: Any, scores: dict[str, float]) -> list[str] | None:
        if scores and self._head.multi_label:
            return [label for label, score in scores.items() if score >= 0.5]
        if scores:
            return [max(reversed(scores), key=scores.__getitem__)]
        if (items := _as_list(row)) is not None:
            return list(map(cell_text, items))
        label = cell_text(
            row["label"] if isinstance(row, Mapping) else row.item() if isinstance(row, np.generic) else row
        )
        return [label] if label else None

    def _match_labels(self, truth: Labels) -> None:
        """A model that numbers its labels is matched with the data's names for them."""
        answers, chances = self._first[1]
        labels = self._head.labels
        own = list(dict.fromkeys([*chances, *(label for each in answers for label in each or ())]))
        # Columns of probabilities are numbered from 0, even where the data's labels are 1 and 2.
        matches = all if chances and own[0] == "0" else any
        if not own or matches(label_key(label) in self._names for label in own):
            return
        found = [_NUMBERED.fullmatch(label_key(label)) for label in own]
        numbers = [int(each[1] or bool(each[3])) for each in found if each]
        if len(numbers) < len(own) or max(numbers) >= len(labels):
            raise InputError(
                f"The model answers {json.dumps(own[:6], ensure_ascii=False)}, and the data's labels are "
                f"{json.dumps(labels[:6], ensure_ascii=False)}. Give both the same names."
            )
        order = sorted(
            labels, key=lambda label: (not label.isdecimal(), int(label) if label.isdecimal() else label)
        )
        if len(order) == 2 and not self._head.multi_label:
            number_of = dict(zip(own, numbers, strict=True))
            votes = [order[number_of[a[0]]] == t[0] for a, t in zip(answers, truth, strict=True) if a and t]
            is_reversed = (
                label_key(self._positive) == label_key(order[0])
                if self._positive
                else 2 * sum(votes) < len(votes)
            )
            order = order[::-1] if is_reversed else order
        for number, label in enumerate(order):
            spellings = (str(number), f"label_{number}", *("false", "true")[number : number + 1])
            self._names |= dict.fromkeys(spellings, label)
        log.info(
            "The model's labels are read as %s.",
            ", ".join(f'{n} = "{label}"' for n, label in enumerate(order)),
        )


def _as_list(value: Any) -> list[Any] | None:
    if isinstance(value, str | bytes | Mapping):
        return None
    value = value.toarray() if hasattr(value, "toarray") else value
    if hasattr(value, "columns"):
        return [dict(zip(value.columns, row, strict=True)) for row in value.to_numpy().tolist()]
    value = value.tolist() if hasattr(value, "tolist") else value
    return list(value) if hasattr(value, "__iter__") and not isinstance(value, str) else None
