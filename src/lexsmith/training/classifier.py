"""A training run as a scikit-learn estimator."""

import io
import tempfile
from collections.abc import Iterable, Sequence, Sized
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self
from zipfile import ZipFile

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.metadata_routing import UNUSED
from sklearn.utils.validation import check_is_fitted

from lexsmith.core.errors import InputError
from lexsmith.core.files import Destination
from lexsmith.core.predictions import Flags, Floats
from lexsmith.core.progress import log
from lexsmith.runtime.decisions import shortfalls
from lexsmith.runtime.model import SavedModel
from lexsmith.tables.examples import LABEL, LabelledColumns
from lexsmith.tables.labels import HeadSettings, read_cells
from lexsmith.tables.table import cell_text
from lexsmith.tables.tables import TableLike
from lexsmith.training.reading import Inputs
from lexsmith.training.settings import Settings
from lexsmith.training.train import check_model_destination, run

_LISTS = (list, tuple, set, frozenset, np.ndarray)


# The dataclass writes the `__init__` that scikit-learn asks for: one that only stores its arguments.
@dataclass(eq=False, repr=False, kw_only=True)
class TextClassifier(ClassifierMixin, BaseEstimator):
    """Learns to label texts, as `lexsmith.train` does. The parameters are that function's options.

    After `fit`, `classes_` holds the labels, `report_` the validation report, and `model_` the model as
    `lexsmith.load` would give it.
    """

    model: str = "auto"
    effort: str = "normal"
    teacher: str | None = None
    encoder: str | None = None
    lora: bool = False
    rounds: int = 3
    epochs: int | None = None
    learning_rate: float | None = None
    max_length: int | None = None
    max_size: float | None = None
    script: str | None = None
    adapter_only: bool = False
    augment: str | Sequence[str] = ()
    protect: str | Sequence[str] = ()
    generator: str | None = None
    base_url: str | None = None
    search: bool = False
    search_minutes: float = 5
    positive: Any = None
    min_count: int = 1
    seed: int = 0

    # Or scikit-learn would take these for metadata, as they are not called X and y.
    __metadata_request__fit: ClassVar = {"texts": UNUSED, "labels": UNUSED}
    __metadata_request__predict: ClassVar = {"texts": UNUSED}
    __metadata_request__predict_proba: ClassVar = {"texts": UNUSED}

    def fit(
        self,
        texts: Iterable[str],
        labels: Iterable[Any],
        *,
        unlabeled: TableLike | None = None,
        groups: Iterable[Any] | None = None,
    ) -> Self:
        """`labels` has a label for each text; or a list of labels for each; or is a matrix of 0 and 1.

        `unlabeled` is more texts of the same kind, or a table, document or folder of them. Texts with the
        same value in `groups`, such as their contract, are never split between training and validation.
        """
        settings = Settings.among(self.get_params())
        table = {"text": _texts(texts), LABEL: self._read_labels(labels)}
        if groups is not None:
            table["group"] = _column(groups, "groups")
        if len(set(map(len, table.values()))) > 1:
            counts = ", ".join(f"{len(cells):,} {name}s" for name, cells in table.items())
            raise InputError(f"There are {counts}. Give as many of each.")
        positive = dict(zip(self.classes_.tolist(), self._names, strict=True)).get(
            self.positive, self.positive
        )
        head = HeadSettings(self._form != "single", None if positive is None else cell_text(positive))
        columns = LabelledColumns("text", {LABEL: head}, None if groups is None else "group")
        is_empty = isinstance(unlabeled, Sized) and not len(unlabeled)
        inputs = Inputs(table, columns, unlabeled=[] if unlabeled is None or is_empty else [unlabeled])
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, type(self).__name__)
            self.report_ = run(inputs, settings, Destination(folder))
            archive = io.BytesIO()
            with ZipFile(archive, "w", strict_timestamps=False) as zipped:
                for file in folder.rglob("*"):
                    zipped.write(file, file.relative_to(folder))
        self.model_ = SavedModel(Path(folder.name), archive=archive.getvalue())
        return self

    def predict(self, texts: Iterable[str], *, precision: float | None = None) -> Any:
        """Labels in the form that `fit` was given. Rare labels have lower thresholds, if that helps F1.

        With `precision`, a text gets None where the model must abstain for that share of answers to be right.
        """
        chosen, _, held_back = self._answers(texts, precision)
        if self._form == "lists":
            return [
                None if held else self.classes_[row].tolist()
                for row, held in zip(chosen, held_back, strict=True)
            ]
        answers = chosen.astype(int) if self._form == "matrix" else self.classes_[chosen.argmax(axis=1)]
        if precision is not None:
            answers = answers.astype(object)
            answers[held_back] = None
        return answers

    def unfamiliar(self, texts: Iterable[str]) -> Flags:
        """For each text, whether it is like nothing that `fit` was given."""
        check_is_fitted(self)
        return np.asarray(self.model_.predict(_texts(texts))[LABEL].unfamiliar)

    def predict_proba(self, texts: Iterable[str]) -> Floats:
        """A row for each text, and a column for each of `classes_`."""
        return self._answers(texts)[1]

    def score(self, X: Iterable[str], y: Any, sample_weight: Any = None) -> float:
        """The share of texts with every label right."""
        check_is_fitted(self)
        if self._form != "lists":
            return super().score(X, y, sample_weight)
        right = [set(found) == set(given) for found, given in zip(self.predict(X), y, strict=True)]
        return float(np.average(right, weights=sample_weight))

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write the model folder, which `lexsmith.load` and every command can open."""
        check_is_fitted(self)
        check_model_destination(destination := Destination(Path(path), overwrite))
        with destination.writing() as folder, ZipFile(io.BytesIO(self.model_.archive or b"")) as zipped:
            zipped.extractall(folder)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.one_d_array, tags.input_tags.two_d_array = True, True, False
        tags.classifier_tags.multi_label = True
        return tags

    def _read_labels(self, labels: Any) -> list[Any]:
        """Sets `classes_` and each one's name in the model, and gives a cell of those names for each row."""
        self.__dict__.pop("model_", None)
        labels = labels.toarray() if hasattr(labels, "toarray") else labels
        rows = np.asarray(labels).tolist() if hasattr(labels, "shape") else _column(labels, "labels")
        is_nested = any(isinstance(row, _LISTS) for row in rows)
        if _is_matrix(rows):
            self._form, self.classes_ = "matrix", np.arange(len(rows[0]))
            names, rows = getattr(labels, "columns", self.classes_), [np.flatnonzero(row) for row in rows]
        else:
            is_column = len(getattr(labels, "shape", ())) == 2 and labels.shape[1] == 1
            self._form = "lists" if is_nested and not is_column else "single"
            rows = [list(row) if isinstance(row, _LISTS) else [row] for row in rows]
            names = self.classes_ = _classes(rows)
        self._names = _label_names(np.asarray(names).tolist())
        name_of = dict(zip(self.classes_.tolist(), self._names, strict=True))
        cells = [[name_of[label] for label in row] for row in rows]
        return [cell[0] for cell in cells] if self._form == "single" else cells

    def _answers(self, texts: Iterable[str], precision: float | None = None) -> tuple[Flags, Floats, Flags]:
        check_is_fitted(self)
        answers, rule = self.model_.predict(_texts(texts), precision)[LABEL], self.model_.rules[LABEL]
        for notice in shortfalls(self.model_.rules, self.model_.task, precision) if precision else ():
            log.warning("%s", notice)
        # An estimator abstains only when asked to, so an empty text gets each label's share.
        known = np.where(np.isnan(answers.probabilities), rule.base_rates, answers.probabilities)
        # A column of a matrix may have had no 1, and so is no label of the model's.
        chosen, probabilities = (np.zeros((len(known), len(self._names)), kind) for kind in (bool, float))
        columns = [self._names.index(label) for label in answers.head.labels]
        chosen[:, columns], probabilities[:, columns] = rule.choose(known, answers.head), known
        return chosen, probabilities, answers.abstained & (precision is not None)


