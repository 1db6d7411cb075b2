"""From small tables of texts to the same tables with predictions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

from lexsmith.core.files import Source
from lexsmith.core.predictions import Predictions
from lexsmith.language_models.prompting.reference import ModelReference
from lexsmith.predicting.prediction_columns import Columns, Details, details, flat_columns, nested_columns
from lexsmith.tables.table import Table
from lexsmith.tables.table_file import TableFile
from lexsmith.tables.texts import SENTENCE_COLUMNS, TextSource, read_texts


@dataclass(frozen=True)
class Predicted:
    """A part of the output, which has two shapes."""

    inputs: Columns
    predictions: Predictions
    details: Details

    @cached_property
    def nested(self) -> Columns:
        return _beside(self.inputs, nested_columns(self.predictions, self.details))

    @cached_property
    def flat(self) -> Columns:
        return _beside(self.inputs, flat_columns(self.predictions, self.details))


@dataclass(frozen=True)
class Predictor:
    model: ModelReference
    text: str
    header: Sequence[str]
    """The columns of all inputs together, which every part has."""
    text_header: str
    """The text column is one column, however each file spells it."""
    top: int = 0
    explain: bool = False

    @classmethod
    def of(
        cls, model: ModelReference, sources: Sequence[TextSource], text: str, top: int, explain: bool
    ) -> "Predictor":
        of_documents = Table("", {name: [] for name in (*SENTENCE_COLUMNS, text)}, [])
        tables = [source.empty() if isinstance(source, TableFile) else of_documents for source in sources]
        name = tables[0].column(text)
        header = dict.fromkeys(key for table in tables for key in _renamed(table, text, name))
        return cls(model, text, list(header), name, top, explain)

    def inputs(self, table: Table) -> Columns:
        own = _renamed(table, self.text, self.text_header)
        return {name: own.get(name) or [None] * len(table.rows) for name in self.header}

    def predict(self, table: Table) -> Predicted:
        texts, classifier = table.texts(self.text), self.model.classifier
        predictions = classifier.predict(texts)
        return Predicted(
            self.inputs(table), predictions, details(classifier, texts, predictions, self.top, self.explain)
        )

    def results(self, piece: Table | list[Path], failures: list[str]) -> Columns:
        """For a cluster: a part of a table, or some documents."""
        tables = (
            [piece]
            if isinstance(piece, Table)
            else read_texts([Source(p, self.model.encoding) for p in piece], self.text, failures)
        )
        parts = [self.predict(table).flat for table in tables] or [self.no_rows().flat]
        return {name: list(chain.from_iterable(part[name] for part in parts)) for name in parts[0]}

    def no_rows(self) -> Predicted:
        return self.predict(Table("", {self.text: []}, []))


def _renamed(table: Table, text: str, name: str) -> Columns:
    own = table.column(text)
    return {name if key == own else key: cells for key, cells in table.columns.items()}


def _beside(inputs: Columns, outputs: Columns) -> Columns:
    """An input column with an output's name, as in an earlier run's file, is kept under another."""
    kept = {}
    for name, cells in inputs.items():
        free = name
        while free in outputs or (free != name and free in inputs):
            free = f"input_{free}"
        kept[free] = cells
    return kept | outputs