def _column(values: Any, what: str) -> list[Any]:
    """From a list, an array, a series or a table of one column."""
    if isinstance(values, str | bytes | dict) or not isinstance(values, Iterable):
        raise InputError(f"{what} must be a list, an array or a column, not {type(values).__name__}.")
    if len(shape := getattr(values, "shape", (0,))) > 1 and shape[1:] != (1,):
        raise InputError(f'{what} has the shape {shape}. Pass one column, as in frame["text"].')
    return np.asarray(values).ravel().tolist() if hasattr(values, "shape") else list(values)


def _texts(texts: Any) -> list[str]:
    cells = _column(texts, "texts")
    for cell in cells:
        if not isinstance(cell, str) and not _is_missing(cell):
            raise InputError(
                f"texts must be strings, not {type(cell).__name__}. Pass them as they are written."
            )
    return [cell if isinstance(cell, str) else "" for cell in cells]


def _is_missing(value: Any) -> bool:
    """None, NaN, or the NA of pandas, which refuses to be compared."""
    return value is None or str(value) == "<NA>" or (isinstance(value, float) and value != value)


def _is_matrix(rows: list[Any]) -> bool:
    widths = {len(row) if isinstance(row, list | tuple | np.ndarray) else 0 for row in rows}
    return len(widths) == 1 and min(widths) > 1 and all(cell in (0, 1) for row in rows for cell in row)


def _classes(rows: list[list[Any]]) -> NDArray[Any]:
    if missing := [index for index, row in enumerate(rows) if any(map(_is_missing, row))]:
        raise InputError(f"labels[{missing[0]}] is missing. Pass texts that have no label as unlabeled=.")
    distinct = {label for row in rows for label in row}
    if any(isinstance(label, float) and not label.is_integer() for label in distinct):
        raise InputError("labels are continuous numbers. A classifier needs classes.")
    if len({isinstance(label, str) for label in distinct}) > 1:
        raise InputError("labels mix strings with other values. Make them all of one kind.")
    is_text = any(isinstance(label, str) for label in distinct)
    return np.array(sorted(distinct), dtype=object if is_text else None)


def _label_names(classes: list[Any]) -> list[str]:
    """As they are written, unless a table would merge or split them, as it does `Yes` and `yes`."""
    names = [cell_text(each) for each in classes]
    if read_cells(names, False) == [(name,) for name in names] and len(set(names)) == len(names):
        return names
    return [" ".join(f"{number}: {name}".split()) for number, name in enumerate(names)]
